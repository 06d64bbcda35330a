# ONNX Runtime has no build for a later Python, and Spark 3.5 crashes on this one.
PYTHON ?= python$(shell cat .python-version)
SPARK_3_PYTHON ?= python3.12
# The public data sets, for training and measuring. `run` and `test` do without them.
DATA ?= ../shared/data
PEER_MODEL ?= build/en_core_web_sm
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check
export ORT_DISABLE_TELEMETRY := 1

.PHONY: run test test-platforms dist soak lint java evaluate ablation benchmark papers lexicon model

run: .venv/runtime.done java
	@$(BIN)/sentcore score examples/corpus.jsonl --output output/example --date 2025-03-07 --replace \
		--text-column title,text --time-column published --keep outlet
	@printf '\nSpoken of best\n' && $(BIN)/sentcore query output/example best --limit 5
	@printf '\nSpoken of worst\n' && $(BIN)/sentcore query output/example worst --limit 5
	@printf '\nThe Parquet tables are in output/example/\n'

test: .venv/dev.done java
	$(BIN)/pytest

# The job's tests again: with the executors running from the archive, and on Spark 3.5.
test-platforms: .venv/dev.done java dist build/spark-3.5
	SENTCORE_TEST_ARCHIVE=dist/sentcore-env.tar.gz $(BIN)/pytest tests/spark -k cluster
	ln -sfn $(abspath .venv/lib/jvm) build/spark-3.5/lib/jvm
	build/spark-3.5/bin/pytest tests/spark

# Spark 3.5 imports distutils, which only setuptools now has.
build/spark-3.5:
	$(SPARK_3_PYTHON) -m venv $@
	$@/bin/pip install --quiet --disable-pip-version-check --editable '.[dev]' 'pyspark==3.5.*' setuptools

# An environment for spark-submit --archives. The cluster brings its own pyspark.
dist:
	rm -rf build/environment build/lib
	$(PYTHON) -m venv build/environment
	build/environment/bin/pip install --quiet --disable-pip-version-check --constraint requirements.txt .
	build/environment/bin/pip uninstall --quiet --yes pyspark py4j pip
	mkdir -p dist && tar -czf dist/sentcore-env.tar.gz -C build/environment .

soak: .venv/dev.done java
	@$(BIN)/python -m tests.spark.soak $(or $(CORPUS),$(error give CORPUS=FILE.jsonl))

lint: .venv/dev.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

evaluate: .venv/runtime.done
	@$(BIN)/python scripts/evaluate.py $(DATA)

ablation: .venv/runtime.done
	@$(BIN)/python scripts/ablation.py $(DATA)

papers: .venv/runtime.done
	@$(BIN)/python scripts/papers.py $(DATA)

benchmark: .venv/benchmark.done java $(PEER_MODEL)
	@$(BIN)/python benchmarks/job.py $(DATA) $(abspath $(PEER_MODEL)) $(if $(CORPUS),--corpus $(CORPUS))

lexicon: .venv/training.done
	$(BIN)/python scripts/build_lexicon.py $(DATA)

model: .venv/training.done
	$(BIN)/python scripts/build_model.py $(DATA) build

java: .venv/runtime.done
	@scripts/get-java.sh .venv

build/en_core_web_sm:
	scripts/get-peer-model.sh $@

.venv/runtime.done: requirements.txt pyproject.toml
	@command -v $(PYTHON) >/dev/null || { echo "There is no $(PYTHON). Install it, or give make PYTHON=PATH." >&2; exit 1; }
	@echo "Setting up .venv"
	@$(PYTHON) -m venv .venv
	@$(INSTALL) --constraint requirements.txt --editable .
	@touch $@

# Each extra of pyproject.toml, at the versions in requirements-extras.txt.
.venv/%.done: .venv/runtime.done requirements-extras.txt
	$(INSTALL) --constraint requirements.txt --constraint requirements-extras.txt --editable '.[$*]'
	@touch $@
