"""The method `selector`, which has no peer, against the eight fits that it selects from."""

from collections.abc import Iterator
from functools import partial

import densitylab as dl
from benchmarks.timing import Measurement, time_interleaved
from benchmarks.workload import fit_and_evaluate
from densitylab.estimators.selector import CANDIDATE_ESTIMATORS, load_default_model
from densitylab.selection.candidates import fit_candidates
from densitylab.utils.typing import Floats
from study.densities import get_true_density


def run_suite() -> Iterator[Measurement]:
    """Time the selector and its candidates at each sample size."""
    for n in (50, 400, 3200, 10**6, 10**7):
        x = get_true_density("asymmetric_claw").sample(n, seed=n)
        seconds, candidate_seconds = time_interleaved(
            partial(fit_and_evaluate, "selector", x), partial(_run_candidates, x)
        )
        yield Measurement(
            "selector, fit and pdf", n, seconds, "its eight fits alone", candidate_seconds
        )


def _run_candidates(x: Floats) -> object:
    """Fit the selector's candidates to `x`, with the options that the selector uses."""
    sample = dl.Sample.from_values(x)
    return fit_candidates(sample, CANDIDATE_ESTIMATORS, load_default_model().options)
