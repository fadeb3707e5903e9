# Every target sets up what it needs in .venv. Requires Python 3.11 or later.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
# pip compiles nothing, so without a cache every process would compile torch and pandas again.
unexport PYTHONDONTWRITEBYTECODE
PIP := $(BIN)/pip install --quiet --no-compile --constraint constraints.txt
# One thread a worker, or two workers would fight over the cores.
NOTEBOOKS := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MPLBACKEND=agg $(BIN)/nbdev_test --n_workers 2

ifneq ($(shell command -v quarto),)
QUARTO := quarto
else
QUARTO := micromamba run --prefix $(CURDIR)/.quarto-env quarto
QUARTO_SETUP := .quarto-env
endif

.PHONY: study quick test lint notebooks package pythons export pages snapshots experiments thesis benchmarks site test-site

study: .venv/runtime
	$(BIN)/ventbook study --out out/study

test: lint package notebooks

# The chapters that hold the estimator and its interval, and the core's hand-worked cases.
quick: lint
	$(NOTEBOOKS) --file_re '^(10_doubly_robust|11_interval|core|new_policy)\.ipynb'

lint: .venv/development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy ventbook
	$(BIN)/python tools/check_structure.py
	$(BIN)/python tools/readme.py --check

notebooks: .venv/development
	$(NOTEBOOKS) --timing

package: .venv/development
	$(BIN)/python tools/check_package.py

pythons: .venv/development
	$(BIN)/python tools/check_package.py --python 3.11 3.15

export: .venv/development
	$(BIN)/nbdev_clean
	$(BIN)/nbdev_export
	$(BIN)/python tools/readme.py

pages: .venv/development
	$(BIN)/python tools/refresh.py
	$(BIN)/python tools/readme.py

snapshots: .venv/development
	$(BIN)/python tools/experiments.py --check

experiments: .venv/development
	$(BIN)/python tools/experiments.py
	$(MAKE) pages
	$(BIN)/python tools/refresh.py --slow nbs/guide/examples.ipynb

# One fold at the thesis's network size, for an hour or for MINUTES.
thesis: .venv/development
	$(BIN)/python tools/thesis_fold.py --minutes $(or $(MINUTES),60)
	$(BIN)/python tools/refresh.py nbs/15_actor_critic.ipynb

benchmarks: .venv/development
	set -e; for script in tools/bench_*.py; do $(BIN)/python $$script; done

site: .venv/development $(QUARTO_SETUP)
	$(BIN)/python tools/reference.py
	QUARTO_PYTHON=$(BIN)/python $(QUARTO) render --quiet
	$(BIN)/python tools/search_terms.py _book
	$(BIN)/python tools/check_links.py _book

# Lint reads the folders in which Quarto leaves temporary files, so under -j it must finish first.
ifneq ($(filter quick test lint,$(MAKECMDGOALS)),)
site: | lint
endif

test-site: site
	$(BIN)/python tools/check_browser.py

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/runtime: settings.ini constraints.txt | .venv/pyvenv.cfg
	$(PIP) --editable .
	touch $@

# The second line lets every notebook import `support`.
.venv/development: settings.ini constraints.txt | .venv/pyvenv.cfg
	$(PIP) --editable '.[dev]'
	echo '$(CURDIR)' > "$$($(BIN)/python -c 'import site; print(*site.getsitepackages()[:1])')/support.pth"
	touch .venv/runtime $@

.quarto-env:
	micromamba create --quiet --yes --prefix $(CURDIR)/$@ --channel conda-forge quarto=1.9.38
