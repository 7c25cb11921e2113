PYTHON ?= python3
PROFILE ?= sample
CORPUS ?=

BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: run compare test lint constraints

run: $(INSTALLED)
	@test -e .git || $(BIN)/dvc config --local core.no_scm true
	@$(BIN)/python -m stages.select_profile "$(PROFILE)" "$(CORPUS)"
	$(BIN)/dvc repro
	$(BIN)/evcoref resolve examples/news --model artifacts/model --scope collection --to chains

compare: $(INSTALLED)
	@$(BIN)/python -m stages.compare "$(NAME)" "$(CORPUS)" $(if $(ON),--profile "$(ON)")

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins what .venv has now. The CUDA libraries of torch vary by machine, and torch pins them itself.
# Wheels of faiss after 1.15.1 need macOS 15.
constraints: $(INSTALLED)
	$(BIN)/pip freeze --exclude-editable | grep -viE '^(nvidia|cuda|triton==)' | sed 's/+cpu$$//' \
		| sed '/^faiss-cpu==/s/$$/; sys_platform != "darwin"\nfaiss-cpu==1.15.1; sys_platform == "darwin"/' > constraints.txt

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
