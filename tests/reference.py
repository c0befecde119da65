"""Loaders for the reference outputs of other packages in tests/data/."""

from functools import cache
from pathlib import Path

import pandas as pd


@cache
def load_table(name):
    """Load the CSV file with the stem `name`."""
    return pd.read_csv(Path(__file__).with_name("data") / f"{name}.csv")


CASES = list(load_table("fits")["case"])


def load_sample(case):
    """Load the observations of `case`."""
    return load_table("samples").query("case == @case")["x"].to_numpy()


def load_grid(case):
    """Load the densities that the R packages estimated for `case`, on a grid."""
    return load_table("grid_densities").query("case == @case")


def load_fit(case):
    """Load the model sizes, likelihoods and bandwidths that the R packages gave for `case`."""
    return load_table("fits").set_index("case").loc[case]
