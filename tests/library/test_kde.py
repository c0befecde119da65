"""The kde method and its bandwidth rules, compared with R and with the direct sum."""

import numpy as np
import pytest
from scipy import stats

import densitylab as dl
import reference


@pytest.mark.parametrize("case", reference.CASES)
@pytest.mark.parametrize(
    ("rule", "column"), [("sheather-jones", "bw_sj_ste_precise"), ("silverman", "bw_nrd0")]
)
def test_bandwidth_rules_match_r(case, rule, column):
    bandwidth = dl.fit(reference.load_sample(case), "kde", bandwidth=rule).info["bandwidth"]
    assert bandwidth == pytest.approx(reference.load_fit(case)[column], rel=2e-3)


@pytest.mark.parametrize("case", reference.CASES)
def test_pdf_matches_direct_kernel_sum(case):
    x = reference.load_sample(case)
    t = np.linspace(x.min() - 1, x.max() + 1, 200)
    expected = stats.norm.pdf(t[:, None], x, 0.2).mean(axis=1)
    np.testing.assert_allclose(
        dl.fit(x, "kde", bandwidth=0.2).pdf(t), expected, atol=2e-4 * expected.max()
    )


@pytest.mark.parametrize("bandwidth", ["scott", 0, -1, np.nan, None])
def test_invalid_bandwidth_raises_input_error(bandwidth):
    with pytest.raises(dl.InputError, match="bandwidth must be"):
        dl.fit([1, 2, 4], "kde", bandwidth=bandwidth)


def test_rounded_data_produce_no_rounding_artefacts():
    density = dl.fit(np.repeat(np.arange(10), 1000), "kde")
    np.testing.assert_allclose(density.pdf(np.linspace(2, 7, 101)), 0.1, rtol=0.03)
