PYTHON ?= python3
VENV ?= .venv
MODEL ?=
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet -c constraints.txt
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal
LOCAL := $(filter hf-4bit/% hf/%,$(MODEL))
DEMO_LOGS := logs/demo-$(shell date +%Y%m%d-%H%M%S)

# A MODEL gets a few samples of bounded length, and a local one, which may be on a CPU, fewer.
LIMIT ?= $(if $(LOCAL),4,$(if $(MODEL),20,60))
ARGS ?= $(if $(LOCAL),--max-tokens 256,$(if $(MODEL),--max-tokens 4096))
SEARCHES := baseline/search-10,baseline/search-40,baseline/search-160
EVAL := $(BIN)/inspect eval --display plain --log-dir $(DEMO_LOGS)

.PHONY: demo test lint test-local test-wheel
.DELETE_ON_ERROR:

demo: $(VENV)/.installed-$(if $(LOCAL),local,base)
ifeq ($(MODEL),)
	$(EVAL) inspect_sat/horizon --model $(SEARCHES)
endif
	$(EVAL) inspect_sat/3sat_search --model $(MODEL:%=%,)$(SEARCHES) --limit $(LIMIT) $(ARGS)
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
	$(INSTALL) pyganak 2>/dev/null || echo "pyganak did not install here, so model counts above 20 variables go unchecked."
	touch $@
