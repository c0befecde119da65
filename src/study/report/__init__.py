"""Turns summaries into the paper: the figure theme, LaTeX output, provenance and publishing."""
