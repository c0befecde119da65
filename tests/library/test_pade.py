"""Tests of the Padé estimators against closed forms and a 60-digit reference implementation."""

import json
import math

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

import densitylab as dl
from densitylab.pade.approximant import is_stable
from densitylab.pade.orders import CANDIDATE_ORDERS, from_moments

rng = np.random.default_rng(4)
SAMPLES = {
    "gamma": rng.gamma(5, size=100),
    "exponential": rng.exponential(size=100),
    "negative": rng.normal(-40, 7, 100),
    "bimodal": np.concatenate([rng.normal(0, 1, 60), rng.normal(6, 1, 40)]),
}
EDGE_CASE_SAMPLES = {
    "two values": [0.0, 1.0],
    "ties": [1, 1, 1, 1, 2],
    "point mass": np.where(rng.random(1000) < 0.8, 0, rng.normal(size=1000)),
    "integers": np.repeat(np.arange(10), 1000),
    "high outlier": [*rng.random(5999), 1e15],
    "low outlier": [*rng.random(5999), -1e15],
    "ten orders of magnitude": [0, *10 ** rng.uniform(-5, 5, 999)],
}
# These densities have rational Laplace transforms. Each component is (weight, shape, rate).
ERLANG_MIXTURES = {
    "exponential": [(1, 1, 0.7)],
    "erlang 2": [(1, 2, 3)],
    "erlang 5": [(1, 5, 1)],
    "erlang 7": [(1, 7, 0.01)],
    "erlang 8": [(1, 8, 1)],
    "two rates": [(0.3, 1, 1), (0.7, 1, 4)],
    "close rates": [(0.5, 1, 1), (0.5, 1, 1.05)],
    "distant rates": [(0.5, 1, 1), (0.3, 1, 10), (0.2, 1, 100)],
    "repeated and simple": [(0.6, 3, 2), (0.4, 1, 0.5)],
}
parametrize_pade_methods = pytest.mark.parametrize("method", ["pade1", "pade2"])


@mp.workdps(60)
def compute_reference_pade(y, order):
    """Compute the poles and residues of the approximant directly from the raw moments of `y`."""
    values = [mp.mpf(float(value)) for value in y]
    power_sums = (mp.fsum((-value) ** k for value in values) for k in range(sum(order) + 1))
    series = [power_sum / len(y) / mp.factorial(k) for k, power_sum in enumerate(power_sums)]
    numerator, denominator = mp.pade(series, *order) if order[0] else ([1], invert_series(series))
    poles = mp.polyroots(denominator, maxsteps=300, extraprec=100, asc=True)
    residues = [
        mp.polyval(numerator, pole, asc=True)
        / mp.polyval(denominator, pole, derivative=True, asc=True)[1]
        for pole in poles
    ]
    return poles, residues


def invert_series(series):
    """Compute the reciprocal of a power series whose constant term is 1."""
    reciprocal = [1]
    for k in range(1, len(series)):
        reciprocal.append(-mp.fsum(reciprocal[j] * series[k - j] for j in range(k)))
    return reciprocal


@mp.workdps(60)
def evaluate_reference_pade(y, order, points):
    """Evaluate the reference approximant's unclipped inverse transform at `points`."""
    terms = list(zip(*compute_reference_pade(y, order), strict=True))
    values = (
        mp.fsum(residue * mp.exp(pole * t) for pole, residue in terms) if t >= 0 else 0
        for t in points
    )
    return np.array([float(value.real) for value in values])


@pytest.mark.parametrize("name", ERLANG_MIXTURES)
def test_from_moments_recovers_erlang_mixture_at_every_sufficient_order(name):
    components = ERLANG_MIXTURES[name]
    pole_count = sum(shape for _, shape, _ in components)
    mean = sum(w * shape / rate for w, shape, rate in components)
    t = mean * np.concatenate([[0], np.geomspace(1e-4, 40, 500)])
    pdf = sum(w * stats.gamma.pdf(t, shape, scale=1 / rate) for w, shape, rate in components)
    cdf = sum(w * stats.gamma.cdf(t, shape, scale=1 / rate) for w, shape, rate in components)
    moments = [
        sum(w * math.perm(shape + k - 1, k) / rate**k for w, shape, rate in components)
        for k in range(24)
    ]
    for degree in range(pole_count, 13):
        density = from_moments(moments[: 2 * degree])
        assert density.info["order"] == [pole_count - 1, pole_count]
        np.testing.assert_allclose(density.pdf(t), pdf, rtol=0, atol=1e-8 * min(pdf.max(), 1))
        np.testing.assert_allclose(density.cdf(t), cdf, rtol=0, atol=1e-8)


