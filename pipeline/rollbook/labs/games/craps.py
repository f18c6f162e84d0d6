"""Street craps, from the shooter's side, for a stake of 1."""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction

from rollbook.labs.games.game import Game, Step
from rollbook.labs.lab import Group

WIN = Group("win", "Win", (7, 11), Fraction(1))
LOSE = Group("lose", "Craps", (2, 3, 12), Fraction(-1))
POINT = Group("point", "Point", (4, 5, 6, 8, 9, 10))
SEVEN_OUT = 7

WON = Step(None, Fraction(1))
LOST = Step(None, Fraction(-1))


@dataclass(frozen=True, kw_only=True)
class Craps(Game):
    """The state is the start until a point is set, and then that point."""

    groups: tuple[Group, ...] = (WIN, LOSE, POINT)

    rules = "craps"

    def step(self, state: Hashable, total: int) -> Step:
        if state == self.start:
            return WON if total in WIN.totals else LOST if total in LOSE.totals else Step(total)
        return WON if total == state else LOST if total == SEVEN_OUT else Step(state)
