"""Ordered rolls played as craps."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import cast

import numpy as np
from numpy.typing import NDArray

from rollbook.analysis.outcomes import Outcome, OutcomeRow, group_rows, outcome_rows
from rollbook.analysis.replay.games import MOST_SHOWN, GameReplay, replay_game
from rollbook.analysis.working import craps_points
from rollbook.labs.games.craps import Craps
from rollbook.labs.games.play import play
from rollbook.labs.games.solver import is_loss, is_win, solve, still_going

LONG_GAME = 10  # rolls; longer games share one row


@dataclass(frozen=True)
class PointRecord:
    point: int
    made: int
    missed: int
    chance: Fraction


@dataclass(frozen=True)
class CrapsGame:
    rolls: tuple[int, ...]
    won: bool


@dataclass(frozen=True)
class CrapsReplay(GameReplay):
    unfinished_point: int | None  # the point still open when the rolls ran out
    come_outs: tuple[OutcomeRow, ...]  # win, lose and point over the actual come-out rolls alone
    points: tuple[PointRecord, ...]
    lengths: tuple[OutcomeRow, ...]  # finished games of "1" to "9" rolls, and "10 or more"; empty if none finished
    mean_length: float | None
    expected_length: Fraction
    longest: int
    first_games: tuple[CrapsGame, ...]  # at most 50

    @property
    def unfinished(self) -> int:
        return int(self.leftover > 0)


def replay_craps(game: Craps, totals: NDArray[np.int32]) -> CrapsReplay:
    played = play(game, totals)
    times = list(played.times().items())
    come_outs = {move.total: count for move, count in times if move.state == game.start}
    points = tuple(
        PointRecord(
            working.point,
            made=sum(count for move, count in times if move.state == working.point and is_win(move.step)),
            missed=sum(count for move, count in times if move.state == working.point and is_loss(move.step)),
            chance=working.make,
        )
        for working in craps_points(game)
    )
    lengths = np.diff(played.ends, prepend=0)
    shown = map(played.game, range(min(len(lengths), MOST_SHOWN)))
    return CrapsReplay(
        **vars(replay_game(game, played)),
        unfinished_point=cast(int | None, played.moves[played.made[-1]].step.state),
        come_outs=group_rows(game.dice.distribution, come_outs, game.groups),
        points=points,
        lengths=_length_rows(game, lengths) if len(lengths) else (),
        mean_length=float(lengths.mean()) if len(lengths) else None,
        expected_length=solve(game).rolls,
        longest=int(lengths.max(initial=0)),
        first_games=tuple(CrapsGame(tuple(move.total for move in moves), is_win(moves[-1].step)) for moves in shown),
    )


def _length_rows(game: Craps, lengths: NDArray[np.intp]) -> tuple[OutcomeRow, ...]:
    counts, ways = np.bincount(np.minimum(lengths, LONG_GAME), minlength=LONG_GAME + 1).tolist(), _length_ways(game)
    labels = [*map(str, range(1, LONG_GAME)), f"{LONG_GAME} or more"]
    outcomes = [
        Outcome(label, label, (rolls,), ways[rolls - 1], counts[rolls]) for rolls, label in enumerate(labels, 1)
    ]
    return outcome_rows(outcomes, sum(ways), len(lengths))


@lru_cache(maxsize=4)
def _length_ways(game: Craps) -> list[int]:
    going = [still_going(game, game.start, rolls) for rolls in range(LONG_GAME)]
    chances = [before - after for before, after in zip(going, [*going[1:], Fraction(0)], strict=True)]
    denominator = lcm(*(chance.denominator for chance in chances))
    return [int(chance * denominator) for chance in chances]
