"""The estimation methods, one per module, and the functions that run them.

A module's name is its method's name. Its `fit` takes a `Sample` and keyword options, and returns a
`Density` in the sample's standard units. `densitylab.fit` and the study both run a method through
`estimate_density`.
"""

from collections.abc import Mapping
from typing import Any

from densitylab.core.density import Density
from densitylab.core.registry import get_estimator
from densitylab.core.sample import Sample
from densitylab.shapes.atoms import WithAtoms
from densitylab.shapes.location_scale import LocationScale
from densitylab.shapes.truncated import truncate_to_bounds


def estimate_density(sample: Sample, method: str, options: Mapping[str, Any]) -> Density:
    """Run `method` with `options` on a validated `sample`; return the estimate in data units."""
    return to_data_units(get_estimator(method)(sample, **options), sample)


def to_data_units(standardised_density: Density, sample: Sample) -> Density:
    """Truncate an estimator's result to the bounds of `sample`, rescale it and add its atoms."""
    truncated, atoms = truncate_to_bounds(standardised_density, sample), standardised_density.atoms
    continuous_part = LocationScale(truncated, sample.center, sample.scale, sample.data_bounds)
    density = WithAtoms(continuous_part, atoms) if atoms else continuous_part
    density.info = standardised_density.info
    return density
