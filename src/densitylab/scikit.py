"""A scikit-learn estimator that wraps `densitylab.fit`.

Stored pickles refer to ``densitylab.scikit.DensityEstimator`` and to its instance attributes,
including ``_options``, so those names must not change.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, DensityMixin
from sklearn.utils.validation import check_is_fitted

from densitylab import api
from densitylab.utils.typing import Floats
from densitylab.utils.validation import to_column

_COMMON_PARAMETERS = ("method", "bounds", "seed")


class DensityEstimator(DensityMixin, BaseEstimator):
    """Any method as a scikit-learn estimator, for model selection and pipelines.

    This class requires scikit-learn, which the extra ``sklearn`` installs.

    Parameters
    ----------
    method : str, default "auto"
        The estimation method, which is one of `densitylab.methods`.
    bounds : tuple of (float or None), default (None, None)
        The lower and upper bounds of the support. None leaves a side open.
    seed : int, default 0
        The non-negative seed for any random choice.
    **options
        The options of the method. `get_params` and `set_params` treat each as a parameter, so a
        grid search can vary them.

    Attributes
    ----------
    density_ : Fitted
        The estimate, which `fit` sets.
    n_features_in_ : int
        The number of columns, which `fit` sets to 1.

    See Also
    --------
    densitylab.fit : The function that this class wraps.

    Examples
    --------
    Select a bandwidth by cross-validation.

    >>> import numpy as np
    >>> from sklearn.model_selection import GridSearchCV
    >>> import densitylab as dl
    >>> X = np.random.default_rng(0).normal(size=(300, 1))
    >>> search = GridSearchCV(dl.DensityEstimator("kde"), {"bandwidth": [0.01, 0.3, 5]}).fit(X)
    >>> search.best_estimator_.density_
    <kde density of 300 values: bandwidth 0.3>
    """

    def __init__(
        self,
        method: str = "auto",
        bounds: tuple[float | None, float | None] = (None, None),
        seed: int = 0,
        **options: Any,
    ) -> None:
        self.method, self.bounds, self.seed, self._options = method, bounds, seed, options

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Get the parameters, including the method's options.

        Parameters
        ----------
        deep : bool, default True
            Ignored. The parameters of an option that is itself an estimator are not listed.

        Returns
        -------
        dict
            The value of each parameter, by name.
        """
        return {name: getattr(self, name) for name in _COMMON_PARAMETERS} | self._options

    def set_params(self, **params: Any) -> Self:
        """Set parameters, which `fit` validates later.

        Parameters
        ----------
        **params
            New values for `method`, `bounds`, `seed` or any option of the method.

        Returns
        -------
        DensityEstimator
            This estimator.
        """
        for name in params.keys() & _COMMON_PARAMETERS:
            setattr(self, name, params.pop(name))
        self._options = self._options | params
        return self

    def fit(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Estimate the density, and store it in `density_`.

        Parameters
        ----------
        X : array_like of shape (n, 1) or (n,)
            The observations. Rows with a missing value are dropped, with a warning.
        y : None
            Ignored. It is present for compatibility with scikit-learn.
        sample_weight : array_like of shape (n,), optional
            One non-negative sampling weight for each row. By default the weights are equal.

        Returns
        -------
        DensityEstimator
            This estimator.

        Raises
        ------
        InputError
            If the data or a parameter is invalid.

        Examples
        --------
        >>> import densitylab as dl
        >>> estimator = dl.DensityEstimator("kde", bandwidth=1.0).fit([[-1.0], [1.0]])
        >>> estimator.density_.info["n"]
        2
        """
        self.density_ = api.fit(X, weights=sample_weight, **self.get_params())
        self.n_features_in_ = 1
        return self

    def score_samples(self, X: ArrayLike) -> Floats:
        """Compute the log density of each row.

        Parameters
        ----------
        X : array_like of shape (n, 1) or (n,)
            The evaluation points.

        Returns
        -------
        ndarray of shape (n,)
            The log densities, with NaN for a missing value.

        Raises
        ------
        InputError
            If `X` is not one column of finite or missing numbers.
        sklearn.exceptions.NotFittedError
            If `fit` has not been called.

        Examples
        --------
        >>> import densitylab as dl
        >>> estimator = dl.DensityEstimator("kde", bandwidth=1.0).fit([[-1.0], [1.0]])
        >>> estimator.score_samples([[0.0], [1.0]]).round(2)
        array([-1.42, -1.49])
        """
        check_is_fitted(self)
        return self.density_.logpdf(to_column(X, "X"))

    def score(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> float:
        """Compute the total log-likelihood of the rows that `fit` would use.

        Parameters
        ----------
        X : array_like of shape (n, 1) or (n,)
            The observations. Rows with a missing value are skipped.
        y : None
            Ignored. It is present for compatibility with scikit-learn.
        sample_weight : array_like of shape (n,), optional
            The weight of each row in the sum, by default 1. Rows with a zero or missing weight are
            skipped.

        Returns
        -------
        float
            The weighted sum of the log densities. It is -inf if the density is 0 at any row.

        Raises
        ------
        InputError
            If `X` or `sample_weight` is not one column of finite or missing numbers.
        sklearn.exceptions.NotFittedError
            If `fit` has not been called.

        Examples
        --------
        >>> import densitylab as dl
        >>> estimator = dl.DensityEstimator("kde", bandwidth=1.0).fit([[-1.0], [1.0]])
        >>> round(estimator.score([[0.0], [1.0]]), 1)
        -2.9
        """
        scores = self.score_samples(X)
        if sample_weight is None:
            weights = np.ones(len(scores))
        else:
            weights = to_column(sample_weight, "sample_weight")
        is_included = ~np.isnan(scores) & (weights > 0)
        return float(weights[is_included] @ scores[is_included])

    def sample(self, n_samples: int = 1, random_state: int | None = None) -> Floats:
        """Draw independent random values from the estimate.

        Parameters
        ----------
        n_samples : int, default 1
            The number of values.
        random_state : int, optional
            A non-negative seed. By default each call gives different values.

        Returns
        -------
        ndarray of shape (n_samples, 1)
            The random values.

        Raises
        ------
        InputError
            If `n_samples` or `random_state` is invalid.
        sklearn.exceptions.NotFittedError
            If `fit` has not been called.

        Examples
        --------
        >>> import densitylab as dl
        >>> estimator = dl.DensityEstimator("kde", bandwidth=1.0).fit([[-1.0], [1.0]])
        >>> estimator.sample(5, random_state=0).shape
        (5, 1)
        """
        check_is_fitted(self)
        return self.density_.sample(n_samples, random_state)[:, None]
