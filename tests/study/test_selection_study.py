"""The selection study's steps on small labelled datasets, without Snakemake."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml
from sklearn.ensemble import HistGradientBoostingRegressor

from densitylab.selection.candidates import CANDIDATES
from densitylab.selection.features import FEATURES
from densitylab.selection.model import SelectorModel
from densitylab.utils import source_hash
from study.configuration import resolve_run_config
from study.engine.planning import plan_shards
from study.engine.seeds import make_rng
from study.engine.sharding import compute_shard
from study.engine.storage import read_metadata, write_shard
from study.metrics.pointwise import PointwiseErrorTrial
from study.selection import boosting, claims, classifier_evaluation, design, selector_evaluation
from study.selection.dataset import LabelledDataset
from study.selection.labels import BOOSTED_SELECTOR, KDA_KERNEL_VARIANTS
from study.selection.predictions import PredictionFile
from study.selection.random_densities import FAMILIES
from study.selection.splits import draw_training_mask
from study.selection.summaries import estimate_hybrid_gain, estimate_mean, summarise_predictions
from study.tuning.design import compute_sensitivity_filename

REPOSITORY = Path(__file__).parents[2]
CONFIG = resolve_run_config(yaml.safe_load((REPOSITORY / "config.yaml").read_text("utf-8")), "full")
DENSITIES, OPTIONS = ["gaussian", "claw", "outlier"], {"sensitivity": 0.35}
HYPERPARAMETERS = {"trees": 5, "leaves": 8, "rate": 0.3}
EXPERIMENTS = {
    "labelled": design.build_labelled_experiment(CONFIG),
    "shapes": design.build_shapes_experiment(CONFIG),
    "training": design.build_training_experiment(CONFIG),
    "training_shapes": design.build_training_shapes_experiment(CONFIG),
}


@pytest.fixture(scope="module")
def shards_and_keys(tmp_path_factory):
    """Simulate a small version of each dataset, and return the shards and keys by dataset."""
    raw_directory, shards, keys = tmp_path_factory.mktemp("raw"), {}, {}
    (raw_directory / compute_sensitivity_filename(CONFIG)).write_text(json.dumps(OPTIONS))
    for name, experiment in EXPERIMENTS.items():
        scenarios = ["other_family"] if "shapes" in name else DENSITIES
        experiment = replace(
            experiment, scenarios=scenarios, levels=[50, 400], replication_count=20
        )
        plan = plan_shards(experiment, raw_directory)
        for path, job in plan.jobs.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            compute_shard(job, path)
        shards[name], keys[name] = plan.shards, experiment.compute_keys()
    return shards, keys


@pytest.fixture(scope="module")
def dataset(shards_and_keys):
    shards, keys = shards_and_keys
    return LabelledDataset.from_shards(shards["labelled"], keys["labelled"])


def test_labelled_dataset_has_source_size_and_training_uses_only_pilot_samples():
    assert EXPERIMENTS["labelled"].sample_count == 10_500
    assert [e.is_pilot for e in EXPERIMENTS.values()] == [False, False, True, True]


def test_errors_match_comparison_trial_with_tuned_sensitivity(dataset):
    trial = PointwiseErrorTrial("claw", 400, make_rng(CONFIG["seed"], "claw", 400, 7))
    expected = [trial.score(m, OPTIONS if m.endswith("akde") else {}) for m in CANDIDATES]
    row_index = dataset.table.index.get_loc(("claw", 400, 7))
    actual = np.column_stack([dataset.get_errors(metric)[row_index] for metric in ("MAE", "MAPE")])
    np.testing.assert_allclose(actual, expected, rtol=1e-6)


def test_single_cluster_sample_is_labelled_with_unclustered_method(dataset):
    single_cluster_set = dataset[dataset.table["clusters"].to_numpy() == 1]
    assert len(single_cluster_set) > 20
    np.testing.assert_array_equal(*np.hsplit(single_cluster_set.get_errors("MAE"), 2))
    assert single_cluster_set.compute_labels("MAE").max() < 4


def test_failed_sample_is_dropped_and_counted(shards_and_keys, tmp_path):
    shards, keys = shards_and_keys
    (shard,) = shards["labelled"]
    table, edited_shard = pq.ParquetFile(shard).read_row_group(0).to_pandas(), tmp_path / shard.name
    table.iloc[3, 2:] = np.nan
    write_shard(edited_shard, [pa.Table.from_pandas(table)], read_metadata(shard))
    dataset = LabelledDataset.from_shards(
        [edited_shard], {"gaussian": keys["labelled"]["gaussian"]}
    )
    assert (len(dataset), dataset.failure_count) == (39, 1)


def test_training_mask_selects_70_percent_of_every_cell():
    cell_indices = np.repeat(np.arange(105), 100)
    masks = [draw_training_mask(cell_indices, np.random.default_rng(seed)) for seed in (0, 1)]
    assert set(np.bincount(cell_indices[masks[0]])) == {70}
    assert np.mean(masks[0] & masks[1]) == pytest.approx(0.49, abs=0.02)


@pytest.mark.parametrize("family", FAMILIES)
def test_true_pdf_of_random_density_matches_sample_spacings(family):
    """The spacing of two order statistics times the pdf estimates the mass between them."""
    samples = [FAMILIES[family](4001, np.random.default_rng(seed)) for seed in range(30)]
    for x, true_pdf_values, (lower, upper) in samples:
        assert lower <= x[0] < x[-1] <= upper
        if len(np.unique(x)) == len(x):
            masses = (x[20::20] - x[:-20:20]) * true_pdf_values[10::20]
            assert np.median(masses) == pytest.approx(20 / 4001, rel=0.1)


def test_converted_forest_matches_scikit_learn_predictions(dataset):
    feature_indices, features = list(range(1, len(FEATURES), 2)), dataset.get_selector_features()
    x = features.to_matrix().reshape(-1, len(FEATURES))[:, feature_indices]
    y = dataset.compute_regrets("MAE").ravel()
    regressor = HistGradientBoostingRegressor(max_iter=20).fit(x, y)
    scores = boosting.convert_to_forest(regressor, feature_indices).predict_scores(features)
    np.testing.assert_allclose(scores.ravel(), regressor.predict(x), atol=1e-5)


def test_training_is_reproducible_and_stores_candidate_options(shards_and_keys, tmp_path):
    first_path, second_path = tmp_path / "a.npz", tmp_path / "b.npz"
    for path in (first_path, second_path):
        boosting.train_selector(*shards_and_keys, path, HYPERPARAMETERS)
    assert first_path.read_bytes() == second_path.read_bytes()
    assert SelectorModel.load(first_path).options == OPTIONS


def test_model_file_affects_source_hash_of_selector_but_not_of_training(monkeypatch):
    read_bytes = Path.read_bytes

    def read_with_changed_model(path):
        return b"new" if path.suffix == ".npz" else read_bytes(path)

    def compute_hashes():
        source_hash._read_module.cache_clear()
        modules = "densitylab.estimators.selector", "study.selection.boosting"
        return [source_hash.hash_sources.__wrapped__(module) for module in modules]

    original_hashes = compute_hashes()
    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", read_with_changed_model)
        changed_hashes = compute_hashes()
    assert compute_hashes() == original_hashes
    assert [a == b for a, b in zip(changed_hashes, original_hashes, strict=True)] == [False, True]


def test_boosting_excludes_left_out_density_from_training(shards_and_keys, tmp_path, monkeypatch):
    model_path, predictions_path = tmp_path / "model.npz", tmp_path / "predictions.parquet"
    boosting.train_selector(*shards_and_keys, model_path, HYPERPARAMETERS)
    training_densities = []

    def record_training_densities(dataset, *_):
        training_densities.append(set(dataset.get_index_values("density")))
        return SelectorModel.load(model_path).forests["MAE"]

    monkeypatch.setattr(selector_evaluation, "train_forest", record_training_densities)
    selector_evaluation.evaluate_selector(
        *shards_and_keys, model_path, predictions_path, "MAE", HYPERPARAMETERS, fold_count=15
    )
    predictions = PredictionFile(predictions_path)[BOOSTED_SELECTOR, "MAE", "left_out"]
    test_densities = [set(rows["density"]) for _, rows in predictions.groupby("fold")]
    assert [set(DENSITIES) - densities for densities in training_densities[-3:]] == test_densities
    assert test_densities == [{density} for density in DENSITIES]


def test_memorising_classifier_fails_on_every_test_split(shards_and_keys, tmp_path, monkeypatch):
    def train_lookup_table(x, y, rng):
        labels_by_row = {row.tobytes(): label for row, label in zip(x, y, strict=True)}
        return lambda test_x: np.eye(8)[[labels_by_row.get(row.tobytes(), 7) for row in test_x]]

    monkeypatch.setattr(classifier_evaluation, "REFERENCE_TRAINERS", {"KDA": train_lookup_table})
    monkeypatch.setattr(classifier_evaluation, "VARIANT_TRAINERS", {})
    predictions_path = tmp_path / "predictions.parquet"
    classifier_evaluation.evaluate_reference_classifiers(
        *shards_and_keys, predictions_path, "MAE", split_count=2, fold_count=15, seed=0
    )
    summary_paths = [tmp_path / f"{name}.csv" for name in "abcde"]
    summarise_predictions([predictions_path], *summary_paths)
    errors, regret, _, confusion, importance = map(pd.read_csv, summary_paths)

    assert " ".join(errors) == "selector metric split error se"
    error_rates = errors.query("selector == 'KDA'").set_index("split")["error"]
    assert error_rates["training"] == 0
    assert error_rates[["validation", "left_out", "random_shapes"]].min() > 0.9
    assert regret.query("selector == 'KDA' and split == 'training'")["excess"].item() == 0
    assert confusion.query("split == 'validation'")["cwede"].sum() == pytest.approx(1, abs=1e-5)
    assert len(importance) == 6


def test_standard_error_matches_standard_deviation_across_simulated_studies():
    rng, cell_indices = np.random.default_rng(0), np.repeat(np.arange(4), 50)
    samples = pd.DataFrame({"density": cell_indices, "n": 1, "replication": np.arange(200)})
    estimates = []
    for _ in range(150):
        study = samples.assign(loss=rng.random(200) < 0.1 + 0.25 * cell_indices)
        predictions = pd.concat(
            study[~draw_training_mask(cell_indices, rng)].assign(repeat=repeat)
            for repeat in range(6)
        )
        estimates.append(estimate_mean(predictions, predictions["loss"].to_numpy(), "error"))
    table = pd.DataFrame(estimates)
    assert table["se"].mean() == pytest.approx(table["error"].std(), rel=0.15)


def test_verdicts_are_derived_from_error_rates():
    rates = claims.read_reference_values(REPOSITORY / "src/study/selection/reference_values.csv")
    for metric in ("MAE", "MAPE"):
        for name in KDA_KERNEL_VARIANTS:
            rates[metric, "validation", name] = 0.25
    scores = pd.DataFrame({"error": rates, "lead": 0.01, "lead_se": 0.001}).sort_index()
    assert claims.evaluate_claims(scores) == {
        "kda": "holds",
        "nn": "does not hold",
        "kernel": "partly holds",
        "hybrids": "holds",
    }
    assert claims.evaluate_claims(scores.assign(lead_se=0.01))["hybrids"] == "does not hold"


def test_hybrid_gain_is_paired_and_relative_to_better_component():
    def make_predictions(error_count):
        columns = {"repeat": 0, "density": "d", "n": 50, "replication": range(400), "label": 0}
        return pd.DataFrame(columns | {"choice": np.arange(400) < error_count})

    components = [make_predictions(240), make_predictions(200)]
    gain = estimate_hybrid_gain(make_predictions(180), components)
    assert gain["lead"] == pytest.approx(0.05)
    assert gain["lead_se"] == pytest.approx(np.sqrt(0.05 * 0.95 / 399))
