"""Plot the worked examples and the coverage of the bands."""

from pathlib import Path

from study.bands.figures import write_band_figures
from study.engine.jobs import redirect_output

redirect_output(snakemake.log[0])
write_band_figures(
    Path(snakemake.input.curves),
    Path(snakemake.input.pointwise),
    {name: Path(file) for name, file in snakemake.output.items()},
)
