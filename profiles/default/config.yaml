cores: all
rerun-incomplete: true
show-failed-logs: true
scheduler: greedy
# Snakemake's own lock outlives a killed run. The Snakefile takes one that does not.
nolock: true
quiet: [host, reason]  # not `rules`, which would also hide the errors of failed jobs

# The rules that need more than a cluster profile's defaults. Runtimes are in minutes, with room for
# a slow node. Memory includes the 500 MB of the Snakemake processes that run a job on a cluster.
set-resources:
  simulate: {runtime: 120}
  evaluate_reference_classifiers: {runtime: 120}
  evaluate_selector: {runtime: 120}
  train_selector: {runtime: 120}
  development: {runtime: 120}
  train_network: {mem_mb: 4500, runtime: 240}
  export_network: {mem_mb: 4500}
