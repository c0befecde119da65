"""The command `densitylab separate`."""

from typing import Any

import click

from densitylab.cli import options
from densitylab.cli.output import OutputWriter, sanitise_text
from densitylab.separation.api import separate
from densitylab.utils.formatting import format_value


@click.command("separate")
@click.option(
    "--columns",
    "column_names",
    nargs=2,
    metavar="X Y",
    help="Names or 1-based numbers of the two columns.  [default: the only two numeric columns]",
)
@click.option(
    "--assign",
    "assignment_rule",
    default="auto",
    show_default=True,
    metavar="RULE",
    help="Rule that assigns points to groups: lines, basins or auto.",
)
@click.option("--min-size", type=int, help="Minimum number of points in a group.")
@options.add_io_options
def run_separate(
    input_path: str,
    column_names: tuple[str, str] | None,
    assignment_rule: str,
    min_size: int | None,
    csv_path: str | None,
    plot_path: str | None,
    as_json: bool,
    **read_options: Any,
) -> None:
    """Cluster the points in two columns of FILE into groups.

    --out writes each row's number in FILE, its two values and its group label. The label is -1 if
    a value is missing.
    """
    import pandas as pd  # Deferred because the import is slow.

    writer = OutputWriter(input_path, csv_path, plot_path, as_json)
    table = options.read_input_table(input_path, list(column_names or ()), read_options)
    if column_names:
        column_indices = [table.find_column(name) for name in column_names]
    else:
        column_indices = table.select_numeric_columns(2, "--columns")
    names = [sanitise_text(table.column_names[index]) for index in column_indices]
    if column_indices[0] == column_indices[1]:
        raise click.UsageError(f"--columns must name two different columns; got {names[0]!r} twice")
    points = pd.DataFrame({index: table.parse_column(index) for index in column_indices})
    points.columns = names
    separation = separate(points, assignment_rule, min_size)

    def make_label_table() -> pd.DataFrame:
        rows = points.copy()
        rows.insert(0, "row", table.cells.index, allow_duplicates=True)
        rows.insert(3, "label", separation.labels, allow_duplicates=True)
        return rows

    info, group_count = separation.info, separation.n_components
    noun = "groups" if group_count > 1 else "group"
    lines = [f"{' and '.join(names)}: {info['n']:,} points, {group_count} {noun}"]
    for label, (size, center) in enumerate(zip(info["sizes"], info["centers"], strict=True)):
        lines.append(f"  {label}: {size:,} points around ({format_value(center, 6)})")
    writer.write_results("\n".join(lines), info, make_label_table, separation.plot)
