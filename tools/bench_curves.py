"""What curves cost: beside an audit of one final value, and beside lmtp_survival.

    python tools/bench_curves.py

bench_lmtp.py says how to get lmtp. Everything runs on one core, as a whole command. Beside lmtp's
generalized linear models, we model the clinicians by logistic regression.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from bench_lmtp import ROOT, RSCRIPT, run
from measuring import Row, row, save

from support.timed import EVENTS, TimedWard

COMMAND = Path(sys.executable).with_name("ventbook")
RULE, DAYS, COHORTS = "cap 0 when sign < -1", 14, 3
TIMED = ["--outcome", "status", "--time", "days", "--event", "died", "--better", "lower"]


def audit(table: pd.DataFrame, folder: str, *flags: str) -> tuple[dict, float]:
    table.to_csv(path := Path(folder, "long.csv"), index=False)
    text, seconds = run([COMMAND, "audit", path, "--policy", RULE, *flags, "--json"])
    return json.loads(text), seconds


def beside_one_audit(folder: str, loss: float) -> Row:
    table = TimedWard(decisions=10, acute=0.5, loss=loss).cohort(7281, 0)
    early = table["days"] <= 28
    died = (early & (table["status"] == "died")).astype(float).mask(early & (table["status"] == ""))
    final = table.drop(columns=["status", "days"]).assign(died=died)
    _, one = audit(final, folder, "--outcome", "died", "--better", "lower")
    _, curves = audit(table, folder, *TIMED, "--horizon", "28")
    case = f"28 horizons and two events, 7,281 patients, {'some' if loss else 'nobody'} lost"
    return row(
        case, curves / one, "x one audit", "2 or less", f"{curves:.1f} CPU s against {one:.1f}"
    )


def beside_lmtp(folder: str) -> list[Row]:
    ward, found = TimedWard(DAYS, acute=0.5, weaning=-np.inf, whole_days=True), []
    for seed in range(COHORTS):
        table = ward.cohort(4000, seed)
        varying = table.assign(low=1 * (table["sign"] < -1))
        wide = varying.pivot(index="episode", columns="step", values=["action", "sign", "low"])
        wide.columns = [f"{name}_{step}" for name, step in wide.columns]
        last = table.groupby("episode").last()
        ended = {
            f"{event}_{step}": 1 * ((last["status"] == event) & (last["days"] <= step + 1))
            for event in EVENTS
            for step in range(DAYS)
        }
        wide.assign(age=last["age"], **ended).to_csv(path := Path(folder, "wide.csv"), index=False)
        flags = "--horizon", str(DAYS), "--behavior-model", "logistic", "--no-nudge", "--no-models"
        ours, seconds = audit(table, folder, *TIMED, *flags)
        theirs, longer = run([RSCRIPT, ROOT / "tools/lmtp_curves.R", path, str(DAYS)])
        points = [100 * x for x in ours["outcome"]["difference"].values()]
        found.append([[*points, seconds], [*map(float, theirs.split()), longer]])
    estimate, low, high, seconds = np.array(found).T
    width, time = np.median(high - low, axis=1), np.median(seconds, axis=1)
    truth = 100 * (ward.truth(RULE, [DAYS]) - ward.truth("usual care", [DAYS]))[0, 0]
    case, means = f"A rule over {DAYS} days, 4,000 patients", estimate.mean(axis=1)
    return [
        row(
            f"{case}: speed",
            time[1] / time[0],
            "x faster",
            "10 or more",
            f"{time[0]:.1f} CPU s for both events, against lmtp_survival's {time[1]:.0f} for one",
        ),
        row(
            f"{case}: median width on the last day",
            width[0] / width[1],
            "x lmtp's",
            "1.1 or less",
            f"{width[0]:.1f} points against {width[1]:.1f}. The truth is {truth:.1f}; in {COHORTS} cohorts ours averages {means[0]:.1f}, and lmtp's {means[1]:.1f}",
        ),
    ]


def main() -> None:
    if not RSCRIPT.exists():
        print(f"SKIPPED. lmtp is not installed.\n\n{__doc__}")
        return
    with tempfile.TemporaryDirectory() as folder:
        save(
            "curves",
            [*(beside_one_audit(folder, loss) for loss in (0, 0.01)), *beside_lmtp(folder)],
        )


if __name__ == "__main__":
    main()
