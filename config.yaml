# The design of all studies. It is validated against workflow/schemas/ before anything runs.
# A count may be one number, or {quick: ..., full: ...} for `make` and `make full`.
# `shard` is the maximum number of replications, at every size, that one job computes. If a density
# has fewer, a job takes several densities. It never affects a result.

seed: 20270102

# `make verify` recomputes this many blocks of the comparison, and one of each other experiment.
verify: {blocks: 6}

comparison:
  densities: &marron_wand
    - gaussian
    - skewed_unimodal
    - strongly_skewed
    - kurtotic_unimodal
    - outlier
    - bimodal
    - separated_bimodal
    - asymmetric_bimodal
    - trimodal
    - claw
    - double_claw
    - asymmetric_claw
    - asymmetric_double_claw
    - smooth_comb
    - discrete_comb
  sizes: [50, 100, 200, 400, 800, 1600, 3200]
  # A name, or {method: gmm, options: {components: 3}, label: GMM3}.
  methods: [akde, ppde, lsde, wede, cakde, cppde, clsde, cwede]
  replications: {quick: 200, full: 100000}
  shard: {quick: 1600, full: 25000}

  # The pilot experiment that selects AKDE's sensitivity by cross-validation.
  sensitivity:
    candidates: [0.2, 0.4, 0.6, 0.8]
    densities: *marron_wand
    sizes: [50, 200, 800, 3200]
    replications: 50

  # The effect on the MAE of each setting that the source leaves unspecified, on pilot samples.
  choices:
    replications: {quick: 8, full: 500}
    shard: 2500
    variants:
      - {method: akde, options: {sensitivity: 0.5}}
      - {method: ppde, options: {order: 6}}
      - {method: ppde, options: {clip: false}}
      - {method: wede, options: {coarse_width: 2}}
      - {method: wede, options: {coarse_width: 5}}
      - {method: wede, options: {clip: false}}
      - {method: cppde, options: {order: 6}}
      - {method: cakde, options: {starts: 1}}
      - {method: cakde, options: {tolerance: 0.1}}
      - {method: cakde, options: {tolerance: 0.001}}
      - {method: cakde, options: {sd_floor: 0.01}}
      - {method: cakde, options: {sd_floor: 2}}
      - {method: cakde, options: {spike_size: 0}}
      - {method: cakde, options: {spike_size: 20}}
      - {method: cakde, options: {min_cluster: 3}}
      - {method: cakde, options: {min_cluster: 30}}

  # The effect of binning: each method against its version that uses every observation.
  binning:
    replications: {quick: 3, full: 200}
    shard: 1000
    variants:
      - {method: akde, options: {binned: false}}
      - {method: cakde, options: {binned: false}}
      - {method: cppde, options: {binned: false}}
      - {method: clsde, options: {binned: false}}
      - {method: cwede, options: {binned: false}}

# The comparison's densities and sizes, with the ψ test and with other clusterers.
clusters:
  replications: {quick: 2, full: 200}
  shard: 600
  # The rate at which the test rejects the true number of components.
  level:
    densities: [gaussian, kurtotic_unimodal, bimodal, trimodal, claw]
    sizes: [50, 400, 3200]
    replications: {quick: 30, full: 1000}
    shard: 3000

# The coverage of confidence bands.
bands:
  # Gaussian mixtures only: the fitted mixture is given their number of components.
  densities: [galaxies, gaussian, bimodal, asymmetric_bimodal, claw]
  sizes: [82, 400, 3200]
  formulas:  # the delta method, and the histogram's bands
    replications: {quick: 120, full: 2500}
    shard: 5000
  resampling:  # the mixture's bootstrap bands
    replications: {quick: 20, full: 500}
    shard: 500
    resamples: {quick: 99, full: 199}
  defaults:  # every kind of band of each method, with the method's default options
    densities: [gaussian, strongly_skewed, claw]
    sizes: [100, 1000]
    methods: [akde, ppde, lsde, wede, cakde, cppde, clsde, cwede, kde, gmm, histogram, qhbs,
              spline, pade1, pade2, selector, neural, auto]
    replications: {quick: 3, full: 100}
    shard: 25
    resamples: {quick: 39, full: 199}

