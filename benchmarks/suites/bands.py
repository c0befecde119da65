"""Confidence bands and the histogram, against scikit-learn and NumPy."""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.mixture import GaussianMixture

import densitylab as dl
from benchmarks.timing import Measurement, time_interleaved
from benchmarks.workload import fit_and_evaluate
from densitylab import datasets
from densitylab.estimators.histogram import make_bin_layouts
from densitylab.utils.typing import Floats, Ints
from study.densities import get_true_density

_RESAMPLE_COUNT = 999
_HISTOGRAM_TARGET_RATIOS = {50: 1.0, 400: 2.0, 3200: 2.0, 1_000_000: 2.0}  # The keys are n.


def run_suite() -> Iterator[Measurement]:
    """Time a mixture's bootstrap band, the histogram, and three bands on the largest sample."""
    x = datasets.galaxies()
    t = np.linspace(x.min() - 0.1 * np.ptp(x), x.max() + 0.1 * np.ptp(x), 500)
    seconds, sklearn_seconds = time_interleaved(
        partial(_compute_band, x, t, "gmm", components=3), partial(_compute_sklearn_band, x, t)
    )
    yield Measurement(
        "galaxies band", len(x), seconds, "scikit-learn loop", sklearn_seconds, target_ratio=20
    )

    rng = np.random.default_rng()
    for n, target_ratio in _HISTOGRAM_TARGET_RATIOS.items():
        x = get_true_density("asymmetric_bimodal").sample(n, rng)
        layouts, _ = make_bin_layouts(dl.Sample.from_values(x))
        seconds, stone_seconds, reference_seconds = time_interleaved(
            partial(fit_and_evaluate, "histogram", x),
            partial(_run_stone_histogram, x),
            partial(_run_reference_histogram, x, layouts.bin_counts),
        )
        yield Measurement(
            "histogram", n, seconds, 'NumPy, bins="stone"', stone_seconds, target_ratio
        )
        yield Measurement("histogram", n, seconds, "our search in plain NumPy", reference_seconds)

    t = np.linspace(-3, 3, 500)
    for method, kind in (("histogram", None), ("gmm", "delta"), ("kde", None)):
        (seconds,) = time_interleaved(partial(_compute_band, x, t, method, kind))
        yield Measurement(f"{method} and {kind or 'default'} band", len(x), seconds)


def _compute_band(
    x: Floats, t: Floats, method: str, kind: str | None = None, **options: int
) -> object:
    """Fit `method` to `x`, and compute its band of the given `kind` at `t`."""
    density = dl.fit(x, method, bounds=(None, None), weights=None, seed=0, **options)
    return density.band(t, kind=kind)


def _compute_sklearn_band(x: Floats, t: Floats) -> Floats:
    """Compute a percentile bootstrap band at `t` by refitting scikit-learn's mixture."""
    rng = np.random.default_rng(0)
    models = (GaussianMixture(3).fit(rng.choice(x, (len(x), 1))) for _ in range(_RESAMPLE_COUNT))
    pdf_values = [np.exp(model.score_samples(t[:, None])) for model in models]
    return np.quantile(pdf_values, [0.025, 0.975], axis=0)


def _run_stone_histogram(x: Floats) -> Floats:
    """Fit NumPy's histogram with Stone's rule to `x`, and evaluate it at `x`.

    It minimises the same risk over the same range of bin counts as densitylab. Above 200 bins it
    tries every count, whereas densitylab increases the count in steps of 2%.
    """
    # NumPy warns if the optimum is at the end of the range.
    with warnings.catch_warnings(action="ignore"):
        return _evaluate_histogram(x, *np.histogram(x, "stone", density=True))


def _run_reference_histogram(x: Floats, bin_counts: Ints) -> Floats:
    """Select the best of `bin_counts` for `x` in plain NumPy, and evaluate the histogram at `x`.

    No other package has this search. It is densitylab's algorithm, without validation or weights.
    """
    sorted_values, n = np.sort(x), len(x)

    def compute_histogram(bin_count: int) -> tuple[Floats, Floats]:
        edges = np.linspace(sorted_values[0], sorted_values[-1], bin_count + 1)
        cumulative_counts = sorted_values.searchsorted(edges)
        cumulative_counts[-1] = n
        return np.diff(cumulative_counts) / n, edges

    def compute_risk(histogram: tuple[Floats, Floats]) -> float:
        proportions, _ = histogram
        return float(2 - (n + 1) * proportions @ proportions) * len(proportions)

    proportions, edges = min(map(compute_histogram, bin_counts), key=compute_risk)
    return _evaluate_histogram(x, proportions / (edges[1] - edges[0]), edges)


def _evaluate_histogram(x: Floats, pdf_values: Floats, edges: Floats) -> Floats:
    """Evaluate the histogram with `pdf_values` between evenly spaced `edges` at `x`."""
    bin_indices = ((x - edges[0]) / (edges[1] - edges[0])).astype(np.intp)
    return pdf_values[np.minimum(bin_indices, len(pdf_values) - 1)]
