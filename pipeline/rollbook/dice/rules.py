"""The rules that score a throw. A class here is all that a new rule needs: the notation finds it by its `rule`."""

from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import dataclass
from functools import reduce
from itertools import groupby
from math import prod
from operator import mul
from typing import TYPE_CHECKING, ClassVar, Literal

from rollbook.dice.die import COLOURS, Die
from rollbook.dice.formula import Faces, Formula
from rollbook.distribution import Distribution, certain
from rollbook.words import capital, joined, numeral, spelt

if TYPE_CHECKING:
    import icepool

MOST_KEPT_SIDES = 600  # dice kept times their sides
MOST_COMPARED = 10  # dice, where their faces are compared or multiplied

Written = Literal["prefix", "suffix", "otherwise"]
Working = Literal["last-die", "choose", "best-die", "orders"]


@dataclass(frozen=True)
class Rule(ABC):
    """Some dice, and how their faces make a whole number.

    A "prefix" rule takes all the dice of a throw, as in `diff:2d6`. A "suffix" rule takes dice of one kind and a
    `limit`, as in `4d6kh3`, and its score may be added to others.
    """

    dice: tuple[Die, ...]
    limit: int = 0
    negative: bool = False  # its score is taken away

    rule: ClassVar[str]
    written: ClassVar[Written] = "prefix"
    noun: ClassVar[str] = "total"
    fewest: ClassVar[int] = 1

    @abstractmethod
    def formula(self, faces: Faces) -> Formula: ...

    @abstractmethod
    def distribution(self) -> Distribution: ...

    @abstractmethod
    def describe(self) -> str:
        """How the faces make the score: `the highest three faces added up`."""

    def __str__(self) -> str:
        thrown = "+".join(die.several(count) for die, count in self.kinds)
        return f"{self.rule}:{thrown}" if self.written == "prefix" else f"{thrown}{self.rule}{self.limit}"

    def check(self) -> None:
        """Raises ValueError, quickly, unless the distribution can be worked out."""
        if not self.fewest <= self.count <= MOST_COMPARED:
            raise ValueError(f"{self.rule} takes from {self.fewest} to {MOST_COMPARED} dice")
        if sum(len(die.faces) for die in self.dice) > MOST_KEPT_SIDES:
            raise ValueError(f"the dice for {self.rule} can have at most {MOST_KEPT_SIDES} sides in all")

    @property
    def spread(self) -> int:
        """No less than the highest score minus the lowest."""
        return max(die.faces[-1] for die in self.dice) - min(die.faces[0] for die in self.dice)

    @property
    def word(self) -> str:
        """What a score is called."""
        return self.noun

    @property
    def title(self) -> str:
        """Empty if the notation names the throw well enough."""
        return ""

    @property
    def instruction(self) -> str:
        """Empty unless the student must be told which dice to take."""
        return ""

    @property
    def materials(self) -> list[str]:
        return [die.describe(count) for die, count in self.kinds]

    @property
    def names(self) -> dict[int, tuple[str, str]]:
        """For scores that are no numbers: each one's key and label."""
        return {}

    @property
    def divisor(self) -> int:
        """A score is shown divided by this."""
        return 1

    @property
    def working(self) -> Working:
        """How a textbook counts the ways to one score."""
        return "orders"

    @property
    def each_adds(self) -> str | None:
        """If each die adds a part of its own to the score, any words needed to say what. Otherwise None."""
        return None

    @property
    def count(self) -> int:
        return len(self.dice)

    @property
    def kinds(self) -> list[tuple[Die, int]]:
        return [(die, len(list(alike))) for die, alike in groupby(self.dice)]

    @property
    def faces(self) -> tuple[int, ...]:
        return self.dice[0].faces

    @property
    def die(self) -> str:
        return str(self.dice[0])

    def _ice(self) -> "list[icepool.Die[int]]":
        import icepool

        return [icepool.Die(die.faces) for die in self.dice]

    def _pool(self) -> "icepool.Pool[int]":
        import icepool

        return icepool.Pool(self._ice())

    def _from(self, scores: "icepool.Die[int]") -> Distribution:
        """icepool may cancel a common factor, but a report counts every equally likely roll."""
        scale = prod(len(die.faces) for die in self.dice) // scores.denominator()
        return Distribution.of({score: ways * scale for score, ways in scores.items()})


