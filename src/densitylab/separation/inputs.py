"""Validation of the arguments of `separate` and `Separation.predict`."""

from typing import Any

import numpy as np

from densitylab.separation.classifier import ASSIGNMENT_RULES
from densitylab.utils.errors import InputError
from densitylab.utils.typing import Floats
from densitylab.utils.validation import to_column

_MAX_MAGNITUDE = 1e300


def get_column_names(points: Any) -> list[str] | None:
    """Return the column names of `points` as strings, or None if it is not a table."""
    return [str(name) for name in points.columns] if hasattr(points, "columns") else None


def validate_points(points: Any) -> tuple[Floats, np.ndarray | None]:
    """Return the rows of `points` that have no missing value, and a mask of those rows.

    The rows are a writable, C-contiguous float64 array, so that each compiled function needs one
    signature only. The mask is None if every row is complete.
    """
    table = _to_two_columns(points)
    if type(table) is np.ndarray and table.dtype.kind in "biuf":
        rows = np.require(table, np.float64, ["C", "W", "A"])
        # These comparisons are also false if there is a NaN.
        if rows.min(initial=0.0) > -_MAX_MAGNITUDE and rows.max(initial=0.0) < _MAX_MAGNITUDE:
            return rows, None
    names = get_column_names(points) or (0, 1)
    rows = np.column_stack(
        [to_column(table[:, k], f"column {names[k]!r} of points") for k in (0, 1)]
    )
    is_too_large = np.abs(rows) >= _MAX_MAGNITUDE
    if is_too_large.any():
        raise InputError(
            f"points must have magnitudes below {_MAX_MAGNITUDE:g}; "
            f"got {rows[is_too_large][0]:g}. Change the units"
        )
    is_complete = ~(np.isnan(rows[:, 0]) | np.isnan(rows[:, 1]))
    return (rows, None) if is_complete.all() else (rows[is_complete], is_complete)


def check_distinct_rows(rows: Floats) -> None:
    """Raise `InputError` unless `rows` has at least 2 distinct rows."""
    if len(rows) < 2:
        raise InputError(f"points must have at least 2 complete rows; got {len(rows)}")
    if np.all(rows[-1] == rows[0]) and np.all(rows == rows[0]):
        x, y = rows[0]
        raise InputError(
            f"points must have at least 2 distinct rows; all rows equal ({x:.15g}, {y:.15g})"
        )


def check_assignment_rule(assign: object) -> str:
    """Return `assign` if it is one of `ASSIGNMENT_RULES`, and raise `InputError` otherwise."""
    if not isinstance(assign, str) or assign not in ASSIGNMENT_RULES:
        raise InputError(f"assign must be one of {', '.join(ASSIGNMENT_RULES)}; got {assign!r}")
    return assign


def _to_two_columns(points: Any) -> np.ndarray:
    """Convert `points` to an array of shape (n, 2), of any dtype."""
    try:
        table = points if np.ma.isMaskedArray(points) else np.asarray(points)
    except ValueError:
        raise InputError("points must be two columns of numbers; got ragged rows") from None
    except TypeError:  # The columns have no common dtype, as with dates and numbers.
        table = np.asarray(points, dtype=object)
    if table.dtype.kind in "US":  # One string makes NumPy convert all the numbers to strings.
        table = np.asarray(points, dtype=object)
    if table.shape == (0,):
        return np.empty((0, 2))
    if table.ndim != 2 or table.shape[1] != 2:
        actual = f"an array of shape {table.shape}" if table.ndim else f"a {type(points).__name__}"
        if names := get_column_names(points):
            actual = f"{len(names)}: {', '.join(names)}"
        raise InputError(f"points must be two columns of numbers; got {actual}")
    return table
