"""Access to the CSV summaries that the workflow writes."""

from pathlib import Path

import pandas as pd

from densitylab.utils.source_hash import SOURCE_ROOT


def resolve_directory(directory: str | Path | None) -> Path:
    """Return `directory` as a path, or paper/results/ for None. Raise if it does not exist."""
    path = SOURCE_ROOT.parent / "paper/results" if directory is None else Path(directory)
    if not path.is_dir():
        raise FileNotFoundError(f"directory must be an existing directory; got {str(path)!r}")
    return path


def list_summaries(directory: str | Path | None = None) -> list[str]:
    """List the names that `read_summary` accepts.

    Parameters
    ----------
    directory : str or Path, optional
        The directory of the summaries, such as results/quick/summaries/ after ``make``. The default
        is paper/results/, which holds the published results.

    Returns
    -------
    list of str
        The names of the CSV files, without the suffix, in alphabetical order.

    Raises
    ------
    FileNotFoundError
        If `directory` does not exist.

    Examples
    --------
    >>> from study import api
    >>> [name for name in api.list_summaries() if name.startswith("clusters")]
    ['clusters', 'clusters_counts', 'clusters_level', 'clusters_ratios']
    """
    return sorted(path.stem for path in resolve_directory(directory).glob("*.csv"))


def read_summary(name: str, directory: str | Path | None = None) -> pd.DataFrame:
    """Read one of the studies' summaries.

    Parameters
    ----------
    name : str
        One of the names in `list_summaries`.
    directory : str or Path, optional
        The directory of the summaries. The default is paper/results/.

    Returns
    -------
    DataFrame
        The contents of the CSV file. "comparison", "pade" and "leaderboard" have the columns
        ``density``, ``n``, ``method``, ``metric``, ``mean``, ``se``, ``median``, ``replications``
        and ``failures``.

    Raises
    ------
    FileNotFoundError
        If `directory` does not exist, or has no summary of this `name`.

    Examples
    --------
    >>> from study import api
    >>> api.read_summary("comparison")["metric"].unique().tolist()
    ['MAE', 'MAPE']
    """
    path = resolve_directory(directory)
    if name not in (names := list_summaries(path)):
        raise FileNotFoundError(f"no summary {name!r} in {path}; the summaries there are {names}")
    return pd.read_csv(path / f"{name}.csv")
