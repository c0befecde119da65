# Every file in this directory overrides config.yaml, so that the real workflow runs quickly.
comparison:
  densities: [gaussian, discrete_comb]
  sizes: [50, 200]
  replications: 8
  shard: 16
  sensitivity: {densities: [bimodal], sizes: [50], replications: 4}
  choices: {replications: 2, shard: 4}
  binning: {replications: 2, shard: 4}
