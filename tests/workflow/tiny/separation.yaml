separation:
  replications: 2
  shard: 2
  factors:
    distance: {levels: [50]}
    weight: {levels: [80]}
    correlation: {levels: [90]}
    scale: {levels: [1, 1000000]}
    outliers: {levels: [0, 5], also: []}
    size: {levels: [90, 300], also: []}
    components: {levels: [2]}
    settings: {levels: [2]}
    moons: {levels: [300]}
    rings: {levels: [300]}
  clouds: {shapes: [normal], sizes: [50], replications: 2}
