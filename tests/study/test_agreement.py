"""The comparison of a quick run with the published one."""

import numpy as np
import pandas as pd
import pytest

from study.engine.summaries import SUMMARY_COLUMNS, summarise_methods
from study.report.agreement import write_agreement_report


def write_summary(path, values, resamples):
    cell = {"density": "claw", "n": 50}
    rows = [cell | row | {"metric": "L1"} for row in summarise_methods(pd.DataFrame(values))]
    rows.append(rows[0] | {"metric": "resamples", "mean": resamples, "se": 0})
    path.parent.mkdir()
    pd.DataFrame(rows, columns=SUMMARY_COLUMNS).to_csv(path, index=False)
    return [path]


@pytest.mark.parametrize(("shift", "min_count", "max_count"), [(0, 299, 300), (6, 0, 5)])
def test_means_of_three_replications_agree_unless_shifted(tmp_path, shift, min_count, max_count):
    rng = np.random.default_rng(0)
    current = write_summary(tmp_path / "current/a.csv", rng.normal(shift, size=(3, 300)), 79)
    published = write_summary(tmp_path / "published/a.csv", rng.normal(size=(100, 300)), 199)
    write_agreement_report(current, published, tmp_path / "report")
    _, agreeing_count, _, total_count, *_ = (tmp_path / "report").read_text().split()
    assert total_count == "300"
    assert min_count <= int(agreeing_count) <= max_count
