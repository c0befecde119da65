"""A distribution with a continuous part and point masses (atoms)."""

from collections.abc import Mapping
from typing import override

import numpy as np

from densitylab.core.density import Density
from densitylab.utils.typing import Floats


class WithAtoms(Density):
    """The mixture of `continuous_part` and `atoms`, a mapping from location to probability.

    The cdf jumps at each atom. The pdf describes only the continuous part, so it integrates to
    `continuous_mass`, which is 1 minus the total point mass.
    """

    def __init__(self, continuous_part: Density, atoms: Mapping[float, float]) -> None:
        self.continuous_part = continuous_part
        self.atoms = atoms
        self.locations = np.array(sorted(atoms))
        # Entry k is the total mass of the first k atoms.
        self.cumulative_masses = np.cumsum([0.0, *(atoms[value] for value in self.locations)])
        self.continuous_mass = 1.0 - float(self.cumulative_masses[-1])
        lower, upper = continuous_part.support
        self.support = min(lower, *atoms), max(upper, *atoms)

    @override
    def _pdf(self, z: Floats) -> Floats:
        return self.continuous_mass * self.continuous_part.evaluate_pdf(z)

    @override
    def _logpdf(self, z: Floats) -> Floats:
        return np.log(self.continuous_mass) + self.continuous_part.evaluate_logpdf(z)

    @override
    def _cdf(self, z: Floats) -> Floats:
        point_mass = self.cumulative_masses[np.searchsorted(self.locations, z, "right")]
        return self.continuous_mass * self.continuous_part.evaluate_cdf(z) + point_mass

    @override
    def _ppf(self, p: Floats) -> Floats:
        cdf_after_jump = self._cdf(self.locations)
        cdf_before_jump = cdf_after_jump - np.diff(self.cumulative_masses)
        next_atom = np.searchsorted(cdf_after_jump, p)
        continuous_p = (p - self.cumulative_masses[next_atom]) / self.continuous_mass
        continuous_p = np.clip(continuous_p, np.finfo(np.float64).tiny, 1 - 1e-16)
        quantiles = self.continuous_part.evaluate_ppf(continuous_p)
        is_in_jump = p > np.append(cdf_before_jump, np.inf)[next_atom]
        return np.where(is_in_jump, np.append(self.locations, np.inf)[next_atom], quantiles)
