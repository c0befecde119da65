"""k-means, Ward's method and custom clusterers, against exhaustive search and other packages."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from sklearn.cluster import AgglomerativeClustering, KMeans

import densitylab as dl
import reference
from densitylab.clustering.dispatch import cluster_sample
from densitylab.clustering.kmeans import find_kmeans_cuts
from densitylab.clustering.ward import find_ward_cuts
from densitylab.estimators import estimate_density

INTERVAL_CLUSTERERS = ["kmeans", "hierarchical"]
THREE_GROUPS = np.random.default_rng(0).normal([0, 8, 20], [1, 1, 2], (100, 3)).ravel()


def compute_sum_of_squares(z, w, cuts):
    clusters = zip(np.split(z, cuts), np.split(w, cuts), strict=True)
    return sum(weights @ (x - np.average(x, weights=weights)) ** 2 for x, weights in clusters)


@pytest.mark.parametrize("size", [1, 2, 5, 8, 13, 16])
def test_kmeans_minimises_sum_of_squares(size):
    rng = np.random.default_rng(size)
    z, w = np.sort(rng.standard_t(3, size)), rng.exponential(size=size)
    for k, cuts in enumerate(find_kmeans_cuts(z, w, min(size, 5))):
        all_cuts = combinations(range(1, size), k)
        expected = min(compute_sum_of_squares(z, w, list(candidate)) for candidate in all_cuts)
        assert len(cuts) == k
        assert compute_sum_of_squares(z, w, cuts) == pytest.approx(expected)


@pytest.mark.parametrize("case", ["claw_1600", "outlier_800"])
def test_kmeans_inertia_is_at_most_that_of_scikit_learn(case):
    z = np.sort(reference.load_sample(case))
    reference_inertia = KMeans(7, n_init=5, random_state=0).fit(z[:, None]).inertia_
    w = np.ones(len(z))
    inertia = compute_sum_of_squares(z, w, find_kmeans_cuts(z, w, 7)[-1])
    assert inertia <= reference_inertia * (1 + 1e-9)


def test_weighted_ward_matches_scipy_on_repeated_rows():
    rng = np.random.default_rng(1)
    z, repeats = np.sort(rng.standard_t(4, 300)), rng.integers(1, 4, 300)
    tree = hierarchy.ward(np.repeat(z, repeats)[:, None])
    for k, cuts in enumerate(find_ward_cuts(z, repeats.astype(float), 12), 1):
        labels = hierarchy.fcluster(tree, k, "maxclust")[repeats.cumsum() - 1]
        np.testing.assert_array_equal(cuts, 1 + np.flatnonzero(np.diff(labels)))


@pytest.mark.parametrize("name", INTERVAL_CLUSTERERS)
@pytest.mark.parametrize("method", ["cakde", "cppde", "clsde", "cwede"])
def test_interval_clusterer_selects_cluster_count(name, method):
    info = dl.fit(THREE_GROUPS, method, clusterer=name).info
    assert (info["clusterer"], info["weights"]) == (name, pytest.approx([1 / 3] * 3))
    x = reference.load_sample("gaussian_50")
    plain = dl.fit(x, method[1:])
    np.testing.assert_array_equal(dl.fit(x, method, clusterer=name).pdf(x), plain.pdf(x))


@pytest.mark.parametrize("name", INTERVAL_CLUSTERERS)
@pytest.mark.parametrize("outlier", [-1e15, 1e15])
def test_interval_clusterer_is_robust_to_outlier(name, outlier):
    fit = dl.fit([*THREE_GROUPS, outlier], "cakde", clusterer=name)
    assert sorted(fit.info["weights"]) == pytest.approx(np.array([1, 100, 100, 100]) / 301)


@pytest.mark.parametrize("name", INTERVAL_CLUSTERERS)
def test_binning_preserves_clusters_of_large_sample(name):
    sample = dl.Sample.from_values(np.random.default_rng(2).normal([0, 9], 1, (60_000, 2)).ravel())
    approximate, exact = (
        cluster_sample(sample, name, components=2, binned=binned) for binned in (True, False)
    )
    assert np.mean(approximate.labels != exact.labels) < 1e-3
    assert dl.fit(sample.x, "cppde", clusterer=name).info["weights"] == pytest.approx(
        [0.5] * 2, 1e-3
    )


@pytest.mark.parametrize(
    "clusterer",
    [
        KMeans(3, n_init=3),
        AgglomerativeClustering(3),
        lambda x: np.digitize(x, [4, 12]),
        lambda x: [-1.0 if value < 4 else 7.0 if value < 12 else 2.0 for value in x],
        lambda x: pd.cut(x, [-np.inf, 4, 12, np.inf], labels=["low", "middle", "high"]),
    ],
)
def test_custom_clusterer_gives_mixture_of_per_cluster_fits(clusterer):
    t = np.linspace(-5, 30, 200)
    expected = sum(dl.fit(group, "ppde").pdf(t) / 3 for group in THREE_GROUPS.reshape(-1, 3).T)
    fit = dl.fit(THREE_GROUPS, "cppde", clusterer=clusterer)
    np.testing.assert_allclose(fit.pdf(t), expected, atol=1e-9)


def test_custom_function_receives_copy_of_sorted_values():
    x, received = np.round(THREE_GROUPS, 1), []

    def clusterer(values):
        received.append(values.copy())
        values[:] = 0
        return received[0] >= 4

    fit = dl.fit(x, "cakde", clusterer=clusterer)
    np.testing.assert_array_equal(received[0], np.sort(x))
    np.testing.assert_array_equal(fit.data.x, np.sort(x))


def test_custom_object_is_copied_seeded_and_receives_weights():
    class RecordingClusterer:
        random_state, calls = None, []  # Copies share the list.

        def fit_predict(self, x, y=None, sample_weight=None):
            self.calls.append((x.shape, self.random_state, sample_weight))
            return x[:, 0] > 4

    model, weights = RecordingClusterer(), np.where(THREE_GROUPS > 4, 1.0, 4.0)
    fit = dl.fit(THREE_GROUPS, "cppde", weights=weights, seed=5, clusterer=model)
    ((shape, seed, sample_weight),) = model.calls
    assert (shape, seed, model.random_state) == ((300, 1), 5, None)
    assert sample_weight == pytest.approx([2] * 100 + [0.5] * 200)
    assert fit.info["weights"] == pytest.approx([2 / 3, 1 / 3])


def test_clusterers_with_equal_repr_do_not_share_cache_entry():
    class ThresholdClusterer:
        def __init__(self, cuts):
            self.fit_predict = lambda x: np.digitize(x[:, 0], cuts)

        def __repr__(self):
            return "ThresholdClusterer"

    sample = dl.Sample.from_values(THREE_GROUPS)
    fits = [
        estimate_density(sample, "cppde", {"clusterer": ThresholdClusterer(cuts)})
        for cuts in ([4], [4, 12])
    ]
    assert [fit.info["clusters"] for fit in fits] == [2, 3]


def test_singleton_or_negligible_cluster_gives_valid_density():
    x = [*THREE_GROUPS, 40.0]
    for weights in (None, [1.0] * 300 + [1e-60]):
        fit = dl.fit(x, "cakde", bounds=(-9, 40), weights=weights, clusterer=lambda x: x >= 40)
        assert fit.cdf(39) == pytest.approx(1 if weights else 300 / 301)
        assert np.isfinite(fit.pdf(x)).all() and fit.sample(50, seed=0).max() <= 40


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"clusterer": "dbscan"}, "must be 'em', 'kmeans', 'hierarchical'"),
        ({"clusterer": np.zeros(300)}, "a function or an object with fit_predict"),
        ({"clusterer": KMeans}, r"an instance, such as KMeans\(\)"),
        ({"clusterer": lambda x: None}, "each of the 300 values; got None"),
        ({"clusterer": lambda x: x[1:] > 0}, r"got an array of shape \(299,\)"),
        ({"clusterer": lambda x: ([1, 2], x > 0)}, "got a ragged sequence"),
        ({"clusterer": lambda x: np.where(x > 4, np.nan, 0)}, "all strings; got nan"),
        ({"clusterer": lambda x: np.full(300, 0.25)}, "all strings; got 0.25"),
        ({"clusterer": lambda x: ["a"] * 299 + [None]}, "all strings; got None"),
        ({"clusterer": lambda x: np.arange(300)}, "at most 50 distinct labels; got 300"),
        ({"clusterer": "kmeans", "criterion": "psi"}, "criterion requires clusterer='em'"),
        ({"clusterer": "kmeans", "components": 0}, "components must be an integer"),
        ({"clusterer": np.sign, "components": 2}, "got components=2, clusterer=<ufunc 'sign'>"),
    ],
)
def test_invalid_clusterer_or_labels_raise_input_error(options, message):
    with pytest.raises(dl.InputError, match=message):
        dl.fit(THREE_GROUPS, "cppde", **options)


def test_cluster_of_exactly_min_cluster_is_fitted():
    rng = np.random.default_rng(0)
    for n in range(30, 130):  # Rounding puts the sum of ten weights 1/n on either side of 10/n.
        x = np.concatenate([rng.normal(size=n - 10), rng.normal(50, size=10)])
        assert "order" in dl.fit(x, "cppde", components=2).info["parts"][1]
