"""The entry point of ``python -m densitylab``, which runs the command line."""

from densitylab.cli.main import main

main()
