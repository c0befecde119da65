"""The method as source C states it: each local maximum of one spline surface is a component.

Unlike `densitylab.separate`, it does not whiten the points, average shifted histograms, search for
a bin size or test the maxima for significance.
"""

import numpy as np

from densitylab.separation.classifier import PeakClassifier
from densitylab.separation.histogram import Histogram
from densitylab.separation.spline_surface import SplineSurface
from densitylab.separation.transform import AffineTransform
from densitylab.separation.watershed import PeakThresholds, find_peaks
from densitylab.utils.typing import Floats, Ints

_MAX_BINS_PER_AXIS = 256
_ZERO_THRESHOLDS = PeakThresholds(
    min_size=0, min_deviance=0, multiplicity_penalty=0, min_relative_depth=0
)


def classify_by_all_maxima(points: Floats) -> tuple[Ints, int]:
    """Label `points` by the basins of all local maxima; return the labels and the number of maxima.

    Source C gives no bin width, so this uses Scott's rule.
    """
    lower_corner, ranges = points.min(axis=0), np.ptp(points, axis=0)
    scott_widths = 3.5 * points.std(axis=0) * len(points) ** -0.25
    bin_widths = np.maximum(scott_widths, ranges / _MAX_BINS_PER_AXIS)
    row_count, column_count = (ranges / bin_widths).astype(int) + 2
    bin_transform = AffineTransform(
        center=lower_corner, scale=bin_widths, matrix=np.eye(2), offset=np.full(2, 0.5)
    )
    histogram, _ = Histogram.from_points(points, bin_transform, (row_count, column_count))
    surface = SplineSurface(histogram, cell_shape=(1, 1), average_shifts=False)
    peaks = find_peaks(surface, _ZERO_THRESHOLDS)
    return PeakClassifier(peaks).classify(points, "basins"), len(peaks)
