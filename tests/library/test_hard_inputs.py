"""Degenerate, extreme and invalid data, fitted with every method."""

import json

import numpy as np
import pandas as pd
import pytest

import densitylab as dl

rng = np.random.default_rng(21)
NORMAL = rng.normal(size=1000)
UNIFORM, EXPONENTIAL = rng.random(4000), rng.exponential(size=4000)
DIGITS = np.repeat(np.arange(10), 1000)
EDGE_CASES = {
    "two values": [0.0, 1.0],
    "four of five equal": [2, 2, 2, 2, 7],
    "25 of 30 equal": [3.0] * 25 + [1.1, 2.2, 3.5, 4.0, 7.3],
    "mostly zero": np.where(np.arange(1000) < 800, 0.0, NORMAL),
    "clipped": np.minimum(NORMAL, np.quantile(NORMAL, 0.9)),
    "binary": [0, 1] * 200,
    "digits": DIGITS,
    "outlier": [*rng.random(5999), 1e15],
    "ten decades": [0, *10 ** rng.normal(0, 1.5, 3000)],
    "cauchy": rng.standard_cauchy(60_000),
}
parametrize_all_methods = pytest.mark.parametrize("method", dl.methods())
parametrize_positive_tail_methods = pytest.mark.parametrize(
    "method", ["kde", "akde", "lsde", "gmm", "auto"]
)
parametrize_boundary_corrected_methods = pytest.mark.parametrize(
    "method", ["kde", "akde", "lsde", "auto"]
)


@parametrize_all_methods
@pytest.mark.parametrize("case", EDGE_CASES)
def test_edge_case_gives_valid_density(method, case):
    x = np.array(EDGE_CASES[case], float)
    density, p = dl.fit(x, method), np.linspace(0.01, 0.99, 50)
    pdf_values = density.pdf(x)
    assert np.all(np.isfinite(pdf_values) & (pdf_values >= 0))
    assert pdf_values.max() > 0
    assert density.cdf([-1e300, 1e300]) == pytest.approx([0, 1], abs=1e-9)
    quantiles = density.ppf(p)
    assert np.all(np.diff(quantiles) >= 0)
    assert np.all(density.cdf(np.nextafter(quantiles, np.inf)) >= p - 1e-6)
    assert np.all(density.cdf(np.nextafter(quantiles, -np.inf)) <= p + 1e-6)
    assert np.isfinite(density.sample(100, seed=0)).all()
    assert json.loads(json.dumps(density.info, allow_nan=False))["n"] == len(x)


@parametrize_all_methods
@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        ([0.83] * 20, {}, "at least 2 distinct values"),
        ([0.83, 0.83 + 1e-16], {}, "at least 2 distinct values"),
        ([], {}, "at least 2 values"),
        ([1.0], {}, "at least 2 values"),
        ([1, 2, 3], {"weights": [0, 5, 0]}, "positive for at least 2 rows; got 1"),
        ([1, 2, 3], {"weights": [1, -1, 1]}, "negative"),
        ([1, 2, np.inf], {}, "finite"),
        ([1, 2, "x"], {}, "got the string 'x'"),
        ([1, 2, 3], {"bounds": (0, 2.5)}, "above the upper bound"),
    ],
)
def test_invalid_data_raise_input_error(method, x, options, message):
    with pytest.raises(dl.InputError, match=message):
        dl.fit(x, method, **options)


@parametrize_all_methods
def test_fit_is_invariant_to_container_and_missing_values(method):
    integers = np.rint(1000 * NORMAL[:200])
    expected = dl.fit(integers, method).pdf(integers)
    integers.flags.writeable = False
    for x in (integers, integers.astype(int).tolist(), integers.astype("float32")[:, None]):
        np.testing.assert_array_equal(dl.fit(x, method).pdf(integers), expected)
    with pytest.warns(UserWarning, match="dropped 200 rows"):
        density = dl.fit(pd.Series([*integers, *[None] * 200], dtype="Int64"), method)
    np.testing.assert_array_equal(density.pdf(integers), expected)
    assert density.info["dropped"] == 200


@parametrize_all_methods
def test_values_on_bounds_give_unit_mass_inside_bounds(method):
    density = dl.fit([0, 0, *UNIFORM[:300], 1], method, bounds=(0, 1))
    assert density.cdf([-1e-12, 1]) == pytest.approx([0, 1], abs=1e-9)
    assert np.isfinite(density.pdf([0, 1])).all()
    assert density.pdf((np.arange(100_000) + 0.5) / 100_000).mean() == pytest.approx(1, abs=3e-3)


@parametrize_all_methods
def test_tuning_uses_effective_sample_size(method):
    """Rows with negligible weight must not increase the sample size that tuning uses."""
    x, padding = NORMAL[:60], np.random.default_rng(0).uniform(-1, 1, 3000)
    padded = dl.fit([*x, *padding], method, weights=[1] * 60 + [1e-9] * 3000)
    t = np.linspace(-4, 4, 801)
    assert padded.info["effective_n"] == pytest.approx(60, rel=1e-4)
    assert np.trapezoid(np.abs(padded.pdf(t) - dl.fit(x, method).pdf(t)), t) < 0.15


@parametrize_boundary_corrected_methods
def test_estimate_has_no_boundary_bias(method):
    samples = np.random.default_rng(1).random((20, 2000))
    uniform_pdf_at_bounds = np.mean(
        [dl.fit(u, method, (0, 1)).pdf([0, 1]) for u in samples], axis=0
    )
    exponential_pdf_at_zero = np.mean(
        [dl.fit(-np.log(u), method, (0, None)).pdf(0) for u in samples]
    )
    assert [*uniform_pdf_at_bounds, exponential_pdf_at_zero] == pytest.approx([1, 1, 1], abs=0.15)


@parametrize_positive_tail_methods
def test_logpdf_is_finite_in_extreme_tails(method):
    assert np.isfinite(dl.fit(NORMAL, method).logpdf([-1e12, -50, 50, 1e12])).all()
    assert np.isfinite(dl.fit(EXPONENTIAL, method, bounds=(0, None)).logpdf([0, 1e9])).all()


@pytest.mark.parametrize("method", ["auto", "histogram"])
def test_rounded_data_give_no_rounding_artefacts(method):
    np.testing.assert_allclose(dl.fit(DIGITS, method).pdf(np.linspace(0, 9, 500)), 0.1, rtol=0.07)
