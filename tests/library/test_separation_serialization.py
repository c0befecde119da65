"""Pickles of a separation: those that earlier releases wrote, and the current format."""

import copy
import io
import pickle
import pkgutil
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest

import densitylab as dl
import densitylab.separation
from data.make_separation_pickles import TWO_CLUSTERS, describe_separation
from densitylab.separation.result import Separation
from densitylab.separation.serialization import PICKLE_FORMAT

DATA_DIRECTORY = Path(__file__).parents[1] / "data"
FIXTURE_NAMES = sorted(
    path.stem.removeprefix("separation_") for path in DATA_DIRECTORY.glob("separation_*.pickle")
)


def load_fixture(name):
    """Return the stored pickle, the query points, and the output of the release that wrote it."""
    fixture = pickle.loads((DATA_DIRECTORY / f"separation_{name}.pickle").read_bytes())
    return zlib.decompress(fixture["compressed_pickle"]), fixture["queries"], fixture["expected"]


def assert_nested_close(actual, expected):
    """Compare nested dicts and lists exactly, except that floats may differ between processors."""
    if isinstance(expected, dict):
        assert list(actual) == list(expected)
        assert_nested_close(list(actual.values()), list(expected.values()))
    elif isinstance(expected, list):
        for actual_item, expected_item in zip(actual, expected, strict=True):
            assert_nested_close(actual_item, expected_item)
    elif isinstance(expected, float):
        assert actual == pytest.approx(expected, rel=1e-9, abs=1e-9)
    else:
        assert actual == expected


def list_library_globals(pickled):
    """Load `pickled`, and return the (module, name) pairs from densitylab that it refers to."""
    names = set()

    class RecordingUnpickler(pickle.Unpickler):
        def find_class(self, module, name):
            if module.startswith("densitylab"):
                names.add((module, name))
            return super().find_class(module, name)

    RecordingUnpickler(io.BytesIO(pickled)).load()
    return names


@pytest.mark.parametrize("name", FIXTURE_NAMES)
def test_stored_pickle_reproduces_output_of_its_release(name):
    pickled, queries, expected = load_fixture(name)
    assert_nested_close(describe_separation(pickle.loads(pickled), queries), expected)


@pytest.mark.parametrize("name", FIXTURE_NAMES)
def test_stored_pickle_is_rewritten_without_internal_class_names(name):
    pickled, queries, expected = load_fixture(name)
    rewritten = pickle.dumps(pickle.loads(pickled))
    assert list_library_globals(rewritten) == {("densitylab.separation.result", "Separation")}
    assert_nested_close(describe_separation(pickle.loads(rewritten), queries), expected)


def test_legacy_pickle_loads_without_prior_import():
    pickled, _, expected = load_fixture("e26aecc_nested")
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).n_components)"
    output = subprocess.check_output(
        [sys.executable, "-c", code], input=pickled, cwd=Path(dl.__file__).parents[1]
    )
    assert int(output) == expected["n_components"]


def test_no_source_file_reuses_a_legacy_module_name():
    pickled, _, _ = load_fixture("e26aecc_lines")
    stored_modules = {module for module, _ in list_library_globals(pickled)}
    source_modules = pkgutil.iter_modules(densitylab.separation.__path__, "densitylab.separation.")
    assert stored_modules & {module.name for module in source_modules} == {Separation.__module__}


def test_user_attribute_survives_migration_and_round_trip():
    separation = pickle.loads(load_fixture("e26aecc_used")[0])
    assert pickle.loads(pickle.dumps(separation)).note == "set by the user"


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
@pytest.mark.parametrize("assign", ["auto", "basins"])
def test_round_trip_is_exact(protocol, assign):
    separation = dl.separate(TWO_CLUSTERS, assign)
    loaded = pickle.loads(pickle.dumps(separation, protocol))
    queries = 3 * TWO_CLUSTERS
    assert describe_separation(loaded, queries) == describe_separation(separation, queries)
    assert loaded.root.binned_point_count == separation.root.binned_point_count


@pytest.mark.parametrize("copy_object", [copy.copy, copy.deepcopy])
def test_copy_predicts_the_same_labels(copy_object):
    separation = dl.separate(TWO_CLUSTERS)
    np.testing.assert_array_equal(copy_object(separation).predict(TWO_CLUSTERS), separation.labels)


def test_later_pickle_format_raises_input_error():
    with pytest.raises(dl.InputError, match=f"pickle format {PICKLE_FORMAT + 1}.*upgrade"):
        Separation.__new__(Separation).__setstate__((PICKLE_FORMAT + 1, {}))
