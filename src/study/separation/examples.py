"""The worked examples, stored as JSON so that their figures can be plotted without refitting."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from densitylab.separation.api import separate
from densitylab.utils.typing import Floats
from study.engine.seeds import make_rng
from study.separation.scenarios import CURVED_SHAPES, BivariateMixture, make_mixture

_GRID_SIZE = 70  # The number of points per axis at which the surface is evaluated.
_CURVED_SAMPLE_SIZE = 1000

THREE_COMPONENT_MIXTURE = BivariateMixture(
    means=np.array([[[0.0, 0.0]], [[5.5, 0.5]], [[2.0, 5.0]]]),
    weights=np.array([0.4, 0.35, 0.25]),
    sample_size=1200,
    linear_map=np.array([[1, 0], [0.25, 1]]),
)


def write_examples(output_path: Path, seed: int) -> None:
    """Separate the examples drawn with the master `seed`, and write them to `output_path`."""
    rng = make_rng(seed, "example", THREE_COMPONENT_MIXTURE.sample_size, 0)
    points, _ = THREE_COMPONENT_MIXTURE.draw_sample(rng)
    examples = {
        "steps": compute_steps(points),
        "curved": {shape: _compute_curved_example(shape, seed) for shape in CURVED_SHAPES},
    }
    text = json.dumps(
        examples, separators=(",", ":"), default=lambda array: array.round(4).tolist()
    )
    output_path.write_text(text + "\n", "utf-8")


def compute_steps(points: Floats) -> dict[str, Any]:
    """Compute the intermediate results of the first split of `points`, in data units.

    Parameters
    ----------
    points : ndarray of shape (n, 2)
        A sample with at least two components.

    Returns
    -------
    dict
        ``points``, ``labels``
            The sample, and each point's group under the rule "lines".
        ``counts``, ``corner_and_sides``
            The histogram, and three rows with its grid's origin and a cell's two edge vectors.
        ``x``, ``y``, ``surface``
            The axes of a regular grid, and the spline surface on it, scaled to a maximum of 1.
        ``maxima``
            The locations of the significant maxima.
        ``valleys``
            One entry for each pair of maxima: their indices (``between``), the endpoints of the
            ``probes``, the valley ``points``, and the discriminant's ``normal`` and ``offset``.

    Raises
    ------
    ValueError
        If `points` are not split.
    """
    separation = separate(points, assign="lines")
    classifier = separation.root.classifier
    if classifier is None:
        raise ValueError(f"points must have at least 2 components; got {separation.n_components}")
    surface = classifier.peaks.surface
    cell_transform = surface.cell_transform
    to_data_units = cell_transform.inverse_transform
    origin = to_data_units([0, 0])
    x, y = np.linspace(points.min(axis=0) - 0.5, points.max(axis=0) + 0.5, _GRID_SIZE).T
    grid = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    densities = surface.evaluate(cell_transform.transform(grid)).reshape(_GRID_SIZE, _GRID_SIZE)
    return {
        "points": points,
        "labels": separation.labels,
        "corner_and_sides": np.vstack([origin, to_data_units(np.eye(2)) - origin]),
        "counts": surface.counts.astype(int),
        "x": x,
        "y": y,
        "surface": densities / densities.max(),
        "maxima": to_data_units(classifier.peaks.coordinates),
        "valleys": [
            {
                "between": peak_pair,
                "probes": to_data_units(discriminant.probes),
                "points": to_data_units(discriminant.valley_points),
                **cell_transform.to_normal_form(discriminant.line),
            }
            for peak_pair, discriminant in classifier.discriminants.items()
        ],
    }


def _compute_curved_example(shape: str, seed: int) -> dict[str, Any]:
    """Draw a sample of the curved `shape`, and label it under each of the two assignment rules."""
    rng = make_rng(seed, f"example {shape}", _CURVED_SAMPLE_SIZE, 0)
    points, _ = make_mixture(shape, _CURVED_SAMPLE_SIZE, rng).draw_sample(rng)
    separation = separate(points)
    labels_by_rule = {rule: separation.predict(points, rule) for rule in ("lines", "basins")}
    return {"points": points, **labels_by_rule}
