"""The clustered methods, compared with separate fits to each cluster."""

import numpy as np
import pytest
from scipy import stats

import densitylab as dl
import reference
from densitylab.clustering.combination import make_clustered_estimator
from densitylab.clustering.partition import Partition
from densitylab.estimators import ppde


@pytest.mark.parametrize("method", ["akde", "ppde", "lsde", "wede"])
class TestClustered:
    def test_single_cluster_equals_unclustered_fit(self, method):
        x = reference.load_sample("gaussian_50")
        np.testing.assert_array_equal(dl.fit(x, f"c{method}").pdf(x), dl.fit(x, method).pdf(x))

    def test_cluster_fits_are_weighted_by_mean_posteriors(self, method):
        x = reference.load_sample("bimodal_200")
        mixture = dl.fit(x, "gmm").info
        terms = mixture["weights"] * stats.norm.pdf(x[:, None], mixture["means"], mixture["sds"])
        weights = (terms / terms.sum(axis=1, keepdims=True)).mean(axis=0)
        cluster_pdfs = [dl.fit(x[terms.argmax(axis=1) == k], method).pdf(x) for k in range(2)]
        np.testing.assert_allclose(
            dl.fit(x, f"c{method}").pdf(x), weights @ cluster_pdfs, rtol=1e-3
        )

    def test_small_cluster_falls_back_to_normal_component(self, method):
        outliers = np.array([29.0, 30.0, 30.5, 32.0])
        density = dl.fit([*reference.load_sample("gaussian_50"), *outliers], f"c{method}")
        assert density.pdf(outliers) == pytest.approx(
            4 / 54 * stats.norm.pdf(outliers, outliers.mean(), outliers.std()), rel=1e-3
        )


def test_custom_clusterer_determines_weights():
    def cluster_by_sign(sample):
        return Partition((sample.z > 0).astype(int), np.array([0.9, 0.1]), np.zeros(2), np.ones(2))

    sample = dl.Sample.from_values(reference.load_sample("separated_bimodal_50"))
    density = make_clustered_estimator(ppde.fit, cluster_by_sign)(sample, order=0)
    assert density.cdf(sample.mean) == pytest.approx(0.9, abs=0.05)
