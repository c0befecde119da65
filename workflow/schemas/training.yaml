type: object
additionalProperties: false
required: [rounds, round_size, batch, learning_rate, widths, depth, compiled]
properties:
  rounds: {type: integer, minimum: 1}
  round_size: {type: integer, minimum: 128, maximum: 16384}
  batch: {type: integer, minimum: 1, maximum: 128}
  learning_rate: {type: number, exclusiveMinimum: 0, maximum: 0.1}
  widths: {type: array, minItems: 1, maxItems: 6, items: {type: integer, minimum: 4, multipleOf: 4}}
  depth: {type: integer, minimum: 1}
  compiled: {type: boolean}
