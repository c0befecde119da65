"""Tables that are derived from the summaries: rankings, pooled statistics and verdicts.

Each builder imports its own study, so that a caller does not wait for the imports of the others.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from study.api.summaries import read_summary, resolve_directory

if TYPE_CHECKING:
    from study.leaderboard.rankings import Rankings


def list_tables() -> list[str]:
    """List the names that `build_table` accepts.

    Returns
    -------
    list of str
        The names, of the form "study/table", in alphabetical order.

    Examples
    --------
    >>> from study import api
    >>> [name for name in api.list_tables() if name.endswith("/claims")]
    ['clusters/claims', 'pade/claims', 'separation/claims']
    """
    return sorted(_BUILDERS)


def build_table(name: str, directory: str | Path | None = None) -> pd.DataFrame:
    """Compute a derived table from the summaries, with the code that the paper uses.

    Parameters
    ----------
    name : str
        One of the following names.

        "clusters/claims"
            The ``verdict`` on the ``claim`` that EM gives better estimates than other clusterers.
        "clusters/em_comparisons"
            The ``outcome`` of the comparison with EM, by ``estimator`` and ``clusterer``.
        "clusters/rejection_rates"
            The rate at which the ψ test rejects the true number of components, by type of ``data``:
            over all ``samples`` (``rate``), and over those in which EM found the maximum of the
            likelihood (``rate_at_maximum``).
        "comparison/ranking"
            The summary "comparison", with the ``score`` by which methods are ranked, and flags for
            the ``best`` method and for those that are ``tied`` with it.
        "leaderboard/best_external"
            By ``density``, ``n`` and ``metric``: the best external ``method``, and the ``ratio`` of
            the mean error of ``auto`` to that method's, with its ``se``.
        "leaderboard/ratios"
            By ``set`` of densities, ``metric`` and ``method``: the geometric mean ``ratio`` of the
            method's mean error to that of ``auto``, its ``se``, and the method's ``label``.
        "leaderboard/targets"
            For each performance ``target`` of ``auto``: its ``minimum`` and ``maximum``, the
            measured ``value``, its ``se``, and ``is_met``.
        "pade/claims"
            The ``verdict`` on each ``claim``, under each ``interpretation`` of the source article.
        "selection/scores"
            By ``metric``, ``split`` and ``selector``: the misclassification rate ``error`` and the
            excess ``regret``, with ``error_se`` and ``regret_se``.
        "separation/claims"
            The ``verdict`` on each ``claim`` about the spline method.
    directory : str or Path, optional
        The directory of the summaries. The default is paper/results/.

    Returns
    -------
    DataFrame
        The table, with a default integer index.

    Raises
    ------
    ValueError
        If `name` is unknown.
    FileNotFoundError
        If `directory`, or a summary that the table needs, does not exist.

    Examples
    --------
    >>> from study import api
    >>> ranking = api.build_table("comparison/ranking")
    >>> ranking.query("best and density == 'gaussian'")["method"].unique().tolist()
    ['ppde']
    """
    if name not in _BUILDERS:
        raise ValueError(f"unknown table {name!r}; the tables are {', '.join(list_tables())}")
    return _BUILDERS[name](resolve_directory(directory)).reset_index(drop=True)


def read_rankings(directory: Path) -> "Rankings":
    """Read the leaderboard's error ratios and its groups of methods and densities."""
    from study.leaderboard.rankings import Rankings

    return Rankings(directory / "leaderboard_ratios.csv", directory / "leaderboard_lists.json")


def _build_cluster_claims(directory: Path) -> pd.DataFrame:
    """Evaluate the claim that EM is the best clusterer."""
    from study.clusters.claims import evaluate_em_claim

    verdict = evaluate_em_claim(read_summary("clusters_ratios", directory))
    return pd.DataFrame({"claim": ["EM beats k-means and Ward's method"], "verdict": [verdict]})


def _build_em_comparisons(directory: Path) -> pd.DataFrame:
    """Compare EM with each other clusterer, for each estimator."""
    from study.clusters.claims import compare_clusterers

    signs = compare_clusterers(read_summary("clusters_ratios", directory), "estimator")
    outcomes = signs.map({1: "EM is better", 0: "not significant", -1: "EM is worse"})
    return outcomes.reset_index(name="outcome")


