"""Check the published results against one another and against the code."""

import logging

from study.engine.jobs import to_paths
from study.verification.verify import verify_published_run

# The outcome is this rule's only product, so it goes to the terminal as well as to the log.
log_file = logging.FileHandler(snakemake.log[0], "w")
logging.basicConfig(format="%(message)s", handlers=[log_file, logging.StreamHandler()])
logging.getLogger("study").setLevel(logging.INFO)
verify_published_run(
    to_paths(snakemake.input.generated), snakemake.params.run_configs, **snakemake.params.options
)
