# Four estimators, with and without clustering.


rule summarise_sensitivity:
    input:
        shards=get_shards("sensitivity"),
    output:
        summary="results/{run}/summaries/sensitivity.csv",
    log:
        "results/{run}/logs/summarise_sensitivity.log",
    params:
        score_keys=get_keys("sensitivity"),
        source_hash=get_source_hash("summarise_experiment.py"),
    script:
        "../scripts/summarise_experiment.py"


rule choose_sensitivity:
    input:
        summary=rules.summarise_sensitivity.output.summary,
    output:
        options="results/{run}/raw/sensitivity-{key}.json",
    log:
        "results/{run}/logs/choose_sensitivity/{key}.log",
    params:
        source_hash=get_source_hash("choose_sensitivity.py"),
    script:
        "../scripts/choose_sensitivity.py"


rule summarise_comparison:
    input:
        shards=get_shards("comparison"),
    output:
        summary=add_to_report("results/{run}/summaries/comparison.csv", "comparison/summary"),
        pairs="results/{run}/summaries/comparison_pairs.csv",
        stability="results/{run}/summaries/comparison_precision.csv",
        samples="results/{run}/summaries/comparison_samples.parquet",
    log:
        "results/{run}/logs/summarise_comparison.log",
    params:
        score_keys=get_keys("comparison"),
        source_hash=get_source_hash("summarise_comparison.py"),
    script:
        "../scripts/summarise_comparison.py"


rule summarise_variants:
    input:
        shards=lambda w: get_shards(w.name)(w),
    output:
        summary="results/{run}/summaries/{name,choices|binning}.csv",
    log:
        "results/{run}/logs/summarise_variants/{name}.log",
    params:
        score_keys=lambda w: compute_keys(w.run, w.name),
        methods=lambda w: get_experiment(w.run, w.name).methods,
        source_hash=get_source_hash("summarise_variants.py"),
    script:
        "../scripts/summarise_variants.py"


rule plot_comparison:
    input:
        summary=get_summary("comparison.csv"),
        pairs=get_summary("comparison_pairs.csv"),
    output:
        densities=add_to_report(
            "results/{report}/figures/comparison/densities.pdf", "comparison/densities"
        ),
        winners=add_to_report(
            "results/{report}/figures/comparison/winners.pdf", "comparison/winners"
        ),
        preview="results/{report}/figures/comparison/winners.png",
        clustering=add_to_report(
            "results/{report}/figures/comparison/clustering.pdf", "comparison/clustering"
        ),
    log:
        "results/{report}/logs/plot_comparison.log",
    params:
        source_hash=get_source_hash("plot_comparison.py"),
    script:
        "../scripts/plot_comparison.py"


rule plot_heatmaps:
    input:
        summary=get_summary("comparison.csv"),
        pairs=get_summary("comparison_pairs.csv"),
    output:
        directory=add_to_report(
            directory("results/{report}/figures/comparison/heatmaps"),
            "comparison/heatmaps",
            patterns=["{name}.pdf"],
        ),
    log:
        "results/{report}/logs/plot_heatmaps.log",
    params:
        source_hash=get_source_hash("plot_heatmaps.py"),
    script:
        "../scripts/plot_heatmaps.py"


rule write_comparison_latex:
    input:
        summary=get_summary("comparison.csv"),
        pairs=get_summary("comparison_pairs.csv"),
        stability=get_summary("comparison_precision.csv"),
        sensitivity=get_summary("sensitivity.csv"),
        choices=get_summary("choices.csv"),
        binning=get_summary("binning.csv"),
    output:
        directory=directory("results/{report}/generated/comparison"),
    log:
        "results/{report}/logs/write_comparison_latex.log",
    params:
        source_hash=get_source_hash("write_comparison_latex.py"),
    script:
        "../scripts/write_comparison_latex.py"


SUMMARIES["comparison"] = list_outputs(rules.summarise_comparison, rules.summarise_sensitivity)
SUMMARIES["comparison"] += ["summaries/choices.csv", "summaries/binning.csv"]
ARTEFACTS += list_outputs(rules.plot_comparison, rules.plot_heatmaps, rules.write_comparison_latex)