class Sum(Rule):
    rule = "sum"
    written: ClassVar[Written] = "otherwise"

    def __str__(self) -> str:
        return self.dice[0].several(self.count)

    def formula(self, faces: Faces) -> Formula:
        return ("SUM", faces)

    def distribution(self) -> Distribution:
        return sum((Distribution.of(Counter(die.faces)) for die in self.dice), certain(0))

    def describe(self) -> str:
        return "the face that comes up" if self.count == 1 else "the faces added up"

    def check(self) -> None:
        pass

    @property
    def spread(self) -> int:
        return sum(die.faces[-1] - die.faces[0] for die in self.dice)

    @property
    def word(self) -> str:
        return "face" if self.count == 1 else "sum"

    @property
    def working(self) -> Working:
        return "last-die"

    @property
    def each_adds(self) -> str | None:
        return ""


class Mean(Sum):
    """Stored as the sum, which is a whole number."""

    rule, written = "mean", "prefix"
    __str__ = Rule.__str__

    def describe(self) -> str:
        return super().describe() + (f" and divided by {self.count}" if self.count > 1 else "")

    @property
    def word(self) -> str:
        return "mean"

    @property
    def title(self) -> str:
        return f"Mean of {self.count} {self.dice[0].noun(self.count)}"

    @property
    def divisor(self) -> int:
        return self.count


class Side(Sum):
    """One coin or spinner."""

    rule = "side"

    def describe(self) -> str:
        return f"the {self.word} that it lands on"

    @property
    def word(self) -> str:
        die = self.dice[0]
        return "side" if die.kind == "coin" else "colour" if set(die.names) <= set(COLOURS) else "sector"

    @property
    def names(self) -> dict[int, tuple[str, str]]:
        return {face: (name, capital(name)) for face, name in enumerate(self.dice[0].names, 1)}


class KeepHighest(Rule):
    rule, written = "kh", "suffix"
    end: ClassVar[str] = "highest"

    def formula(self, faces: Faces) -> Formula:
        return (self.end.upper(), faces, self.limit)

    def distribution(self) -> Distribution:
        return self._from(getattr(self._ice()[0], self.end)(self.count, self.limit))

    def describe(self) -> str:
        return f"the {self.end} face" if self.limit == 1 else f"the {self.end} {spelt(self.limit)} faces added up"

    def check(self) -> None:
        if not 1 <= self.limit <= self.count:
            raise ValueError(f"the number kept must be from 1 to {self.count}")
        if self.limit > 1 and self.limit * len(self.faces) > MOST_KEPT_SIDES:
            raise ValueError(f"the dice kept can have at most {MOST_KEPT_SIDES} sides in all")

    @property
    def spread(self) -> int:
        return self.limit * super().spread

    @property
    def working(self) -> Working:
        return "best-die" if self.limit == 1 else "orders"


class KeepLowest(KeepHighest):
    rule, end = "kl", "lowest"


class AtLeast(Rule):
    """How many dice show `limit` or more."""

    rule, written = "ge", "suffix"

    def counts(self, face: int) -> bool:
        return face >= self.limit

    @property
    def counted(self) -> str:
        return f"{numeral(self.limit)} or more"

    def formula(self, faces: Faces) -> Formula:
        return ("AT_LEAST", faces, self.limit)

    def distribution(self) -> Distribution:
        return sum([Distribution.of(Counter(int(self.counts(face)) for face in self.faces))] * self.count, certain(0))

    def describe(self) -> str:
        return f"the number of {self.dice[0].noun(2)} that show {self.counted}"

    def check(self) -> None:
        if not self.faces[0] < self.limit <= self.faces[-1]:
            raise ValueError(f"the number after ge must be from {self.faces[0] + 1} to {self.faces[-1]}")

    @property
    def spread(self) -> int:
        return self.count

    @property
    def working(self) -> Working:
        return "choose"

    @property
    def each_adds(self) -> str | None:
        return f" (1 if it shows {self.counted}, else 0)"


