"""Audit a cap and a shifted dose beside the R package lmtp, on the same simulated cohorts.

    micromamba create --yes --prefix ./.lmtp-env --channel conda-forge r-lmtp
    python tools/bench_lmtp.py

lmtp takes only tables in which every stay has the same length. Both run on one core, as whole
commands, with five folds. Every figure is a difference in points of survival.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import Row, row, save

from ventbook.data.table import GAMMA
from ventbook.simulation.wards import Change, Ward, transferred

ROOT = Path(__file__).resolve().parent.parent
RSCRIPT = Path(os.environ.get("RSCRIPT", ROOT / ".lmtp-env/bin/Rscript"))
PATIENTS, COHORTS = 7281, 5
CAPPED = Ward("indication", 5, variant=40, stay=10)
DOSED = Ward("indication", 2, variant=40, doses="bell", stay=4)


def widened(table: pd.DataFrame, stay: int) -> pd.DataFrame:
    """A row for each patient, as lmtp reads it."""
    varying = ["action", *table.filter(like="sign_")]
    if "transferred" in table:
        table, varying = table.assign(followed=1 - table["transferred"]), [*varying, "followed"]
    wide = table.pivot(index="episode", columns="step", values=varying)
    wide.columns = [f"{name}_{step}" for name, step in wide.columns]
    wide = wide.fillna(dict.fromkeys(wide.filter(like="followed"), 0))
    last = table.sort_values("step").groupby("episode").last()
    return wide.assign(age=last["age"], lives=last["reward"].map({100: 1, -100: 0}))


def run(command: list[str | Path]) -> tuple[str, float]:
    """What a command prints, and its processor time."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    one_core = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    text = subprocess.run(command, env=one_core, check=True, capture_output=True, text=True).stdout
    return text, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def both(table: pd.DataFrame, stay: int, kind: str, flags: list[str]) -> list[list[float]]:
    """Our estimate, its ends and its seconds; then lmtp's."""
    with tempfile.TemporaryDirectory() as folder:
        long, wide = Path(folder, "long.csv"), Path(folder, "wide.csv")
        table.filter(regex="^(?!meta_)").to_csv(long, index=False)
        widened(table, stay).to_csv(wide, index=False)
        command = Path(sys.executable).with_name("ventbook")
        ours, seconds = run([command, "audit", long, *flags, "--json"])
        theirs, longer = run([RSCRIPT, ROOT / "tools/lmtp_peer.R", wide, str(stay), kind])
    return [
        [*json.loads(ours)["survival_gain"].values(), seconds],
        [*map(float, theirs.split()), longer],
    ]


def contest(case: str, ward: Ward, change: Change, flags: list[str], widest: float) -> list[Row]:
    assert ward.stay is not None
    truth = ward.advantage(change, 200_000) / (2 * GAMMA ** (ward.stay - 1))
    tables = [ward.cohort(PATIENTS, seed) for seed in range(COHORTS)]
    if "--censored" in flags:
        tables = [transferred(table, seed) for seed, table in enumerate(tables)]
    kind = "dose" if ward.doses else "cap"
    estimate, low, high, seconds = np.array([both(t, ward.stay, kind, flags) for t in tables]).T
    width, time = np.median(high - low, axis=1), np.median(seconds, axis=1)
    holds, mean = ((low <= truth) & (truth <= high)).sum(axis=1), estimate.mean(axis=1)
    return [
        row(
            f"{case}: speed",
            time[1] / time[0],
            "x faster",
            "3 or more; aim for 10" if kind == "cap" else None,
            f"{time[0]:.1f} CPU s against lmtp's {time[1]:.0f}",
        ),
        row(
            f"{case}: median width",
            width[0] / width[1],
            "x lmtp's",
            f"{widest} or less",
            f"{width[0]:.1f} points against {width[1]:.1f}",
        ),
        row(
            f"{case}: mean distance between the estimates",
            np.abs(estimate[0] - estimate[1]).mean(),
            "points",
            None,
            f"The truth is {truth:.1f}. Ours averages {mean[0]:.1f} and holds it in {holds[0]} of {COHORTS} cohorts; lmtp's, {mean[1]:.1f} and {holds[1]}",
        ),
    ]


def main() -> None:
    if not RSCRIPT.exists():
        print(f"SKIPPED. lmtp is not installed.\n\n{__doc__}")
        return
    cap, lower = Change(rule=lambda _, a: np.minimum(a, 3)), Change(rule=lambda _, a: a - 1)
    shift = ["--continuous", "--shift", "-1"]
    rows = contest("A cap, 10 decisions", CAPPED, cap, ["--cap", "3"], 1.1)
    rows += contest("A lower dose, 4 decisions", DOSED, lower, shift, 1.25)
    rows += contest(
        "The same with a fifth lost", DOSED, lower, [*shift, "--censored", "transferred"], 1.25
    )
    save("lmtp", rows)


if __name__ == "__main__":
    main()
