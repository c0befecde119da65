"""Tests of the method `selector`: its features, its choice and its model file."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import densitylab as dl
from densitylab.estimators.selector import CANDIDATE_ESTIMATORS, load_default_model
from densitylab.selection import model
from densitylab.selection.candidates import CANDIDATES, fit_candidates
from densitylab.selection.descriptors import compute_descriptors
from densitylab.selection.features import CANDIDATE_FEATURES, compute_features

SOURCE_DIRECTORY = Path(dl.__file__).parents[1]
MODEL_PATH = SOURCE_DIRECTORY / "densitylab/estimators/selector.npz"

rng = np.random.default_rng(5)
BIMODAL_VALUES = np.concatenate([rng.normal(0, 1, 300), rng.standard_t(4, 200) + 12])


def fit_and_compute_features(x):
    """Fit the candidates to `x` with their default options, and compute the features."""
    sample = dl.Sample.from_values(np.asarray(x, float))
    return compute_features(sample, fit_candidates(sample, CANDIDATE_ESTIMATORS, {}))


def compute_regrets(x, distribution, **arguments):
    """Compute the MAE of the selector and then of each candidate, relative to the best one's."""
    t, options = x[:2000], load_default_model().options
    fits = [
        dl.fit(x, method, **arguments, **(options if method.endswith("akde") else {}))
        for method in ("selector", *CANDIDATES)
    ]
    errors = np.array([np.abs(fit.pdf(t) - distribution.pdf(t)).mean() for fit in fits])
    return errors / errors[1:].min()


def test_descriptors_match_their_definitions():
    x, mixture = -BIMODAL_VALUES, dl.fit(-BIMODAL_VALUES, "gmm").info
    weights, means, sds = (np.array(mixture[name]) for name in ("weights", "means", "sds"))
    labels = (weights * stats.norm.pdf(x[:, None], means, sds)).argmax(axis=1)
    expected = [
        500,
        abs(stats.skew(x)),
        stats.kurtosis(x, fisher=False),
        np.mean(abs(stats.zscore(x, ddof=1)) > 1.96),
        len(means),
        np.mean(abs(x - means[labels]) > 1.96 * sds[labels]),
    ]
    np.testing.assert_allclose(compute_descriptors(dl.Sample.from_values(x)), expected, rtol=1e-9)


def test_descriptors_use_weights():
    counts = rng.integers(1, 5, 500)
    descriptors = compute_descriptors(dl.Sample.from_values(BIMODAL_VALUES, counts.astype(float)))
    repeated_values = np.repeat(BIMODAL_VALUES, counts)
    expected = [counts.sum() ** 2 / (counts**2).sum(), abs(stats.skew(repeated_values))]
    np.testing.assert_allclose(descriptors[:2], expected)


def test_distance_features_match_mean_differences_between_public_fits():
    x = BIMODAL_VALUES
    lsde, cppde, gmm = (dl.fit(x, method).pdf(x) for method in ("lsde", "cppde", "gmm"))
    row = fit_and_compute_features(x).candidates[CANDIDATES.index("cppde")]
    features = dict(zip(CANDIDATE_FEATURES, row, strict=True))
    normalised_mae = np.abs(cppde - lsde).mean() / np.mean((lsde + gmm) / 2)
    assert features["to_lsde"] == pytest.approx(np.log(500**0.5 * normalised_mae), abs=5e-3)
    mape = np.abs(cppde / gmm - 1).mean()
    assert features["to_mixture_relative"] == pytest.approx(np.log(500**0.5 * mape), abs=5e-3)


def test_features_are_affine_invariant():
    actual = fit_and_compute_features(1e-7 * BIMODAL_VALUES + 3e-5).to_matrix()
    expected = fit_and_compute_features(BIMODAL_VALUES).to_matrix()
    np.testing.assert_allclose(actual, expected, atol=2e-3)


