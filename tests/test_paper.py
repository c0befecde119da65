"""The published paper: its index is complete, its text matches its results, and it compiles."""

import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
import yaml

from study.report.typeset import find_contradicted_statements, typeset_paper

ROOT = Path(__file__).parents[1]
requires_tex = pytest.mark.skipif(not shutil.which("latexmk"), reason="TeX is not installed")

EXPECTED_ITEMS = {
    "A": ["Figure 1", "Table 1", *(f"Figure A{k}" for k in range(1, 16))],
    "B": [*(f"Figure {k}" for k in range(1, 10)), *(f"Table {k}" for k in range(1, 13))],
    "C": ["Figure 1", "Table of errors", "Table of qualities"],
    "D": ["Delta band", "Log-delta band"],
    "E": [
        "Heights",
        "Arrival times",
        "Coin flips",
        "10, 50 and 80 bins",
        "Bias and variance (our guess)",
        "Confidence band",
    ],
}
_, *_INDEX_PARTS = re.split(
    r"\{Source (\w)\}", (ROOT / "paper/appendices/index.tex").read_text("utf-8")
)
INDEX = {
    source: re.findall(r"\\entry" + 4 * r"\{(.*?)\}", rows)
    for source, rows in zip(_INDEX_PARTS[::2], _INDEX_PARTS[1::2], strict=True)
}
ENTRIES = [entry for entries in INDEX.values() for entry in entries]
WORKFLOW = "\n".join(
    path.read_text("utf-8") for path in [ROOT / "Snakefile", *ROOT.glob("workflow/rules/*")]
)
RULES = dict(re.findall(r"^rule (\w+):((?:\n    .*)*)", WORKFLOW, re.MULTILINE))


def test_index_has_every_table_and_figure_of_the_sources():
    assert {
        source: [entry[0] for entry in entries] for source, entries in INDEX.items()
    } == EXPECTED_ITEMS


def test_each_entry_is_published_and_is_an_output_of_its_rule():
    for _, label, name, rule in ENTRIES:
        path = f"figures/{name}.pdf" if label.startswith("fig:") else f"generated/{name}.tex"
        assert (ROOT / path).exists() or (ROOT / "paper" / path).exists(), path
        outputs = re.findall(r'"results/\{report\}/(.*?)"', RULES[rule])
        assert any(path == output or path.startswith(f"{output}/") for output in outputs), path


def test_profiles_give_every_rule_its_resources():
    default, slurm = (
        yaml.safe_load((ROOT / path / "config.yaml").read_text("utf-8"))
        for path in ("profiles/default", "workflow/profiles/slurm")
    )
    assert slurm["default-resources"].keys() >= {"mem_mb", "runtime"}
    assert "simulate" in default["set-resources"].keys() <= RULES.keys()


def test_every_reference_is_cited():
    text = "".join(path.read_text("utf-8") for path in ROOT.glob("paper/[sa]*/*.tex"))
    cited = {
        key for keys in re.findall(r"\\[Cc]ite[pt]?\{(.*?)\}", text) for key in keys.split(",")
    }
    assert cited == set(
        re.findall(r"@\w+\{(\w+),", (ROOT / "paper/references.bib").read_text("utf-8"))
    )


@pytest.fixture(scope="module")
def build_directory(tmp_path_factory):
    """Build the paper from the published figures and macros, in a new directory."""
    directory = tmp_path_factory.mktemp("build")
    artefacts = [
        shutil.copytree(ROOT / path, directory / Path(path).name)
        for path in ("figures", "paper/generated")
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        sources = [path for path in Path("paper").rglob("*") if path.suffix in (".tex", ".bib")]
        manuscript = [path for path in sources if "generated" not in path.parts]
        typeset_paper(manuscript, artefacts, directory / "paper.pdf", directory / "source.tar.gz")
    return directory


@requires_tex
def test_published_results_contradict_no_statement(build_directory):
    assert find_contradicted_statements(build_directory / "paper.log") == []


@requires_tex
def test_archive_compiles_standalone_without_warnings(build_directory, tmp_path):
    with tarfile.open(build_directory / "source.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    for _ in range(4):  # as arXiv does, without BibTeX
        command = ["pdflatex", "-halt-on-error", "-draftmode", "paper"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, input=b"")
    log, labels = ((tmp_path / f"paper.{suffix}").read_text("latin-1") for suffix in ("log", "aux"))
    assert re.findall(r"^(?:Overfull|(?:LaTeX|Package \w+) Warning).*", log, re.MULTILINE) == []
    assert [label for _, label, _, _ in ENTRIES if f"\\newlabel{{{label}}}" not in labels] == []


@requires_tex
def test_contradicted_statement_is_reported(tmp_path):
    shutil.copy(ROOT / "paper/macros.tex", tmp_path)
    lines = [
        r"\documentclass{article}\usepackage{xcolor,array,totcount}\input{macros}\begin{document}",
        r"\defineresult{a}{x}{-3}\defineresult{b}{--}{nan}",
        r"\checked{\val{a} < 0 && \is{a}{x}}{true}",
        r"\checked{\val{a} > 0}{false}",
        r"\checked{\is{a}{y}}{false}",
        r"\checked{\val{b} < 0}{unknown}",
        r"\end{document}",
    ]
    (tmp_path / "t.tex").write_text("\n".join(lines))
    subprocess.run(
        ["pdflatex", "-halt-on-error", "t"], cwd=tmp_path, check=True, capture_output=True
    )
    locations = find_contradicted_statements(tmp_path / "t.log")
    assert [location[-1] for location in locations] == ["4", "5", "6"]
