"""The public function `separate`.

It imports the implementation on first use, which keeps `import densitylab` fast.
"""

from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from densitylab.separation.result import Separation


def separate(
    points: ArrayLike, assign: str = "auto", min_size: int | None = None, strictness: float = 1.0
) -> "Separation":
    r"""Find the groups in a bivariate sample, and their number.

    A group is a mode of the density that a statistically significant valley separates from the
    other modes. The columns need no scaling, and the result is deterministic.

    Parameters
    ----------
    points : array_like of shape (n, 2)
        One row per point: an array, a list of pairs or a DataFrame. A row with a missing value
        is dropped and gets the label -1.
    assign : {"auto", "lines", "basins"}, default "auto"
        The rule that assigns points to groups. ``"lines"`` uses a straight line through the
        valley between each pair of groups. ``"basins"`` assigns each point to the maximum reached
        by ascending the density, which suits curved groups. ``"auto"`` uses the lines unless they
        misassign more than 1% of the points that some mode has above its saddle.
    min_size : int, optional
        The minimum number of points in a group, at least 2. Smaller clusters are merged into a
        neighbour. The default is :math:`\sqrt{n} / 2`, clipped to the range from 6 to 50.
    strictness : float, default 1.0
        A factor from 0.25 to 100 on the significance threshold. Lower values detect weaker groups,
        and more false ones.

    Returns
    -------
    Separation
        The result, with the members ``labels``, ``n_components``, ``columns``, ``predict``,
        ``plot`` and ``info``. The keys of ``info`` are ``n``, ``dropped``, ``columns``,
        ``n_components``, ``sizes``, ``centers``, ``min_size`` and ``splits``; `Separation.info`
        describes them.

    Raises
    ------
    InputError
        If `points` is not two columns of real numbers below 1e300 in magnitude, if it has fewer
        than 2 distinct complete rows, or if an option is outside its range.

    Warns
    -----
    UserWarning
        If rows with missing values are dropped.

    Notes
    -----
    The points are whitened and binned, and the counts :math:`c_{ij}` are smoothed with the
    quadratic B-spline :math:`B`:

    .. math:: S_{2,0}(u, v) = \sum_{i,j} c_{ij} B(u - u_i) B(v - v_j),

    where :math:`(u_i, v_j)` is the center of a bin, in units of bins. The four surfaces whose bins
    are shifted by half a bin are averaged. A maximum of height :math:`a`, whose highest saddle to
    a higher maximum has height :math:`b`, is significant if `min_size` points lie above the
    saddle, :math:`b < 0.8 a`, and

    .. math::

        \frac{2}{\nu} \left(a \log \frac{2a}{a + b} + b \log \frac{2b}{a + b}\right)
        \ge s \left(5.5 + 3.5 \, t^2 \log(1 + m)\right).

    The left side is the deviance of two Poisson means, where :math:`\nu` is the ratio of a height's
    variance to its mean. On the right, :math:`s` is `strictness`, :math:`m` is the effective
    number of independent cells of similar height, and :math:`t \ge 1` increases on thin ridges.
    Among many bin sizes and shapes, the surface with the most significant maxima is selected, and
    the points of each maximum are then searched recursively.

    Components that overlap too much to leave a valley are not separated: two equal normal
    components of 1,000 points each must be about 3.5 standard deviations apart.

    The surface and the discriminant lines follow an excerpt whose authors and venue are unknown.
    The significance test, the whitening and the basins are additions; the densitylab paper
    describes them.

    Examples
    --------
    The eruptions of Old Faithful form two groups, a short and a long type:

    >>> import pandas as pd
    >>> import densitylab as dl
    >>> from densitylab.datasets import old_faithful
    >>> groups = dl.separate(pd.DataFrame(old_faithful()))
    >>> groups.n_components
    2
    >>> groups.predict([[2.0, 55], [4.5, 80]])
    array([0, 1])

    A unimodal sample is not split:

    >>> import numpy as np
    >>> dl.separate(np.random.default_rng(0).normal(size=(1000, 2)))
    <separation of 1,000 points into 1 component>
    """
    from densitylab.separation.result import Separation

    return Separation(points, assign, min_size, strictness)
