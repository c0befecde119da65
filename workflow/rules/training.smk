# Training and installation of the network. No other target depends on these rules.
# Training and export need PyTorch.


rule train_network:
    output:
        state="results/training/state.pt",
        history="results/training/history.csv",
    log:
        "results/logs/train_network.log",
    params:
        seed=config["seed"],
        hyperparameters=config["training"],
        # This is not an output, since Snakemake deletes the outputs of an interrupted job.
        checkpoint=lambda w: "results/training/{}.checkpoint".format(
            hash_values(
                config["seed"], config["training"], compute_script_hash("train_network.py")
            )
        ),
        source_hash=get_source_hash("train_network.py"),
    script:
        "../scripts/train_network.py"


rule export_network:
    input:
        state=rules.train_network.output.state,
    output:
        model="results/training/trained.onnx",
    log:
        "results/logs/export_network.log",
    params:
        widths=config["training"]["widths"],
        depth=config["training"]["depth"],
        source_hash=get_source_hash("export_network.py"),
    script:
        "../scripts/export_network.py"


rule network:
    """Train the network, and replace the library's model with it."""
    input:
        model=rules.export_network.output.model,
        history=rules.train_network.output.history,
    log:
        "results/logs/network.log",
    localrule: True
    shell:
        "(cp {input.model} src/densitylab/network/; cp {input.history} src/study/training/) 2> {log}"


rule development:
    """Score the library's network and some classical methods on the development set."""
    output:
        table="results/training/development.csv",
    log:
        "results/logs/development.log",
    params:
        library_hash=lambda w: compute_package_hash("densitylab"),
        source_hash=get_source_hash("score_development_set.py"),
    script:
        "../scripts/score_development_set.py"
