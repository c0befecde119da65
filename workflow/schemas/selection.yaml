type: object
additionalProperties: false
required: [densities, sizes, replications, shard, splits, shapes, training, boosting, folds]
properties:
  # Leaving one density out of training requires at least two densities.
  densities: {$ref: "#/$defs/densities", minItems: 2}
  sizes: {$ref: "#/$defs/sizes"}
  replications: &min_10_replications
    $ref: "#/$defs/replications"
    minimum: 10
    properties: {quick: {minimum: 10}, full: {minimum: 10}}
  shard: {$ref: "#/$defs/shard"}
  splits: &max_100_repeats
    $ref: "#/$defs/replications"
    maximum: 100
    properties: {quick: {maximum: 100}, full: {maximum: 100}}
  folds: *max_100_repeats
  shapes:
    type: object
    additionalProperties: false
    required: [families, replications]
    properties:
      families:
        $ref: "#/$defs/list"
        items: {enum: [normal_mixture, spiked_mixture, other_family]}
      replications: {$ref: "#/$defs/replications"}
  training:
    type: object
    additionalProperties: false
    required: [replications, shape_sizes, shape_replications]
    properties:
      replications: *min_10_replications
      shape_sizes: {$ref: "#/$defs/sizes"}
      shape_replications: {$ref: "#/$defs/replications"}
  boosting:
    type: object
    additionalProperties: false
    required: [trees, leaves, rate]
    properties:
      trees: {$ref: "#/$defs/shard"}
      leaves: {type: integer, minimum: 2, maximum: 1000}
      rate: {type: number, exclusiveMinimum: 0, maximum: 1}
