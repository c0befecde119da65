"""Reports how closely the means of a run agree with the published ones."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from study.engine.ranking import HEAVY_TAILED_METRICS
from study.engine.summaries import SUMMARY_COLUMNS

_KEY_COLUMNS = ["density", "n", "method", "metric"]
_MAX_STANDARD_ERRORS = 4.0
# This setting is stored as a metric, and is smaller in a quick run by design.
_EXCLUDED_METRIC = "resamples"


def write_agreement_report(
    summaries: Sequence[Path], published_summaries: Sequence[Path], report_path: Path
) -> None:
    """Write one line for each table of means that is in `summaries` and `published_summaries`."""
    published_paths = {path.name: path for path in published_summaries}
    lines = [
        f"{path.name}: {_describe_agreement(summary, pd.read_csv(published_paths[path.name]))}"
        for path in summaries
        if path.name in published_paths
        and path.suffix == ".csv"
        and list(summary := pd.read_csv(path)) == SUMMARY_COLUMNS
    ]
    report_path.write_text(
        "\n".join(lines or ["There is no published run to compare with."]) + "\n", "utf-8"
    )


def _describe_agreement(summary: pd.DataFrame, published: pd.DataFrame) -> str:
    """Describe how closely the means and medians of `summary` agree with `published`."""
    merged = summary[summary["metric"] != _EXCLUDED_METRIC].merge(
        published, on=_KEY_COLUMNS, suffixes=("", "_published")
    )
    is_heavy_tailed = merged["metric"].isin(HEAVY_TAILED_METRICS)
    means, medians = merged[~is_heavy_tailed], merged[is_heavy_tailed]
    if means.empty:
        return "no cell in common with the published run"
    difference = (means["mean"] - means["mean_published"]).abs()
    # A few samples can underestimate their standard deviation, so the published one is its minimum.
    min_se = means["se_published"] * np.sqrt(
        means["replications_published"] / means["replications"]
    )
    difference_se = np.hypot(np.fmax(means["se"], min_se), means["se_published"])
    agreeing_count = (difference <= _MAX_STANDARD_ERRORS * difference_se).sum()
    text = (
        f"{agreeing_count} of {len(means)} means are within {_MAX_STANDARD_ERRORS:g} "
        "standard errors of the published ones"
    )
    if len(medians):
        change = (medians["median"] / medians["median_published"] - 1).abs().median()
        text += f"; the typical median of {medians['metric'].iloc[0]} differs by {change:.1%}"
    return text
