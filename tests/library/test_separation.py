"""The groups that `separate` finds in samples whose true labels are known."""

import numpy as np
import pytest
from scipy.interpolate import BSpline
from scipy.spatial.distance import cdist
from sklearn.datasets import make_circles, make_moons

import densitylab as dl
from densitylab.datasets import old_faithful
from densitylab.separation.histogram import Histogram
from densitylab.separation.spline_surface import SplineSurface
from densitylab.separation.transform import AffineTransform
from study.separation.scoring import compute_misclassification_rate

OLD_FAITHFUL = np.column_stack(list(old_faithful().values()))


def make_row(k):
    """Return `k` means on a line, 6 apart."""
    return 6.0 * np.column_stack([np.arange(k), np.zeros(k)])


def make_ring(k):
    """Return `k` means on a circle, with neighbours 6 apart."""
    vertices = np.exp(2j * np.pi * np.arange(k) / k) * 3 / np.sin(np.pi / k)
    return np.column_stack([vertices.real, vertices.imag])


def make_grid(k):
    """Return `k` by `k` means on a square lattice with spacing 6."""
    return 6.0 * np.argwhere(np.ones((k, k)))


def draw_mixture(means, sizes, seed=0, sds=1.0, rotate=True):
    """Return points from spherical normal components, and their true labels."""
    rng = np.random.default_rng(seed)
    labels = np.repeat(np.arange(len(means)), sizes)
    point_sds = np.broadcast_to(sds, len(means))[labels, None]
    points = np.asarray(means)[labels] + point_sds * rng.normal(size=(len(labels), 2))
    return points @ (np.linalg.qr(rng.normal(size=(2, 2)))[0] if rotate else np.eye(2)), labels


def assert_groups_recovered(points, true_labels, max_error=0.015, **options):
    separation = dl.separate(points, **options)
    assert separation.n_components == true_labels.max() + 1
    assert compute_misclassification_rate(true_labels, separation.labels) <= max_error
    return separation


@pytest.mark.parametrize("make_means", [make_row, make_ring])
@pytest.mark.parametrize("k", [2, 3, 4, 5])
def test_components_6_sd_apart_have_correct_count_and_near_bayes_error(make_means, k):
    is_count_correct, excess_errors = [], []
    for seed in range(20):
        points, true_labels = draw_mixture(make_means(k), 1000, seed, rotate=False)
        bayes_error = np.mean(cdist(points, make_means(k)).argmin(axis=1) != true_labels)
        rotation = [[np.cos(seed), np.sin(seed)], [-np.sin(seed), np.cos(seed)]]
        separation = dl.separate(points @ rotation)
        is_count_correct.append(separation.n_components == k)
        excess_errors.append(
            compute_misclassification_rate(true_labels, separation.labels) - bayes_error
        )
    assert np.mean(is_count_correct) >= 0.95
    assert np.mean(excess_errors) < 0.01


@pytest.mark.parametrize(
    ("means", "sizes", "sds"),
    [
        (make_row(12), 300, 1),
        (make_ring(12), 300, 1),
        (make_grid(4), 200, 1),
        (make_row(2), 50, 1),
        (4 * make_row(2), 10, 1),
        (make_ring(3), [2700, 200, 100], 1),
        (make_grid(2), 500, [1, 0.02, 0.3, 0.02]),
        ([[0, 0], [6, 0], [3, 30]], 500, [1, 1, 5]),
        ([[0, 0], [6, 0], [1e7, 0], [1e7, 6]], 300, 1),
        ([[0, 0], [6, 0], [1e3, 0]], [1000, 1000, 40], 1),
        (2 * make_row(2), [500_000, 200], 1),
    ],
)
def test_groups_are_recovered_across_counts_sizes_scales_and_distances(means, sizes, sds):
    assert_groups_recovered(*draw_mixture(means, sizes, sds=sds), max_error=0.02)


@pytest.mark.parametrize("assign", ["lines", "basins"])
def test_vertical_boundary_is_invariant_to_shift_and_column_scale(assign):
    points, true_labels = draw_mixture(make_row(2), 1000, rotate=False)
    unscaled = assert_groups_recovered(points, true_labels, 0.006, assign=assign)
    for scale in ([1e6, 1], [1, 1e6], [1e-200, 1e200]):
        scaled = dl.separate((points + 1e6) * scale, assign=assign)
        np.testing.assert_array_equal(scaled.labels, unscaled.labels)


