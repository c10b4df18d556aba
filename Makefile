# Every target creates .venv first if need be. docs/install.md has the same steps without make.
PYTHON ?= python3
DATA ?= demo
ARGS ?=
BIN := .venv/bin
READY := .venv/installed
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: paper audit article test test-all sync export lab docs

paper: sync  ## the paper's table, figures and report; DATA=... for your own songs
	@$(BIN)/sfl-lyrics run "$(DATA)" --out out/paper $(ARGS)

audit: sync  ## the paper's claims against controls
	@$(BIN)/sfl-lyrics audit "$(DATA)" --out out/audit $(ARGS)

article: sync  ## paper/results/article.pdf, from real corpora, which it downloads
	@mkdir -p out
	$(BIN)/papermill paper/article/article.ipynb out/article.ipynb --log-output -p out paper/results

test: $(READY)  ## all that CI runs
	$(BIN)/python tools/check.py

test-all: $(READY)  ## and the slow tests: wheel, browser, Dask, the manual's commands
	$(BIN)/python tools/check.py -m ""

sync: $(READY)  ## stop if a notebook was edited and not exported
	@$(BIN)/python tools/export.py --check

export: $(READY)  ## after editing a notebook: format, clean and export
	$(BIN)/ruff check -q --select I --fix nbs paper
	$(BIN)/ruff format -q .
	$(BIN)/nbdev-clean --fname nbs
	$(BIN)/nbdev-clean --fname paper
	$(BIN)/python tools/export.py

lab: $(READY)
	$(BIN)/jupyter lab

docs: $(READY)  ## the notebooks as a site, in _docs/; needs Quarto
	$(BIN)/python tools/build_site.py

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e ".[dev]"
	touch $@
