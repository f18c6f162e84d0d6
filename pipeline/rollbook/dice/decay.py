"""A pool that shrinks: after each throw, the dice that show their highest face are removed."""

from dataclasses import dataclass
from fractions import Fraction
from math import comb, log

from rollbook.dice.die import HEADS, Die
from rollbook.dice.trial import Dice
from rollbook.distribution import Distribution

MOST_THROWS = 10_000


@dataclass(frozen=True)
class Decay(Dice):
    """A session is one run, and each total is the number of dice left after a throw.

    Those are not independent trials. `distribution` is that of the first alone, so no test of counts applies.
    """

    die: Die
    start: int

    shape = "decay"
    pools = ()
    modifier = 0

    def __str__(self) -> str:
        return f"decay:{self.die.several(self.start)}"

    @property
    def removed_face(self) -> int:
        return HEADS if self.die.names else self.die.faces[-1]

    @property
    def chance(self) -> Fraction:
        """That one die is removed at one throw."""
        return Fraction(self.die.faces.count(self.removed_face), len(self.die.faces))

    @property
    def half_life(self) -> float:
        return log(2) / -log(1 - self.chance)

    def _distribution(self) -> Distribution:
        goes, stays = self.chance.numerator, self.chance.denominator - self.chance.numerator
        return Distribution.of(
            {left: comb(self.start, left) * stays**left * goes ** (self.start - left) for left in range(self.start + 1)}
        )

    def why_not_after(self, previous: int | None, total: int) -> str | None:
        if previous == 0:
            return f"No {self.die.noun(2)} were left to throw."
        if previous is not None and total > previous:
            return f"Only {previous:,} {'was' if previous == 1 else 'were'} left before this throw, not {total:,}."
        return None

    def ends_with(self, total: int) -> bool:
        return total == 0

    @property
    def word(self) -> str:
        return f"number of {self.die.noun(2)} left"

    @property
    def trial(self) -> str:
        return "throw"

    @property
    def materials(self) -> str:
        return self.die.describe(self.start)

    @property
    def scoring(self) -> str:
        return f"the {self.word}, once those that show {self.die.name(self.removed_face)} are removed"

    @property
    def instruction(self) -> str:
        face = self.die.name(self.removed_face)
        return f"Throw all your {self.die.noun(2)}, remove those that show {face}, and count the rest"
