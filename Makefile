PYTHON ?= python$(shell cat .python-version)
BIN = .venv/bin

.PHONY: run test quick check messages

run: .venv/installed
	@exec $(BIN)/flagdesk serve --demo $(if $(PORT),--port $(PORT))

test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2

quick: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 -m "not slow"

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

# Needs GNU gettext. The compiled files are committed, so that installing does not.
messages: .venv/installed
	$(BIN)/django-admin makemessages --all --no-location --no-obsolete --ignore .venv --settings tests.settings --pythonpath .
	$(BIN)/django-admin compilemessages --ignore .venv --settings tests.settings --pythonpath .

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --editable '.[dev]'
	command -v chromium || $(BIN)/playwright install chromium
	touch $@
