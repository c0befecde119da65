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
# # The Monte Carlo study
#
# One sample cannot show which method is better, because another sample may reverse the order. This
# notebook runs a small part of the comparison study, and then shows the published results.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import densitylab as dl
from study import api

api.apply_theme()

# %% [markdown]
# ## One cell
#
# A *cell* is a combination of a density and a sample size, and a *replication* is one sample in a
# cell. The seed of a replication is derived from the study's seed, the density's name, the sample
# size and the replication number. Any sample of the study can therefore be drawn again
# independently, and all methods are evaluated on the same samples.

# %%
density_name, n, methods = "bimodal", 200, ["ppde", "lsde", "clsde"]
true_density = api.get_true_density(density_name)
samples = api.draw_samples(density_name, n, replication_count=300)


def compute_mae(x, method):
    """Fit `method` to the sample `x`, and compute the MAE of the estimate."""
    return api.compute_errors(true_density, dl.fit(x, method).pdf, x)["MAE"]


mae = pd.DataFrame({method: [compute_mae(x, method) for x in samples] for method in methods})
mae.agg(["mean", "sem", "median"]).round(4)

# %% [markdown]
# ## Paired comparisons
#
# The mean of $R$ errors has the standard error $s/\sqrt R$. A sample that gives one method a large
# error tends to give the others large errors too. For two errors $A$ and $B$ on the same sample,
#
# $$\operatorname{Var}(A-B)=\operatorname{Var}A+\operatorname{Var}B-2\operatorname{Cov}(A,B).$$
#
# The positive covariance reduces the variance of the difference. The study therefore uses paired
# tests, and two methods can differ significantly even if their confidence intervals overlap.

# %%
paired_se = (mae["ppde"] - mae["lsde"]).sem()
unpaired_se = np.hypot(mae["ppde"].sem(), mae["lsde"].sem())
_, ax = plt.subplots(figsize=(3.4, 3.2))
ax.plot(mae["lsde"], mae["ppde"], ".", color="black", markersize=3)
ax.axline((0.03, 0.03), slope=1, color="grey")
ax.set(xlabel="MAE of LSDE", ylabel="MAE of PPDE")
print(f"Standard error of the difference: {paired_se:.5f} paired, {unpaired_se:.5f} unpaired")

# %% [markdown]
# ## The published results
#
# The workflow runs this simulation for every cell and for all eight methods. In each column of the
# figure, the best method has a solid outline. A dashed outline would mark a method that is tied
# with it: one that a paired test at the 5% level, with Bonferroni's correction, does not find
# worse.

# %%
print(f"{api.read_summary('comparison')['replications'].max():,} replications in each cell")
api.build_figure(f"comparison/heatmaps/{density_name}")

# %% [markdown]
# The next figure shows the best method in every cell. An asterisk means that another method is tied
# with it. No method is best for all densities.

# %%
api.build_figure("comparison/winners")

# %% [markdown]
# ## How many replications are enough?
#
# Standard errors decrease as $1/\sqrt R$, so ten times as many replications can detect a difference
# that is about a third as large. The workflow divides its replications into disjoint subsets of
# each size, and ranks the methods within every subset. Far fewer replications are needed to
# identify the best method than to establish the complete ranking. Paired tests establish it with
# fewer replications than separate confidence intervals do.

# %%
precision = api.read_summary("comparison_precision").query("metric == 'MAE'")
column_labels = {
    "same_winner": "same best method as in the other subsets",
    "pairs": "complete ranking by paired tests",
    "intervals": "complete ranking by separate intervals",
}
proportions = precision.groupby("replications")[list(column_labels)].mean()
_ = proportions.rename(columns=column_labels).plot(
    logx=True,
    color="black",
    style=["o-", "s--", "^:"],
    ylim=(0, 1.03),
    ylabel="proportion of subsets",
    figsize=(5, 2.6),
)
