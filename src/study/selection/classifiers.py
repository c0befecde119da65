"""The source's six classifiers, which it calls decision systems, and variants of them.

Each is trained on features `x` and labels `y`, and has no other information about the samples.
"""

import math
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from densitylab.selection.candidates import CANDIDATES
from densitylab.utils.typing import Floats, Ints
from study.selection.kernel_discriminant import KernelDiscriminant
from study.selection.labels import EQUAL_PRIORS_LDA, KDA_KERNEL_VARIANTS, WIDENED_KDA

# A predictor maps rows of features to the probabilities of all eight candidates.
type Predictor = Callable[[Floats], Floats]
type Trainer = Callable[[Floats, Ints, np.random.Generator], Predictor]

_FOLD_COUNT = 5
_BANDWIDTH_FACTORS = (1, 2, 4, 8, 16)
_HIDDEN_UNIT_COUNT = 20
_VALIDATION_FRACTION = 0.1
_MAX_EPOCHS, _MAX_EPOCHS_WITHOUT_IMPROVEMENT = 300, 10


def train_logistic_regression(x: Floats, y: Ints, rng: np.random.Generator) -> Predictor:
    """Train a multinomial logistic regression (GLR).

    scikit-learn's small ridge penalty keeps the coefficients finite when a class is separable.
    """
    return _fit_predictor(LogisticRegression(max_iter=1000).fit, x, y)


def train_lda(
    x: Floats, y: Ints, rng: np.random.Generator, equal_priors: bool = False
) -> Predictor:
    """Train a linear discriminant. By default, the priors are the class proportions."""
    class_count = len(np.unique(y))
    priors = np.full(class_count, 1 / class_count) if equal_priors else None
    return _fit_predictor(LinearDiscriminantAnalysis(priors=priors).fit, x, y)


def train_kda(x: Floats, y: Ints, rng: np.random.Generator, kernel: str = "gaussian") -> Predictor:
    """Train a kernel discriminant with Sheather-Jones bandwidths."""
    return _fit_predictor(KernelDiscriminant(kernel).fit, x, y)


def train_widened_kda(x: Floats, y: Ints, rng: np.random.Generator) -> Predictor:
    """Train KDA with the bandwidth factor that has the lowest error rate on one held-out fold.

    The Sheather-Jones rule is derived for one dimension, and undersmooths in six.
    """
    is_held_out = rng.permutation(len(y)) % _FOLD_COUNT == 0

    def compute_error_rate(factor: float) -> float:
        model = KernelDiscriminant(bandwidth_factor=factor)
        predict = _fit_predictor(model.fit, x[~is_held_out], y[~is_held_out])
        return float(np.mean(predict(x[is_held_out]).argmax(axis=1) != y[is_held_out]))

    best_factor = min(_BANDWIDTH_FACTORS, key=compute_error_rate)
    return _fit_predictor(KernelDiscriminant(bandwidth_factor=best_factor).fit, x, y)


def train_mlp(x: Floats, y: Ints, rng: np.random.Generator) -> Predictor:
    """Train a multilayer perceptron (NN) with one hidden layer of tanh units."""
    return _fit_predictor(partial(_fit_mlp, rng=rng), x, y)


def train_hybrid(train_base: Trainer, x: Floats, y: Ints, rng: np.random.Generator) -> Predictor:
    """Train a multilayer perceptron on `x` and on the probabilities from a base classifier.

    The probabilities that the perceptron is trained on are out-of-fold predictions.
    """
    fold_indices = rng.permutation(len(y)) % _FOLD_COUNT
    base_probabilities = np.empty((len(y), len(CANDIDATES)))
    for fold in np.unique(fold_indices):
        is_held_out = fold_indices == fold
        predict_fold = train_base(x[~is_held_out], y[~is_held_out], rng)
        base_probabilities[is_held_out] = predict_fold(x[is_held_out])
    predict_base = train_base(x, y, rng)
    predict_stacked = train_mlp(np.hstack([x, base_probabilities]), y, rng)
    return lambda test_x: predict_stacked(np.hstack([test_x, predict_base(test_x)]))


# The keys are `labels.REFERENCE_CLASSIFIERS`. The trainers share one generator, so the order of
# both mappings affects the results.
REFERENCE_TRAINERS: dict[str, Trainer] = {
    "GLR": train_logistic_regression,
    "LDA": train_lda,
    "KDA": train_kda,
    "NN": train_mlp,
    "GLR + NN": partial(train_hybrid, train_logistic_regression),
    "KDA + NN": partial(train_hybrid, train_kda),
}
VARIANT_TRAINERS: dict[str, Trainer] = {
    **{name: partial(train_kda, kernel=name.removeprefix("KDA ")) for name in KDA_KERNEL_VARIANTS},
    WIDENED_KDA: train_widened_kda,
    EQUAL_PRIORS_LDA: partial(train_lda, equal_priors=True),
}


def _fit_predictor(fit: Callable[[Floats, Ints], Any], x: Floats, y: Ints) -> Predictor:
    """Call `fit` on standardised features. A candidate that is not in `y` gets probability zero.

    If the labels are all equal or all distinct, the predictor returns the class proportions.
    """
    classes, counts = np.unique(y, return_counts=True)
    scaler = StandardScaler().fit(x)
    model = fit(scaler.transform(x), y) if 1 < len(classes) < len(y) else None

    def predict_probabilities(test_x: Floats) -> Floats:
        probabilities = np.zeros((len(test_x), len(CANDIDATES)))
        probabilities[:, classes] = (
            model.predict_proba(scaler.transform(test_x)) if model else counts / len(y)
        )
        return probabilities

    return predict_probabilities


def _fit_mlp(x: Floats, y: Ints, rng: np.random.Generator) -> MLPClassifier:
    """Fit a perceptron, and keep the weights of the epoch with the best held-out likelihood.

    scikit-learn's early stopping monitors the accuracy, which is noisier, and can fail on a class
    with one member.
    """
    is_held_out = rng.permutation(len(y)) < math.ceil(_VALIDATION_FRACTION * len(y))
    classes, class_indices = np.unique(y, return_inverse=True)
    model = MLPClassifier(
        (_HIDDEN_UNIT_COUNT,),
        "tanh",
        learning_rate_init=0.02,
        batch_size=min(512, int((~is_held_out).sum())),
        random_state=np.random.RandomState(rng.integers(2**32)),
    )
    best_model, best_log_likelihood, best_epoch = model, -math.inf, 0
    for epoch in range(_MAX_EPOCHS):
        model.partial_fit(x[~is_held_out], y[~is_held_out], classes=classes)
        label_probabilities = np.take_along_axis(
            model.predict_proba(x[is_held_out]), class_indices[is_held_out, None], axis=1
        )
        log_likelihood = np.log(label_probabilities + 1e-12).mean()
        if log_likelihood > best_log_likelihood + 1e-3:
            best_model, best_log_likelihood, best_epoch = deepcopy(model), log_likelihood, epoch
        elif epoch - best_epoch >= _MAX_EPOCHS_WITHOUT_IMPROVEMENT:
            break
    return best_model
