"""Replay across students. Their rolls are never joined into one run."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt
from statistics import fmean, stdev
from typing import Literal

from scipy.special import stdtrit

from rollbook.analysis.games import Replay
from rollbook.analysis.methods.binomial import ALPHA
from rollbook.analysis.outcomes import Interval
from rollbook.labs.games.game import Game


@dataclass(frozen=True)
class ClassReplay:
    """The mean of each student's own rate. Pooling finished games would favour short ones, and so wins."""

    measure: Literal["win-rate", "score"]  # Chicago's is the mean score
    students: int  # those with a finished game
    without_order: int  # sessions that could not be replayed
    games: int
    rates: tuple[float, ...]
    mean: float
    interval: Interval | None  # Student's t; None for one student, or if all the rates are equal
    theory: Fraction


def replay_across(game: Game, replays: Sequence[Replay | None]) -> ClassReplay | None:
    """None if no student finished a game."""
    finished = [replay for replay in replays if replay and replay.games]
    if not finished:
        return None
    rates = [replay.rate(game).value for replay in finished]
    first, mean, interval = finished[0].rate(game), fmean(rates), None
    if len(set(rates)) > 1:
        reach = float(stdtrit(len(rates) - 1, 1 - ALPHA / 2)) * stdev(rates) / sqrt(len(rates))
        interval = Interval(max(0, mean - reach), min(first.highest, mean + reach))
    return ClassReplay(
        measure=first.measure,
        students=len(finished),
        without_order=sum(replay is None for replay in replays),
        games=sum(replay.games for replay in finished),
        rates=tuple(rates),
        mean=mean,
        interval=interval,
        theory=first.theory,
    )
