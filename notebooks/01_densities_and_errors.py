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
# # Densities and errors
#
# To evaluate an estimator, we need data from a known density, and a measure of the distance between
# an estimate and that density. This notebook introduces both.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import densitylab as dl
from study import api

api.apply_theme()

# %% [markdown]
# ## Fifteen normal mixtures
#
# Marron and Wand (1992) built their test densities from normal components,
#
# $$f(x)=\sum_k \frac{p_k}{\sigma_k}\,\phi\Bigl(\frac{x-\mu_k}{\sigma_k}\Bigr),$$
#
# so each is easy to sample from and to evaluate exactly. They range from the Gaussian to densities
# whose features have very different scales, which no single bandwidth suits.

# %%
grid = np.linspace(-3.3, 3.3, 2001)
_, axes = plt.subplots(3, 5, figsize=(8, 4), sharex=True)
for ax, name in zip(axes.flat, api.list_densities("marron_wand"), strict=True):
    ax.plot(grid, api.get_true_density(name).pdf(grid), color="black", linewidth=0.7)
    ax.set_title(api.get_density_title(name), fontsize=7)

# %% [markdown]
# ## Errors at the observations
#
# The comparison study evaluates an estimate $\hat f$ at the observations $X_1,\dots,X_n$, by the
# mean absolute error (MAE) and the mean absolute percentage error (MAPE):
#
# $$\mathrm{MAE}=\frac1n\sum_t\bigl|\hat f(X_t)-f(X_t)\bigr|,\qquad
# \mathrm{MAPE}=\frac1n\sum_t\frac{\bigl|\hat f(X_t)-f(X_t)\bigr|}{f(X_t)}.$$
#
# In the figure, the MAE is the mean length of the red lines. Most observations lie near the modes,
# so the errors there dominate it. The MAPE divides each length by the true density, which gives
# more weight to the tails.

# %%
true_density = api.get_true_density("asymmetric_bimodal")
x = true_density.sample(100, seed=2)
estimate = dl.fit(x, "akde")
errors = api.compute_errors(true_density, estimate.pdf, x)

_, ax = plt.subplots(figsize=(6, 2.6))
ax.vlines(x, true_density.pdf(x), estimate.pdf(x), color="#CC3311", linewidth=0.5)
ax.plot(grid, true_density.pdf(grid), color="black", label="true density")
ax.plot(grid, estimate.pdf(grid), linestyle="--", **api.get_method_style("akde"))
ax.set(title=f"MAE {errors['MAE']:.3f}, MAPE {errors['MAPE']:.2f}", xlabel="x", ylabel="density")
_ = ax.legend()

# %% [markdown]
# ## Why methods are ranked by the median MAPE
#
# A kernel estimate has a kernel on every observation, so $\hat f(X_t)$ is never very small. The
# denominator $f(X_t)$ can be arbitrarily small: the expectation of $1/f(X)$ is $\int 1\,dx$, which
# is infinite. One extreme observation can therefore outweigh a thousand samples. In the figure, the
# running mean of the MAPE occasionally jumps upwards, while its running median converges.

# %%
gaussian = api.get_true_density("gaussian")
samples = (gaussian.sample(50, seed=seed) for seed in range(4000))
sample_errors = pd.DataFrame(
    [api.compute_errors(gaussian, dl.fit(x, "akde").pdf, x) for x in samples]
)
_, axes = plt.subplots(1, 2, figsize=(8, 2.3))
for ax, metric in zip(axes, sample_errors, strict=True):
    window = sample_errors[metric].expanding(50)
    ax.plot(window.mean(), color="black", label="mean")
    ax.plot(window.median(), color="grey", label="median")
    ax.set(title=metric, xlabel="number of samples")
_ = axes[0].legend()

# %% [markdown]
# ## Results of the study
#
# The published results show the same effect. The table summarises the ratio of the mean error to
# the median error, over all densities, sample sizes and methods. For the MAE, the ratio is always
# close to 1. For the MAPE, it is sometimes much greater.

# %%
summary = api.read_summary("comparison")
mean_to_median = summary["mean"] / summary["median"]
mean_to_median.groupby(summary["metric"]).agg(["min", "median", "max"]).round(2)
