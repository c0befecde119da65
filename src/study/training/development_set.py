"""The development set: densities for model selection, disjoint from the test densities."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from densitylab.core.sample import Sample
from densitylab.estimators import estimate_density
from densitylab.utils.typing import Floats
from study.engine.summaries import write_csv

_METHODS = ("auto", "neural", "kde", "akde", "gmm", "lsde")
_SIZES = (50, 200, 800, 3200)
_REPLICATION_COUNT = 50
# Each density is a mixture, given as a list of (weight, SciPy distribution).
_DENSITIES: dict[str, list[tuple[float, Any]]] = {
    "log_logistic": [(1, stats.fisk(3))],
    "maxwell": [(1, stats.maxwell())],
    "skew_normal": [(1, stats.skewnorm(4))],
    "half_cauchy": [(1, stats.halfcauchy())],
    "johnson": [(1, stats.johnsonsu(0.5, 1.5))],
    "trapezoid": [(1, stats.trapezoid(0.2, 0.7))],
    "gompertz": [(1, stats.gompertz(0.5))],
    "raised_cosine": [(1, stats.cosine())],
    "two_normals": [(0.35, stats.norm(0, 0.6)), (0.65, stats.norm(2.4, 0.9))],
    "shoulder": [(0.8, stats.norm(0, 1)), (0.2, stats.norm(1.1, 0.25))],
    "four_normals": [
        (0.15, stats.norm(-3.1, 0.3)),
        (0.4, stats.norm(-0.9, 0.8)),
        (0.1, stats.norm(0.2, 0.12)),
        (0.35, stats.norm(2.6, 0.55)),
    ],
    "spectrum": [
        (0.5, stats.rayleigh(0, 4)),
        (0.2, stats.hypsecant(2.2, 0.15)),
        (0.1, stats.moyal(5.3, 0.1)),
        (0.2, stats.hypsecant(6.5, 0.25)),
    ],
}


def write_development_scores(output_path: Path) -> None:
    """Write each method's mean errors, by density and sample size, as CSV."""
    errors_by_method = {method: _compute_mean_errors(method) for method in _METHODS}
    write_csv(pd.concat(errors_by_method, names=["method"]).reset_index(), output_path)


def _compute_mean_errors(method: str) -> pd.DataFrame:
    """Compute the mean L1 error and ISE of `method`, indexed by density and sample size."""
    rows = []
    for name, n, x, grid, true_pdf_values in _draw_samples():
        estimate = estimate_density(Sample.from_values(x), method, {})
        error = estimate.pdf(grid) - true_pdf_values
        mass_outside_grid = 1 - np.diff(estimate.cdf(grid[[0, -1]]))[0]
        l1, ise = np.trapezoid([np.abs(error), error**2], grid)
        rows.append((name, n, l1 + mass_outside_grid, ise))
    errors = pd.DataFrame(rows, columns=["density", "n", "L1", "ISE"])
    return errors.groupby(["density", "n"]).mean()


def _draw_samples() -> Iterator[tuple[str, int, Floats, Floats, Floats]]:
    """Yield each sample as (density name, n, values, integration grid, true pdf on the grid)."""
    rng = np.random.default_rng(0)
    for name, components in _DENSITIES.items():
        weights, distributions = zip(*components, strict=True)
        center = distributions[0].median()
        grid = center + 0.5 * np.sinh(np.linspace(-10, 10, 8001))
        with np.errstate(over="ignore"):
            true_pdf_values = np.dot(weights, [component.pdf(grid) for component in distributions])
        for n in _SIZES:
            for counts in rng.multinomial(n, weights, _REPLICATION_COUNT):
                component_values = [
                    component.rvs(size=count, random_state=rng)
                    for component, count in zip(distributions, counts, strict=True)
                ]
                yield name, n, np.concatenate(component_values), grid, true_pdf_values
