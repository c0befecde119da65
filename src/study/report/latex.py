"""Formats numbers as LaTeX, and writes the paper's macros and tables."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

# A table row is a sequence of cells in LaTeX, or one complete line such as a rule.
type Row = Sequence[str] | str

MISSING_VALUE = "--"
_NUMBER_PATTERN = re.compile(r"(?:\\ensuremath\{)?([-+]?\d+\.?\d*)")
_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)


def escape_text(text: str) -> str:
    """Escape the special characters of `text`, so that LaTeX prints it literally."""
    return text.translate(_ESCAPES)


def format_count(value: float) -> str:
    """Round `value` to an integer, and separate its thousands with commas."""
    return f"{round(value):,}".replace(",", "{,}")


def format_decimal(value: float, digits: int, sign: str = "") -> str:
    """Format `value` with `digits` decimals and a typographic minus sign.

    With ``sign="+"``, a positive value gets a sign too. A value that rounds to zero gets none.
    """
    if not math.isfinite(value):
        return MISSING_VALUE
    return rf"\ensuremath{{{value:{sign if round(value, digits) else ''}z.{digits}f}}}"


def format_percent(proportion: float, digits: int = 0, sign: str = "") -> str:
    """Format `proportion` as a percentage. `digits` and `sign` are those of `format_decimal`."""
    if not math.isfinite(proportion):
        return MISSING_VALUE
    return format_decimal(100 * proportion, digits, sign) + r"\%"


def format_list(items: Iterable[str]) -> str:
    """Join `items` as in "a, b and c", or return "none" if there are none."""
    *leading, last = list(items) or ["none"]
    return f"{', '.join(leading)} and {last}" if leading else last


def write_macros(path: Path, study: str, macros: Mapping[str, str]) -> None:
    r"""Define ``\result{<study>/<name>}`` for each of `macros`. An undefined name stops the build.

    If a macro's text starts with a number, ``\val{<study>/<name>}`` is that number as printed.
    """
    lines = []
    for name, text in macros.items():
        number = _NUMBER_PATTERN.match(text.replace("{,}", ""))
        lines.append(
            rf"\defineresult{{{study}/{name}}}{{{text}}}{{{number[1] if number else 'nan'}}}"
        )
    write_lines(path, lines)


def write_table(
    path: Path, column_spec: str, header_rows: Iterable[Row], body_rows: Iterable[Row]
) -> None:
    """Write a booktabs ``tabular`` with the column specification `column_spec`, such as "lrr"."""
    lines = [
        rf"\begin{{tabular}}{{{column_spec}}}",
        r"\toprule",
        *map(_format_row, header_rows),
        r"\midrule",
        *map(_format_row, body_rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    write_lines(path, lines)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """Write `lines` to `path`, creating its parent directories."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")


def _format_row(row: Row) -> str:
    """Join the cells of `row` into a line of a table. A string is returned unchanged."""
    return row if isinstance(row, str) else " & ".join(row) + r" \\"
