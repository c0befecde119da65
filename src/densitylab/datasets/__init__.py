"""Two classic data sets, as R distributes them. README.md in this directory gives their sources."""

from importlib.resources import files

import numpy as np

from densitylab.utils.typing import Floats


def galaxies() -> Floats:
    """Load the velocities of 82 galaxies in the Corona Borealis region.

    Returns
    -------
    ndarray of shape (82,)
        The velocities in km/s, ascending.

    Notes
    -----
    The data are from [1]_ and [2]_, as distributed in the R package MASS. Its known misprint is
    kept, so that results agree with R's: the 78th value, 26690, should be 26960.

    References
    ----------
    .. [1] M. Postman, J. P. Huchra and M. J. Geller, "Probes of large-scale structures in the
       Corona Borealis region", Astronomical Journal 92, 1238–1247, 1986.
    .. [2] K. Roeder, "Density estimation with confidence sets exemplified by superclusters and
       voids in galaxies", Journal of the American Statistical Association 85, 617–624, 1990.

    Examples
    --------
    >>> from densitylab import datasets
    >>> velocities = datasets.galaxies()
    >>> print(len(velocities), velocities.min(), velocities.max())
    82 9172.0 34279.0
    """
    return _load_columns("galaxies")["velocity"]


def old_faithful() -> dict[str, Floats]:
    """Load the durations of 272 eruptions of the Old Faithful geyser, and the waiting times.

    Returns
    -------
    dict of str to ndarray of shape (272,)
        The two columns, by name:

        eruptions
            The duration of each eruption, in minutes.
        waiting
            The time to the next eruption, in whole minutes.

    Notes
    -----
    The data are R's ``datasets::faithful``, whose manual credits Härdle (1991) and [1]_.

    References
    ----------
    .. [1] A. Azzalini and A. W. Bowman, "A look at some data on the Old Faithful geyser", Applied
       Statistics 39, 357–365, 1990.

    Examples
    --------
    >>> from densitylab import datasets
    >>> columns = datasets.old_faithful()
    >>> columns["eruptions"][:3], columns["waiting"][:3]
    (array([3.6  , 1.8  , 3.333]), array([79., 54., 74.]))
    """
    return _load_columns("old_faithful")


def _load_columns(name: str) -> dict[str, Floats]:
    """Load the columns of this package's CSV file for the data set `name`."""
    header, *rows = files(__name__).joinpath(f"{name}.csv").read_text("utf-8").splitlines()
    table = np.loadtxt(rows, delimiter=",", ndmin=2)
    return dict(zip(header.split(","), table.T.copy(), strict=True))
