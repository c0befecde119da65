"""Runs every check of the published results, and exits with an error if one fails."""

import logging
import secrets
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from study import r_environment
from study.configuration import Config
from study.engine.design import Experiment
from study.report.provenance import Record, read_provenance
from study.report.publish import PUBLISHED_PATHS
from study.studies import STUDIES, build_experiments, select_config
from study.tuning.design import compute_sensitivity_filename
from study.tuning.sensitivity import choose_sensitivity
from study.verification import files
from study.verification.recomputation import check_random_blocks

_RESULTS_DIRECTORY = PUBLISHED_PATHS["summaries"]
_MAX_LISTED_ERRORS = 20

logger = logging.getLogger(__name__)


def verify_published_run(
    generated: Sequence[Path],
    run_configs: Sequence[Config],
    blocks: int = 1,
    seed: int | None = None,
    experiments: Sequence[str] | None = None,
) -> None:
    """Check the published files, then recompute blocks of each study as it was published.

    Parameters
    ----------
    generated
        The paper's macros and tables, newly written from the published summaries.
    run_configs
        The current configuration of each run. A study that matches none of them is reported.
    blocks
        The number of blocks to recompute in the comparison. Other experiments get one.
    seed
        The seed for the choice of blocks. By default, it is random.
    experiments
        The experiments to recompute. By default, all.
    """
    provenance = read_provenance(_RESULTS_DIRECTORY / "provenance.json")
    configs = {
        study: record["config"]
        for study, record in provenance["studies"].items()
        if study in STUDIES
    }
    if changed := [study for study in configs if _has_changed(study, configs[study], run_configs)]:
        logger.info(
            "Checking the run as published. config.yaml now differs in: %s.", ", ".join(changed)
        )
    designs = {
        experiment.name: experiment
        for study, config in configs.items()
        for experiment in build_experiments(study, config)
    }
    published_blocks = pd.read_parquet(_RESULTS_DIRECTORY / "blocks.parquet")
    published = list(published_blocks["experiment"].unique())
    if unknown := set(experiments or ()) - set(published):
        sys.exit(f"verify.experiments: {min(unknown)} is not one of {', '.join(published)}")
    seed = secrets.randbelow(10**6) if seed is None else seed
    logger.info(
        "Verifying the published run. To repeat this choice of blocks, set verify.seed to %d.", seed
    )

    errors = list(_check_files(provenance, designs, published_blocks, generated))
    if not errors:
        with TemporaryDirectory() as directory:
            _write_option_files(configs, Path(directory))
            rng = np.random.default_rng(seed)
            for name in experiments or published:
                errors += _check_experiment(
                    designs[name], published_blocks, blocks, rng, Path(directory)
                )
    if errors:
        lines = [f"Verification failed: {len(errors)} errors", *errors[:_MAX_LISTED_ERRORS]]
        sys.exit("\n  ".join(lines))
    logger.info("Verification passed: the published files and the recomputed blocks agree.")


def _has_changed(study: str, published: Config, run_configs: Sequence[Config]) -> bool:
    """Check whether no current run has the `published` design of `study`."""
    designs = (_drop_shard_sizes(select_config(study, config)) for config in run_configs)
    return _drop_shard_sizes(published) not in designs


def _drop_shard_sizes(config: Any) -> Any:
    """Copy `config` without its ``shard`` keys, which affect no result."""
    if not isinstance(config, Mapping):
        return config
    return {key: _drop_shard_sizes(value) for key, value in config.items() if key != "shard"}


def _check_files(
    provenance: Record,
    designs: Mapping[str, Experiment],
    blocks: pd.DataFrame,
    generated: Sequence[Path],
) -> Iterator[str]:
    """Run the checks that need no simulation."""
    yield from files.check_checksums(provenance)
    for name in blocks["experiment"].unique():
        if name not in designs:
            yield f"experiment {name} is published, but the workflow no longer has it"
        elif designs[name].publishes_all_blocks:
            yield from files.check_block_means(blocks, name)
    yield from files.check_generated_latex(generated)


def _write_option_files(configs: Mapping[str, Config], directory: Path) -> None:
    """Write the files that `Method.options_file` names: the sensitivity, and R if installed."""
    tuned_configs = (config for config in configs.values() if "comparison" in config)
    for name in set(map(compute_sensitivity_filename, tuned_configs)):
        choose_sensitivity(_RESULTS_DIRECTORY / "sensitivity.csv", directory / name)
    if (rscript_path := r_environment.get_rscript_path()).exists():
        options_path = directory / f"{r_environment.get_environment_name()}.json"
        r_environment.write_rscript_option(rscript_path, options_path)


def _check_experiment(
    experiment: Experiment,
    blocks: pd.DataFrame,
    block_count: int,
    rng: np.random.Generator,
    option_directory: Path,
) -> Iterator[str]:
    """Recompute random `blocks` of `experiment`, without the R methods that are not installed."""
    skipped = [
        method.label
        for method in experiment.methods
        if method.name in r_environment.find_unavailable_methods()
        or (method.options_file and not (option_directory / method.options_file).exists())
    ]
    if skipped:
        logger.info("skipped  %s in %s: not installed here", ", ".join(skipped), experiment.name)
    rows = blocks[(blocks["experiment"] == experiment.name) & ~blocks["method"].isin(skipped)]
    count = block_count if experiment.publishes_all_blocks else 1
    return check_random_blocks(experiment, rows, count, rng, option_directory)
