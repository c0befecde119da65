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
# # Clustering before estimating
#
# A single bandwidth, or a single short series, cannot fit a density that has both wide and narrow
# components. The clustered estimators partition the sample first, so that each cluster gets its own
# scale. This notebook follows one sample through the steps, and then shows the studies' results.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats
from sklearn.cluster import AgglomerativeClustering

import densitylab as dl
from study import api

api.apply_theme()
true_density = api.get_true_density("asymmetric_bimodal")
x = true_density.sample(800, seed=1)
grid = np.linspace(-3.5, 3.5, 700)


def create_panels(panel_count):
    """Create a row of `panel_count` axes, each of which shows the true density in grey."""
    _, axes = plt.subplots(1, panel_count, figsize=(8, 2.1), sharey=True)
    for ax in axes:
        api.plot_true_density(ax, true_density, grid, label=None)
    return axes


# %% [markdown]
# ## The EM algorithm
#
# A Gaussian mixture is $f(x) = \sum_{k=1}^q p_k\,\phi\bigl((x - \mu_k)/\sigma_k\bigr)/\sigma_k$.
# The EM algorithm alternates two steps, and never decreases the likelihood. The E step computes the
# posterior probability $\pi_k(x)$ that a value belongs to component $k$, which is the $k$th term
# divided by $f(x)$. The M step refits each component, with these probabilities as weights:
#
# $$p_k = \frac1n\sum_t \pi_k(X_t), \qquad \mu_k = \frac{\sum_t \pi_k(X_t) X_t}{n p_k}, \qquad
# \sigma_k^2 = \frac{\sum_t \pi_k(X_t)(X_t - \mu_k)^2}{n p_k}.$$
#
# A component that collapses onto one value makes the likelihood infinite, so the library sets a
# lower bound on each $\sigma_k$. The true density, in grey, has two components. Any further
# components fit noise.

# %%
mixtures = {q: dl.fit(x, "gmm", components=q) for q in (1, 2, 3, 4)}
for ax, (q, mixture) in zip(create_panels(4), mixtures.items(), strict=True):
    ax.plot(grid, mixture.pdf(grid), **api.get_method_style("gmm"))
    ax.set_title(f"q = {q}")

# %% [markdown]
# ## The Bayesian information criterion
#
# Every added component increases the log-likelihood $\ell$. The Bayesian information criterion
# (BIC), $2\ell - (3q - 1)\log n$, subtracts a penalty of $\log n$ for each free parameter. By
# default, the library selects the $q$ with the largest BIC, which is 2 for this sample.

# %%
mixture_info = pd.DataFrame([mixture.info for mixture in mixtures.values()])
mixture_info[["components", "loglik", "bic"]].round(1)

# %% [markdown]
# ## The ψ test
#
# The other way to select $q$ is a goodness-of-fit test of the fitted mixture $f^*$. Given a
# nonparametric estimate $\hat f$, the statistic
#
# $$\psi = \frac1n\sum_t \frac{\hat f(X_t)}{f^*(X_t)} - 1$$
#
# is near zero if the mixture fits well. We take $\hat f(x) = f^*(x)\,\hat g(F^*(x))$, where
# $\hat g$ is a kernel estimate of the density of $F^*(X)$. That density is uniform if $f^*$ is the
# true density, so ψ measures how far the following histograms are from uniform.

# %%
_, axes = plt.subplots(1, 3, figsize=(8, 1.9), sharey=True)
for ax, q in zip(axes, (1, 2, 3), strict=True):
    ax.hist(mixtures[q].cdf(x), bins=20, range=(0, 1), density=True, **api.get_method_style("gmm"))
    ax.axhline(1, color="black", linewidth=0.7)
    ax.set(title=f"q = {q}", xlabel="F*(X)")

# %% [markdown]
# The null distribution of ψ depends on $f^*$, and on the fact that $f^*$ was fitted to the same
# sample. The test therefore uses a parametric bootstrap. It draws resamples from $f^*$, refits the
# mixture to each, and counts the resamples whose ψ is at least the observed value. It tests
# $q = 1, 2, \dots$ until the p-value exceeds 0.05, and stops resampling as soon as that outcome is
# certain. Here it rejects one component and accepts two.

# %%
pd.DataFrame(dl.fit(x, "gmm", criterion="psi").info["tests"]).round(4)

# %% [markdown]
# ## Combining the clusters' estimates
#
# Each value is assigned to its most probable component. Each cluster is then standardised and
# fitted separately, by any estimator, and the combined estimate is $\hat f = \sum_k p_k \hat f_k$.
# The true components overlap, but both clusters are truncated at their common boundary. This causes
# the dip near $x = 1$ in the clustered estimates.

