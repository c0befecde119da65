clusters:
  replications: 3
  shard: 6
  level: {densities: [bimodal], sizes: [50], replications: 4, shard: 4}
