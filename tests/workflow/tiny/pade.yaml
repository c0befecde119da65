pade:
  densities: [exponential]
  sizes: [100, 50]
  replications: 6
  shard: 6
  sensitivity:
    order: [2, 12]
    mirrored_order: [11]
    shift: [0.1]
    mirrored_shift: [1]
    steepness: [0.5]
    replications: 2
  beyond: {densities: [bimodal], replications: 2}
  validity: {replications: 10}
