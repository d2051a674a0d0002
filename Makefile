PYTHON ?= python3
VENV ?= .venv
HOSTS ?= .hosts
BIN := $(VENV)/bin
READY := $(VENV)/.ready
PYTEST := -m pytest -q --numprocesses=auto --dist=worksteal
# The newest Python for which every dependency has a wheel.
NEWEST_PYTHON := 3.14
# Under Wine only what touches files, paths and processes is run. The rest is the same everywhere.
ON_WINDOWS := tests/windows tests/storage tests/cli/test_originals.py tests/install tests/mcp

.PHONY: demo hosts check test test-newest-python test-hosts test-mcp-servers test-examples test-package test-windows index lint quality speed

demo: $(VENV)/.demo-ready
	@$(BIN)/python demo/run.py

check: lint test

test: $(READY)
	$(BIN)/python $(PYTEST)

test-newest-python: $(VENV)/newest/.ready
	$(VENV)/newest/bin/python $(PYTEST)

hosts: $(READY)
	PATH="$(abspath $(BIN)):$$PATH" bash tests/hosts/install-hosts.sh $(HOSTS)

test-hosts: hosts
	TINYJUICE_TEST_HOSTS="$(abspath $(HOSTS))" $(BIN)/python $(PYTEST) -o addopts= tests/hosts

test-mcp-servers: $(READY) $(VENV)/mcp-servers/.ready
	TINYJUICE_TEST_MCP_SERVERS="$(abspath $(VENV))/mcp-servers" $(BIN)/python -m pytest -q -o addopts= tests/integrations/test_mcp_servers.py

test-examples: $(VENV)/frameworks/.ready
	$(VENV)/frameworks/bin/python -m pytest -q -o addopts= tests/integrations/test_examples.py

test-package: $(READY)
	bash .ci/check-package $(BIN)/python

test-windows: $(VENV)/windows/.ready
	bash tests/windows/wine.sh $(VENV)/windows python tests/windows/run.py $(or $(ARGS),$(ON_WINDOWS))

index: $(READY)
	$(BIN)/python tools/index.py
	$(BIN)/ruff format --quiet tinyjuice/_index.py
	$(BIN)/python -m tinyjuice.rules.generate
	$(BIN)/python -m tinyjuice.policies.schema >$(VENV)/policy.schema.json
	mv $(VENV)/policy.schema.json tinyjuice/policies/

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python tools/protocols.py >$(VENV)/protocols.py
	$(BIN)/mypy $(VENV)/protocols.py
	$(BIN)/lint-imports

quality: $(READY)
	$(BIN)/python -m benchmarks.pinned_set $(VENV)/pinned.jsonl.gz
	$(BIN)/python benchmarks/score.py --strict --run '$(BIN)/tinyjuice hook generic --lines' $(VENV)/pinned.jsonl.gz
	$(BIN)/python benchmarks/needles.py --least 94 --run '$(BIN)/tinyjuice hook generic --lines' $(ARGS) $(VENV)/pinned.jsonl.gz

# Installed as a user's copy is: an editable install slows the baseline, which flatters the ratios.
speed: $(READY)
	$(PYTHON) -m venv --clear --without-pip $(VENV)/speed
	$(BIN)/python -m pip --python $(VENV)/speed/bin/python install --quiet --disable-pip-version-check .
	$(VENV)/speed/bin/python benchmarks/speed.py $(ARGS)

$(READY): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@ $(VENV)/.demo-ready

# The demo needs the product, and pytest to make some output.
$(VENV)/.demo-ready: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable . $$(grep -o 'pytest==[0-9.]*' $<)
	touch $@

$(VENV)/newest/.ready: pyproject.toml
	micromamba create --quiet --yes --prefix $(abspath $(@D)) --override-channels --channel conda-forge python=$(NEWEST_PYTHON) pip
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --no-compile --editable '.[dev]'
	touch $@

$(VENV)/windows/.ready: tests/windows/install-python.sh tests/windows/prng.c pyproject.toml
	PYTHON=$(PYTHON) bash $< $(@D)
	touch $@

$(VENV)/mcp-servers/.ready: tests/integrations/mcp-servers.txt
	mkdir -p $(@D)
	npm install --prefix $(@D) --no-save --no-package-lock --ignore-scripts --no-audit --no-fund $$(cat $<)
	touch $@

# The frameworks have an environment of their own, so that nothing else comes to depend on them.
$(VENV)/frameworks/.ready: tests/integrations/frameworks.txt pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --no-compile --requirement $< --editable .
	touch $@
