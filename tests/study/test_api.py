"""Tests of `study.api`, the interface that the notebooks use."""

import math
import os
import subprocess
import sys
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import densitylab as dl
from study import api
from study.comparison import samples

ROOT = Path(__file__).parents[2]
FIGURE_NAMES = sorted(
    path.relative_to(ROOT / "figures").with_suffix("").as_posix()
    for path in (ROOT / "figures").rglob("*.pdf")
)
X = np.array([0.1, 0.5, 0.7, 1.4, 2.0])


def test_import_defers_slow_packages():
    code = "import sys, study.api; print(*{'seaborn', 'sklearn', 'scipy.stats'} & set(sys.modules))"
    environment = os.environ | {"PYTHONPATH": str(ROOT / "src")}
    output = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert output.split() == []


def test_simulation_reproduces_published_errors():
    published = samples.published_errors().query("density == 'claw' and n == 100")
    expected = published.query("method == 'ppde' and replication < 3")[["MAE", "MAPE"]]
    errors = [
        api.compute_errors("claw", api.fit_method(x, "ppde").pdf, x)
        for x in api.draw_samples("claw", 100, 3)
    ]
    np.testing.assert_allclose(pd.DataFrame(errors), expected, rtol=1e-5)


def test_integrated_errors_match_closed_form():
    # Two unit normal densities whose means differ by 1.
    errors = api.compute_errors("gaussian", stats.norm(1).pdf, X, ["ISE", "L1"])
    expected_ise = (1 - math.exp(-1 / 4)) / math.sqrt(math.pi)
    assert list(errors) == ["ISE", "L1"]
    assert errors == pytest.approx({"ISE": expected_ise, "L1": 4 * stats.norm.cdf(0.5) - 2}, 1e-4)


def test_ise_is_infinite_if_density_is_not_square_integrable():
    errors = api.compute_errors("arcsine", stats.norm.pdf, X[:3], ["L1", "ISE"])
    assert errors["L1"] < 2
    assert errors["ISE"] == math.inf


def test_fit_method_passes_options():
    expected = dl.fit(X, "kde", bandwidth=0.3).pdf(X)
    np.testing.assert_allclose(api.fit_method(X, "kde", bandwidth=0.3).pdf(X), expected)
    estimate = api.fit_method(X, lambda x, scale: stats.norm(x.mean(), scale).pdf, scale=2)
    np.testing.assert_allclose(estimate.pdf(X), stats.norm(X.mean(), 2).pdf(X))


def test_selection_errors_match_direct_fit():
    features, errors = api.simulate_selection_data(["claw"], [100], 2, seed=3, metric="MAPE")
    x = api.draw_samples("claw", 100, 2, seed=3)[1]
    expected = api.compute_errors("claw", api.fit_method(x, "ppde").pdf, x)["MAPE"]
    assert errors.loc[("claw", 100, 1), "ppde"] == pytest.approx(expected)
    expected_kurtosis = pytest.approx(stats.kurtosis(x, fisher=False), abs=1e-4)
    assert features.loc[("claw", 100, 1), "kurtosis"] == expected_kurtosis


def test_list_figures_matches_published_files():
    assert api.list_figures() == FIGURE_NAMES


# The heatmaps share one builder, so one of them is enough.
@pytest.mark.parametrize(
    "name", [name for name in FIGURE_NAMES if "/heatmaps/" not in name or name.endswith("/claw")]
)
def test_build_figure_returns_figure_with_axes(name):
    with mpl.rc_context():
        assert api.build_figure(name).axes


@pytest.mark.parametrize("name", api.list_tables())
def test_build_table_returns_rows_with_default_index(name):
    table = api.build_table(name)
    assert len(table) > 0
    assert table.index.equals(pd.RangeIndex(len(table)))


@pytest.mark.parametrize(
    ("study", "get_macro_name"),
    [
        ("clusters", lambda row: "verdict"),
        ("pade", lambda row: f"{row.interpretation}-{row.claim}"),
    ],
)
def test_verdicts_match_paper(study, get_macro_name):
    macros = (ROOT / f"paper/generated/{study}/results.tex").read_text("utf-8")
    for row in api.build_table(f"{study}/claims").itertuples():
        assert f"{{{study}/{get_macro_name(row)}}}{{{row.verdict}}}" in macros


def test_directory_selects_another_run(tmp_path):
    level = api.read_summary("clusters_level")
    level[level["method"] == "exact"].to_csv(tmp_path / "clusters_level.csv", index=False)
    assert api.list_summaries(tmp_path) == ["clusters_level"]
    assert api.build_table("clusters/rejection_rates", str(tmp_path))["data"].tolist() == ["exact"]
    with pytest.raises(FileNotFoundError, match="no summary 'clusters_counts'"):
        api.build_figure("clusters/counts", tmp_path)
    with pytest.raises(FileNotFoundError, match="directory must be an existing directory"):
        api.read_summary("comparison", tmp_path / "missing")


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (api.list_densities, ["normal"], "family must be 'all' or 'marron_wand'; got 'normal'"),
        (api.draw_samples, ["paw", 10, 1], "unknown density 'paw'"),
        (api.draw_samples, ["claw", 10, 0], "replication_count must be an integer of at least 1"),
        (api.fit_method, [X, "scipy"], "unknown method 'scipy'"),
        (api.compute_log_scores, [X, ["scipy"]], "unknown method 'scipy'"),
        (api.compute_errors, ["claw", np.exp, X, "L1"], "metrics must be a sequence of MAE"),
        (api.compute_errors, ["claw", np.exp, []], "got 0 values"),
        (api.compute_errors, ["claw", np.exp, [1, np.nan]], "of which 1 are missing"),
        (api.compute_errors, ["claw", np.sum, X], r"pdf\(x\) must have shape \(5,\); got \(\)"),
        (api.simulate_selection_data, [["claw"], [50], 1, 0, "L1"], "metric must be MAE or MAPE"),
        (api.simulate_selection_data, [["claw"], [1], 1], "each of sizes must be an integer"),
        (api.train_classifiers, [pd.DataFrame(X), ["akde"]], "got 1 labels for 5 rows"),
        (api.train_classifiers, [pd.DataFrame(X), ["kde"] * 5], "labels must be among .* 'kde'"),
        (api.build_table, ["ranking"], "unknown table 'ranking'"),
        (api.build_figure, ["winners"], "name must start with one of bands/"),
        (api.build_figure, ["clusters/winners"], "the figures of clusters are counts, errors"),
    ],
)
def test_invalid_argument_raises_value_error(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
