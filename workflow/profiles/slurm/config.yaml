# make full ARGS="--profile workflow/profiles/slurm"
executor: slurm
jobs: 200
latency-wait: 60
retries: 1
# Add slurm_account and slurm_partition here if your cluster needs them. profiles/default/ raises
# these for the longer rules.
default-resources:
  mem_mb: 1600  # 1,000 for the job, and 500 for the Snakemake processes around it, with a margin
  runtime: 20
