# From raw simulations to the paper. docs/workflow.md explains the parts.


configfile: "config.yaml"


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/engine.smk"
include: "workflow/rules/r.smk"
include: "workflow/rules/comparison.smk"
include: "workflow/rules/clusters.smk"
include: "workflow/rules/bands.smk"
include: "workflow/rules/leaderboard.smk"
include: "workflow/rules/pade.smk"
include: "workflow/rules/selection.smk"
include: "workflow/rules/separation.smk"
include: "workflow/rules/default.smk"
include: "workflow/rules/training.smk"
include: "workflow/rules/paper.smk"
include: "workflow/rules/notebooks.smk"


rule all:
    """Run the studies at their quick setting, and build the paper in results/quick/."""
    default_target: True
    input:
        list_results("quick"),
        list_artefacts("quick"),
        rules.compare_with_published.output,
        expand(rules.run_notebook.output.page, name=NOTEBOOK_NAMES),


onstart:
    acquire_lock()
    print_skipped_methods()
    report_progress()


onsuccess:
    print_outcome()
