"""Train the model of the method `selector`."""

from pathlib import Path

from study.engine.jobs import redirect_output, to_paths
from study.selection.boosting import train_selector

redirect_output(snakemake.log[0])
keys = snakemake.params.score_keys
train_selector(
    {dataset: to_paths(snakemake.input[dataset]) for dataset in keys},
    keys,
    Path(snakemake.output.model),
    snakemake.params.hyperparameters,
)
