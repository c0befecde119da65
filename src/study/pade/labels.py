"""The method labels that the study's experiments, summaries and reports share."""

ONE_POINT, TWO_SIDED = "pade1", "pade2"
PADE_METHODS = (ONE_POINT, TWO_SIDED)
BEST_READING = "best"  # The tables report this reading.
OUTLIER_GROUP = "outliers"  # The methods of this group are fitted to samples with outliers.
GROUP_SEPARATOR = ": "
FENCE_SUFFIX = " fenced"  # This marks a method that has the option `fence`.


def format_group_label(group: str, method: str) -> str:
    """Format the label of `method` within `group`, which is a reading or `OUTLIER_GROUP`."""
    return f"{group}{GROUP_SEPARATOR}{method}"
