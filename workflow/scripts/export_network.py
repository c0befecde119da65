"""Export the trained network to ONNX."""

from pathlib import Path

from study.engine.jobs import redirect_output
from study.training.export import export_network

redirect_output(snakemake.log[0])
export_network(
    Path(snakemake.input.state),
    Path(snakemake.output.model),
    snakemake.params.widths,
    snakemake.params.depth,
)
