PYTHON ?= python3
VENV ?= .venv
MODEL ?=
BIN := $(VENV)/bin
LOCAL := $(filter hf-4bit/% hf/%,$(MODEL))
DEMO_LOGS := logs/demo-$(shell date +%Y%m%d-%H%M%S)

# A local model may be on a CPU, so it gets a few short samples.
LIMIT ?= $(if $(LOCAL),4,$(if $(MODEL),20,200))
ARGS ?= $(if $(LOCAL),--max-tokens 256)
BASELINES := baseline/solver,baseline/shortcut,baseline/random

.PHONY: demo test lint test-local test-wheel

demo: $(VENV)/.installed-$(if $(LOCAL),local,base)
	$(BIN)/inspect eval inspect_sat/3sat_search --model $(or $(MODEL),$(BASELINES)) --limit $(LIMIT) $(ARGS) \
		--display plain --log-dir $(DEMO_LOGS)
	$(BIN)/inspect-sat report $(DEMO_LOGS) --out report

test: lint
	$(BIN)/pytest -n auto --maxprocesses 4

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/inspect-evals-lint --root . --preset single-eval inspect_sat

test-local: $(VENV)/.installed-dev $(VENV)/.installed-local
	OMP_NUM_THREADS=1 $(BIN)/pytest -m local

test-wheel: $(VENV)/.installed-dev
	$(BIN)/pytest -m packaging

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "inspect-sat needs Python 3.11 or later: make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv $(VENV)

# The install holds a copy of lm-eval's YAML, so a change to it installs again.
$(VENV)/.installed-%: pyproject.toml constraints.txt $(wildcard lm_eval_tasks/configs/*) | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.$(if $(filter base,$*),,[$*])'
	touch $@
