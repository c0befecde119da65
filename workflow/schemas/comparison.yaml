type: object
additionalProperties: false
required: [densities, sizes, methods, replications, shard, sensitivity, choices, binning]
properties:
  densities: {$ref: "#/$defs/densities"}
  sizes: {$ref: "#/$defs/sizes"}
  methods: {$ref: "#/$defs/methods"}
  replications: {$ref: "#/$defs/replications"}
  shard: {$ref: "#/$defs/shard"}
  sensitivity:
    type: object
    additionalProperties: false
    required: [candidates, densities, sizes, replications]
    properties:
      candidates: {$ref: "#/$defs/list", items: {type: number, minimum: 0, maximum: 1}}
      densities: {$ref: "#/$defs/densities"}
      sizes: {$ref: "#/$defs/sizes"}
      replications: {$ref: "#/$defs/replications"}
  choices: &variants
    type: object
    additionalProperties: false
    required: [replications, shard, variants]
    properties:
      replications: {$ref: "#/$defs/replications"}
      shard: {$ref: "#/$defs/shard"}
      variants: {$ref: "#/$defs/methods", items: {type: object, required: [options]}}
  binning: *variants
