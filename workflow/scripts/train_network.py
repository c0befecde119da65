"""Train the network, resuming from its checkpoint if there is one."""

from pathlib import Path

from study.engine.jobs import redirect_output
from study.training.train import train_network

redirect_output(snakemake.log[0])
train_network(
    Path(snakemake.output.state),
    Path(snakemake.output.history),
    Path(snakemake.params.checkpoint),
    snakemake.params.seed,
    **snakemake.params.hyperparameters,
)
