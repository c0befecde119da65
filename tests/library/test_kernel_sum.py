"""The KernelSum density, compared with a direct sum."""

import numpy as np
from scipy import stats

from densitylab.shapes.kernel_sum import KernelSum


def test_points_outside_table_match_direct_sum():
    rng = np.random.default_rng(0)
    means, sds = np.sort(1000 + 3 * rng.standard_cauchy(300)), rng.uniform(0.05, 0.1, 300)
    density, t = KernelSum(np.full(300, 1 / 300), means, sds), np.linspace(900, 1100, 999)
    kernels = stats.norm(means, sds)
    expected_logpdf = np.logaddexp.reduce(kernels.logpdf(t[:, None]), axis=1) - np.log(300)
    np.testing.assert_allclose(density.logpdf(t), expected_logpdf, rtol=1e-9)
    np.testing.assert_allclose(
        density.cdf(t), kernels.cdf(t[:, None]).mean(axis=1), rtol=1e-9, atol=1e-20
    )
