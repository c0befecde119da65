"""The choice of estimators' options, and the measurement of their effects.

`design` defines the pilot experiment that cross-validates AKDE's sensitivity, `trials` runs it, and
`sensitivity` writes the best candidate to the options file that other experiments read.
`variants` compares a method under changed options with its default.
"""
