PYTHON ?= python3
BIN := .venv/bin
# Idle BLAS threads would spin, and take time from the other test process.
PYTEST := OPENBLAS_THREAD_TIMEOUT=4 $(BIN)/python -m pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal

.PHONY: run demo test test-all lint qt

run: .venv/.app qt
	@$(BIN)/morelike $(FOLDER)

demo: .venv/.app qt
	@$(BIN)/morelike demo

test: .venv/.dev qt
	$(PYTEST) -m "not words" $(ARGS)

# Also the tests that download the 813 MB model.
test-all: .venv/.dev qt
	$(PYTEST) $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/lint-imports

# Root gets Qt's system libraries installed; anyone else is given the command.
qt: .venv/.app
	@advice=$$($(BIN)/python -m morelike.app.cli.display 2>&1) && exit; \
	echo "$$advice"; install=$${advice##*Run: }; \
	[ "$$(id -u)" = 0 ] && [ "$$install" != "$$advice" ] || exit 1; \
	case "$$install" in apt-get*) apt-get update;; esac; $$install

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --prefer-binary --editable .
	@touch $@

.venv/.dev: .venv/.app
	$(BIN)/python -m pip install --quiet --prefer-binary --editable '.[dev]'
	@touch $@
