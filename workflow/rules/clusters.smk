# The ψ test against BIC, and EM against k-means and hierarchical clustering.


rule summarise_clusters:
    input:
        shards=get_shards("clusters"),
    output:
        errors="results/{run}/summaries/clusters.csv",
        counts="results/{run}/summaries/clusters_counts.csv",
        ratios="results/{run}/summaries/clusters_ratios.csv",
    log:
        "results/{run}/logs/summarise_clusters.log",
    params:
        score_keys=get_keys("clusters"),
        source_hash=get_source_hash("summarise_clusters.py"),
    script:
        "../scripts/summarise_clusters.py"


rule summarise_level:
    input:
        shards=get_shards("level"),
    output:
        summary="results/{run}/summaries/clusters_level.csv",
    log:
        "results/{run}/logs/summarise_level.log",
    params:
        score_keys=get_keys("level"),
        source_hash=get_source_hash("summarise_experiment.py"),
    script:
        "../scripts/summarise_experiment.py"


rule plot_clusters:
    input:
        counts=get_summary("clusters_counts.csv"),
        ratios=get_summary("clusters_ratios.csv"),
    output:
        counts=add_to_report("results/{report}/figures/clusters/counts.pdf", "clusters/counts"),
        errors=add_to_report("results/{report}/figures/clusters/errors.pdf", "clusters/errors"),
    log:
        "results/{report}/logs/plot_clusters.log",
    params:
        source_hash=get_source_hash("plot_clusters.py"),
    script:
        "../scripts/plot_clusters.py"


rule write_clusters_latex:
    input:
        errors=get_summary("clusters.csv"),
        counts=get_summary("clusters_counts.csv"),
        ratios=get_summary("clusters_ratios.csv"),
        level=get_summary("clusters_level.csv"),
    output:
        directory=directory("results/{report}/generated/clusters"),
    log:
        "results/{report}/logs/write_clusters_latex.log",
    params:
        source_hash=get_source_hash("write_clusters_latex.py"),
    script:
        "../scripts/write_clusters_latex.py"


SUMMARIES["clusters"] = list_outputs(rules.summarise_clusters, rules.summarise_level)
ARTEFACTS += list_outputs(rules.plot_clusters, rules.write_clusters_latex)
