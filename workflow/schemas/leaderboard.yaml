type: object
additionalProperties: false
required:
  [benchmark, unseen, sizes, methods, peers, slow_peers, ablations, replications, shard, band, real]
properties:
  benchmark: {$ref: "#/$defs/densities"}
  unseen: {$ref: "#/$defs/densities"}
  sizes: {$ref: "#/$defs/sizes"}
  methods:
    description: Must contain auto, whose error is the denominator of every ratio.
    $ref: "#/$defs/methods"
    contains: {const: auto}
  peers: {$ref: "#/$defs/methods"}
  ablations: &optional_methods {type: array, uniqueItems: true, items: {$ref: "#/$defs/method"}}
  slow_peers:
    type: object
    additionalProperties: false
    required: [quick, full]
    properties: {quick: *optional_methods, full: *optional_methods}
  replications: {$ref: "#/$defs/replications"}
  shard: {$ref: "#/$defs/shard"}
  band:
    type: object
    additionalProperties: false
    required: [replications, shard]
    properties:
      replications: {$ref: "#/$defs/replications"}
      shard: {$ref: "#/$defs/shard"}
  real:
    type: object
    additionalProperties: false
    required: [columns, replications, shard]
    properties:
      columns: {$ref: "#/$defs/list", items: {type: string}}
      replications: {$ref: "#/$defs/replications"}
      shard: {$ref: "#/$defs/shard"}
