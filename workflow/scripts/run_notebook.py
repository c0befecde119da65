"""Execute a notebook and render it."""

from pathlib import Path

from study.engine.jobs import redirect_output
from study.report.notebooks import run_notebook

redirect_output(snakemake.log[0])
run_notebook(
    Path(snakemake.input.script), Path(snakemake.output.notebook), Path(snakemake.output.page)
)
