"""Fits a Gaussian mixture to a sample: a search on coarse nodes, then convergence on fine ones."""

import operator
from typing import Any, NamedTuple

import numpy as np

from densitylab.arrays import Floats
from densitylab.errors import InputError, check_count, check_number
from densitylab.mixture.adequacy import Outcome, check_test, psi_test
from densitylab.mixture.em import MEAN, Nodes, converge
from densitylab.mixture.grouping import floored_nodes
from densitylab.mixture.rounding import recording_step
from densitylab.mixture.search import has_spike, search
from densitylab.numerics.binning import cells_by_rank, cells_by_width
from densitylab.sample import Sample

MAX_COMPONENTS = 50
_SEARCH_TOLERANCE = 0.03  # enough to rank fits; only the winner runs on to `tolerance`
_COARSE_CELLS = 6  # times the cube root of n
_FINE_CELLS = 3  # times the search's
_MAX_CYCLES = 2000


class Settings(NamedTuple):
    """What defines the mixture estimator. `docs/clustering.md` explains each setting."""

    components: int | None = None
    max_components: int = 9
    starts: int = 3
    tolerance: float = 1e-5
    sd_floor: float = 0.5
    spike_size: float = 10.0
    binned: bool = True
    criterion: str = "bic"
    alpha: float = 0.05
    resamples: int = 199


_DEFAULTS = Settings()


class MixtureFit(NamedTuple):
    parameters: Floats  # rows of weights, means and sds, in standard units, by ascending mean
    converged: bool


def best_mixture(sample: Sample, settings: Settings) -> MixtureFit:
    """The fit under these settings. It is made once per sample, however many methods ask."""
    check_settings(settings)
    if settings not in sample.memo:
        fitter = _Fitter(sample, settings)
        if settings.criterion == "psi":
            sample.memo[settings], sample.memo[settings, "tests"] = fitter.by_psi()
        else:
            sample.memo[settings] = fitter.by_bic(fitter.fewest, fitter.most)
    fit: MixtureFit = sample.memo[settings]
    return fit


def tests_made(sample: Sample, settings: Settings) -> dict[str, Any]:
    """What `info` says about the ψ tests behind `best_mixture`: nothing, if BIC chose."""
    if settings.criterion != "psi":
        return {}
    best_mixture(sample, settings)
    tests: list[Outcome] = sample.memo[settings, "tests"]
    return {
        "tests": [outcome._asdict() for outcome in tests],
        "adequate": tests[-1].p_value > settings.alpha,
    }


def check_settings(settings: Settings) -> None:
    if all(map(operator.is_, settings, _DEFAULTS, strict=True)):  # the usual case
        return
    if settings.components is not None:
        check_count("components", settings.components, 1, MAX_COMPONENTS)
    check_count("max_components", settings.max_components, 1, MAX_COMPONENTS)
    check_count("starts", settings.starts, 1, 3)
    check_number("tolerance", settings.tolerance, 0)
    check_number("sd_floor", settings.sd_floor, 1e-6, 1000)
    check_number("spike_size", settings.spike_size, 0)
    if not isinstance(settings.binned, bool | np.bool_):
        raise InputError(f"binned must be True or False, not {settings.binned!r}")
    if not isinstance(settings.criterion, str) or settings.criterion not in ("bic", "psi"):
        raise InputError(f'criterion must be "bic" or "psi", not {settings.criterion!r}')
    test = check_test(settings.alpha, settings.resamples)
    if settings.criterion != "psi" and test != (_DEFAULTS.alpha, _DEFAULTS.resamples):
        raise InputError('alpha and resamples belong to the ψ test: add criterion="psi"')


def size_range(sample: Sample, settings: Settings, distinct: int) -> tuple[int, int]:
    """The fewest and the most components to try. A search allows one for every three values."""
    fewest = int(settings.components or 1)
    if fewest > distinct:
        raise InputError(f"{fewest} components cannot be fitted to {distinct} distinct values")
    largest = int(settings.components or settings.max_components)
    return fewest, max(fewest, min(largest, int(sample.n / 3)))


class _Fitter:
    """A sample's nodes, and the two ways to choose among the mixtures fitted to them."""

    def __init__(self, sample: Sample, settings: Settings) -> None:
        self.sample, self.settings = sample, settings
        self.step = recording_step(sample.z)
        self.floor = settings.sd_floor * self.step
        self.spike_weight = settings.spike_size / sample.n
        largest = int(settings.components or settings.max_components)
        cells = int(_COARSE_CELLS * max(sample.n, 1000) ** (1 / 3) * max(largest / 9, 1))
        self.coarse, self.fine = self._nodes(cells), self._nodes(_FINE_CELLS * cells)
        self.fewest, self.most = size_range(sample, settings, len(self.fine.z))

    def by_bic(self, fewest: int, most: int) -> MixtureFit:
        n, tolerance, spike_weight = self.sample.n, self.settings.tolerance, self.spike_weight
        loose, starts = max(tolerance, _SEARCH_TOLERANCE) / n, int(self.settings.starts)
        found = search(self.coarse, n, fewest, most, starts, loose, spike_weight)
        polished, _, converged = converge(self.fine, found, tolerance / n, _MAX_CYCLES)
        if has_spike(polished, spike_weight) and not has_spike(found, spike_weight):
            polished, converged = found, False
        return MixtureFit(polished.take(polished[MEAN].argsort(), axis=1), converged)

    def by_psi(self) -> tuple[MixtureFit, list[Outcome]]:
        """The smallest mixture that the test accepts, or BIC's if there is none; and the tests."""
        alpha, resamples, tests = float(self.settings.alpha), int(self.settings.resamples), []
        for size in range(self.fewest, self.most + 1):
            fit = self.by_bic(size, size)
            if size > self.fewest and has_spike(fit.parameters, self.spike_weight):
                continue
            test = psi_test(self.sample, fit.parameters, self.step, self.floor, alpha, resamples)
            tests.append(test)
            if test.p_value > alpha:
                return fit, tests
        return self.by_bic(self.fewest, self.most), tests

    def _nodes(self, cells: int) -> Nodes:
        z, w = self.sample.z, self.sample.w
        binned = self.settings.binned and len(z) > 2 * cells
        starts = cells_by_rank(z, w, cells) if binned else cells_by_width(z, 0.0)
        return floored_nodes(z, w, starts, self.floor, self.sample.n / cells)
