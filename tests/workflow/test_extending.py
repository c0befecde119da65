"""Follows docs/extending.md to add an estimator and a density, each with one file and one name."""

import re
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.text import Text

from study.engine.storage import read_metadata
from study.leaderboard import figures
from study.leaderboard.rankings import Rankings

GUIDE = (Path(__file__).parents[2] / "docs/extending.md").read_text("utf-8")
EXAMPLES = dict(re.findall(r"```python\n# (\S+)\n(.*?)```", GUIDE, re.DOTALL))
ESTIMATOR, DENSITY = "src/study/methods/tophat.py", "src/study/densities/semicircle.py"
RUN = "results/quick"
SUMMARY, TABLES = f"{RUN}/summaries/leaderboard.csv", f"{RUN}/generated/leaderboard"
RANKS = f"{RUN}/figures/leaderboard/ranks.pdf"
TEMPLATE = "leaderboard: {{benchmark: [gaussian], unseen: [{}], peers: [{}]}}"
ORIGINAL = TEMPLATE.format("sawtooth", "scipy_kde")
EXTENDED = TEMPLATE.format("sawtooth, semicircle", "scipy_kde, tophat")


def run_and_list_new_results(project, *targets, overrides):
    """Run the workflow, and return each pair of a density and a method that it simulated."""
    before = project.read_files(f"{RUN}/raw")
    project.run(*targets, overrides=overrides)
    after = project.read_files(f"{RUN}/raw")
    assert before.items() <= after.items()
    return {
        (density, name)
        for metadata in (read_metadata(project / shard) for shard in after.keys() - before.keys())
        for density in metadata["keys"]
        for name, _ in metadata["methods"]
    }


@pytest.fixture(scope="module")
def extended(project):
    project.run(SUMMARY, overrides=ORIGINAL)
    project.original_summary = pd.read_csv(project / SUMMARY)
    for path in (ESTIMATOR, DENSITY):
        (project / path).write_text(EXAMPLES[path], "utf-8")
    project.new_results = run_and_list_new_results(project, SUMMARY, overrides=EXTENDED)
    return project


def test_only_the_new_estimator_and_the_new_density_are_computed(extended):
    assert extended.new_results == {
        *((density, "tophat") for density in ("gaussian", "sawtooth")),
        *(("semicircle", method) for method in ("auto", "akde", "scipy_kde", "tophat")),
    }
    summary = pd.read_csv(extended / SUMMARY)
    assert len(extended.original_summary.merge(summary)) == len(extended.original_summary)
    added = summary.query("method == 'tophat' and metric == 'L1'")
    assert len(added) == 6
    assert added.eval("failures == 0 and 0 < mean < 0.7").all()


def test_extensions_appear_in_the_tables_and_figures(extended):
    extended.run(TABLES, RANKS, overrides=EXTENDED)
    assert "tophat & " in (extended / TABLES / "standings.tex").read_text("utf-8")
    assert "Semicircle & " in (extended / TABLES / "cells.tex").read_text("utf-8")
    directory = extended / RUN / "summaries"
    rankings = Rankings(directory / "leaderboard_ratios.csv", directory / "leaderboard_lists.json")
    times = pd.read_csv(directory / "leaderboard_times.csv")
    assert "semicircle" in set(rankings.compute_ranks()["density"])
    for figure in (figures.plot_ranks(rankings), figures.plot_error_against_time(rankings, times)):
        assert "tophat" in {text.get_text() for text in figure.findobj(Text)}


def test_editing_the_estimator_recomputes_only_that_estimator(extended):
    with extended.patch_file(ESTIMATOR, "width=2.0", "width=3.0"):
        results = run_and_list_new_results(extended, SUMMARY, overrides=EXTENDED)
    assert results == {(density, "tophat") for density in ("gaussian", "sawtooth", "semicircle")}


def test_extensions_also_work_in_the_comparison(extended):
    summary = f"{RUN}/summaries/comparison.csv"
    extended.run(summary, overrides="comparison: {densities: [semicircle], methods: [tophat]}")
    errors = pd.read_csv(extended / summary).query("metric == 'MAE'")
    assert errors.eval("method == 'tophat' and failures == 0 and 0 < mean < 0.3").sum() == 2
