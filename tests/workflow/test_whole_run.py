"""The whole workflow, from simulation to a published paper. The tests run in order."""

import re
import shutil
from contextlib import ExitStack

import pandas as pd
import pytest

from study.engine.storage import read_metadata
from study.report.provenance import read_experiments, read_provenance

requires_tex = pytest.mark.skipif(not shutil.which("latexmk"), reason="TeX is not installed")


@pytest.fixture(scope="module")
def built(project):
    published = project.read_files("paper", "figures")
    assert "simulate" in project.run()
    assert project.read_files("paper", "figures") == published
    return project


def test_summary_has_every_cell(built):
    summary = pd.read_csv(built / "results/quick/summaries/comparison.csv")
    assert " ".join(summary) == "density n method metric mean se median replications failures"
    assert len(summary) == 2 * 2 * 8 * 2
    assert summary.eval("replications == 8 and failures == 0 and 0 < se < mean").all()


def test_provenance_has_an_origin_for_every_experiment(built):
    experiments = read_experiments(built / "results/quick/summaries/provenance.json")
    assert experiments["comparison"]["samples"] == 32
    assert all(experiment["origins"] for experiment in experiments.values())


@requires_tex
def test_paper_is_compiled(built):
    assert (built / "results/quick/paper.pdf").read_bytes().startswith(b"%PDF")
    log = (built / "results/quick/paper.log").read_text("latin-1")
    assert "heatmaps/discrete_comb.pdf" in log.replace("\n", "")


def test_every_notebook_is_executed_and_rendered(built):
    for script in (built / "notebooks").glob("*.py"):
        page = (built / f"results/notebooks/{script.stem}.html").read_text("utf-8")
        assert "data:image/png" in page


def test_report_has_captions(built):
    built.run("--report", "report.html")
    page = (built / "report.html").read_text("utf-8")
    for caption in (built / "workflow/report").glob("*/*.rst"):
        first_words = re.match(r"[A-Za-z ]*", caption.read_text("utf-8"))[0]
        assert first_words in page, caption
    assert "discrete_comb" in page
    assert "joined by a sigmoid" in page  # from a caption that is a template


def test_second_run_does_nothing(built):
    assert built.run() == set()


def test_publishing_refuses_a_smaller_run_by_default(built):
    before = built.read_files("paper", "figures")
    process = built.run_unchecked("publish")
    assert process.returncode != 0
    assert "Not published: comparison has 32 samples" in process.stdout
    assert built.read_files("paper", "figures") == before


@pytest.fixture(scope="module")
def published(built):
    assert built.run("publish", overrides="publish_smaller: true") == {"publish"}
    return built


def test_paper_is_rebuilt_identically_from_the_published_summaries(published):
    assert set(pd.read_csv(published / "paper/results/comparison.csv")["replications"]) == {8}
    assert len(list((published / "figures/comparison/heatmaps").iterdir())) == 2

    expected = published.read_files("paper", "figures")
    shutil.rmtree(published / "figures")
    assert "simulate" not in published.run("paper")
    assert published.read_files("paper", "figures") == expected


def run_verify(project):
    return project.run_unchecked("verify", overrides="verify: {experiments: [comparison], seed: 1}")


def test_verify_accepts_a_new_run(published):
    process = run_verify(published)
    assert process.returncode == 0, process.stdout[-6000:]
    assert process.stdout.count("agrees ") == 6


def test_verify_detects_an_altered_estimator(published):
    with published.patch_file("src/densitylab/estimators/akde.py", "(4 / (3 *", "(4.4 / (3 *"):
        process = run_verify(published)
    assert process.returncode != 0
    assert "of akde is now" in process.stdout


def test_verify_detects_altered_files(published):
    alterations = {
        "its blocks give": ("results/comparison.csv", "akde,MAE,0.0", "akde,MAE,0.1"),
        "pade_wins.csv is not the file that the run wrote": (
            "results/pade_wins.csv",
            ",0.",
            ",0.1",
        ),
        "bands/results.tex is not what the summaries give": (
            "generated/bands/results.tex",
            "{82}",
            "{83}",
        ),
    }
    with ExitStack() as stack:
        for path, old, new in alterations.values():
            stack.enter_context(published.patch_file(f"paper/{path}", old, new))
        process = run_verify(published)
    assert process.returncode != 0
    assert [message for message in alterations if message not in process.stdout] == []


def test_one_study_runs_alone_and_reuses_the_published_peers(published):
    for name in ("raw", "studies"):
        shutil.rmtree(published / "results/quick" / name)
    provenance = "results/quick/summaries/provenance.json"
    overrides = "{studies: [leaderboard], leaderboard: {methods: [auto, akde, ppde]}}"
    published.run(provenance, overrides=overrides)

    shards = list((published / "results/quick/raw").rglob("*.parquet"))
    methods = {name for shard in shards for name, _ in read_metadata(shard)["methods"]}
    assert methods == {"auto", "akde", "ppde"}
    summary = pd.read_csv(published / "results/quick/summaries/leaderboard.csv")
    assert {"ppde", "scipy_kde"} <= set(summary["method"])
    before = read_provenance(published / "paper/results/provenance.json")["studies"]
    after = read_provenance(published / provenance)["studies"]
    assert [study for study in before if before[study] != after[study]] == ["leaderboard"]

    plan = published.run_unchecked("publish", "--dry-run", overrides=overrides).stdout
    assert "paper/results/comparison.csv" in plan
    assert "rule simulate" not in plan
