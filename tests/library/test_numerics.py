"""The compiled numerical routines, compared with NumPy, SciPy and direct sums."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import logsumexp, ndtr

from densitylab.numerics import special
from densitylab.numerics.binning import compute_gauss_nodes, partition_by_rank, partition_by_width
from densitylab.numerics.search import find_insertion_index
from densitylab.shapes.kernel_sum import KernelSum
from densitylab.shapes.normal_mixture import NormalMixture


@pytest.mark.parametrize(
    ("function", "reference_function", "points"),
    [
        (special.exp, np.exp, np.linspace(-699, 699, 4001)),
        (
            special.log,
            np.log,
            np.concatenate([np.logspace(-300, 300, 2000), np.linspace(0.5, 2, 500)]),
        ),
        (special.normal_cdf, ndtr, np.linspace(-37, 9, 4001)),
    ],
)
def test_special_function_matches_reference(function, reference_function, points):
    np.testing.assert_allclose(
        [function(x) for x in points], reference_function(points), rtol=1e-12
    )


@given(st.lists(st.integers(0, 20), max_size=12), st.integers(-1, 21), st.data())
def test_insertion_index_matches_searchsorted_for_any_guess(edges, point, data):
    edges, guess = np.sort(np.array(edges, float)), data.draw(st.integers(0, len(edges)))
    expected = np.searchsorted(edges, point, side="right")
    assert find_insertion_index(edges, float(point), guess) == expected


@given(seed=st.integers(0, 1000), decimals=st.sampled_from([1, 9]), by_rank=st.booleans())
def test_nodes_preserve_three_moments_and_cells_do_not_split_ties(seed, decimals, by_rank):
    rng = np.random.default_rng(seed)
    z, w = np.sort(rng.standard_t(3, 900).round(decimals)), rng.dirichlet(np.ones(900))
    cell_starts = partition_by_rank(z, w, 20) if by_rank else partition_by_width(z, 0.33)
    nodes, weights, _ = compute_gauss_nodes(z, w, cell_starts)
    assert np.all(z[cell_starts[1:-1]] > z[cell_starts[1:-1] - 1])
    assert np.all(np.diff(nodes) > 0)
    assert len(nodes) < 150
    for power in range(4):
        assert weights @ nodes**power == pytest.approx(w @ z**power, rel=1e-9, abs=1e-12)


@pytest.mark.parametrize(
    ("density_class", "tolerance"), [(NormalMixture, 1e-10), (KernelSum, 5e-3)]
)
def test_mixture_matches_scipy_in_extreme_tails(density_class, tolerance):
    weights, means, sds = np.array([[0.2, 0.5, 0.3], [-4, 0, 0.4], [0.1, 1, 0.3]])
    mixture, t = density_class(weights, means, sds), np.linspace(-80, 80, 16001)
    log_terms = stats.norm.logpdf(t[:, None], means, sds)
    np.testing.assert_allclose(mixture.logpdf(t), logsumexp(log_terms, 1, weights), atol=tolerance)
    expected_cdf = stats.norm.cdf(t[:, None], means, sds) @ weights
    np.testing.assert_allclose(mixture.cdf(t), expected_cdf, rtol=tolerance, atol=1e-290)
