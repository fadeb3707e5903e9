"""Say which long experiments' numbers have moved, and run those again, one to a core.

An experiment is a `#| slow` cell that records a file in nbs/results. Its snapshot is the same cell
at the small sizes that it gives to `sized`, and takes seconds. A result is current while its
snapshot gives the numbers that it gave when the result was made.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any
from unittest.mock import patch

from support import experiments
from ventbook.core.files import plain, to_json, write_text

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"}
TOLERANCE = 1e-4  # the models work in single precision


@dataclass(frozen=True)
class Experiment:
    notebook: Path
    number: int  # among the notebook's slow cells, from 1
    cells: tuple[str, ...]  # the quick cells before it, and then its own
    root: Path

    @property
    def name(self) -> str:
        return f"{self.notebook.stem}:{self.number}"

    @property
    def recalls(self) -> bool:
        """Whether it may read an earlier experiment's result, and so must wait for that."""
        return self.number > 1 and any("recall(" in code for code in self.cells)

    @property
    def snapshot(self) -> Path:
        return self.root / "nbs/results/snapshots" / f"{self.notebook.stem}_{self.number}.json"

    def execute(self) -> None:
        os.chdir(self.notebook.parent)
        sys.path.insert(0, ".")
        module = sys.modules["notebook"] = type(sys)("notebook")
        for code in self.cells:
            exec(compile(code, self.name, "exec"), vars(module))


def find(root: Path) -> Iterator[Experiment]:
    """Every experiment. The guide's slow cells are examples, and record nothing."""
    for path in sorted([*root.glob("nbs/*.ipynb"), *root.glob("nbs/checks/*_bench.ipynb")]):
        quick, number = list[str](), 0
        for cell in json.loads(path.read_bytes())["cells"]:
            code = "".join(cell["source"]) * (cell["cell_type"] == "code")
            if "#| slow" in code.splitlines():
                yield Experiment(path, (number := number + 1), (*quick, code), root)
            elif code:
                quick.append(code)


def leaves(value: Any, place: str = "") -> Iterator[tuple[str, Any]]:
    """The numbers and one-word codes in JSON data, each with its keys. Sentences are left out."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, f"{place}/{key}")
    elif isinstance(value, list):
        for item in value:
            yield from leaves(item, place)
    elif not (isinstance(value, str) and " " in value):
        yield place, value


def take_snapshot(experiment: Experiment, out: Path) -> None:
    """Run an experiment small, in this process, and write its numbers in place of its result."""
    sizes: dict[str, None] = {}

    def smaller(full: Any, snapshot: Any) -> Any:
        sizes[repr(full)] = None  # a result of another size is another result
        return snapshot

    with (
        patch.object(experiments, "sized", smaller),
        patch.object(experiments, "record") as record,
        # Small cohorts would not reach the sequence model that the full ones use.
        patch("ventbook.estimators.nuisances._FEWEST_STAYS", 20),
    ):
        experiment.execute()
    numbers: dict[str, list[Any]] = {"sizes": list(sizes)}
    for place, leaf in leaves(experiments.rounded(plain(record.call_args.args[1]))):
        numbers.setdefault(place, []).append(leaf)
    write_text(out, to_json(numbers, indent=None))


def perform(experiment: Experiment) -> None:
    """Run an experiment at full size, in this process, and say in its result what made it."""
    start, commit = time.perf_counter(), experiments.commit()
    with patch.object(experiments, "record", wraps=experiments.record) as record:
        experiment.execute()
    path = record.call_args.args[0]
    made = {"name": experiment.name, "seconds": round(time.perf_counter() - start)}
    saved = experiments.recall(path) | {"commit": commit, "experiment": made}
    write_text(path, to_json(saved, indent=None))


def differences(before: dict[str, list[Any]], now: dict[str, list[Any]]) -> Iterator[str]:
    """For each kind of number that moved, its first change."""
    for place in {**before, **now}:
        old, new = before.get(place, []), now.get(place, [])
        if len(old) != len(new):
            yield f"{place} had {len(old)} values, and has {len(new)}"
            continue
        for a, b in zip(old, new, strict=True):
            numbers = isinstance(a, float) and isinstance(b, float)
            if not (
                math.isclose(a, b, rel_tol=TOLERANCE, abs_tol=TOLERANCE) if numbers else a == b
            ):
                yield f"{place} was {a}, and is {b}"
                break


def in_process(experiment: Experiment, *options: str) -> str:
    """Run this script for one experiment. Returns the end of its error, if it fails."""
    command = [sys.executable, __file__, experiment.name, "--root", str(experiment.root), *options]
    done = subprocess.run(command, env=os.environ | ONE_THREAD, capture_output=True, text=True)
    return done.stderr[-2000:] if done.returncode else ""


def update(experiment: Experiment, options: argparse.Namespace) -> tuple[bool, str]:
    """Check one experiment, and rerun it if need be and allowed. Is it current, and what happened?"""
    start, stored = time.perf_counter(), experiment.snapshot
    with tempfile.TemporaryDirectory() as folder:
        error = in_process(experiment, "--snapshot", str(fresh := Path(folder, "numbers.json")))
        now = {} if error else experiments.recall(fresh)
    moved = list(differences(experiments.recall(stored) if stored.exists() else {}, now))
    state = "moved" if moved else "same"
    if not error and not options.check and (moved or options.again):
        error, state, moved = in_process(experiment, "--perform"), "rerun", []
        if not error:
            write_text(stored, to_json(now, indent=None))
    state, detail = ("failed", f"\n{error}") if error else (state, "; ".join(moved[:3]))
    seconds = time.perf_counter() - start
    line = f"{experiment.name:<20} {state:<6} {seconds:5.0f} s  {detail}"
    return state in ("same", "rerun"), line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="as kernel_bench or kernel_bench:2; default: all")
    parser.add_argument("--check", action="store_true", help="run only the snapshots")
    parser.add_argument("--again", action="store_true", help="rerun the current ones too")
    parser.add_argument("--workers", type=int, default=os.cpu_count(), help="default: the cores")
    parser.add_argument("--root", type=Path, default=experiments.ROOT, help=argparse.SUPPRESS)
    parser.add_argument("--snapshot", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--perform", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    every, names = list(find(options.root.resolve())), set(options.names)
    if unknown := names - {name for e in every for name in (e.name, e.notebook.stem)}:
        parser.error(f"no experiment is called {', '.join(sorted(unknown))}")
    chosen = [each for each in every if not names or names & {each.name, each.notebook.stem}]
    if options.snapshot or options.perform:
        return perform(*chosen) if options.perform else take_snapshot(chosen[0], options.snapshot)

    left = []
    with ThreadPoolExecutor(options.workers) as pool:
        for _, group in groupby(sorted(chosen, key=lambda e: e.recalls), lambda e: e.recalls):
            running = {pool.submit(update, each, options): each.name for each in group}
            for done in as_completed(running):  # only this thread prints, so lines stay whole
                current, line = done.result()
                print(line, flush=True)
                left += [] if current else [running[done]]
    print(f"{len(chosen) - len(left)} of {len(chosen)} results are current.")
    if left:
        sys.exit(
            f"{'Out of date' if options.check else 'Not finished'}: {', '.join(sorted(left))}."
        )


if __name__ == "__main__":
    main()
