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
# # The default estimator, on your own data
#
# `dl.fit(x)` requires no choice of method or bandwidth. This notebook applies it to real data,
# evaluates it without knowing the true density, and then shows its results on the leaderboard.

# %%
import matplotlib.pyplot as plt
import numpy as np

import densitylab as dl
from densitylab import datasets
from study import api

api.apply_theme()

# %% [markdown]
# ## Fitting a column
#
# The data are the durations of 272 eruptions of Old Faithful, in minutes. To use your own data,
# assign an array or a pandas column to `x` instead.

# %%
x = datasets.old_faithful()["eruptions"]
estimate = dl.fit(x)
estimate.info

# %% [markdown]
# The confidence band shows the uncertainty of the density at each point separately. It is
# calibrated to have 95% coverage on average over the training densities, which is not a guarantee
# for any one density. It contains the whole curve far less often, and it can miss a feature that is
# too narrow for the sample to show. It is therefore not a test of whether a local maximum is a real
# mode. [Confidence bands and histograms](../docs/bands.md) describes the other kinds of band.

# %%
curve = estimate.to_frame()
lower, upper = estimate.band(curve["x"], level=0.95)
_, ax = plt.subplots(figsize=(7, 3))
ax.hist(x, bins=35, density=True, color="0.85", label="data")
ax.fill_between(curve["x"], lower, upper, alpha=0.3, linewidth=0, label="95% band")
ax.plot(curve["x"], curve["pdf"], **api.get_method_style("auto"))
ax.set(xlabel="duration (minutes)", ylabel="density")
_ = ax.legend()

# %% [markdown]
# The estimate is a complete distribution, with a distribution function, quantiles and random
# sampling. If the values have a known limit, pass it to `dl.fit`, as in `bounds=(0, None)`. If the
# rows have sampling weights, pass them as `weights`.

# %%
print(f"Probability of a duration below 3 minutes: {estimate.cdf(3):.2f}")
print("Quartiles:", estimate.ppf([0.25, 0.5, 0.75]).round(2))
print("Five random values:", estimate.sample(5, seed=1).round(2))

# %% [markdown]
# ## Evaluation without the true density
#
# Cross-validation evaluates each observation under an estimate $\hat f_{-i}$ that was fitted
# without it. The mean log score is
#
# $$\frac1n\sum_i \log \hat f_{-i}(x_i).$$
#
# Up to a constant, it estimates the negative Kullback–Leibler divergence from the true density, so
# a higher score is better. `compute_log_scores` treats each observation as a short interval, so
# that spikes on rounded values gain nothing. It also mixes each estimate with a wide density of
# small weight, so that one zero cannot make the mean infinite.
#
# The table shows each method's score minus that of `auto`. A difference of less than two standard
# errors is weak evidence, so only SciPy's estimator is clearly worse on these data.

# %%
log_scores = api.compute_log_scores(x, ["auto", "kde", "gmm", "lsde", "scipy_kde"])
log_scores.sub(log_scores["auto"], axis=0).agg(["mean", "sem"]).T.round(3)

# %% [markdown]
# ## Evaluation against a known density
#
# The leaderboard draws samples from known densities $f$. It measures the L1 error and the
# integrated squared error (ISE) over the whole real line:
#
# $$\mathrm{L1}=\int|\hat f-f|,\qquad \mathrm{ISE}=\int(\hat f-f)^2.$$
#
# The L1 error is the shaded area in the figure, and has no units. Half of it is the largest error
# in the probability of any event. The ISE gives more weight to large local errors, such as those at
# a mode or a discontinuity.

# %%
true_density, grid = api.get_true_density("exponential"), np.linspace(-1.5, 6, 1501)
sample = true_density.sample(400, seed=0)
_, axes = plt.subplots(1, 2, figsize=(8, 2.8), sharey=True)
for ax, method in zip(axes, ["auto", "scipy_kde"], strict=True):
    pdf = api.fit_method(sample, method).pdf
    errors = api.compute_errors(true_density, pdf, sample, ["L1", "ISE"])
    ax.fill_between(grid, pdf(grid), true_density.pdf(grid), alpha=0.4, linewidth=0)
    ax.plot(grid, pdf(grid), color="black", linewidth=1)
    label = api.get_method_style(method)["label"]
    ax.set_title(f"{label}: L1 {errors['L1']:.3f}, ISE {errors['ISE']:.4f}")

# %% [markdown]
# ## The leaderboard
#
# The study repeats this comparison for many densities and sample sizes, with all methods on the
# same samples. The table shows the ratio of each method's mean error to that of `auto`, as a
# geometric mean over the densities and sizes. The `unseen` densities lie outside the prior on which
# `auto` was trained.

# %%
ratios = api.build_table("leaderboard/ratios")
table = ratios.pivot(index="label", columns=["set", "metric"], values="ratio")
table.sort_values(("benchmark", "L1")).round(2)

# %% [markdown]
# The figure plots the L1 ratio against the CPU time of a fit, for the smallest and the largest
# sample size.

# %%
api.build_figure("leaderboard/time")

# %% [markdown]
# An average can hide poor results on particular densities. The next table lists the five cases with
# the highest ratio of the L1 error of `auto` to that of the best method from another package.

# %%
best_external = api.build_table("leaderboard/best_external").query("metric == 'L1'")
best_external.nlargest(5, "ratio")[["density", "n", "method", "ratio", "se"]].round(2)

# %% [markdown]
# The last table lists the targets that were set for `auto`, and shows whether the published results
# meet them. The first four are ratios of the error of the best method from another package to that
# of `auto`. The fifth is the highest ratio of the previous table among the benchmark densities. The
# last two are the band's mean coverage, and the proportion of cases with at least 85% coverage.

# %%
api.build_table("leaderboard/targets").set_index("target").round(3)
