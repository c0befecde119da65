# The two-sided Padé estimator against the one-point estimator and four baselines.


rule summarise_pade:
    input:
        shards=get_shards("pade"),
        reference_values="src/study/pade/reference_values.csv",
    output:
        summary=add_to_report("results/{run}/summaries/pade.csv", "pade/summary"),
        wins="results/{run}/summaries/pade_wins.csv",
        single="results/{run}/summaries/pade_single.csv",
        placed="results/{run}/summaries/pade_placed.csv",
        contrasts="results/{run}/summaries/pade_contrasts.csv",
    log:
        "results/{run}/logs/summarise_pade.log",
    params:
        score_keys=get_keys("pade"),
        source_hash=get_source_hash("summarise_pade.py"),
    script:
        "../scripts/summarise_pade.py"


rule summarise_pade_extension:
    input:
        shards=lambda w: get_shards(w.name)(w),
    output:
        summary="results/{run}/summaries/{name,pade_(sensitivity|beyond|validity)}.csv",
    log:
        "results/{run}/logs/summarise_pade_extension/{name}.log",
    params:
        score_keys=lambda w: compute_keys(w.run, w.name),
        source_hash=get_source_hash("summarise_experiment.py"),
    script:
        "../scripts/summarise_experiment.py"


rule fit_pade_examples:
    output:
        curves="results/{run}/summaries/pade_curves.csv",
        settings="results/{run}/summaries/pade_settings.json",
    log:
        "results/{run}/logs/fit_pade_examples.log",
    params:
        config=lambda w: select_config("pade", RUN_CONFIGS[w.run]),
        library_hash=lambda w: compute_package_hash("densitylab"),
        source_hash=get_source_hash("fit_pade_examples.py"),
    script:
        "../scripts/fit_pade_examples.py"


rule plot_pade:
    input:
        curves=get_summary("pade_curves.csv"),
        quantiles=get_summary("pade_placed.csv"),
        sensitivity=get_summary("pade_sensitivity.csv"),
    output:
        directory=add_to_report(
            directory("results/{report}/figures/pade"), "pade/figures", patterns=["{name}.pdf"]
        ),
    log:
        "results/{report}/logs/plot_pade.log",
    params:
        source_hash=get_source_hash("plot_pade.py"),
    script:
        "../scripts/plot_pade.py"


rule write_pade_latex:
    input:
        summary=get_summary("pade.csv"),
        settings=get_summary("pade_settings.json"),
        wins=get_summary("pade_wins.csv"),
        single=get_summary("pade_single.csv"),
        placed=get_summary("pade_placed.csv"),
        contrasts=get_summary("pade_contrasts.csv"),
        sensitivity=get_summary("pade_sensitivity.csv"),
        beyond=get_summary("pade_beyond.csv"),
        validity=get_summary("pade_validity.csv"),
    output:
        directory=directory("results/{report}/generated/pade"),
    log:
        "results/{report}/logs/write_pade_latex.log",
    params:
        source_hash=get_source_hash("write_pade_latex.py"),
    script:
        "../scripts/write_pade_latex.py"


SUMMARIES["pade"] = list_outputs(rules.summarise_pade, rules.fit_pade_examples)
SUMMARIES["pade"] += expand("summaries/pade_{name}.csv", name=["sensitivity", "beyond", "validity"])
ARTEFACTS += list_outputs(rules.plot_pade, rules.write_pade_latex)
