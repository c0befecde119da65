# Selection of an estimator: six published classifiers, and the library's boosted selector.


# The experiment that provides each labelled dataset.
SELECTION_DATASETS = {
    "labelled": "selection",
    "shapes": "selection_shapes",
    "training": "selection_training",
    "training_shapes": "selection_training_shapes",
}


rule evaluate_reference_classifiers:
    input:
        labelled=get_shards("selection"),
        shapes=get_shards("selection_shapes"),
    output:
        predictions="results/{run}/selectors/systems-{metric}.parquet",
    log:
        "results/{run}/logs/evaluate_reference_classifiers/{metric}.log",
    params:
        score_keys=lambda w: {
            name: compute_keys(w.run, SELECTION_DATASETS[name]) for name in ("labelled", "shapes")
        },
        split_count=get_selection_option("splits"),
        fold_count=get_selection_option("folds"),
        seed=config["seed"],
        source_hash=get_source_hash("evaluate_reference_classifiers.py"),
    script:
        "../scripts/evaluate_reference_classifiers.py"


rule train_selector:
    input:
        training=get_shards("selection_training"),
        training_shapes=get_shards("selection_training_shapes"),
    output:
        model="results/{run}/selectors/selector.npz",
    log:
        "results/{run}/logs/train_selector.log",
    params:
        score_keys=lambda w: {
            name: compute_keys(w.run, SELECTION_DATASETS[name])
            for name in ("training", "training_shapes")
        },
        hyperparameters=get_selection_option("boosting"),
        source_hash=get_source_hash("train_selector.py"),
    script:
        "../scripts/train_selector.py"


rule selector:
    """Train the method `selector` at the full setting, and install its model in the library."""
    input:
        model="results/full/selectors/selector.npz",
    log:
        "results/logs/selector.log",
    localrule: True
    script:
        "../scripts/install_selector.py"


rule evaluate_selector:
    input:
        labelled=get_shards("selection"),
        shapes=get_shards("selection_shapes"),
        training=get_shards("selection_training"),
        training_shapes=get_shards("selection_training_shapes"),
        model=rules.train_selector.output.model,
    output:
        predictions="results/{run}/selectors/boosted-{metric}.parquet",
    log:
        "results/{run}/logs/evaluate_selector/{metric}.log",
    params:
        score_keys=lambda w: {
            name: compute_keys(w.run, SELECTION_DATASETS[name]) for name in SELECTION_DATASETS
        },
        hyperparameters=get_selection_option("boosting"),
        fold_count=get_selection_option("folds"),
        source_hash=get_source_hash("evaluate_selector.py"),
    script:
        "../scripts/evaluate_selector.py"


rule summarise_selection:
    input:
        labelled=get_shards("selection"),
        shapes=get_shards("selection_shapes"),
        training=get_shards("selection_training"),
        training_shapes=get_shards("selection_training_shapes"),
        predictions=expand(
            "results/{{run}}/selectors/{kind}-{metric}.parquet",
            kind=["systems", "boosted"],
            metric=["MAE", "MAPE"],
        ),
    output:
        errors=add_to_report("results/{run}/summaries/selection.csv", "selection/summary"),
        regret="results/{run}/summaries/selection_regret.csv",
        densities="results/{run}/summaries/selection_densities.csv",
        confusion="results/{run}/summaries/selection_confusion.csv",
        importance="results/{run}/summaries/selection_importance.csv",
        labels="results/{run}/summaries/selection_labels.csv",
    log:
        "results/{run}/logs/summarise_selection.log",
    params:
        score_keys=lambda w: {
            name: compute_keys(w.run, SELECTION_DATASETS[name]) for name in SELECTION_DATASETS
        },
        source_hash=get_source_hash("summarise_selection.py"),
    script:
        "../scripts/summarise_selection.py"


rule plot_selection:
    input:
        confusion=get_summary("selection_confusion.csv"),
        importance=get_summary("selection_importance.csv"),
        densities=get_summary("selection_densities.csv"),
    output:
        directory=add_to_report(
            directory("results/{report}/figures/selection"),
            "selection/figures",
            patterns=["{name}.pdf"],
        ),
    log:
        "results/{report}/logs/plot_selection.log",
    params:
        source_hash=get_source_hash("plot_selection.py"),
    script:
        "../scripts/plot_selection.py"


rule write_selection_latex:
    input:
        errors=get_summary("selection.csv"),
        regret=get_summary("selection_regret.csv"),
        labels=get_summary("selection_labels.csv"),
        importance=get_summary("selection_importance.csv"),
        reference_values="src/study/selection/reference_values.csv",
    output:
        directory=directory("results/{report}/generated/selection"),
    log:
        "results/{report}/logs/write_selection_latex.log",
    params:
        source_hash=get_source_hash("write_selection_latex.py"),
    script:
        "../scripts/write_selection_latex.py"


SUMMARIES["selection"] = list_outputs(rules.summarise_selection)
ARTEFACTS += list_outputs(rules.plot_selection, rules.write_selection_latex)
