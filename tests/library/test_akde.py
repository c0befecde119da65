"""The akde method, compared with R and with its formula."""

import numpy as np
import pytest
from scipy import stats

import densitylab as dl
import reference


@pytest.mark.parametrize("case", reference.CASES)
def test_pdf_matches_r_akj(case):
    grid = reference.load_grid(case)
    actual = dl.fit(reference.load_sample(case), "akde", sensitivity=0.5).pdf(grid["x"])
    np.testing.assert_allclose(actual, grid["akj"], rtol=0, atol=1e-3 * grid["akj"].max())


@pytest.mark.parametrize("sensitivity", [0, 0.2, 0.8])
@pytest.mark.parametrize(("binned", "tolerance"), [(True, 1e-3), (False, 1e-10)])
def test_weighted_pdf_matches_direct_double_sum(sensitivity, binned, tolerance):
    x = reference.load_sample("strongly_skewed_400")
    w = np.random.default_rng(0).dirichlet(np.full(len(x), 3))
    h = np.sqrt(np.cov(x, aweights=w)) * (4 * (w @ w) / 3) ** 0.2
    pilot = stats.norm.pdf(x[:, None], x, h) @ w
    expected = (
        stats.norm.pdf(x[:, None], x, h * (pilot / stats.gmean(pilot, weights=w)) ** -sensitivity)
        @ w
    )
    density = dl.fit(x, "akde", weights=w, sensitivity=sensitivity, binned=binned)
    np.testing.assert_allclose(density.pdf(x), expected, rtol=0, atol=tolerance * expected.max())
    assert density.info["bandwidth"] == pytest.approx(h)
