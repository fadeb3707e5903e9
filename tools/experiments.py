"""Run the long experiments whose stored results are out of date, one to a core.

An experiment is a `#| slow` cell that records a file in nbs/results. Its result is current while
the library's code, its own, and that of the quick cells before it are as they were. So a run that
was stopped goes on with what it had not finished.
"""

import argparse
import ast
import hashlib
import json
import os
import subprocess
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

from ventbook.core import experiments
from ventbook.core.files import to_json, write_text

ROOT = Path(__file__).resolve().parent.parent
WORDING = ("cli", "report", "_modidx.py")  # parts of the library that change no result
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"}


def meaning(code: str) -> str:
    """Python source, less its comments, docstrings and layout."""
    tree = ast.parse(code)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
    return ast.unparse(tree)


@cache
def library(root: Path) -> str:
    digest = hashlib.sha256((root / "constraints.txt").read_bytes())
    for path in sorted((root / "ventbook").rglob("*.*")):
        place = path.relative_to(root / "ventbook")
        if place.parts[0] not in WORDING and "__pycache__" not in place.parts:
            text = path.read_text(encoding="utf-8")
            digest.update(f"{place.as_posix()}\n".encode())
            digest.update((meaning(text) if path.suffix == ".py" else text).encode())
    return digest.hexdigest()


@dataclass(frozen=True)
class Experiment:
    notebook: Path
    number: int  # among the notebook's slow cells, from 1
    cells: tuple[str, ...]  # the quick cells before it, and then its own
    needs: tuple["Experiment", ...]  # the earlier ones, if it recalls a result
    root: Path

    @property
    def name(self) -> str:
        return f"{self.notebook.stem}:{self.number}"

    @property
    def stamp(self) -> str:
        """A checksum of all the code on which the result depends."""
        parts = [library(self.root), *map(meaning, self.cells), *(e.stamp for e in self.needs)]
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def find(root: Path) -> list[Experiment]:
    """Every experiment. The guide's slow cells are examples, and record nothing."""
    found: list[Experiment] = []
    for path in sorted([*root.glob("nbs/*.ipynb"), *root.glob("nbs/checks/*_bench.ipynb")]):
        quick: list[str] = []
        own: list[Experiment] = []
        for cell in json.loads(path.read_bytes())["cells"]:
            code = "".join(cell["source"]) * (cell["cell_type"] == "code")
            if "#| slow" in code.splitlines():
                needs = tuple(own) if "recall(" in code else ()
                own.append(Experiment(path, len(own) + 1, (*quick, code), needs, root))
            elif code:
                quick.append(code)
        found += own
    return found


def stored(root: Path) -> dict[str, dict[str, Any]]:
    """What the stored results say of their making, by the experiment's name."""
    results = map(experiments.recall, sorted(root.glob("nbs/results/*.json")))
    return {
        saved["experiment"]["name"]: saved["experiment"] | {"commit": saved["commit"]}
        for saved in results
        if "experiment" in saved
    }


def perform(experiment: Experiment) -> None:
    """Run one experiment in this process, and stamp what it recorded once it has finished."""
    start, commit, stamp = time.perf_counter(), experiments.commit(), experiment.stamp
    os.chdir(experiment.notebook.parent)
    sys.path.insert(0, ".")
    module = sys.modules["notebook"] = type(sys)("notebook")
    with patch.object(experiments, "record", wraps=experiments.record) as record:
        for code in experiment.cells:
            record.reset_mock()
            exec(compile(code, experiment.name, "exec"), vars(module))
    if not record.called:
        sys.exit("The cell recorded nothing.")
    made = {"name": experiment.name, "stamp": stamp, "seconds": round(time.perf_counter() - start)}
    for call in record.call_args_list:
        saved = experiments.recall(call.args[0]) | {"commit": commit, "experiment": made}
        write_text(call.args[0], to_json(saved, indent=None))


def run(wanted: list[Experiment], root: Path, workers: int) -> list[str]:
    """Run them, the longest first, each in a process of its own. Returns those that failed."""
    before, started = stored(root), dict[str, Future[bool]]()

    def one(experiment: Experiment) -> bool:
        if not all(started[e.name].result() for e in experiment.needs if e.name in started):
            return False
        start, command = time.perf_counter(), [sys.executable, __file__, "--root", str(root)]
        done = subprocess.run(
            [*command, "--perform", experiment.name],
            env=os.environ | ONE_THREAD,
            capture_output=True,
            text=True,
        )
        failure = f", FAILED\n{done.stderr[-2000:]}" if done.returncode else ""
        print(f"{experiment.name}: {time.perf_counter() - start:.0f} s{failure}", flush=True)
        return not done.returncode

    def urgency(experiment: Experiment) -> tuple[int, float]:
        return len(experiment.needs), -before.get(experiment.name, {}).get("seconds", 1e9)

    pool = ThreadPoolExecutor(workers)
    try:
        for experiment in sorted(wanted, key=urgency):
            started[experiment.name] = pool.submit(one, experiment)
        return [name for name, future in started.items() if not future.result()]
    finally:
        pool.shutdown(cancel_futures=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="as kernel_bench or kernel_bench:2; default: all")
    parser.add_argument("--list", action="store_true", help="say what is current, and run nothing")
    parser.add_argument("--again", action="store_true", help="run the current ones too")
    parser.add_argument("--workers", type=int, default=os.cpu_count(), help="default: the cores")
    parser.add_argument("--root", type=Path, default=ROOT, help=argparse.SUPPRESS)
    parser.add_argument("--perform", help=argparse.SUPPRESS)
    options = parser.parse_args()
    every = find(root := options.root.resolve())
    if options.perform:
        return perform(next(each for each in every if each.name == options.perform))

    names = set(options.names)
    if unknown := names - {name for e in every for name in (e.name, e.notebook.stem)}:
        parser.error(f"no experiment is called {', '.join(sorted(unknown))}; see --list")
    chosen = [each for each in every if not names or names & {each.name, each.notebook.stem}]
    before = stored(root)
    stale = [e for e in chosen if before.get(e.name, {}).get("stamp") != e.stamp]
    for each in chosen if options.list else ():
        made = before.get(each.name)
        how = f"{made['seconds']:>5} s at {made['commit']}" if made else ""
        print(f"{each.name:<20} {'out of date' if each in stale else 'current':<12} {how}")
    print(f"{len(chosen) - len(stale)} of {len(chosen)} results are current.", flush=True)
    if not options.list and (
        failed := run(chosen if options.again else stale, root, options.workers)
    ):
        sys.exit(f"Not finished: {', '.join(failed)}. Run this again once they are mended.")


if __name__ == "__main__":
    main()
