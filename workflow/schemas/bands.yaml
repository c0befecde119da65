type: object
additionalProperties: false
required: [densities, sizes, formulas, resampling, defaults]
properties:
  densities: {$ref: "#/$defs/densities"}
  sizes: {$ref: "#/$defs/sizes"}
  formulas:
    type: object
    additionalProperties: false
    required: [replications, shard]
    properties: &run_size
      replications: {$ref: "#/$defs/replications"}
      shard: {$ref: "#/$defs/shard"}
  resampling:
    type: object
    additionalProperties: false
    required: [replications, shard, resamples]
    properties: &resampling_run_size
      <<: *run_size
      resamples:
        $ref: "#/$defs/per_run"
        <<: &resample_limits {minimum: 39, maximum: 100000}
        properties: {quick: *resample_limits, full: *resample_limits}
  defaults:
    type: object
    additionalProperties: false
    required: [densities, sizes, methods, replications, shard, resamples]
    properties:
      <<: *resampling_run_size
      densities: {$ref: "#/$defs/densities"}
      sizes: {$ref: "#/$defs/sizes"}
      methods: {$ref: "#/$defs/methods", items: {type: string}}
