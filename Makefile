PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
PACKAGES = _files cli reducers reports stats

# For `make test-oldest` and `make test-newest`: the environment, and the newest's Python.
OTHER ?= $(VENV)/$(@:test-%=%)
NEWEST_PYTHON ?= 3.13
UV ?= uv

.PHONY: demo test test-oldest test-newest lint benchmark

demo: $(VENV)/has-base
	$(BIN)/rankwise demo -o demo

test: $(VENV)/has-test
	$(BIN)/pytest

# Only what users install is held to its lower bound, not the tools of the tests.
test-oldest:
	$(UV) venv --quiet --allow-existing --python 3.11 $(OTHER)
	$(UV) pip compile --quiet --python $(OTHER) --resolution lowest-direct --extra dask \
		pyproject.toml > $(OTHER)/versions.txt
	$(UV) pip install --quiet --python $(OTHER) -c $(OTHER)/versions.txt --editable ".[test]"
	$(OTHER)/bin/pytest

# The override lifts the cap that imbalanced-learn's helper package puts on scikit-learn.
test-newest:
	$(UV) venv --quiet --allow-existing --python $(NEWEST_PYTHON) $(OTHER)
	echo scikit-learn > $(OTHER)/overrides.txt
	$(UV) pip install --quiet --python $(OTHER) --upgrade --overrides $(OTHER)/overrides.txt \
		--editable ".[test]"
	$(OTHER)/bin/pytest

# mypy cannot follow the mapping of folders into the namespace, so it gets a tree of links.
lint: $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p $(VENV)/typed/rankwise
	for name in $(PACKAGES); do ln -sfn "$(CURDIR)/$${name#_}" $(VENV)/typed/rankwise/$$name; done
	MYPYPATH=$(VENV)/typed $(BIN)/mypy $(PACKAGES:%=-p rankwise.%)
	$(BIN)/lint-imports

benchmark: $(VENV)/has-peers
	$(BIN)/python benchmarks/speed $(if $(KEEL),--keel "$(KEEL)")

$(VENV)/has-base: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "rankwise needs Python 3.11 or newer. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	@echo "Installing rankwise and its dependencies into $(VENV). This happens once."
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/has-%: $(VENV)/has-base
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
