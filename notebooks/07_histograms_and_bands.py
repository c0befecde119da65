# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Histograms and confidence bands
#
# A histogram with bins of width $h$ estimates the density in bin $j$ by $\hat p_j / h$, where
# $\hat p_j$ is the proportion of the sample in that bin. Wide bins hide real features, and narrow
# bins show noise. The data here are 272 waiting times between eruptions of the Old Faithful geyser.

# %%
import math

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import densitylab as dl
from densitylab import datasets
from study import api

waiting_times = datasets.old_faithful()["waiting"]
grid = np.linspace(40, 100, 1201)
_, axes = plt.subplots(1, 3, figsize=(10, 2.6), sharey=True, layout="constrained")
for ax, bin_count in zip(axes, (10, 50, 80), strict=True):
    ax.fill_between(grid, dl.fit(waiting_times, "histogram", bins=bin_count).pdf(grid))
    ax.set(title=f"{bin_count} bins", xlabel="waiting time (min)")

# %% [markdown]
# ## Selecting the bin width
#
# The integrated squared error is $\int \hat f^2 - 2 \int \hat f f$, plus a constant. Leave-one-out
# cross-validation estimates the second integral by evaluating, at each observation, the histogram
# of the other observations. Removing an observation only decreases the count of its own bin by one,
# so the estimated risk has a closed form:
#
# $$J(h) = \frac{2 - (n + 1) \sum_j \hat p_j^2}{(n - 1)\, h}.$$
#
# These times are rounded to whole minutes. Once the bins are narrower than a minute, the sum no
# longer changes, and $J$ decreases without bound as $h$ approaches zero. The library therefore
# detects the rounding step, and considers only bin widths that are multiples of it.

# %%
n, minimum, maximum = len(waiting_times), waiting_times.min(), waiting_times.max()


def compute_risk(edges):
    """Compute J(h) for the equally spaced bin `edges`."""
    proportions = np.histogram(waiting_times, edges)[0] / n
    return (2 - (n + 1) * np.sum(proportions**2)) / ((n - 1) * (edges[1] - edges[0]))


def make_rounded_edges(width):
    """Make edges that are `width` minutes apart, lie between whole minutes, and cover the data."""
    value_count = maximum - minimum + 1
    bin_count = math.ceil(value_count / width)
    margin = (bin_count * width - value_count) // 2
    return minimum - 0.5 - margin + width * np.arange(bin_count + 1)


bin_counts, rounded_widths = np.arange(1, 201), [1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 14, 18, 27, 54]
risks = [compute_risk(np.linspace(minimum, maximum, count + 1)) for count in bin_counts]
rounded_risks = [compute_risk(make_rounded_edges(width)) for width in rounded_widths]

_, ax = plt.subplots(figsize=(6, 3), layout="constrained")
ax.plot((maximum - minimum) / bin_counts, risks, color="grey", label="any width")
ax.plot(rounded_widths, rounded_risks, marker="o", label="whole minutes")
ax.set(xscale="log", xlabel="bin width h (min)", ylabel="J(h)", ylim=(-0.04, -0.015))
ax.legend()

histogram = dl.fit(waiting_times, "histogram")
{key: round(histogram.info[key], 4) for key in ("step", "bins", "width", "risk")}

# %% [markdown]
# ## A confidence band for the histogram
#
# The count in a bin is binomial, so the height of the bin has the standard error
# $\sqrt{\hat f (1 - \hat f h) / (n h)}$. This example comes from a blog post whose formula omits
# the $h$ in the denominator. A change of units reveals the error. The table shows the width of the
# 95% band divided by the estimate, a ratio that should not depend on the units.

# %%
relative_widths = {}
for unit, factor in {"seconds": 60, "minutes": 1, "hours": 1 / 60}.items():
    estimate, t = dl.fit(factor * waiting_times, "histogram", bins=50), factor * 80.5
    f, h = estimate.pdf(t), estimate.info["width"]
    half_width = 1.96 * np.sqrt(f * (1 - f * h) / n)
    bands = {
        "blog post": (max(f - half_width, 0), f + half_width),
        "corrected": estimate.band(t, kind="wald"),
    }
    relative_widths[unit] = {name: (upper - lower) / f for name, (lower, upper) in bands.items()}
