"""The cache through which estimators share results on a `Sample`."""

from unittest.mock import Mock

import numpy as np

import densitylab as dl

X = np.array([1.0, 2.0, 4.0])


def test_result_is_computed_once_per_key():
    sample, compute = dl.Sample.from_values(X), Mock(side_effect=[None, "second"])
    assert [sample.get_or_compute(key, compute) for key in "aab"] == [None, None, "second"]


def test_copy_reads_existing_entries_and_does_not_share_new_ones():
    sample = dl.Sample.from_values(X)
    sample.get_or_compute("existing", lambda: "original")
    copy = sample.copy_with_own_cache()
    assert copy.get_or_compute("existing", lambda: "copy") == "original"
    assert copy.get_or_compute("new", lambda: "copy") == "copy"
    assert sample.get_or_compute("new", lambda: "original") == "original"
