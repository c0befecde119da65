import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
TINY_CONFIGS = sorted(Path(__file__).with_name("tiny").glob("*.yaml"))


class Project:
    """A copy of the repository that runs on the tiny configuration."""

    def __init__(self, directory):
        self.directory = directory
        for name in ("src", "workflow", "profiles", "paper", "figures", "notebooks"):
            ignored = shutil.ignore_patterns("__pycache__")
            shutil.copytree(REPOSITORY / name, directory / name, ignore=ignored)
        for name in ("Snakefile", "config.yaml"):
            shutil.copy(REPOSITORY / name, directory)
        # Compiled code is stored under a hash of its sources, so all copies can share one cache.
        for package in (REPOSITORY / "src").rglob("__init__.py"):
            cache = package.with_name("__pycache__")
            cache.mkdir(exist_ok=True)
            (directory / cache.relative_to(REPOSITORY)).symlink_to(cache)

    def __truediv__(self, path):
        return self.directory / path

    def build_command(self, *arguments, overrides=""):
        """Build a Snakemake command that applies the YAML `overrides` to the tiny configuration."""
        (self / "overrides.yaml").write_text(overrides or "{}")
        config_files = [*TINY_CONFIGS, "overrides.yaml"]
        return [sys.executable, "-m", "snakemake", *arguments, "--configfile", *config_files]

    def run_unchecked(self, *arguments, overrides="", wrapper=(), **options):
        """Run Snakemake, as the argument of the command `wrapper` if there is one."""
        return subprocess.run(
            [*wrapper, *self.build_command(*arguments, overrides=overrides)],
            cwd=self.directory,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **options,
        )

    def run(self, *arguments, **options):
        """Run Snakemake, check that it succeeds, and return the names of the rules that ran."""
        process = self.run_unchecked(*arguments, **options)
        assert process.returncode == 0, process.stdout[-6000:]
        return set(re.findall(r"Finished jobid: \d+ \(Rule: (\w+)\)", process.stdout))

    def read_files(self, *directories):
        """Map the relative path of every file in `directories` to its content."""
        paths = (path for directory in directories for path in (self / directory).rglob("*"))
        return {p.relative_to(self.directory): p.read_bytes() for p in paths if p.is_file()}

    @contextmanager
    def patch_file(self, path, old, new):
        """Replace `old` with `new` in the file `path` for the duration of the context."""
        text = (self / path).read_text("utf-8")
        assert old in text
        (self / path).write_text(text.replace(old, new), "utf-8")
        try:
            yield
        finally:
            (self / path).write_text(text, "utf-8")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("project"))
