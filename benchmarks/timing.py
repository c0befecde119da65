"""Interleaved measurement of CPU times, and the record that every suite yields."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

# A fast function is called repeatedly, so that one timed batch of calls lasts about this long.
_BATCH_SECONDS = 0.02
_MAX_ROUND_COUNT = 15


class Measurement(NamedTuple):
    """One result of a suite. Lower values are better.

    Attributes
    ----------
    task
        A description of the operation that was measured.
    size
        The number of points that the operation processed.
    value
        The result for this project's code.
    baseline_name, baseline_value
        The other implementation, or the fixed limit, that `value` is compared with.
    target_ratio
        The target is met if ``baseline_value / value`` is at least this.
    unit
        The unit of both values.
    """

    task: str
    size: int
    value: float
    baseline_name: str = ""
    baseline_value: float | None = None
    target_ratio: float | None = None
    unit: str = "s"


def time_interleaved(*functions: Callable[[], object], budget_seconds: float = 1.0) -> list[float]:
    """Measure the median CPU seconds per call of each of `functions`.

    The functions are timed in rotation for about `budget_seconds`, so that a change in the
    machine's load affects all of them. A warm-up call, which may compile or import, is not timed.
    """
    for function in functions:
        function()
    initial_seconds = [_time_batch(function, 1) for function in functions]
    call_counts = [max(int(_BATCH_SECONDS / (seconds + 1e-6)), 1) for seconds in initial_seconds]
    round_seconds = sum(
        seconds * call_count
        for seconds, call_count in zip(initial_seconds, call_counts, strict=True)
    )
    all_timings = [[seconds] for seconds in initial_seconds]
    for _ in range(min(int(budget_seconds / round_seconds), _MAX_ROUND_COUNT)):
        for function, call_count, timings in zip(functions, call_counts, all_timings, strict=True):
            timings.append(_time_batch(function, call_count))
    return [statistics.median(timings) for timings in all_timings]


def _time_batch(function: Callable[[], object], call_count: int) -> float:
    """Call `function` `call_count` times, and return the mean CPU seconds per call."""
    start_time = time.process_time()
    for _ in range(call_count):
        function()
    return (time.process_time() - start_time) / call_count
