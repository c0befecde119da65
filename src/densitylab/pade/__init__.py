"""Densities from moments, by inverting a Padé approximant of the Laplace transform.

The order [L/D] has a numerator of degree L and a denominator of degree D. `moments` computes the
series of the transform, `approximant` fits the rational function to it, `inverse` tabulates the
inverse transform, and `density` clips and normalises the result. `orders` selects a valid order,
and `sides` applies these steps to a sample.
"""
