"""The text of a heatmap cell that shows a ratio of errors."""


def format_percent_change(ratio: float, is_significant: bool) -> str:
    """Format `ratio` as a signed integer percentage change, in parentheses unless significant.

    Examples
    --------
    >>> format_percent_change(0.75, True), format_percent_change(1.001, False)
    ('−25', '(0)')
    """
    text = f"{100 * (ratio - 1):+z.0f}".replace("-", "−").replace("+0", "0")
    return text if is_significant else f"({text})"
