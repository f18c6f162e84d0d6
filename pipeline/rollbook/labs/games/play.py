"""Follow a game's rules through one player's rolls, game after game."""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import lcm

import numpy as np
from numpy.typing import NDArray

from rollbook.labs.games.game import Game, Step
from rollbook.labs.games.solver import moves_of


@dataclass(frozen=True, eq=False)
class Move:
    """A state, a total rolled in it, and what that does."""

    state: Hashable
    total: int
    step: Step


@dataclass(frozen=True, eq=False)
class Play:
    """Rolls as moves. They are held as positions in `moves`, so that a million rolls stay small and quick."""

    moves: tuple[Move, ...]
    made: NDArray[np.intp]  # one for each roll
    ends: NDArray[np.intp]  # the number of rolls made when each game finished

    @property
    def finished_rolls(self) -> int:
        return int(self.ends[-1]) if len(self.ends) else 0

    def times(self, rolls: int | None = None) -> dict[Move, int]:
        """How often each move was made, in all the rolls or in the first few."""
        positions, times = np.unique(self.made[:rolls], return_counts=True)
        return {self.moves[position]: n for position, n in zip(positions.tolist(), times.tolist(), strict=True)}

    def net(self) -> Fraction:
        """The money gained in finished games."""
        # Adding whole numbers is many times quicker than adding fractions.
        paid = [(move.step.payout, n) for move, n in self.times(self.finished_rolls).items()]
        common = lcm(*(payout.denominator for payout, _ in paid))
        return Fraction(sum(n * payout.numerator * common // payout.denominator for payout, n in paid), common)

    def scores(self) -> NDArray[np.int64]:
        """The score of each finished game."""
        so_far = np.cumsum(np.array([move.step.score for move in self.moves], dtype=np.int64)[self.made])
        return np.diff(so_far[self.ends - 1], prepend=0)

    def game(self, index: int) -> list[Move]:
        start = self.ends[index - 1] if index else 0
        return [self.moves[made] for made in self.made[start : self.ends[index]]]


def play(game: Game, totals: NDArray[np.int32]) -> Play:
    moves, following = _table(game)
    made, first_of_state = [], 0
    for offset in np.searchsorted(game.dice.distribution.totals, totals).tolist():
        made.append(first_of_state + offset)
        first_of_state = following[first_of_state + offset]
    positions = np.array(made, dtype=np.intp)
    is_last = np.array([move.step.state is None for move in moves])
    return Play(moves, positions, np.flatnonzero(is_last[positions]) + 1)


@lru_cache(maxsize=32)
def _table(game: Game) -> tuple[tuple[Move, ...], list[int]]:
    """Every move, state by state, and for each the position of the next state's first move."""
    totals = game.dice.distribution.totals
    firsts = {state: index * len(totals) for index, state in enumerate(moves_of(game))}
    moves = tuple(Move(state, total, game.step(state, total)) for state in firsts for total in totals)
    return moves, [firsts[game.start if move.step.state is None else move.step.state] for move in moves]
