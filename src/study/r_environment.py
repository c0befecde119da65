"""The conda environment for the methods written in R."""

import hashlib
import json
import platform
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

SPECIFICATION_PATH = Path(__file__).parents[2] / "workflow/envs/r.yaml"
_INSTALLERS = ("micromamba", "mamba", "conda")
# The methods whose package conda-forge does not build for ARM.
_PACKAGES_MISSING_ON_ARM = {"r_logspline": "r-logspline"}


def get_environment_name() -> str:
    """Get the name, which hashes the specification and is part of each R method's score key."""
    return f"r-{hashlib.sha256(SPECIFICATION_PATH.read_bytes()).hexdigest()[:10]}"


def get_rscript_path() -> Path:
    """Get the path of the environment's Rscript, whether or not it is installed."""
    return Path("results/envs", get_environment_name(), "bin/Rscript")


def find_unavailable_methods() -> dict[str, str]:
    """Map each method that cannot be installed on this machine to its conda package."""
    return _PACKAGES_MISSING_ON_ARM if platform.machine() in ("aarch64", "arm64") else {}


def drop_unavailable_methods(config: Any) -> Any:
    """Copy `config` without the unavailable methods, except those given their own `rscript`."""
    match config:
        case Mapping():
            return {key: drop_unavailable_methods(value) for key, value in config.items()}
        case list():
            return [entry for entry in config if not _is_unavailable(entry)]
    return config


def create_environment(rscript_path: Path) -> None:
    """Install the environment that contains `rscript_path`, without the unavailable packages."""
    installer = next(filter(shutil.which, _INSTALLERS), None)
    if installer is None:
        sys.exit(
            "The methods written in R need micromamba, mamba or conda on the PATH, and none was "
            "found. Install one, or remove the methods named r_... from config.yaml."
        )
    specification = yaml.safe_load(SPECIFICATION_PATH.read_text("utf-8"))
    unavailable_packages = find_unavailable_methods().values()
    specification["dependencies"] = [
        entry
        for entry in specification["dependencies"]
        if entry.partition("=")[0] not in unavailable_packages
    ]
    prefix = rscript_path.parents[1].absolute()
    shutil.rmtree(prefix, ignore_errors=True)  # An interrupted attempt may have left files.
    with TemporaryDirectory() as directory:
        specification_path = Path(directory, "r.yaml")
        specification_path.write_text(yaml.safe_dump(specification), "utf-8")
        command = [installer, "env", "create", "--yes", "--quiet", "--prefix", str(prefix)]
        if subprocess.run([*command, "--file", specification_path]).returncode:
            sys.exit(f"{installer} could not create the environment of workflow/envs/r.yaml.")


def write_rscript_option(rscript_path: Path, options_path: Path) -> None:
    """Write the option ``rscript``, which the R methods receive, to `options_path` as JSON."""
    options_path.write_text(json.dumps({"rscript": str(rscript_path)}) + "\n", "utf-8")


def _is_unavailable(entry: Any) -> bool:
    """Check whether a list `entry` of config.yaml names an unavailable method."""
    match entry:
        case {"options": {"rscript": _}}:
            return False
        case str(method) | {"method": method}:
            return method in find_unavailable_methods()
    return False
