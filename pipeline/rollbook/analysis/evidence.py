"""Evidence of bias that stays valid however often someone looks at it: an e-value."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, lgamma, log

import numpy as np
from numpy.typing import NDArray

from rollbook.dice.decay import Decay
from rollbook.dice.repeats import USUAL_WAITS
from rollbook.rolls import Rolls

THRESHOLD = 20  # fair dice ever reach this at most once in 20 experiments
CONCENTRATIONS = (1, 10, 100)  # times the number of totals: from expecting a gross bias to a slight one
LARGEST_LOG = 690  # keeps an e-value inside a float's range
HOW_RARE = f"Luck alone does that in at most 1 experiment in {THRESHOLD}."


@dataclass(frozen=True)
class Evidence:
    e_value: float
    threshold: int
    signal: bool  # the threshold has been reached, now or at an earlier roll
    sentence: str


def e_value(rolls: Rolls) -> float:
    """How many times better biased dice explain these rolls than fair ones."""
    if isinstance(rolls.dice, Decay):
        return decay_e_value(rolls.dice, rolls.runs)
    rolls = _binned(rolls)
    distribution, counts = rolls.dice.distribution, rolls.counts
    seen = [(distribution.ways[total] / distribution.denominator, count) for total, count in counts.items()]
    return _mixture(seen, len(distribution.totals))


def decay_e_value(dice: Decay, runs: Sequence[NDArray[np.int32]]) -> float:
    """The dice left are not independent, but each die thrown is: it is removed, or it stays."""
    stayed = sum(int(run.sum()) for run in runs)
    removed = sum(dice.start - int(run[-1]) for run in runs if len(run))
    return _mixture([(float(dice.chance), removed), (float(1 - dice.chance), stayed)], 2)


def _mixture(seen: Sequence[tuple[float, int]], outcomes: int) -> float:
    """`seen` has the chance and the count of each outcome that came up."""
    n = sum(count for _, count in seen)
    logs = [
        lgamma(strength)
        - lgamma(strength + n)
        + sum(lgamma(strength * p + count) - lgamma(strength * p) - count * log(p) for p, count in seen)
        for strength in (outcomes * factor for factor in CONCENTRATIONS)
    ]
    return sum(exp(min(each, LARGEST_LOG)) for each in logs) / len(logs)


def _binned(rolls: Rolls) -> Rolls:
    """The open last bin of waits must not move as rolls come in."""
    return rolls if rolls.dice.open_total is None else rolls.binned(USUAL_WAITS)


def highest_e_value(rolls: Rolls) -> float:
    """The highest that the e-value has been after any roll. With no order, only its present value is known."""
    if rolls.in_order is None or not rolls.n:
        return e_value(rolls)
    if isinstance(dice := rolls.dice, Decay):
        *earlier, last = rolls.runs
        return max(decay_e_value(dice, [*earlier, last[:throws]]) for throws in range(len(last) + 1))
    rolls = _binned(rolls)
    totals, distribution = np.concatenate(rolls.runs), rolls.dice.distribution
    chances = np.array([weight / distribution.denominator for weight in distribution.weights])
    chances = chances[np.searchsorted(distribution.totals, totals)]
    before, order = np.arange(len(totals)), np.argsort(totals, kind="stable")
    same_before = np.empty_like(before)
    same_before[order] = before - np.searchsorted(totals[order], totals[order])
    path = np.zeros(len(totals))
    for factor in CONCENTRATIONS:
        strength = len(distribution.totals) * factor
        steps = np.log(strength * chances + same_before) - np.log((strength + before) * chances)
        path += np.exp(np.minimum(np.cumsum(steps), LARGEST_LOG))
    return float(path.max()) / len(CONCENTRATIONS)


def evidence(rolls: Rolls, monitors: int = 1) -> Evidence:
    """`monitors` is how many sessions are watched side by side, each of which could raise a false alarm."""
    now, threshold = e_value(rolls), THRESHOLD * monitors
    signal = max(now, highest_e_value(rolls)) >= threshold
    if not signal:
        sentence = "No clear sign of bias so far, which does not show fairness."
    elif now >= threshold:
        sentence = f"These rolls are hard to explain with fair dice. {HOW_RARE}"
    else:
        sentence = f"Earlier rolls were hard to explain with fair dice. {HOW_RARE}"
    return Evidence(now, threshold, signal, sentence)
