"""Ten ICU tables with known answers.

They were written by a model from the user guide alone, and played no part in the design.

A world takes a seed and returns a table, the keywords for its audit and the true advantages.
Clinicians act on charted values only, as rounded in the table, so no confounder is hidden. An
advantage is the mean outcome under the policy less that under usual care, had nobody been lost,
signed so that positive is better. The nudge doubles the odds of the policy's action at every step.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

import ventbook as vb

World = tuple[pd.DataFrame, dict, dict[str, float]]

POPULATION = 400_000
DAILY = {"episode": "stay_id", "step": "icu_day"}


class Cohort(NamedTuple):
    """The columns at each step, who has a row there, and each stay's expected and drawn outcome."""

    steps: list[dict]
    present: list[np.ndarray]
    expected: np.ndarray
    outcome: np.ndarray


def _words(codes, *labels):
    return np.array(labels, dtype=object)[np.asarray(codes, dtype=int)]


def _chart(value, low, high, digits=0):
    return np.clip(value, low, high).round(digits)


def _draw(rng, chances):
    """Draw a level for each row of chances."""
    return (rng.random(len(chances))[:, None] > chances.cumsum(axis=1)[:, :-1]).sum(axis=1)


def _follows(rng, log_odds, care):
    """Say who gets the policy's action, given the clinicians' log odds of it."""
    lift = {"usual": 0.0, "nudge": np.log(2), "policy": np.inf}[care]
    return rng.random(len(log_odds)) < expit(log_odds + lift)


def _admit(rng, n):
    """Draw an uncharted severity of illness, and the admission notes that reflect it."""
    ill = rng.normal(size=n)
    age = _chart(96 - rng.gamma(5, 6.5, n), 18, 91)
    male = rng.random(n) < 0.57
    return ill, {
        "age": age,
        "sex": _words(male, "F", "M"),
        "weight_kg": _chart(rng.lognormal(4.27 + 0.14 * male, 0.21), 38, 200, 1),
        "charlson": rng.poisson(0.3 + age / 32),
        "apache_ii": _chart(20 + 5.5 * ill + 0.1 * (age - 63) + rng.normal(0, 3, n), 2, 55),
    }


def _once(columns, expected, outcome):
    return Cohort([columns], [np.ones(len(expected), bool)], expected, outcome)


@cache
def _truths(simulate, better, questions, by=None):
    """Compare each kind of care with usual care, on the same patients and the same chance."""
    usual = simulate(np.random.default_rng(20_240_917), POPULATION, "usual")
    truths = {}
    for care in questions:
        other = simulate(np.random.default_rng(20_240_917), POPULATION, care).expected
        gain = other - usual.expected if better == "higher" else usual.expected - other
        truths[care] = float(gain.mean())
        if by and care == "policy":
            means = pd.Series(gain).groupby(usual.steps[0][by]).mean()
            truths |= {str(level): float(mean) for level, mean in means.items()}
    return truths


def _world(simulate, seed, n, questions, **keywords) -> World:
    cohort = simulate(np.random.default_rng(seed), n, "usual")
    stays = {"stay_id": 300_001 + np.arange(len(cohort.outcome))}
    outcome = {keywords["outcome"]: cohort.outcome}
    rows = [
        pd.DataFrame(stays | columns | outcome)[present]
        for columns, present in zip(cohort.steps, cohort.present, strict=True)
    ]
    table = pd.concat(rows).sort_values("stay_id", kind="stable").reset_index(drop=True)
    by = keywords.get("by", [None])[0]
    return table, keywords, dict(_truths(simulate, keywords["better"], questions, by))


