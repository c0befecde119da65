"""The published run's samples and errors, for paired comparisons with another estimator."""

from functools import cache

import numpy as np
import pandas as pd

from densitylab.utils.source_hash import SOURCE_ROOT
from densitylab.utils.typing import Floats
from densitylab.utils.validation import check_integer
from study.densities import get_true_density
from study.engine.seeds import make_rng
from study.mesh import Pdf
from study.metrics.pointwise import PointwiseErrorTrial, compute_mae_and_mape
from study.report.provenance import read_provenance

_RESULTS_DIRECTORY = SOURCE_ROOT.parent / "paper/results"


def sample(density: str, n: int, replication: int, seed: int | None = None) -> Floats:
    """Draw one sample of the comparison again.

    Parameters
    ----------
    density : str
        The name of a true density, such as ``"claw"``.
    n : int
        The sample size.
    replication : int
        The replication number, counted from 0.
    seed : int, optional
        The master seed. By default, it is that of the published run.

    Returns
    -------
    ndarray of shape (n,)
        The values, in the order in which they were drawn.

    Raises
    ------
    ValueError
        If `density` is unknown, `n` is not a positive integer, or `replication` is not a
        non-negative integer.

    Examples
    --------
    >>> from study.comparison import samples
    >>> x = samples.sample("claw", 400, replication=0)
    >>> x.shape
    (400,)
    >>> bool((x == samples.sample("claw", 400, replication=0)).all())
    True
    """
    n, replication = check_integer("n", n, 1), check_integer("replication", replication, 0)
    rng = make_rng(_read_published_seed() if seed is None else seed, density, n, replication)
    return get_true_density(density).sample(n, rng)


def errors(density: str, x: Floats, pdf: Pdf) -> dict[str, float]:
    r"""Compute the MAE and MAPE of an estimate at the sample that it was fitted to.

    Parameters
    ----------
    density : str
        The name of the true density.
    x : ndarray of shape (n,)
        The sample.
    pdf : callable
        The estimate, which maps an array of points to an array of density values.

    Returns
    -------
    dict
        The keys are ``"MAE"`` and ``"MAPE"``. The MAPE is a fraction, not a percentage.

    Raises
    ------
    ValueError
        If `density` is unknown, or ``pdf(x)`` does not have the shape of `x`.

    Notes
    -----
    For the true density :math:`f` and its estimate :math:`\hat f`, the errors are [1]_

    .. math::

        \mathrm{MAE} = \frac{1}{n} \sum_{i=1}^n |\hat f(x_i) - f(x_i)|, \qquad
        \mathrm{MAPE} = \frac{1}{n} \sum_{i=1}^n \frac{|\hat f(x_i) - f(x_i)|}{f(x_i)}.

    References
    ----------
    .. [1] T. Ruzgas, G. Stankevičius, B. Narijauskaitė and J. Arnastauskaitė Zencevičienė,
       "Comparative Evaluation of Nonparametric Density Estimators for Gaussian Mixture Models with
       Clustering Support", Axioms 14(8), 551, 2025.

    Examples
    --------
    An estimate that is 10% too high everywhere has a MAPE of 0.1.

    >>> from scipy import stats
    >>> from study.comparison import samples
    >>> x = samples.sample("gaussian", 400, replication=0)
    >>> scores = samples.errors("gaussian", x, lambda t: 1.1 * stats.norm.pdf(t))
    >>> round(scores["MAE"], 2), round(scores["MAPE"], 2)
    (0.03, 0.1)
    """
    pdf_values = np.array(pdf(x), dtype=np.float64)
    if pdf_values.shape != x.shape:
        raise ValueError(f"pdf(x) must have the shape of x, {x.shape}; got {pdf_values.shape}")
    scores = compute_mae_and_mape(get_true_density(density).pdf(x), pdf_values)
    return dict(zip(PointwiseErrorTrial.metrics, scores, strict=True))


def published_errors() -> pd.DataFrame:
    """Read the published errors on the first 200 samples of each cell of the comparison.

    Returns
    -------
    pandas.DataFrame
        The columns are ``density``, ``n``, ``method``, ``replication``, ``MAE`` and ``MAPE``.

    Examples
    --------
    Each row can be reproduced with `sample` and `errors`.

    >>> import densitylab as dl
    >>> from study.comparison import samples
    >>> table = samples.published_errors().set_index(["density", "n", "method", "replication"])
    >>> x = samples.sample("claw", 50, replication=0)
    >>> mae = samples.errors("claw", x, dl.fit(x, "ppde").pdf)["MAE"]
    >>> bool(abs(mae - table.loc["claw", 50, "ppde", 0]["MAE"]) < 1e-5)
    True
    """
    return pd.read_parquet(_RESULTS_DIRECTORY / "comparison_samples.parquet")


@cache
def _read_published_seed() -> int:
    """Read the master seed of the published comparison."""
    studies = read_provenance(_RESULTS_DIRECTORY / "provenance.json")["studies"]
    return int(studies["comparison"]["config"]["seed"])
