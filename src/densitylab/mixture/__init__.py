"""Gaussian mixtures: EM, and the selection of the number of components.

`fitting` is the entry point. It selects the number of components by BIC (`search`, with initial
mixtures from `initialisation`) or by the ψ test (`goodness_of_fit`). Both run `em` on the weighted
nodes that `grouping` makes.
"""
