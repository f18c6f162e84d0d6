"""Exact theory for a trial or a lab."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate, combinations, product
from math import ceil, log, prod, sqrt
from typing import TYPE_CHECKING, Any, cast

from rollbook.analysis.frames import frame
from rollbook.analysis.games import Working, methods_of
from rollbook.analysis.methods.telling import trials_apart, trials_from_even
from rollbook.analysis.records import exact
from rollbook.analysis.working import ChicagoWorking, CrapsWorking, Event, event_of, game_facts
from rollbook.dice import Dice
from rollbook.dice.decay import Decay
from rollbook.dice.repeats import Wait
from rollbook.distribution import Distribution
from rollbook.labs.games.game import Game
from rollbook.labs.games.solver import Solution, solve
from rollbook.labs.lab import USUAL_TRIALS, Lab

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_LISTED = 400  # equally likely rolls
TIE = "tie"

Facts = dict[str, Fraction | float]


@dataclass(frozen=True)
class TheoryRow:
    total: int
    ways: int
    denominator: int
    probability: Fraction
    at_least: Fraction
    at_most: Fraction
    key: str
    label: str


@dataclass(frozen=True)
class PartGap:
    """Two bets or duels of one lab, compared by the chance of each one's first side."""

    first: Dice
    second: Dice
    chances: tuple[Fraction, Fraction]
    trials: int | None  # of each, to tell them apart four times in five; None if the chances are equal

    def to_dict(self) -> dict[str, Any]:
        return {"first": str(self.first), "second": str(self.second), "trials_apart": self.trials}


@dataclass(frozen=True, repr=False)
class Theory:
    dice: Dice  # for a wait, with its open last bin
    lab: Lab | None = None
    working: Working | None = None

    @property
    def game(self) -> Game | None:
        return self.lab.game if self.lab else None

    @property
    def craps(self) -> CrapsWorking | None:
        return cast(CrapsWorking | None, self._working_named("craps"))

    @property
    def chicago(self) -> ChicagoWorking | None:
        return cast(ChicagoWorking | None, self._working_named("chicago"))

    def _working_named(self, name: str) -> Working | None:
        """Teachers' templates ask for the working by its game's name."""
        return self.working if self.game and self.game.rules == name else None

    @property
    def table(self) -> "DataFrame":
        rows = (vars(row) | {"total": self.dice.value(row.total)} for row in self.rows)
        return frame(rows, ["total", "ways", "probability", "at_least", "at_most"])

    @property
    def facts(self) -> Facts:
        facts: Facts = (
            {} if self.mean is None or self.variance is None else {"mean": self.mean, "variance": self.variance}
        )
        if of_shape := _SHAPE_FACTS.get(self.dice.shape):
            facts |= of_shape(self.dice)
        if solution := self.solution:
            facts |= self.working.facts(solution) if self.working else game_facts(solution)
        return facts

    def to_dict(self) -> dict[str, Any]:
        shown = self._own_dict()
        if self.parts:
            shown["parts"] = [part._own_dict() for part in self.parts]
            shown["pairs"] = [gap.to_dict() for gap in self.gaps]
        return shown

    def _own_dict(self) -> dict[str, Any]:
        shown: dict[str, Any] = {
            "dice": str(self.dice),
            "lab": self.lab and self.lab.name,
            "game": self.game and self.game.name,
            "distribution": {row.key: exact(row.probability) for row in self.rows},
            "at_least": {row.key: exact(row.at_least) for row in self.rows if not self.dice.names},
            "at_most": {row.key: exact(row.at_most) for row in self.rows if not self.dice.names},
            "groups": {group.name: exact(group.probability) for group in self.groups},
            "facts": {name: exact(value) for name, value in self.facts.items()},
            "deviation": self.deviation,
        }
        if self.sides:
            shown["trials_from_even"] = self.trials_from_even
        return shown | (self.working.to_dict() if self.working else {})

    @property
    def distribution(self) -> Distribution:
        return self.dice.distribution

    @property
    def mean(self) -> Fraction | None:
        """In the units shown. None if the outcomes are names."""
        return self.dice.mean

    @property
    def variance(self) -> Fraction | None:
        return self.dice.variance

    @property
    def deviation(self) -> float | None:
        return None if self.variance is None else sqrt(self.variance)

    @property
    def likeliest(self) -> tuple[TheoryRow, ...]:
        """An open last bin is many outcomes, and so no rival."""
        single = [row for row in self.rows if row.total != self.dice.open_total]
        most = max(row.ways for row in single)
        return tuple(row for row in single if row.ways == most)

    @property
    def sides(self) -> tuple[int, ...]:
        """The two totals that contend in a bet, a duel or a toss, ties apart. Empty for any other trial."""
        names, ways = self.dice.names, self.distribution.ways
        sides = tuple(total for total, (key, _) in names.items() if key != TIE)
        return sides if len(sides) == 2 and all(side in ways for side in sides) else ()

    @property
    def trials_from_even(self) -> int | None:
        """About so many show, four times in five, that the `sides` are not even. None if they are."""
        return trials_from_even(*map(self.distribution.probability, self.sides)) if self.sides else None

    @cached_property
    def parts(self) -> tuple["Theory", ...]:
        """Empty unless the lab has several."""
        lab = self.lab
        return tuple(theory_of(lab.on(part.dice) or part.dice) for part in lab.parts) if lab else ()

    @property
    def gaps(self) -> tuple[PartGap, ...]:
        return tuple(gap_between(*pair) for pair in combinations([part for part in self.parts if part.sides], 2))

    @property
    def solution(self) -> Solution | None:
        return solve(self.game) if self.game else None

    @cached_property
    def rows(self) -> tuple[TheoryRow, ...]:
        dice, whole, ways = self.dice, self.distribution.denominator, self.distribution.ways
        return tuple(
            TheoryRow(
                total,
                own,
                whole,
                Fraction(own, whole),
                Fraction(whole - up_to + own, whole),
                Fraction(up_to, whole),
                dice.key(total),
                dice.label(total),
            )
            for (total, own), up_to in zip(ways.items(), accumulate(ways.values()), strict=True)
        )

    @cached_property
    def groups(self) -> tuple[Event, ...]:
        return tuple(event_of(group, self.distribution) for group in self.lab.groups) if self.lab else ()

    @cached_property
    def rolls_by_total(self) -> Mapping[int, tuple[tuple[int, ...], ...]] | None:
        """The sample space of one throw, or None if there is none or it is too large to list."""
        if not self.dice.count or prod(map(len, self.dice.faces)) > MOST_LISTED:
            return None
        rolls = list(product(*self.dice.faces))
        totals = self.dice.totals_of(rolls).tolist()
        return {
            total: tuple(roll for roll, its_total in zip(rolls, totals, strict=True) if its_total == total)
            for total in self.distribution.totals
        }


