# The library's methods and other packages, compared on the same samples.


rule summarise_leaderboard:
    input:
        shards=get_shards("leaderboard"),
    output:
        summary=add_to_report("results/{run}/summaries/leaderboard.csv", "leaderboard/summary"),
        ratios="results/{run}/summaries/leaderboard_ratios.csv",
        times="results/{run}/summaries/leaderboard_times.csv",
        groups="results/{run}/summaries/leaderboard_lists.json",
    log:
        "results/{run}/logs/summarise_leaderboard.log",
    params:
        score_keys=get_keys("leaderboard"),
        groups=lambda w: list_groups(RUN_CONFIGS[w.run]),
        source_hash=get_source_hash("summarise_leaderboard.py"),
    script:
        "../scripts/summarise_leaderboard.py"


rule summarise_leaderboard_band:
    input:
        shards=get_shards("leaderboard_band"),
    output:
        summary="results/{run}/summaries/leaderboard_band.csv",
    log:
        "results/{run}/logs/summarise_leaderboard_band.log",
    params:
        score_keys=get_keys("leaderboard_band"),
        source_hash=get_source_hash("summarise_experiment.py"),
    script:
        "../scripts/summarise_experiment.py"


rule summarise_leaderboard_real:
    input:
        shards=get_shards("leaderboard_real"),
    output:
        summary="results/{run}/summaries/leaderboard_real.csv",
    log:
        "results/{run}/logs/summarise_leaderboard_real.log",
    params:
        score_keys=get_keys("leaderboard_real"),
        source_hash=get_source_hash("summarise_leaderboard_real.py"),
    script:
        "../scripts/summarise_leaderboard_real.py"


rule plot_leaderboard:
    input:
        ratios=get_summary("leaderboard_ratios.csv"),
        groups=get_summary("leaderboard_lists.json"),
        times=get_summary("leaderboard_times.csv"),
    output:
        ranks=add_to_report("results/{report}/figures/leaderboard/ranks.pdf", "leaderboard/ranks"),
        tradeoff=add_to_report("results/{report}/figures/leaderboard/time.pdf", "leaderboard/time"),
    log:
        "results/{report}/logs/plot_leaderboard.log",
    params:
        source_hash=get_source_hash("plot_leaderboard.py"),
    script:
        "../scripts/plot_leaderboard.py"


rule write_leaderboard_latex:
    input:
        summary=get_summary("leaderboard.csv"),
        ratios=get_summary("leaderboard_ratios.csv"),
        groups=get_summary("leaderboard_lists.json"),
        times=get_summary("leaderboard_times.csv"),
        band_summary=get_summary("leaderboard_band.csv"),
        real_summary=get_summary("leaderboard_real.csv"),
    output:
        directory=directory("results/{report}/generated/leaderboard"),
    log:
        "results/{report}/logs/write_leaderboard_latex.log",
    params:
        source_hash=get_source_hash("write_leaderboard_latex.py"),
    script:
        "../scripts/write_leaderboard_latex.py"


SUMMARIES["leaderboard"] = list_outputs(
    rules.summarise_leaderboard, rules.summarise_leaderboard_band, rules.summarise_leaderboard_real
)
ARTEFACTS += list_outputs(rules.plot_leaderboard, rules.write_leaderboard_latex)
