"""Train and evaluate the six classifiers of Ruzgas et al."""

from pathlib import Path

from study.engine.jobs import redirect_output, to_paths
from study.selection.classifier_evaluation import evaluate_reference_classifiers

redirect_output(snakemake.log[0])
keys = snakemake.params.score_keys
evaluate_reference_classifiers(
    {dataset: to_paths(snakemake.input[dataset]) for dataset in keys},
    keys,
    Path(snakemake.output.predictions),
    snakemake.wildcards.metric,
    snakemake.params.split_count,
    snakemake.params.fold_count,
    snakemake.params.seed,
)
