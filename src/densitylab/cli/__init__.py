"""The `densitylab` command-line interface."""
