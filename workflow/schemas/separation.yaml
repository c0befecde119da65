type: object
additionalProperties: false
required: [replications, shard, factors, clouds]
properties:
  replications: {$ref: "#/$defs/replications"}
  shard: {$ref: "#/$defs/shard"}
  factors:
    type: object
    required:
      [distance, weight, correlation, scale, outliers, size, components, settings, moons, rings]
    maxProperties: 10
    additionalProperties:
      type: object
      additionalProperties: false
      required: [levels]
      properties:
        levels: {$ref: "#/$defs/list", items: {type: integer, minimum: 0}}
        also: {type: array, uniqueItems: true, items: {enum: [em-bic, kmeans-scaled, svm-scaled]}}
    allOf:
      - properties:
          distance: {properties: {levels: {items: {minimum: 1}}}}
          weight: {properties: {levels: {items: {minimum: 34, maximum: 98}}}}
          correlation: {properties: {levels: {items: {maximum: 99}}}}
          scale: {properties: {levels: {minItems: 2, items: {minimum: 1}}}}
          outliers: {properties: {levels: {minItems: 2, items: {maximum: 50}}}}
          size: {properties: {levels: {minItems: 2, items: &size {minimum: 30, maximum: 100000}}}}
          components: &counts {properties: {levels: {items: {minimum: 2, maximum: 20}}}}
          settings: *counts
          moons: {properties: {levels: {items: *size}}}
          rings: {properties: {levels: {items: *size}}}
  clouds:
    type: object
    additionalProperties: false
    required: [shapes, sizes, replications]
    properties:
      shapes: {$ref: "#/$defs/list", items: {enum: [normal, uniform, cauchy, line]}}
      sizes: {$ref: "#/$defs/sizes"}
      replications: {$ref: "#/$defs/replications"}
