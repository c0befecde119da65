"""Evaluate the boosted selector and its ablations."""

from pathlib import Path

from study.engine.jobs import redirect_output, to_paths
from study.selection.selector_evaluation import evaluate_selector

redirect_output(snakemake.log[0])
keys = snakemake.params.score_keys
evaluate_selector(
    {dataset: to_paths(snakemake.input[dataset]) for dataset in keys},
    keys,
    Path(snakemake.input.model),
    Path(snakemake.output.predictions),
    snakemake.wildcards.metric,
    snakemake.params.hyperparameters,
    snakemake.params.fold_count,
)
