# The default estimator's examples and network. They are published with the leaderboard.


rule fit_default_examples:
    output:
        examples="results/{run}/summaries/default_examples.csv",
    log:
        "results/{run}/logs/fit_default_examples.log",
    params:
        seed=config["seed"],
        library_hash=lambda w: compute_package_hash("densitylab"),
        source_hash=get_source_hash("fit_default_examples.py"),
    script:
        "../scripts/fit_default_examples.py"


rule write_default_artefacts:
    input:
        examples=get_summary("default_examples.csv"),
        history="src/study/training/history.csv",
        model="src/densitylab/network/trained.onnx",
    output:
        figure=add_to_report("results/{report}/figures/default/examples.pdf", "default/examples"),
        macros="results/{report}/generated/default/results.tex",
    log:
        "results/{report}/logs/write_default_artefacts.log",
    params:
        source_hash=get_source_hash("write_default_artefacts.py"),
    script:
        "../scripts/write_default_artefacts.py"


SUMMARIES["leaderboard"] += list_outputs(rules.fit_default_examples)
ARTEFACTS += list_outputs(rules.write_default_artefacts)
