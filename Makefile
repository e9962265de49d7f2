PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv --quiet
INSTALL := $(UV) pip install --python .venv --only-binary :all: --compile-bytecode \
	-c requirements-dev.lock -r requirements-dev.in
READY := .venv/ready
GENSIM := .venv-gensim/ready
GENSIM_PYTHON := 3.13
NODE := node_modules/.package-lock.json
ASSIGNMENTS := a1 a2 a3 a4 a5 a6

.PHONY: demo test lint book experiments audit gensim lock

# The samples are our own, so they may run where there is no confinement. Elsewhere they are confined.
demo: book
	mkdir -p _build/demo
	$(BIN)/wordvec train -o _build/demo/vectors.txt --exercises solutions/exercises
	$(BIN)/wordvec analogy _build/demo/vectors.txt man king woman
	for name in $(ASSIGNMENTS); do \
		rm -rf _build/demo/submissions/$$name _build/demo/$$name \
		&& $(BIN)/wordvec-grade sample-class $$name _build/demo/submissions/$$name \
		&& $(BIN)/wordvec-grade run $$name _build/demo/submissions/$$name \
			--out _build/demo/$$name --trust-submissions || exit 1; \
	done
	@echo
	@echo "The book:         _build/html/index.html"
	@echo "Trained vectors:  $(BIN)/wordvec neighbors _build/demo/vectors.txt river"
	@echo "A graded class:   _build/demo/a4/report.html, grades.csv and feedback/ (a1 to a6 alike)"

test: lint book gensim
	$(BIN)/pytest -n 2 --dist loadfile

lint: $(READY) $(NODE)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent lint

book: $(READY) $(NODE)
	$(BIN)/jupyter-book build . -W --keep-going -n

experiments: $(READY)
	$(BIN)/python -m experiments

audit: $(READY)
	$(BIN)/python -m wordvec_autograder.audit

gensim: $(GENSIM)

lock: $(READY)
	$(UV) pip compile --upgrade --universal --no-header --no-annotate requirements-dev.in \
		--no-emit-package wordvec --no-emit-package wordvec-autograder -o requirements-dev.lock
	$(UV) pip compile --upgrade --universal --no-header --no-annotate requirements-gensim.in \
		--python-version $(GENSIM_PYTHON) -o requirements-gensim.lock

# On Linux, PyPI's torch brings gigabytes of CUDA libraries. The book needs only the CPU build,
# which comes from PyTorch's own index.
$(READY): .python-version requirements-dev.lock pyproject.toml autograder/pyproject.toml
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip --disable-pip-version-check install --quiet -c requirements-dev.lock uv
	$(INSTALL) --torch-backend cpu 2>/dev/null || $(INSTALL)
	touch $@

# gensim has no build for a newer Python. uv downloads this one if the machine lacks it; under
# pyenv, it finds only a version that is selected.
$(GENSIM): requirements-gensim.lock | $(READY)
	PYENV_VERSION=$(GENSIM_PYTHON) $(UV) venv --clear --no-project --python $(GENSIM_PYTHON) $(@D)
	$(UV) pip sync --python $(@D) --only-binary :all: --compile-bytecode $<
	touch $@

$(NODE): package.json package-lock.json
	npm ci --no-audit --no-fund