@pytest.mark.parametrize(
    ("moments", "message"),
    [
        ([1], "powers must have 2 to 24 moments; got 1"),
        ([1] * 25, "powers must have 2 to 24 moments; got 25"),
        ([1, -1], "powers must be positive and finite; got -1 at index 1"),
        ([1, np.inf], "powers must be positive and finite; got inf at index 1"),
        ([1, np.nan], "powers must be positive and finite; got nan at index 1"),
    ],
)
def test_invalid_moments_raise_input_error(moments, message):
    with pytest.raises(dl.InputError, match=message):
        from_moments(moments)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("order", [*range(1, 13), (1, 3), (10, 12), (8, 11)])
def test_pade1_matches_reference(name, order):
    x = SAMPLES[name]
    density = dl.fit(x, "pade1", order=order)
    origin, y = density.info["origin"], np.linspace(1e-9, 1.5 * np.ptp(x), 25)
    assert origin == pytest.approx(x.min() - 0.1 * x.std(ddof=1))
    expected = np.maximum(evaluate_reference_pade(x - origin, density.info["order"], y), 0)
    actual = density.pdf(origin + y) * density.info["mass"]
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-8 * expected.max())


@pytest.mark.parametrize("name", ["exponential", "gamma"])
def test_order_is_reduced_exactly_when_pole_is_too_slow_or_too_fast(name):
    x, valid_degree, rejected_count = SAMPLES[name], None, 0
    for degree in range(1, 13):
        poles = compute_reference_pade(x, (degree - 1, degree))[0]
        min_decay_rate = min(-pole.real for pole in poles)
        if min_decay_rate * x.max() > 2 and max(map(abs, poles)) < 1000 * min_decay_rate:
            valid_degree = degree
        else:
            rejected_count += 1
        info = dl.fit(x, "pade1", bounds=(0, None), order=degree).info
        assert info["order"] == [valid_degree - 1, valid_degree]
        assert info["refused"] == degree - valid_degree
    assert rejected_count > 0


@given(seed=st.integers(0, 2**32), pair_count=st.integers(0, 5), real_count=st.integers(1, 2))
def test_routh_criterion_agrees_with_roots(seed, pair_count, real_count):
    rng = np.random.default_rng(seed)
    complex_roots = rng.normal(-1, 0.7, pair_count) + 1j * rng.uniform(0.1, 3, pair_count)
    roots = np.concatenate([complex_roots, complex_roots.conj(), rng.normal(-1, 0.7, real_count)])
    polynomial = np.poly(roots).real[::-1]
    for margin in (0.0, 0.3):
        assert is_stable(polynomial / polynomial[0], margin) == (roots.real.max() < -margin)


def test_pade2_has_negligible_mass_far_from_normal_data():
    for x in np.random.default_rng(0).normal(size=(300, 50)):
        assert np.diff(dl.fit(x, "pade2").cdf([-15, 15])) > 0.995


@pytest.mark.parametrize("name", SAMPLES)
def test_pade2_matches_sigmoid_blend_of_reference_fits(name):
    x = SAMPLES[name]
    density, sd = dl.fit(x, "pade2", steepness=2), x.std(ddof=1)
    origin, mirrored_origin = x.min() - 0.1 * sd, x.max() + sd
    t = np.linspace(origin - sd, mirrored_origin + sd, 40)
    sigmoid = special.expit(2 * (t - x.mean()) / sd)
    direct = evaluate_reference_pade(x - origin, density.info["order"], t - origin)
    mirrored = evaluate_reference_pade(
        mirrored_origin - x, density.info["mirrored_order"], mirrored_origin - t
    )
    expected = np.maximum((1 - sigmoid) * mirrored + sigmoid * direct, 0)
    actual = density.pdf(t) * density.info["mass"]
    np.testing.assert_allclose(actual, expected, atol=1e-8 * expected.max())


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    ("method", "options"), [("pade1", {}), ("pade2", {}), ("pade2", {"steepness": 30})]
)
def test_clipped_fit_integrates_to_one(name, method, options):
    density = dl.fit(SAMPLES[name], method, order=10, **options)
    origins = [density.info["origin"], density.info.get("mirrored_origin", density.support[1])]
    edges = np.union1d(np.linspace(*density.support, 400_001), origins)
    assert density.pdf((edges[1:] + edges[:-1]) / 2) @ np.diff(edges) == pytest.approx(1, abs=2e-6)


