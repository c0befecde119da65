"""Compiles the paper with one run's figures and generated LaTeX, and archives its sources."""

import gzip
import os
import re
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

# These make the PDF reproducible, and keep each message of the log on one line.
_ENVIRONMENT = {"SOURCE_DATE_EPOCH": "0", "FORCE_SOURCE_DATE": "1", "max_print_line": "10000"}
_COMMAND = ["latexmk", "-pdf", "-interaction=nonstopmode", "-halt-on-error", "-Werror", "paper"]


def typeset_paper(
    manuscript: Sequence[Path], artefacts: Sequence[Path], pdf_path: Path, archive_path: Path
) -> None:
    """Compile the paper in an empty directory, so that LaTeX reads no published or stale file.

    Parameters
    ----------
    manuscript
        The handwritten sources, as paths that start with ``paper/``.
    artefacts
        The figures and the generated LaTeX, in the directory of `pdf_path`.
    pdf_path
        The PDF to write. LaTeX's log is copied beside it.
    archive_path
        The archive of the sources to write.
    """
    with TemporaryDirectory() as directory:
        build_directory = Path(directory)
        for source in manuscript:
            copy_path(source, build_directory / source.relative_to("paper"))
        for artefact in artefacts:
            copy_path(artefact, build_directory / artefact.relative_to(pdf_path.parent))
        process = subprocess.run(
            _COMMAND, cwd=build_directory, env=os.environ | _ENVIRONMENT, capture_output=True
        )
        if (log_path := build_directory / "paper.log").exists():
            copy_path(log_path, pdf_path.with_suffix(".log"))
        if process.returncode:
            sys.exit((process.stdout[-3000:] + process.stderr[-1000:]).decode(errors="replace"))
        if locations := find_contradicted_statements(log_path):
            heading = f"This run does not support these statements, which are red in {pdf_path}:"
            print("\n  ".join([heading, *locations]), file=sys.stderr)
        copy_path(build_directory / "paper.pdf", pdf_path)
        _archive_sources(build_directory, archive_path)


def find_contradicted_statements(log_path: Path) -> list[str]:
    r"""List the file and line of each ``\checked`` statement whose condition was false."""
    locations = re.findall(r"^Contradicted: (.*)$", log_path.read_text("latin-1"), re.MULTILINE)
    return list(dict.fromkeys(locations))


def copy_path(source: Path, target: Path) -> None:
    """Copy the file or directory `source` to `target`, creating its parent directories."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, target, ignore=shutil.ignore_patterns(".*"))
    else:
        shutil.copyfile(source, target)


def _archive_sources(build_directory: Path, archive_path: Path) -> None:
    """Archive the project files that LaTeX read, and the compiled bibliography for arXiv."""
    recorder_log = (build_directory / "paper.fls").read_text("utf-8")
    input_names = re.findall(r"^INPUT (?:\./)?(\w.*\.(?:tex|pdf|bbl))$", recorder_log, re.MULTILINE)
    with (
        gzip.GzipFile(archive_path, "wb", mtime=0) as compressed_file,
        tarfile.open(fileobj=compressed_file, mode="w") as archive,
    ):
        for name in sorted({*input_names, "references.bib"}):
            entry = tarfile.TarInfo(name)
            entry.size = (build_directory / name).stat().st_size
            with (build_directory / name).open("rb") as file:
                archive.addfile(entry, file)
