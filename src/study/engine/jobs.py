"""Helpers for the scripts in workflow/scripts/."""

import atexit
import gc
import os
import sys
from collections.abc import Iterable
from pathlib import Path

# Imports allocate many long-lived objects, so a short job raises the garbage collector's threshold
# and skips the collection at exit.
gc.set_threshold(50_000)
atexit.register(gc.freeze)


def redirect_output(log_path: str) -> None:
    """Send standard output and standard error, including those of subprocesses, to `log_path`."""
    with Path(log_path).open("w") as log:
        for stream in (sys.stdout, sys.stderr):
            stream.flush()
            os.dup2(log.fileno(), stream.fileno())


def to_paths(files: Iterable[str]) -> list[Path]:
    """Convert a rule's list of `files` to paths."""
    return [Path(file) for file in files]
