# Typesets the paper, compares a run with the published one, publishes, and verifies.


MANUSCRIPT = sorted(
    str(path)
    for pattern in ("*.tex", "*.bib", "sections/*.tex", "appendices/*.tex")
    for path in Path("paper").glob(pattern)
)


rule typeset:
    input:
        manuscript=MANUSCRIPT,
        artefacts=[f"results/{{report}}/{path}" for path in ARTEFACTS],
    output:
        pdf=add_to_report("results/{report}/paper.pdf", "paper/article"),
        archive="results/{report}/paper-source.tar.gz",
    log:
        "results/{report}/logs/typeset.log",
    params:
        source_hash=get_source_hash("typeset.py"),
    script:
        "../scripts/typeset.py"


rule compare_with_published:
    input:
        summaries=list_summaries("quick", *SELECTED_STUDIES),
        published=sorted(map(str, Path("paper/results").glob("*.csv"))),
    output:
        report="results/quick/agreement.txt",
    log:
        "results/quick/logs/compare_with_published.log",
    params:
        source_hash=get_source_hash("compare_with_published.py"),
    script:
        "../scripts/compare_with_published.py"


rule publish:
    """Run the studies at their quick setting, and publish them."""
    input:
        artefacts=list_artefacts("quick"),
        summaries=list_results("quick"),
        peer_shards=lambda w: list_peer_shards("quick", *SELECTED_STUDIES),
    log:
        "results/logs/publish.log",
    localrule: True
    params:
        run="quick",
    script:
        "../scripts/publish.py"


# The same at the full setting.
use rule publish as full with:
    input:
        artefacts=list_artefacts("full"),
        summaries=list_results("full"),
        peer_shards=lambda w: list_peer_shards("full", *SELECTED_STUDIES),
    log:
        "results/logs/full.log",
    params:
        run="full",


# Rebuilds and publishes the figures and the paper from the published summaries.
use rule publish as paper with:
    input:
        artefacts=list_artefacts("published"),
        summaries=[],
        peer_shards=[],
    log:
        "results/logs/paper.log",
    params:
        run="published",


rule archive:
    """Archive the published paper's sources as one file that compiles alone."""
    input:
        "results/published/paper-source.tar.gz",


rule verify:
    """Check the published files against one another, and recompute random blocks of their run."""
    input:
        generated=[
            f"results/published/{path}" for path in ARTEFACTS if path.startswith("generated/")
        ],
    log:
        "results/logs/verify.log",
    localrule: True
    params:
        run_configs=list(RUN_CONFIGS.values()),
        options=config.get("verify", {}),
    script:
        "../scripts/verify.py"
