"""Chooses AKDE's sensitivity: the candidate with the highest cross-validated log-likelihood."""

import json
from pathlib import Path

import pandas as pd


def pool_log_likelihoods(summary: pd.DataFrame) -> pd.Series:
    """Average each candidate's mean log-likelihood over the cells of the pilot's `summary`.

    Differences between candidates do not depend on the densities' units, so cells can be pooled.
    """
    return summary.groupby("method")["mean"].mean()


def choose_sensitivity(summary_path: Path, options_path: Path) -> None:
    """Write the best candidate in the pilot's summary to the JSON file `options_path`."""
    best = float(pool_log_likelihoods(pd.read_csv(summary_path)).idxmax())
    options_path.write_text(json.dumps({"sensitivity": best}) + "\n", "utf-8")
