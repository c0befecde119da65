"""The options that several commands share, and the reading of the columns that they select."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from densitylab.utils.typing import Floats

if TYPE_CHECKING:
    from densitylab.cli.tables.table import Table

type Decorator = Callable[[Any], Any]


def _compose_decorators(*decorators: Decorator) -> Decorator:
    """Combine `decorators` into one, as if they were stacked in the given order."""

    def apply_decorators(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply_decorators


def _parse_bound(text: str) -> float | None:
    """Parse one value of --bounds. None means that the side is unbounded."""
    if text.lower() in ("none", "-", ""):
        return None
    try:
        return None if math.isinf(value := float(text)) else value
    except ValueError:
        raise ValueError(f"expected a number or 'none'; got {text!r}") from None


def _parse_separator(text: str) -> str:
    """Parse the value of --separator into one character."""
    character = {"tab": "\t", "\\t": "\t", "space": " "}.get(text, text)
    if len(character) != 1 or not character.isascii() or character in '\n\r"':
        raise ValueError(
            "expected 'tab', 'space' or one ASCII character other than a double quote or a line "
            f"break; got {text!r}"
        )
    return character


add_univariate_options = _compose_decorators(
    click.option(
        "--column",
        "column_name",
        metavar="COLUMN",
        help="Name or 1-based number of the data column.  [default: the only numeric column]",
    ),
    click.option(
        "--weights",
        "weight_column_name",
        metavar="COLUMN",
        help="Name or 1-based number of a column of weights.",
    ),
    click.option(
        "--bounds",
        nargs=2,
        type=_parse_bound,
        metavar="LOWER UPPER",
        help="Bounds outside which the density is zero. Use 'none' for an unbounded side.",
    ),
    click.option(
        "--seed", type=click.IntRange(0), default=0, show_default=True, help="Random seed."
    ),
)
add_io_options = _compose_decorators(
    click.argument("input_path", metavar="FILE"),
    click.option(
        "--out",
        "csv_path",
        metavar="CSV",
        help="Write the result to this CSV file. Use - for standard output.",
    ),
    click.option(
        "--plot",
        "plot_path",
        metavar="FIGURE",
        help="Write a plot of the result to this .png, .pdf or .svg file.",
    ),
    click.option("--json", "as_json", is_flag=True, help="Print the summary as one JSON object."),
    click.option(
        "--separator",
        type=_parse_separator,
        metavar="CHAR",
        help="Field separator: one character, 'tab' or 'space'.  [default: detected]",
    ),
    click.option(
        "--decimal",
        "decimal_mark",
        type=click.Choice([".", ","]),
        help="Decimal mark.  [default: detected]",
    ),
    click.option(
        "--header",
        "header_row",
        type=click.IntRange(0),
        metavar="ROW",
        help="1-based row number of the header, or 0 for no header. Detected by default.",
    ),
    click.option(
        "--sheet",
        "sheet_name",
        metavar="NAME",
        help="Sheet to read from an Excel workbook.  [default: the only non-empty sheet]",
    ),
)


def read_input_table(
    input_path: str, column_names: list[str | None], read_options: dict[str, Any]
) -> "Table":
    """Read `input_path`. The `column_names` that are not None help to detect the header."""
    # Deferred because the module imports pandas, which is slow.
    from densitylab.cli.tables.reading import ReadOptions, read_table

    requested_columns = [name for name in column_names if name]
    return read_table(input_path, requested_columns, ReadOptions(**read_options))


class Column(NamedTuple):
    """A data column, with its weights if any. Missing values are NaN."""

    name: str
    values: Floats
    weights: Floats | None


def read_column(
    input_path: str,
    column_name: str | None,
    weight_column_name: str | None,
    read_options: dict[str, Any],
) -> Column:
    """Read the column `column_name` of `input_path`, or the only numeric one if that is None."""
    table = read_input_table(input_path, [column_name, weight_column_name], read_options)
    weight_columns = [] if weight_column_name is None else [table.find_column(weight_column_name)]
    if column_name is None:
        column_index = table.select_numeric_columns(1, "--column", weight_columns)[0]
    else:
        column_index = table.find_column(column_name)
    weights = table.parse_column(weight_columns[0], as_weights=True) if weight_columns else None
    return Column(table.column_names[column_index], table.parse_column(column_index), weights)