def _steroids(rng, n, care):
    ill, notes = _admit(rng, n)
    source = rng.choice(5, n, p=[0.42, 0.22, 0.19, 0.08, 0.09])
    lactate = _chart(rng.lognormal(0.85 + 0.42 * ill, 0.4), 0.4, 22, 1)
    drawn = rng.random(n) < expit(1.5 + 0.9 * ill)
    shock = rng.random(n) < expit(-0.2 + 1.1 * ill)
    noradrenaline = shock * _chart(rng.lognormal(-1.8 + 0.35 * ill, 0.6), 0.02, 2, 2)
    copd = rng.random(n) < 0.1 + 0.14 * (source == 0)
    odds = (
        -1.3
        + 0.7 * shock
        + 1.1 * (noradrenaline >= 0.25)
        + np.where(drawn, 0.5 * np.log(lactate / 2), -0.5)
        + 0.03 * (notes["apache_ii"] - 20)
        + 0.8 * copd
        + 0.3 * (source == 0)
    )
    treated = _follows(rng, odds, care)
    risk = expit(
        -1.75
        + 0.6 * ill
        + 0.025 * (notes["age"] - 63)
        + 0.12 * np.maximum(lactate - 4, 0)
        + 0.5 * shock
        + 1.2 * noradrenaline
        + 0.35 * copd
        + np.array([0.1, 0.2, -0.6, -0.1, 0.3])[source]
        + treated * np.where(shock, -0.65, 0.15)
    )
    columns = notes | {
        "source": _words(source, "lung", "abdomen", "urine", "skin", "unknown"),
        "copd": _words(copd, "No", "Yes"),
        "presentation": _words(shock, "sepsis", "septic shock"),
        "lactate_mmol_l": np.where(drawn, lactate, np.nan),
        "noradrenaline_ug_kg_min": noradrenaline,
        "map_mmhg": _chart(rng.normal(75 - 4 * ill - 5 * shock, 8), 35, 130),
        "creatinine_mg_dl": _chart(rng.lognormal(0.3 + 0.3 * ill, 0.45), 0.3, 12, 2),
        "platelets": _chart(rng.lognormal(5.2 - 0.25 * ill, 0.45), 5, 900),
        "crp_mg_l": np.where(
            rng.random(n) < 0.6, _chart(rng.lognormal(4.9 + 0.2 * ill, 0.6), 3, 600), np.nan
        ),
        "steroid": _words(treated, "none", "hydrocortisone"),
    }
    return _once(columns, risk, (rng.random(n) < risk).astype(int))


def septic_steroids(seed: int) -> World:
    """Hydrocortisone goes to the sickest, saves lives in shock and does slight harm without it."""
    return _world(
        _steroids,
        seed,
        3000,
        ("policy", "nudge"),
        actions=["steroid"],
        always="hydrocortisone",
        outcome="died_28d",
        better="lower",
        by=["presentation"],
    )


def _prophylaxis(rng, n, care):
    ill, notes = _admit(rng, n)
    liver = rng.random(n) < 0.09
    ventilated = rng.random(n) < expit(0.1 + 0.9 * ill)
    anticoagulated = rng.random(n) < expit(-1.7 + 0.04 * (notes["age"] - 63))
    inr = _chart(1 + rng.lognormal(-1.5 + 0.4 * ill + liver + anticoagulated, 0.6), 1, 9, 1)
    tested = rng.random(n) < expit(0.7 + 0.5 * ill + 2 * (liver | anticoagulated))
    platelets = _chart(rng.lognormal(5.25 - 0.25 * ill - 0.7 * liver, 0.45), 5, 900)
    coagulopathy = (tested & (inr > 1.5)) | (platelets < 50)
    ulcer = rng.random(n) < 0.06
    odds = -0.8 + 1.6 * (ventilated | coagulopathy) + 0.5 * coagulopathy + ulcer + 0.4 * liver
    treated = _follows(rng, odds + 0.02 * (notes["apache_ii"] - 20), care)
    risk = expit(
        -4.5 + 0.4 * ill + 0.7 * ventilated + 1.1 * coagulopathy + 0.8 * liver + 1.2 * ulcer
    )
    columns = notes | {
        "unit": _words(rng.choice(3, n, p=[0.5, 0.35, 0.15]), "MICU", "SICU", "Neuro ICU"),
        "cirrhosis": liver,
        "ventilated": ventilated,
        "anticoagulated": anticoagulated,
        "previous_ulcer": ulcer,
        "inr": np.where(tested, inr, np.nan),
        "platelets": platelets,
        "bilirubin_mg_dl": _chart(rng.lognormal(-0.3 + 0.3 * ill + 1.5 * liver, 0.6), 0.1, 45, 1),
        "urea_mg_dl": _chart(rng.lognormal(3.1 + 0.3 * ill, 0.5), 3, 200),
        "pantoprazole": treated.astype(int),
    }
    return _once(columns, risk, (rng.random(n) < risk).astype(int))


def ulcer_prophylaxis(seed: int) -> World:
    """A useless drug is given by a checklist of the very things that cause a rare bleed."""
    return _world(
        _prophylaxis,
        seed,
        3000,
        ("policy", "nudge"),
        actions=["pantoprazole"],
        always=1,
        outcome="gi_bleed",
        better="lower",
    )


