"""Detection of the separator, the header and the numeric columns from a file's first rows."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from densitylab.cli.tables.number_formats import NUMBER_PATTERNS, is_number, is_text
from densitylab.utils.errors import InputError

MAX_PREVIEW_ROWS = 500  # Detection inspects only this many rows.
# This control character does not occur in text, so splitting on it gives a single column.
_SINGLE_COLUMN_SEPARATOR = "\x1f"
_INFINITY_REGEX = re.compile(r"[-+−]?(inf|infinity|∞)", re.IGNORECASE)
# This matches the first digit of a number, but not a digit in a name or a unit, such as x1 or m^2.
_NUMBER_START_REGEX = re.compile(r"(?<![\w^])\d")

type Rows = Sequence[Sequence[str]]


class Layout(NamedTuple):
    """The structure of a table. Indices are 0-based."""

    column_names: list[str]  # This is empty if there is no header.
    first_data_index: int
    numeric_columns: list[int]


def split_preview_rows(text: str, separator: str) -> list[list[str]]:
    """Split the first `MAX_PREVIEW_ROWS` rows of `text` into stripped cells."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return [[cell.strip() for cell in row] for row in islice(reader, MAX_PREVIEW_ROWS)]


def detect_separator(text: str, decimal_mark: str | None) -> str:
    """Return the first of tab, semicolon, vertical bar, comma and space that splits most rows.

    Only the second half of the preview is counted, because title rows may precede the table.
    """
    lines = [line for line in text.splitlines()[:MAX_PREVIEW_ROWS] if line.strip()]
    for separator in "\t;|, ":
        rows = split_preview_rows("\n".join(lines), separator)
        rows = [row for row in rows if not _is_comment(row)]
        last_rows = rows[len(rows) // 2 :]
        if 2 * sum(len(row) > 1 for row in last_rows) > len(last_rows):
            if separator in ", " and _is_single_column(lines, separator, decimal_mark):
                return _SINGLE_COLUMN_SEPARATOR
            return separator
    return _SINGLE_COLUMN_SEPARATOR


def _is_single_column(lines: list[str], separator: str, decimal_mark: str | None) -> bool:
    """Test whether `separator` is part of the numbers in `lines`, as in "1,5" or "12 000".

    Raise `InputError` if both interpretations are possible.
    """
    cells = [line.strip() for line in lines]
    first_data_index = next((i for i, cell in enumerate(cells) if is_number(cell)), len(cells))
    data_cells = cells[first_data_index:]
    if 2 * len(data_cells) < len(cells) or 10 * sum(map(is_text, data_cells)) > len(data_cells) + 9:
        return False
    max_separator_count = max(cell.count(separator) for cell in data_cells)
    if first_data_index and max_separator_count:  # The header determines the column count.
        header = split_preview_rows(cells[first_data_index - 1], separator)[0]
        return len(header) <= max_separator_count
    # A row without the separator, or a field with a leading zero, rules out separate columns.
    if decimal_mark or any(
        separator not in cell or re.search(r"[, ]0\d", cell) for cell in data_cells
    ):
        return True
    if not any(
        all(re.fullmatch(pattern, cell) for cell in data_cells)
        for pattern in NUMBER_PATTERNS.values()
    ):
        return False
    raise InputError(
        f"rows such as {data_cells[0]!r} may contain one number or several; pass "
        f"--separator {separator!r} for several, or the decimal mark with --decimal for one"
    )


def detect_layout(rows: Rows, requested_columns: Sequence[str], header_row: int | None) -> Layout:
    """Detect the header and the numeric columns of `rows`.

    `header_row` is the 1-based number of the header row, 0 for no header, or None to detect it.
    The names in `requested_columns` help to identify the header.
    """
    content_indices = [i for i, row in enumerate(rows) if any(row) and not _is_comment(row)]
    if not content_indices:
        raise InputError("the file is empty")
    votes: Counter[int] = Counter()
    for i in content_indices[len(content_indices) // 3 :]:
        votes.update({j: 2 * is_number(cell) - is_text(cell) for j, cell in enumerate(rows[i])})
    numeric_columns = sorted(j for j, vote in votes.items() if vote > 0)
    if header_row is None:
        header_index, first_data_index = _detect_header(
            rows, content_indices, numeric_columns, requested_columns
        )
    elif header_row > len(rows):
        raise InputError(f"--header must be at most {len(rows)} for this file; got {header_row}")
    else:
        header_index, first_data_index = header_row - 1, header_row
    column_names = list(rows[header_index]) if header_index >= 0 else []
    return Layout(column_names, first_data_index, numeric_columns)


def _detect_header(
    rows: Rows,
    content_indices: list[int],
    numeric_columns: list[int],
    requested_columns: Sequence[str],
) -> tuple[int, int]:
    """Return the index of the header, or -1 if there is none, and that of the first data row.

    `content_indices` lists the rows that are neither empty nor comments.
    """

    def get_numeric_cells(i: int) -> list[str]:
        return [rows[i][j] for j in numeric_columns if j < len(rows[i])]

    def is_data_row(i: int) -> bool:
        cells = get_numeric_cells(i)
        return any(map(is_number, cells)) and not any(map(is_text, cells))

    def has_infinity(i: int) -> bool:
        return any(map(_INFINITY_REGEX.fullmatch, get_numeric_cells(i)))

    column_count = Counter(len(rows[i]) for i in content_indices[::-1]).most_common(1)[0][0]
    first_numeric_index = next(
        (i for i in content_indices if is_data_row(i) and 2 * len(rows[i]) > column_count), None
    )
    if first_numeric_index is None:
        return content_indices[0], content_indices[0] + 1
    text_indices = [
        i
        for i in content_indices
        if i < first_numeric_index and any(map(is_text, get_numeric_cells(i)))
    ]
    if not text_indices:
        if _is_numeric_header(list(rows[first_numeric_index]), column_count, requested_columns):
            return first_numeric_index, first_numeric_index + 1
        return -1, content_indices[0]

    requested_names = {name.strip().casefold() for name in requested_columns}
    matching_indices = [
        i for i in text_indices if requested_names & {cell.casefold() for cell in rows[i]}
    ]
    cell_counts = {i: sum(map(bool, rows[i])) for i in text_indices}
    min_cell_count = max(max(cell_counts.values()) - 1, 2)
    full_indices = [i for i in text_indices if cell_counts[i] >= min_cell_count]
    if matching_indices:
        header_index = matching_indices[-1]
    elif full_indices:
        # A row of units, or a data row with an invalid cell, may directly follow the header.
        ends_with_pair = len(full_indices) > 1 and full_indices[-2] == full_indices[-1] - 1
        header_index = full_indices[-2] if ends_with_pair else full_indices[-1]
    else:
        # The header of a single column is the last text that does not resemble a malformed number.
        name_indices = [
            i
            for i in text_indices
            if not re.match(r"\W?\d", "".join(get_numeric_cells(i))) and not has_infinity(i)
        ]
        header_index = (name_indices or text_indices)[-1]
        # "about 12" below a header cannot be distinguished from "Sales 2024" below a title.
        name = "".join(get_numeric_cells(header_index))
        if header_index - 1 in text_indices and _NUMBER_START_REGEX.search(name):
            warnings.warn(
                f"using row {header_index + 1}, {name[:40]!r}, as the header; "
                f"pass --header {header_index} if it is a data row",
                stacklevel=1,
            )
    has_units_row = (
        column_count > 1
        and header_index + 1 in text_indices
        and not has_infinity(header_index + 1)
        and not _NUMBER_START_REGEX.search(" ".join(rows[header_index + 1]))
    )
    return header_index, header_index + 1 + has_units_row


def _is_numeric_header(row: list[str], column_count: int, requested_columns: Sequence[str]) -> bool:
    """Test whether the numbers in `row` are column names.

    They are if one of them is requested and is too large to be a column number, or if they are the
    default names that pandas writes.
    """
    is_requested = any(
        name in row and int(name) > column_count for name in requested_columns if name.isdecimal()
    )
    return is_requested or (column_count > 1 and row == ["", *map(str, range(column_count - 1))])


def _is_comment(row: Sequence[str]) -> bool:
    """Test whether `row` is a single text cell that starts with "#"."""
    return bool(row) and row[0].startswith("#") and not any(row[1:]) and is_text(row[0])
