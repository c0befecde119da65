# Bootstrap only: the logic lives in the Snakefile. Pass options on with ARGS="...".
BIN := .venv/bin
READY := .venv/.ready
comma := ,
# STUDIES="leaderboard bands" runs only those studies, and takes the others as published. Snakemake
# keeps only its last --config option, so one in ARGS gets the studies too.
CONFIG = $(if $(STUDIES),--config "studies=[$(subst $() ,$(comma),$(strip $(STUDIES)))]")
SNAKEMAKE = $(BIN)/snakemake $@ $(CONFIG) $(patsubst --config,$(or $(CONFIG),--config),$(ARGS))

.PHONY: all full paper publish archive verify notebooks report test lint bench network setup

.DEFAULT_GOAL := all
all paper archive: setup
	@$(SNAKEMAKE)

verify notebooks: $(READY)
	@$(SNAKEMAKE)

# Each finished job makes the scheduler wake once in every timespan, so a long run sets a long one.
# The notebooks read the published results, so they follow.
full publish: setup
	@$(SNAKEMAKE) --max-jobs-per-timespan 1000/20s
	@$(BIN)/snakemake notebooks $(ARGS)

report: all
	@$(BIN)/snakemake --report results/report.html $(ARGS)

test: setup
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	PYTHONPATH=src $(BIN)/lint-imports --no-cache
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt --check Snakefile workflow
	$(BIN)/python .ci/lint_workflow.py

bench: $(READY)
	$(BIN)/python -m benchmarks $(ARGS)

network: $(READY)
	$(BIN)/pip install --quiet --constraint requirements.txt --editable ".[training]"
	$(SNAKEMAKE)

setup: $(READY)
	@sh workflow/setup/install-tex.sh

.venv/.created: .python-version
	@sh workflow/setup/create-venv.sh
	@touch $@

$(READY): .venv/.created requirements.txt pyproject.toml
	@echo "Installing the pinned Python packages into .venv/"
	@$(BIN)/pip install --quiet --requirement requirements.txt
	@$(BIN)/pip install --quiet --no-deps --editable .
	@touch $@
