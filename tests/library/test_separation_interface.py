"""The input validation of `separate`, and the members of its result."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

import densitylab as dl

TRUE_LABELS = np.arange(400) % 2
POINTS = np.random.default_rng(0).normal(size=(400, 2)) + 12 * TRUE_LABELS[:, None]
DATA_FRAME = pd.DataFrame(POINTS, columns=["cost_$", r"$\bad{$"])


@pytest.mark.parametrize(
    "points",
    [
        POINTS.tolist(),
        [tuple(pair) for pair in POINTS],
        np.asfortranarray(POINTS),
        np.broadcast_to(POINTS, POINTS.shape),
        POINTS.astype(np.float32),
        (10 * POINTS).astype(int),
        DATA_FRAME,
        DATA_FRAME.astype("Float64"),
    ],
)
def test_each_input_type_gives_labels_in_row_order_and_is_not_modified(points):
    original = np.array(points)
    np.testing.assert_array_equal(dl.separate(points).labels, TRUE_LABELS)
    np.testing.assert_array_equal(points, original)


def test_rows_with_missing_values_are_dropped_and_labelled_minus_one():
    is_missing = np.zeros(POINTS.shape, bool)
    is_missing[3, 0] = is_missing[8, 1] = True
    expected = np.where(is_missing.any(axis=1), -1, TRUE_LABELS)
    for points in (
        np.where(is_missing, np.nan, POINTS),
        np.where(is_missing, None, POINTS).tolist(),
        np.ma.array(POINTS, mask=is_missing),
        DATA_FRAME.astype("Float64").mask(is_missing),
    ):
        with pytest.warns(UserWarning, match="dropped 2 rows"):
            separation = dl.separate(points)
        np.testing.assert_array_equal(separation.labels, expected)
        np.testing.assert_array_equal(separation.predict(points), expected)
        assert (separation.info["n"], separation.info["dropped"]) == (398, 2)


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        (POINTS[:, 0], {}, r"two columns.*\(400,\)"),
        (POINTS.T, {}, r"two columns.*\(2, 400\)"),
        (DATA_FRAME.assign(third=1), {}, "got 3: cost_"),
        ([[1, 2], [3]], {}, "ragged"),
        (None, {}, "got a NoneType"),
        ([], {}, "at least 2 complete rows"),
        ([[1, 2], [np.nan, 3]], {}, "at least 2 complete rows"),
        ([[1, 2]] * 30, {}, r"at least 2 distinct rows.*\(1, 2\)"),
        ([[1, 2], [3, "four"]], {}, "column 1 of points.*the string 'four' at index 1"),
        (pd.DataFrame({"x": [1, np.inf], "y": [1, 2]}), {}, "column 'x' of points must be finite"),
        (pd.DataFrame({"day": pd.date_range("2020", periods=2), "y": [1, 2]}), {}, "'day'"),
        (POINTS * 1j, {}, "real numbers"),
        (POINTS * 1e305, {}, "Change the units"),
        (POINTS, {"assign": "curves"}, "assign must be one of"),
        (POINTS, {"min_size": 1}, "min_size"),
        (POINTS, {"strictness": 0}, "strictness"),
    ],
)
def test_invalid_input_raises_input_error(points, options, message):
    with pytest.raises(dl.InputError, match=message):
        dl.separate(points, **options)


def test_unpickled_result_supports_predict_repr_and_json_info():
    separation = pickle.loads(pickle.dumps(dl.separate(DATA_FRAME)))
    assert separation.predict([[-1e200, -1e200], [13, 12]]).tolist() == [0, 1]
    assert separation.predict(np.empty((0, 2))).shape == (0,)
    assert repr(separation) == "<separation of 400 points into 2 components (200, 200)>"
    assert json.loads(json.dumps(separation.info, allow_nan=False)) == separation.info


def test_predict_matches_columns_by_name():
    table = DATA_FRAME * [1, -1]
    np.testing.assert_array_equal(dl.separate(table).predict(table.iloc[:, ::-1]), TRUE_LABELS)


def test_plot_shows_column_names_literally_and_omits_outlier():
    table = DATA_FRAME.copy()
    table.iloc[0] = 1e15
    ax = dl.separate(table).plot(Figure().subplots())
    ax.figure.draw_without_rendering()
    assert [ax.get_xlabel(), ax.get_ylabel()] == list(DATA_FRAME)
    assert 12 < ax.get_xlim()[1] < 20
    assert ax.get_title("right") == "1 of 400 points out of view"


def test_importing_densitylab_does_not_import_the_implementation():
    code = "import sys, densitylab; sys.exit('densitylab.separation.result' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=Path(dl.__file__).parents[1], check=True)


@given(
    seed=st.integers(0, 2**32),
    n=st.integers(0, 300),
    degrees_of_freedom=st.sampled_from([0.1, 1, 30]),
    decimals=st.sampled_from([-1, 0, 1, 12]),
)
def test_labels_are_consecutive_and_match_predict(seed, n, degrees_of_freedom, decimals):
    points = np.random.default_rng(seed).standard_t(degrees_of_freedom, (n, 2)).round(decimals)
    points = np.vstack([points, [[0, 0], [10, 0]]])
    separation = dl.separate(points)
    assert set(separation.labels) == set(range(separation.n_components))
    np.testing.assert_array_equal(separation.predict(points[::-1]), separation.labels[::-1])
