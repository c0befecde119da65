"""The methods and factors that the paper reports, their labels, and the formats of values."""

from study.report import latex

# The methods whose misclassification rate, component count and false splits are reported.
ERROR_METHODS = ("separate", "lines", "basins", "kmeans", "em", "svm", "bayes")
COUNT_METHODS = ("separate", "maxima", "em-bic")
CLOUD_METHODS = ("separate", "maxima")

METHOD_LABELS = {
    "separate": "Spline",
    "lines": "Lines",
    "basins": "Basins",
    "maxima": "All maxima",
    "kmeans": "$k$-means",
    "em": "EM",
    "em-bic": "EM by BIC",
    "svm": "SVM",
    "bayes": "Bayes",
}
FACTOR_LABELS = {
    "distance": "Distance (sd)",
    "weight": "Largest weight",
    "correlation": "Correlation",
    "scale": "Ratio of axis scales",
    "outliers": "Share of outliers",
    "size": "Sample size",
    "components": "Components",
    "settings": "Random settings",
    "moons": "Moons, $n$",
    "rings": "Rings, $n$",
}
# Levels are integers, so config.yaml gives these factors in tenths or in percent.
_LEVEL_DIVISORS = {"distance": 10, "weight": 100, "correlation": 100, "outliers": 100}


def format_level(factor: str, level: int) -> str:
    """Format `level` in the units of `factor`, with an exponent for a power of ten above 1,000."""
    if factor in _LEVEL_DIVISORS:
        return f"{level / _LEVEL_DIVISORS[factor]:g}"
    exponent = len(str(level)) - 1
    return f"$10^{{{exponent}}}$" if exponent > 3 and level == 10**exponent else str(level)


def format_percentage_points(difference: float) -> str:
    """Format a `difference` of two proportions in percentage points, with two decimals."""
    return latex.format_decimal(100 * difference, 2)
