"""A lab whose events have payouts."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from rollbook.labs.games.game import Game, Step


@dataclass(frozen=True, kw_only=True)
class OneRollGame(Game):
    """Each total is in one group, and the group's payout ends the game."""

    rules = "payouts"

    @cached_property
    def payouts(self) -> Mapping[int, Fraction]:
        return {total: group.payout or Fraction(0) for group in self.groups for total in group.totals}

    def step(self, state: Hashable, total: int) -> Step:
        return Step(None, self.payouts[total])
