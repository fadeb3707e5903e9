"""A made-up ward with three ventilator settings, and its truth."""

import numpy as np
import pandas as pd

from ventbook.data.treatment import VENTILATOR
from ventbook.simulation.clinicians import softmax
from ventbook.simulation.physiology import logistic
from ventbook.simulation.simulator import draw_actions

NAMES = list(VENTILATOR)
# A dose inside each default bin, and each combination's three bins.
DOSES = {"peep": [5, 7, 10, 14], "fio2": [0.3, 0.45, 0.55, 0.8], "tidal_volume": [5.5, 7, 9, 11]}
BINS = np.array(list(np.ndindex(4, 4, 4)))
LEVEL = (np.arange(4) - 1.5) / 1.118


def usual(signs, previous):
    """The clinicians' chance of each of the 64 combinations."""
    peep, fio2, volume = LEVEL[BINS].T
    hypoxia, acidosis = signs[:, :1], signs[:, 1:2]
    odds = 0.5 * hypoxia * (peep + fio2) + 0.5 * acidosis * volume + 0.5 * peep * fio2
    kept = (BINS[previous][:, None] == BINS).sum(axis=2) * (previous >= 0)[:, None]
    return softmax(odds - 0.35 * (peep**2 + fio2**2 + volume**2) + 1.5 * kept)


def ward(patients, seed, policy=None, effect=1.0):
    """A cohort, and its mean return with the luck of the last day taken out."""
    rng, steps = np.random.default_rng(seed), 5
    signs, age = rng.normal(size=(patients, 3)), rng.normal(size=patients)
    action, risk, here = np.full(patients, -1), 0.4 * age, np.ones(patients, bool)
    value, parts = 0.0, []
    for step in range(steps):
        now = pd.DataFrame(signs, columns=["hypoxia", "acidosis", "stiffness"])
        now = now.assign(episode=range(patients), step=step, age=63 + 15 * age, meta_last=action)
        chances = usual(signs, action)
        if policy:
            so_far = pd.concat([*parts, now]).sort_values(["episode", "step"])
            so_far = so_far[here[so_far["episode"]]]
            chances[here] = policy(so_far, so_far["meta_last"].to_numpy())[step :: step + 1]
        action = draw_actions(chances, rng.random(patients))
        peep, _, volume = LEVEL[BINS[action]].T
        risk = risk + 0.25 * (signs[:, 0] + signs[:, 1])
        risk += effect * 0.25 * (volume - peep * signs[:, 2])
        signs = 0.7 * signs + 0.7 * rng.normal(size=signs.shape)
        ends = (rng.random(patients) < 0.25 * (step > 0)) | (step == steps - 1)
        lives = logistic(0.9 - risk)
        value += (here * ends * 0.99**step * (200 * lives - 100)).mean()
        now["reward"] = ends * np.where(rng.random(patients) < lives, 100.0, -100.0) + 0.0
        for name, level in zip(NAMES, BINS[action].T, strict=True):
            now[name], now[f"meta_{name}"] = level, np.take(DOSES[name], level)
        parts.append(now[here])
        here = here & ~ends
    return pd.concat(parts).sort_values(["episode", "step"], ignore_index=True), value


def advantage(policy, patients=4000, seed=10**6):
    """The truth, by treating the same new patients both ways."""
    return ward(patients, seed, policy)[1] - ward(patients, seed)[1]


def with_transfers(table, seed):
    """About a fifth of the stays cut short, most often the hypoxic on large volumes, and paid as survivors."""
    chance = logistic(-3.2 + 0.7 * table["hypoxia"] + 0.7 * LEVEL[table["tidal_volume"]])
    goes = pd.Series(np.random.default_rng([seed, 1]).random(len(table)) < chance)
    seen = goes.groupby(table["episode"]).cumsum() - goes == 0
    return table.assign(meta_transferred=goes, reward=table["reward"].mask(goes, 100))[seen]
