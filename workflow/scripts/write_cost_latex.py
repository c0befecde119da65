"""Write the paper's macros on the cost of the simulations."""

from pathlib import Path

from study.engine.jobs import redirect_output
from study.report.cost import write_cost_macros

redirect_output(snakemake.log[0])
write_cost_macros(Path(snakemake.input.provenance), Path(snakemake.output.results))
