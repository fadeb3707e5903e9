"""What a clinician might remember of the chart, written by a model.

A cue turns signs (stays by steps by signs) into a number at each step, from that step and those
before. `CUES` helped to shape the sequence model. `FRESH_CUES` played no part in it.
"""

from collections.abc import Callable

import numpy as np


def _latest(happened):
    """The latest step so far at which something happened, or -1 if it never has."""
    return np.maximum.accumulate(np.where(happened, np.arange(happened.shape[1]), -1), axis=1)


def _since_settled(signs):
    """Steps since signs 0 and 1 were last both within 1 of normal, or since admission."""
    settled = (np.abs(signs[:, :, :2]) < 1).all(axis=2)
    return (np.arange(signs.shape[1]) - _latest(settled)).astype(float)


def _worst_fall(signs):
    """The deepest fall of sign 2 from any earlier value."""
    sign = signs[:, :, 2]
    return np.maximum.accumulate(np.maximum.accumulate(sign, axis=1) - sign, axis=1)


def _relapsed(signs):
    """Whether sign 1 has been high, then recovered, then been high again."""
    high, well = signs[:, :, 1] > 0.5, signs[:, :, 1] < 0
    recovered = np.logical_or.accumulate(well & np.logical_or.accumulate(high, axis=1), axis=1)
    return np.logical_or.accumulate(high & recovered, axis=1).astype(float)


def _came_first(signs):
    """1 if sign 0 passed 1 before sign 3 did, -1 if after, and 0 if together or neither has."""
    seen = np.logical_or.accumulate(signs > 1, axis=1).astype(float)
    return np.sign((seen[:, :, 0] - seen[:, :, 3]).cumsum(axis=1))


def _moved_together(signs):
    """Steps at which signs 1 and 2 moved the same way, less those at which they parted."""
    change = np.diff(signs, axis=1, prepend=signs[:, :1])
    return np.sign(change[:, :, 1] * change[:, :, 2]).cumsum(axis=1)


def _last_response(signs):
    """How sign 3 changed in the step after sign 0 was last low, or 0 if there is no such step."""
    change = np.diff(signs[:, :, 3], axis=1, prepend=signs[:, :1, 3])
    after = np.zeros(change.shape, bool)
    after[:, 1:] = signs[:, :-1, 0] < -0.5
    return np.take_along_axis(change, np.maximum(_latest(after), 0), axis=1)


CUES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "time since two signs were both normal": _since_settled,
    "the deepest fall from an earlier peak": _worst_fall,
    "a relapse after a recovery": _relapsed,
    "which of two signs went high first": _came_first,
    "how often two signs moved together": _moved_together,
    "one sign's change after another's last dip": _last_response,
}


def _longest_climb(signs):
    """The most steps in a row at which sign 3 has risen."""
    rose = np.diff(signs[:, :, 3], axis=1, prepend=signs[:, :1, 3]) > 0
    run = np.arange(signs.shape[1]) - _latest(~rose)
    return np.maximum.accumulate(run, axis=1).astype(float)


def _organs_involved(signs):
    """How many of signs 0 to 3 have been more than 1.5 from normal at some time."""
    deranged = np.abs(signs[:, :, :4]) > 1.5
    return np.logical_or.accumulate(deranged, axis=1).sum(axis=2).astype(float)


def _shifting_problem(signs):
    """How often the highest of signs 0 to 2 has been a different one from the step before."""
    worst = signs[:, :, :3].argmax(axis=2)
    return (np.diff(worst, axis=1, prepend=worst[:, :1]) != 0).cumsum(axis=1).astype(float)


def _growing_spikes(signs):
    """The latest value of sign 0 above 0.5 less the one before it, or 0 until there are two."""
    sign = signs[:, :, 0]
    last = _latest(sign > 0.5)
    before = np.full_like(last, -1)
    before[:, 1:] = last[:, :-1]
    previous = np.take_along_axis(before, np.maximum(last, 0), axis=1)
    change = np.take_along_axis(sign, last, axis=1) - np.take_along_axis(sign, previous, axis=1)
    return np.where(previous >= 0, change, 0.0)


