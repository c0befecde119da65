"""Pickles written by earlier releases. tests/data/README.md describes the files."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import densitylab as dl

DATA_DIRECTORY = Path(__file__).parents[1] / "data"
RELEASED_CASES = pickle.loads((DATA_DIRECTORY / "fits_e26aecc.pickle").read_bytes())
# The network runs in single precision, so its last digits depend on the CPU.
TOLERANCE = {"rtol": 1e-4, "atol": 1e-8}


def assert_matches_release(density, expected):
    for name in ("pdf", "logpdf", "cdf"):
        actual = getattr(density, name)(expected["t"])
        np.testing.assert_allclose(actual, expected[name], **TOLERANCE, err_msg=name)
    np.testing.assert_allclose(density.ppf(expected["p"]), expected["ppf"], **TOLERANCE)
    np.testing.assert_allclose(density.sample(5, seed=1), expected["sample"], **TOLERANCE)
    assert dict(density.atoms) == pytest.approx(expected["atoms"])
    assert density.info.keys() >= set(expected["info_keys"])
    for key in ("method", "n", "effective_n", "dropped"):
        assert density.info[key] == expected[key]


@pytest.mark.parametrize("case", [case for case in RELEASED_CASES if case != "density_estimator"])
def test_released_fit_loads_and_gives_released_results(case):
    expected = RELEASED_CASES[case]
    assert_matches_release(pickle.loads(expected["pickle"]), expected)


def test_released_density_estimator_loads_and_gives_released_results():
    expected = RELEASED_CASES["density_estimator"]
    estimator = pickle.loads(expected["pickle"])
    parameters = {"method": "kde", "bounds": (0, None), "seed": 3, "bandwidth": 0.4}
    assert estimator.get_params() == parameters
    assert_matches_release(estimator.density_, expected)
    scores = estimator.score_samples(expected["t"])
    np.testing.assert_allclose(scores, expected["logpdf"], **TOLERANCE)


def test_format_1_fit_matches_closed_form():
    """The file holds fit([1, 2, 4, 8], "kde", (0, None), [1, 1, 2, 4], bandwidth=0.5)."""
    density = pickle.loads((DATA_DIRECTORY / "fit_format_1.pickle").read_bytes())
    t, x = np.array([[0.0], [1.5], [7.0]]), np.array([1, 2, 4, 8])
    kernels = stats.norm.pdf(t, x, 0.5) + stats.norm.pdf(t, -x, 0.5)
    np.testing.assert_allclose(density.pdf(t[:, 0]), kernels @ [1, 1, 2, 4] / 8, rtol=1e-3)
    assert (density.info["n"], density.pdf(-0.1)) == (4, 0)


def test_new_pickle_has_keys_of_format_1():
    _, (version, data, *_) = dl.fit([1, 2, 4, 8], "kde").__reduce__()
    assert version == 1
    assert list(data) == ["x", "w", "n", "mean", "center", "scale", "limits", "seed"]


def test_later_format_raises_input_error():
    unpickle, (_, *arguments) = dl.fit([1, 2, 4, 8], "kde").__reduce__()
    with pytest.raises(dl.InputError, match="format version 2"):
        unpickle(2, *arguments)
