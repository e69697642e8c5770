PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/goldgate demo --port $(PORT)

test: .venv/installed-test
	$(BIN)/pytest -n 2
	GOLDGATE_TEST_DATABASE=postgresql $(BIN)/pytest -n 2 -m "django_db and not browser"

lint: .venv/installed-test .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	DJANGO_SETTINGS_MODULE=tests.settings $(BIN)/python manage.py makemigrations --check --dry-run

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.txt --editable .
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/pip install --quiet --constraint requirements.txt --editable ".[$*]"
	touch $@
