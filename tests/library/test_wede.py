"""The wede method, compared with a direct sum for each wavelet coefficient."""

import numpy as np
import pytest

import densitylab as dl
import reference


def compute_haar_series(z, t, coarse_width):
    """Return the thresholded series of `z` at `t`, and the number of details that it retains."""
    n, resolution = len(z), len(z) ** (1 / 3) / coarse_width
    edge_tolerance = 1e-4 / resolution / 2 ** np.ceil(np.log2(n / resolution / (4 * np.log(n + 1))))
    z, t = z + edge_tolerance, t + edge_tolerance

    def evaluate_histogram(points):
        return resolution * (
            np.floor(resolution * points)[:, None] == np.floor(resolution * z)
        ).mean(1)

    threshold = np.sqrt(
        np.quantile(evaluate_histogram(z), 0.5, method="inverted_cdf") / n * 2 * np.log(n)
    )
    series, p, detail_count = evaluate_histogram(t), resolution, 0
    while 1 / p > 4 * np.log(n + 1) / n:
        for k in np.unique(np.floor(p * z)):
            wavelet_z, wavelet_t = (
                np.sqrt(p) * (np.floor(p * u) == k) * np.where(p * u - k < 0.5, 1, -1)
                for u in (z, t)
            )
            if abs(wavelet_z.mean()) > threshold:
                series, detail_count = series + wavelet_z.mean() * wavelet_t, detail_count + 1
        p *= 2
    return series, detail_count


@pytest.mark.parametrize(
    "case", ["kurtotic_unimodal_200", "outlier_800", "claw_1600", "discrete_comb_800"]
)
def test_pdf_matches_haar_series(case):
    x = reference.load_sample(case)
    mean, sd = x.mean(), x.std(ddof=1)
    t = np.random.default_rng(0).uniform(x.min() - 1, x.max() + 1, 2000)
    expected, detail_count = compute_haar_series((x - mean) / sd, (t - mean) / sd, 5.0)
    assert detail_count > 0
    density = dl.fit(x, "wede", coarse_width=5, clip=False)
    np.testing.assert_allclose(density.pdf(t) * sd, expected, rtol=1e-5, atol=1e-12)
    assert 0.5 < density.info["tau"] <= 1
    assert sd / density.info["tau"] / 2 ** density.info["coarsest_level"] == pytest.approx(
        density.info["coarse_width"]
    )
