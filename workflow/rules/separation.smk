# The separation study: classification of bivariate mixtures, with one experiment for each factor.


SEPARATION_EXPERIMENTS = [experiment.name for experiment in EXPERIMENTS["quick"]["separation"]]


rule summarise_separation:
    input:
        shards=get_shards(*SEPARATION_EXPERIMENTS),
    output:
        summary="results/{run}/summaries/separation.csv",
    log:
        "results/{run}/logs/summarise_separation.log",
    params:
        score_keys=lambda w: {
            factor: keys
            for name in SEPARATION_EXPERIMENTS
            for factor, keys in compute_keys(w.run, name).items()
        },
        source_hash=get_source_hash("summarise_separation.py"),
    script:
        "../scripts/summarise_separation.py"


rule fit_separation_examples:
    output:
        examples="results/{run}/summaries/separation_examples.json",
    log:
        "results/{run}/logs/fit_separation_examples.log",
    params:
        seed=config["seed"],
        source_hash=get_source_hash("fit_separation_examples.py"),
    script:
        "../scripts/fit_separation_examples.py"


rule plot_separation:
    input:
        summary=get_summary("separation.csv"),
        examples=get_summary("separation_examples.json"),
    output:
        steps=add_to_report("results/{report}/figures/separation/steps.pdf", "separation/steps"),
        curved=add_to_report("results/{report}/figures/separation/curved.pdf", "separation/curved"),
        errors=add_to_report("results/{report}/figures/separation/errors.pdf", "separation/errors"),
    log:
        "results/{report}/logs/plot_separation.log",
    params:
        source_hash=get_source_hash("plot_separation.py"),
    script:
        "../scripts/plot_separation.py"


rule write_separation_latex:
    input:
        summary=get_summary("separation.csv"),
    output:
        directory=directory("results/{report}/generated/separation"),
    log:
        "results/{report}/logs/write_separation_latex.log",
    params:
        source_hash=get_source_hash("write_separation_latex.py"),
    script:
        "../scripts/write_separation_latex.py"


SUMMARIES["separation"] = list_outputs(rules.summarise_separation, rules.fit_separation_examples)
ARTEFACTS += list_outputs(rules.plot_separation, rules.write_separation_latex)
