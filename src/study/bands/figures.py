"""The writer of all the band study's figures."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from study.bands import coverage_figures, example_figures
from study.report import theme


def write_band_figures(
    curves_path: Path, pointwise_path: Path, output_paths: Mapping[str, Path]
) -> None:
    """Plot band_examples.csv and bands_along.csv. `output_paths` maps figure names to paths."""
    curves = dict(iter(pd.read_csv(curves_path).groupby("curve")))
    pointwise = pd.read_csv(pointwise_path)
    figures = {
        "introduction": example_figures.plot_introduction(curves),
        "faithful": example_figures.plot_faithful(curves),
        "galaxies": example_figures.plot_galaxies(curves),
        "coverage": coverage_figures.plot_first_density_coverage(pointwise),
        "mixtures": coverage_figures.plot_mixture_coverage(pointwise),
        "histograms": coverage_figures.plot_histogram_coverage(pointwise),
    }
    for name, figure in figures.items():
        theme.save_figure(figure, output_paths[name])