def _open_alert(signs):
    """Whether sign 2 has passed 1 with no reassuring sign 3, below -0.5, at any later step."""
    raised, cleared = _latest(signs[:, :, 2] > 1), _latest(signs[:, :, 3] < -0.5)
    return ((raised >= 0) & (raised >= cleared)).astype(float)


def _out_of_character(signs):
    """How far sign 1 is above (+) or below (-) the range of its earlier values, or 0 within it."""
    sign = signs[:, :, 1]
    earlier = np.concatenate([sign[:, :1], sign[:, :-1]], axis=1)
    low, high = np.minimum.accumulate(earlier, axis=1), np.maximum.accumulate(earlier, axis=1)
    return sign - np.clip(sign, low, high)


CUES |= {
    "the longest unbroken climb": _longest_climb,
    "how many signs have ever been far from normal": _organs_involved,
    "how often the worst sign changed": _shifting_problem,
    "the latest spike against the one before": _growing_spikes,
    "an alert raised by one sign and not yet cleared by another": _open_alert,
    "how far a sign is outside its own earlier range": _out_of_character,
}


def _drift_since_review(signs):
    """How far sign 0 has moved since the last review, called whenever sign 3 jumped or fell."""
    jumped = np.abs(np.diff(signs[:, :, 3], axis=1, prepend=signs[:, :1, 3])) > 1.5
    review = np.maximum(_latest(jumped), 0)
    return signs[:, :, 0] - np.take_along_axis(signs[:, :, 0], review, axis=1)


def _seen_this_before(signs):
    """What sign 2 did next on the earlier occasion when signs 0 and 1 looked most like now."""
    steps = np.arange(signs.shape[1])
    unlike = ((signs[:, :, None, :2] - signs[:, None, :, :2]) ** 2).sum(axis=3)
    match = np.where(steps[None, :] < steps[:, None], unlike, np.inf).argmin(axis=2)
    return np.where(steps > 0, np.take_along_axis(signs[:, :, 2], match + 1, axis=1), 0.0)


def _unanswered_insults(signs):
    """The backlog of high readings of sign 1, each low reading paying off one if any is owed."""
    balance = np.cumsum((signs[:, :, 1] > 0.4) * 1.0 - (signs[:, :, 1] < -0.4), axis=1)
    return balance - np.minimum(np.minimum.accumulate(balance, axis=1), 0.0)


def _trusted_warning(signs):
    """Sign 2's present warning, believed as far as its earlier ones were borne out by sign 0."""
    warned = signs[:, :, 2] > 0.3
    tested = np.zeros_like(warned)
    tested[:, 1:] = warned[:, :-1]
    right = np.cumsum(tested & (signs[:, :, 0] > 0.0), axis=1)
    return warned * (right + 0.5) / (np.cumsum(tested, axis=1) + 1.0)


def _worst_confirmed(signs):
    """The worst level of sign 3 that held on a repeat reading, so lone spikes are dismissed."""
    held = np.minimum(signs[:, 1:, 3], signs[:, :-1, 3])
    worst = np.zeros(signs.shape[:2])
    worst[:, 1:] = np.maximum.accumulate(np.maximum(held, 0.0), axis=1)
    return worst


def _cascade(signs):
    """How far the stay has gone through sign 1 high, later sign 2 high, later sign 0 low."""
    reached = np.logical_or.accumulate(signs[:, :, 1] > 0.3, axis=1)
    stage = reached.astype(float)
    for event in (signs[:, :, 2] > 0.3, signs[:, :, 0] < -0.3):
        primed = np.pad(reached[:, :-1], ((0, 0), (1, 0)))
        reached = np.logical_or.accumulate(primed & event, axis=1)
        stage += reached
    return stage


CUES |= {
    "drift in one sign since another prompted a review": _drift_since_review,
    "what followed the last time the chart looked most like this": _seen_this_before,
    "backlog of bad readings not yet made up for": _unanswered_insults,
    "a warning weighed by its own track record": _trusted_warning,
    "worst level confirmed by a repeat reading": _worst_confirmed,
    "stage reached in a three-sign cascade": _cascade,
}