def test_poles_and_residues_in_info_reproduce_pdf():
    x = 1e3 * SAMPLES["bimodal"]
    density = dl.fit(x, "pade1")
    info = json.loads(json.dumps(density.info, allow_nan=False))
    poles, residues = (np.array(info[key]) @ [1, 1j] for key in ("poles", "residues"))
    signed_values = (np.exp(np.outer(x - info["origin"], poles)) @ residues).real
    expected = signed_values.clip(0) / info["mass"]
    np.testing.assert_allclose(density.pdf(x), expected, rtol=1e-7, atol=1e-14)


@pytest.mark.parametrize("name", SAMPLES)
def test_default_order_maximises_penalised_likelihood(name):
    x = SAMPLES[name]

    def compute_score(density):
        log_likelihood = np.log(density.pdf(x) * x.std(ddof=1) + 0.25 / len(x)).sum()
        return log_likelihood - 1.5 * sum(density.info["order"])

    scores = [compute_score(dl.fit(x, "pade1", order=order)) for order in CANDIDATE_ORDERS.tolist()]
    assert compute_score(dl.fit(x, "pade1")) == pytest.approx(max(scores), abs=0.05)


@parametrize_pade_methods
def test_integer_weights_equal_repeated_rows(method):
    x, counts = SAMPLES["gamma"], np.arange(100) % 3 + 1
    options = {"order": 6, "bounds": (0, x.max())}
    if method == "pade2":
        options |= {"mirrored_order": 6, "steepness": 1e6}
    weighted_fit = dl.fit(x, method, weights=counts, **options)
    repeated_fit = dl.fit(np.repeat(x, counts), method, **options)
    np.testing.assert_allclose(weighted_fit.pdf(x), repeated_fit.pdf(x), rtol=1e-6)


def test_bound_is_origin_only_if_near_data():
    x = SAMPLES["gamma"]
    info = dl.fit(x, "pade2", bounds=(0, 18)).info
    assert [info["origin"], info["mirrored_origin"]] == pytest.approx([0, 18], abs=1e-12)
    density = dl.fit(x, "pade2", bounds=(-1e3, 1e3))
    np.testing.assert_allclose(density.pdf(x), dl.fit(x, "pade2").pdf(x), rtol=1e-6)


@parametrize_pade_methods
def test_fence_removes_outlier_but_keeps_tied_sample(method):
    x = SAMPLES["negative"]
    density = dl.fit([*x, 1e15], method, fence=3)
    assert density.info["trimmed"] == 1
    np.testing.assert_allclose(density.pdf(x), dl.fit(x, method).pdf(x), rtol=1e-6)
    assert density.info["origin"] == pytest.approx(dl.fit(x, method).info["origin"])
    assert dl.fit([1, 1, 1, 1, 2], method, fence=3).info["trimmed"] == 0


@pytest.mark.parametrize("method", ["pade1", "pade2", "qhbs"])
@pytest.mark.parametrize("name", EDGE_CASE_SAMPLES)
@pytest.mark.parametrize("bounded", [False, True])
def test_edge_case_samples_give_valid_density(method, name, bounded):
    x = np.array(EDGE_CASE_SAMPLES[name], float)
    density = dl.fit(x, method, bounds=(x.min(), x.max()) if bounded else (None, None))
    assert np.all(np.isfinite(density.pdf(x)) & (density.pdf(x) >= 0))
    assert density.cdf([-1e300, 1e300]) == pytest.approx([0, 1], abs=1e-9)
    json.dumps(density.info, allow_nan=False)


@pytest.mark.parametrize(
    ("method", "option", "value"),
    [
        *(("pade1", "order", order) for order in (0, 13, 2.5, "12", (3, 3), (1, 2, 3), True)),
        ("pade1", "shift", -1),
        ("pade1", "penalty", math.nan),
        ("pade1", "fence", "3"),
        ("pade2", "mirrored_order", (2, 13)),
        ("pade2", "mirrored_shift", 11),
        ("pade2", "steepness", 0),
        ("qhbs", "bins", 10**6),
        ("qhbs", "smoothing", 0),
    ],
)
def test_invalid_option_error_names_parameter(method, option, value):
    with pytest.raises(dl.InputError, match=f"^{option}"):
        dl.fit(SAMPLES["gamma"], method, **{option: value})


def test_qhbs_matches_gaussian_smoothed_histogram():
    x, weights = SAMPLES["bimodal"], np.linspace(1, 3, 100)
    bin_masses, edges = np.histogram(x, 20, weights=weights / weights.sum())
    t, width = np.linspace(-6, 12, 200), edges[1] - edges[0]
    expected = stats.norm.pdf(t[:, None], edges[:-1] + width / 2, 1.25 * width) @ bin_masses
    np.testing.assert_allclose(dl.fit(x, "qhbs", weights=weights).pdf(t), expected, atol=1e-5)
