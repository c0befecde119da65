"""The figure theme and the annotated heatmap, and the imports of the jobs that write LaTeX."""

import os
import subprocess
import sys

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize

from densitylab.utils.source_hash import SOURCE_ROOT
from study.report import theme
from study.report.heatmap import AnnotatedHeatmap


@pytest.fixture(autouse=True)
def restore_rc_params():
    with mpl.rc_context():
        yield


def test_latex_and_style_import_no_plotting_library():
    code = "import sys, study.report.latex, study.report.style; print(*sys.modules)"
    environment = os.environ | {"PYTHONPATH": str(SOURCE_ROOT)}
    modules = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert not {"matplotlib", "seaborn"} & set(modules.split())


def test_heatmap_has_row_zero_at_the_top_and_contrasting_text(tmp_path):
    figure = theme.create_figure(height=1)
    ax = figure.subplots()
    colour_scale = ScalarMappable(Normalize(0, 1), "Blues")
    # The second label is not valid mathematics, so saving fails if it is parsed.
    heatmap = AnnotatedHeatmap(ax, np.array([[0.0], [1.0]]), colour_scale, ["a", r"$\x$"], [50])
    heatmap.annotate_cell(0, 0, "light")
    heatmap.annotate_cell(1, 0, "dark")
    theme.save_figure(figure, tmp_path / "heatmap.pdf")
    assert ax.get_ylim() == (2, 0)
    assert [text.get_color() for text in ax.texts] == ["black", "white"]
    assert [label.get_rotation() for label in ax.get_yticklabels()] == [0, 0]
