"""Wards whose patients die, leave or are lost in continuous time, with their true curves.

A drug is given or withheld each day, until the patient leaves the ventilator. Follow-up goes on
after that. The clinicians and the loss to follow-up act only on what the table holds.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

import ventbook as vb

EVENTS = ("died", "discharged")
ASKED = {"outcome": "status", "time": "days", "event": "died", "better": "lower", "horizon": 28}
# From the clinicians' chance of giving the drug, the day's sign and the doses so far, to a strategy's.
Strategy = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
STRATEGIES: dict[str, Strategy] = {
    "usual care": lambda b, sign, _: b,
    "always 0": lambda b, sign, _: 0 * b,
    "always 1": lambda b, sign, _: 0 * b + 1,
    "cap 0 when sign < 0": lambda b, sign, _: b * (sign >= 0),
    "cap 0 when sign < -1": lambda b, sign, _: b * (sign >= -1),
    "nudge of always 0": lambda b, sign, _: b / (2 - b),
    "nudge of always 1": lambda b, sign, _: 2 * b / (1 + b),
    "nudge of cap 0 when sign < 0": lambda b, sign, _: np.where(sign < 0, b / (2 - b), b),
}


def strategy_of(name: str) -> Strategy:
    """One of `STRATEGIES`, or one such as "start when sign > 0 within 1", which has a memory."""
    if not (start := re.fullmatch(r"start when sign > (\S+) within (\d)", name)):
        return STRATEGIES[name]
    waited = -1  # days since the sign was first high, or -1

    def chances(b, sign, doses):
        nonlocal waited
        waited = np.where((waited >= 0) | (sign > float(start[1])), waited + 1, -1)
        return np.select([doses > 0, waited < 0, waited < int(start[2])], [b, 0, b], 1)

    return chances


@dataclass(frozen=True)
class TimedWard:
    decisions: int = 4  # at most, one a day
    acute: float = 0.0  # what the drug adds to the log hazard of death, in the days of decisions
    lasting: float = 0.0  # and what each dose adds to it afterward
    loss: float = 0.0  # the daily hazard of being lost, for a middling patient
    crooked: bool = False  # whether that hazard is far from log-linear, and far from constant
    weaning: float = -1.8  # the log odds that a day is the last on the ventilator
    keen: float = -0.5  # the log odds that the clinicians give the drug to a middling patient
    heed: float = 0.8  # what each unit of the sign adds to those
    habit: float = 1.0  # what it adds to those that they gave it the day before
    frail: float = 0.0  # what this hospital adds to the log hazard of death
    whole_days: bool = False  # whether times are known only to the day

    def _losing(self, sign, age, drug):
        if self.crooked:
            return self.loss * (0.2 + 3 * ((sign > 0.5) & (drug > 0)) + 1.5 * (np.abs(age) > 1))
        return self.loss * np.exp(0.6 * sign.clip(-2, 2) + 0.5 * drug - 0.4)

    def _run(self, n: int, seed: int, strategy: Strategy, lose: bool):
        rng, rows = np.random.default_rng(seed), []
        age, sign, drug, doses = rng.normal(size=n), rng.normal(size=n), np.zeros(n), np.zeros(n)
        here, ended, how = np.ones(n, bool), np.zeros(n), np.zeros(n, int)

        def pass_time(among, start, length, dying, losing):
            rates = np.array([dying, np.exp(-3.2 - 0.5 * sign), losing * lose + 1e-12])
            waits = rng.exponential(size=(3, n)) / rates
            if self.crooked:  # losses come late
                waits[2] = np.sqrt(waits[2] * 28)
            over = among & (waits.min(axis=0) < length)
            ended[over], how[over] = (start + waits.min(axis=0))[over], waits.argmin(axis=0)[over]
            return over

        for day in range(self.decisions):
            usual = expit(self.keen + self.heed * sign + 0.3 * age + self.habit * drug)
            drug = 1 * (rng.random(n) < strategy(usual, sign, doses))
            columns = {"episode": range(n), "step": day, "age": age, "sign": sign, "action": drug}
            rows.append(pd.DataFrame(columns)[here] if lose else None)
            doses, frailty, losing = (
                doses + drug,
                0.3 * age - 4.4 + self.frail,
                self._losing(sign, age, drug),
            )
            here &= ~pass_time(
                here, day, 1, np.exp(frailty + 0.5 + 0.7 * sign + self.acute * drug), losing
            )
            sign = 0.8 * sign + 0.6 * rng.normal(size=n)
            weaned = here & (
                (rng.random(n) < expit(self.weaning - sign)) | (day == self.decisions - 1)
            )
            pass_time(
                weaned, day + 1, np.inf, np.exp(frailty + 0.7 * sign + self.lasting * doses), losing
            )
            here &= ~weaned
        status = np.where(ended > 60, "", np.array([*EVENTS, ""])[how])
        return rows, status, np.minimum(np.ceil(ended) if self.whole_days else ended, 60)

    def cohort(self, n: int, seed: int) -> pd.DataFrame:
        rows, status, days = self._run(n, seed, STRATEGIES["usual care"], lose=True)
        table = pd.concat(rows).sort_values(["episode", "step"], ignore_index=True)
        return table.assign(
            status=status[table["episode"]], days=days[table["episode"]], meta_simulated=True
        )

    def truth(self, strategy: str, times, n: int = 1_000_000) -> np.ndarray:
        """Events by times, had nobody been lost. Every strategy meets the same patients and luck."""
        _, status, days = self._run(n, 999, strategy_of(strategy), lose=False)
        ordered = (np.sort(days[status == event]) for event in EVENTS)
        return np.array([np.searchsorted(each, times, side="right") / n for each in ordered])


WARDS = {
    "Competing discharge, no effect": TimedWard(),
    "Informative loss, no effect": TimedWard(loss=0.025),
    "Harm early and benefit late": TimedWard(acute=0.8, lasting=-0.4, loss=0.01),
    "The same, in whole days": TimedWard(acute=0.8, lasting=-0.4, loss=0.025, whole_days=True),
    "One decision, crooked loss, no effect": TimedWard(decisions=1, loss=0.025, crooked=True),
}
QUESTIONS = [
    ("always 1", "usual care"),
    ("cap 0 when sign < 0", "usual care"),
    ("always 1", "always 0"),
]


@cache
def true_curves(ward: TimedWard, strategy: str) -> np.ndarray:
    return ward.truth(strategy, np.arange(1, 29))


def answers(ward: TimedWard, n: int, seed: int) -> Iterator[dict[str, Any]]:
    """Fit one cohort, and set each question's answer beside its truth."""
    fit = vb.fit(ward.cohort(n, seed), **ASKED)
    for policy, against in QUESTIONS:
        odds = 2.0 if against == "usual care" else None
        audit = fit.audit(policy, against=against, odds=odds, models=False)
        for name, found in (policy, audit), (f"nudge of {policy}", audit.nudge):
            if found is None:
                continue
            own, other = true_curves(ward, name), true_curves(ward, against)
            row = {"policy": name, "against": against, "verdict": found.verdict}
            row |= {"truth": (own - other)[0, -1], "until": found.follow_up.until or 0}
            row |= vars(found.outcome.difference)
            for part, truth in {
                "policy": own,
                "comparator": other,
                "difference": own - other,
            }.items():
                for curve, true in zip(found.curves, truth, strict=True):
                    pairs = zip(getattr(curve, part), true, strict=False)
                    row[f"{curve.event}: {part}"] = all(x.low <= t <= x.high for x, t in pairs)
            last = found.curves[0].difference[-1] if row["until"] == 28 else None
            yield row | {"band": last.high - last.low if last else None}
