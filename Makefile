PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check
INSTALL := $(PIP) --constraint requirements.txt --editable

.PHONY: demo test lint bench requirements

demo: .venv/installed
	$(BIN)/goldgate demo --port $(PORT)

# Three at a time keep two cores busy, since many tests wait for a server.
test: .venv/installed-test
	$(BIN)/pytest -n 3
	GOLDGATE_TEST_DATABASE=postgresql $(BIN)/pytest -n 3 -m "django_db and not browser"

lint: .venv/installed-test .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	DJANGO_SETTINGS_MODULE=tests.settings $(BIN)/python manage.py makemigrations --check --dry-run

# For example: make bench OPTIONS="--tickets 1000 --database sqlite"
bench: .venv/installed-test
	$(BIN)/python -m benchmarks.speed $(OPTIONS)

# Keeps the present pins where they still fit. `make requirements UPGRADE=1` moves them all.
requirements: | $(BIN)/pip
	$(PIP) uv
	$(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 --no-annotate --quiet \
		--custom-compile-command "make requirements" --output-file requirements.txt $(if $(UPGRADE),--upgrade)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "Goldgate needs Python 3.11 or later, and '$(PYTHON)' is not. Name another: make PYTHON=python3.12 $(MAKECMDGOALS)" >&2; \
		exit 1; }
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/installed-%: .venv/installed
	$(INSTALL) ".[$*]"
	@touch $@
