"""The whole process of `densitylab fit`: its first call, a small file and a large file."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import Measurement
from benchmarks.workload import draw_sample

_SMALL_ROW_COUNT = 400
_LARGE_ROW_COUNT = 1_000_000
_MAX_FIRST_CALL_SECONDS = 15.0
_ROUND_COUNT = 5
_BASELINE_CODE = "import pandas, scipy.stats"


def run_suite() -> Iterator[Measurement]:
    """Time the command with an empty compilation cache, and then with a warm one."""
    with TemporaryDirectory() as directory:
        small_path, large_path = Path(directory, "small.csv"), Path(directory, "large.csv")
        for path, row_count in ((small_path, _SMALL_ROW_COUNT), (large_path, _LARGE_ROW_COUNT)):
            np.savetxt(path, draw_sample(row_count), "%.8g", header="x", comments="")

        def time_fit(path: Path) -> float:
            return _time_python(["-m", "densitylab", "fit", str(path)], directory)

        seconds = time_fit(small_path)
        yield Measurement(
            "first call", _SMALL_ROW_COUNT, seconds, "limit", _MAX_FIRST_CALL_SECONDS, 1.0
        )

        timings = [
            (time_fit(small_path), _time_python(["-c", _BASELINE_CODE], directory))
            for _ in range(_ROUND_COUNT)
        ]
        seconds, import_seconds = np.median(timings, axis=0)
        yield Measurement(
            "later calls", _SMALL_ROW_COUNT, seconds, _BASELINE_CODE, import_seconds, 0.5
        )

        time_fit(large_path)  # This warm-up call compiles the functions for large samples.
        yield Measurement("later calls", _LARGE_ROW_COUNT, time_fit(large_path))


def _time_python(arguments: list[str], cache_directory: str) -> float:
    """Run Python with `arguments` and Numba's cache in `cache_directory`; return its CPU time."""
    start_time = _get_child_cpu_seconds()
    environment = os.environ | {"NUMBA_CACHE_DIR": cache_directory}
    subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, check=True)
    return _get_child_cpu_seconds() - start_time


def _get_child_cpu_seconds() -> float:
    """Return the user and system time of all terminated child processes."""
    times = os.times()
    return times.children_user + times.children_system
