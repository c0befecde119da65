bands:
  densities: [galaxies]
  sizes: [82, 200]
  formulas: {replications: 8}
  resampling: {replications: 4, resamples: 39}
  defaults:
    densities: [claw]
    sizes: [100]
    methods: [akde, gmm, histogram]
    replications: 3
    resamples: 39
