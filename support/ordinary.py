"""Ordinary ICU tables with a known truth and no hidden confounder, on which the defaults were set.

A world takes a seed, and gives a table, the keywords of its audit, and the true advantage of each
answer that is to be checked: "policy", "nudge", or a subgroup's level.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

import ventbook as vb

Case = tuple[pd.DataFrame, dict[str, Any], dict[Any, float]]
DEATH = {"outcome": "died", "better": "lower"}
USELESS = {"policy": 0.0, "nudge": 0.0}


def _draw(rng, log_odds):
    return 1 * (rng.random(np.shape(log_odds)) < expit(log_odds))


def _standard(x):
    return (x - x.mean()) / x.std()


def _useless(rng, table, treats, kills, **more) -> Case:
    table = pd.DataFrame(table).rename(
        columns=lambda name: f"x{name}" if name != str(name) else name
    )
    table = table.assign(action=_draw(rng, treats), died=_draw(rng, kills))
    return table, DEATH | {"always": 1} | more, USELESS


def _useless_dose(rng, x, usual, kills) -> Case:
    table, *_ = _useless(rng, x, usual, kills)
    keywords = DEATH | {"continuous": True, "modify": vb.Modify(shift=-1)}
    return table.assign(action=rng.normal(12 + 2 * usual, 2)), keywords, {"policy": 0.0}


def stays(**columns: np.ndarray) -> pd.DataFrame:
    """A long table from arrays of stays by steps. One of a single axis is the same on every row."""
    shape = next(x.shape for x in columns.values() if x.ndim == 2)
    episode, step = np.indices(shape).reshape(2, -1)
    flat = {name: x.ravel() if x.ndim == 2 else x[episode] for name, x in columns.items()}
    return pd.DataFrame({"episode": episode, "step": step, **flat})


def wild_cells(seed: int) -> Case:
    rng = np.random.default_rng(seed)
    labs = rng.normal(50, 8, (2500, 12))
    severity = _standard(labs.sum(axis=1))
    labs[rng.integers(2500, size=(3, 12)), np.arange(12)] = [[99_999], [-99_999], [5000]]
    return _useless(rng, labs, severity, -1 + 1.5 * severity)


def many_flags(seed: int) -> Case:
    rng = np.random.default_rng(seed)
    flags = 1 * (rng.random((2000, 90)) < rng.uniform(0.04, 0.2, 90))
    burden = _standard(flags.sum(axis=1))
    return _useless(rng, flags, 0.8 * burden, -1 + 1.3 * burden)


def catching_on(seed: int) -> Case:
    rng = np.random.default_rng(seed)
    era, sofa = rng.random(2500), rng.normal(size=2500)
    day = pd.Timestamp("2015-01-01") + pd.to_timedelta((2000 * era).round(), "D")
    table = {"icu_intime": day.strftime("%Y-%m-%d"), "sofa": sofa}
    return _useless(rng, table, 3 * np.tanh(4 * era - 2) / 2 + 0.5 * sofa, -0.3 - 1.5 * era + sofa)


def unlike_hospitals(seed: int) -> Case:
    rng = np.random.default_rng(seed)
    site, level, sofa = rng.integers(60, size=3000), rng.normal(size=60), rng.normal(size=3000)
    table = {"meta_hospital": site, "sofa": sofa}
    return _useless(rng, table, 0.8 * level[site] + 0.5 * sofa, -1 + 0.7 * level[site] + sofa)


def sepsis_labs(seed: int) -> Case:
    rng = np.random.default_rng(seed)
    labs, septic = rng.normal(size=(3000, 14)), 1 * (rng.random(3000) < 0.25)
    own, common = septic * _standard(labs[:, :7].sum(axis=1)), 0.3 * labs[:, 7:].sum(axis=1)
    table = pd.DataFrame(labs).assign(septic=septic)
    table, keywords, _ = _useless(rng, table, own + common, -1 + 2 * own + common, by=["septic"])
    return table, keywords, USELESS | {0: 0.0, 1: 0.0}


def threshold_score(seed: int) -> Case:
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(3000, 8))
    points = _standard((x > 0.8).sum(axis=1) + (x[:, :4] < -1).sum(axis=1))
    return _useless(rng, x, 0.8 * points, -1 + 1.2 * points)


def threshold_score_dose(seed: int) -> Case:
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(3000, 8))
    points = _standard((x > 0.8).sum(axis=1) + (x[:, :4] < -1).sum(axis=1))
    return _useless_dose(rng, x, points, -1 + 1.2 * points)


def skewed_labs_dose(seed: int) -> Case:
    rng = np.random.default_rng(seed)
    logs = rng.normal(0, 1.3, (2500, 7))
    severity = _standard(logs.sum(axis=1))
    return _useless_dose(rng, np.exp(logs), severity, -1 + 1.5 * severity)


def kang_schafer(seed: int) -> Case:
    """The design of Kang and Schafer (2007), with a treatment that does nothing."""
    rng = np.random.default_rng(seed)
    a, b, c, d = z = rng.normal(size=(4, 2000))
    x = np.exp(a / 2), b / (1 + np.exp(a)) + 10, (a * c / 25 + 0.6) ** 3, (b + d + 20) ** 2
    table = pd.DataFrame(np.transpose(x)).add_prefix("x")
    table["action"] = _draw(rng, [-1, 0.5, -0.25, -0.1] @ z)
    table["y"] = rng.normal(210 + [27.4, 13.7, 13.7, 13.7] @ z)
    return (
        table,
        {"outcome": "y", "better": "higher", "always": 1, "features": list(table)[:4]},
        USELESS,
    )


def charted_sooner(seed: int) -> Case:
    rng = np.random.default_rng(seed)
    sick = rng.normal(size=(2000, 4))
    gap = np.exp(1.5 - 0.5 * sick) * (np.arange(4) > 0)
    sick[:, 0] = 0
    table = stays(
        sign=rng.normal(size=sick.shape),
        action=_draw(rng, 0.8 * sick),
        died=_draw(rng, -1 + 0.7 * sick.sum(axis=1)),
    )
    return table.assign(step=gap.cumsum(axis=1).ravel()), DEATH | {"always": 0}, USELESS


def never_started(seed: int) -> Case:
    """Dialysis stays on once started, and does nothing."""
    rng = np.random.default_rng(seed)
    severity = rng.normal(0, 0.5, (2000, 6)).cumsum(axis=1)
    on = np.maximum.accumulate(_draw(rng, -2.5 + 0.6 * severity), axis=1)
    table = stays(severity=severity, action=on, died=_draw(rng, -1 + severity[:, -1]))
    return table, DEATH | {"always": 0}, USELESS


def lost_by_flags(seed: int) -> Case:
    """Forty flags each add a little to death, and to being lost if treated."""
    rng = np.random.default_rng(seed)
    flags = 1 * (rng.random((3000, 40)) < 0.15)
    burden = _standard(flags.sum(axis=1))
    table, *rest = _useless(rng, flags, 0.3 * burden, -1 + 1.3 * burden)
    lost = _draw(rng, -1.5 + 1.2 * burden * table["action"]) == 1
    return table.assign(died=table["died"].mask(lost)), *rest


WORLDS: dict[str, Callable[[int], Case]] = {
    world.__name__: world
    for world in (
        *(wild_cells, many_flags, catching_on, unlike_hospitals, sepsis_labs, threshold_score),
        *(threshold_score_dose, skewed_labs_dose, kang_schafer, charted_sooner, never_started),
        lost_by_flags,
    )
}


def _before(x):
    return np.c_[x[:, :1], x[:, :-1]]


# From stays by steps by signs, to what the clinicians remember at each step.
CUES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "rows with two signs low": lambda s: ((s[..., 0] < 0) & (s[..., 1] < 0)).cumsum(axis=1),
    "one sign, summed where another is high": lambda s: (s[..., 0] * (s[..., 1] > 0)).cumsum(
        axis=1
    ),
    "twice high in a row": lambda s: np.maximum.accumulate(
        (s[..., 0] > 0.3) & (_before(s[..., 0]) > 0.3), axis=1
    ),
    "total swing": lambda s: np.abs(s[..., 0] - _before(s[..., 0])).cumsum(axis=1),
}


def remembering(cue: Callable[[np.ndarray], np.ndarray], signs: int, seed: int) -> Case:
    """Clinicians treat on a cue that also kills. Withholding the useless drug must not look good."""
    rng = np.random.default_rng(seed)
    seen = rng.normal(size=(4000, 6, signs))
    felt = 1.0 * cue(seen)
    felt = (felt - felt.mean(axis=0)) / felt[:, -1].std()
    chart = {f"sign_{j}": seen[..., j] for j in range(signs)}
    table = stays(**chart, action=_draw(rng, 0.7 * felt), died=_draw(rng, -0.8 + 1.3 * felt[:, -1]))
    return table, DEATH | {"always": 0}, {"nudge": 0.0}


def answers(case: Case, **more: Any) -> list[dict[str, Any]]:
    """Audit a case, and set each answer beside its truth."""
    table, keywords, truths = case
    result = vb.audit(table, models=False, **keywords, **more)
    frame, rows = result.to_frame(), []
    for row in frame.to_dict("records"):
        whole = pd.isna(row["by"])
        key = row["question"] if whole else row["subgroup"] if row["question"] == "policy" else None
        if key in truths:
            names = "verdict", "estimate", "low", "high", "plain_low", "plain_high"
            share = row["effective_patients"] / row["patients"]
            about = {"answer": str(key), "truth": truths[key], "share": share}
            rows.append(about | {name: row[name] for name in names})
    return rows
