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
# # Separating a mixture in two dimensions
#
# If clusters of points are well separated, their density has one mode for each cluster, with
# valleys of low density between them. A density estimate can therefore determine the number of
# clusters and their boundaries, without a model of their shape. The method comes from an excerpt
# whose authors and venue we do not know.
#
# ## A smoothed histogram
#
# The estimate places a quadratic B-spline $B$ on each bin, weighted by the bin's relative frequency
# $p_i$:
#
# $$S_{2,0}(x) = \sum_i p_i\,B\left(\frac{x}{h} - i\right), \qquad
# B(t) = \begin{cases} 3/4 - t^2 & |t| \le 1/2 \\ (3/2 - |t|)^2/2 & 1/2 < |t| \le 3/2. \end{cases}$$
#
# Divided by $h$, this sum is a density with a continuous derivative. The library provides it as the
# method `spline`. The figure shows it over its histogram, with a 95% confidence band.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import ndimage

import densitylab as dl
from densitylab import datasets
from study import api

api.apply_theme()
faithful = pd.DataFrame(datasets.old_faithful())
estimate = dl.fit(faithful["waiting"], "spline")
edges = estimate.info["bin_edge"] + estimate.info["bin_width"] * np.arange(-30, 30)
_, ax = plt.subplots(figsize=(6, 3))
ax.hist(faithful["waiting"], edges, density=True, color="0.85")
estimate.plot(ax)
_ = ax.set(xlim=(35, 105), xlabel="waiting time (minutes)")

# %% [markdown]
# ## The six steps
#
# In two dimensions, each bin gets a product of two B-splines. For each pair of modes, the method
# searches for the minimum of the density along the segment that joins them, and along parallel and
# rotated copies of that segment. It then fits a discriminant line through these minima. A point is
# assigned to a mode if it lies on that mode's side of each of the mode's lines.

# %%
api.build_figure("separation/steps")

# %% [markdown]
# ## Which modes are significant?
#
# Sampling noise also produces local maxima. A maximum of height $a$ counts as a mode only if it is
# significantly higher than the saddle point, of height $b$, that connects it to a higher maximum.
# If the two heights are treated as Poisson counts whose variance is $v$ times their mean, their
# deviance is
#
# $$\frac2v\left(a\log\frac{2a}{a+b} + b\log\frac{2b}{a+b}\right).$$
#
# The deviance must exceed a threshold that corrects for multiple testing: it increases with the
# number of locations at which such a maximum could have occurred. For a uniform sample, the
# smoothed histogram has many local maxima, but the test correctly finds a single cluster.

# %%
rng = np.random.default_rng(8)
uniform_points = rng.uniform(size=(20_000, 2))
bin_counts = np.histogram2d(*uniform_points.T, bins=12)[0]  # Scott's rule gives 12 bins per axis.
spline_weights = np.array([1, 6, 1]) / 8  # These are B(-1), B(0) and B(1).
surface = ndimage.convolve(bin_counts, np.outer(spline_weights, spline_weights), mode="constant")
is_local_maximum = surface == ndimage.maximum_filter(surface, size=3)
print("Local maxima:", is_local_maximum.sum())
print("Clusters found:", dl.separate(uniform_points).n_components)

# %% [markdown]
# ## Real data and curved clusters
#
# The two columns of the Old Faithful data are rounded and have different scales, but they need no
# preprocessing. Curved clusters cannot be separated by a line. For them, `assign="basins"` assigns
# each point to the mode that is reached from it by ascending the density. The points that reach one
# mode form its *basin*.

# %%
angles = rng.uniform(0, np.pi, 1500)
moons = np.column_stack([np.cos(angles), np.sin(angles)])
moons[750:] = [1, 0.5] - moons[750:]
moons += rng.normal(scale=0.06, size=moons.shape)

_, axes = plt.subplots(1, 3, figsize=(9, 2.8))
dl.separate(faithful).plot(axes[0]).set_title("Old Faithful")
for ax, rule in zip(axes[1:], ["lines", "basins"], strict=True):
    dl.separate(moons, assign=rule).plot(ax).set_title(f"Moons, by {rule}")

# %% [markdown]
# ## Results of the study
#
# The study starts from three normal components, and varies one factor at a time. k-means and EM are
# given the true number of components. The support vector machine (SVM) is supervised: it is trained
# on a labelled sample. Only the spline method has to estimate the number of components, which
# requires a significant valley between them. It therefore fails if the components are close
# together or the sample is small.

# %%
api.build_figure("separation/errors")

# %% [markdown]
# The table shows the proportion of samples in which a method finds the correct number of clusters,
# by the distance between the components in standard deviations. `separate` is the library's method,
# `maxima` counts every local maximum, and `em-bic` selects a Gaussian mixture by BIC.

# %%
summary = api.read_summary("separation").query("metric == 'right'")
summary = summary[summary["density"].str.startswith("distance=")]
summary["distance"] = summary["density"].str.removeprefix("distance=").astype(int) / 10
summary.pivot(index="distance", columns="method", values="mean")[["separate", "maxima", "em-bic"]]

# %% [markdown]
# The excerpt claims that its method has five properties which some of the other methods lack. A
# claim holds only partly if the spline method has the property, but so does a method that is said
# to lack it. The paper states the criterion for each property.

# %%
api.build_table("separation/claims").set_index("claim")