leaderboard:
  benchmark: [gaussian, skewed_unimodal, strongly_skewed, kurtotic_unimodal, outlier, bimodal,
              separated_bimodal, asymmetric_bimodal, trimodal, claw, double_claw, asymmetric_claw,
              asymmetric_double_claw, smooth_comb, discrete_comb,
              exponential, uniform, lognormal, gamma, beta, t3, laplace, arcsine]
  # Shapes outside the training prior of `auto` and `neural`, fixed before the network was trained.
  unseen: [gumbel, weibull, pareto, inverse_gaussian, marchenko_pastur, fejer, normal_product,
           cusp, chirp, sawtooth]
  sizes: [50, 200, 800, 3200]
  # Any of these lists may name a file in src/study/methods/; see docs/extending.md.
  methods: [auto, neural, selector, kde, gmm, akde, ppde, lsde, wede, cakde, cppde, clsde, cwede,
            qhbs, pade1, pade2, spline, histogram]
  peers: [scipy_kde, statsmodels_kde, kdepy_isj, kde_diffusion, arviz_adaptive, getdist,
          sklearn_gmm_bic]
  slow_peers: {quick: [], full: [r_mclust, r_logspline, r_gss, r_density_sj]}
  # Compared with auto in a separate table, such as {method: auto, options: {...}, label: ...}.
  ablations:
    - {method: auto, options: {experts: [gmm]}, label: without the log-spline}
    - {method: auto, options: {experts: [lsde]}, label: without the mixture}
    - neural
    - gmm
    - lsde
  replications: {quick: 3, full: 100}
  shard: {quick: 51, full: 200}
  band:
    replications: {quick: 4, full: 100}
    shard: 2500
  real:
    columns: [eruptions, waiting, galaxies, petals, proline, area, area_error, bmi, progression,
              income, nile, sunspots, strikes, inflation, investment, age]
    replications: {quick: 2, full: 10}  # repetitions of five-fold cross-validation
    shard: 10

pade:
  densities: [mixture, beta, gamma, exponential]
  sizes: [300, 100, 50]
  baselines:  # pade1 and pade2 are always run
    - {method: kde, options: {bandwidth: silverman}, label: kde}
    - akde
    - {method: gmm, options: {components: 3}, label: gmm}
    - qhbs
  replications: {quick: 120, full: 10000}
  shard: 10000

  # The interpretation closest to the source's worked example: one high order and a steep blend.
  literal: {order: 10, mirrored_shift: 0.1, steepness: 10}

  # One setting changed at a time, on pilot samples. An order D is [D-1/D] on both sides, and a
  # mirrored order D is [D-3/D].
  sensitivity:
    order: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
    mirrored_order: [4, 6, 8, 10, 11, 12]
    shift: [0.02, 0.1, 0.3, 1, 3]
    mirrored_shift: [0.1, 0.3, 1, 2, 5]
    steepness: [0.1, 0.5, 1, 3, 10, 100]
    replications: {quick: 10, full: 500}
    shard: 2000

  # The source's future work: heavy tails, several modes and outliers.
  beyond:
    densities: [gamma, t3, lognormal, bimodal, separated_bimodal, claw]
    size: 100
    outliers: 0.02
    fence: 3
    replications: {quick: 50, full: 2000}
    shard: 12000

  # Fits that are checked for NaN, negative values and growing tails: two for each sample and size.
  validity:
    replications: {quick: 500, full: 20000}
    shard: 20000

selection:
  # The labelled set, and the number of times that it is split 7:3.
  densities: *marron_wand
  sizes: [50, 100, 200, 400, 800, 1600, 3200]
  replications: {quick: 30, full: 100}
  shard: 4500
  splits: {quick: 2, full: 30}
  # Random densities, a new one for each sample, on which every selector is tested too.
  shapes:
    families: [normal_mixture, spiked_mixture, other_family]
    replications: {quick: 30, full: 500}

  # The boosted selector is trained on pilot samples of both kinds. `snakemake selector` installs
  # the full run's model in the library.
  training:
    replications: {quick: 40, full: 300}
    shape_sizes: [12, 25, 50, 100, 200, 400, 800, 1600, 3200, 20000]
    shape_replications: {quick: 60, full: 700}
  boosting: {trees: {quick: 40, full: 200}, leaves: 64, rate: 0.1}
  # The number of groups of densities. Every selector is retrained with each group held out.
  folds: {quick: 2, full: 15}

# Three normal components of equal weight, 5 sd apart, with 900 points; then one factor at a time.
separation:
  replications: {quick: 6, full: 200}
  shard: 200
  factors:
    distance: {levels: [30, 40, 50, 60, 70], also: [em-bic]}  # in tenths of an sd
    weight: {levels: [34, 60, 80, 90]}  # of the largest component, in percent
    correlation: {levels: [0, 60, 90, 99]}  # in percent
    scale: {levels: [1, 3, 10, 1000000], also: [kmeans-scaled, svm-scaled]}  # of the second axis
    outliers: {levels: [0, 1, 5, 20]}  # percent of the points
    size: {levels: [90, 300, 900, 9000]}
    # These two have that many components, 6 sd apart, with 1,000 points each. In `settings`, every
    # method's initialisation or tuning is drawn at random; its levels must be among those of
    # `components`.
    components: {levels: [2, 3, 4, 5], also: [em-bic]}
    settings: {levels: [4]}
    moons: {levels: [500, 2000]}  # points
    rings: {levels: [500, 2000]}
  # Single clouds, for the rate of false splits.
  clouds:
    shapes: [normal, uniform, cauchy, line]
    sizes: [30, 300, 3000, 30000]
    replications: {quick: 25, full: 1000}

# The network behind `neural` and `auto`. Ordinary runs use the library's weights; `make network`
# trains new ones, on rounds * round_size samples from the prior.
training:
  rounds: 92
  round_size: 8192
  batch: 128
  learning_rate: 0.003
  widths: [32, 48, 80]
  depth: 3
  compiled: true  # torch.compile; turn it off without a C++ compiler
