"""The result of `separate`. Pickles name `Separation` in this module, so it must not move."""

import math
import warnings
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from densitylab.separation.inputs import (
    check_assignment_rule,
    check_distinct_rows,
    get_column_names,
    validate_points,
)
from densitylab.separation.serialization import decode_state, encode_state
from densitylab.separation.subsampling import subsample_rows
from densitylab.separation.ties import deduplicate_and_jitter
from densitylab.separation.tree import build_tree
from densitylab.separation.watershed import PeakThresholds
from densitylab.utils.typing import Floats, Ints
from densitylab.utils.validation import check_integer, check_number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAX_PLOT_POINT_COUNT = 10_000


class Separation:
    """The groups in a bivariate sample, as returned by `densitylab.separate`.

    Groups are numbered from 0 in order of the first coordinate of their centers.

    Parameters
    ----------
    points : array_like of shape (n, 2)
        One row per point.
    assign : {"auto", "lines", "basins"}
        The rule that assigns points to groups.
    min_size : int or None
        The minimum number of points in a group, or None to derive it from the sample size.
    strictness : float
        The factor on the significance threshold.

    Attributes
    ----------
    labels : ndarray of int, shape (n,)
        The group of each row of `points`, or -1 for a row with a missing value.
    n_components : int
        The number of groups.
    columns : list of str or None
        The names of the two columns, if `points` had any.

    Raises
    ------
    InputError
        If `points` or an option is invalid.

    See Also
    --------
    densitylab.separate : Describes the parameters and the method.

    Notes
    -----
    A separation can be pickled. The pickle is versioned and holds the fitted classifier, so later
    releases load it without fitting again.

    Examples
    --------
    >>> import numpy as np
    >>> import densitylab as dl
    >>> noise = np.random.default_rng(0).normal(size=(400, 2))
    >>> groups = dl.separate(noise + np.tile([[0, 0], [12, 5]], (200, 1)))
    >>> groups
    <separation of 400 points into 2 components (200, 200)>
    >>> groups.labels[:4]
    array([0, 1, 0, 1])
    """

    def __init__(
        self, points: ArrayLike, assign: str, min_size: int | None, strictness: float
    ) -> None:
        self.assign = check_assignment_rule(assign)
        strictness = check_number("strictness", strictness, 0.25, 100)
        if min_size is not None:
            min_size = check_integer("min_size", min_size, 2)
        rows, is_complete = validate_points(points)
        check_distinct_rows(rows)
        self.dropped = 0 if is_complete is None else len(is_complete) - len(rows)
        if self.dropped:
            warnings.warn(f"dropped {self.dropped} rows with missing values", stacklevel=3)

        search_points = deduplicate_and_jitter(rows)
        self.min_size = min_size or min(max(int(math.sqrt(len(search_points)) / 2), 6), 50)
        thresholds = PeakThresholds(self.min_size).apply_strictness(strictness)
        self.root = build_tree(search_points, thresholds)
        self.columns = get_column_names(points)
        self.n_components = len(self.root.list_leaves())
        self.labels = self._predict_labels(rows, is_complete, assign)
        self._plot_points = subsample_rows(rows, _MAX_PLOT_POINT_COUNT).copy()

    def predict(self, points: ArrayLike, assign: str | None = None) -> Ints:
        """Assign new points to the groups.

        Parameters
        ----------
        points : array_like of shape (m, 2)
            One row per point. If the names of its columns are those of ``columns`` in reverse
            order, the columns are swapped.
        assign : {"auto", "lines", "basins"}, optional
            The assignment rule. The default is the rule that was passed to `separate`.

        Returns
        -------
        ndarray of int, shape (m,)
            The group of each row, or -1 for a row with a missing value. Every complete row gets a
            group, at any distance from the data.

        Raises
        ------
        InputError
            If `points` is not two columns of real numbers below 1e300 in magnitude, or if `assign`
            is not a rule.

        Examples
        --------
        >>> import numpy as np
        >>> import densitylab as dl
        >>> noise = np.random.default_rng(0).normal(size=(400, 2))
        >>> groups = dl.separate(noise + np.tile([[0, 0], [12, 5]], (200, 1)))
        >>> groups.predict([[1, -1], [1200, 500], [np.nan, 0]])
        array([ 0,  1, -1])
        """
        rule = self.assign if assign is None else check_assignment_rule(assign)
        rows, is_complete = validate_points(points)
        if self.columns and get_column_names(points) == self.columns[::-1] != self.columns:
            rows = rows[:, ::-1].copy()
        return self._predict_labels(rows, is_complete, rule)

    @cached_property
    def info(self) -> dict[str, Any]:
        """A JSON-serialisable description of the result, in data units.

        Returns
        -------
        dict
            With these keys:

            ``n``, ``dropped``
                The numbers of complete rows and of rows with a missing value.
            ``columns``, ``n_components``
                The attributes of the same names.
            ``sizes``, ``centers``
                The number of rows in each group, and the group's median in each column.
            ``min_size``
                The minimum group size that was used.
            ``splits``
                One dict for each surface that divides the points. There are several if a subset
                divides again at its own scale.

            Each entry of ``splits`` has these keys:

            ``parts``
                For each maximum, the labels of the groups that its points are assigned to.
            ``maxima``
                The location of each maximum, to the nearest half bin.
            ``bin_sides``
                The two sides of a bin, as vectors.
            ``assign``
                ``"lines"`` or ``"basins"``.
            ``lines``
                One dict for each pair of maxima ``between = [a, b]``. A point is on the side of
                ``a`` if ``normal @ point > offset``. The list is empty for basins.

        Examples
        --------
        >>> import numpy as np
        >>> import densitylab as dl
        >>> noise = np.random.default_rng(0).normal(size=(400, 2))
        >>> info = dl.separate(noise + np.tile([[3, 1], [15, 6]], (200, 1))).info
        >>> info["sizes"], np.round(info["centers"]).tolist()
        ([200, 200], [[3.0, 1.0], [15.0, 6.0]])
        >>> info["splits"][0]["assign"]
        'lines'
        """
        sizes = np.bincount(self.labels[self.labels >= 0], minlength=self.n_components)
        return {
            "n": int(sizes.sum()),
            "dropped": self.dropped,
            "columns": self.columns,
            "n_components": self.n_components,
            "sizes": sizes.tolist(),
            "centers": [leaf.center.tolist() for leaf in self.root.list_leaves()],
            "min_size": self.min_size,
            "splits": list(self._describe_splits()),
        }

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Plot the points by group, with the boundaries between the groups.

        At most 10,000 points are plotted. Extreme outliers are omitted, and the title gives their
        number.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            The axes to plot on. The default is the current axes.

        Returns
        -------
        matplotlib.axes.Axes
            The axes with the plot.

        Examples
        --------
        >>> import pandas as pd
        >>> from matplotlib.figure import Figure
        >>> import densitylab as dl
        >>> from densitylab.datasets import old_faithful
        >>> ax = dl.separate(pd.DataFrame(old_faithful())).plot(Figure().subplots())
        >>> ax.get_xlabel(), ax.get_ylabel()
        ('eruptions', 'waiting')
        """
        import matplotlib.pyplot as plt

        from densitylab.separation.plotting import plot_separation

        ax = ax or plt.gca()
        centers = np.array(self.info["centers"])
        plot_separation(ax, self._plot_points, self.predict, centers, self.columns)
        return ax

    def __repr__(self) -> str:
        sizes = [f"{size:,}" for size in self.info["sizes"]]
        size_list = ", ".join(sizes if len(sizes) <= 10 else [*sizes[:10], "..."])
        groups = "1 component" if len(sizes) == 1 else f"{len(sizes)} components ({size_list})"
        return f"<separation of {self.info['n']:,} points into {groups}>"

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        # The remaining attributes are stored by name, so renaming one changes the pickle format.
        attributes = dict(vars(self))
        root, plot_points = attributes.pop("root"), attributes.pop("_plot_points")
        return encode_state(attributes, root, plot_points)

    def __setstate__(self, state: tuple[int, dict[str, Any]] | dict[str, Any]) -> None:
        attributes, self.root, self._plot_points = decode_state(state)
        vars(self).update(attributes)

    def _predict_labels(self, rows: Floats, is_complete: np.ndarray | None, rule: str) -> Ints:
        """Label the complete `rows`, and insert -1 wherever `is_complete` is false."""
        row_labels = self.root.predict_labels(rows, rule)
        if is_complete is None:
            return row_labels
        labels = np.full(len(is_complete), -1)
        labels[is_complete] = row_labels
        return labels

    def _describe_splits(self) -> Iterator[dict[str, Any]]:
        """Yield the entry of `info["splits"]` for each internal node of the tree."""
        for node in self.root.iterate_nodes():
            if (classifier := node.classifier) is None:
                continue
            transform = classifier.peaks.surface.cell_transform
            rule = classifier.resolve_rule(self.assign)
            discriminants = classifier.discriminants if rule == "lines" else {}
            origin = transform.inverse_transform([0, 0])
            yield {
                "parts": [[leaf.label for leaf in child.list_leaves()] for child in node.children],
                "maxima": transform.inverse_transform(classifier.peaks.coordinates).tolist(),
                "bin_sides": (transform.inverse_transform(2 * np.eye(2)) - origin).tolist(),
                "assign": rule,
                "lines": [
                    {"between": [a, b], **transform.to_normal_form(discriminant.line)}
                    for (a, b), discriminant in discriminants.items()
                ],
            }
