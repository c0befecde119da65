"""The ψ test: its statistic against the definition, its level, its power and its options."""

import json

import numpy as np
import pytest
from scipy import stats

import densitylab as dl
import reference
from densitylab.mixture import goodness_of_fit


def draw_two_groups(rng, n, separation=4.0):
    return rng.normal(separation * (rng.random(n) < 0.4), 1)


def run_first_test(x, components, **options):
    return dl.fit(x, "gmm", criterion="psi", components=components, **options).info["tests"][0]


@pytest.mark.parametrize(("case", "components"), [("bimodal_200", 1), ("claw_1600", 2)])
def test_psi_equals_mean_density_ratio_minus_one(case, components, monkeypatch):
    x = reference.load_sample(case)
    fit = dl.fit(x, "gmm", components=components)
    u, h = fit.cdf(x), 0.25 * len(x) ** -0.4
    ratio = sum(stats.norm.pdf(u[:, None], centers, h).mean(axis=1) for centers in (u, -u, 2 - u))
    assert run_first_test(x, components)["psi"] == pytest.approx(ratio.mean() - 1, rel=0.15)
    monkeypatch.setattr(goodness_of_fit, "_CELLS_PER_BANDWIDTH", 100)
    assert run_first_test(x, components, resamples=19)["psi"] == pytest.approx(
        ratio.mean() - 1, 2e-3
    )


def draw_thinned_sample(rng):
    """Undersample the values above 2, and return the inverse-probability weights."""
    x = draw_two_groups(rng, 600)
    weights = np.where(x > 2, 5.0, 1.0)
    is_kept = rng.random(600) * weights < 1
    return x[is_kept], weights[is_kept]


def draw_rounded_differences(rng):
    """Draw rounded values whose ties are broken by floating-point errors."""
    start = rng.uniform(0, 1000, 1000)
    return (start + 0.1 * np.round(draw_two_groups(rng, 1000))) - start, None


NULL_SAMPLERS = {
    "exact": lambda rng: (draw_two_groups(rng, 300), None),
    "rounded": lambda rng: (np.round(draw_two_groups(rng, 3000)), None),
    "rounded with floating-point errors": draw_rounded_differences,
    "weighted": lambda rng: (draw_two_groups(rng, 300), rng.exponential(size=300)),
    "value-dependent weights": draw_thinned_sample,
    "widely separated": lambda rng: (draw_two_groups(rng, 300, separation=1e9), None),
}


@pytest.mark.parametrize("case", NULL_SAMPLERS)
def test_type_one_error_rate_is_nominal(case):
    rng, rejections = np.random.default_rng(1), []
    for seed in range(400):
        x, weights = NULL_SAMPLERS[case](rng)
        test = run_first_test(x, 2, weights=weights, seed=seed, alpha=0.2, resamples=49)
        rejections.append(test["p_value"] <= 0.2)
    assert np.mean(rejections) == pytest.approx(0.2, abs=0.06)  # Three standard errors.


def test_rounding_adds_no_components_in_large_sample():
    x = np.round(np.random.default_rng(2).normal(0, 1.5, 300_000))
    assert dl.fit(x, "gmm", criterion="psi", alpha=0.005).info["components"] == 1


@pytest.mark.parametrize(("alpha", "resamples"), [(0.05, 199), (0.05, 210), (0.29, 99), (0.5, 1)])
def test_early_stopping_preserves_decisions(alpha, resamples, monkeypatch):
    samples = np.random.default_rng(3).standard_t(7, (40, 150))

    def run_tests():
        return [run_first_test(x, 1, alpha=alpha, resamples=resamples) for x in samples]

    early_stop_tests = run_tests()
    monkeypatch.setattr(goodness_of_fit, "_compute_required_exceedances", lambda *_: resamples + 1)
    full_tests = run_tests()
    decisions = [test["p_value"] <= alpha for test in full_tests]
    assert [test["p_value"] <= alpha for test in early_stop_tests] == decisions
    assert len(set(decisions)) == 2
    assert {test["resamples"] for test in full_tests} == {resamples}
    assert resamples == 1 or min(test["resamples"] for test in early_stop_tests) < resamples / 2


@pytest.mark.parametrize("method", ["gmm", "cakde", "cppde", "clsde", "cwede"])
def test_component_count_increases_until_accepted(method):
    x = np.random.default_rng(4).normal([0, 5, 10], 1, (200, 3)).ravel()
    fit = dl.fit(x, method, criterion="psi")
    tests = json.loads(json.dumps(fit.info))["tests"]
    assert [test["components"] for test in tests] == [1, 2, 3]
    assert [test["p_value"] for test in tests[:2]] == [1 / 200, 1 / 200]
    assert tests[2]["p_value"] > 0.05 and fit.info["adequate"]
    np.testing.assert_array_equal(fit.pdf(x), dl.fit(x, method, components=3).pdf(x))


@pytest.mark.parametrize("outliers", [[], [1e15]])
def test_selection_falls_back_on_bic_if_all_counts_are_rejected(outliers):
    x = np.append(np.random.default_rng(5).uniform(size=5000), outliers)
    info = dl.fit(x, "gmm", criterion="psi", max_components=3).info
    assert not info["adequate"]
    assert info["means"] == dl.fit(x, "gmm", max_components=3).info["means"]


def test_result_depends_on_seed_and_is_affine_invariant():
    x = draw_two_groups(np.random.default_rng(6), 300)
    tests = [run_first_test(x, 2, seed=seed) for seed in range(5)]
    assert len({test["p_value"] for test in tests}) > 1
    assert run_first_test(x, 2, seed=3) == tests[3]
    assert run_first_test(1e9 * x + 5, 2, seed=3, weights=[7] * 300) == pytest.approx(
        tests[3], 1e-4
    )


@pytest.mark.parametrize(
    "x", [[0, 1], [1, 1, 1, 1, 2], [0] * 800 + [*range(-100, 100)], 10 ** np.linspace(-5, 5, 300)]
)
def test_degenerate_samples_give_valid_p_values(x):
    tests = dl.fit(x, "gmm", criterion="psi", resamples=19).info["tests"]
    assert all(0 < test["p_value"] <= 1 and 0 <= test["psi"] < np.inf for test in tests)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"criterion": "aic"}, "criterion must be 'bic' or 'psi'; got 'aic'"),
        ({"criterion": "psi", "alpha": 0.95}, "alpha must be a number"),
        ({"criterion": "psi", "alpha": 0.001}, "can never reject; got alpha=0.001, resamples=199"),
        ({"criterion": "psi", "resamples": 10**9}, "resamples must be an integer"),
        ({"alpha": 0.1}, "require criterion='psi'; got alpha=0.1"),
        ({"binned": [True]}, "binned must be True or False"),
    ],
)
def test_error_names_invalid_option(options, message):
    with pytest.raises(dl.InputError, match=message):
        dl.fit([0, 1, 3], "gmm", **options)
