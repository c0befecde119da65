"""Comparison of methods on real data, by cross-validated log scores."""
