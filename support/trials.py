"""Start strategies and pooled hospitals on the wards of `timed`, each answer beside its truth."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import ventbook as vb
from support.timed import ASKED, TimedWard, true_curves

_STICKY = TimedWard(decisions=6, keen=-1.5, habit=3)
START_WARDS = {
    "No effect": _STICKY,
    "A drug that helps, with loss": replace(_STICKY, acute=-0.7, loss=0.02),
    "No effect, and seldom started": replace(_STICKY, keen=-2.5, habit=4.5),
}
_THRESHOLDS = -0.5, 0, 0.5, 1


def started(ward: TimedWard, n: int, seed: int) -> Iterator[dict[str, Any]]:
    """One strategy against another, and then a family, whose intervals must all hold."""

    def risk(strategy: str) -> float:
        return true_curves(ward, strategy)[0, -1]

    def row(kind: str, answer: Any, truth: float, holds: bool = True) -> dict[str, Any]:
        change = answer.outcome.difference
        found = {"kind": kind, "verdict": answer.verdict, "truth": truth, **vars(change)}
        return found | {"holds": holds and change.low <= truth <= change.high}

    fit = vb.fit(ward.cohort(n, seed), **ASKED, times=[28])
    early, late = "start when sign > 0 within 1", "start when sign > 1 within 2"
    for policy, against in (early, "usual care"), (late, "usual care"), (early, late):
        found = fit.audit(policy, against=against, odds=None, models=False)
        yield row("single", found, risk(policy) - risk(against))
    family = f"start when sign > {{{', '.join(map(str, _THRESHOLDS))}}} within 1"
    members = fit.compare({"at": family}, odds=None, baselines=False).policies
    for threshold, member in zip(_THRESHOLDS, members, strict=True):
        own, level = risk(f"start when sign > {threshold} within 1"), member.outcome.policy
        yield row("family", member, own - risk("usual care"), level.low <= own <= level.high)


def unlike_wards(count: int, effect: bool) -> list[TimedWard]:
    """Hospitals that differ in their habits, their mortality, their losses and the drug's effect."""
    rng = np.random.default_rng(count)
    return [
        TimedWard(3, acute=-effect * a, loss=0.02 * b, keen=1.6 * c - 1.3, frail=d - 0.5)
        for a, b, c, d in rng.random((count, 4))
    ]


def pooled(count: int, patients: int, effect: bool, seed: int) -> Iterator[dict[str, Any]]:
    """Each policy's pooled answer, beside that from all the rows in one table."""
    wards, shares = unlike_wards(count, effect), np.linspace(1, 3, count)
    sizes = (patients * shares / shares.sum()).astype(int)
    tables = [
        ward.cohort(size, 100 * seed + k).eval(f"episode = episode + {k * patients}")
        for k, (ward, size) in enumerate(zip(wards, sizes, strict=True))
    ]
    together = pd.concat([table.assign(meta_hospital=k) for k, table in enumerate(tables)])
    *fits, whole = (vb.fit(table, **ASKED) for table in (*tables, together))

    def truth(strategy: str) -> np.ndarray:
        return np.average([true_curves(ward, strategy)[0] for ward in wards], 0, sizes)

    for policy, odds in ("start when sign > 0 within 1", None), ("always 1", 2.0):
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, f"{k}.json") for k in range(count)]
            for fit, file in zip(fits, files, strict=True):
                fit.audit(policy, odds=odds, models=False, share=file)
            found = vb.pool(files)
        rows = whole.audit(policy, odds=odds, models=False)
        alone = np.mean([site["verdict"] == "unreliable" for site in found.sites])
        answers = [(policy, found, rows), (f"nudge of {policy}", found.nudge, rows.nudge)]
        for name, ours, theirs in answers[: 1 + bool(odds)]:
            own, usual = truth(name), truth("usual care")
            told = {"policy": name, "verdict": ours.verdict, "truth": (own - usual)[-1]}
            told |= vars(ours.outcome.difference) | {"alone": alone}
            told |= {f"rows_{key}": x for key, x in vars(theirs.outcome.difference).items()}
            curves = {"policy": own, "comparator": usual, "difference": own - usual}
            for part, true in curves.items():
                pairs = [*zip(getattr(ours.curves[0], part), true, strict=False)]
                told[f"band: {part}"] = (
                    all(x.low <= t <= x.high for x, t in pairs) if pairs else None
                )
            yield told


def ventilated(ward: TimedWard, treatment: str, n: int, seed: int) -> pd.DataFrame:
    """A cohort under a hospital's names. Its days of decisions are taken to be 8 hours long."""
    table = ward.cohort(n, seed)
    days = table["days"] - np.minimum(table["days"], ward.decisions) * 2 / 3
    ending = table["status"].map({"died": "death", "discharged": "extubation", "": "censored"})
    return table[["episode", "step", "meta_simulated"]].assign(
        **{treatment: table["action"]},
        age=65 + 10 * table["age"],
        pf_ratio=190 * np.exp(-0.35 * table["sign"]),
        peep=8,
        meta_before=0,
        meta_status=ending.replace("extubation", "discharge"),
        meta_days=days,
        meta_ventilation_status=ending,
        meta_ventilation_days=days,
    )
