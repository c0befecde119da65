"""The writer of all the Padé study's figures."""

from pathlib import Path

import pandas as pd

from study.pade import example_figures, schematic, summary_figures
from study.report import theme


def write_pade_figures(
    curves_path: Path, quantiles_path: Path, sensitivity_path: Path, output_directory: Path
) -> None:
    """Plot pade_curves.csv, pade_placed.csv and pade_sensitivity.csv into `output_directory`."""
    examples = dict(iter(pd.read_csv(curves_path).groupby("example", sort=False)))
    sides = examples.pop("sides")
    figures = {
        "distortion": example_figures.plot_one_point_fits(examples.pop("distortion")),
        "sides": example_figures.plot_sides(sides),
        "blend": example_figures.plot_two_sided_fits(sides),
        "schematic": schematic.plot_schematic(),
        "negative": example_figures.plot_two_sided_fits(examples.pop("negative")),
        "placed": summary_figures.plot_reference_values(pd.read_csv(quantiles_path)),
        "sensitivity": summary_figures.plot_sensitivity(pd.read_csv(sensitivity_path)),
    }
    for density, curves in examples.items():
        figures[f"example-{density}"] = example_figures.plot_all_methods(curves)
    for name, figure in figures.items():
        theme.save_figure(figure, output_directory / f"{name}.pdf")
