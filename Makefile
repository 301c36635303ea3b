PYTHON ?= python3
BIN := .venv/bin
export DBT_SEND_ANONYMOUS_USAGE_STATS := false

.PHONY: demo test test-long test-engines lint test-trino soak bench bench-trino

demo: .venv/.base
	$(BIN)/python examples/demo.py

test: lint
	.ci/postgres $(BIN)/pytest -n auto -rs -m quick

test-long: .venv/.dev
	.ci/postgres $(BIN)/pytest -n auto -rs -m long

test-engines: .venv/.dev
	.ci/postgres $(BIN)/pytest -n auto -rs -m other_engines

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/qgate compile --check

test-trino: .venv/.dev
	.ci/trino --workers 2 $(BIN)/pytest -n 2 --engines trino tests/integration

soak: .venv/.dev
	QGATE_SOAK_STEPS=10000 $(BIN)/pytest tests/integration/test_against_model.py --engines sqlite
	QGATE_SOAK_STEPS=1000 .ci/postgres $(BIN)/pytest tests/integration/test_against_model.py --engines duckdb,postgres
	QGATE_SOAK_STEPS=1000 $(BIN)/pytest tests/integration/test_erased_everywhere.py --engines sqlite
	QGATE_SOAK_STEPS=120 .ci/postgres $(BIN)/pytest tests/integration/test_erased_everywhere.py --engines duckdb,postgres
	QGATE_TEST_KILLS=23 .ci/postgres $(BIN)/pytest tests/integration/test_faults.py -k killed

bench: .venv/.bench
	for name in routing load reinsert review_queue review thresholds; do \
	  .ci/postgres $(BIN)/python -m benchmarks.$$name || exit; \
	done

bench-trino: .venv/.bench
	QGATE_TRINO_JIT=full QGATE_TRINO_HEAP=4 .ci/trino --workers 2 $(BIN)/python -m benchmarks.trino

$(BIN)/pip:
	$(PYTHON) -m venv .venv

EXTRAS_base :=
EXTRAS_dev := [duckdb,postgres,trino,review,dev]
EXTRAS_bench := [duckdb,postgres,trino,review,bench]

.venv/.base .venv/.dev .venv/.bench: .venv/.%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.$(EXTRAS_$*)'
	touch $@