def _mobility(rng, n, care):
    frail = rng.normal(size=n)
    _, notes = _admit(rng, n)
    visits = np.minimum(rng.geometric(expit(1.0 - 0.6 * frail)), 6)
    who = np.repeat(np.arange(n), visits)
    earlier = np.arange(len(who)) - np.repeat(visits.cumsum() - visits, visits)
    notes = {name: values[who] for name, values in notes.items()}
    frail, n = frail[who], len(who)
    ill = rng.normal(0.25 * frail)
    notes["apache_ii"] = _chart(rng.normal(18 + 5 * ill + 0.1 * (notes["age"] - 63), 3), 2, 55)
    frailty = _chart(rng.normal(3.8 + 1.2 * frail + 0.03 * (notes["age"] - 63), 0.7), 1, 8)
    kind = rng.choice(3, n, p=[0.55, 0.25, 0.2])
    gcs = _chart(15 - rng.gamma(0.7, 2.2 * np.exp(0.5 * ill)), 3, 15)
    weekend = rng.random(n) < 2 / 7
    odds = (
        0.4
        - 0.25 * (frailty - 4)
        - 0.05 * (notes["apache_ii"] - 18)
        - 1.0 * (gcs < 12)
        + 0.8 * (kind == 1)
        - 0.7 * weekend
        - 0.15 * earlier
    )
    treated = _follows(rng, odds, care)
    days = np.exp(
        2.1
        + 0.25 * ill
        + 0.25 * frail
        + 0.03 * (15 - gcs)
        + np.array([0, -0.3, 0.25])[kind]
        + 0.06 * weekend
        - treated * (0.12 + 0.08 * (frailty >= 5))
    )
    columns = {"subject_id": 10_001 + who} | notes
    columns |= {
        "previous_admissions": earlier,
        "clinical_frailty_scale": frailty,
        "admission_type": _words(kind, "medical", "elective surgery", "emergency surgery"),
        "gcs": gcs,
        "albumin_g_l": np.where(
            rng.random(n) < expit(0.4 + 0.5 * frail),
            _chart(rng.normal(31 - 2 * frail - 2 * ill, 4), 10, 52),
            np.nan,
        ),
        "weekend": weekend.astype(int),
        "mobilisation": _words(treated, "late", "early"),
    }
    return _once(columns, 1 + days, (1 + days * rng.lognormal(-0.18, 0.6, n)).round(1))


def early_mobility(seed: int) -> World:
    """Getting up early shortens a skewed hospital stay, and the frail are admitted repeatedly."""
    return _world(
        _mobility,
        seed,
        2200,
        ("policy", "nudge"),
        columns={"patient": "subject_id"},
        actions=["mobilisation"],
        always="early",
        outcome="hospital_days",
        better="lower",
    )


def _antibiotics(rng, n, care):
    sites = np.random.default_rng(11)
    share, habit, rival = sites.dirichlet(np.full(18, 4)), *sites.normal(size=(2, 18))
    hazard = 0.3 * habit + sites.normal(0, 0.2, 18)
    ill, notes = _admit(rng, n)
    site = rng.choice(18, n, p=share)
    day = rng.integers(0, 1826, n)
    era, winter = day / 913 - 1, np.cos(2 * np.pi * (day - 15) / 365.25)
    resistant = rng.random(n) < expit(-2 + 0.3 * habit[site])
    origin = rng.choice(3, n, p=[0.55, 0.33, 0.12])
    creatinine = _chart(rng.lognormal(4.6 + 0.3 * ill, 0.45), 25, 1100)
    broad = 0.04 * (notes["apache_ii"] - 20) + 0.6 * (origin > 0)
    scores = np.column_stack(
        [
            np.zeros(n),
            0.2 + 0.6 * broad + 0.4 * rival[site] - 0.6 * (creatinine > 180),
            -0.1 + broad + 0.55 * habit[site] - 0.55 * era + resistant,
        ]
    )
    meropenem = _follows(rng, scores[:, 2] - np.logaddexp(0, scores[:, 1]), care)
    drug = np.where(meropenem, 2, rng.random(n) < expit(scores[:, 1]))
    risk = expit(
        -1.6
        + 0.8 * ill
        + 0.03 * (notes["age"] - 63)
        + 0.1 * (notes["charlson"] - 2)
        + hazard[site]
        - 0.35 * era
        + 0.15 * winter
        + 0.5 * resistant
        + 0.4 * (origin > 0)
    )
    columns = {
        "hospital": _words(site, *(f"Hospital {letter}" for letter in "ABCDEFGHIJKLMNOPQR")),
        "admission_date": np.datetime64("2015-01-01", "ns") + day * np.timedelta64(1, "D"),
        **notes,
        "admitted_from": _words(origin, "emergency department", "ward", "nursing home"),
        "previous_esbl": _words(resistant, "no", "yes"),
        "creatinine_umol_l": creatinine,
        "white_cells": _chart(rng.lognormal(2.5 + 0.1 * ill, 0.5), 0.2, 80, 1),
        "temperature_c": _chart(rng.normal(38, 1, n), 33, 41.5, 1),
        "antibiotic": _words(drug, "ceftriaxone", "piperacillin-tazobactam", "meropenem"),
    }
    return _once(columns, risk, _words(rng.random(n) < risk, "Alive", "Dead"))


