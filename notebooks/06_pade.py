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
# # Densities from moments: the Padé estimators
#
# For $Y \ge 0$, the Laplace transform is a power series whose coefficients are scaled moments:
#
# $$F(u) = \mathrm{E}\,e^{-uY} = \sum_k c_k u^k, \qquad c_k = (-1)^k\,\frac{\mathrm{E}\,Y^k}{k!}.$$
#
# A truncated series has no density as its inverse transform, but a rational function can be
# inverted. The Padé approximant $[L/D]$ is the ratio $P/Q$ of polynomials of degrees $L < D$ whose
# series starts with the same $L + D + 1$ terms. If it has the poles $p_j$ and the residues
# $\lambda_j$, its inverse transform is a sum of complex exponentials,
#
# $$r(y) = \sum_{j=1}^D \lambda_j e^{p_j y},$$
#
# which has exactly those moments. Aghamiri, Hosseini, Green and Oommen (*Algorithms* 18(2), 88,
# 2025) apply this construction to sample moments.

# %%
import math

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy.polynomial import Polynomial

import densitylab as dl
from densitylab.pade.orders import from_moments
from study import api

api.apply_theme()

# %% [markdown]
# ## Exact moments
#
# The gamma density with shape 5 has the moments $(k + 4)!/4!$ and the transform $(1 + u)^{-5}$,
# which is already rational. Sixteen moments would determine the order $[7/8]$, but the linear
# equations for $Q$ have rank 5, so the order is reduced to $[4/5]$. The density is then recovered
# to within rounding error, even though its pole has multiplicity five.

# %%
reconstruction = from_moments([math.perm(k + 4, k) for k in range(16)])
grid = np.linspace(0, 20, 401)
max_error = np.abs(reconstruction.pdf(grid) - api.get_true_density("gamma").pdf(grid)).max()
print(f"Order {reconstruction.info['order']}, maximum absolute error {max_error:.0e}")

# %% [markdown]
# ## An approximant from sample moments
#
# We now build the approximant $[1/2]$ from a sample. The variable $Y$ is the distance from an
# origin just below the minimum. Write $Q(u) = 1 + q_1 u + q_2 u^2$. The product $QF$ must equal $P$
# up to the term in $u^3$, and $P$ has degree 1, so
#
# $$c_2 + c_1 q_1 + c_0 q_2 = 0, \qquad c_3 + c_2 q_1 + c_1 q_2 = 0.$$
#
# The poles are the roots of $Q$, and the residues are $P(p_j)/Q'(p_j)$. The results agree with
# those of `pade1`, which solves the same problem in a numerically more stable basis.

# %%
true_density = api.get_true_density("mixture")
x, grid = true_density.sample(300, seed=6), np.linspace(-25, 115, 561)
info = dl.fit(x, "pade1", order=2).info

y = x - info["origin"]
c = [(-1) ** k * np.mean(y**k) / math.factorial(k) for k in range(4)]
denominator = Polynomial([1, *np.linalg.solve([[c[1], c[0]], [c[2], c[1]]], [-c[2], -c[3]])])
numerator = (denominator * Polynomial(c)).cutdeg(1)
poles = denominator.roots()


def to_complex(pairs):
    """Convert the [real, imaginary] pairs in `info` to complex numbers."""
    return np.array([complex(*pair) for pair in pairs])


pd.DataFrame(
    {
        "poles": np.sort(poles.round(4)),
        "poles of pade1": np.sort(to_complex(info["poles"]).round(4)),
        "residues": np.sort((numerator(poles) / denominator.deriv()(poles)).round(4)),
        "residues of pade1": np.sort(to_complex(info["residues"]).round(4)),
    }
)

# %% [markdown]
# ## Selecting the order
#
# For sample moments, the order is a smoothing parameter. A low order is too inflexible, and a high
# order fits noise, especially near the origin. By default (`"likeliest"`), `pade1` selects the
# order by penalised likelihood. It rejects any order with a term that does not decay, so all the
# poles in the lower row have negative real parts.

# %%
_, axes = plt.subplots(2, 3, figsize=(8, 4), sharex="row", sharey="row")
for (density_ax, pole_ax), order in zip(axes.T, [2, "likeliest", 12], strict=True):
    estimate = dl.fit(x, "pade1", order=order)
    api.plot_true_density(density_ax, true_density, grid)
    density_ax.plot(grid, estimate.pdf(grid), **api.get_method_style("pade1"))
    density_ax.set(title="order={}: [{}/{}]".format(order, *estimate.info["order"]), xlabel="x")
    pole_ax.plot(*np.transpose(estimate.info["poles"]), "x", **api.get_method_style("pade1"))
    pole_ax.axvline(0, color="grey", linewidth=0.8)
    pole_ax.set_xlabel("real part of the poles")
