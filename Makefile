PYTHON ?= python3
BIN := .venv/bin
BOARD_TOOL := $(BIN)/rawtoh-board
READY := .venv/.ready
STUBS := build/stubs

.PHONY: demo flash setup console bench manifest test lint

demo flash setup console bench: $(READY)
	$(BOARD_TOOL) $@ $(ARGS)

manifest: $(READY)
	$(BOARD_TOOL) manifest --output manifest.json
	$(BOARD_TOOL) manifest --markdown --output docs/reference.md

test: $(READY)
	$(BIN)/python -m rawtoh_board.interpreter
	$(BIN)/pytest -n auto $(ARGS)

lint: $(READY) $(STUBS)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/pyright
	$(BIN)/pyright --project firmware

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

$(STUBS): | $(READY)
	$(BIN)/pip install --quiet --target $@ 'micropython-esp32-stubs==1.29.*'
