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
# # Your own estimator
#
# To enter the studies, an estimator needs only one function, which takes the observations and
# returns the pdf. This notebook writes such a function, evaluates it as the leaderboard would, and
# compares it with the published results.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

from study import api
from study.curve import proportional_to

# %% [markdown]
# ## A transformation kernel estimator
#
# A single bandwidth cannot suit both the mode and the tail of a heavy-tailed density. We therefore
# transform the data by an increasing function $g$ that shortens the tails, estimate the density of
# $Y=g(X)$, and transform the estimate back:
#
# $$\hat f(x)=\hat f_Y\bigl(g(x)\bigr)\,g'(x).$$
#
# We take $g(x)=\operatorname{asinh}\bigl((x-m)/s\bigr)$, where $m$ is the median and $s$ is half
# the interquartile range. This function is linear near $m$ and logarithmic far from it, and
# $g'(x)=1/\sqrt{s^2+(x-m)^2}$. SciPy's kernel estimator provides $\hat f_Y$.


# %%
def fit(x):
    """Estimate the density of the observations `x`, and return its pdf."""
    median, scale = np.median(x), stats.iqr(x) / 2
    kde = stats.gaussian_kde(np.arcsinh((x - median) / scale))
    return lambda t: kde(np.arcsinh((t - median) / scale)) / np.hypot(scale, t - median)


# %% [markdown]
# `fit_method` accepts such a function, or the name of any method in the studies. We use it to
# compare the new estimator with SciPy's estimator on the untransformed data. A new density takes
# one line too: the semicircle is defined by its formula, and the other two densities come from the
# leaderboard.

# %%
methods = {"asinh": fit, "SciPy": "scipy_kde"}
true_densities = {name: api.get_true_density(name) for name in ["cusp", "bimodal"]}
true_densities["semicircle"] = proportional_to(lambda x: np.sqrt(1 - x**2), -1, 1)


def compute_l1(true_density, pdf, x):
    """Compute the L1 error of the estimate `pdf`, which was fitted to `x`."""
    return api.compute_errors(true_density, pdf, x, ["L1"])["L1"]


_, axes = plt.subplots(1, 3, figsize=(10, 2.8))
for ax, (name, true_density) in zip(axes, true_densities.items(), strict=True):
    x = true_density.sample(200, seed=0)
    grid = 1.4 * np.linspace(*true_density.ppf([0.02, 0.98]), 601)
    api.plot_true_density(ax, true_density, grid, label=None)
    for label, method in methods.items():
        pdf = api.fit_method(x, method).pdf
        ax.plot(grid, pdf(grid), label=f"{label}: L1 {compute_l1(true_density, pdf, x):.2f}")
    ax.set(title=name, ylim=(0, 1.4 * ax.get_ylim()[1]))
    ax.legend(frameon=False, fontsize=8, loc="upper right")

# %% [markdown]
# ## Evaluation on the study's samples
#
# Each sample is determined by the study's seed, the density, the sample size and the replication
# number. We can therefore draw the first 30 samples of some densities again, and evaluate the new
# estimator on them.

# %%
n, density_names = 200, ["gaussian", "bimodal", "claw", "lognormal", "t3", "cusp"]
l1_errors = pd.DataFrame(
    {
        name: [compute_l1(name, fit(x), x) for x in api.draw_samples(name, n, replication_count=30)]
        for name in density_names
    }
)
l1_errors.agg(["mean", "sem"]).round(3)

# %% [markdown]
# The next table lists these means among the published ones, sorted by their geometric mean. The
# transformation improves on SciPy's estimator for the lognormal, Student's t and cusp densities. It
# increases the error for the other three, which have light tails and no sharp central peak. The
# published means are based on more samples, so small differences are not meaningful.

# %%
summary = api.read_summary("leaderboard").query("metric == 'L1' and n == @n")
table = summary.pivot(index="method", columns="density", values="mean")[density_names]
table = table.rename(index=lambda method: api.get_method_style(method)["label"])
table.loc["→ asinh"] = l1_errors.mean()
table.assign(overall=stats.gmean(table, axis=1)).sort_values("overall").round(3)

# %% [markdown]
# ## Adding it to the studies
#
# 1. Save `fit`, with its two imports, as `src/study/methods/asinh.py`.
# 2. Add `asinh` to `leaderboard.methods` in `config.yaml`, or to `comparison.methods`, or to both.
# 3. Run `make`.
#
# The workflow simulates only the new method. The tables and figures in `results/quick/` then
# include it, with paired standard errors, its CPU time and its score on real data. If you edit the
# file, only this method is simulated again. A new density is added to `src/study/densities/` in the
# same way.
#
# If you tune your estimator, use different densities from those on which you will report results.
# [Adding an estimator or a density](../docs/extending.md) gives the details, and covers estimators
# that are written in R.
