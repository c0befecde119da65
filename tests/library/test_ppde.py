"""The ppde method, compared with its formula."""

import numpy as np
import pytest
from scipy import special, stats

import densitylab as dl
import reference


@pytest.mark.parametrize("case", reference.CASES)
def test_pdf_matches_legendre_series(case):
    x = reference.load_sample(case)
    normal = stats.norm(x.mean(), x.std(ddof=1))
    t = np.linspace(*normal.ppf([1e-9, 1 - 1e-9]), 20_001)
    j = np.arange(7)[:, None]
    means = special.eval_legendre(j, 2 * normal.cdf(x) - 1).mean(axis=1, keepdims=True)
    order = np.argmax(np.cumsum(len(x) * (2 * j + 1) * means**2 - 2))
    terms = (2 * j + 1) * means * special.eval_legendre(j, 2 * normal.cdf(t) - 1)
    unclipped = normal.pdf(t) * terms[: order + 1].sum(axis=0)
    clipped = np.maximum(unclipped, 0) / np.trapezoid(np.maximum(unclipped, 0), t)
    assert dl.fit(x, "ppde").info["order"] == order
    np.testing.assert_allclose(dl.fit(x, "ppde", clip=False).pdf(t), unclipped, atol=1e-9)
    np.testing.assert_allclose(dl.fit(x, "ppde").pdf(t), clipped, atol=1e-5)