axes[0, 0].set_ylabel("density")
_ = axes[1, 0].set_ylabel("imaginary part")

# %% [markdown]
# ## The two-sided estimator
#
# The direct fit $r$ has its origin below the data. A second fit $l$, to the mirrored data, has its
# origin above them. `pade2` blends the two with a sigmoid $\sigma$ that is centred on the mean,
# clips the result at zero, and normalises it:
#
# $$\hat f \propto \max\{0,\ (1 - \sigma)\,l + \sigma\,r\}.$$
#
# Each fit thus gets less weight near its own origin, where it oscillates most. For the exponential
# density, the blend is harmful. The direct fit from zero needs only one pole, but the mirrored fit
# would have to end in a jump, which a finite sum of exponentials cannot represent.


# %%
def evaluate_inverse_transform(y, poles, residues):
    """Evaluate the sum of complex exponentials at the distances `y` from its origin."""
    terms = to_complex(residues) * np.exp(np.outer(y, to_complex(poles)))
    return np.where(y >= 0, terms.sum(axis=1).real, 0)


exponential_sample = api.get_true_density("exponential").sample(300, seed=6)
examples = [
    ("mixture", x, grid, None),
    ("exponential", exponential_sample, np.linspace(0, 5, 501), 0),
]
_, axes = plt.subplots(1, 2, figsize=(8, 2.8))
for ax, (name, sample, t, lower_bound) in zip(axes, examples, strict=True):
    estimate = dl.fit(sample, "pade2", bounds=(lower_bound, None))
    info = estimate.info
    direct = evaluate_inverse_transform(t - info["origin"], info["poles"], info["residues"])
    mirrored = evaluate_inverse_transform(
        info["mirrored_origin"] - t, info["mirrored_poles"], info["mirrored_residues"]
    )
    api.plot_true_density(ax, api.get_true_density(name), t)
    ax.plot(t, direct, color="black", linestyle="--", label="direct fit $r$")
    ax.plot(t, mirrored, color="#0077BB", linestyle=":", label="mirrored fit $l$")
    ax.plot(t, estimate.pdf(t), **api.get_method_style("pade2"))
    ax.set(title=api.get_density_title(name), xlabel="x", ylabel="density")
_ = ax.legend()

# %% [markdown]
# ## Outliers
#
# The high moments are dominated by the most extreme value, so one outlier distorts the whole
# estimate. The option `fence=3` excludes the values that lie more than three interquartile ranges
# beyond the quartiles.

# %%
x_with_outlier = np.append(x, 900)
_, ax = plt.subplots(figsize=(5, 2.6))
api.plot_true_density(ax, true_density, grid)
for fence in (None, 3):
    ax.plot(grid, dl.fit(x_with_outlier, "pade2", fence=fence).pdf(grid), label=f"fence={fence}")
ax.set(xlabel="x", ylabel="density")
_ = ax.legend()

# %% [markdown]
# ## Results of the study
#
# The table shows the mean L1 error of each method over the published replications. A Padé estimator
# has the lowest error for the beta, gamma and exponential densities, but not for the mixture.

# %%
summary = api.read_summary("pade").query("metric == 'L1'")
summary.pivot_table(index=["density", "n"], columns="method", values="mean", sort=False).round(3)

# %% [markdown]
# Aghamiri et al. claim that `pade2` is more accurate than `pade1` (`one-point`), that it is more
# accurate than the other methods (`baselines`), and that its advantage is greatest in small samples
# (`small-samples`). Their article leaves some settings unspecified, so we test the claims under
# four interpretations:
#
# - `best`, as in the table above: only the Padé fits use zero as the lower bound of positive data.
# - `shifted`: no method uses that bound.
# - `bounded`: all methods use it.
# - `literal`: the Padé fits have a high fixed order and a steep sigmoid.

# %%
claims = api.build_table("pade/claims")
claims.pivot_table("verdict", "interpretation", "claim", aggfunc="first", sort=False)

# %% [markdown]
# Each table in the article appears to report a single sample. The figure shows the reported values
# as diamonds, within the distributions of our replications.

# %%
api.build_figure("pade/placed")
