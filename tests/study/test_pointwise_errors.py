"""MAE and MAPE, in a trial and for the published samples of the comparison."""

import numpy as np
import pytest

import densitylab as dl
from study.comparison import samples
from study.densities import get_true_density
from study.metrics.pointwise import PointwiseErrorTrial


def test_trial_scores_the_estimate_of_the_public_interface():
    trial = PointwiseErrorTrial("claw", 300, np.random.default_rng(0))
    true_pdf_values = get_true_density("claw").pdf(trial.x)
    errors = np.abs(dl.fit(trial.x, "clsde").pdf(trial.x) - true_pdf_values)
    expected = errors.mean(), (errors / true_pdf_values).mean()
    assert trial.score("clsde", {}) == pytest.approx(expected)


@pytest.mark.parametrize(("density", "n", "replication"), [("claw", 50, 0), ("outlier", 800, 199)])
def test_regenerated_sample_reproduces_published_errors(density, n, replication):
    x = samples.sample(density, n, replication)
    actual = samples.errors(density, x, dl.fit(x, "ppde").pdf)
    table = samples.published_errors().set_index(["density", "n", "method", "replication"])
    assert actual == pytest.approx(table.loc[density, n, "ppde", replication].to_dict(), rel=1e-5)


def test_errors_rejects_pdf_values_of_wrong_shape():
    with pytest.raises(ValueError, match=r"must have the shape of x, \(50,\); got \(49,\)"):
        samples.errors("claw", samples.sample("claw", 50, 0), lambda x: x[1:])
