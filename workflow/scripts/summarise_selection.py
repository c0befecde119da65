"""Summarise every selector's predictions, and the labelled datasets."""

from pathlib import Path

from study.engine.jobs import redirect_output, to_paths
from study.selection.summaries import summarise_datasets, summarise_predictions

redirect_output(snakemake.log[0])
summarise_predictions(
    to_paths(snakemake.input.predictions),
    Path(snakemake.output.errors),
    Path(snakemake.output.regret),
    Path(snakemake.output.densities),
    Path(snakemake.output.confusion),
    Path(snakemake.output.importance),
)
keys = snakemake.params.score_keys
summarise_datasets(
    {dataset: to_paths(snakemake.input[dataset]) for dataset in keys},
    keys,
    Path(snakemake.output.labels),
)
