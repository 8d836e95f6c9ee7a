# Each target sets up .venv by itself. Choose the interpreter with: make demo PYTHON=python3.12
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo run test bench catalogues constraints

demo: .venv/has-demo
	$(BIN)/club-ladder demo

run: .venv/has-core
	$(BIN)/club-ladder run

test: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/pytest -n auto --dist worksteal

bench: .venv/has-dev
	$(BIN)/python -m benchmarks

# Brings bot/locales up to date with the source, and lists what is missing or wrong there.
catalogues: .venv/has-dev
	$(BIN)/python -m tools.catalogues

# Pins the newest versions that pyproject.toml allows. Run it on the oldest supported Python.
constraints:
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/pip freeze --exclude-editable > constraints.txt

.venv/has-%: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Club Ladder needs Python 3.11 or later")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt --editable '.$(if $(filter core,$*),,[$*])'
	@touch $@
