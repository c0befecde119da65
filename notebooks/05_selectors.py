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
# # Choosing the estimator
#
# No estimator is best for every density. In a simulation the true density is known, so we can label
# each sample with the method that has the lowest error on it. We can then train a classifier to
# predict that label from the sample alone. Such a classifier is called a *selector*.
#
# If method $j$ has the error $e_j$ on a sample, the label is $\arg\min_j e_j$, and choosing method
# $j$ has the *regret* $r_j = e_j / \min_k e_k \ge 1$. The misclassification rate counts all wrong
# choices equally. The *excess regret*, which is the mean of $r_j - 1$, measures how much the
# choices increase the error.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import densitylab as dl
from study import api

api.apply_theme()

# %% [markdown]
# ## A small labelled dataset
#
# We draw 40 samples for each of five densities and three sample sizes. Each sample is described by
# the six features of Ruzgas et al. (2025). The table shows their medians.

# %%
density_names = ["gaussian", "strongly_skewed", "outlier", "separated_bimodal", "claw"]
features, errors = api.simulate_selection_data(density_names, [100, 400, 1600], 40, seed=1)
labels = errors.idxmin(axis=1)
regrets = errors.div(errors.min(axis=1), axis=0)
features.groupby("density", sort=False).median().round(3)

# %% [markdown]
# Each point in the figure is one sample, and its colour shows the method with the lowest MAE. The
# samples of one density lie close together, but they have several colours. The label is partly
# random, so no classifier can always be right.

# %%
_, ax = plt.subplots(figsize=(7, 4))
for method in errors.columns:
    method_rows = features[labels == method]
    ax.scatter(method_rows["outliers"], method_rows["kurtosis"], 12, **api.get_method_style(method))
ax.set(xlabel="proportion of outliers", ylabel="kurtosis", yscale="log")
_ = ax.legend(title="best method", loc="upper left", bbox_to_anchor=(1, 1))

# %% [markdown]
# ## Six classifiers
#
# Logistic regression (GLR) models the log-odds as linear in the features $v$. Discriminant analysis
# estimates a density $f_j(v)$ for each class, and selects the class with the largest $p_j f_j(v)$,
# where $p_j$ is the class's prior probability. That density is normal in LDA, and is a kernel
# estimate in KDA. NN is a neural network with 20 tanh units. In the two hybrids, the network also
# takes another classifier's predicted probabilities as input.
#
# We test each classifier twice. The first test set is a random 30% of the samples of every density
# and size. The second consists of all the samples of a density that is excluded from training.

# %%
rng = np.random.default_rng(0)
random_ranks = pd.Series(rng.random(len(labels)), labels.index).groupby(["density", "n"]).rank()
training_masks = {
    "random split": random_ranks <= 0.7 * 40,
    "outlier density left out": labels.index.get_level_values("density") != "outlier",
}
scores = {}
for split, is_training in training_masks.items():
    classifiers = api.train_classifiers(features[is_training], labels[is_training], rng)
    for name, predict in classifiers.items():
        predictions = predict(features[~is_training]).idxmax(axis=1)
        test_regrets = [regrets.at[row, method] for row, method in predictions.items()]
        scores[split, name] = {
            "misclassification rate": np.mean(predictions != labels[~is_training]),
            "excess regret": np.mean(test_regrets) - 1,
        }
pd.DataFrame(scores).T.round(2)

# %% [markdown]
# A random split tests a classifier on densities that it was trained on, and six features are enough
# to recognise them. It does not measure generalisation: on the excluded density, every classifier
# is wrong for most samples.
#
# ## The library's selector
#
# The method `selector` fits all eight methods first, and uses comparisons between the fits as
# features. Gradient-boosted trees predict the score $r_j^{-6}$ of each method. This score is 1 for
# the best method and decreases quickly to 0, so training concentrates on the methods that are
# nearly best. The figure shows the selected estimate for one sample of the asymmetric claw.

# %%
true_density = api.get_true_density("asymmetric_claw")
grid = np.linspace(-3, 3, 600)
estimate = dl.fit(true_density.sample(800, seed=3), "selector")

_, (density_ax, probability_ax) = plt.subplots(1, 2, figsize=(9, 3), width_ratios=[2, 1])
api.plot_true_density(density_ax, true_density, grid)
density_ax.plot(grid, estimate.pdf(grid), **api.get_method_style(estimate.info["chosen"]))
density_ax.legend()
for method, probability in reversed(estimate.info["probabilities"].items()):
    style = api.get_method_style(method)
    probability_ax.barh(style["label"], probability, color=style["color"])
_ = probability_ax.set_xlabel("probability of having the lowest error")

# %% [markdown]
# ## Results of the study
#
# The table shows the misclassification rate (`error`) and the excess regret for the MAE, in
# percent, on the full labelled dataset. The test samples come from a random split (`validation`),
# from a density that was excluded from training (`left_out`), or from randomly generated densities
# (`random_shapes`). `Commonest winner` always predicts the most frequent label, and `Boosted` is
# the library's selector. Its advantage is greatest on the excluded densities.

# %%
selectors = ["Commonest winner", *classifiers, "Boosted"]
published_scores = api.build_table("selection/scores").query("metric == 'MAE'")
table = published_scores.pivot(index="selector", columns="split", values=["error", "regret"])
(100 * table.swaplevel(axis=1).loc[selectors, ["validation", "left_out", "random_shapes"]]).round(1)

# %% [markdown]
# The figure compares the library's selector with the best of the six classifiers, for each density.

# %%
api.build_figure("selection/densities")
