# The environment of the methods written in R. It is created only if one of them is to be run.


rule create_r_environment:
    output:
        program=str(r_environment.get_rscript_path()),
    log:
        "results/logs/create_r_environment.log",
    localrule: True
    script:
        "../scripts/create_r_environment.py"


# The output is temporary, so that every run that needs R checks that the environment still exists.
rule write_rscript_path:
    input:
        program=rules.create_r_environment.output.program,
    output:
        options=temp(f"results/{{run}}/raw/{r_environment.get_environment_name()}.json"),
    log:
        "results/{run}/logs/write_rscript_path.log",
    localrule: True
    script:
        "../scripts/write_rscript_path.py"
