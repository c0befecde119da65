"""What the workflow recomputes after a change, and what it keeps."""

import shutil

import pandas as pd
import pytest

from study.engine.storage import read_metadata

SUMMARY, RAW = "results/quick/summaries/comparison.csv", "results/quick/raw"
FIGURE = "results/quick/figures/comparison/densities.pdf"
OVERRIDES = "comparison: {methods: [akde, ppde, wede, cppde]}"


def read_total_errors(project):
    return pd.read_csv(project / SUMMARY).groupby("method")["mean"].sum()


@pytest.fixture(scope="module")
def original_errors(project):
    project.run(FIGURE, "--cores", "2", overrides=OVERRIDES)
    for name in ("results", ".snakemake"):
        shutil.copytree(project / name, project / "original" / name)
    return read_total_errors(project)


@pytest.fixture
def built(project, original_errors):
    """Reset the project to its state after the first run."""
    for name in ("results", ".snakemake"):
        shutil.rmtree(project / name)
        shutil.copytree(project / "original" / name, project / name)
    return project


def test_summary_is_independent_of_cores_and_shard_size(built):
    expected = (built / SUMMARY).read_bytes()
    shutil.rmtree(built / RAW / "comparison")
    overrides = OVERRIDES.replace("}", ", shard: 5}")
    assert "simulate" in built.run(SUMMARY, "--cores", "1", overrides=overrides)
    assert (built / SUMMARY).read_bytes() == expected


def test_editing_a_plot_reruns_only_the_plot(built):
    before = (built / FIGURE).read_bytes()
    with built.patch_file("src/study/report/style.py", '"#1a1a1a"', '"#aa0000"'):
        assert built.run(FIGURE, overrides=OVERRIDES) == {"plot_comparison"}
    assert (built / FIGURE).read_bytes() != before


@pytest.mark.parametrize(
    ("path", "old", "new", "affected"),
    [
        ("estimators/ppde.py", "penalty: float = 2.0", "penalty: float = 9.0", {"ppde", "cppde"}),
        ("shapes/piecewise_constant.py", "= pdf_values[min(", "= 2 * pdf_values[min(", {"wede"}),
    ],
)
def test_editing_an_estimator_or_its_compiled_helper_recomputes_only_its_users(
    built, original_errors, path, old, new, affected
):
    before = built.read_files(RAW)
    with built.patch_file(f"src/densitylab/{path}", old, new):
        assert "simulate" in built.run(SUMMARY, overrides=OVERRIDES)
    assert set(original_errors.index[read_total_errors(built) != original_errors]) == affected
    after = built.read_files(RAW)
    assert before.items() < after.items()
    added = [read_metadata(built / path) for path in after.keys() - before.keys()]
    assert {name for metadata in added for name, _ in metadata["methods"]} == affected


def test_new_library_estimator_needs_one_file_and_one_config_entry(built, original_errors):
    (built / "src/densitylab/estimators/normal.py").write_text(
        "from densitylab.shapes.normal_mixture import NormalMixture\n"
        "def fit(sample):\n"
        "    return NormalMixture([1], [sample.mean], [1])\n"
    )
    built.run(SUMMARY, overrides=OVERRIDES.replace("]", ", normal]"))
    pd.testing.assert_series_equal(read_total_errors(built).drop("normal"), original_errors)


def test_invalid_configuration_is_refused_before_any_work(built):
    before = built.read_files("results")
    process = built.run_unchecked(overrides="comparison: {sizes: [50, -3]}")
    assert process.returncode != 0
    assert "comparison.sizes[1]" in process.stdout
    assert "Traceback" not in process.stdout
    assert built.read_files("results") == before
