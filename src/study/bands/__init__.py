"""The band study: histograms, and the coverage of confidence bands.

It replicates two blog posts. The *histogram post* is Mohith, "Density Function Estimation" (2025).
The *mixture post* is BioStatMatt, "Delta Method Confidence Bands for Gaussian Mixture Density (Can
Behave Badly)" (2015). The band kind ``post`` is the histogram post's; see `uncorrected_wald`.
"""
