type: object
additionalProperties: false
required: [replications, shard, level]
properties:
  replications: {$ref: "#/$defs/replications"}
  shard: {$ref: "#/$defs/shard"}
  level:
    type: object
    additionalProperties: false
    required: [densities, sizes, replications, shard]
    properties:
      densities: {$ref: "#/$defs/densities"}
      sizes: {$ref: "#/$defs/sizes"}
      replications: {$ref: "#/$defs/replications"}
      shard: {$ref: "#/$defs/shard"}