def _build_rejection_rates(directory: Path) -> pd.DataFrame:
    """Pool the ψ test's rejections over the densities and sample sizes."""
    from study.clusters.analysis import count_rejections

    counts = count_rejections(read_summary("clusters_level", directory))
    totals = counts.groupby("method", sort=False).sum(numeric_only=True)
    return pd.DataFrame(
        {
            "data": totals.index,
            "samples": totals["tested"],
            "rate": totals["rejected"] / totals["tested"],
            "rate_at_maximum": totals["rejected_and_found"] / totals["found"],
        }
    )


def _build_comparison_ranking(directory: Path) -> pd.DataFrame:
    """Rank the comparison's methods for each density, sample size and metric."""
    from study.engine.ranking import rank_methods

    summary, pairs = (read_summary(name, directory) for name in ("comparison", "comparison_pairs"))
    return rank_methods(summary, pairs)


def _build_best_external(directory: Path) -> pd.DataFrame:
    """Compare ``auto`` with the best external method for each density, sample size and metric."""
    comparisons = read_rankings(directory).compare_with_best_peer()
    return comparisons[["set", "density", "n", "metric", "method", "ratio", "se"]]


def _build_leaderboard_ratios(directory: Path) -> pd.DataFrame:
    """Pool each ranked method's error ratios over the densities and sample sizes."""
    from study.leaderboard.labels import get_method_label

    rankings = read_rankings(directory)
    ratios = rankings.pool_ratios()[["ratio", "se"]].reset_index()
    ratios = ratios[ratios["method"].isin(rankings.ranked_methods)]
    return ratios.assign(label=ratios["method"].map(get_method_label))


def _build_leaderboard_targets(directory: Path) -> pd.DataFrame:
    """Evaluate the performance targets of ``auto``."""
    from study.leaderboard.claims import evaluate_targets

    targets = evaluate_targets(
        read_rankings(directory), read_summary("leaderboard_band", directory)
    )
    rows = [
        (target.key, target.minimum, target.maximum, target.value, target.se, target.is_met)
        for target in targets
    ]
    return pd.DataFrame(rows, columns=["target", "minimum", "maximum", "value", "se", "is_met"])


def _build_pade_claims(directory: Path) -> pd.DataFrame:
    """Evaluate the main claims about ``pade2`` under each interpretation."""
    from study.pade.claims import check_main_claims

    all_contrasts = read_summary("pade_contrasts", directory)
    rows = [
        (interpretation, claim, test_counts.verdict)
        for interpretation, contrasts in all_contrasts.groupby("reading", sort=False)
        for claim, test_counts in check_main_claims(contrasts).items()
    ]
    return pd.DataFrame(rows, columns=["interpretation", "claim", "verdict"])


def _build_selection_scores(directory: Path) -> pd.DataFrame:
    """Join the selectors' misclassification rates and regrets."""
    from study.selection.claims import read_scores

    scores = read_scores(directory / "selection.csv", directory / "selection_regret.csv")
    return scores[["error", "error_se", "regret", "regret_se"]].reset_index()


def _build_separation_claims(directory: Path) -> pd.DataFrame:
    """Evaluate the claims about the spline method for separating mixtures."""
    from study.separation import claims, summaries

    summary = summaries.read_summary(directory / "separation.csv")
    rows = [(claim.quality, claim.compute_verdict(summary)) for claim in claims.CLAIMS]
    return pd.DataFrame(rows, columns=["claim", "verdict"])


_BUILDERS: dict[str, Callable[[Path], pd.DataFrame]] = {
    "clusters/claims": _build_cluster_claims,
    "clusters/em_comparisons": _build_em_comparisons,
    "clusters/rejection_rates": _build_rejection_rates,
    "comparison/ranking": _build_comparison_ranking,
    "leaderboard/best_external": _build_best_external,
    "leaderboard/ratios": _build_leaderboard_ratios,
    "leaderboard/targets": _build_leaderboard_targets,
    "pade/claims": _build_pade_claims,
    "selection/scores": _build_selection_scores,
    "separation/claims": _build_separation_claims,
}
