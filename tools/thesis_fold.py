"""Train one fold of the thesis's sweep at its full network size, for as long as the clock allows.

    python tools/thesis_fold.py                 # an hour of training
    python tools/thesis_fold.py --minutes 10    # a shorter warm-up and copy interval to match

Every penalty is trained under the text's settings and under the author's, and all runs take the
same number of steps. If it is killed, the same command resumes it. Chapter 15 shows the result.
"""

import argparse
import tempfile
import time
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pandas as pd

from support.experiments import record
from ventbook.behavior.classifiers import fit_behavior
from ventbook.core.files import replacing
from ventbook.data.splits import folds
from ventbook.data.table import decisions
from ventbook.shaping.checkpoints import Checkpoints
from ventbook.shaping.judging import _experience, run_sweep
from ventbook.shaping.population import Population
from ventbook.shaping.runs import PRESETS, Experience, Settings
from ventbook.shaping.stack import State
from ventbook.shaping.sweep import PAPER, _finished, grid
from ventbook.simulation.simulator import Simulator, simulate

ROOT = Path(__file__).resolve().parent.parent
SEED, PATIENTS, ROLLOUTS = 4000, 7281, 2000
RUNS = grid(PAPER, folds=1, repeats=1, seed=SEED)


def shortened(settings: Settings, minutes: float) -> Settings:
    """The settings as they are for an hour. In less, their two intervals shrink in proportion."""
    share = min(1, minutes / 60)
    copy_every = settings.copy_every and max(1, round(share * settings.copy_every))
    return replace(settings, warm_up=round(share * settings.warm_up), copy_every=copy_every)


def train_for(
    minutes: float, plans: dict[str, Settings], data: Experience, saved: Path
) -> tuple[dict[str, list[State]], int, float]:
    """Each plan's states in the order of RUNS, the steps reached, and the seconds spent."""
    kept = dict(np.load(saved)) if saved.exists() else {}
    done, seconds = int(kept.pop("done", 0)), float(kept.pop("seconds", 0))
    populations = {}
    for preset, settings in plans.items():
        for name in PAPER:
            runs = [run for run in RUNS if run.divergence.name == name]
            states: list[State] = [{} for _ in runs]
            for key in (key for key in kept if key.startswith(f"{preset} {name} ")):
                _, _, number, part = key.split()
                states[int(number)][part] = kept[key]
            populations[preset, name] = Population(
                runs, [data], settings, states if done else None, done
            )
    last_saved, total = seconds, PRESETS["full"].total
    while seconds < 60 * minutes and done < total:
        start = time.perf_counter()
        for population in populations.values():
            population.advance(50)
        done, seconds = done + 50, seconds + time.perf_counter() - start
        if seconds > last_saved + 60:
            arrays = {
                f"{preset} {name} {number} {part}": array
                for (preset, name), population in populations.items()
                for number, state in enumerate(population.states())
                for part, array in state.items()
            }
            with replacing(saved) as draft:
                np.savez(draft, done=done, seconds=seconds, **arrays)
            last_saved = seconds
            print(f"{done:,} steps in {seconds / 60:.0f} min", flush=True)
    ends = {p: [s for name in PAPER for s in populations[p, name].states()] for p in plans}
    return ends, done, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60, help="of training; judging is extra")
    minutes = parser.parse_args().minutes
    if not minutes > 0:
        parser.error("--minutes must be above 0.")
    data = decisions(simulate(PATIENTS, seed=SEED).filter(regex="^(?!behavior)"))
    fold = folds(data, 5, SEED)
    clinicians = fit_behavior(data.subset(fold != 0), "xgboost", seed=SEED)
    experience = _experience(data.subset(fold != 0), clinicians, clinicians.encoder)
    plans = {preset: shortened(PRESETS[preset], minutes) for preset in ("full", "author")}
    saved = ROOT / f"out/thesis-{minutes:g}-minutes.npz"
    ends, done, seconds = train_for(minutes, plans, experience, saved)
    if done <= plans["full"].warm_up:
        raise SystemExit(f"This machine took {done:,} steps, all of the warm-up. Allow it longer.")

    tables = []
    for preset, planned in plans.items():
        settings = plans[preset] = replace(planned, steps=done - planned.warm_up, repeats=1)
        with tempfile.TemporaryDirectory() as folder:  # a finished sweep, which is then only judged
            store = Checkpoints(folder, RUNS, [experience], settings)
            for number, state in enumerate(ends[preset]):
                store.save(number, done, _finished(state))
            judging = {"simulator": Simulator(), "rollouts": ROLLOUTS, "checkpoints": folder}
            sweep = run_sweep(data, fold, [clinicians], RUNS, settings, **judging)
        tables.append(sweep.runs.assign(preset=preset))
    about = {
        "command": f"python tools/thesis_fold.py --minutes {minutes:g}",
        "patients": PATIENTS,
        "training_patients": len(experience.starts),
        "rollouts": ROLLOUTS,
        "minutes": round(seconds / 60, 1),
        "steps": done,
        "presets": {preset: asdict(settings) for preset, settings in plans.items()},
    }
    record(ROOT / "nbs/results/thesis_fold.json", pd.concat(tables), settings=about, seed=SEED)
    saved.unlink(missing_ok=True)
    print(f"Judged after {done:,} steps.")


if __name__ == "__main__":
    main()
