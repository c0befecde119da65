"""The reference classifiers and their variants, on synthetic features with known labels."""

import numpy as np
import pytest
from scipy import integrate, stats

import densitylab as dl
from study.selection import classifiers
from study.selection.classifiers import REFERENCE_TRAINERS, VARIANT_TRAINERS
from study.selection.kernel_discriminant import (
    KERNEL_POWERS,
    KernelDiscriminant,
    compute_equivalent_bandwidth,
)
from study.selection.labels import REFERENCE_CLASSIFIERS

ALL_TRAINERS = REFERENCE_TRAINERS | VARIANT_TRAINERS
CLASS_MEANS = np.array([[0, 0, 0], [6, 0, 0], [0, 6, 0], [6, 6, 0]])


def make_blobs(class_sizes, seed=0):
    """Draw Gaussian classes with the labels 1, 3, 5 and 7."""
    y = np.repeat(np.arange(len(class_sizes)), class_sizes)
    return CLASS_MEANS[y] + np.random.default_rng(seed).normal(size=(len(y), 3)), 2 * y + 1


def train_classifier(name, x, y):
    return ALL_TRAINERS[name](x, y, np.random.default_rng(0))


def make_kernel_distribution(kernel):
    if kernel == "gaussian":
        return stats.norm()
    return stats.beta(KERNEL_POWERS[kernel] + 1, KERNEL_POWERS[kernel] + 1, loc=-1, scale=2)


def test_every_reference_classifier_has_a_trainer():
    assert tuple(REFERENCE_TRAINERS) == REFERENCE_CLASSIFIERS


@pytest.mark.parametrize("name", ALL_TRAINERS)
def test_classifier_handles_rare_classes_and_constant_features(name):
    x, y = make_blobs([150, 150, 2, 1])
    x[y == 1, 2] = 0.0  # This feature is constant within one class.
    x = np.column_stack([x, np.ones(len(y))])  # This feature is constant in all classes.
    test_x, test_y = make_blobs([50, 50], seed=1)
    test_x[test_y == 1, 2] = 0.0
    probabilities = train_classifier(name, x, y)(np.column_stack([test_x, np.ones(100)]))
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert not probabilities[:, ::2].any()  # Even labels do not occur in training.
    assert np.mean(probabilities.argmax(axis=1) == test_y) > 0.9


@pytest.mark.parametrize("name", ALL_TRAINERS)
@pytest.mark.parametrize("class_sizes", [[20], [19, 1]])
def test_classifier_predicts_single_or_dominant_class(name, class_sizes):
    x, y = make_blobs(class_sizes)
    assert np.mean(train_classifier(name, x, y)(x[:19]).argmax(axis=1) == 1) > 0.9


@pytest.mark.parametrize("name", REFERENCE_TRAINERS)
def test_prediction_is_independent_of_other_rows_in_batch(name):
    predict = train_classifier(name, *make_blobs([30, 30]))
    test_x = make_blobs([5, 5], seed=2)[0] / 2
    batch_probabilities = predict(np.vstack([test_x, 100 * test_x]))
    np.testing.assert_allclose(batch_probabilities[:10], predict(test_x), atol=1e-12)


def test_hybrid_is_trained_on_out_of_fold_probabilities(monkeypatch):
    mlp_inputs = []

    def train_membership_indicator(x, y, rng):
        return lambda test_x: np.tile(np.isin(test_x[:, :1], x[:, 0]), 8).astype(float)

    def train_identity(x, y, rng):
        mlp_inputs.append(x)
        return lambda test_x: test_x

    monkeypatch.setattr(classifiers, "train_mlp", train_identity)
    x, y = make_blobs([20, 20])
    predict = classifiers.train_hybrid(train_membership_indicator, x, y, np.random.default_rng(0))
    assert not mlp_inputs[0][:, 3:].any()
    assert predict(x)[:, 3:].all()


@pytest.mark.parametrize("kernel", KERNEL_POWERS)
def test_kda_matches_bayes_rule_on_product_kernel_estimates(kernel):
    x, y = make_blobs([40, 25])
    x[:, 0] /= 4
    joint_densities = []
    for rows in (x[y == 1], x[y == 3]):
        bandwidths = np.array([dl.fit(column, "kde").info["bandwidth"] for column in rows.T])
        h = compute_equivalent_bandwidth(kernel) * bandwidths
        kernel_values = make_kernel_distribution(kernel).pdf((x[:, None] + 0.01 - rows) / h) / h
        joint_densities.append(kernel_values.prod(axis=2).mean(axis=1) * len(rows))
    expected = joint_densities / np.sum(joint_densities, axis=0)
    probabilities = KernelDiscriminant(kernel).fit(x, y).predict_proba(x + 0.01)
    np.testing.assert_allclose(probabilities.T, expected, atol=1e-9)


@pytest.mark.parametrize("kernel", KERNEL_POWERS)
def test_equivalent_bandwidth_is_ratio_of_canonical_bandwidths(kernel):
    def compute_canonical_bandwidth(distribution):
        roughness = integrate.quad(lambda u: distribution.pdf(u) ** 2, *distribution.support())[0]
        return (roughness / distribution.var() ** 2) ** 0.2

    expected = compute_canonical_bandwidth(make_kernel_distribution(kernel))
    expected /= compute_canonical_bandwidth(stats.norm())
    assert compute_equivalent_bandwidth(kernel) == pytest.approx(expected)


def test_kda_gives_distant_point_the_nearest_class_or_the_priors():
    values = np.linspace(-1, 1, 20)
    x, y = np.concatenate([values, values + 9])[:, None], np.repeat([0, 1], 20)
    distant_point = np.array([[500.0]])
    assert KernelDiscriminant().fit(x, y).predict_proba(distant_point).tolist() == [[0, 1]]
    compact_model = KernelDiscriminant("biweight").fit(x[:25], y[:25])
    np.testing.assert_allclose(compact_model.predict_proba(distant_point), [[0.8, 0.2]])
