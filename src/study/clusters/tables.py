"""The tables on clustering, for the paper."""

from pathlib import Path

import numpy as np
import pandas as pd

from study.clusters.analysis import count_rejections, pool_clustering_ratios, split_labels
from study.report import latex, style


def write_change_table(ratios: pd.DataFrame, errors: pd.DataFrame, path: Path) -> None:
    """Write each clustering's percentage change in MAE, by estimator, and in the median MAPE."""
    pooled = pool_clustering_ratios(ratios, ["estimator"])
    body_rows: list[list[str] | str] = [
        [
            style.get_method_label(estimator),
            *(
                f"{_format_change(ratio - 1)} ({latex.format_decimal(100 * se, 1)})"
                for ratio, se in zip(rows["ratio"], rows["se"], strict=True)
            ),
        ]
        for estimator, rows in pooled.groupby("estimator", sort=False)
    ]
    mape = split_labels(errors[errors["metric"] == "MAPE"], "method")
    mean_log_mape = np.log(mape["median"]).groupby(mape["clustering"]).mean()
    mape_changes = (
        _format_change(np.expm1(mean_log_mape[clustering] - mean_log_mape["bic"]))
        for clustering in pooled["clustering"].unique()
    )
    body_rows += [r"\addlinespace", ["Median MAPE, all four", *mape_changes]]
    header_rows = [
        ["", *(rf"\multicolumn{{2}}{{c}}{{{name}}}" for name in ("EM", "$k$-means", "Ward"))],
        r"\cmidrule(lr){2-3}\cmidrule(lr){4-5}\cmidrule(lr){6-7}",
        ["", r"$\psi$ test", "Shares", *2 * ["Own", "Told"]],
    ]
    latex.write_table(path, "l" + 6 * "r", header_rows, body_rows)


def write_level_table(level: pd.DataFrame, path: Path) -> None:
    """Write the percentages of rejections and of missed maxima under each sampling scheme."""
    counts = count_rejections(level)
    body_rows = []
    for (density, n), rows in counts.groupby(["density", "n"], sort=False):
        title = style.format_density_title(density) if n == counts["n"].min() else ""
        rates = pd.concat([rows["rejected"] / rows["tested"], rows["missed"] / rows["tested"]])
        percentages = (latex.format_decimal(100 * rate, 1) for rate in rates)
        body_rows.append([latex.escape_text(title), str(n), *percentages])

    schemes = [scheme.capitalize() for scheme in counts["method"].unique()]
    span = len(schemes)
    headings = ("Rejected", "Maximum missed")
    header_rows = [
        ["", "", *(rf"\multicolumn{{{span}}}{{c}}{{{heading}}}" for heading in headings)],
        rf"\cmidrule(lr){{3-{2 + span}}}\cmidrule(lr){{{3 + span}-{2 + 2 * span}}}",
        ["Density", "$n$", *2 * schemes],
    ]
    latex.write_table(path, "l" + (1 + 2 * span) * "r", header_rows, body_rows)


def _format_change(relative_change: float) -> str:
    """Format `relative_change` in percent, with its sign but without a percent sign."""
    return latex.format_decimal(100 * relative_change, 1, "+")
