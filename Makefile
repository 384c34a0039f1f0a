# ONNX Runtime has no wheels for Python 3.15, nor for 3.14 on Intel Macs.
SUPPORTED = import platform, sys; \
	newest = 13 if (sys.platform, platform.machine()) == ("darwin", "x86_64") else 14; \
	sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, newest))
PYTHON ?= $(shell for each in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$each -c '$(SUPPORTED)' 2>/dev/null && echo $$each && break; done)
VENV ?= .venv
BIN = $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test lint

# Options go in ARGS, as in: make run ARGS="--port 8600"
run: $(VENV)/installed
	$(BIN)/python -m discdash $(ARGS)

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest $(ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/lint-imports
	$(BIN)/mypy

$(VENV)/installed: requirements.txt pyproject.toml
	@test -n "$(PYTHON)" || { echo "discdash needs Python 3.11 to 3.14 (to 3.13 on an Intel Mac)." \
		"Install Python 3.13, or name one, as in: make PYTHON=/path/to/python"; exit 1; }
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --prefer-binary --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/python -m pip install --prefer-binary --editable ".[dev]"
	touch $@
