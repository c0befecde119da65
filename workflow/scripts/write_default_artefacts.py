"""Plot the default estimator's examples, and write the macros that describe its network."""

from pathlib import Path

import pandas as pd

from study.default.figures import plot_examples
from study.default.latex_macros import write_default_macros
from study.engine.jobs import redirect_output
from study.report.theme import save_figure

redirect_output(snakemake.log[0])
save_figure(plot_examples(pd.read_csv(snakemake.input.examples)), Path(snakemake.output.figure))
write_default_macros(
    Path(snakemake.output.macros), Path(snakemake.input.history), Path(snakemake.input.model)
)
