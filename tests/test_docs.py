"""The manual's examples run, its links resolve, and the README quotes the published results."""

import re
import shlex
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import densitylab as dl
from densitylab.cli.main import main
from densitylab.estimators import to_data_units

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
# A code block that starts with one of these comments is a file for the reader to create.
FILE_COMMENT_PREFIXES = ("# src/", "# workflow/")


def find_code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def find_examples(page, language):
    blocks = find_code_blocks(page, language)
    return [block for block in blocks if not block.startswith(FILE_COMMENT_PREFIXES)]


def load_example_file(path):
    """Execute the code block of docs/extending.md for the file `path`; return its namespace."""
    blocks, namespace = find_code_blocks(ROOT / "docs/extending.md", "python"), {}
    [source] = [block for block in blocks if block.startswith(f"# {path}\n")]
    exec(compile(source, path, "exec"), namespace)
    return namespace


@pytest.mark.parametrize(
    "page", [page for page in PAGES if find_examples(page, "python")], ids=lambda page: page.name
)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for example in find_examples(page, "python"):
        exec(compile(example, page.name, "exec"), namespace)
    assert "dl" in namespace


@pytest.mark.parametrize(
    "command",
    [
        command
        for page in PAGES
        for example in find_examples(page, "console")
        for command in example.splitlines()
    ],
)
def test_command_examples_run(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "src").symlink_to(ROOT / "src")
    arguments = shlex.split(command.removeprefix("$ densitylab"))
    main(arguments)
    assert capsys.readouterr().out
    for option in {"--out", "--plot"} & set(arguments):
        assert Path(arguments[arguments.index(option) + 1]).stat().st_size > 0


def test_library_estimator_example_matches_scipy():
    fit = load_example_file("src/densitylab/estimators/normref.py")["fit"]
    x = np.random.default_rng(0).gamma(3, size=200)
    sample = dl.Sample.from_values(x)
    expected = stats.gaussian_kde(x, 1.06 * len(x) ** -0.2)(x)
    np.testing.assert_allclose(to_data_units(fit(sample), sample).pdf(x), expected, rtol=1e-3)


def test_figure_example_plots_published_coverage():
    plot_coverage = load_example_file("src/study/leaderboard/coverage_figures.py")["plot_coverage"]
    summary = pd.read_csv(ROOT / "paper/results/leaderboard_band.csv")
    with matplotlib.rc_context():  # The example applies the paper's theme globally.
        sizes, coverage = plot_coverage(summary).axes[0].lines[0].get_data()
    assert list(sizes) == sorted(set(summary["n"]))
    assert np.all((coverage > 0.8) & (coverage < 1))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target_path = page.parent / target if target else page
        assert target_path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", target_path.read_text("utf-8"), re.M)
            anchors = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
            assert anchor in anchors


def test_architecture_page_names_existing_paths():
    text = (ROOT / "docs/architecture.md").read_text("utf-8")
    paths = re.findall(r"`((?:src|workflow|paper|profiles|benchmarks|tests)/[\w./-]*)`", text)
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []


@pytest.mark.parametrize(
    ("template", "macro_names"),
    [
        ("has {:.1f} times the ISE of `auto`", ["leaderboard/benchmark-ISE"]),
        ("and {:.1f} times its L1 error", ["leaderboard/benchmark-L1"]),
        ("the ratios are {:.2f} and {:.2f}", ["leaderboard/unseen-ISE", "leaderboard/unseen-L1"]),
        ("from {:.1f} at n = 50", ["leaderboard/lead-small-ISE"]),
        ("to {:.1f} at n = 3,200", ["leaderboard/lead-large-ISE"]),
        ("a coverage of {:.0f}% on average", ["leaderboard/coverage"]),
        ("as low as {:.0f}%", ["bands/defaults-lowest"]),
        ("a comparison on {:,.0f} samples", ["comparison/samples"]),
        ("projection pursuit estimator by {:+.0f}%", ["comparison/gain-ppde"]),
        ("log-spline estimator by {:+.0f}%", ["comparison/gain-lsde"]),
    ],
)
def test_readme_quotes_published_results(template, macro_names):
    macros = "".join(path.read_text("utf-8") for path in ROOT.glob("paper/generated/*/results.tex"))
    values = dict(re.findall(r"defineresult\{(.*?)\}.*\{(.*)\}", macros))
    readme = " ".join((ROOT / "README.md").read_text("utf-8").split())
    assert template.format(*(float(values[name]) for name in macro_names)) in readme
