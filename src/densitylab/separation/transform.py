"""Affine transforms of the plane, which map data units to grid coordinates."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from densitylab.numerics.compile import jit_compile, jit_inline
from densitylab.utils.typing import Floats

_CLIP_LIMIT = 1e100


@dataclass(frozen=True)
class AffineTransform:
    """The map `matrix @ ((point - center) / scale) + offset`."""

    center: Floats
    scale: Floats
    matrix: Floats
    offset: Floats

    @property
    def packed_parameters(self) -> Floats:
        """The parameters as one flat array, in the layout that `transform_point` takes."""
        return np.concatenate([self.center, 1 / self.scale, self.matrix.ravel(), self.offset])

    def transform(self, points: Floats) -> Floats:
        """Map `points` from data units to coordinates."""
        return _transform_points(points, self.packed_parameters)

    def inverse_transform(self, coordinates: ArrayLike) -> Floats:
        """Map `coordinates` to data units."""
        standardised = (np.asarray(coordinates) - self.offset) @ np.linalg.inv(self.matrix).T
        return self.center + self.scale * standardised

    def compose(self, matrix: Floats, shift: Floats | float = 0.0) -> Self:
        """Return this transform followed by `matrix @ coordinates + shift`."""
        return replace(self, matrix=matrix @ self.matrix, offset=matrix @ self.offset + shift)

    def to_normal_form(self, line: Floats) -> dict[str, Any]:
        """Convert `line`, the (a, b, c) of a u + b v + c = 0, to data units.

        The result has a unit vector `normal` and an `offset`, with `normal @ point == offset`.
        """
        normal = line[:2] @ self.matrix / self.scale
        norm = math.hypot(*normal)
        offset = normal / norm @ self.center - (line[:2] @ self.offset + line[2]) / norm
        return {"normal": (normal / norm).tolist(), "offset": float(offset)}


@jit_inline
def transform_point(x: float, y: float, parameters: Floats) -> tuple[float, float]:
    """Apply a transform's packed `parameters` to (x, y). Clipping keeps the result finite."""
    x = min(max((x - parameters[0]) * parameters[2], -_CLIP_LIMIT), _CLIP_LIMIT)
    y = min(max((y - parameters[1]) * parameters[3], -_CLIP_LIMIT), _CLIP_LIMIT)
    u = parameters[4] * x + parameters[5] * y + parameters[8]
    v = parameters[6] * x + parameters[7] * y + parameters[9]
    return u, v


@jit_compile(exact=True)
def _transform_points(points: Floats, parameters: Floats) -> Floats:
    """Apply `transform_point` to each row of `points`."""
    coordinates = np.empty((len(points), 2))
    for i in range(len(points)):
        u, v = transform_point(points[i, 0], points[i, 1], parameters)
        coordinates[i, 0], coordinates[i, 1] = u, v
    return coordinates
