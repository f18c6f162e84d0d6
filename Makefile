PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
CLASS := reports/simulated-class
IN_CLASS := --db $(CLASS)/class.db
PYTEST := $(BIN)/python -m pytest -q
# pip compiles every install but an editable one.
COMPILE := $(BIN)/python -m compileall -q pipeline

.PHONY: demo test test-slow test-postgresql test-browsers test-windows lint bench windows-app

# The street craps lab report, then a simulated class from hand-ins to gradebook.
demo: .venv/.installed
	$(BIN)/rollbook report data/street-craps.xlsx --lab craps
	$(BIN)/python data/make_simulated_class.py hand-ins $(CLASS)
	test -e $(CLASS)/class.db || \
		$(BIN)/rollbook class create "Simulated class" -n 100 --lab craps --roster $(CLASS)/roster.csv $(IN_CLASS)
	$(BIN)/rollbook report $(CLASS)/hand-ins --class "Simulated class" --rolled-with "simulated dice" \
		--out $(CLASS)/reports $(IN_CLASS)
	$(BIN)/rollbook worksheet --class "Simulated class" --out $(CLASS) $(IN_CLASS)
	$(BIN)/python data/make_simulated_class.py answers $(CLASS)/worksheets $(CLASS)/filled $(IN_CLASS)
	$(BIN)/rollbook check $(CLASS)/filled --out $(CLASS)/marks $(IN_CLASS)
	@echo
	@echo "Open reports/street-craps.html and reports/street-craps.xlsx. The simulated class is in $(CLASS)."

test: .venv/.installed-test
	$(PYTEST) -n auto -k "not postgresql" -m "not slow"

# Long random searches, a class through every lab, and what LibreOffice recalculates.
test-slow: .venv/.installed-test
	$(PYTEST) -n auto -k "not postgresql" -m slow

# The storage, migration and web tests again, on a PostgreSQL server that they start on loopback.
test-postgresql: .venv/.installed-test
	$(PYTEST) -n auto -k postgresql

# The pages in Chromium, then a lesson and the offline recorder in Firefox and WebKitGTK.
test-browsers: .venv/.installed-test
	$(PYTEST) -n auto tests/web/browser
	$(PYTEST) tests/web/other_browsers

# Builds the app for Windows, installs it under Wine, and runs a lesson there.
test-windows: windows-app .venv/.installed-test
	$(PYTEST) tests/windows

windows-app: .venv/.installed
	$(BIN)/python windows/build.py

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.installed-test
	$(COMPILE)
	$(BIN)/python -m benchmarks.run

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	$(COMPILE)
	touch $@

.venv/.installed-%: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	$(COMPILE)
	touch $@
