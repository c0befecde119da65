leaderboard:
  benchmark: [gaussian, arcsine]
  unseen: [sawtooth]
  sizes: [50, 200]
  methods: [auto, akde]
  peers: [scipy_kde, kde_diffusion]
  ablations: [{method: akde, options: {sensitivity: 0.2}}]
  replications: 3
  shard: 12
  band: {replications: 2, shard: 4}
  real: {columns: [waiting, galaxies], replications: 2, shard: 2}