def theory_of(
    subject: Dice | Lab, *, point: int = 8, throws: Sequence[int] = (10, 100), n: int = USUAL_TRIALS
) -> Theory:
    """For craps, the working includes the chance of no decision on `point` in each number of `throws`.

    A wait's open last bin is the one in which `n` waits are tested.
    """
    lab, dice = (subject, subject.dice) if isinstance(subject, Lab) else (None, subject)
    is_binned = isinstance(dice, Wait) and dice.last
    return _theory(dice if is_binned else dice.tested_at(n), lab, point, tuple(throws))


@lru_cache(maxsize=32)
def _theory(dice: Dice, lab: Lab | None, point: int, throws: tuple[int, ...]) -> Theory:
    game = lab.game if lab else None
    return Theory(dice, lab, methods_of(game).working(game, point, throws) if game else None)


def gap_between(first: Theory, second: Theory) -> PartGap:
    one, other = (each.distribution.probability(each.sides[0]) for each in (first, second))
    return PartGap(first.dice, second.dice, (one, other), trials_apart(one, other))


def _wait_facts(dice: Wait) -> Facts:
    median = ceil(log(2) / -log(1 - dice.chance) - 1e-9)
    return {"chance": dice.chance, "median": Fraction(median), "likeliest": Fraction(1)}


def _decay_facts(dice: Decay) -> Facts:
    return {"chance": dice.chance, "half_life": dice.half_life, "mean_life": 1 / dice.chance}


_SHAPE_FACTS: dict[str, Callable[[Any], Facts]] = {"wait": _wait_facts, "decay": _decay_facts}
