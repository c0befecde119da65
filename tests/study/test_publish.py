"""Publishing one study replaces its files and keeps those of the other studies."""

from pathlib import Path

from study.report.provenance import write_provenance
from study.report.publish import name_published_files, publish_run


def write_files(directory, contents):
    for name, text in contents.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)


def test_files_of_a_study_that_was_not_run_are_kept(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_directory, results = Path("results/full"), Path("paper/results")
    write_files(results, {"a.csv": "old", "b.csv": "kept", "peers/a/0-4/stale.parquet": "old"})
    write_files(run_directory, {"summaries/a.csv": "new", "raw/a/0-4/key.parquet": "peer"})
    checksums = {"a": ["a.csv", "peers/a/0-4/key.parquet"], "b": ["b.csv"]}
    studies = {s: {"experiments": {}, "checksums": dict.fromkeys(c)} for s, c in checksums.items()}
    write_provenance({"studies": studies}, run_directory / "summaries/provenance.json")

    summaries = list(run_directory.glob("summaries/*"))
    files = name_published_files(summaries, [run_directory / "raw/a/0-4/key.parquet"])
    publish_run(run_directory, [], files, allow_smaller=False)

    paths = (path for path in results.rglob("*.*") if path.suffix != ".json")
    assert {path.relative_to(results).as_posix(): path.read_text() for path in paths} == {
        "a.csv": "new",
        "b.csv": "kept",
        "peers/a/0-4/key.parquet": "peer",
    }
