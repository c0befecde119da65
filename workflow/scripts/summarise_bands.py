"""Summarise the coverage and width of every band."""

from pathlib import Path

from study.bands.summaries import summarise_bands
from study.engine.jobs import redirect_output, to_paths

redirect_output(snakemake.log[0])
summarise_bands(
    {
        "band_formulas": to_paths(snakemake.input.band_formulas),
        "band_resampling": to_paths(snakemake.input.band_resampling),
        "band_defaults": to_paths(snakemake.input.band_defaults),
    },
    snakemake.params.score_keys,
    Path(snakemake.output.summary),
    Path(snakemake.output.pointwise),
    Path(snakemake.output.defaults),
)
