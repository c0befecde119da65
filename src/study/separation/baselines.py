"""The baselines: scikit-learn's k-means, EM and SVM, with their default settings.

k-means and EM are given the number of components. The SVM is supervised: it is trained on a second,
labelled sample. If `settings_rng` is not None, k-means and EM are initialised from random points,
and the SVM's hyperparameters are drawn at random.
"""

import warnings
from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from sklearn.svm import SVC

from densitylab.utils.typing import Floats, Ints

# A random setting lies between its default divided by this and its default multiplied by this.
_MAX_SETTING_MULTIPLIER = 4


class Classification(NamedTuple):
    """A method's result on one sample.

    Attributes
    ----------
    labels
        The group of each point.
    component_count
        The number of groups.
    operations_per_point
        A reproducible measure of cost. It counts distances to a center for k-means and EM, kernel
        evaluations for the SVM, and histogram entries for the spline method.
    """

    labels: Ints
    component_count: int
    operations_per_point: float


def draw_setting_multiplier(settings_rng: np.random.Generator | None) -> float:
    """Draw a log-uniform multiplier for a default setting; return 1 if `settings_rng` is None."""
    if settings_rng is None:
        return 1.0
    return float(_MAX_SETTING_MULTIPLIER ** settings_rng.uniform(-1, 1))


def classify_by_kmeans(
    points: Floats, component_count: int, seed: int, settings_rng: np.random.Generator | None
) -> Classification:
    """Cluster `points` by k-means, from a single initialisation that `seed` determines."""
    initialisation = "k-means++" if settings_rng is None else "random"
    model = KMeans(component_count, init=initialisation, n_init=1, random_state=seed).fit(points)
    return Classification(model.labels_, component_count, component_count * model.n_iter_)


def classify_by_em(
    points: Floats, component_count: int, seed: int, settings_rng: np.random.Generator | None
) -> Classification:
    """Cluster `points` by a Gaussian mixture with `component_count` components."""
    initialisation = "kmeans" if settings_rng is None else "random_from_data"
    model = _fit_gaussian_mixture(points, component_count, seed, initialisation)
    return Classification(model.predict(points), component_count, component_count * model.n_iter_)


def classify_by_em_with_bic(points: Floats, seed: int) -> Classification:
    """Cluster `points` by a Gaussian mixture whose number of components is selected by BIC.

    Components are added until two consecutive models have not improved on the lowest BIC.
    """
    models: list[GaussianMixture] = []
    bic_values: list[float] = []
    while len(bic_values) < 3 or np.argmin(bic_values) >= len(bic_values) - 2:
        models.append(_fit_gaussian_mixture(points, len(models) + 1, seed, "kmeans"))
        bic_values.append(models[-1].bic(points))
    best_model = models[np.argmin(bic_values)]
    operations_per_point = sum(model.n_components * model.n_iter_ for model in models)
    return Classification(best_model.predict(points), best_model.n_components, operations_per_point)


def classify_by_svm(
    points: Floats,
    train_points: Floats,
    train_labels: Ints,
    settings_rng: np.random.Generator | None,
) -> Classification:
    """Classify `points` by an SVM with a Gaussian kernel, trained on `train_points`."""
    # With a multiplier of 1, this is scikit-learn's default for two columns.
    gamma = draw_setting_multiplier(settings_rng) / (2 * train_points.var())
    cost = draw_setting_multiplier(settings_rng)
    model = SVC(C=cost, gamma=gamma).fit(train_points, train_labels)
    return Classification(model.predict(points), len(model.classes_), len(model.support_))


def _fit_gaussian_mixture(
    points: Floats, component_count: int, seed: int, initialisation: str
) -> GaussianMixture:
    """Fit a Gaussian mixture by EM. A fit that reaches the limit of 100 iterations is accepted."""
    model = GaussianMixture(component_count, init_params=initialisation, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(points)
