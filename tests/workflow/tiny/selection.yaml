selection:
  densities: [gaussian, discrete_comb]
  sizes: [50, 200]
  replications: 10
  splits: 2
  shapes: {families: [other_family], replications: 4}
  training: {replications: 20, shape_sizes: [50], shape_replications: 10}
  boosting: {trees: 5}
