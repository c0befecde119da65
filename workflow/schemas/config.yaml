# The top level of config.yaml. Every other file here describes the section that it is named for,
# and may use these definitions.
type: object
additionalProperties: false
required: [seed]
properties:
  seed: {type: integer, minimum: 0}
  studies:
    description: The studies to run. The paper takes the others as published.
    $ref: "#/$defs/list"
    items: {enum: [comparison, clusters, bands, leaderboard, pade, selection, separation]}
  reuse_peers:
    description: Whether the peers' published scores are used where their keys still match.
    type: boolean
  publish_smaller:
    description: Whether a run may replace a larger published one.
    type: boolean
  verify:
    type: object
    additionalProperties: false
    properties:
      blocks: {description: The number of blocks in the comparison., type: integer, minimum: 1}
      seed: {description: The seed for the choice of blocks., type: integer, minimum: 0}
      experiments:
        description: The experiments to check.
        $ref: "#/$defs/list"
        items: {type: string}

$defs:
  per_run:
    description: One number, or one for each run.
    type: [integer, object]
    required: [quick, full]
    additionalProperties: false
    properties: {quick: {type: integer}, full: {type: integer}}
  replications:
    $ref: "#/$defs/per_run"
    <<: &replication_limits {minimum: 2, maximum: 10000000}
    properties: {quick: *replication_limits, full: *replication_limits}
  shard:
    $ref: "#/$defs/per_run"
    minimum: 1
    properties: {quick: {minimum: 1}, full: {minimum: 1}}
  list: {type: array, minItems: 1, uniqueItems: true}
  densities:
    $ref: "#/$defs/list"
    items: {type: string, format: density}
  sizes:
    $ref: "#/$defs/list"
    items: {type: integer, minimum: 10, maximum: 10000000}
  method:
    type: [string, object]
    format: method
    required: [method]
    additionalProperties: false
    properties:
      method: {type: string}
      options: {type: object}
      label: {type: string, pattern: "^[A-Za-z].*$", not: {enum: [NA, NaN, nan, None, "null", "NULL"]}}
  methods:
    $ref: "#/$defs/list"
    items: {$ref: "#/$defs/method"}
