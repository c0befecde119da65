"""The tables, plots, repr and size limits of `Fitted`."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import densitylab as dl

X = np.random.default_rng(4).normal(size=300)


def test_frame_is_uniform_grid_covering_mass():
    frame = dl.fit(X).to_frame(200)
    assert (list(frame), len(frame)) == (["x", "pdf", "cdf"], 200)
    assert np.ptp(np.diff(frame["x"])) < 1e-12
    assert np.trapezoid(frame["pdf"], frame["x"]) == pytest.approx(1, abs=0.003)


def test_frame_and_plot_are_robust_to_outlier():
    density = dl.fit([*X, 1e15])
    assert density.to_frame()["x"].between(-2, 2).sum() > 200
    ax = density.plot(Figure().subplots())
    assert 2 < ax.get_xlim()[1] < 100
    assert ax.get_title("right") == "1 of 301 values out of view"


def test_plot_contains_curve_band_and_rug():
    density = dl.fit(X)
    ax = density.plot(Figure().subplots(), color="red")
    x, y = ax.lines[0].get_data()
    np.testing.assert_array_equal(y, density.pdf(x))
    band, rug = ax.collections
    assert band.get_label() == "95% band"
    assert [segment[0, 0] for segment in rug.get_segments()] == sorted(X)
    assert not density.plot(Figure().subplots(), band=None, data=False).collections


def test_repr_includes_method_info():
    assert repr(dl.fit(X, "kde", bandwidth=0.5)) == "<kde density of 300 values: bandwidth 0.5>"


@pytest.mark.parametrize(
    "call",
    [
        lambda density: density.sample(10**12),
        lambda density: density.to_frame(10**9),
        lambda density: density.sample(3, seed="a"),
    ],
)
def test_invalid_size_or_seed_raises_input_error(call):
    with pytest.raises(dl.InputError, match="must be an integer"):
        call(dl.fit(X))
