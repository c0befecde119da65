type: object
additionalProperties: false
required: [densities, sizes, baselines, replications, shard, literal, sensitivity, beyond, validity]
properties:
  densities: {$ref: "#/$defs/densities"}
  sizes: {$ref: "#/$defs/sizes"}
  baselines: {$ref: "#/$defs/methods"}
  replications: {$ref: "#/$defs/replications"}
  shard: {$ref: "#/$defs/shard"}
  literal:
    type: object
    additionalProperties: false
    required: [order, mirrored_shift, steepness]
    properties:
      order: &order {type: integer, minimum: 1, maximum: 12}
      mirrored_shift: &shift {type: number, exclusiveMinimum: 0, maximum: 10}
      steepness: &steepness {type: number, minimum: 0.001, maximum: 1000000}
  sensitivity:
    type: object
    additionalProperties: false
    required: [order, mirrored_order, shift, mirrored_shift, steepness, replications, shard]
    properties:
      order: {$ref: "#/$defs/list", items: *order}
      mirrored_order: {$ref: "#/$defs/list", items: {<<: *order, minimum: 3}}
      shift: {$ref: "#/$defs/list", items: *shift}
      mirrored_shift: {$ref: "#/$defs/list", items: *shift}
      steepness: {$ref: "#/$defs/list", items: *steepness}
      replications: {$ref: "#/$defs/replications"}
      shard: {$ref: "#/$defs/shard"}
  beyond:
    type: object
    additionalProperties: false
    required: [densities, size, outliers, fence, replications, shard]
    properties:
      densities: {$ref: "#/$defs/densities"}
      size: {type: integer, minimum: 10, maximum: 10000000}
      outliers: {type: number, exclusiveMinimum: 0, maximum: 0.5}
      fence: {type: number, minimum: 0, maximum: 1000000}
      replications: {$ref: "#/$defs/replications"}
      shard: {$ref: "#/$defs/shard"}
  validity:
    type: object
    additionalProperties: false
    required: [replications, shard]
    properties:
      replications: {$ref: "#/$defs/replications"}
      shard: {$ref: "#/$defs/shard"}
