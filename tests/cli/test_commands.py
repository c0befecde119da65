"""End-to-end tests of the commands: outputs, error messages and file handling."""

import io
import json
import shlex
import subprocess
import sys
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest

import densitylab as dl
from densitylab.cli.main import main

rng = np.random.default_rng(8)
DATA = pd.DataFrame(
    {
        "cost_$ in $": np.append(rng.normal(0, 1, 200), rng.normal(8, 1, 100)),
        "=1+1": np.append(rng.normal(0, 1, 200), rng.normal(8, 1, 100)),
        "w": rng.uniform(1, 2, 300),
    }
)
X = DATA.iloc[:, 0]


@pytest.fixture
def run_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    DATA.to_csv("data.csv", index=False)

    def run_and_capture(command):
        main(shlex.split(command))
        return capsys.readouterr().out

    return run_and_capture


def test_fit_json_matches_library_fit(run_command):
    metadata = json.loads(
        run_command("fit data.csv --column 1 --weights W --bounds -1e3 none --json")
    )
    density = dl.fit(X, bounds=(-1000, None), weights=DATA["w"])
    assert (metadata["n"], metadata["method"]) == (300, "auto")
    assert metadata["median"] == density.ppf(0.5)


def test_fit_summary_lists_method_and_parameters(run_command):
    summary = run_command("fit data.csv --column 1 --method KDE --set bandwidth=0.25")
    assert "300 values, fitted by kde" in summary
    assert summary.split()[-2:] == ["bandwidth", "0.25"]


def test_fit_csv_contains_density_and_band(run_command):
    output = run_command("fit data.csv --column 1 --out - --points 99 --band 0.9")
    grid = pd.read_csv(io.StringIO(output))
    assert (list(grid), len(grid)) == (["x", "pdf", "cdf", "lower", "upper"], 99)
    np.testing.assert_allclose(grid["upper"], dl.fit(X).band(grid["x"], 0.9)[1])


@pytest.mark.parametrize(
    "command", ["fit --column 1", "compare --column 1 --methods kde,gmm", "separate --columns 1 2"]
)
def test_column_name_is_not_parsed_as_mathtext(run_command, command):
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        run_command(f"{command} data.csv --plot figure.svg")
    assert ">cost_$ in $</text>" in Path("figure.svg").read_text("utf-8")


def test_compare_ranks_every_method(run_command):
    metadata = json.loads(run_command("compare data.csv --column 1 --json"))
    ranking = pd.DataFrame(metadata["ranking"])
    assert sorted(ranking["method"]) == dl.methods()
    assert ranking["score"].is_monotonic_decreasing
    scores = ranking.set_index("method")["score"]
    entropy = 0.5 * np.log(2 * np.pi * np.e) + np.log(3) - 2 / 3 * np.log(2)
    assert scores["ppde"] < scores["gmm"] == pytest.approx(-entropy, abs=0.12)


def test_separate_labels_each_row_and_escapes_formulas(run_command):
    assert "2 groups" in run_command("separate data.csv --columns 1 2 --out groups.csv")
    groups = pd.read_csv("groups.csv")
    assert list(groups) == ["row", "cost_$ in $", "'=1+1", "label"]
    assert groups["label"].tolist() == [0] * 200 + [1] * 100
    assert groups["row"].tolist() == list(range(2, 302))


@pytest.mark.parametrize(
    ("command", "expected_message"),
    [
        ("fit missing.csv", "missing.csv: No such file"),
        ("fit .", "directory"),
        ("fit data.csv", "'cost_$ in $', '=1+1', 'w'"),
        ("fit data.csv --column w --method best", "unknown method"),
        ("fit data.csv --column w --set bins=3", "no option 'bins'"),
        ("fit data.csv --column w --set seed=3", "no option 'seed'"),
        ("fit data.csv --column w --bounds 0 one", "expected a number or 'none'; got 'one'"),
        ("fit data.csv --column w --bounds 0 1 --out existing.csv", "above the upper bound"),
        ("fit data.csv --column w --out existing.csv --points 1000000000", "--points must be"),
        ("fit data.csv --column w --out ./data.csv", "overwrite the input"),
        ("fit data.csv --column w --out link.csv", "overwrite the input"),
        (
            "fit data.csv --column w --out existing.csv --plot missing/a.png",
            "parent directory does not exist",
        ),
        ("fit data.csv --column w --out existing.csv --plot a.doc", "--plot must end in"),
        ("compare data.csv --column w --methods kde,best", "unknown method 'best'"),
        ("separate data.csv", "--columns"),
        ("separate data.csv --columns 1 1", "two different columns"),
        ("fit", "Missing argument"),
    ],
)
def test_invalid_input_prints_one_error_line_and_modifies_no_file(
    run_command, capsys, command, expected_message
):
    Path("existing.csv").write_text("original content")
    Path("link.csv").symlink_to("data.csv")
    original_contents = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(SystemExit) as exit_info:
        run_command(command)
    (line,) = capsys.readouterr().err.splitlines()
    assert exit_info.value.code != 0
    assert line.startswith("error: ")
    assert expected_message in line
    assert {path: path.read_bytes() for path in Path().iterdir()} == original_contents


def test_full_disk_leaves_no_partial_output(run_command, monkeypatch):
    write_bytes = Path.write_bytes

    def write_partially_and_fail_on_pdf(path, content):
        write_bytes(path, content[:10])
        if content.startswith(b"%PDF"):
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_partially_and_fail_on_pdf)
    with pytest.raises(SystemExit):
        run_command("fit data.csv --column w --out grid.csv --plot figure.pdf")
    assert [path.name for path in Path().iterdir()] == ["data.csv"]


def test_standard_input_is_read_and_dropped_rows_are_reported():
    command = [sys.executable, "-m", "densitylab", "fit", "-", "--json", "--method", "kde"]
    process = subprocess.run(command, input="1\n2\nNA\n3\n", capture_output=True, text=True)
    assert json.loads(process.stdout)["median"] == pytest.approx(2)
    assert "warning: dropped 1 row" in process.stderr
