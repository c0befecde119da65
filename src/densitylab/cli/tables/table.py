"""The cells of an input file, and the selection of columns."""

import re
import unicodedata
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from densitylab.cli.tables.layout import Layout
from densitylab.cli.tables.number_formats import describe_first_cell, parse_numbers
from densitylab.utils.errors import InputError
from densitylab.utils.typing import Floats

_TOTAL_LABEL_REGEX = re.compile(
    r"\s*(grand )?(totals?|sum|summe|gesamt|mean|average)\s*:?\s*", re.IGNORECASE
)
_MAX_LISTED_COLUMNS = 30


class Table:
    """The data rows of an input file.

    `cells` is indexed by the 1-based row number in the file and the 0-based column index.
    `decimal_mark` and `fallback_mark` are passed to `parse_numbers`.
    """

    def __init__(
        self,
        cells: pd.DataFrame,
        layout: Layout,
        decimal_mark: str | None,
        fallback_mark: str | None,
    ) -> None:
        self.cells = _drop_total_row(cells.dropna(how="all"))
        self.decimal_mark, self.fallback_mark = decimal_mark, fallback_mark
        if self.cells.empty:
            raise InputError("the file has no data rows")
        header = layout.column_names
        if header and (is_too_long := self.cells.iloc[:, len(header) :].notna().any(axis=1)).any():
            raise InputError(
                f"row {is_too_long.idxmax()} has more fields than the header, "
                f"which has {len(header)}"
            )
        self.column_names = [
            name or f"column {j + 1}" for j, name in enumerate(header or [""] * cells.shape[1])
        ]
        # pandas and R write row labels as an unnamed first column, which is not data.
        has_row_labels = len(layout.numeric_columns) > 1 and header[:1] == [""]
        self.numeric_columns = [j for j in layout.numeric_columns if j or not has_row_labels]

    def find_column(self, name: str) -> int:
        """Return the index of the column `name`.

        Try an exact match, then a match that ignores case and spacing, then a 1-based number.
        """
        for normalise in (str, _normalise_name):
            matches = [
                j
                for j, column_name in enumerate(self.column_names)
                if normalise(column_name) == normalise(name)
            ]
            if len(matches) > 1:
                numbers = " or ".join(str(j + 1) for j in matches)
                raise InputError(
                    f"several columns are named {name!r}; select one by number: {numbers}"
                )
            if matches:
                return matches[0]
        if name.isdecimal() and 1 <= int(name) <= len(self.column_names):
            return int(name) - 1
        raise InputError(
            f"there is no column {name!r}; the columns are {_format_names(self.column_names)}"
        )

    def select_numeric_columns(
        self, expected_count: int, option_name: str, excluded_columns: Sequence[int] = ()
    ) -> list[int]:
        """Return the indices of the numeric columns, of which there must be `expected_count`.

        If there are more, the error message tells the user to pass `option_name`.
        """
        candidates = [j for j in range(len(self.column_names)) if j not in excluded_columns]
        if len(candidates) != expected_count:
            candidates = [j for j in candidates if j in self.numeric_columns]
        if len(candidates) > expected_count:
            names = _format_names([self.column_names[j] for j in candidates])
            raise InputError(
                f"the file has {len(candidates)} numeric columns; "
                f"select {expected_count} with {option_name}: {names}"
            )
        if len(candidates) < expected_count:
            noun = "column" if expected_count == 1 else "columns"
            first_cells = self.cells.iloc[0, :_MAX_LISTED_COLUMNS]
            raise InputError(
                f"expected {expected_count} numeric {noun}; found {len(candidates)}. "
                f"The columns are {_format_names(self.column_names)}, and the first data row is "
                + ", ".join(repr(str(cell)[:20]) for cell in first_cells)
            )
        return candidates

    def parse_column(self, column_index: int, as_weights: bool = False) -> Floats:
        """Convert a column to floats, with NaN for missing values.

        If `as_weights` is true, a negative value raises `InputError`.
        """
        cells, name = self.cells[column_index], self.column_names[column_index]
        values = parse_numbers(cells, name, self.decimal_mark, self.fallback_mark)
        if as_weights and np.any(values < 0):
            raise InputError(
                f"--weights must be non-negative; {describe_first_cell(cells, values < 0, name)}"
            )
        return values


def _format_names(names: list[str]) -> str:
    """Format at most `_MAX_LISTED_COLUMNS` of the column `names` for an error message."""
    omitted_count = len(names) - _MAX_LISTED_COLUMNS
    suffix = f" and {omitted_count} more" if omitted_count > 0 else ""
    return ", ".join(repr(name[:60]) for name in names[:_MAX_LISTED_COLUMNS]) + suffix


def _normalise_name(name: str) -> str:
    """Normalise the Unicode form, case and whitespace of `name`."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _drop_total_row(cells: pd.DataFrame) -> pd.DataFrame:
    """Drop the last row of `cells` if it is labelled as a total and no other row has that label."""
    for column_index, label in cells.iloc[-1].items() if len(cells) else ():
        if _TOTAL_LABEL_REGEX.fullmatch(str(label)) and (cells[column_index] == label).sum() == 1:
            message = f"skipped row {cells.index[-1]}, a summary row labelled {label!r}"
            warnings.warn(message, stacklevel=1)
            return cells.iloc[:-1]
    return cells
