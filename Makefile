PYTHON ?= python3
BIN := .venv/bin
export DBT_SEND_ANONYMOUS_USAGE_STATS := false

.PHONY: demo test lint bench

demo: .venv/.base
	$(BIN)/python examples/demo.py

test: lint
	.ci/postgres $(BIN)/pytest -n auto -rs

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/qgate compile --check

bench: .venv/.bench
	.ci/postgres $(BIN)/python -m benchmarks.routing $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

EXTRAS_base :=
EXTRAS_dev := [duckdb,postgres,trino,review,dev]
EXTRAS_bench := [duckdb,postgres,trino,bench]

.venv/.base .venv/.dev .venv/.bench: .venv/.%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.$(EXTRAS_$*)'
	touch $@
