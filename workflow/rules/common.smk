# The validated configuration, and the functions that the rules share.

import hashlib
import shlex
import shutil
import sys
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

# Both Snakemake and its jobs use this checkout's sources, whatever else is installed.
SOURCE_DIRECTORY = Path(workflow.basedir, "src")
sys.path.insert(0, str(SOURCE_DIRECTORY))
shell.prefix(f"set -euo pipefail; export PYTHONPATH={shlex.quote(str(SOURCE_DIRECTORY))}; ")

from densitylab.utils.source_hash import find_imports, hash_sources
from study import configuration, r_environment
from study.engine import progress
from study.engine.design import hash_values
from study.engine.planning import plan_shards
from study.leaderboard.design import list_groups
from study.report.provenance import read_experiments
from study.studies import STUDIES, build_experiments, select_config

try:
    configuration.validate_config(config, Path(workflow.basedir, "workflow/schemas"))
    RUN_CONFIGS = {
        run: r_environment.drop_unavailable_methods(configuration.resolve_run_config(config, run))
        for run in configuration.RUNS
    }
    # By run, then by study.
    EXPERIMENTS = {
        run: {study: build_experiments(study, run_config) for study in STUDIES}
        for run, run_config in RUN_CONFIGS.items()
    }
except configuration.ConfigError as error:
    sys.exit(str(error))
except ValueError as error:
    sys.exit(f"The configuration is not valid:\n  {error}")

# The studies to run. The paper takes the others from paper/results/.
SELECTED_STUDIES = [study for study in STUDIES if study in config.get("studies", STUDIES)]

# Each study's rule file adds its outputs to these, as paths inside a run's directory.
SUMMARIES = {}  # by study; published in paper/results/
ARTEFACTS = []  # figures/... and generated/..., which are made from summaries alone

SHARD = "results/{run}/raw/{experiment}/{replications}/{key}.parquet"
HAS_TEX = shutil.which("latexmk") is not None
LOCK = FileLock("results/.lock")


wildcard_constraints:
    run="quick|full",
    # The report "published" is made from paper/results/, and never simulates.
    report="quick|full|published",
    study="|".join(STUDIES),


# Source hashes. As params, they make Snakemake rerun a rule when the code that it calls changes.


def get_source_hash(script):
    """Return a params function: the hash of the project modules that `script` imports."""
    return lambda wildcards: compute_script_hash(script)


@cache
def compute_script_hash(script):
    """Hash the project modules that workflow/scripts/`script` imports, at any depth."""
    source = Path(workflow.basedir, "workflow/scripts", script).read_bytes()
    return hash_sources(*find_imports(source, ["densitylab", "study"]))


@cache
def compute_package_hash(*packages):
    """Hash every source and model file of `packages`, for code that loads modules by name."""
    files = sorted(path for name in packages for path in (SOURCE_DIRECTORY / name).rglob("*"))
    contents = (path.read_bytes() for path in files if path.suffix in (".py", ".npz", ".onnx"))
    return hashlib.sha256(b"".join(contents)).hexdigest()


# Experiments and their shards.


def get_experiment(run, name):
    """Return the experiment `name` of `run`."""
    experiments = (experiment for study in STUDIES for experiment in EXPERIMENTS[run][study])
    return next(experiment for experiment in experiments if experiment.name == name)


@cache
def get_plan(run, name):
    """Return the stored and the missing shards of the experiment `name`."""
    published = Path("paper/results/peers") if config.get("reuse_peers", True) else None
    return plan_shards(get_experiment(run, name), Path("results", run, "raw"), published)


def get_shards(*names):
    """Return an input function: the shards of the experiments `names`."""
    return lambda wildcards: [
        str(path) for name in names for path in get_plan(wildcards.run, name).shards
    ]


def get_study_shards(wildcards):
    """List the shards of all experiments of a study."""
    experiments = EXPERIMENTS[wildcards.run][wildcards.study]
    return get_shards(*(experiment.name for experiment in experiments))(wildcards)


def list_peer_shards(run, *studies):
    """List the shards of `studies` that hold peers' scores, which are published."""
    names = (experiment.name for study in studies for experiment in EXPERIMENTS[run][study])
    return [str(path) for name in names for path in get_plan(run, name).peer_shards]


@cache
def compute_keys(run, name):
    """Map each scenario and method of the experiment `name` to the key of its scores."""
    return get_experiment(run, name).compute_keys()


def get_keys(name):
    """Return a params function: the keys under which the scores of `name` are stored."""
    return lambda wildcards: compute_keys(wildcards.run, name)


def get_shard_job(wildcards):
    """Return the job that computes a shard, or None if the shard is stored."""
    return get_plan(wildcards.run, wildcards.experiment).jobs.get(Path(SHARD.format(**wildcards)))


