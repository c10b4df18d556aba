# Needs only Python 3.11+ and make. Every target creates .venv first if need be.
PYTHON ?= python3
DATA ?= demo
ARGS ?=
BIN := .venv/bin
READY := .venv/installed
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: paper audit article test test-all lint sync notebooks export lab docs benchmark

paper: sync  ## the paper's table, figures and report; DATA=... for your own songs
	@$(BIN)/sfl-lyrics run "$(DATA)" --out out/paper $(ARGS)

audit: sync  ## the paper's claims against controls
	@$(BIN)/sfl-lyrics audit "$(DATA)" --out out/audit $(ARGS)

article: sync  ## paper/results/article.pdf, from real corpora, which it downloads
	@mkdir -p out
	$(BIN)/papermill paper/article/article.ipynb out/article.ipynb --log-output -p out paper/results

test: lint sync notebooks  ## all that CI runs
	$(BIN)/pytest -q

test-all: test  ## and the slow tests: wheel, browser, Dask
	$(BIN)/pytest -q -m slow

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

sync: $(READY)  ## stop if a notebook was edited and not exported
	@$(BIN)/python tools/export.py --check

notebooks: $(READY)
	SFL_LYRICS_CACHE="$(CURDIR)/.venv/cache" $(BIN)/nbdev-test --n-workers 2

export: $(READY)  ## after editing a notebook: format, clean and export
	$(BIN)/ruff check -q --select I --fix nbs paper
	$(BIN)/ruff format -q .
	$(BIN)/nbdev-clean --fname nbs
	$(BIN)/nbdev-clean --fname paper
	$(BIN)/python tools/export.py

lab: $(READY)
	$(BIN)/jupyter lab

docs: $(READY)  ## the notebooks as a site, in _docs/; needs Quarto
	@command -v quarto >/dev/null || { echo "This needs Quarto: https://quarto.org"; exit 2; }
	$(BIN)/nbdev-docs

benchmark: $(READY)  ## speed beside the peers; DATA must be a large real corpus
	$(BIN)/pip install -q -c constraints.txt openvino fast_hdbscan
	$(BIN)/python -m benchmarks.speed "$(DATA)" $(ARGS)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e ".[dev]"
	touch $@