def _cost_of_support(signs):
    """Support goes up two notches on a bad reading, down one on a good; recall strain on it."""
    level = np.zeros(len(signs))
    out = np.zeros(signs.shape[:2])
    for step in range(signs.shape[1]):
        now = signs[:, step, 0]
        out[:, step] = level * (1 + np.maximum(signs[:, step, 3], 0))
        level = np.clip(level + 2 * (now > 0.5) - (now < 0), 0, 4)
    return out


def _unanswered_stress(signs):
    """Average shortfall of a compensating sign, over only the rounds when demand was high."""
    demand, response = signs[:, :, 1], signs[:, :, 4]
    stressed = demand > 0.3
    shortfall = np.where(stressed, demand - response, 0.0)
    return np.cumsum(shortfall, axis=1) / np.maximum(np.cumsum(stressed, axis=1), 1)


def _lab_on_the_chart(signs):
    """A lab is drawn on admission or when the bedside looks bad, and is reported a round late."""
    drawn = signs[:, :, 5] > 0.4
    drawn[:, 0] = True
    result = np.take_along_axis(signs[:, :, 2], _latest(drawn), axis=1)
    out = np.zeros(signs.shape[:2])
    out[:, 1:] = result[:, :-1]
    return out


def _seesawing(signs):
    """Lability: the size of each swing that reversed the one before, older swings fading."""
    change = np.diff(signs[:, :, 3], axis=1)
    out = np.zeros(signs.shape[:2])
    for step in range(2, signs.shape[1]):
        before, after = change[:, step - 2], change[:, step - 1]
        swing = np.minimum(np.abs(before), np.abs(after)) * (before * after < 0)
        out[:, step] = 0.75 * out[:, step - 1] + swing
    return out


def _presenting_problem(signs):
    """Anchor on the worst of three signs at admission, and track how much of it has cleared."""
    organs = signs[:, :, [0, 2, 4]]
    chief = organs[:, 0].argmax(axis=1)
    course = organs[np.arange(len(signs)), :, chief]
    recent = course.astype(float)
    recent[:, 1:] = (course[:, 1:] + course[:, :-1]) / 2
    return (course[:, :1] - recent) / (1 + np.abs(course[:, :1]))


def _kidneys_at_the_crisis(signs):
    """How the kidney sign stood at the worst moment of shock (fast pulse, low pressure) so far."""
    shock = signs[:, :, 0] - signs[:, :, 1]
    crisis = _latest(shock >= np.maximum.accumulate(shock, axis=1))
    return np.take_along_axis(signs[:, :, 5], crisis, axis=1)


def _sepsis_screen(signs):
    """Three criteria each stay ticked for two rounds; count rounds with two or more ticked."""
    met = np.stack([np.abs(signs[:, :, 2]) > 1.2, signs[:, :, 3] > 0.8, signs[:, :, 1] < -0.8], 2)
    ticked = met.copy()
    ticked[:, 1:] |= met[:, :-1]
    return np.cumsum(ticked.sum(axis=2) >= 2, axis=1).astype(float)


def _stubborn_impression(signs):
    """An impression that readily takes in agreeing news, but discounts all but glaring dissent."""
    news = (signs[:, :, 4] + signs[:, :, 5]) / np.sqrt(2)
    out = news.astype(float)
    for step in range(1, signs.shape[1]):
        held, now = out[:, step - 1], news[:, step]
        weight = np.where(held * now > 0, 0.5, np.where(np.abs(now) > 1.5, 0.9, 0.1))
        out[:, step] = held + weight * (now - held)
    return out


FRESH_CUES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "strain on support that is raised fast and weaned slowly": _cost_of_support,
    "failure to compensate when under stress": _unanswered_stress,
    "late result of a lab drawn only on concern": _lab_on_the_chart,
    "fading memory of back-and-forth swings": _seesawing,
    "how far the presenting problem has cleared": _presenting_problem,
    "one sign at the worst moment of two others": _kidneys_at_the_crisis,
    "rounds with a positive two-of-three screen": _sepsis_screen,
    "impression that resists contrary news": _stubborn_impression,
}
