"""The six error metrics, and five of them in the source paper's apparent convention.

The metrics are the Wasserstein distance (WD), the Bhattacharyya distance (BD), the correlation
coefficient (CC), the Kullback-Leibler divergence (KLD), and the L1 and L2 distances.
"""

import math
from typing import Any

import numpy as np

from densitylab.core.density import Density
from densitylab.numerics.compile import jit_compile
from densitylab.numerics.special import log
from densitylab.utils.typing import Floats
from study.pade.reference_values import GRID_POINT_COUNT

METRICS = ("WD", "BD", "CC", "KLD", "L1", "L2")
# For each metric, the score that is comparable with the reference values. These scores are computed
# on vectors that sum to 1. CC is the same in both conventions, and no convention reproduces the
# reference values of KLD.
COMPARABLE_SCORES = {
    "WD": "vector-WD",
    "BD": "vector-BD",
    "CC": "CC",
    "L1": "vector-L1",
    "L2": "vector-L2",
}
SCORE_NAMES = (*METRICS, "vector-WD", "vector-BD", "vector-L1", "vector-L2")

# KLD clips the estimate from below at this fraction of the true density. Otherwise, any interval on
# which the estimate is 0 would make KLD infinite.
KLD_FLOOR = 1e-6
_CELL_COUNT = 2000
_HALF_WIDTH_IN_IQRS = 200.0  # The integration range extends this far to each side of the median.
_UNIT_WIDTHS = np.ones(GRID_POINT_COUNT)


def convert_to_loss(scores: Any, metric: str) -> Any:
    """Convert `scores` of `metric` so that 0 is a perfect estimate and higher is worse."""
    return 1 - scores if metric == "CC" else scores


class MetricEvaluator:
    """The true density's values at fixed points, against which estimates are scored.

    Parameters
    ----------
    true_density
        The density that is estimated.
    window
        The interval of the uniform grid on which CC and the vector scores are computed. The default
        is the central 99.8% of `true_density`.
    """

    def __init__(self, true_density: Density, window: tuple[float, float] | None = None) -> None:
        lower_quartile, self.median, upper_quartile = true_density.ppf([0.25, 0.5, 0.75])
        self.iqr = upper_quartile - lower_quartile
        # Integrals use the midpoint rule, on cells that widen in the tails and never cross a bound.
        offsets = np.sinh(np.linspace(-1, 1, _CELL_COUNT + 1) * math.asinh(_HALF_WIDTH_IN_IQRS))
        finite_bounds = [bound for bound in true_density.support if math.isfinite(bound)]
        edges = np.union1d(self.median + self.iqr * offsets, finite_bounds)
        start, stop = window or true_density.ppf([0.001, 0.999])
        grid, self._grid_step = np.linspace(start, stop, GRID_POINT_COUNT, retstep=True)
        self._cell_widths = np.diff(edges)
        self._points = np.concatenate([edges[:-1] + self._cell_widths / 2, grid])
        self._true_pdf_values = true_density.pdf(self._points)

    def compute_scores(self, estimate: Density) -> tuple[float, ...]:
        """Compute the scores of `estimate`, in the order of `SCORE_NAMES`."""
        f, g = self._true_pdf_values, estimate.pdf(self._points)
        cell_count = len(self._cell_widths)
        wd, bd, kld, l1, l2 = _compute_distances(f[:cell_count], g[:cell_count], self._cell_widths)
        grid_f, grid_g = f[cell_count:], g[cell_count:]
        vector_wd, vector_bd, _, vector_l1, vector_l2 = _compute_distances(
            grid_f, grid_g, _UNIT_WIDTHS
        )
        vector_scores = vector_wd, vector_bd - math.log(self._grid_step), vector_l1, vector_l2
        return wd, bd, _compute_correlation(grid_f, grid_g), kld, l1, l2, *vector_scores


@jit_compile
def _compute_distances(
    f: Floats, g: Floats, widths: Floats
) -> tuple[float, float, float, float, float]:
    """Compute WD, BD, KLD, L1 and L2 between the true values `f` and the estimated values `g`.

    Both are first normalised to unit mass on the cells, whose widths are `widths`.
    """
    mass_f = mass_g = 0.0
    for i in range(len(f)):
        mass_f += f[i] * widths[i]
        mass_g += g[i] * widths[i]
    overlap = kld = l1 = squared_l2 = wd = cdf_difference = 0.0
    for i in range(len(f)):
        p, q = f[i] / mass_f, g[i] / mass_g
        overlap += math.sqrt(p) * math.sqrt(q) * widths[i]
        kld += p * log(max(p, 1e-100) / max(q, KLD_FLOOR * p, 1e-100)) * widths[i]
        l1 += abs(p - q) * widths[i]
        squared_l2 += (p - q) ** 2 * widths[i]
    for i in range(len(f)):
        previous_difference = cdf_difference
        cdf_difference = previous_difference + (f[i] / mass_f - g[i] / mass_g) * widths[i]
        wd += 0.5 * (abs(previous_difference) + abs(cdf_difference)) * widths[i]
    return wd, -math.log(overlap), kld, l1, math.sqrt(squared_l2)


@jit_compile
def _compute_correlation(f: Floats, g: Floats) -> float:
    """Compute the Pearson correlation of `f` and `g`."""
    mean_f, mean_g = f.mean(), g.mean()
    sum_fg = sum_ff = sum_gg = 0.0
    for i in range(len(f)):
        sum_fg += (f[i] - mean_f) * (g[i] - mean_g)
        sum_ff += (f[i] - mean_f) ** 2
        sum_gg += (g[i] - mean_g) ** 2
    return sum_fg / math.sqrt(sum_ff * sum_gg)
