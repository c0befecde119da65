"""Four estimators, with and without clustering, on the Marron-Wand densities.

The study replicates Ruzgas et al. (2025), which its modules call the source.

=============  ================================================================================
design         The experiments, built from config.yaml.
trials         The work that all methods share on one sample.
summaries      The summaries of the shards that are specific to this study.
analysis       Statistics derived from the summaries, for figures, tables and macros.
claims         The source's claims, expressed with the tests in `checks`.
figures        The figures over the whole design. Its docstring says how to add one.
heatmaps       The figure for each density.
tables         The paper's tables.
latex_macros   The numbers in the paper's text.
samples        The published samples and errors, for paired comparisons with other estimators.
=============  ================================================================================
"""
