PYTHON ?= python3
BIN := .venv/bin
ADAPTERS_VENV ?= build/adapters-venv
FOLDERS := agents arena campaign cli configs display engine envs training

.PHONY: demo test test-adapters lint browser benchmark

demo: .venv/.installed
	$(BIN)/starseat demo

test: lint browser
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 --dist loadfile

# RLlib pins Gymnasium 1.2.2, so it gets an environment of its own, where our faces are tested again.
test-adapters:
	test -x $(ADAPTERS_VENV)/bin/python || $(PYTHON) -m venv $(ADAPTERS_VENV)
	$(ADAPTERS_VENV)/bin/pip install -q torch==2.13.0
	$(ADAPTERS_VENV)/bin/pip install -q -e '.[torchrl,rllib]' pytest hypothesis
	$(ADAPTERS_VENV)/bin/python -m pytest -q tests/adapters tests/arena/test_gym.py tests/training/test_sb3.py

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	@# import-linter needs the folders inside one package, as they are when installed.
	rm -rf build/layers && mkdir -p build/layers/starseat && touch build/layers/starseat/__init__.py
	ln -s $(abspath $(FOLDERS)) build/layers/starseat
	PYTHONPATH=build/layers $(BIN)/lint-imports --no-cache

# The pages are tested in Chromium. Where it is missing and cannot be installed, those tests are skipped.
browser:
	@if ! command -v chromium >/dev/null && [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && apt-get install -y -qq chromium >/dev/null; fi

benchmark: .venv/.installed
	$(BIN)/pip install -q -e '.[benchmarks]'
	$(BIN)/python -m benchmarks

.venv/.installed: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e '.[dev]'
	touch $@
