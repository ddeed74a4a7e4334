PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
BIN := .venv/bin
READY := .venv/.ready
# The model that labels the recipe's raw text, and the commit that has it.
ANNOTATOR := build/release-0.2.0
RELEASE := b15b790
# Spark starts whichever Python it finds first.
export PATH := $(CURDIR)/$(BIN):$(PATH)
# Without cached bytecode, every process that the tests start would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo setup setup-train test lint bench model constraints

demo: $(READY)  ## Run the main job on a few articles, and print the result
	$(BIN)/brutus submit label_corpus --input docs/articles.jsonl --output out/demo --overwrite
	$(BIN)/brutus export out/demo --format text

setup: $(READY)  ## Make .venv, with Brutus and its tools at the pinned versions

setup-train: $(READY)  ## Add the train extra. UV_TORCH_BACKEND=cpu leaves out CUDA's 3 GB
	$(BIN)/uv pip install --quiet --python $(BIN)/python --constraint constraints.txt --editable '.[train]'

test: $(READY)  ## Compile the kernels once, then run the tests in two processes
	$(BIN)/brutus label docs/articles.jsonl >/dev/null
	$(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

lint: $(READY)  ## What mypy infers can depend on the hash seed, so that is fixed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PYTHONHASHSEED=0 $(BIN)/mypy
	$(BIN)/lint-imports

bench:  ## Time Brutus against a BERT labeler: make bench ABC=nltk_data/corpora/abc
	$(if $(ABC),,$(error Name NLTK's ABC corpus: make bench ABC=nltk_data/corpora/abc))
	$(MAKE) setup-train
	$(BIN)/python benchmarks/speed.py "$(ABC)"

model:  ## Rebuild the bundled models from the open corpora: make model DATA=folder [CONFIG=file]
	$(if $(DATA),,$(error Name the folder of corpora: make model DATA=folder))
	$(MAKE) setup-train
	$(BIN)/python -c 'import en_core_web_trf' || $(BIN)/python -m spacy download en_core_web_trf
	mkdir -p $(ANNOTATOR) && git archive $(RELEASE):brutus/model/bundled/news | tar -x -C $(ANNOTATOR)
	$(BIN)/brutus build-models --data "$(DATA)" --work build/models $(if $(CONFIG),--config "$(CONFIG)")

constraints: $(BIN)/uv  ## Pin what pyproject.toml asks for, but for torch, whose needs vary by build
	echo torch | $(BIN)/uv pip compile pyproject.toml --all-extras --group dev --excludes - \
		--universal --python-version $(PYTHON_VERSION) --no-header --no-annotate --quiet -o constraints.txt

$(READY): pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraint constraints.txt --editable '.[web]' --group dev
	touch $@

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14))' \
		|| { echo "Brutus needs Python $(PYTHON_VERSION): make PYTHON=/path/to/it"; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
