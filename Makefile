PYTHON ?= python3
BIN := .venv/bin
FOLDERS := agents arena campaign cli configs display engine envs training

.PHONY: demo test lint benchmark

demo: .venv/.installed
	$(BIN)/starseat demo

test: lint
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 --dist loadfile

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	@# import-linter needs the folders inside one package, as they are when installed.
	rm -rf build/layers && mkdir -p build/layers/starseat && touch build/layers/starseat/__init__.py
	ln -s $(abspath $(FOLDERS)) build/layers/starseat
	PYTHONPATH=build/layers $(BIN)/lint-imports --no-cache

benchmark: .venv/.installed
	$(BIN)/pip install -q -e '.[benchmarks]'
	$(BIN)/python benchmarks/speed.py

.venv/.installed: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e '.[dev]'
	touch $@