def antibiotic_registry(seed: int) -> World:
    """Three antibiotics work equally well, but the worse hospitals and years favour meropenem."""
    return _world(
        _antibiotics,
        seed,
        3000,
        ("policy", "nudge"),
        actions=["antibiotic"],
        always="meropenem",
        outcome="discharge_status",
        better="Alive",
    )


def _volumes(rng, n, care):
    ill, notes = _admit(rng, n)
    height = _chart(rng.normal(162 + 14 * (notes["sex"] == "M"), 7), 140, 205)
    lung = 0.6 * ill + rng.normal(0, 0.8, n)
    pf = _chart(rng.lognormal(5.2 - 0.35 * lung, 0.2), 45, 500)
    compliance = _chart(rng.lognormal(3.6 - 0.25 * lung + 0.01 * (height - 170), 0.2), 10, 100)
    ph = _chart(rng.normal(7.35 - 0.05 * ill, 0.06), 6.85, 7.6, 2)
    centre = (
        7.2
        - 0.035 * (height - 170)
        + 0.7 * np.log(pf / 180)
        + 0.6 * np.log(compliance / 37)
        + 0.4 * (ph < 7.25)
    )
    volume = (centre * rng.lognormal(0, np.where(pf < 150, 0.11, 0.14))).round(2)
    if care == "policy":
        volume = np.where(volume >= 6.5, volume - 0.5, volume)
    strain = np.logaddexp(0, 2 * (volume - 6)) / 2 * np.sqrt(37 / compliance)
    risk = expit(-1.6 + 0.55 * ill + 0.45 * lung + 0.025 * (notes["age"] - 63) + 0.25 * strain)
    free = expit(0.95 - 0.4 * lung - 0.15 * ill - 0.13 * strain)
    days = rng.binomial(28, rng.beta(5 * free, 5 * (1 - free))) * (rng.random(n) >= risk)
    columns = notes | {
        "height_cm": height,
        "pf_ratio": pf,
        "compliance_ml_cmh2o": compliance,
        "ph": ph,
        "paco2_mmhg": _chart(rng.normal(43 - 60 * (ph - 7.35) + 2 * lung, 6), 18, 110),
        "tidal_volume_ml_kg": volume,
    }
    return _once(columns, 28 * free * (1 - risk), days)


def tidal_volume(seed: int) -> World:
    """A slightly smaller breath adds ventilator-free days, though the best lungs get the largest."""
    return _world(
        _volumes,
        seed,
        2500,
        ("policy",),
        columns={"action": "tidal_volume_ml_kg"},
        continuous=True,
        modify=vb.Modify(shift=-0.5, when="action >= 6.5"),
        outcome="ventilator_free_days",
        better="higher",
    )


