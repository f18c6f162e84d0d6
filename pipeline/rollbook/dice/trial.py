"""What every trial has, whatever its shape: an exact distribution of outcomes, and names for them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from math import ceil, floor
from typing import TYPE_CHECKING, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rollbook.dice.die import Die
from rollbook.distribution import Distribution
from rollbook.words import describe_values, joined

if TYPE_CHECKING:
    from rollbook.dice.formula import Formula
    from rollbook.dice.rules import Rule

# Full-width characters from an East Asian keyboard, and typeset dashes. NFKC would also turn 1² into 12.
PLAIN_KEYS = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)} | dict.fromkeys(map(ord, "−–"), ord("-"))

Shape = Literal["throw", "wait", "bet", "race", "decay"]

_DECIMAL = re.compile(r"[+-]?\d{1,9}(?:[.,](?P<places>\d{0,20}))?", re.ASCII)


class Dice(ABC):
    """One trial. `str()` gives the notation that is stored and shown.

    An outcome is held as a whole number, its `total`. People see its `label`, and JSON and hypotheses use its `key`.
    """

    shape: ClassVar[Shape]
    pools: "tuple[Rule, ...]"  # empty unless a trial is one throw
    modifier: int

    @staticmethod
    def parse(notation: str) -> "Dice":
        from rollbook.dice.notation import parse

        return parse(notation)

    @abstractmethod
    def _distribution(self) -> Distribution: ...

    @cached_property
    def distribution(self) -> Distribution:
        return self._distribution()

    @property
    @abstractmethod
    def word(self) -> str:
        """What an outcome is called: `sum`, `number of heads`, `wait`."""

    @property
    @abstractmethod
    def trial(self) -> str:
        """What one trial is called: `roll`, `toss`, `race`."""

    @property
    @abstractmethod
    def materials(self) -> str:
        """`two six-sided dice`."""

    @property
    @abstractmethod
    def scoring(self) -> str:
        """What the outcome is: `the faces added up`."""

    @property
    @abstractmethod
    def instruction(self) -> str:
        """What a student does in one trial, with no full stop: `Roll your two dice`."""

    @property
    def words(self) -> str:
        return self.word.replace("number", "numbers", 1) if self.word.startswith("number") else f"{self.word}s"

    @property
    def typed_word(self) -> str:
        """What an outcome is called where it is typed in, as against the faces: `total`, `wait`."""
        return "total" if self.word in ("sum", "face") else self.word

    @property
    def trials(self) -> str:
        return self.trial + ("es" if self.trial.endswith("s") else "s")

    @property
    def title(self) -> str:
        """Tells this trial from the others of a lab."""
        return str(self)

    @property
    def step(self) -> "Dice | None":
        """The throw that is repeated, where a trial is several. Its rolls may be recorded in place of outcomes."""
        return None

    def outcomes_in(self, rolled: NDArray[np.integer]) -> tuple[NDArray[np.int32], int]:
        """The outcomes that these rolls of `step` give, and how many rolls are left in an unfinished trial."""
        raise NotImplementedError(f"{self} repeats no throw")

    def tested_at(self, n: int) -> "Dice":
        """This trial with the outcomes that `n` trials are counted in. It differs only if there is no highest."""
        return self

    @property
    def open_total(self) -> int | None:
        """The last total of `distribution`, if it stands for all the higher ones too."""
        return None

    @cached_property
    def thrown(self) -> tuple[Die, ...]:
        """The dice whose faces a record may hold, in the order in which it lists them."""
        return tuple(die for pool in self.pools for die in pool.dice)

    @cached_property
    def faces(self) -> tuple[tuple[int, ...], ...]:
        return tuple(die.faces for die in self.thrown)

    @property
    def count(self) -> int:
        return len(self.thrown)

    @property
    def is_plain_sum(self) -> bool:
        """Whether the outcome is the faces added up, and nothing more."""
        return False

    @property
    def total_is_face(self) -> bool:
        return False

    @property
    def formula(self) -> "Formula | None":
        """The total, from the faces."""
        return None

    def totals_of(self, faces: ArrayLike) -> NDArray[np.int64]:
        """The total of each row of faces."""
        raise NotImplementedError(f"{self} has no faces")

    def total_of(self, faces: Sequence[int]) -> int:
        return int(self.totals_of(faces)[0])

    @property
    def names(self) -> Mapping[int, tuple[str, str]]:
        """Each total's key and label. Empty if the outcomes are numbers."""
        return {}

    @property
    def divisor(self) -> int:
        return 1

    @property
    def is_whole(self) -> bool:
        """Whether each total is shown as it is held."""
        return not self.names and self.divisor == 1

    @property
    def mean(self) -> Fraction | None:
        """Of the outcomes as shown. None if they are names."""
        return None if self.names else self.distribution.mean / self.divisor

    @property
    def variance(self) -> Fraction | None:
        return None if self.names else self.distribution.variance / self.divisor**2

    @property
    def limits(self) -> tuple[int, int]:
        """The lowest and highest totals that a record may hold."""
        return self.distribution.totals[0], self.distribution.totals[-1]

    def gives(self, total: int) -> bool:
        return total in self.distribution.ways

    def why_not_after(self, previous: int | None, total: int) -> str | None:
        """What is wrong, if `total` cannot follow `previous` in one run."""
        return None

    def ends_with(self, total: int) -> bool:
        """Whether nothing can follow this total."""
        return False

    def value(self, total: int) -> int | float | str:
        """For a table's cell: a number where the outcome is one. Two places tell any two means apart."""
        if self.names:
            return self.names[total][1]
        return round(total / self.divisor, 2) if total % self.divisor else total // self.divisor

    def label(self, total: int) -> str:
        """`7`, `3.4`, `Red`, `A wins`."""
        return str(self.value(total))

    def key(self, total: int) -> str:
        """`7`, `3.4`, `red`, `a`."""
        return self.names[total][0] if self.names else self.label(total)

    @property
    def possible(self) -> str:
        """The outcomes in a few words, for a message."""
        totals = self.distribution.totals
        if self.names:
            return joined(map(self.key, totals), "or")
        if self.is_whole:
            return describe_values(totals)
        return ", ".join([*map(self.key, totals[:3]), *(["...", self.key(totals[-1])] if len(totals) > 3 else [])])

    def why_impossible(self, shown: object) -> str:
        return f"{shown} is not a possible {self.typed_word} of {self}, which gives {self.possible}."

    def total_named(self, text: str) -> int | None:
        """The one possible total that this key, label, start of a name or rounded mean stands for."""
        typed = " ".join(text.translate(PLAIN_KEYS).casefold().split())
        if self.names:
            spellings = {total: [each.casefold() for each in self.names[total]] for total in self.distribution.totals}
            found = [total for total, names in spellings.items() if typed in names] or [
                total for total, (key, _) in spellings.items() if typed and key.startswith(typed)
            ]
            return found[0] if len(found) == 1 else None
        if not (number := _DECIMAL.fullmatch(typed)) or (self.is_whole and re.search(r",\d{3}$", typed)):
            return None
        total = Fraction(typed.replace(",", ".")) * self.divisor
        if total.denominator > 1:
            # A spreadsheet's 3.3333333333333335 is right to about 15 places.
            slack = Fraction(self.divisor, 2 * 10 ** min(len(number["places"]), 12))
            found = list(range(ceil(total - slack), floor(total + slack) + 1))
            return found[0] if len(found) == 1 and self.gives(found[0]) else None
        return int(total) if self.gives(int(total)) else None
