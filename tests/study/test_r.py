"""The R process, and the creation of its conda environment."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy import stats

from study import r, r_environment
from study.configuration import resolve_run_config

CONFIG = yaml.safe_load((Path(__file__).parents[2] / "config.yaml").read_bytes())
RSCRIPT = shutil.which(r_environment.get_rscript_path()) or shutil.which("Rscript")
X = np.random.default_rng(0).normal(size=200)

requires_r = pytest.mark.skipif(not RSCRIPT, reason="R is not installed")


def test_missing_installer_error_names_supported_installers(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match="micromamba, mamba or conda"):
        r_environment.create_environment(tmp_path / "r/bin/Rscript")


@pytest.mark.parametrize(("machine", "is_available"), [("x86_64", True), ("aarch64", False)])
def test_logspline_is_skipped_on_arm(monkeypatch, tmp_path, machine, is_available):
    monkeypatch.setattr(r_environment.platform, "machine", lambda: machine)
    config = r_environment.drop_unavailable_methods(resolve_run_config(CONFIG, "full"))
    assert ("r_logspline" in config["leaderboard"]["slow_peers"]) == is_available
    assert "r_gss" in config["leaderboard"]["slow_peers"]

    # The mock installer copies its last argument, which is the specification file.
    installer = tmp_path / "micromamba"
    installer.write_text(f'#!/bin/sh\nshift 7; /bin/cp "$1" {tmp_path}/requested.yaml\n')
    installer.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    r_environment.create_environment(tmp_path / "r/bin/Rscript")
    specification = (tmp_path / "requested.yaml").read_text("utf-8")
    assert ("r-logspline" in specification) == is_available
    assert "r-gss" in specification


@requires_r
def test_session_persists_after_error_and_restarts_after_crash_or_timeout(monkeypatch):
    session = r.Session(RSCRIPT)
    process_id = session.run("cat('stdout text\\n'); Sys.getpid()")[0]
    with pytest.raises(r.RError, match="test error"):
        session.run("stop('test error')")
    assert session.run("Sys.getpid()")[0] == process_id
    with pytest.raises(r.RError, match="crashed"):
        session.run("tools::pskill(Sys.getpid(), tools::SIGKILL)")
    np.testing.assert_array_equal(session.run("2 * input", X)[0], 2 * X)
    with monkeypatch.context() as patch, pytest.raises(r.RError, match=r"timed out after 0\.1 s"):
        patch.setattr(r, "TIMEOUT_SECONDS", 0.1)
        session.run("Sys.sleep(30)")
    assert session.run("1")[0] == 1
    session.close()


@requires_r
def test_estimate_stays_valid_after_later_fit():
    code = "function(t) dnorm(t, mean(x), sd(x))"
    first, second = (r.Estimate(RSCRIPT, "stats", code, x) for x in (X, X + 5))
    for pdf, x in [(first, X), (second, X + 5)]:
        np.testing.assert_allclose(pdf(X), stats.norm.pdf(X, x.mean(), x.std(ddof=1)))


def test_missing_rscript_raises_r_error(tmp_path):
    with pytest.raises(r.RError, match="Rscript' could not be started"):
        r.Session(str(tmp_path / "Rscript")).run("1")
