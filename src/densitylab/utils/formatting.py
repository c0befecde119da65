"""Compact text formatting of the values in `info`."""

from collections.abc import Mapping
from typing import Any

_MAX_ITEM_COUNT = 6


def format_value(value: Any, digits: int = 4) -> str:
    """Format `value` on one line, with `digits` significant digits and long lists truncated."""
    if isinstance(value, float):
        return f"{value:.{digits}g}"
    if isinstance(value, Mapping):
        return ", ".join(
            f"{key.replace('_', ' ')} {_format_item(item, digits)}" for key, item in value.items()
        )
    if isinstance(value, list | tuple):
        suffix = f", … ({len(value)} in all)" if len(value) > _MAX_ITEM_COUNT else ""
        return ", ".join(_format_item(item, digits) for item in value[:_MAX_ITEM_COUNT]) + suffix
    return str(value)


def _format_item(item: Any, digits: int) -> str:
    """Format an `item` of a container, in parentheses if it is itself a container."""
    text = format_value(item, digits)
    return f"({text})" if isinstance(item, Mapping | list | tuple) else text
