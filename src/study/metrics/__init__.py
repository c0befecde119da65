"""Measures of an estimate's error against the true density, which several studies share."""
