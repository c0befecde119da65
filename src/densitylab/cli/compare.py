"""The command `densitylab compare`."""

from typing import TYPE_CHECKING, Any

import click

from densitylab import api
from densitylab.cli import options
from densitylab.cli.output import OutputWriter, sanitise_text
from densitylab.cli.progress import make_progress_bar
from densitylab.core import registry
from densitylab.fitted import Fitted
from densitylab.model_selection.cross_validation import MAX_FOLDS

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

# The plot shows one method for each pair of a colour and a line style, in order of rank.
_LINE_STYLES = (
    ("#000000", "-"),
    ("#0077BB", "--"),
    ("#EE7733", "-."),
    ("#009988", ":"),
    ("#CC3311", (0, (6, 2))),
)


@click.command("compare")
@options.add_univariate_options
@click.option(
    "--methods", metavar="M,M,...", help="Comma-separated methods to rank.  [default: all]"
)
@click.option(
    "--folds",
    "fold_count",
    type=click.IntRange(2, MAX_FOLDS),
    default=5,
    show_default=True,
    help="Number of cross-validation folds.",
)
@options.add_io_options
def run_compare(
    input_path: str,
    column_name: str | None,
    weight_column_name: str | None,
    bounds: tuple[float | None, float | None] | None,
    seed: int,
    methods: str | None,
    fold_count: int,
    csv_path: str | None,
    plot_path: str | None,
    as_json: bool,
    **read_options: Any,
) -> None:
    """Rank the methods on one column of FILE by cross-validation.

    The score is the mean log density of the held-out values; higher is better. Each value is
    scored as an interval whose width is the median gap between distinct values, so that a spike
    at tied values has no advantage. Each estimate is mixed with a wide Cauchy density of weight
    1/n, so that the score is finite where the estimate is zero.

    --out writes the ranking. --plot shows the five best estimates.
    """
    # Deferred because the module imports pandas, which is slow.
    from densitylab.model_selection.comparison import rank_methods

    method_names = (methods or "").lower().replace(",", " ").split() or registry.methods()
    for method in method_names:
        registry.get_module_name(method)  # This rejects an unknown method before the file is read.
    writer = OutputWriter(input_path, csv_path, plot_path, as_json)
    name, values, weights = options.read_column(
        input_path, column_name, weight_column_name, read_options
    )
    sample, dropped_count = api.make_sample(values, bounds or (None, None), weights, seed)
    row_count = len(sample.x)
    fold_count = min(fold_count, row_count)
    methods_with_progress = make_progress_bar(dict.fromkeys(method_names), unit="method")
    ranking = rank_methods(sample, methods_with_progress, fold_count)

    def plot_best_estimates(ax: "Axes") -> None:
        ranked_methods = ranking["method"][ranking["failure"].isna()]
        styled_methods = zip(ranked_methods, _LINE_STYLES, strict=False)
        for rank, (method, (colour, linestyle)) in enumerate(styled_methods, 1):
            density, label = Fitted(sample, method, {}), f"{rank}. {method}"
            density.plot(
                ax, band=None, data=rank == 1, color=colour, linestyle=linestyle, label=label
            )
        ax.set_xlabel(sanitise_text(name), parse_math=False)
        ax.legend(frameon=False)

    summary = (
        f"{sanitise_text(name)}: {row_count:,} values, {fold_count}-fold cross-validated log score"
        f"\n{_format_ranking(ranking)}"
    )
    metadata = {
        "column": name,
        "n": row_count,
        "dropped": dropped_count,
        "folds": fold_count,
        "best": ranking["method"][0],
        "ranking": ranking.to_dict("records"),
    }
    writer.write_results(summary, metadata, lambda: ranking, plot_best_estimates)


def _format_ranking(ranking: "pd.DataFrame") -> str:
    """Format `ranking` as a text table with one line for each method."""
    lines = [f"      {'method':<11}{'score':>9}{'behind':>9}{'se':>8}"]
    for rank, row in enumerate(ranking.itertuples(), 1):
        if isinstance(row.failure, str):
            lines.append(f"      {row.method:<11}failed: {row.failure}")
        else:
            marker = "  *" if row.behind <= 2 * row.se else ""
            statistics = f"{row.score:>9.4f}{row.behind:>9.4f}{row.se:>8.4f}"
            lines.append(f"  {rank:>2}. {row.method:<11}{statistics}{marker}")
    return "\n".join([*lines, "  Higher is better. * is within two standard errors of the best."])
