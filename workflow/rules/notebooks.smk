# Executes the notebooks, which read the published results, and renders them.


NOTEBOOK_NAMES = sorted(path.stem for path in Path("notebooks").glob("*.py"))


rule run_notebook:
    input:
        script="notebooks/{name}.py",
        published=sorted(map(str, Path("paper/results").glob("*.*"))),
    output:
        notebook="results/notebooks/{name}.ipynb",
        page=add_to_report("results/notebooks/{name}.html", "notebooks/notebook"),
    log:
        "results/logs/run_notebook/{name}.log",
    params:
        source_hash=lambda w: compute_package_hash("densitylab", "study"),
    script:
        "../scripts/run_notebook.py"


rule notebooks:
    """Replace the committed notebooks with the ones just executed."""
    input:
        expand(rules.run_notebook.output.notebook, name=NOTEBOOK_NAMES),
    log:
        "results/logs/notebooks.log",
    localrule: True
    shell:
        "cp {input} notebooks/ 2> {log}"
