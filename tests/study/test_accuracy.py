"""The Marron-Wand densities, and the accuracy of the estimators on them compared with R's."""

import numpy as np
import pytest
from scipy import stats

import densitylab as dl
import reference
from study.densities import get_true_density, marron_wand
from study.engine.seeds import make_rng

GRID = np.linspace(-6, 6, 4801)


@pytest.mark.parametrize("name", marron_wand.MIXTURES)
def test_mixture_matches_published_parameters_and_samples_follow_its_cdf(name):
    density = get_true_density(name)
    rows = reference.load_table("marron_wand").query("name == @name")
    expected = stats.norm.pdf(GRID[:, None], rows["mean"], rows["sd"]) @ rows["weight"].to_numpy()
    np.testing.assert_allclose(density.pdf(GRID), expected, rtol=1e-9, atol=1e-200)
    assert stats.kstest(density.sample(20_000, seed=0), density.cdf).pvalue > 1e-3


@pytest.mark.parametrize(("method", "peer"), [("lsde", "R_logspline"), ("gmm", "R_mclust")])
def test_l1_error_exceeds_that_of_r_package_by_at_most_five_percent(method, peer):
    def compute_mean_l1(name, n):
        density = get_true_density(name)
        samples = (density.sample(n, make_rng(1, name, n, index)) for index in range(30))
        errors = np.abs([dl.fit(x, method).pdf(GRID) for x in samples] - density.pdf(GRID))
        return np.trapezoid(errors, GRID).mean()

    cells = reference.load_table("peer_accuracy").query("peer == @peer")
    assert len(cells) == 60
    ratios = [compute_mean_l1(cell.density, cell.n) / cell.L1 for cell in cells.itertuples()]
    assert stats.gmean(ratios) <= 1.05
