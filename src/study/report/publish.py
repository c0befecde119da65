"""The only code that writes to ``figures/`` and ``paper/``."""

import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from study.report.provenance import read_experiments, read_provenance
from study.report.typeset import copy_path

# Where each part of a run's directory is published.
PUBLISHED_PATHS = {
    "summaries": Path("paper/results"),
    "figures": Path("figures"),
    "generated": Path("paper/generated"),
    "paper.pdf": Path("paper/paper.pdf"),
}
PEER_DIRECTORY = "peers"  # in paper/results/


def name_published_files(summaries: Sequence[Path], peer_shards: Sequence[Path]) -> dict[str, Path]:
    """Map the path that each file gets under paper/results/ to the file."""
    shards = {"/".join([PEER_DIRECTORY, *path.parts[-3:]]): path for path in peer_shards}
    return {path.name: path for path in summaries} | shards


def publish_run(
    run_directory: Path,
    artefacts: Sequence[Path],
    results: Mapping[str, Path],
    allow_smaller: bool,
) -> None:
    """Replace the published directories, once all their new files are copied.

    Parameters
    ----------
    run_directory
        The directory that holds `artefacts`.
    artefacts
        The figures, the generated LaTeX and the PDF.
    results
        The new files of paper/results/ by name, or nothing to leave that directory as it is. Any
        other file that their provenance lists belongs to a study that was not run, and is kept.
    allow_smaller
        Whether an experiment may have fewer samples than its published version.
    """
    files = {path.relative_to(run_directory): path for path in artefacts}
    if results:
        published, provenance = PUBLISHED_PATHS["summaries"], results["provenance.json"]
        if (published / "provenance.json").exists() and not allow_smaller:
            _check_sample_counts(provenance, published / "provenance.json")
        studies = read_provenance(provenance)["studies"].values()
        listed = {name: published / name for study in studies for name in study["checksums"]}
        files |= {Path("summaries", name): path for name, path in {**listed, **results}.items()}
    with TemporaryDirectory(dir=run_directory) as staging_directory:
        for target, source in files.items():
            copy_path(source, staging_directory / target)
        for part in Path(staging_directory).iterdir():
            if PUBLISHED_PATHS[part.name].is_dir():
                shutil.rmtree(PUBLISHED_PATHS[part.name])
            shutil.move(part, PUBLISHED_PATHS[part.name])


def _check_sample_counts(provenance: Path, published_provenance: Path) -> None:
    """Exit if an experiment has fewer samples in `provenance` than in `published_provenance`."""
    experiments = read_experiments(provenance)
    for name, published in read_experiments(published_provenance).items():
        if (sample_count := experiments.get(name, published)["samples"]) < published["samples"]:
            sys.exit(
                f"Not published: {name} has {sample_count:,} samples in this run and "
                f"{published['samples']:,} in the published one. To replace it anyway, add "
                '--config publish_smaller=true (with make: ARGS="--config publish_smaller=true").'
            )
