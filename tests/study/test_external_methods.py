"""The external methods in `study.methods`, their registration, and the keys of their scores."""

import shutil
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy import stats

import densitylab as dl
import reference
from densitylab.utils import source_hash
from study import method_registry, methods, r, r_environment
from study.configuration import resolve_run_config
from study.densities import get_true_density
from study.engine import design as engine_design
from study.engine.planning import plan_shards
from study.engine.scores import read_scenario
from study.engine.seeds import make_rng
from study.engine.sharding import compute_shard
from study.leaderboard import design
from study.leaderboard.trials.integrated_error import IntegratedErrorTrial
from study.metrics.pointwise import PointwiseErrorTrial

CONFIG = yaml.safe_load((Path(__file__).parents[2] / "config.yaml").read_bytes())
RSCRIPT = shutil.which(r_environment.get_rscript_path()) or shutil.which("Rscript")


@pytest.mark.parametrize("peer", reference.load_table("peer_errors")["peer"].unique())
def test_peer_errors_match_reference_measurement(peer):
    options = {"rscript": RSCRIPT} if peer.startswith("r_") else {}
    if options:
        package = import_module(f"study.methods.{peer}").PACKAGE
        if not RSCRIPT or not r.get_session(RSCRIPT).run(f"require({package})")[0][0]:
            pytest.skip(f"R with {package} is not installed")
    for cell in reference.load_table("peer_errors").query("peer == @peer").itertuples():
        rngs = (make_rng(1, cell.density, cell.n, replication) for replication in range(15))
        trials = (IntegratedErrorTrial(cell.density, cell.n, rng) for rng in rngs)
        errors = np.array([trial.score(peer, options)[:2] for trial in trials])
        difference_se = np.hypot(stats.sem(errors), [cell.L1_se, cell.ISE_se])
        assert (np.abs(errors.mean(axis=0) - [cell.L1, cell.ISE]) < 4 * difference_se).all()


def test_library_methods_are_all_on_leaderboard_and_none_is_external():
    assert set(dl.methods()) <= set(CONFIG["leaderboard"]["methods"])
    assert not set(dl.methods()) & set(methods.list_external_methods())


def test_pointwise_error_trial_accepts_external_method():
    trial = PointwiseErrorTrial("claw", 100, np.random.default_rng(0))
    absolute_errors = np.abs(stats.gaussian_kde(trial.x)(trial.x) - trial.true_pdf_values)
    assert trial.score("scipy_kde", {})[0] == pytest.approx(absolute_errors.mean())


def test_external_method_receives_shuffled_values():
    x = np.random.default_rng(0).normal(size=200)
    actual = method_registry.estimate_density(dl.Sample.from_values(x), "getdist", {}).pdf(x)
    fit = methods.load_external_method("getdist")
    from_unsorted, from_sorted = fit(x)(x), fit(np.sort(x))(x)
    assert np.abs(actual - from_unsorted).max() < np.abs(actual - from_sorted).max() / 3


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [("scipy", {}, "unknown method 'scipy'.*scipy_kde"), ("kdepy_isj", {"h": 1}, "kdepy_isj.*'h'")],
)
def test_unknown_method_or_option_raises_value_error(method, options, message):
    with pytest.raises(ValueError, match=message):
        method_registry.check_method(method, options)


def test_duplicate_method_name_raises_value_error(monkeypatch):
    monkeypatch.setattr(method_registry, "list_methods", lambda: ["kde", "kde"])
    with pytest.raises(ValueError, match=r"'kde' is defined in both.*rename one"):
        method_registry.check_method("kde")


def test_peers_error_keys_survive_an_edit_to_the_library_but_our_keys_do_not(monkeypatch):
    experiment = design.build_error_experiment(resolve_run_config(CONFIG, "full"))
    before, read_module = experiment.compute_keys()["claw"], source_hash._read_module

    def read_edited_module(module):
        file_hash, imports = read_module(module)
        return (b"edited" if module == "densitylab.core.density" else file_hash), imports

    monkeypatch.setattr(source_hash, "_read_module", read_edited_module)
    monkeypatch.setattr(engine_design, "hash_sources", source_hash.hash_sources.__wrapped__)
    for method in experiment.methods:
        assert (experiment.compute_key("claw", method) == before[method.label]) == method.is_peer


def test_scores_from_different_true_densities_are_not_joined(monkeypatch, tmp_path):
    experiment = replace(
        design.build_error_experiment(resolve_run_config(CONFIG, "quick")),
        scenarios=["claw"],
        levels=[50],
        methods=[
            engine_design.Method("peer", "scipy_kde", is_peer=True),
            engine_design.Method.parse("akde"),
        ],
    )
    plan = plan_shards(experiment, tmp_path)
    for (path, job), density in zip(plan.jobs.items(), ["claw", "double_claw"], strict=True):
        monkeypatch.setattr(
            "study.leaderboard.trials.integrated_error.get_true_density",
            lambda _, name=density: get_true_density(name),
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        compute_shard(job, path)
    with pytest.raises(ValueError, match="different samples or true densities"):
        read_scenario(plan.shards, "claw")


def test_peer_score_keys_depend_on_no_estimator_summary_or_figure(monkeypatch):
    hashed_modules, read_module = set(), source_hash._read_module

    def record_module(module):
        hashed_modules.add(module)
        return read_module(module)

    monkeypatch.setattr(source_hash, "_read_module", record_module)
    monkeypatch.setattr(engine_design, "hash_sources", source_hash.hash_sources.__wrapped__)
    config = resolve_run_config(CONFIG, "full")
    peers = [method for method, role in design.get_method_specs(config) if role == "peer"]
    for build_experiment in (design.build_error_experiment, design.build_real_data_experiment):
        experiment = build_experiment(config)
        for peer in peers:
            experiment.compute_key(experiment.scenarios[0], peer)
    assert {"study.methods.r_gss", "study.r", "study.mesh"} <= hashed_modules
    # The package `densitylab.estimators` itself runs a method by name, and defines no estimator.
    forbidden_substrings = (
        "estimators.",
        "neural",
        "densitylab.api",
        "report",
        "summar",
        "figures",
        "rankings",
    )
    assert not [
        module
        for module in hashed_modules
        if any(substring in module for substring in forbidden_substrings)
    ]


def test_only_r_score_keys_depend_on_r_environment(monkeypatch, tmp_path):
    experiment = design.build_error_experiment(resolve_run_config(CONFIG, "quick"))

    def compute_key(method):
        return experiment.compute_key("claw", engine_design.Method.parse(method))

    r_key, python_key = compute_key("r_gss"), compute_key("scipy_kde")
    (tmp_path / "r.yaml").write_text("dependencies: [r-base]")
    monkeypatch.setattr(r_environment, "SPECIFICATION_PATH", tmp_path / "r.yaml")
    assert compute_key("r_gss") != r_key
    assert compute_key("scipy_kde") == python_key
