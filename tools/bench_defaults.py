"""Time the default audit with estimated probabilities, as patients and features grow tenfold.

The baseline is the plain standard estimator: cross-fitted boosted trees and AIPW, in ten lines.
"""

import importlib
import json
import resource
import subprocess
import sys
import time

import numpy as np
import pandas as pd
from measuring import row, save
from scipy.special import expit

import ventbook as vb
from ventbook.simulation.clinicians import best_rule, blend, usual_care

CASES = {
    "728 stays": ("stays", 728, 33),
    "7,281 stays": ("stays", 7281, 33),
    "2,000 single decisions, 20 features": ("single", 2000, 20),
    "20,000 single decisions, 20 features": ("single", 20_000, 20),
    "2,000 single decisions, 200 features": ("single", 2000, 200),
    "Boosted AIPW, 2,000 single decisions, 20 features": ("aipw", 2000, 20),
}
TARGETS = {
    "7,281 stays": "under 45, 1.5 GB, and 12 times the row above",
    "2,000 single decisions, 20 features": "under 3",
    "20,000 single decisions, 20 features": "12 times the row above",
    "2,000 single decisions, 200 features": "12 times that of 20 features",
}


def boosted_aipw(x, action, y):
    from xgboost import XGBClassifier

    fold, scores = np.arange(len(y)) % 5, np.zeros(len(y))
    for k in range(5):
        test, trees = fold == k, {"max_depth": 3, "learning_rate": 0.1}
        b = XGBClassifier(**trees).fit(x[~test], action[~test]).predict_proba(x[test])[:, 1]
        treated = ~test & (action == 1)
        q = XGBClassifier(**trees).fit(x[treated], y[treated]).predict_proba(x[test])[:, 1]
        scores[test] = q + action[test] / b * (y[test] - q) - y[test]
    return scores.mean()


def measure(kind: str, patients: int, features: int) -> dict[str, float]:
    for name in "xgboost", "sklearn.linear_model", "ventbook.workflows.audit":
        importlib.import_module(name)
    rng = np.random.default_rng(0)
    x = rng.normal(size=(patients, features))
    action, died = (1 * (rng.random(patients) < expit(x[:, 0] + x[:, 1] / 2 - c)) for c in (0, 1))
    table = pd.DataFrame(x).add_prefix("x").assign(action=action, died=died)
    asked = {"outcome": "died", "better": "lower", "always": 1}
    if kind == "stays":
        table = vb.simulate(patients).filter(regex="^(?!behavior)")
        asked = {"policy": blend(usual_care, best_rule, 0.2)}

    start = time.process_time()
    boosted_aipw(x, action, died) if kind == "aipw" else vb.audit(table, **asked)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return {"cpu_seconds": time.process_time() - start, "gigabytes": peak}


def main() -> None:
    rows = []
    for name in CASES:
        found = json.loads(subprocess.check_output([sys.executable, __file__, name]))
        beside = f"{found['gigabytes']:.2f} GB at the peak"
        rows.append(row(name, found["cpu_seconds"], "CPU s", TARGETS.get(name), beside))
    save("defaults", rows)


if __name__ == "__main__":
    print(json.dumps(measure(*CASES[sys.argv[1]]))) if sys.argv[1:] else main()
