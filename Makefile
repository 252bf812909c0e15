# Each target sets up its own environment in .venv, given Python 3.11 or later.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready

.PHONY: setup verify test test-lean test-slow lint report proofs bench fuzz mutants

verify: $(READY)
	$(BIN)/fibnim verify $(ARGS)

test: $(READY)
	$(BIN)/pytest -n auto --dist worksteal -m "not lean and not slow" $(ARGS)

test-lean: $(READY)
	$(BIN)/pytest -m "lean and not slow" $(ARGS)

test-slow: $(READY)
	$(BIN)/pytest -m slow $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

report: $(READY)
	$(BIN)/fibnim report --lean --out reports

proofs: $(READY)
	$(BIN)/python -m fibnim.engines.lean
	$(BIN)/python proofs/generate.py

bench: $(READY)
	$(BIN)/python -m benchmarks $(ARGS)

fuzz: $(READY)
	PYTHONPATH=tests $(BIN)/python -m fuzz $(ARGS)

mutants: $(READY)
	PYTHONPATH=tests $(BIN)/python -m mutation $(ARGS)

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else \
	  "fibnim needs Python 3.11 or later; name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q fibnim
	touch $@
