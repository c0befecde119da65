"""The summaries of the main experiment, and the aggregation of the sensitivity experiment's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from study.engine.ratios import compute_mean_ratio
from study.engine.scores import ScoreKeys, read_scores
from study.engine.summaries import SUMMARY_COLUMNS, summarise_methods, write_csv
from study.pade.labels import BEST_READING, GROUP_SEPARATOR, TWO_SIDED
from study.pade.metrics import COMPARABLE_SCORES, METRICS, convert_to_loss

_QUANTILES = {"q025": 0.025, "q25": 0.25, "median": 0.5, "q75": 0.75, "q975": 0.975}
_METRIC_BY_COMPARABLE_SCORE = {score: metric for metric, score in COMPARABLE_SCORES.items()}
_VARIANT_LABEL_PATTERN = r"^(?P<method>pade\d) (?P<option>\w+)=(?P<value>.+)$"

type Row = dict[str, Any]


def summarise_pade(
    shards: Sequence[Path], reference_path: Path, keys: ScoreKeys, output_paths: Mapping[str, Path]
) -> None:
    """Write the summaries of the main experiment.

    Parameters
    ----------
    shards, keys
        The experiment's raw scores, and their keys.
    reference_path
        The CSV file of the source paper's values.
    output_paths
        The path of each summary: ``summary`` (means), ``wins`` (win proportions), ``single`` (the
        scores of replication 0), ``placed`` (each reference value with our quantiles) and
        ``contrasts`` (loss ratios). Only the last covers readings other than the best.
    """
    reference_table = pd.read_csv(reference_path).set_index(["density", "n", "method"])
    rows: dict[str, list[Row]] = defaultdict(list)
    for density, n, score_name, scores in read_scores(shards, keys):
        cell = {"density": density, "n": n}
        scores.columns = pd.MultiIndex.from_tuples(
            [label.split(GROUP_SEPARATOR, 1) for label in scores]
        )
        for name, cell_rows in _summarise_cell(scores, score_name).items():
            rows[name] += [{**cell, "metric": score_name, **row} for row in cell_rows]
        if metric := _METRIC_BY_COMPARABLE_SCORE.get(score_name):
            best_scores = scores[BEST_READING]
            reference_values = {
                method: reference_table[metric].get((density, n, method), np.nan)
                for method in best_scores
            }
            rows["placed"] += [
                {**cell, "metric": metric, **row}
                for row in compare_with_reference(best_scores, reference_values)
            ]
    for name, path in output_paths.items():
        columns = SUMMARY_COLUMNS if name == "summary" else None
        write_csv(pd.DataFrame(rows[name], columns=columns), path)


def compute_win_proportions(losses: pd.DataFrame) -> Iterator[Row]:
    """Yield each method's proportion of the samples on which it has the lowest loss.

    A failed fit never wins, and tied methods get equal fractions of the win.
    """
    is_winner = losses.eq(losses.min(axis=1), axis=0)
    win_fractions = is_winner.div(is_winner.sum(axis=1).clip(lower=1), axis=0)
    for method, fractions in win_fractions.items():
        yield {"method": method, "share": fractions.mean(), "se": fractions.sem()}


def compute_contrasts(losses: pd.DataFrame) -> Iterator[Row]:
    """Yield the ratio of the two-sided estimator's mean loss to that of each other method."""
    for method in losses.columns.drop(TWO_SIDED):
        ratio, se, pair_count = compute_mean_ratio(losses[TWO_SIDED], losses[method])
        yield {"rival": method, "ratio": ratio, "se": se, "pairs": pair_count}


def compare_with_reference(
    scores: pd.DataFrame, reference_values: Mapping[str, float]
) -> Iterator[Row]:
    """Yield each method's quantiles, and the proportion of its scores below its reference value."""
    for method, column in scores.items():
        values, reference = column.dropna(), reference_values[method]
        proportion_below = (values < reference).mean() if np.isfinite(reference) else np.nan
        quantiles = {name: values.quantile(probability) for name, probability in _QUANTILES.items()}
        yield {"method": method, "printed": reference, "below": proportion_below, **quantiles}


def average_over_sizes(summary: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Average `metric` of the sensitivity `summary` over the sample sizes, by density and label.

    A label such as ``pade2 shift=0.5`` is split into the columns ``method``, ``option`` and
    ``value``. The last two are NaN for a method that varies no option.
    """
    groups = summary[summary["metric"] == metric].groupby(["density", "method"], sort=False)
    table = groups.agg(mean=("mean", "mean"), se=("se", lambda se: np.linalg.norm(se) / len(se)))
    table = table.reset_index()
    label_parts = table["method"].str.extract(_VARIANT_LABEL_PATTERN)
    return table.assign(
        method=label_parts["method"].fillna(table["method"]),
        option=label_parts["option"],
        value=label_parts["value"].astype(float),
    )


def _summarise_cell(scores: pd.DataFrame, score_name: str) -> dict[str, Iterable[Row]]:
    """Compute each summary's rows from `scores`, whose columns are (reading, method) pairs."""
    best_scores = scores[BEST_READING]
    rows: dict[str, Iterable[Row]] = {
        "single": [{"method": name, "value": best_scores.loc[0, name]} for name in best_scores]
    }
    if score_name in METRICS:
        losses = convert_to_loss(scores, score_name)
        rows["summary"] = summarise_methods(best_scores)
        rows["wins"] = compute_win_proportions(losses[BEST_READING])
        rows["contrasts"] = [
            {"reading": reading, **row}
            for reading in scores.columns.unique(0)
            for row in compute_contrasts(losses[reading])
        ]
    return rows