class Showing(AtLeast):
    """How many dice show `limit`, or how many coins show heads."""

    rule = "eq"

    def __str__(self) -> str:
        return self.dice[0].several(self.count) if self.dice[0].names else super().__str__()

    def counts(self, face: int) -> bool:
        return face == self.limit

    @property
    def counted(self) -> str:
        return self.dice[0].name(self.limit).replace("-", "−")

    def formula(self, faces: Faces) -> Formula:
        return ("SHOWING", faces, self.limit)

    def check(self) -> None:
        if self.limit not in self.faces:
            raise ValueError(f"the number after eq must be a face: {self.dice[0].possible}")

    @property
    def word(self) -> str:
        return f"number of {self.counted}{'' if self.dice[0].names else 's'}"


class Difference(Rule):
    rule, noun, fewest = "diff", "difference", 2

    def formula(self, faces: Faces) -> Formula:
        return ("-", ("HIGHEST", faces, 1), ("LOWEST", faces, 1))

    def distribution(self) -> Distribution:
        return self._from(self._pool()[-1, ..., 1].sum())

    def describe(self) -> str:
        return "the larger face minus the smaller" if self.count == 2 else "the highest face minus the lowest"


class Product(Rule):
    rule, noun, fewest = "product", "product", 2

    def formula(self, faces: Faces) -> Formula:
        return ("PRODUCT", faces)

    def distribution(self) -> Distribution:
        return self._from(reduce(mul, self._ice()))

    def describe(self) -> str:
        return "the faces multiplied together"

    @property
    def spread(self) -> int:
        furthest = prod(max(map(abs, die.faces)) for die in self.dice)
        return furthest * 2 if any(die.faces[0] < 0 for die in self.dice) else furthest


class Largest(Rule):
    rule, noun, fewest = "max", "score", 2

    def formula(self, faces: Faces) -> Formula:
        return ("HIGHEST", faces, 1)

    def distribution(self) -> Distribution:
        return self._from(self._pool().highest(1).sum())

    def describe(self) -> str:
        return "the larger face" if self.count == 2 else "the highest face"


class Smallest(Rule):
    rule, noun, fewest = "min", "score", 2

    def formula(self, faces: Faces) -> Formula:
        return ("LOWEST", faces, 1)

    def distribution(self) -> Distribution:
        return self._from(self._pool().lowest(1).sum())

    def describe(self) -> str:
        return "the smaller face" if self.count == 2 else "the lowest face"


@dataclass(frozen=True)
class Duel(Rule):
    """Two players throw a die each, and the higher face wins."""

    players: tuple[str, ...] = ()

    rule, written, noun = "duel", "otherwise", "result"

    def __str__(self) -> str:
        sides = (f"{name}={str(die).removeprefix('d:')}" for name, die in zip(self.players, self.dice, strict=True))
        return "duel:" + "/".join(sides)

    def formula(self, faces: Faces) -> Formula:
        first, second = faces.one(0), faces.one(1)
        return ("IF_MORE", first, second, 1, ("IF_MORE", second, first, 2, 3))

    def distribution(self) -> Distribution:
        first, second = self._ice()
        return self._from((first - second).map(lambda lead: 1 if lead > 0 else 2 if lead < 0 else 3, star=False))

    def describe(self) -> str:
        return f"a win for whichever of {joined(map(capital, self.players))} shows the higher face"

    @property
    def spread(self) -> int:
        return 2

    @property
    def title(self) -> str:
        return " against ".join(map(capital, self.players))

    @property
    def instruction(self) -> str:
        return f"Roll dice {joined(map(capital, self.players))}"

    @property
    def materials(self) -> list[str]:
        return [f"{die.describe(1)} for {capital(name)}" for name, die in zip(self.players, self.dice, strict=True)]

    @property
    def names(self) -> dict[int, tuple[str, str]]:
        return {place: (name, f"{capital(name)} wins") for place, name in enumerate(self.players, 1)} | {
            3: ("tie", "Tie")
        }


def rules_written(how: str, kind: type[Rule] = Rule) -> dict[str, type[Rule]]:
    found = {kind.rule: kind} if kind is not Rule and kind.written == how else {}
    for narrower in kind.__subclasses__():
        found |= rules_written(how, narrower)
    return found
