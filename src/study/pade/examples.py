"""The fits to single samples that Figures 1 to 3 and 5 to 9 of the source paper show."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from densitylab.core.density import Density
from densitylab.shapes.normal_mixture import NormalMixture
from densitylab.utils.typing import Floats
from study.configuration import Config
from study.densities import get_true_density
from study.engine.design import Method
from study.engine.seeds import make_rng
from study.engine.summaries import write_csv
from study.pade.design import build_readings
from study.pade.labels import BEST_READING, ONE_POINT, TWO_SIDED
from study.pade.trials import fit_method

_GRID_POINT_COUNT = 241
_SPLICE_STEEPNESS = 1e6  # A sigmoid of this steepness is effectively a step function.


class _Example(NamedTuple):
    """A sample `x`, and named curves that are evaluated on `grid`."""

    name: str
    x: Floats
    grid: Floats
    curves: dict[str, Floats]

    def to_frame(self) -> pd.DataFrame:
        """Convert the curves to a table with a row per grid point and a column per curve."""
        return pd.DataFrame({"example": self.name, "n": len(self.x), "x": self.grid, **self.curves})


def write_pade_examples(curves_path: Path, settings_path: Path, config: Config) -> None:
    """Write the curves of every example to `curves_path`, and `config` to `settings_path`."""
    readings = build_readings(config["pade"])
    best_methods = readings[BEST_READING]
    examples = [
        *_fit_normal_examples(config["seed"], readings["literal"][-2:], best_methods[-2:]),
        *_fit_table_examples(config, best_methods),
    ]
    write_csv(pd.concat([example.to_frame() for example in examples]), curves_path)
    settings_path.write_text(json.dumps(config, indent=1) + "\n", "utf-8")


def _fit_normal_examples(
    seed: int, literal_methods: list[Method], best_methods: list[Method]
) -> Iterator[_Example]:
    """Fit both Padé estimators, under two readings, to the normal samples of Figures 1 to 5."""
    methods = {method.label: method for method in best_methods}
    methods |= {f"literal {method.label}": method for method in literal_methods}

    def fit_normal_example(name: str, n: int, mean: float, sd: float) -> _Example:
        grid = mean + np.linspace(-50, 50, _GRID_POINT_COUNT) * sd / 15
        return _fit_example(seed, name, n, NormalMixture([1], [mean], [sd]), grid, methods)

    yield fit_normal_example("distortion", 300, 50, 15)

    sides = fit_normal_example("sides", 200, 50, 10)
    options = literal_methods[1].options
    mirrored_options = {"order": options["mirrored_order"], "shift": options["mirrored_shift"]}
    spliced_options = {**options, "steepness": _SPLICE_STEEPNESS}
    sides.curves["mirrored"] = fit_method(-sides.x, ONE_POINT, mirrored_options).pdf(-sides.grid)
    sides.curves["spliced"] = fit_method(sides.x, TWO_SIDED, spliced_options).pdf(sides.grid)
    yield sides

    yield fit_normal_example("negative", 500, 0, math.sqrt(20))


def _fit_table_examples(config: Config, methods: list[Method]) -> Iterator[_Example]:
    """Fit `methods` to the sample of each single-sample table."""
    methods_by_label = {method.label: method for method in methods}
    for name in config["pade"]["densities"]:
        true_density = get_true_density(name)
        lower, upper = true_density.ppf([0.003, 0.997])
        margin = 0.08 * (upper - lower)
        grid = np.linspace(lower - margin, upper + margin, _GRID_POINT_COUNT)
        for n in config["pade"]["sizes"]:
            yield _fit_example(config["seed"], name, n, true_density, grid, methods_by_label)


def _fit_example(
    seed: int, name: str, n: int, true_density: Density, grid: Floats, methods: dict[str, Method]
) -> _Example:
    """Draw replication 0 of `name`, and fit `methods`, whose keys become the curves' names."""
    x = true_density.sample(n, make_rng(seed, name, n, 0))
    curves = {"truth": true_density.pdf(grid)}
    for curve_name, method in methods.items():
        curves[curve_name] = fit_method(x, method.name, method.options).pdf(grid)
    return _Example(name, x, grid, curves)