def _transfusions(rng, n, care):
    ill, notes = _admit(rng, n)
    cardiac = rng.random(n) < expit(-1.2 + 0.04 * (notes["age"] - 63))
    blood, oozing = rng.normal(9 - 0.35 * ill, 1), rng.gamma(2, 0.13, n)
    here, alive, surviving = np.ones(n, bool), np.ones(n, bool), np.ones(n)
    steps, present, units = [], [], np.zeros(n)
    for day in range(1, 5):
        hb = _chart(rng.normal(blood, 0.3), 4, 15, 1)
        sofa = _chart(rng.normal(7 + 2.6 * ill, 1.2), 0, 22)
        odds = 1.4 + 1.8 * np.tanh((hb - 8 - 0.6 * cardiac) / 1.5) - 0.09 * (sofa - 7)
        given = ~_follows(rng, odds, care)
        steps.append(
            {"icu_day": day}
            | notes
            | {
                "ischaemic_heart_disease": cardiac.astype(int),
                "haemoglobin_g_dl": hb,
                "sofa": sofa,
                "heart_rate": _chart(rng.normal(92 + 7 * ill - 3 * (blood - 9), 12), 40, 180),
                "red_cells": _words(given, "withheld", "transfused"),
            }
        )
        present.append(here & alive)
        units += given & here
        blood = blood + here * (1.1 * given - oozing - 0.1 * ill + rng.normal(0, 0.3, n))
        anaemia = np.maximum(8.3 - blood, 0) * (1 + cardiac)
        ill = np.where(here, rng.normal(0.85 * ill - 0.12 + 0.1 * anaemia, 0.4), ill)
        hazard = here * expit(-4.3 + 0.9 * ill + 0.15 * anaemia)
        surviving *= 1 - hazard
        alive = alive & (rng.random(n) >= hazard)
        here = here & (rng.random(n) >= expit(-2 - ill))
    late = expit(-1.8 + 0.8 * ill + 0.03 * (notes["age"] - 63) + 0.12 * anaemia + 0.08 * units)
    died = ~alive | (rng.random(n) < late)
    return Cohort(steps, present, 1 - surviving * (1 - late), died.astype(int))


def withheld_transfusion(seed: int) -> World:
    """Withholding blood for four days does harm, as each day's anaemia feeds the next day's."""
    return _world(
        _transfusions,
        seed,
        3000,
        ("policy", "nudge"),
        columns=dict(DAILY),
        actions=["red_cells"],
        always="withheld",
        outcome="hospital_death",
        better="lower",
    )


def _sedation(rng, n, care):
    ill, notes = _admit(rng, n)
    alcohol = rng.random(n) < 0.15
    brain = rng.normal(0.02 * (notes["age"] - 63) + 0.5 * alcohol)
    here, paused, before = np.ones(n, bool), np.zeros(n, bool), np.zeros(n)
    steps, present, burden = [], [], np.zeros(n)
    for day in range(1, 13):
        noise = rng.standard_normal((4, n))
        rass = _chart(-2.4 - 0.6 * ill + 0.5 * brain + 1.1 * paused + 0.9 * noise[0], -5, 3)
        fio2 = 5 * _chart(9 * np.exp(0.25 * ill + 0.15 * noise[1]), 5, 20)
        sofa = _chart(7 + 2.6 * ill + 1.2 * noise[2], 0, 22)
        odds = (
            -0.1
            - 0.025 * (fio2 - 45)
            - 0.08 * (sofa - 7)
            - 0.9 * (rass >= 0)
            - 0.4 * (before >= 1)
            - 0.5 * alcohol
            + 0.7 * paused
        )
        paused, before = _follows(rng, odds, care), rass
        steps.append(
            {"icu_day": day}
            | notes
            | {
                "alcohol_misuse": alcohol.astype(int),
                "rass": rass,
                "fio2_percent": fio2,
                "sofa": sofa,
                "sedation_hold": paused,
            }
        )
        present.append(here)
        burden += here * np.maximum(ill + 0.5, 0)
        ill = 0.88 * ill - 0.08 + 0.4 * noise[3]
        here = here & (rng.random(n) >= expit(-1.7 - 0.9 * ill + 0.05 * day))
    score = 25.5 - 1.5 * brain - 2 * np.log1p(burden)
    chance = expit((score - 18) / 4.5)
    return Cohort(steps, present, 30 * chance, rng.binomial(30, chance))


def sedation_holds(seed: int) -> World:
    """Over stays of up to twelve days, sedation holds rouse patients but leave cognition alone."""
    table, keywords, truths = _world(
        _sedation,
        seed,
        2400,
        ("nudge",),
        columns=dict(DAILY),
        actions=["sedation_hold"],
        always="held",
        outcome="moca_score",
        better="higher",
    )
    table["sedation_hold"] = _words(table["sedation_hold"], "continued", "held")
    return table, keywords, truths


