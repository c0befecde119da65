"""Describes the commit, machine and package versions with which this process computes."""

import platform
import re
import shutil
import subprocess
from collections.abc import Iterable
from importlib.metadata import distributions
from typing import Any

from llvmlite.binding import get_host_cpu_name

from densitylab.utils.source_hash import SOURCE_ROOT

_R_VERSION_QUERY = (
    'p <- installed.packages(); cat(paste(p[, "Package"], p[, "Version"]), sep = "\\n")'
)


def describe_environment(rscripts: Iterable[str] = ()) -> dict[str, Any]:
    """Describe this process, and the R installations of the programs `rscripts`.

    ``commit`` and ``uncommitted_changes`` are None outside a git checkout.
    """
    changes = _run_git("status", "--porcelain", "--", "src", "workflow", "Snakefile")
    metadata = (distribution.metadata for distribution in distributions())
    packages = {entry["Name"]: entry["Version"] for entry in metadata}
    environment = {
        "commit": _run_git("rev-parse", "HEAD"),
        "uncommitted_changes": None if changes is None else bool(changes),
        "python": platform.python_version(),
        "machine": platform.machine(),
        "processor": get_host_cpu_name(),
        "packages": dict(sorted(packages.items())),
    }
    r_packages = {package for rscript in set(rscripts) for package in _list_r_packages(rscript)}
    if r_packages:
        environment["r_packages"] = dict(sorted(r_packages))
    return environment


def _list_r_packages(rscript: str) -> list[tuple[str, str]]:
    """List the name and version of each R package. The version of ``base`` is that of R."""
    output = subprocess.check_output([rscript, "--vanilla", "-e", _R_VERSION_QUERY], text=True)
    return re.findall(r"(\S+) (\S+)", output)


def _run_git(*arguments: str) -> str | None:
    """Return what git prints, or None unless the project is the root of a git checkout."""
    if not (shutil.which("git") and (SOURCE_ROOT.parent / ".git").exists()):
        return None
    command = ["git", "--no-optional-locks", "-C", str(SOURCE_ROOT.parent), *arguments]
    process = subprocess.run(command, capture_output=True, text=True)
    return None if process.returncode else process.stdout.strip()