pd.DataFrame(relative_widths).round(2)

# %% [markdown]
# ## Confidence bands for a mixture
#
# The covariance of the estimated parameters of a Gaussian mixture is approximately the inverse of
# the observed information $I$. The delta method then gives the variance of the density estimate,
# $s^2 = \nabla \hat f^\top I^{-1} \nabla \hat f$. For the velocities of 82 galaxies, the band
# $\hat f \pm 1.96 s$ extends below zero. The same construction on the log scale,
# $\hat f e^{\pm 1.96 s / \hat f}$, is always positive. However, its upper limit becomes very large
# in the tails of the small components, whose standard deviations are poorly estimated.

# %%
mixture = dl.fit(datasets.galaxies(), "gmm", components=3)
grid = np.linspace(6600, 36800, 500)
_, axes = plt.subplots(1, 3, figsize=(10, 2.8), sharey=True, layout="constrained")
for ax, kind in zip(axes, ("delta", "log-delta", "bootstrap"), strict=True):
    ax.fill_between(grid, *mixture.band(grid, kind=kind), alpha=0.4)
    ax.plot(grid, mixture.pdf(grid), color="black")
    ax.set(title=kind, xlabel="velocity (km/s)", ylim=(-5e-5, 4.5e-4))
    ax.set_xticks([10000, 20000, 30000])

# %% [markdown]
# ## A confidence band for any estimator
#
# Refitting an estimator to bootstrap resamples shows its variance. It does not show its bias,
# because every refit has about the same bias. The data themselves carry information about the bias.
# If $\hat F$ is the estimate's distribution function and $g$ is the density of $\hat F(X)$, then
#
# $$f(x) = \hat f(x)\, g(\hat F(x))$$
#
# holds exactly. The `bootstrap` band widens the `percentile` band by a confidence interval for $g$.
# In the figure, an adaptive kernel estimate oversmooths the claw density. The `percentile` band
# misses the modes, and the `bootstrap` band covers them.

# %%
true_density, grid = api.get_true_density("claw"), np.linspace(-2.5, 2.5, 400)
true_pdf_values = true_density.pdf(grid)
estimate = dl.fit(true_density.sample(2000, seed=1), "akde")
_, axes = plt.subplots(1, 2, figsize=(10, 3), sharey=True, layout="constrained")
for ax, kind in zip(axes, ("percentile", "bootstrap"), strict=True):
    lower, upper = estimate.band(grid, kind=kind)
    ax.fill_between(grid, lower, upper, alpha=0.4)
    ax.plot(grid, estimate.pdf(grid), label="estimate")
    ax.plot(grid, true_pdf_values, color="black", linewidth=0.8, label="true density")
    is_covered = (lower <= true_pdf_values) & (true_pdf_values <= upper)
    ax.set_title(f"{kind}: covers {is_covered.mean():.0%} of the grid")
_ = ax.legend()

# %% [markdown]
# ## Results of the study
#
# Coverage is a property of repeated samples. The table shows the proportion of samples in which a
# 95% band contained the true density, averaged over the quantiles of that density. The rows with
# `post` use the blog post's formula. In the rows with `means`, a histogram's band is compared with
# the mean of the true density over each bin.

# %%
summary = api.read_summary("bands")
coverage = summary.query("metric == 'coverage'")
coverage.pivot_table("mean", index="method", columns=["density", "n"], sort=False).round(2)

# %% [markdown]
# The delta bands exist only if the Hessian of the log-likelihood is not singular. The next table
# shows the proportion of samples in which it was singular.

# %%
singular_rates = summary.query("metric == 'singular' and method == 'gmm delta'")
singular_rates.pivot_table("mean", index="density", columns="n", sort=False)

# %% [markdown]
# The last table is for every method with its default options. For each kind of band, it shows the
# lowest coverage over the densities and sample sizes.

# %%
default_coverage = api.read_summary("band_defaults").query("metric == 'coverage'")
default_coverage[["method", "kind"]] = default_coverage["method"].str.split(expand=True)
default_coverage.pivot_table("mean", index="method", columns="kind", aggfunc="min").round(2)
