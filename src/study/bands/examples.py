"""The two posts' worked examples: curves for the figures, and metadata for the macros."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import densitylab as dl
from densitylab import datasets
from densitylab.bandwidth.histogram_risk import compute_risks

# Importing `gmm` adds it to this module's source hash, so that editing it reruns the examples.
from densitylab.estimators import gmm, histogram  # noqa: F401
from densitylab.utils.typing import Floats
from study.bands.uncorrected_wald import compute_uncorrected_wald_limits
from study.engine.seeds import make_rng
from study.engine.summaries import write_csv

# The histogram post shows these bin counts, and a band for one of them.
_POST_BIN_COUNTS = (10, 50, 80)
_POST_BAND_BIN_COUNT = 50
_MAX_BIN_COUNT = 200
_INTRODUCTION_SAMPLE_SIZE = 500


def write_band_examples(seed: int, curves_path: Path, metadata_path: Path) -> None:
    """Write the curves of every example to `curves_path`, and their metadata to `metadata_path`."""
    waiting_times = datasets.old_faithful()["waiting"]
    galaxies_fit = dl.fit(datasets.galaxies(), "gmm", components=3, seed=seed)
    curves = pd.concat(
        [
            *_generate_introduction_curves(seed),
            *_generate_faithful_curves(waiting_times),
            *_generate_galaxies_curves(galaxies_fit),
        ]
    )
    write_csv(curves, curves_path)
    metadata = _compute_faithful_metadata(waiting_times)
    metadata |= _compute_galaxies_metadata(galaxies_fit, curves)
    metadata_path.write_text(json.dumps(metadata, indent=1) + "\n", "utf-8")


def compute_risk_curve(
    x: Floats, step: float | None = None, max_bins: int = _MAX_BIN_COUNT
) -> pd.DataFrame:
    """Compute the leave-one-out risk of each bin count that the histogram's search evaluates.

    `step` and `max_bins` are the histogram's options. The result has the columns ``bins`` and
    ``risk``, and the risk is in the reciprocal units of `x`.
    """
    sample = dl.Sample.from_values(x)
    layouts, _ = histogram.make_bin_layouts(sample, max_bins=max_bins, step=step)
    risks = compute_risks(sample, layouts) / sample.scale
    return pd.DataFrame({"bins": layouts.bin_counts, "risk": risks})


def _make_step_points(fit: dl.Fitted) -> Floats:
    """Make points just inside both edges of every bin, so that a line plot shows the steps."""
    edges = np.array(fit.info["edges"])
    return (edges[:-1, None] + np.diff(edges)[:, None] * [1e-5, 1 - 1e-5]).ravel()


def _make_curve(name: str, x: Any, y: Any, band: Any = (np.nan, np.nan)) -> pd.DataFrame:
    """Make the rows of one curve. `band` is its pair of lower and upper limits, if it has any."""
    return pd.DataFrame({"curve": name, "x": x, "y": y, "lower": band[0], "upper": band[1]})


def _generate_introduction_curves(seed: int) -> Iterator[pd.DataFrame]:
    """Yield a histogram and a parametric curve for the histogram post's introductory examples.

    The two distributions of body height have the post's parameters. It gives none for the others.
    """
    distributions = {
        "general": stats.norm(170, 10),
        "malnourished": stats.norm(150, 12),
        "arrivals": stats.expon(scale=2),
        "heads": stats.binom(10, 0.5),
    }
    n = _INTRODUCTION_SAMPLE_SIZE
    for name, distribution in distributions.items():
        x = distribution.rvs(n, random_state=make_rng(seed, name, n, 0))
        fit = dl.fit(x, "histogram", bounds=(0 if name == "arrivals" else None, None))
        t = _make_step_points(fit)
        yield _make_curve(f"{name} histogram", t, fit.pdf(t))
        if name == "heads":
            head_counts = np.arange(11)
            yield _make_curve(name, head_counts, distribution.pmf(head_counts))
        else:
            t = np.linspace(x.min(), x.max(), 120)
            parametric = distribution if name == "arrivals" else stats.norm(x.mean(), x.std())
            yield _make_curve(name, t, parametric.pdf(t))


def _generate_faithful_curves(waiting_times: Floats) -> Iterator[pd.DataFrame]:
    """Yield the histograms of `waiting_times` with their bands, and the risk curves."""
    for bin_count in _POST_BIN_COUNTS:
        fit = dl.fit(waiting_times, "histogram", bins=bin_count)
        t = _make_step_points(fit)
        yield _make_curve(f"{bin_count} bins", t, fit.pdf(t), fit.band(t, kind="wald"))
        if bin_count == _POST_BAND_BIN_COUNT:
            yield _make_curve("post", t, fit.pdf(t), compute_uncorrected_wald_limits(fit, t))
    default_fit = dl.fit(waiting_times, "histogram")
    t = np.union1d(_make_step_points(default_fit), np.linspace(*default_fit.support, 200)[1:-1])
    for kind in ("interpolated", "simultaneous"):
        yield _make_curve(kind, t, default_fit.pdf(t), default_fit.band(t, kind=kind))
    for name, step in (("risk", 0), ("risk on whole minutes", None)):
        yield _make_curve(name, *compute_risk_curve(waiting_times, step).to_numpy().T)


def _generate_galaxies_curves(fit: dl.Fitted) -> Iterator[pd.DataFrame]:
    """Yield the data of the mixture `fit`, and its pdf with three kinds of band."""
    x = fit.data.x
    t = np.linspace(x[0] - 0.1 * np.ptp(x), x[-1] + 0.1 * np.ptp(x), 500)
    yield _make_curve("galaxies", x, 0.0)
    for kind in ("delta", "log-delta", "bootstrap"):
        yield _make_curve(kind, t, fit.pdf(t), fit.band(t, kind=kind))


def _compute_faithful_metadata(waiting_times: Floats) -> dict[str, Any]:
    """Compute the values that the paper reports on the histograms of `waiting_times`."""
    default_fit = dl.fit(waiting_times, "histogram", max_bins=_MAX_BIN_COUNT)
    fit_ignoring_step = dl.fit(waiting_times, "histogram", max_bins=_MAX_BIN_COUNT, step=0)
    return {
        "bins": default_fit.info["bins"],
        "width": default_fit.info["width"],
        "most_bins": _MAX_BIN_COUNT,
        "bins_ignoring_step": fit_ignoring_step.info["bins"],
        "shortcut_error": _compute_risk_formula_error(waiting_times),
        "post_width": np.ptp(waiting_times) / _POST_BAND_BIN_COUNT,
        "empty_bins": {
            str(bin_count): int(np.sum(np.histogram(waiting_times, bin_count)[0] == 0))
            for bin_count in _POST_BIN_COUNTS
        },
    }


def _compute_risk_formula_error(x: Floats) -> float:
    """Compute the largest relative error of the closed-form risk, against explicit refitting."""
    formula_risks = compute_risk_curve(x, step=0).set_index("bins")["risk"]
    relative_errors = []
    for bin_count in _POST_BIN_COUNTS:
        edges = dl.fit(x, "histogram", bins=bin_count).info["edges"]
        held_out_pdf_values = [
            np.histogram(np.delete(x, i), edges, density=True)[0] @ np.histogram(x[i], edges)[0]
            for i in range(len(x))
        ]
        squared_pdf_integral = np.histogram(x, edges, density=True)[0] ** 2 @ np.diff(edges)
        explicit_risk = squared_pdf_integral - 2 * np.mean(held_out_pdf_values)
        relative_errors.append(abs(formula_risks[bin_count] / explicit_risk - 1))
    return float(max(relative_errors))


def _compute_galaxies_metadata(fit: dl.Fitted, curves: pd.DataFrame) -> dict[str, Any]:
    """Compute the log-likelihood of `fit`, and the defects of its two delta bands in `curves`."""
    delta, log_delta = (curves[curves["curve"] == kind] for kind in ("delta", "log-delta"))
    max_pdf = delta["y"].max()
    is_low_density = log_delta["y"] < 0.01 * max_pdf
    return {
        "loglik": fit.info["loglik"],
        "negative_share": (delta["lower"] < 0).mean(),
        "upper_over_peak": log_delta["upper"][is_low_density].max() / max_pdf,
    }
