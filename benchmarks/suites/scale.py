"""The growth in time from one million points to ten million, and the peak memory per data size."""

import re
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import densitylab as dl
from benchmarks.timing import Measurement, time_interleaved
from benchmarks.workload import draw_sample, fit_and_evaluate

_SMALL_SIZE = 10**6
_LARGE_SIZE = 10**7
_MAX_TIME_RATIO = 12.0
_MAX_MEMORY_RATIO = 8.0
# On Linux, writing "5" to this file resets the process's peak resident set size, VmHWM.
_CLEAR_REFS_PATH = Path("/proc/self/clear_refs")


def run_suite() -> Iterator[Measurement]:
    """Measure both ratios for every method, and compare them with their limits."""
    for method in dl.methods():
        # Each method runs in a new process, so that it cannot reuse memory that another has freed.
        with ProcessPoolExecutor(1, get_context("spawn")) as executor:
            time_ratio, memory_ratio = executor.submit(_measure_ratios, method).result()
        yield Measurement(
            f"{method} time", _LARGE_SIZE, time_ratio, "limit", _MAX_TIME_RATIO, 1.0, "x"
        )
        if memory_ratio is not None:
            yield Measurement(
                f"{method} memory", _LARGE_SIZE, memory_ratio, "limit", _MAX_MEMORY_RATIO, 1.0, "x"
            )


def _measure_ratios(method: str) -> tuple[float, float | None]:
    """Measure the ratio of the two sizes' times, and of the peak memory to the data's size.

    The memory ratio is None except on Linux.
    """
    run_small = partial(fit_and_evaluate, method, draw_sample(_SMALL_SIZE))
    run_large = partial(fit_and_evaluate, method, draw_sample(_LARGE_SIZE))
    # This warm-up call keeps the compiler's memory out of the measurement.
    fit_and_evaluate(method, draw_sample(_SMALL_SIZE // 10))
    memory_ratio = None
    if _CLEAR_REFS_PATH.exists():
        _CLEAR_REFS_PATH.write_text("5")
        initial_bytes = _read_memory_bytes("VmRSS")
        run_large()
        peak_bytes = _read_memory_bytes("VmHWM")
        memory_ratio = (peak_bytes - initial_bytes) / draw_sample(_LARGE_SIZE).nbytes
    small_seconds, large_seconds = time_interleaved(run_small, run_large, budget_seconds=1.5)
    return large_seconds / small_seconds, memory_ratio


def _read_memory_bytes(field: str) -> int:
    """Read `field` from /proc/self/status, and convert it from KiB to bytes."""
    status = Path("/proc/self/status").read_text()
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", status)[0])
