"""The pickle format of a `Separation`, and the migration from the unversioned format of 0.1.0.

The state is `(PICKLE_FORMAT, data)`, where `data` holds only built-in types and arrays. The keys of
`data` are the stored format: internal classes and fields may be renamed, but a change to the keys
needs a new `PICKLE_FORMAT` and a migration in `decode_state`.

The fitted tree is stored, not fitted again, so that a loaded separation gives the same labels.
"""

import sys
from types import ModuleType
from typing import Any, NamedTuple

from densitylab.separation.classifier import PeakClassifier
from densitylab.separation.discriminants import Discriminant
from densitylab.separation.histogram import Histogram
from densitylab.separation.spline_surface import SplineSurface
from densitylab.separation.transform import AffineTransform
from densitylab.separation.tree import ClusterNode
from densitylab.separation.watershed import Peaks
from densitylab.utils.errors import InputError
from densitylab.utils.typing import Floats

PICKLE_FORMAT = 1

type Record = dict[str, Any]


def encode_state(attributes: Record, root: ClusterNode, plot_points: Floats) -> tuple[int, Record]:
    """Return the state of a separation. `attributes` holds its public attributes."""
    data = {"attributes": attributes, "tree": _encode_node(root), "plot_points": plot_points}
    return PICKLE_FORMAT, data


def decode_state(state: tuple[int, Record] | Record) -> tuple[Record, ClusterNode, Floats]:
    """Return the arguments of `encode_state` from a `state` in any released format."""
    version, data = (1, _migrate_legacy_state(state)) if isinstance(state, dict) else state
    if version != PICKLE_FORMAT:
        raise InputError(
            f"the separation has pickle format {version!r}, but this release of densitylab reads "
            f"formats up to {PICKLE_FORMAT}; upgrade densitylab"
        )
    return data["attributes"], _decode_node(data["tree"]), data["plot_points"]


def _encode_node(node: ClusterNode) -> Record:
    """Convert the subtree of `node` to nested records."""
    return {
        "center": node.center,
        "classifier": node.classifier and _encode_classifier(node.classifier),
        "children": [_encode_node(child) for child in node.children],
        "label": node.label,
        "binned_point_count": node.binned_point_count,
    }


def _decode_node(record: Record) -> ClusterNode:
    """Invert `_encode_node`."""
    return ClusterNode(
        center=record["center"],
        classifier=record["classifier"] and _decode_classifier(record["classifier"]),
        children=[_decode_node(child) for child in record["children"]],
        label=record["label"],
        binned_point_count=record["binned_point_count"],
    )


def _encode_classifier(classifier: PeakClassifier) -> Record:
    """Convert `classifier` to a record. A lazy attribute that is not yet computed is None."""
    peaks, histogram = classifier.peaks, classifier.peaks.surface.histogram
    transform = histogram.bin_transform
    discriminants = vars(classifier).get("discriminants")
    return {
        "bin_transform": (transform.center, transform.scale, transform.matrix, transform.offset),
        "bin_counts": histogram.counts,
        "point_count": histogram.point_count,
        "cell_shape": peaks.surface.cell_shape,
        "peak_cells": peaks.cell_indices,
        "saddle_densities": peaks.saddle_densities,
        "root_indices": peaks.root_indices,
        "basins": peaks.basins,
        "discriminants": discriminants and {pair: tuple(d) for pair, d in discriminants.items()},
        "is_linearly_separable": vars(classifier).get("is_linearly_separable"),
    }


def _decode_classifier(record: Record) -> PeakClassifier:
    """Invert `_encode_classifier`."""
    transform = AffineTransform(*record["bin_transform"])
    histogram = Histogram(transform, record["bin_counts"], record["point_count"])
    surface = SplineSurface(histogram, record["cell_shape"])
    peaks = Peaks(surface, record["peak_cells"], record["saddle_densities"], record["root_indices"])
    peaks.basins = record["basins"]
    classifier = PeakClassifier(peaks)
    if record["discriminants"] is not None:
        classifier.discriminants = {
            pair: Discriminant(*fields) for pair, fields in record["discriminants"].items()
        }
    if record["is_linearly_separable"] is not None:
        classifier.is_linearly_separable = record["is_linearly_separable"]
    return classifier


# The legacy format is the `__dict__` of a `Separation`, which holds instances of internal classes
# that no longer exist. They are loaded as the two placeholders below, and converted to format 1.


class _LegacyObject:
    """A placeholder that receives the stored attributes of a legacy object."""


class _LegacyValley(NamedTuple):
    """A placeholder for the one legacy class that was a named tuple."""

    line: Floats
    probes: Floats
    points: Floats


_LEGACY_CLASSES: dict[str, dict[str, type]] = {
    "densitylab.separation.frame": {"Frame": _LegacyObject, "Histogram": _LegacyObject},
    "densitylab.separation.lines": {"Valley": _LegacyValley},
    "densitylab.separation.peaks": {"Peaks": _LegacyObject},
    "densitylab.separation.split": {"Group": _LegacyObject, "Split": _LegacyObject},
    "densitylab.separation.surface": {"Surface": _LegacyObject},
}


def _register_legacy_modules() -> None:
    """Add the modules of `_LEGACY_CLASSES` to `sys.modules`, where pickle looks them up.

    A legacy pickle names `Separation` first, so this module is imported before they are needed.
    No source file may reuse one of their names.
    """
    for name, classes in _LEGACY_CLASSES.items():
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(classes)


def _migrate_legacy_state(state: Record) -> Record:
    """Convert a legacy `state` to the data of format 1."""
    attributes = dict(state)
    tree = _migrate_legacy_node(attributes.pop("root"), attributes.pop("_numbers"))
    plot_points = attributes.pop("_shown")
    return {"attributes": attributes, "tree": tree, "plot_points": plot_points}


def _migrate_legacy_node(group: Any, leaf_labels: dict[Any, int]) -> Record:
    """Convert a legacy `Group` to a node record."""
    return {
        "center": group.center,
        "classifier": group.split and _migrate_legacy_classifier(group.split),
        "children": [_migrate_legacy_node(part, leaf_labels) for part in group.parts],
        "label": leaf_labels.get(group, -1),
        "binned_point_count": group.binned,
    }


def _migrate_legacy_classifier(split: Any) -> Record:
    """Convert a legacy `Split` to a classifier record."""
    peaks, histogram = split.peaks, split.peaks.surface.histogram
    frame = histogram.frame
    return {
        "bin_transform": (frame.center, frame.scale, frame.matrix, frame.offset),
        "bin_counts": histogram.counts,
        "point_count": histogram.size,
        "cell_shape": peaks.surface.steps,
        "peak_cells": peaks.cells,
        "saddle_densities": peaks.passes,
        "root_indices": peaks.roots,
        "basins": peaks.basins,
        "discriminants": getattr(split, "valleys", None),
        "is_linearly_separable": getattr(split, "lines_fit", None),
    }


_register_legacy_modules()
