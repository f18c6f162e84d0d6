"""Chicago: one round for each total, which scores only if it is rolled."""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import cast

from rollbook.labs.games.game import Game, Step


@dataclass(frozen=True, kw_only=True)
class Chicago(Game):
    """The state is the round's target. Every player takes the same steps, turn about."""

    start: Hashable = 2
    per_point: Fraction = Fraction(1)
    penalty: Fraction = Fraction(3)
    players: int = 1

    rules = "chicago"

    @property
    def targets(self) -> tuple[int, ...]:
        return self.dice.distribution.totals

    def step(self, state: Hashable, total: int) -> Step:
        target = cast(int, state)
        following = None if target == self.targets[-1] else target + 1
        return Step(following, self.per_point * target, target) if total == target else Step(following, -self.penalty)
