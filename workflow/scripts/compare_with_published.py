"""Compare the quick run's means with the published ones."""

from pathlib import Path

from study.engine.jobs import redirect_output, to_paths
from study.report.agreement import write_agreement_report

redirect_output(snakemake.log[0])
write_agreement_report(
    to_paths(snakemake.input.summaries),
    to_paths(snakemake.input.published),
    Path(snakemake.output.report),
)
