"""Conversion of a column's cells to numbers, with either decimal mark."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from densitylab.utils.errors import InputError
from densitylab.utils.typing import Floats

_MISSING_MARKERS = {
    *("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none"),
    *(".", "-", "--", "–", "—", "?"),
}
# These spaces and apostrophes separate thousands with either decimal mark.
_GROUPING_CHARACTERS = " \u00a0\u202f'’"
_NUMERIC_DTYPES = ("floating", "integer", "mixed-integer-float", "decimal")


def _make_number_pattern(decimal_mark: str, thousands_separator: str) -> str:
    """Make a regular expression for a number, in which thousands separators are optional."""
    integer = rf"[1-9][0-9]{{0,2}}(?:[{thousands_separator}{_GROUPING_CHARACTERS}][0-9]{{3}})+"
    mantissa = rf"(?:{integer}|[0-9]+)(?:[{decimal_mark}][0-9]*)?|[{decimal_mark}][0-9]+"
    return rf"[-+−]?(?:{mantissa})(?:[eE][-+−]?[0-9]+)?"


# The keys are the decimal marks.
NUMBER_PATTERNS = {".": _make_number_pattern(".", ","), ",": _make_number_pattern(",", ".")}
_NUMBER_REGEX = re.compile("|".join(NUMBER_PATTERNS.values()))


def is_number(cell: str) -> bool:
    """Test whether `cell` is a number with either decimal mark."""
    return bool(_NUMBER_REGEX.fullmatch(cell))


def is_text(cell: str) -> bool:
    """Test whether `cell` is neither a number nor a missing value."""
    return cell.lower() not in _MISSING_MARKERS and not is_number(cell)


def detect_decimal_mark(cells: list[str]) -> str | None:
    """Return the decimal mark of the unambiguous `cells`, or None if none exist or they differ."""
    valid_mark_sets = {
        tuple(mark for mark, pattern in NUMBER_PATTERNS.items() if re.fullmatch(pattern, cell))
        for cell in cells
    }
    unambiguous_marks = [marks[0] for marks in valid_mark_sets if len(marks) == 1]
    return unambiguous_marks[0] if len(unambiguous_marks) == 1 else None


def parse_numbers(
    cells: pd.Series, column_name: str, decimal_mark: str | None, fallback_mark: str | None
) -> Floats:
    """Convert `cells`, which are indexed by row number, to floats with NaN for missing values.

    If `decimal_mark` is given, every cell must use it. Otherwise the cells determine the mark, and
    `fallback_mark` applies only if they are valid with both marks.
    """
    if pd.api.types.infer_dtype(cells) in _NUMERIC_DTYPES:
        values = cells.astype("Float64").to_numpy(np.float64, na_value=np.nan)
    else:
        # A spreadsheet column can contain both numbers and strings.
        is_numeric = cells.map(type).isin([int, float]) if cells.dtype == object else False
        strings = cells.mask(is_numeric | cells.isna()).dropna().astype(str).str.strip()
        strings = strings[~strings.str.lower().isin(_MISSING_MARKERS)]
        parsed_values = _parse_strings(strings, column_name, decimal_mark, fallback_mark)
        values = parsed_values.reindex(cells.index).to_numpy(np.float64, copy=True)
        if np.any(is_numeric):
            values[is_numeric] = cells[is_numeric]
    if np.isinf(values).any():
        description = describe_first_cell(cells, np.isinf(values), column_name)
        raise InputError(f"{description}, which is not finite")
    return values


def _parse_strings(
    strings: pd.Series, column_name: str, decimal_mark: str | None, fallback_mark: str | None
) -> pd.Series:
    """Convert `strings`, none of which is missing, to floats with one common decimal mark."""
    matches = {
        mark: strings.str.fullmatch(NUMBER_PATTERNS[mark]).to_numpy(bool)
        for mark in decimal_mark or NUMBER_PATTERNS
    }
    valid_marks = [mark for mark in matches if matches[mark].all()]
    if not valid_marks:
        majority_mark = max(matches, key=lambda mark: matches[mark].sum())
        is_invalid = ~matches[majority_mark]
        description = describe_first_cell(strings, is_invalid, column_name)
        if is_number(strings[is_invalid].iloc[0]):
            raise InputError(f"{description}, but the decimal mark is {majority_mark!r}")
        raise InputError(f"{description}, which is not a number")
    decimal_mark = valid_marks[0]
    if len(valid_marks) == 2 and (has_mark := strings.str.contains("[.,]").to_numpy(bool)).any():
        if fallback_mark is None:
            raise InputError(
                f"{describe_first_cell(strings, has_mark, column_name)}, which may have a decimal "
                "mark or a thousands separator; pass --decimal . or --decimal ,"
            )
        decimal_mark = fallback_mark
    thousands_separator = "," if decimal_mark == "." else "."
    ungrouped = strings.str.replace(
        f"[{thousands_separator}{_GROUPING_CHARACTERS}]", "", regex=True
    )
    return ungrouped.str.replace(",", ".").str.replace("−", "-").astype(np.float64)


def describe_first_cell(cells: pd.Series, mask: NDArray[np.bool_], column_name: str) -> str:
    """Format the location and content of the first of `cells` where `mask` is true."""
    index = int(np.argmax(mask))
    content = str(cells.iloc[index])[:40]
    return f"row {cells.index[index]} of column {column_name!r} contains {content!r}"