def test_line_in_info_reproduces_labels_in_data_units():
    points, _ = draw_mixture(make_row(2), 1000, rotate=False)
    points = points * [10, 1] + [100, 7]
    separation = dl.separate(points)
    (split,) = separation.info["splits"]
    (line,) = split["lines"]
    (first_label,), (second_label,) = split["parts"]
    is_first = points @ line["normal"] > line["offset"]
    np.testing.assert_array_equal(separation.labels, np.where(is_first, first_label, second_label))
    boundary_x = (line["offset"] - 7 * line["normal"][1]) / line["normal"][0]
    assert boundary_x == pytest.approx(130, abs=5)
    np.testing.assert_allclose(separation.info["centers"], [[100, 7], [160, 7]], rtol=0.03)


def test_lines_rule_uses_unanimous_pairwise_vote_and_falls_back_to_basins():
    separation = dl.separate(draw_mixture(make_ring(3), 150, seed=3)[0], assign="lines")
    (split,) = separation.info["splits"]
    n = 200_000
    queries = np.random.default_rng(0).normal(size=(n, 2)) * np.geomspace(0.3, 99, n)[:, None]
    votes = np.zeros((n, 3), int)
    for line in split["lines"]:
        peak_indices = np.where(queries @ line["normal"] > line["offset"], *line["between"])
        votes[np.arange(n), peak_indices] += 1
    is_unanimous = votes.max(axis=1) == 2
    voted_labels = np.ravel(split["parts"])[votes.argmax(axis=1)]
    assert 0 < np.mean(~is_unanimous) < 0.5
    expected = np.where(is_unanimous, voted_labels, separation.predict(queries, "basins"))
    np.testing.assert_array_equal(separation.predict(queries), expected)


def test_groups_are_recovered_from_strongly_correlated_and_collinear_points():
    points, true_labels = draw_mixture(make_ring(3), 500)
    assert_groups_recovered(points @ [[1, 0.999], [0, 0.02]], true_labels)
    points, true_labels = draw_mixture(make_row(3), 300, rotate=False)
    for direction in ([1, 0], [0, 1], [0.3, -2]):
        assert_groups_recovered(points[:, :1] * direction + 5, true_labels)


def test_outliers_neither_mask_groups_nor_form_a_group():
    points, true_labels = draw_mixture(make_ring(3), 500)
    rng = np.random.default_rng(1)
    for outliers in (
        rng.normal(size=(12, 2)) * np.geomspace(20, 1e299, 12)[:, None],
        np.full((5, 2), 1e15),
        rng.uniform(-50, 50, (150, 2)),
    ):
        all_labels = np.append(true_labels, np.full(len(outliers), -1))
        assert_groups_recovered(np.vstack([points, outliers]), all_labels)


@pytest.mark.parametrize(
    "points",
    [
        OLD_FAITHFUL,
        OLD_FAITHFUL.round(),
        np.tile(OLD_FAITHFUL, (30, 1)),
        np.random.default_rng(0).choice(OLD_FAITHFUL, 5000),
    ],
    ids=["original", "rounded", "repeated", "resampled"],
)
def test_old_faithful_has_two_groups(points):
    separation = dl.separate(points)
    assert separation.n_components == 2
    assert not separation.labels[points[:, 0] < 2.4].any()
    assert separation.labels[points[:, 0] > 3.6].all()


def test_rounded_groups_and_point_masses_are_recovered():
    points, true_labels = draw_mixture(make_ring(3), 1000)
    assert_groups_recovered(points.round(), true_labels)
    true_labels = np.repeat([0, 1, 2], 40)
    assert_groups_recovered(np.array([[0, 0], [5, 5], [10, 0]])[true_labels], true_labels, 0)
    assert_groups_recovered(*draw_mixture(2 * make_row(2), [300, 700], sds=[1, 0]), max_error=0)