def get_shard_inputs(wildcards):
    """List the files that a missing shard needs.

    A stored shard is named by all that it depends on, so it must never be computed again, whatever
    its timestamp or Snakemake's metadata say. It gets an input that cannot exist, and Snakemake
    then treats it as a source file.
    """
    job = get_shard_job(wildcards)
    return [str(path) for path in job.inputs] if job else f"{SHARD.format(**wildcards)}.stored"


def get_selection_option(name):
    """Return a params function: the value of ``selection.<name>`` in the job's run."""
    return lambda wildcards: RUN_CONFIGS[wildcards.run]["selection"][name]


# Summaries, reports and publishing.


def list_outputs(*producers):
    """List the outputs of the rules `producers`, as paths inside a run's directory."""
    return [Path(*Path(path).parts[2:]).as_posix() for rule in producers for path in rule.output]


def list_summaries(run, *studies):
    """List the summaries of `studies` in `run`."""
    return [f"results/{run}/{path}" for study in studies for path in SUMMARIES[study]]


def get_summary(name):
    """Return an input function: the summary `name`, from the report's run or as published."""

    def get_path(wildcards):
        skipped = list_summaries(wildcards.report, *STUDIES.keys() - SELECTED_STUDIES)
        path = f"results/{wildcards.report}/summaries/{name}"
        is_published = wildcards.report == "published" or path in skipped
        return f"paper/results/{name}" if is_published else path

    return get_path


def get_study_files(name):
    """Return an input function: each study's file `name`, from the run or as published."""
    return lambda wildcards: [
        (
            f"results/{wildcards.run}/studies/{study}/{name}"
            if study in SELECTED_STUDIES
            else f"paper/results/{name}"
        )
        for study in STUDIES
    ]


def list_results(run):
    """List the summaries that `run` publishes."""
    shared = [f"results/{run}/summaries/{name}" for name in ("blocks.parquet", "provenance.json")]
    return [*list_summaries(run, *SELECTED_STUDIES), *shared]


def list_artefacts(report):
    """List the figures, the generated LaTeX and, if TeX is installed, the PDF of `report`."""
    return [f"results/{report}/{path}" for path in ARTEFACTS + ["paper.pdf"] * HAS_TEX]


def add_to_report(path, caption, **options):
    """Mark an output for ``snakemake --report``, with workflow/report/`caption`.rst."""
    category, name = Path(caption).parts
    labels = {"item": f"{name}: {{name}}" if "{name}" in str([path, options]) else name}
    caption = f"../report/{caption}.rst"
    return report(path, caption=caption, category=category.capitalize(), labels=labels, **options)


# The start and the end of a run.


def acquire_lock():
    """Keep other runs out of this directory. The system releases the lock when this run ends."""
    try:
        LOCK.acquire(blocking=False)
    except Timeout:
        sys.exit("Another run is working in this directory. Wait for it to end, or stop it.")


def print_skipped_methods():
    """Name each configured method that cannot be installed on this machine."""
    runs = {job.wildcards.get("run") for job in workflow.dag.jobs} & RUN_CONFIGS.keys()
    if any(RUN_CONFIGS[run] != configuration.resolve_run_config(config, run) for run in runs):
        for method, package in r_environment.find_unavailable_methods().items():
            print(f"Skipping {method}: conda-forge has no {package} for ARM.", file=sys.stderr)


def report_progress():
    """Print the progress of this run's simulations in the background."""
    jobs = {
        Path(job.output.shard): get_shard_job(job.wildcards)
        for job in workflow.dag.needrun_jobs()
        if job.rule.name == "simulate"
    }
    provenance = Path("paper/results/provenance.json")
    published = read_experiments(provenance) if provenance.exists() else {}
    seconds_per_sample = {
        name: record["cpu_seconds"] / record["samples"] for name, record in published.items()
    }
    progress.watch_shards(progress.estimate_costs(jobs, seconds_per_sample))


def print_outcome():
    """Print failed fits, contradicted statements, and where the results are."""
    for job in workflow.dag.jobs:
        if job.rule.name in ("simulate", "typeset") and Path(job.log[0]).exists():
            for line in Path(job.log[0]).read_text("utf-8").splitlines():
                if job.rule.name == "typeset" or " failed fits on " in line:
                    print(line)
    targets = {job.rule.name for job in workflow.dag.targetjobs}
    if "archive" in targets:
        print(f"\nThe archive is {rules.archive.input}.")
    if not targets & {"all", "publish", "full", "paper"}:
        return
    directories = {Path(path).parts[1] for job in workflow.dag.jobs for path in job.output}
    for name in sorted(directories & {*RUN_CONFIGS, "published"}):
        print(f"\nThe results are in results/{name}/: figures/, generated/ and paper.pdf.")
    if "all" not in targets:
        print("They are published in figures/ and paper/.")
    if "notebooks" in directories:
        print("The notebooks are in results/notebooks/.")
    if not HAS_TEX:
        print("paper.pdf was not built, since latexmk is missing. `make setup` says how to get it.")
    if "all" in targets:
        print(Path(rules.compare_with_published.output.report).read_text("utf-8"), end="")
