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
# # The four estimators
#
# The comparison study has one estimator from each of four families. Each has a smoothing parameter,
# which trades variance against bias. This notebook varies that parameter on one sample. In every
# figure, the true density is grey and the middle panel shows the default value.

# %%
import matplotlib.pyplot as plt
import numpy as np

import densitylab as dl
from study import api

api.apply_theme()
true_density = api.get_true_density("asymmetric_bimodal")
x = true_density.sample(400, seed=3)
grid = np.linspace(-3.5, 3.5, 1400)


def plot_option_values(method, option, values):
    """Plot the estimate of `method` for each of the `values` of `option`."""
    _, axes = plt.subplots(1, len(values), figsize=(8, 2), sharey=True)
    for ax, value in zip(axes, values, strict=True):
        estimate = dl.fit(x, method, **{option: value})
        api.plot_true_density(ax, true_density, grid)
        ax.plot(grid, estimate.pdf(grid), **api.get_method_style(method))
        ax.set_title(f"{option} = {value}")


# %% [markdown]
# ## Adaptive kernels (AKDE)
#
# A kernel estimate centres one kernel on each observation. The adaptive estimator first computes a
# pilot estimate $\tilde f$ with a fixed bandwidth $h$. It then widens the kernels where the pilot
# estimate is low:
#
# $$\hat f(x)=\frac1n\sum_t\frac1{h_t}\,\phi\Bigl(\frac{x-X_t}{h_t}\Bigr),\qquad
# h_t=h\,\bigl(\tilde f(X_t)/q\bigr)^{-\nu}.$$
#
# Here $q$ is the geometric mean of the $\tilde f(X_t)$, and $\nu$ is the sensitivity. The bandwidth
# $h$ is the one that is optimal for a normal density, so narrow modes are oversmoothed for every
# value of $\nu$.

# %%
plot_option_values("akde", "sensitivity", [0, 0.5, 1])

# %% [markdown]
# ## Projection pursuit (PPDE)
#
# If the standardised data were normal, $Y=2\Phi(X)-1$ would be uniform on $[-1,1]$. PPDE estimates
# the density of $Y$ by a series in the Legendre polynomials $P_j$, and multiplies the normal
# density by this correction:
#
# $$\hat f(x)=\phi(x)\sum_{j=0}^{m}(2j+1)\,a_j\,P_j\bigl(2\Phi(x)-1\bigr),\qquad
# a_j=\frac1n\sum_t P_j(Y_t).$$
#
# Order 0 gives the normal fit, and order 3 is still too low to show both modes. With `None`,
# Akaike's criterion selects an order of at most 6.

# %%
plot_option_values("ppde", "order", [0, None, 3])

# %% [markdown]
# ## Log-splines (LSDE)
#
# LSDE models $\log f$ as a cubic spline with linear tails, $\sum_j\theta_jB_j(x)-c(\theta)$. The
# estimate is positive, and its log-likelihood $\ell$ is concave in $\theta$. A stepwise search adds
# the knots that improve the fit most, and then deletes those that improve it least. Among the
# models that it visits, it selects the one that minimises
# $-2\ell+\text{penalty}\times\text{knots}$. With `None`, the penalty is $\log n$. A penalty of 0
# leaves spurious modes, and a penalty of 40 removes a true one.

# %%
plot_option_values("lsde", "penalty", [0, None, 40])

# %% [markdown]
# ## Haar wavelets (WEDE)
#
# WEDE starts from a coarse histogram. A detail coefficient
# $\hat\beta_{jk}=\frac1n\sum_t\psi_{jk}(X_t)$ measures the difference between the two halves of a
# bin. It is kept only if it exceeds the threshold $\hat\sigma\sqrt{2\log n}$, which is about the
# largest value that noise alone would produce. A bin is therefore split only where its halves
# differ significantly.

# %%
plot_option_values("wede", "coarse_width", [1, 3, 8])

# %% [markdown]
# ## Results of the study
#
# The figure shows the mean MAE over many samples from the same density, on logarithmic axes. A
# curve flattens where bias dominates the error. This happens to PPDE, whose order is bounded.

# %%
summary = api.read_summary("comparison").query(
    "density == 'asymmetric_bimodal' and metric == 'MAE'"
)
_, ax = plt.subplots(figsize=(5, 3))
for method in ["akde", "ppde", "lsde", "wede"]:
    method_rows = summary[summary["method"] == method]
    ax.loglog(method_rows["n"], method_rows["mean"], "o-", **api.get_method_style(method))
ax.set(xlabel="sample size", ylabel="mean MAE")
_ = ax.legend()
