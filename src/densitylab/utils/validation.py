"""Validation and conversion of user input.

Each function raises `InputError` for invalid input. Its argument `name` is the name of the
parameter that is being validated, for the error message.
"""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from densitylab.utils.errors import InputError
from densitylab.utils.typing import Floats

MAX_VALUES = 200_000_000
# A weight this small relative to the largest would underflow, and has no effect on a fit.
_MIN_RELATIVE_WEIGHT = 1e-100
# The built-in types come first, because isinstance is slow for an abstract base class.
_REAL_TYPES, _INTEGER_TYPES = (float, int, Real), (int, Integral)


def check_number(name: str, value: object, minimum: float, maximum: float = math.inf) -> float:
    """Check that `value` is a finite number in [`minimum`, `maximum`], and return it as a float."""
    if isinstance(value, _REAL_TYPES) and not isinstance(value, bool):
        number = float(value)
        if minimum <= number <= maximum and math.isfinite(number):
            return number
    raise InputError(f"{name} must be a number {_format_range(minimum, maximum)}; got {value!r}")


def check_integer(name: str, value: object, minimum: int, maximum: float = math.inf) -> int:
    """Check that `value` is an integer in [`minimum`, `maximum`], and return it as an int."""
    if isinstance(value, _INTEGER_TYPES) and not isinstance(value, bool):
        integer = int(value)
        if minimum <= integer <= maximum:
            return integer
    raise InputError(f"{name} must be an integer {_format_range(minimum, maximum)}; got {value!r}")


def _format_range(minimum: float, maximum: float) -> str:
    """Format the valid range of a parameter for an error message."""
    if maximum == math.inf:
        return f"of at least {minimum:,}"
    return f"from {minimum:,} to {maximum:,}"


def validate_rows(x: Any, weights: Any) -> tuple[Floats, Floats | None, int]:
    """Convert `x` and `weights` to arrays, without the rows that are missing or have zero weight.

    Return the values, their weights, and the number of rows with a missing value or weight.
    """
    values = to_column(x, "x")
    is_missing = np.isnan(values)
    if weights is None:
        dropped_count = int(is_missing.sum())
        return (values[~is_missing] if dropped_count else values), None, dropped_count
    w = to_column(weights, "weights")
    if len(w) != len(values):
        raise InputError(
            f"weights must have the same length as x; got {len(w)} weights for {len(values)} values"
        )
    if np.any(w < 0):
        index = int(np.argmax(w < 0))
        raise InputError(f"weights must be non-negative; got {w[index]:g} at index {index}")
    is_missing |= np.isnan(w)
    w = np.where(is_missing, 0.0, w)
    is_positive = w > _MIN_RELATIVE_WEIGHT * w.max(initial=0.0)
    if (positive_count := is_positive.sum()) < 2 <= (~is_missing).sum():
        raise InputError(f"weights must be positive for at least 2 rows; got {positive_count}")
    return values[is_positive], w[is_positive], int(is_missing.sum())


def validate_bounds(bounds: Any, values: Floats) -> tuple[float, float]:
    """Check that `bounds` contain `values`, and return them as floats, with infinity for None."""
    try:
        given_lower, given_upper = (None, None) if bounds is None else bounds
        lower = -math.inf if given_lower is None else float(given_lower)
        upper = math.inf if given_upper is None else float(given_upper)
    except TypeError, ValueError:
        raise InputError(f"bounds must be two numbers or None; got {bounds!r}") from None
    if not lower < upper:
        raise InputError(f"bounds must satisfy lower < upper; got lower={lower:g}, upper={upper:g}")
    if given_lower is not None and (minimum := values.min(initial=math.inf)) < lower:
        raise InputError(
            f"x must lie within bounds; the value {minimum} is below the lower bound {lower}"
        )
    if given_upper is not None and (maximum := values.max(initial=-math.inf)) > upper:
        raise InputError(
            f"x must lie within bounds; the value {maximum} is above the upper bound {upper}"
        )
    return lower, upper


def to_float_array(values: ArrayLike, name: str) -> Floats:
    """Convert `values` to a float array of the same shape. NaN and infinity are allowed."""
    try:
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be numeric: {error}") from None


def to_column(data: Any, name: str) -> Floats:
    """Convert `data` to a flat float array, with NaN for missing values. Infinity is invalid."""
    try:
        array = np.asarray(data)
    except ValueError:
        raise InputError(f"{name} must be one column of numbers; got ragged rows") from None
    if array.ndim == 0 or array.size != max(array.shape) * (array.size > 0):
        actual = f"an array of shape {array.shape}" if array.ndim else f"type {type(data).__name__}"
        raise InputError(f"{name} must be one column of numbers; got {actual}")
    if array.size > MAX_VALUES:
        raise InputError(f"{name} must have at most {MAX_VALUES:,} values; got {array.size:,}")
    array = array.ravel()
    if array.dtype.kind in "OUS":
        array = _convert_objects(np.asarray(data, dtype=object).ravel(), name)
    elif array.dtype.kind not in "biuf":
        raise InputError(f"{name} must be real numbers; got dtype {array.dtype}")
    column = array.astype(np.float64, copy=False)
    if np.ma.isMaskedArray(data):
        column = np.where(np.ma.getmaskarray(data).ravel(), math.nan, column)
    if np.isinf(column).any():
        index = int(np.argmax(np.isinf(column)))
        raise InputError(f"{name} must be finite; got {column[index]} at index {index}")
    return column


def _convert_objects(array: Any, name: str) -> Floats:
    """Convert an `array` of dtype object to floats, with NaN for missing values."""
    # pandas recognises every type of missing value. It is imported lazily because that is slow.
    import pandas as pd

    for index, value in enumerate(array):
        if isinstance(value, str | bytes):
            raise InputError(f"{name} must be numeric; got the string {value!r} at index {index}")
    try:
        return np.where(pd.isna(array), math.nan, array).astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be numeric: {error}") from None
