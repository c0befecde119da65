"""The LaTeX macros through which the paper cites the selection study's results."""

from pathlib import Path

import pandas as pd

from densitylab.selection.model import METRICS
from study.report import latex, style
from study.selection import claims, labels, tables
from study.selection.labels import BOOSTED_SELECTOR

# The target for the ratio of the boosted selector's excess regret to that of the best reference
# classifier.
_MAX_REGRET_RATIO = 0.5


def write_selection_latex(
    errors_path: Path,
    regret_path: Path,
    labels_path: Path,
    importance_path: Path,
    reference_values_path: Path,
    output_directory: Path,
) -> None:
    """Write the macros and the tables to `output_directory`, from the published summaries."""
    scores = claims.read_scores(errors_path, regret_path)
    reference_values = claims.read_reference_values(reference_values_path)
    macros = (
        _format_dataset_macros(pd.read_csv(labels_path))
        | _format_error_rate_macros(scores, reference_values)
        | claims.count_reproduced_rates(scores, reference_values).format_macros("rates")
        | _format_regret_macros(scores)
        | _format_importance_macros(pd.read_csv(importance_path))
        | {f"verdict-{claim}": verdict for claim, verdict in claims.evaluate_claims(scores).items()}
    )
    latex.write_macros(output_directory / "results.tex", "selection", macros)
    tables.write_error_rate_table(scores, reference_values, output_directory / "table1.tex")
    tables.write_cell_label_table(scores, reference_values, output_directory / "cell-labels.tex")
    for metric in METRICS:
        tables.write_regret_table(scores, metric, output_directory / f"regret-{metric}.tex")


def _format_dataset_macros(label_counts: pd.DataFrame) -> dict[str, str]:
    """Format the sizes of the datasets and the frequencies of the labels by MAE."""
    counts = label_counts[label_counts["metric"] == "MAE"].set_index("set").drop(columns="metric")
    proportions = counts.loc["labelled"] / counts.loc["labelled", "samples"]
    label_proportions = proportions.drop(["samples", "failures", "one_cluster", "close"])
    return {
        **{f"samples-{name}": latex.format_count(size) for name, size in counts["samples"].items()},
        "failures": latex.format_count(counts["failures"].sum()),
        "one-cluster": latex.format_percent(proportions["one_cluster"]),
        "close": latex.format_percent(proportions["close"]),
        "near": latex.format_percent(labels.NEAR_BEST_REGRET - 1),
        "commonest": style.get_method_label(label_proportions.idxmax()),
        "commonest-share": latex.format_percent(label_proportions.max()),
        "rarest": style.get_method_label(label_proportions.idxmin()),
        "rarest-share": latex.format_percent(label_proportions.min(), 1),
    }


def _format_error_rate_macros(scores: pd.DataFrame, reference_values: pd.Series) -> dict[str, str]:
    """Format the misclassification rates by MAE that the text compares with the source's."""
    error_rates = scores["error"]
    best_classifier = claims.find_best_selector(error_rates, "MAE", "validation")
    validation_rates = error_rates.loc["MAE", "validation"]
    cell_label_rates = error_rates.loc["MAE", "cell_labels"].loc[list(labels.REFERENCE_CLASSIFIERS)]
    rates = {
        "best-error": validation_rates[best_classifier],
        "best-far": scores.loc[("MAE", "validation", best_classifier), "far"],
        "printed-best": reference_values.loc["MAE", "validation"].min(),
        "nn": validation_rates["NN"],
        "kda": validation_rates["KDA"],
        "kda-training": error_rates.loc["MAE", "training", "KDA"],
        "kda-widened": validation_rates[labels.WIDENED_KDA],
        "lda": validation_rates["LDA"],
        "lda-equal": validation_rates[labels.EQUAL_PRIORS_LDA],
        "lda-printed": reference_values.loc["MAE", "validation", "LDA"],
        "told": validation_rates[labels.DENSITY_ORACLE],
        "ours-error": validation_rates[BOOSTED_SELECTOR],
        "boosted-six": validation_rates[labels.BOOSTED_SIX_FEATURES],
        "cell-lowest": cell_label_rates.min(),
        "cell-highest": cell_label_rates.max(),
    }
    return {name: latex.format_percent(rate, 1) for name, rate in rates.items()} | {
        "best": best_classifier,
        "splits": latex.format_count(scores["repeats"].max()),
        "hybrid-gains": latex.format_count(claims.count_hybrid_gains(scores)),
    }


def _format_regret_macros(scores: pd.DataFrame) -> dict[str, str]:
    """Format the excess regrets of the boosted selector and the baselines, by metric and split."""
    macros: dict[str, str] = {}
    for metric in METRICS:
        for split in ("validation", "left_out", "random_shapes"):
            excess_regrets = scores["regret"].loc[metric, split]
            best_classifier = claims.find_best_selector(scores["regret"], metric, split)
            best_regret = excess_regrets[best_classifier]
            ratio = excess_regrets[BOOSTED_SELECTOR] / best_regret if best_regret else float("nan")
            boosted_scores = scores.loc[metric, split, BOOSTED_SELECTOR]
            split_macros = {
                "best": best_classifier,
                "six": latex.format_percent(best_regret),
                "unaided": latex.format_percent(excess_regrets[labels.BOOSTED_MORE_SAMPLES]),
                "commonest": latex.format_percent(excess_regrets[labels.MAJORITY_BASELINE]),
                "ours": latex.format_percent(excess_regrets[BOOSTED_SELECTOR]),
                "ratio": latex.format_decimal(ratio, 2),
                "aim": "meets" if ratio <= _MAX_REGRET_RATIO else "misses",
                "confidence": latex.format_percent(boosted_scores["confidence"]),
                "right": latex.format_percent(1 - boosted_scores["error"]),
            }
            macros |= {f"{metric}-{split}-{name}": text for name, text in split_macros.items()}
    oracle_regret = scores.loc[("MAE", "validation", labels.DENSITY_ORACLE), "regret"]
    fold_count = scores.loc[("MAE", "left_out", BOOSTED_SELECTOR), "folds"]
    return macros | {
        "told-regret": latex.format_percent(oracle_regret),
        "folds": latex.format_count(fold_count),
    }


def _format_importance_macros(importance: pd.DataFrame) -> dict[str, str]:
    """Name the two most important features and the least important one."""
    mean_increases = importance.groupby("feature")["rise"].mean().sort_values(ascending=False)
    ranked_features = [labels.FEATURE_LABELS[feature] for feature in mean_increases.index]
    return {
        "important": latex.format_list(ranked_features[:2]),
        "unimportant": ranked_features[-1],
        "importance-se": latex.format_decimal(100 * importance["se"].max(), 1),
    }
