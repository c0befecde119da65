"""The histogram with equal bins, whose number minimises the leave-one-out risk."""

from densitylab.bands import binomial
from densitylab.bandwidth.bin_layout import (
    MAX_BINS,
    BinLayouts,
    make_candidate_layouts,
    make_fixed_layout,
)
from densitylab.bandwidth.histogram_risk import compute_bin_weights, compute_risks
from densitylab.core.density import Density
from densitylab.core.sample import Sample
from densitylab.preprocessing.rounding import Lattice, detect_rounding_lattice
from densitylab.shapes.piecewise_constant import RegularHistogram
from densitylab.utils.errors import InputError
from densitylab.utils.validation import check_integer, check_number

# The band kinds that this method adds to "bootstrap" and "percentile". Each function takes
# (sample, estimate, z, level) and returns the lower and upper limits at z, in standard units.
BANDS = {
    "interpolated": binomial.compute_interpolated_limits,
    "pointwise": binomial.compute_pointwise_limits,
    "simultaneous": binomial.compute_simultaneous_limits,
    "wald": binomial.compute_wald_limits,
}
DEFAULT_BAND = "interpolated"


def fit(
    sample: Sample, bins: int | None = None, max_bins: int | None = None, step: float | None = None
) -> Density:
    r"""Fit a histogram, selecting the number of bins by leave-one-out cross-validation.

    Parameters
    ----------
    sample : Sample
        The sorted, weighted observations in standard units.
    bins : int, optional
        Use exactly this many equal bins, from 1 to 100,000, regardless of any rounding. By default
        the number is selected.
    max_bins : int, optional
        The largest number of bins to try, from 1 to 100,000. The default is the greater of 100 and
        :math:`\sqrt n`, times up to 10 for long tails, and at most :math:`2n`.
    step : float, optional
        The step to which the data were rounded, in data units. Bins are then an integer number of
        steps wide, with edges midway between recorded values. By default the step is detected;
        0 treats the data as unrounded.

    Returns
    -------
    Density
        The estimate in standard units. Its `info` has the keys

        ``bins``
            The number of bins, including any overflow bins.
        ``width``
            The width of the equal bins, in data units.
        ``edges``
            The list of bin edges, in data units.
        ``step``
            The rounding step that the bins respect, in data units, or 0.
        ``risk``
            The leave-one-out risk :math:`J(h)`, in inverse data units.

    Raises
    ------
    InputError
        If `bins` is combined with `max_bins` or `step`, if `bins` or `max_bins` is not an integer
        from 1 to 100,000, or if `step` is not a number from 0 to twice the range of the data.

    Notes
    -----
    For bins of width :math:`h` with proportions :math:`p_j` and effective sample size :math:`n`,
    the selected bins minimise [1]_

    .. math:: J(h) = \frac{2 - (n + 1) \sum_j p_j^2}{(n - 1) h},

    which estimates the integrated squared error up to a constant. The search tries every number of
    bins up to 200, and then increments of 2%. It gives extreme outliers one overflow bin on their
    side. The bins extend to a bound whose distance from the data is at most their range.

    References
    ----------
    .. [1] Mohith, "Density Function Estimation", blog post, 21 August 2025.

    Examples
    --------
    The waiting times of Old Faithful are rounded to minutes, which the bins respect:

    >>> import densitylab as dl
    >>> from densitylab import datasets
    >>> waiting = datasets.old_faithful()["waiting"]
    >>> info = dl.fit(waiting, "histogram").info
    >>> info["bins"], round(info["width"], 3), round(info["step"], 3)
    (9, 6.0, 1.0)

    If the rounding is ignored, the ties drive the search to its limit:

    >>> dl.fit(waiting, "histogram", max_bins=200, step=0).info["bins"]
    200
    """
    layouts, lattice = make_bin_layouts(sample, bins, max_bins, step)
    risks = compute_risks(sample, layouts)
    best_index = int(risks.argmin())
    edges, proportions = compute_bin_weights(sample, layouts, best_index)
    density = RegularHistogram(edges, proportions / (edges[1:] - edges[:-1]))
    data_edges = sample.to_data_location(edges)
    # An edge on a bound is reported as exactly that bound, without the error of the conversion.
    data_edges[edges == sample.lower], data_edges[edges == sample.upper] = sample.data_bounds
    density.info = {
        "bins": len(proportions),
        "width": sample.to_data_scale(float(layouts.widths[best_index])),
        "edges": data_edges.tolist(),
        "step": sample.to_data_scale(lattice.step),
        "risk": float(risks[best_index]) / sample.scale,
    }
    return density


def make_bin_layouts(
    sample: Sample, bins: int | None = None, max_bins: int | None = None, step: float | None = None
) -> tuple[BinLayouts, Lattice]:
    """Validate the options of `fit`; return its candidate layouts and their rounding lattice."""
    if bins is not None:
        if max_bins is not None or step is not None:
            options = {"bins": bins, "max_bins": max_bins, "step": step}
            given = [f"{name}={value!r}" for name, value in options.items() if value is not None]
            raise InputError(
                f"bins cannot be combined with max_bins or step; got {', '.join(given)}"
            )
        return make_fixed_layout(sample, check_integer("bins", bins, 1, MAX_BINS)), Lattice(0, 0)
    if max_bins is not None:
        check_integer("max_bins", max_bins, 1, MAX_BINS)
    if step is None:
        lattice = detect_rounding_lattice(sample)
    else:
        data_range = sample.to_data_scale(sample.z[-1] - sample.z[0])
        lattice = Lattice(check_number("step", step, 0, 2 * data_range) / sample.scale, 0.0)
    return make_candidate_layouts(sample, lattice, max_bins), lattice
