"""Reports how much of a run's simulation is done, and how long the rest should take."""

import sys
import threading
import time
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from study.engine.planning import ShardJob

_REPORT_INTERVAL_SECONDS = 15.0
_DEFAULT_SECONDS_PER_SAMPLE = 0.005  # for an experiment that the published run lacks


def estimate_costs(
    jobs: Mapping[Path, ShardJob], seconds_per_sample: Mapping[str, float]
) -> dict[Path, float]:
    """Estimate each job's CPU time from its experiment's `seconds_per_sample`.

    Jobs that score different methods on the same samples share the cost equally.
    """
    job_counts = Counter(
        (path.parent, scenario)
        for path, job in jobs.items()
        for scenario in job.experiment.scenarios
    )
    return {
        path: sum(1 / job_counts[path.parent, scenario] for scenario in job.experiment.scenarios)
        * len(job.experiment.levels)
        * len(job.replications)
        * (seconds_per_sample.get(job.experiment.name) or _DEFAULT_SECONDS_PER_SAMPLE)
        for path, job in jobs.items()
    }


def format_progress(
    costs: Mapping[Path, float], completed: set[Path], elapsed_seconds: float
) -> str:
    """Describe the progress of a run that has computed the shards `completed`."""
    fraction = sum(costs[path] for path in completed) / sum(costs.values())
    text = f"Simulated {fraction:.0%} ({len(completed)} of {len(costs)} shards)"
    text += f" in {_format_duration(elapsed_seconds)}"
    if 0 < len(completed) < len(costs):
        text += f"; about {_format_duration(elapsed_seconds * (1 - fraction) / fraction)} to go"
    return f"{text}."


def watch_shards(costs: Mapping[Path, float]) -> None:
    """Print the progress from a thread whenever shards appear, whichever machine wrote them."""

    def poll_shards() -> None:
        start_time, completed = time.monotonic(), set[Path]()
        while len(completed) < len(costs):
            time.sleep(_REPORT_INTERVAL_SECONDS)
            if new_shards := {path for path in costs.keys() - completed if path.exists()}:
                completed |= new_shards
                text = format_progress(costs, completed, time.monotonic() - start_time)
                print(text, file=sys.stderr, flush=True)

    threading.Thread(target=poll_shards, daemon=True).start()


def _format_duration(seconds: float) -> str:
    """Format `seconds` in hours and minutes, or in seconds if under half a minute."""
    hours, minutes = divmod(round(seconds / 60), 60)
    return (
        f"{hours} h {minutes} min" if hours else f"{minutes} min" if minutes else f"{seconds:.0f} s"
    )
