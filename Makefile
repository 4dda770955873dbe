PYTHON ?= python3
VENV ?= .venv
MODEL ?=
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet -c constraints.txt
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal
LOCAL := $(filter hf-4bit/% hf/%,$(MODEL))
DEMO_LOGS := logs/demo-$(shell date +%Y%m%d-%H%M%S)

# A local model may be on a CPU, so it gets a few short samples.
LIMIT ?= $(if $(LOCAL),4,$(if $(MODEL),20,200))
ARGS ?= $(if $(LOCAL),--max-tokens 256)
BASELINES := baseline/solver,baseline/shortcut,baseline/random

.PHONY: demo test lint test-local test-wheel
.DELETE_ON_ERROR:

demo: $(VENV)/.installed-$(if $(LOCAL),local,base)
	$(BIN)/inspect eval inspect_sat/3sat_search --model $(or $(MODEL),$(BASELINES)) --limit $(LIMIT) $(ARGS) \
		--display plain --log-dir $(DEMO_LOGS)
	$(BIN)/inspect-sat report $(DEMO_LOGS) --out report

test: lint $(VENV)/.tried-pyganak
	$(PYTEST)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/inspect-evals-lint --root . --preset single-eval inspect_sat

test-local: $(VENV)/.installed-dev $(VENV)/.installed-local
	OMP_NUM_THREADS=1 $(PYTEST) -m local

test-wheel: $(VENV)/.installed-dev
	$(BIN)/pytest -m packaging

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "inspect-sat needs Python 3.11 or later: make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed-%: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	$(INSTALL) -e '.$(if $(filter base,$*),,[$*])'
	touch $@

$(VENV)/.tried-pyganak: $(VENV)/.installed-dev
	$(INSTALL) pyganak 2>/dev/null || echo "pyganak did not install here, so the tests that need it are skipped."
	touch $@