SINGLE_GROUP_SAMPLERS = {
    "normal": lambda rng, n: rng.normal(size=(n, 2)) @ [[1, 3], [0, 1]],
    "uniform": lambda rng, n: rng.uniform(size=(n, 2)),
    "cauchy": lambda rng, n: rng.standard_cauchy((n, 2)),
    "lognormal": lambda rng, n: rng.lognormal(0, 2, (n, 2)),
    "line": lambda rng, n: (rng.normal(size=(n, 1)) * [1, 2]).round(3),
    "rounded": lambda rng, n: (rng.normal(size=(n, 2)) @ [[2, 2], [0, 0.3]]).round(),
    "log counts": lambda rng, n: np.log1p(rng.poisson(3, (n, 2))),
    "repeated": lambda rng, n: rng.uniform(size=(n // 5 + 10, 2)).repeat(5, axis=0),
    "circle": lambda rng, n: make_circles((n, 0), noise=0.05, random_state=rng.integers(99))[0],
}


@pytest.mark.parametrize("distribution", SINGLE_GROUP_SAMPLERS)
def test_single_group_is_not_split_at_any_sample_size(distribution):
    draw_points, rng = SINGLE_GROUP_SAMPLERS[distribution], np.random.default_rng(2)
    sizes = [3, 10, 300, 3000, 200_000]
    assert [dl.separate(draw_points(rng, n)).n_components for n in sizes] == [1] * len(sizes)


@pytest.mark.parametrize(("distribution", "max_rate"), [("normal", 0.01), ("uniform", 0.03)])
def test_false_split_rate_is_bounded(distribution, max_rate):
    draw_points, rng = SINGLE_GROUP_SAMPLERS[distribution], np.random.default_rng(3)
    counts = [dl.separate(draw_points(rng, n)).n_components for n in [20, 60, 200, 600] * 100]
    assert np.mean(np.array(counts) > 1) <= max_rate


def test_auto_selects_basins_for_groups_that_are_not_linearly_separable():
    moons = make_moons(1500, noise=0.06, random_state=0)
    circles = make_circles(2000, noise=0.05, factor=0.45, random_state=0)
    for points, true_labels in (moons, circles):
        separation = assert_groups_recovered(points, true_labels, 0.003)
        assert separation.info["splits"][0]["assign"] == "basins"
        assert (
            compute_misclassification_rate(true_labels, separation.predict(points, "lines")) > 0.05
        )


def test_min_size_and_strictness_control_the_group_count():
    points, _ = draw_mixture(4 * make_row(2), [1000, 12])
    assert [dl.separate(points, min_size=size).n_components for size in (None, 10)] == [1, 2]
    points, _ = draw_mixture(make_row(2), 60)
    assert [dl.separate(points, strictness=factor).n_components for factor in (1, 20)] == [2, 1]


def compute_reference_surface(points, queries, bin_width, shift):
    """Evaluate the S₂,₀ of one histogram at `queries`, with SciPy's B-spline."""
    spline = BSpline.basis_element([-1.5, -0.5, 0.5, 1.5], extrapolate=False)
    centers = (np.floor((points - shift) / bin_width) + 0.5) * bin_width + shift
    return np.nan_to_num(spline((queries[:, None] - centers) / bin_width)).prod(axis=2).sum(axis=1)


def test_surface_equals_mean_of_four_shifted_surfaces():
    rng = np.random.default_rng(4)
    points, queries = rng.uniform(0, 12, (300, 2)), rng.uniform(-3, 15, (200, 2))
    identity = AffineTransform(np.zeros(2), np.ones(2), np.eye(2), np.zeros(2))
    histogram, _ = Histogram.from_points(points, identity, (12, 12))
    cell_size = np.array([2, 3])
    single = SplineSurface(histogram, (2, 3), average_shifts=False)
    averaged = SplineSurface(histogram, (2, 3), average_shifts=True)
    coordinates = single.cell_transform.transform(queries)

    expected = compute_reference_surface(points, queries, cell_size, 0)
    np.testing.assert_allclose(single.evaluate(coordinates), expected, atol=1e-12)

    shifted_surfaces = [
        compute_reference_surface(points, queries, 2 * cell_size, cell_size * shift)
        for shift in np.ndindex(2, 2)
    ]
    expected = np.mean(shifted_surfaces, axis=0) / 4
    np.testing.assert_allclose(averaged.evaluate(coordinates), expected, atol=1e-12)

    cells = np.argwhere(averaged.densities > 0)
    np.testing.assert_allclose(averaged.evaluate(cells + 0.5), averaged.densities[tuple(cells.T)])
