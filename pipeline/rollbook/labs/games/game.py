"""What a game is: dice, a start, and a step from one roll to the next."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from rollbook.labs.lab import Lab


@dataclass(frozen=True)
class Step:
    """What one roll does. `state` is None once the game is over."""

    state: Hashable
    payout: Fraction = Fraction(0)
    score: int = 0


@dataclass(frozen=True, kw_only=True)
class Game(Lab, ABC):
    """One player's game. Theory and replay both follow `step`, so they cannot disagree about the rules."""

    start: Hashable = "start"

    rules: ClassVar[str] = ""  # names this kind of game in the tables of the stages above

    @abstractmethod
    def step(self, state: Hashable, total: int) -> Step: ...

    @property
    def game(self) -> "Game":
        return self
