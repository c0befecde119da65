"""The trained network behind the methods `auto` and `neural`: its input, inference and output.

`grid` bins the sample, `features` and `experts` compute the network's input for each bin, and
`trained` runs the model. `estimate` turns its output into a density with a confidence band, using
`boundary` next to a bound. `stacking` refines that density for very large samples.
"""