# %%
for ax, base_method in zip(create_panels(4), ["akde", "ppde", "lsde", "wede"], strict=True):
    for method in (base_method, "c" + base_method):
        ax.plot(grid, dl.fit(x, method).pdf(grid), **api.get_method_style(method))
    ax.legend(loc="upper left")

# %% [markdown]
# ## Other clusterers
#
# k-means finds the intervals with the smallest within-cluster sum of squares. Ward's method
# repeatedly merges the two clusters whose union increases that sum least. Neither has a probability
# model, so each cluster is weighted by its proportion of the sample. The option `clusterer` also
# accepts a function, or any object that has `fit_predict`. The marks under each curve show the
# clusters.

# %%
sorted_x = np.sort(x)


def compute_labels(estimate, clusterer):
    """Compute the cluster label of each value in `sorted_x`."""
    if clusterer == "em":
        info = mixtures[estimate.info["clusters"]].info
        terms = info["weights"] * stats.norm.pdf(sorted_x[:, None], info["means"], info["sds"])
        return terms.argmax(axis=1)
    # The other clusters are consecutive intervals, whose weights are their proportions.
    cluster_sizes = [round(weight * len(x)) for weight in estimate.info["weights"]]
    return np.repeat(range(len(cluster_sizes)), cluster_sizes)


clusterers = {
    "EM": "em",
    "k-means": "kmeans",
    "Ward": "hierarchical",
    "complete linkage": AgglomerativeClustering(3, linkage="complete"),
}
for ax, (title, clusterer) in zip(create_panels(4), clusterers.items(), strict=True):
    estimate = dl.fit(x, "cakde", clusterer=clusterer)
    labels = compute_labels(estimate, clusterer)
    ax.plot(grid, estimate.pdf(grid), **api.get_method_style("cakde"))
    ax.scatter(sorted_x, np.full(len(x), -0.02), c=labels, marker="|", cmap="tab10", vmax=9)
    ax.set_title(f"{title}: MAE {api.compute_errors(true_density, estimate.pdf, x)['MAE']:.4f}")

# %% [markdown]
# EM has the lowest MAE on this sample, but the sample is not typical. The study repeats this
# comparison on many samples of the same density and size. The table shows the ratio of each
# alternative's mean MAE to that of EM. Both ratios are well below 1, so on average k-means and
# Ward's method (`hierarchical`) are more accurate than EM in this case.

# %%
ratios = api.read_summary("clusters_ratios").query("density == 'asymmetric_bimodal' and n == 800")
alternatives = ["cakde kmeans", "cakde hierarchical"]
ratios.set_index("variant").loc[alternatives, ["ratio", "se", "replications"]].round(2)

# %% [markdown]
# ## Results of the studies
#
# The first figure shows how clustering by EM and BIC changes each estimator's mean MAE, in percent.
# Blue means a lower error, and values in parentheses are not significant. Clustering helps most
# where the components are well separated, as in the two combs. It usually increases the error where
# they overlap, as in the skewed unimodal density.

# %%
api.build_figure("comparison/clustering")

# %% [markdown]
# The ψ test should reject the true number of components in 5% of samples. It can also reject a fit
# that has missed the maximum of the likelihood, so the second rate excludes those samples. The rows
# are for exact values, rounded values, values with random weights, and a sample that was thinned
# above its mean and weighted to compensate.

# %%
api.build_table("clusters/rejection_rates").set_index("data").round(3)

# %% [markdown]
# The next figure shows the mean number of clusters that each method selects. The one after it
# compares each method's MAE with that of EM with BIC. k-means and Ward's method are run twice: they
# either select the number of clusters themselves (*own*), or use the number that EM selected
# (*told*). The variant *shares* keeps EM's clusters, but weights them by their sample proportions.

# %%
api.build_figure("clusters/counts")

# %%
api.build_figure("clusters/errors")

# %% [markdown]
# Ruzgas et al. (2025) claim that EM is more accurate than both alternatives. We test the claim for
# each estimator and alternative, pooled over all densities and sample sizes. EM counts as better if
# the alternative's MAE is significantly higher with both numbers of clusters, and as worse if it is
# significantly lower with either. EM is better in none of the eight comparisons, although the
# figure above shows that it is better on the outlier density and on the two combs.

# %%
print(f"The claim {api.build_table('clusters/claims')['verdict'].item()}.")
comparisons = api.build_table("clusters/em_comparisons")
comparisons.pivot(index="estimator", columns="clusterer", values="outcome")