def _fluids(rng, n, care):
    ill, notes = _admit(rng, n)
    heart = rng.random(n) < 0.2
    district = rng.random(n) < 0.35
    dry, litres = rng.normal(0.4 + 0.3 * ill, 0.8), np.zeros(n)
    steps, present, here = [], [], np.ones(n, bool)
    for hour in range(0, 24, 6):
        pressure = _chart(rng.normal(71 - 4 * ill - 5 * dry, 5), 35, 120)
        lactate = _chart(rng.lognormal(0.7 + 0.35 * ill + 0.15 * dry, 0.25), 0.4, 20, 1)
        urine = _chart(rng.lognormal(-0.4 - 0.3 * ill - 0.35 * dry, 0.4), 0, 5, 2)
        wish = (
            0.6 * np.tanh((67 - pressure) / 8)
            + 0.3 * np.log(lactate / 2)
            + 0.2 * (urine < 0.5)
            - 0.35 * heart
            - 0.1 * litres
        )
        level = _draw(rng, softmax([0, -0.4, -0.2, -0.9] + wish[:, None] * np.arange(4), axis=1))
        bolus = np.array([0, 250, 500, 1000])[level]
        if care == "policy":
            bolus = np.where(lactate < 4, np.minimum(bolus, 500), bolus)
        leaving = -3.7 + 1.2 * district + 0.7 * np.log(lactate / 2) + 0.4 * (bolus == 1000)
        lost = rng.random(n) < expit(leaving)
        steps.append(
            {"hour": hour}
            | notes
            | {
                "hospital_type": _words(district, "tertiary", "district"),
                "heart_failure": heart.astype(int),
                "map_mmhg": pressure,
                "lactate": lactate,
                "urine_ml_kg_h": urine,
                "fluid_so_far_l": litres,
                "bolus_ml": bolus,
                "transferred": lost,
            }
        )
        present.append(here)
        here = here & ~lost
        litres = litres + bolus / 1000
        dry = rng.normal(0.85 * dry - 0.6 * bolus / 1000 + 0.1 * ill, 0.3)
        ill = rng.normal(0.9 * ill + 0.1 * np.maximum(dry, 0) - 0.08, 0.3)
    overload = np.logaddexp(0, 2 * (litres - 1.2)) / 2 * (1 + 0.7 * heart)
    risk = expit(-1.6 + 0.8 * ill + 0.025 * (notes["age"] - 63) + 0.3 * heart + 0.6 * overload)
    return Cohort(steps, present, risk, np.where(here, rng.random(n) < risk, np.nan))


def capped_boluses(seed: int) -> World:
    """Capping boluses when lactate is under 4 averts overload, and the sickest are often lost."""
    return _world(
        _fluids,
        seed,
        3000,
        ("policy",),
        columns={"episode": "stay_id", "step": "hour"},
        actions=["bolus_ml"],
        modify=vb.Modify(cap=500, when="lactate < 4"),
        censored="transferred",
        outcome="died_90d",
        better="lower",
    )


def _oxygen(rng, n, care):
    ill, notes = _admit(rng, n)
    cause = rng.choice(3, n, p=[0.5, 0.3, 0.2])
    minutes = rng.integers(0, 2 * 365 * 1440, n)
    gap, lower, exposure = np.full(n, 6.0), np.zeros(n, bool), np.zeros(n)
    steps, present, here = [], [], np.ones(n, bool)
    for _ in range(3):
        pao2 = _chart(rng.lognormal(4.55 - 0.15 * ill - 0.15 * lower, 0.2), 40, 400)
        paco2 = _chart(rng.normal(41 + 2 * ill + 14 * (cause == 1), 6), 20, 110)
        lactate = _chart(rng.lognormal(0.5 + 0.4 * ill, 0.35), 0.3, 20, 1)
        drawn = rng.random(n) < expit(0.3 + ill)
        odds = (
            0.2
            + 1.2 * np.log(pao2 / 90)
            + 0.7 * (paco2 > 50)
            + 0.6 * np.log(gap / 6)
            - 0.6 * (drawn & (lactate > 2))
            + 0.8 * lower
        )
        lower = _follows(rng, odds, care)
        steps.append(
            {"charttime": np.datetime64("2018-01-01", "ns") + minutes * np.timedelta64(1, "m")}
            | notes
            | {
                "diagnosis": _words(cause, "pneumonia", "COPD", "cardiac arrest"),
                "pao2_mmhg": pao2,
                "paco2_mmhg": paco2,
                "lactate_mmol_l": np.where(drawn, lactate, np.nan),
                "oxygen_target": _words(lower, "liberal", "conservative"),
            }
        )
        present.append(here)
        exposure += here & ~lower
        ill = np.where(here, rng.normal(0.85 * ill, 0.5), ill)
        wait = _chart(rng.lognormal(np.log(360) - 0.5 * ill, 0.35), 30, 1440).astype(int)
        minutes, gap = minutes + wait, wait / 60
        here = here & (rng.random(n) >= expit(-2.4 - 0.7 * ill))
    risk = expit(
        -1.3
        + 0.9 * ill
        + 0.03 * (notes["age"] - 63)
        + np.array([0, -0.4, 0.8])[cause]
        + np.array([0.05, 0.4, 0.25])[cause] * exposure
    )
    return Cohort(steps, present, 1 - risk, (rng.random(n) >= risk).astype(int))


