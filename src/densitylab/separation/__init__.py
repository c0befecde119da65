"""Separation of a bivariate sample into groups at the valleys of a spline-smoothed histogram.

`api.separate` is the entry point and returns a `result.Separation`. The steps are:

1. `inputs` validates the points, and `ties` removes duplicates and the effects of rounding.
2. `whitening` standardises the points, and `histogram` bins them.
3. `spline_surface` smooths the counts, and `watershed` finds the significant peaks.
4. `search` selects one surface, rejecting those that `artefacts` flags.
5. `discriminants` fits a line between each pair of peaks, and `classifier` assigns the points.
6. `tree` repeats steps 2 to 5 on the points of each peak.
"""
