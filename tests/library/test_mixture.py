"""The Gaussian mixture, against mclust, scikit-learn and plain EM."""

import dataclasses
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn.mixture import GaussianMixture

import densitylab as dl
import reference
from densitylab.mixture.em import Nodes, run_e_step, run_em
from densitylab.mixture.fitting import MixtureOptions, fit_mixture


@pytest.mark.parametrize("case", reference.CASES)
def test_bic_is_at_least_that_of_mclust(case):
    x = reference.load_sample(case)
    info = dl.fit(x, "gmm").info
    loglik = np.log(stats.norm.pdf(x[:, None], info["means"], info["sds"]) @ info["weights"]).sum()
    assert info["bic"] == pytest.approx(2 * loglik - (3 * info["components"] - 1) * np.log(len(x)))
    assert info["bic"] >= reference.load_fit(case)["mclust_bic"] - 0.5
    assert info["converged"]


def test_narrow_components_of_discrete_comb_are_detected():
    assert dl.fit(reference.load_sample("discrete_comb_800"), "gmm").info["components"] >= 5


@pytest.mark.parametrize("case", ["bimodal_200", "outlier_800", "claw_1600"])
def test_fit_is_fixed_point_of_unbinned_em(case):
    x = reference.load_sample(case)[:, None]
    info = dl.fit(x, "gmm").info
    reference_model = GaussianMixture(
        info["components"],
        weights_init=info["weights"],
        means_init=np.reshape(info["means"], (-1, 1)),
        precisions_init=np.reshape(info["sds"], (-1, 1, 1)) ** -2.0,
        reg_covar=0,
        tol=1e-10,
        max_iter=10_000,
        random_state=0,
    ).fit(x)
    assert reference_model.score(x) * len(x) == pytest.approx(info["loglik"], abs=0.01)
    np.testing.assert_allclose(reference_model.means_.ravel(), info["means"], atol=0.01)


def test_accelerated_em_is_monotone():
    z = np.sort(reference.load_sample("trimodal_400"))
    nodes = Nodes(z, np.full(400, 1 / 400), np.full(400, 1e-3))
    initial_mixture = np.array([[0.1, 0.1, 0.8], [-0.1, 0.0, 3.0], [2.0, 0.2, 1.0]])
    logliks = [run_em(nodes, initial_mixture, -1.0, max_cycles)[1] for max_cycles in range(30)]
    assert np.all(np.diff(logliks) > -1e-12)
    assert logliks[-1] > logliks[1] + 0.01


def test_loglik_is_accurate_if_all_terms_underflow():
    z, mixture = np.array([0.0, 500.0]), np.array([[0.5, 0.5], [0.0, 1.0], [1.0, 2.0]])
    terms = np.log(0.5) + stats.norm.logpdf(z[:, None], mixture[1], mixture[2])
    expected = np.logaddexp(*terms.T).mean()
    assert run_e_step(z, np.full(2, 0.5), mixture, np.empty((3, 2))) == pytest.approx(expected)


def test_components_option_fixes_component_count():
    assert len(dl.fit(reference.load_sample("gaussian_50"), "gmm", components=4).info["means"]) == 4


def test_small_normal_samples_rarely_get_spurious_components():
    samples = np.random.default_rng(2).normal(size=(300, 50))
    assert np.mean([dl.fit(x, "gmm").info["components"] > 1 for x in samples]) < 0.08


def test_sds_are_accurate_for_widely_separated_components():
    rng = np.random.default_rng(3)
    info = dl.fit([*rng.normal(0, 1, 800), *rng.normal(1e7, 3, 200)], "gmm").info
    assert info["sds"] == pytest.approx([1, 3], rel=0.15)


def test_binning_adds_no_components_at_large_n():
    z = stats.norm.ppf((np.arange(500_000) + 0.5) / 500_000)  # Smoother than any random sample.
    sample = dataclasses.replace(dl.Sample.from_values(np.append(z - 3, z + 3)), n=3e7)
    assert fit_mixture(sample, MixtureOptions()).parameters.shape == (3, 2)


def test_floating_point_errors_in_rounded_values_count_as_ties():
    rng = np.random.default_rng(4)
    start, duration = np.round(rng.uniform(0, 1000, 3000), 1), np.round(rng.normal(2, 0.4, 3000), 1)
    noisy, clean = dl.fit((start + duration) - start, "gmm"), dl.fit(duration, "gmm")
    assert noisy.info["sds"] == pytest.approx(clean.info["sds"])


def test_default_fit_compiles_neither_psi_test_nor_interval_clusterers():
    script = (
        "import densitylab as dl; dl.fit([0, 1, 3, 4, 9, 10, 11], 'cppde');"
        "from densitylab.clustering import kmeans, ward;"
        "from densitylab.mixture import goodness_of_fit, search;"
        "unused = [goodness_of_fit._compute_psi, goodness_of_fit._count_exceedances];"
        "unused += [kmeans._compute_last_starts, ward._compute_merge_costs];"
        "assert search.select_mixture.signatures;"
        "assert not any(function.signatures for function in unused)"
    )
    source_directory = str(Path(dl.__file__).parents[1])
    subprocess.run([sys.executable, "-c", script], check=True, cwd=source_directory)
