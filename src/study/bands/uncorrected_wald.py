"""The Wald band as the histogram post computes it, with a factor missing from the variance."""

from statistics import NormalDist

import numpy as np

from densitylab import Fitted
from densitylab.utils.typing import Floats


def compute_uncorrected_wald_limits(
    histogram: Fitted, t: Floats, level: float = 0.95
) -> tuple[Floats, Floats]:
    """Compute the post's lower and upper limits for `histogram` at the points `t`.

    With the estimate f and the bin width h, the post's standard error is √(f (1 - f h) / n). That
    is √h times the correct one, so the band's relative width depends on the units of the data.
    """
    f, h, n = histogram.pdf(t), histogram.info["width"], histogram.info["n"]
    z = NormalDist().inv_cdf((1 + level) / 2)
    half_width = z * np.sqrt(f * np.maximum(1 - f * h, 0) / n)
    return np.maximum(f - half_width, 0), f + half_width
