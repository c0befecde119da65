"""Input conversion and validation in `fit`."""

import numpy as np
import pandas as pd
import pytest

import densitylab as dl

X = np.random.default_rng(0).integers(0, 1000, 60)


@pytest.mark.parametrize(
    "data",
    [X, X.tolist(), X.astype("float32"), X[:, None], pd.Series(X, dtype="Int64"), pd.DataFrame(X)],
)
def test_container_gives_same_fit_as_float_array(data):
    np.testing.assert_array_equal(dl.fit(data).pdf(X), dl.fit(X.astype(float)).pdf(X))


def test_input_arrays_are_not_modified():
    x, weights = X.astype(float), np.linspace(1, 2, 60)
    dl.fit(x, weights=weights)
    dl.fit(x)
    np.testing.assert_array_equal(x, X)
    np.testing.assert_array_equal(weights, np.linspace(1, 2, 60))


@pytest.mark.parametrize(
    "data",
    [
        [*X, np.nan, np.nan],
        [*X, None, pd.NA],
        pd.Series([*X, None, None], dtype="Float64"),
        np.ma.masked_less([*X, -1, -1], 0),
    ],
)
def test_missing_values_are_dropped_and_counted(data):
    with pytest.warns(UserWarning, match="dropped 2 rows"):
        density = dl.fit(data)
    assert (density.info["n"], density.info["dropped"]) == (60, 2)
    np.testing.assert_array_equal(density.pdf(X), dl.fit(X).pdf(X))


def test_weights_determine_effective_sample_size():
    assert dl.fit([1, 2, 4], weights=[1, 1, 2]).info["effective_n"] == pytest.approx(16 / 6)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([], {}, "at least 2 values"),
        ([1.0], {}, "at least 2 values"),
        ([0.83] * 20, {}, "at least 2 distinct values; all values equal 0.83"),
        ([0.83, 0.83 + 1e-16], {}, "at least 2 distinct values; all values equal 0.83"),
        ([1, 2, 3], {"weights": [0, 5, 0]}, "positive for at least 2 rows; got 1"),
        ([1, 2, 3], {"weights": [0, 0, 0]}, "positive for at least 2 rows; got 0"),
        ([1, 2, 3], {"weights": [1, -1, 1]}, "non-negative; got -1 at index 1"),
        ([1, 2, 3], {"weights": [1, 1]}, "got 2 weights for 3 values"),
        ([1, 2, np.inf], {}, "finite"),
        ([1, 2, "3"], {}, "got the string '3' at index 2"),
        ([1j, 2], {}, "real numbers"),
        (np.ones((3, 2)), {}, "one column"),
        (X, {"bounds": (500, None)}, "below the lower bound"),
        (X, {"bounds": (None, 500)}, "above the upper bound"),
        (X, {"bounds": (5, 1)}, "lower < upper; got lower=5, upper=1"),
        (X, {"bounds": 5}, "two numbers"),
        (X, {"method": "best"}, "unknown method 'best'"),
        (X, {"method": "akde", "bins": 3}, "no option 'bins'"),
        (X, {"method": "cakde", "sensitivity": 2}, "sensitivity must be"),
        (X, {"method": "gmm", "components": 2.5}, "components must be"),
        ([1, 1, 2], {"method": "gmm", "components": 3}, "2 distinct values"),
    ],
)
def test_invalid_input_raises_descriptive_error(data, options, message):
    with pytest.raises(dl.InputError, match=message):
        dl.fit(data, **options)


def test_probability_outside_unit_interval_raises_input_error():
    with pytest.raises(dl.InputError, match="between 0 and 1; got 95"):
        dl.fit(X).ppf([0.5, 95])
