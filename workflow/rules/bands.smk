# Histograms, and the coverage of confidence bands.


rule summarise_bands:
    input:
        band_formulas=get_shards("band_formulas"),
        band_resampling=get_shards("band_resampling"),
        band_defaults=get_shards("band_defaults"),
    output:
        summary="results/{run}/summaries/bands.csv",
        pointwise="results/{run}/summaries/bands_along.csv",
        defaults="results/{run}/summaries/band_defaults.csv",
    log:
        "results/{run}/logs/summarise_bands.log",
    params:
        score_keys=lambda w: {
            e.name: compute_keys(w.run, e.name) for e in EXPERIMENTS[w.run]["bands"]
        },
        source_hash=get_source_hash("summarise_bands.py"),
    script:
        "../scripts/summarise_bands.py"


rule fit_band_examples:
    output:
        curves="results/{run}/summaries/band_examples.csv",
        metadata="results/{run}/summaries/band_examples.json",
    log:
        "results/{run}/logs/fit_band_examples.log",
    params:
        seed=config["seed"],
        library_hash=lambda w: compute_package_hash("densitylab"),
        source_hash=get_source_hash("fit_band_examples.py"),
    script:
        "../scripts/fit_band_examples.py"


rule plot_bands:
    input:
        curves=get_summary("band_examples.csv"),
        pointwise=get_summary("bands_along.csv"),
    output:
        introduction=add_to_report(
            "results/{report}/figures/bands/introduction.pdf", "bands/introduction"
        ),
        faithful=add_to_report("results/{report}/figures/bands/faithful.pdf", "bands/faithful"),
        galaxies=add_to_report("results/{report}/figures/bands/galaxies.pdf", "bands/galaxies"),
        coverage=add_to_report("results/{report}/figures/bands/coverage.pdf", "bands/coverage"),
        mixtures=add_to_report(
            "results/{report}/figures/bands/coverage_mixtures.pdf", "bands/coverage_mixtures"
        ),
        histograms=add_to_report(
            "results/{report}/figures/bands/coverage_histograms.pdf", "bands/coverage_histograms"
        ),
    log:
        "results/{report}/logs/plot_bands.log",
    params:
        source_hash=get_source_hash("plot_bands.py"),
    script:
        "../scripts/plot_bands.py"


rule write_bands_latex:
    input:
        summary=get_summary("bands.csv"),
        pointwise=get_summary("bands_along.csv"),
        defaults=get_summary("band_defaults.csv"),
        metadata=get_summary("band_examples.json"),
    output:
        directory=directory("results/{report}/generated/bands"),
    log:
        "results/{report}/logs/write_bands_latex.log",
    params:
        source_hash=get_source_hash("write_bands_latex.py"),
    script:
        "../scripts/write_bands_latex.py"


SUMMARIES["bands"] = list_outputs(rules.summarise_bands, rules.fit_band_examples)
ARTEFACTS += list_outputs(rules.plot_bands, rules.write_bands_latex)
