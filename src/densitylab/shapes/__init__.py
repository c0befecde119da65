"""Distributions that estimators return, and wrappers that transform or combine them."""
