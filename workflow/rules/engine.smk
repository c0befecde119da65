# Simulates any experiment, and records the provenance of each study.


rule simulate:
    input:
        get_shard_inputs,
    output:
        shard=SHARD,
    log:
        "results/{run}/logs/simulate/{experiment}/{replications}/{key}.log",
    params:
        job=get_shard_job,
    script:
        "../scripts/simulate.py"


rule describe_study:
    input:
        shards=get_study_shards,
        peer_shards=lambda w: list_peer_shards(w.run, w.study),
        summaries=lambda w: list_summaries(w.run, w.study),
    output:
        blocks="results/{run}/studies/{study}/blocks.parquet",
        provenance="results/{run}/studies/{study}/provenance.json",
    log:
        "results/{run}/logs/describe_study/{study}.log",
    params:
        experiments=lambda w: EXPERIMENTS[w.run][w.study],
        config=lambda w: select_config(w.study, RUN_CONFIGS[w.run]),
        source_hash=get_source_hash("describe_study.py"),
    script:
        "../scripts/describe_study.py"


rule merge_studies:
    input:
        blocks=get_study_files("blocks.parquet"),
        provenance=get_study_files("provenance.json"),
    output:
        blocks="results/{run}/summaries/blocks.parquet",
        provenance="results/{run}/summaries/provenance.json",
    log:
        "results/{run}/logs/merge_studies.log",
    params:
        source_hash=get_source_hash("merge_studies.py"),
    script:
        "../scripts/merge_studies.py"


rule write_cost_latex:
    input:
        provenance=get_summary("provenance.json"),
    output:
        results="results/{report}/generated/cost/results.tex",
    log:
        "results/{report}/logs/write_cost_latex.log",
    params:
        source_hash=get_source_hash("write_cost_latex.py"),
    script:
        "../scripts/write_cost_latex.py"


ARTEFACTS += list_outputs(rules.write_cost_latex)