@pytest.mark.parametrize("metric", model.METRICS)
@pytest.mark.parametrize("arguments", [{}, {"bounds": (-4, None), "weights": rng.random(500)}])
def test_result_equals_fit_of_chosen_method(metric, arguments):
    density = dl.fit(BIMODAL_VALUES, "selector", metric=metric, **arguments)
    info = json.loads(json.dumps(density.info))
    probabilities = info["probabilities"]
    assert list(probabilities) == list(CANDIDATES)
    assert sum(probabilities.values()) == pytest.approx(1)
    assert info["chosen"] == max(probabilities, key=probabilities.get)
    expected = dl.fit(BIMODAL_VALUES, info["chosen"], **info["options"], **arguments)
    np.testing.assert_array_equal(density.pdf(BIMODAL_VALUES), expected.pdf(BIMODAL_VALUES))
    assert density.info["fit"].items() <= expected.info.items()


def test_clustered_methods_have_zero_probability_for_one_cluster():
    x = stats.norm.ppf(np.linspace(0.01, 0.99, 99))
    probabilities = dl.fit(x, "selector").info["probabilities"]
    methods = [method for method, probability in probabilities.items() if probability > 0]
    assert methods == ["akde", "ppde", "lsde", "wede"]


@pytest.mark.parametrize("metric", ["mae", "ISE", None, ["MAE"]])
def test_invalid_metric_raises_input_error(metric):
    with pytest.raises(dl.InputError, match="metric must be MAE or MAPE"):
        dl.fit(BIMODAL_VALUES, "selector", metric=metric)


def test_selector_has_lower_regret_than_every_candidate_on_unseen_families():
    distributions = [stats.logistic(), stats.gumbel_r(), stats.triang(0.2), stats.dweibull(2.5)]
    regrets = [
        compute_regrets(distribution.rvs(n, random_state=seed), distribution)
        for distribution in distributions
        for n in (70, 500, 5000)
        for seed in range(8)
    ]
    selector_regret, *candidate_regrets = np.mean(regrets, axis=0)
    assert selector_regret < min(candidate_regrets)


@pytest.mark.parametrize(
    ("distribution", "bounds"),
    [(stats.norm(), None), (stats.lognorm(1), None), (stats.expon(), (0, None))],
)
def test_regret_is_low_beyond_max_training_size(distribution, bounds):
    x = distribution.rvs(300_000, random_state=1)
    assert compute_regrets(x, distribution, bounds=bounds)[0] < 1.5


@pytest.mark.parametrize(
    "x",
    [
        [0, 1],
        [1, 1, 1, 1, 2],
        np.append(rng.random(5999), 1e15),
        np.append(np.zeros(800), rng.normal(size=200)),
        np.repeat(np.arange(10), 1000),
        np.append(0, 10 ** rng.uniform(-5, 5, 2000)),
    ],
    ids=["two values", "ties", "outlier", "point mass", "rounded", "skewed"],
)
def test_edge_case_samples_have_finite_features_and_fits(x):
    assert np.isfinite(fit_and_compute_features(x).to_matrix()).all()
    density = dl.fit(x, "selector")
    assert 0 < density.pdf(np.median(x)) < np.inf
    assert sum(density.info["probabilities"].values()) == pytest.approx(1)


def test_model_is_small_and_imports_neither_scikit_learn_nor_pandas():
    assert MODEL_PATH.stat().st_size < 10**6
    program = (
        f"import sys; sys.path.insert(0, {str(SOURCE_DIRECTORY)!r}); import densitylab;"
        "densitylab.fit([1, 2, 4, 9], 'selector'); print({'sklearn', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_saved_model_has_same_arrays_as_installed_file(tmp_path):
    load_default_model().save(tmp_path / "model.npz")
    with np.load(tmp_path / "model.npz") as actual, np.load(MODEL_PATH) as expected:
        np.testing.assert_equal(dict(actual), dict(expected))


def test_loading_model_with_different_features_raises_runtime_error(tmp_path, monkeypatch):
    load_default_model().save(tmp_path / "model.npz")
    monkeypatch.setattr(model, "FEATURES", model.FEATURES[::-1])
    with pytest.raises(RuntimeError, match="trained on features that differ"):
        model.SelectorModel.load(tmp_path / "model.npz")
