"""The command `densitylab fit`."""

import json
import math
from typing import TYPE_CHECKING, Any

import click

from densitylab import api
from densitylab.cli import options
from densitylab.cli.output import OutputWriter, sanitise_text
from densitylab.cli.progress import show_progress
from densitylab.core.registry import get_estimator, methods
from densitylab.fitted import MAX_GRID_POINTS, Fitted
from densitylab.utils.errors import InputError
from densitylab.utils.formatting import format_value
from densitylab.utils.validation import check_integer

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_QUANTILE_PROBABILITIES = (0.025, 0.25, 0.5, 0.75, 0.975)


def _parse_method_option(text: str) -> tuple[str, Any]:
    """Parse NAME=VALUE. The value is the first that applies of an int, a float, JSON and a str."""
    name, equals_sign, value = text.partition("=")
    if not equals_sign:
        raise ValueError(f"expected NAME=VALUE; got {text!r}")
    for parse_value in (int, float, lambda text: json.loads(text.lower())):
        try:
            return name, parse_value(value)
        except ValueError:
            continue
    return name, value


@click.command("fit")
@options.add_univariate_options
@click.option(
    "--method",
    default="auto",
    show_default=True,
    metavar="METHOD",
    help=f"Estimation method: one of {', '.join(methods())}.",
)
@click.option(
    "--set",
    "option_pairs",
    type=_parse_method_option,
    multiple=True,
    metavar="NAME=VALUE",
    help="Set an option of the method. May be repeated.",
)
@click.option(
    "--points",
    "point_count",
    default=512,
    show_default=True,
    help="Number of grid points that --out writes.",
)
@click.option(
    "--band",
    "band_level",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    metavar="LEVEL",
    help="Add a confidence band at this level to --out. "
    "--plot always shows a band, at level 0.95 by default.",
)
@options.add_io_options
def run_fit(
    input_path: str,
    column_name: str | None,
    weight_column_name: str | None,
    bounds: tuple[float | None, float | None] | None,
    seed: int,
    method: str,
    option_pairs: list[tuple[str, Any]],
    point_count: int,
    band_level: float | None,
    csv_path: str | None,
    plot_path: str | None,
    as_json: bool,
    **read_options: Any,
) -> None:
    """Estimate the density of one column of FILE.

    --out writes the columns x, pdf and cdf on a grid, and also lower and upper if --band is given.
    """
    method, method_options = method.lower(), dict(option_pairs)
    # This rejects an unknown method or option before the file is read.
    get_estimator(method, method_options)
    check_integer("--points", point_count, 2, MAX_GRID_POINTS)
    if band_level and not (csv_path or plot_path):
        raise InputError(f"--band requires --out or --plot; got only --band {band_level}")
    writer = OutputWriter(input_path, csv_path, plot_path, as_json)
    name, values, weights = options.read_column(
        input_path, column_name, weight_column_name, read_options
    )
    density = api.fit(values, method, bounds or (None, None), weights, seed, **method_options)
    quantiles = density.ppf(_QUANTILE_PROBABILITIES).tolist()
    metadata = {
        "column": name,
        **density.info,
        "median": quantiles[2],
        "quantiles": dict(zip(map(str, _QUANTILE_PROBABILITIES), quantiles, strict=True)),
    }

    def make_grid_table() -> "pd.DataFrame":
        grid = density.to_frame(point_count)
        if band_level:
            with show_progress() as progress:
                band = density.band(grid["x"], band_level, progress=progress)
            grid["lower"], grid["upper"] = band
        return grid

    def plot_density(ax: "Axes") -> None:
        with show_progress() as progress:
            density.plot(ax, band=band_level or 0.95, progress=progress)
        ax.set_xlabel(sanitise_text(name), parse_math=False)
        ax.legend(frameon=False)

    summary = _format_summary(sanitise_text(name), density, quantiles)
    writer.write_results(summary, metadata, make_grid_table, plot_density)


def _format_summary(column_name: str, density: Fitted, quantiles: list[float]) -> str:
    """Format the `quantiles` of `density` and the parameters that its method selected."""
    info = density.info
    # Use enough significant digits to distinguish the quantiles, however far they are from zero.
    width = quantiles[-1] - quantiles[0] or density.data.scale
    digits = min(4 + int(math.log10(1 + abs(quantiles[2]) / width)), 15)
    lower_95, lower_50, median, upper_50, upper_95 = (
        format_value(quantile, digits) for quantile in quantiles
    )
    rows = {
        "median": median,
        "middle 50%": f"{lower_50} to {upper_50}",
        "middle 95%": f"{lower_95} to {upper_95}",
    }
    if round(info["effective_n"]) != info["n"]:
        rows["effective size"] = f"{info['effective_n']:,.1f}"
    for key, value in density.method_info.items():
        rows[key.replace("_", " ")] = format_value(value, digits)
    title = f"{column_name}: {info['n']:,} values, fitted by {info['method']}"
    return "\n".join([title, *(f"  {label:<15} {text}" for label, text in rows.items())])