def oxygen_targets(seed: int) -> World:
    """A lower oxygen target helps some diagnoses, and is set at gases that come faster if ill."""
    return _world(
        _oxygen,
        seed,
        3000,
        ("policy", "nudge"),
        columns={"episode": "stay_id", "step": "charttime"},
        actions=["oxygen_target"],
        always="conservative",
        outcome="survived",
        better="higher",
        by=["diagnosis"],
    )


def _dialysis(rng, n, care):
    ill, notes = _admit(rng, n)
    baseline = _chart(rng.lognormal(0.04 * notes["charlson"] - 0.1, 0.3), 0.4, 4, 2)
    kidney = 0.5 * ill + rng.normal(0, 0.85, n)
    here, alive, surviving = np.ones(n, bool), np.ones(n, bool), np.ones(n)
    steps, present, started, cleared = [], [], np.zeros(n, bool), np.zeros(n)
    for day in range(1, 6):
        noise = rng.standard_normal((6, n))
        load = kidney - cleared
        creatinine = _chart(baseline * np.exp(0.95 + 0.3 * load + 0.1 * noise[0]), 0.4, 15, 2)
        potassium = _chart(4.6 + 0.4 * load + 0.4 * noise[1], 2.6, 8, 1)
        urine = 10 * _chart(np.exp(4.2 - 0.7 * kidney + 0.4 * noise[2]), 0, 500)
        sofa = _chart(9 + 2.5 * ill + 1.2 * noise[3], 1, 23)
        odds = (
            2.9
            - 0.8 * np.log(creatinine / baseline / 2.5)
            - 0.9 * (potassium > 5.5)
            - 0.8 * (urine < 400)
            - 0.08 * (sofa - 9)
        )
        started = started | ~_follows(rng, odds, care)
        hazard = here * expit(-4.1 + 0.9 * ill + 0.25 * kidney)
        surviving *= 1 - hazard
        steps.append(
            {"icu_day": day}
            | notes
            | {
                "baseline_creatinine_mg_dl": baseline,
                "creatinine_mg_dl": creatinine,
                "potassium_mmol_l": potassium,
                "urine_ml_24h": urine,
                "sofa": sofa,
                "dialysis": started.astype(int),
            }
        )
        present.append(here & alive)
        alive = alive & (rng.random(n) >= hazard)
        cleared = 0.5 * cleared + 0.8 * started
        kidney = np.where(here, 0.9 * kidney + 0.15 * ill - 0.05 + 0.35 * noise[4], kidney)
        ill = np.where(here, 0.88 * ill - 0.08 + 0.4 * noise[5], ill)
        here = here & (rng.random(n) >= expit(-2.5 - 0.6 * ill - 0.6 * kidney))
    late = expit(-1.1 + 0.75 * ill + 0.45 * kidney + 0.03 * (notes["age"] - 63))
    died = ~alive | (rng.random(n) < late)
    return Cohort(steps, present, 1 - surviving * (1 - late), died.astype(int))


def deferred_dialysis(seed: int) -> World:
    """Dialysis, once started, goes on and mends the blood tests without changing who survives."""
    return _world(
        _dialysis,
        seed,
        2500,
        ("policy", "nudge"),
        columns=dict(DAILY),
        actions=["dialysis"],
        always=0,
        outcome="died_60d",
        better="lower",
    )


WORLDS: dict[str, Callable[[int], World]] = {
    world.__name__: world
    for world in (
        septic_steroids,
        ulcer_prophylaxis,
        early_mobility,
        antibiotic_registry,
        tidal_volume,
        withheld_transfusion,
        sedation_holds,
        capped_boluses,
        oxygen_targets,
        deferred_dialysis,
    )
}
