"""Log-spline densities, whose logarithm s is a natural cubic spline.

`stepwise` is the entry point. It adds and deletes knots by the tests in `statistics`, and fits each
model with `likelihood`. `basis` defines the representation of s, `density` turns it into a
`Density`, and `gaps` finds samples that must be split before they are fitted.
"""
