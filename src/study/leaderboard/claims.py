"""The performance targets of the default estimator, and whether the results meet them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from study.leaderboard.labels import escape_density_title, escape_method_label
from study.leaderboard.rankings import (
    DENSITY_SETS,
    METRICS,
    MIN_CELL_COVERAGE,
    Rankings,
    summarise_coverage,
)
from study.report import latex

# The pooled ratio of the best peer's error to that of `auto`, by metric.
_MIN_PEER_RATIOS = {"L1": 1.5, "ISE": 2.0}
# The ratio of the L1 error of `auto` to that of the best peer, in any benchmark cell.
_MAX_CELL_RATIO = 1.4
_MIN_MEAN_COVERAGE, _MAX_MEAN_COVERAGE = 0.93, 0.97
_MIN_PASS_RATE = 0.9


class Target(NamedTuple):
    """A measured `value` with its standard error, and the range in which it should lie."""

    key: str  # the name of its LaTeX macro
    title: str
    value: float
    se: float
    minimum: float = -math.inf
    maximum: float = math.inf
    is_proportion: bool = False
    deciding_case: str = ""  # the peer or the cell that determines `value`, in LaTeX

    @property
    def is_met(self) -> bool:
        """Whether `value` is in the range, ends included."""
        return bool(self.minimum <= self.value <= self.maximum)

    @property
    def verdict(self) -> str:
        """The word for `is_met` in the paper."""
        return "met" if self.is_met else "missed"

    def format_value(self, value: float, digits: int = 1) -> str:
        """Format `value` as a percentage with `digits` decimals, or as a ratio with one more."""
        if self.is_proportion:
            return latex.format_percent(value, digits)
        return latex.format_decimal(value, digits + 1)

    def format_range(self) -> str:
        """Describe the range from `minimum` to `maximum`, in LaTeX."""
        minimum, maximum = self.format_value(self.minimum, 0), self.format_value(self.maximum, 0)
        if self.minimum == -math.inf:
            return f"at most {maximum}"
        return f"at least {minimum}" if self.maximum == math.inf else f"{minimum} to {maximum}"


def evaluate_targets(rankings: Rankings, band_summary: pd.DataFrame) -> Iterator[Target]:
    """Yield the targets for the pooled errors, for the worst cell and for the band."""
    yield from _evaluate_pooled_errors(rankings)
    yield _evaluate_worst_cell(rankings)
    yield from _evaluate_band(band_summary)


def _evaluate_pooled_errors(rankings: Rankings) -> Iterator[Target]:
    """Compare ``auto`` with the peer of lowest pooled error, by density set and metric."""
    pooled = rankings.pool_ratios()
    for set_name, set_title in DENSITY_SETS.items():
        for metric in METRICS:
            peer_ratios = pooled.reindex([(set_name, metric, peer) for peer in rankings.peers])
            best_peer = peer_ratios.sort_values("ratio", kind="stable").iloc[0]
            yield Target(
                f"{set_name}-{metric}",
                f"{set_title}: the closest peer's {metric} over auto's",
                best_peer["ratio"],
                best_peer["se"],
                minimum=_MIN_PEER_RATIOS[metric],
                deciding_case=escape_method_label(best_peer.name[-1]),
            )


def _evaluate_worst_cell(rankings: Rankings) -> Target:
    """Find the benchmark cell in which ``auto`` has the highest L1 relative to the best peer."""
    cells = rankings.compare_with_best_peer().query("set == 'benchmark' and metric == 'L1'")
    worst_cell = cells.loc[cells["ratio"].idxmax()]
    cell_title = f"{escape_density_title(worst_cell['density'])} at $n={worst_cell['n']}$"
    return Target(
        "worst-cell",
        "Benchmark: auto's L1 over the best peer's, worst cell",
        worst_cell["ratio"],
        worst_cell["se"],
        maximum=_MAX_CELL_RATIO,
        deciding_case=f"{cell_title}, against {escape_method_label(worst_cell['method'])}",
    )


def _evaluate_band(band_summary: pd.DataFrame) -> Iterator[Target]:
    """Evaluate the band's mean coverage, and the proportion of cells that pass."""
    statistics = summarise_coverage(band_summary)
    yield Target(
        "coverage",
        "Band: mean coverage",
        statistics["coverage"],
        statistics["coverage_se"],
        minimum=_MIN_MEAN_COVERAGE,
        maximum=_MAX_MEAN_COVERAGE,
        is_proportion=True,
    )
    yield Target(
        "covering-cells",
        f"Band: cells that cover {latex.format_percent(MIN_CELL_COVERAGE)} or more",
        statistics["pass_rate"],
        statistics["pass_rate_se"],
        minimum=_MIN_PASS_RATE,
        is_proportion=True,
    )
