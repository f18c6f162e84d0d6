"""Exact theory for a set of dice or a game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate, product
from math import sqrt
from typing import TYPE_CHECKING, Any

from rollbook.analysis.frames import frame
from rollbook.analysis.working import ChicagoWorking, CrapsWorking, Event, chicago_working, craps_working, event_of
from rollbook.dice import Dice
from rollbook.distribution import Distribution
from rollbook.labs.games.chicago import Chicago
from rollbook.labs.games.craps import Craps
from rollbook.labs.games.game import Game
from rollbook.labs.games.solver import Solution, solve

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_LISTED = 400  # equally likely rolls


@dataclass(frozen=True)
class TheoryRow:
    total: int
    ways: int
    denominator: int
    probability: Fraction
    at_least: Fraction
    at_most: Fraction


@dataclass(frozen=True, repr=False)
class Theory:
    dice: Dice
    game: Game | None = None
    craps: CrapsWorking | None = None
    chicago: ChicagoWorking | None = None

    @property
    def table(self) -> "DataFrame":
        return frame(map(vars, self.rows), ["total", "ways", "probability", "at_least", "at_most"])

    @property
    def facts(self) -> dict[str, Fraction]:
        facts = {"mean": self.mean, "variance": self.variance}
        if self.chicago:
            names = ["expected_win", "expected_loss", "net", "net_per_turn", "fair_penalty", "chance_of_profit"]
            return facts | {name: getattr(self.chicago, name) for name in names}
        if solution := self.solution:
            facts |= {"win": solution.win, "lose": solution.lose, "net": solution.net}
            facts |= {"house_edge": -solution.net, "rolls_per_game": solution.rolls}
        return facts

    def to_dict(self) -> dict[str, Any]:
        shown: dict[str, Any] = {
            "dice": str(self.dice),
            "game": self.game.name if self.game else None,
            "distribution": {str(row.total): str(row.probability) for row in self.rows},
            "at_least": {str(row.total): str(row.at_least) for row in self.rows},
            "at_most": {str(row.total): str(row.at_most) for row in self.rows},
            "groups": {group.name: str(group.probability) for group in self.groups},
            "facts": {name: str(value) for name, value in self.facts.items()},
        }
        return (
            shown
            | (_craps_json(self.craps) if self.craps else {})
            | (_chicago_json(self.chicago) if self.chicago else {})
        )

    @property
    def distribution(self) -> Distribution:
        return self.dice.distribution

    @property
    def mean(self) -> Fraction:
        return self.distribution.mean

    @property
    def variance(self) -> Fraction:
        return self.distribution.variance

    @property
    def deviation(self) -> float:
        return sqrt(self.variance)

    @property
    def solution(self) -> Solution | None:
        return solve(self.game) if self.game else None

    @cached_property
    def rows(self) -> tuple[TheoryRow, ...]:
        whole, ways = self.distribution.denominator, self.distribution.ways
        return tuple(
            TheoryRow(
                total, own, whole, Fraction(own, whole), Fraction(whole - up_to + own, whole), Fraction(up_to, whole)
            )
            for (total, own), up_to in zip(ways.items(), accumulate(ways.values()), strict=True)
        )

    @cached_property
    def groups(self) -> tuple[Event, ...]:
        return tuple(event_of(group, self.distribution) for group in self.game.groups) if self.game else ()

    @cached_property
    def rolls_by_total(self) -> Mapping[int, tuple[tuple[int, ...], ...]] | None:
        """The sample space, or None if it is too large to list."""
        if self.distribution.denominator > MOST_LISTED:
            return None
        rolls = list(product(*self.dice.faces))
        totals = self.dice.totals_of(rolls).tolist()
        return {
            total: tuple(roll for roll, its_total in zip(rolls, totals, strict=True) if its_total == total)
            for total in self.distribution.totals
        }


def theory_of(subject: Dice | Game, *, point: int = 8, throws: Sequence[int] = (10, 100)) -> Theory:
    """For craps, the working includes the chance of no decision on `point` in each number of `throws`."""
    return _theory(subject, point, tuple(throws))


@lru_cache(maxsize=32)
def _theory(subject: Dice | Game, point: int, throws: tuple[int, ...]) -> Theory:
    if isinstance(subject, Dice):
        return Theory(subject)
    craps = craps_working(subject, point, throws) if isinstance(subject, Craps) else None
    return Theory(subject.dice, subject, craps, chicago_working(subject) if isinstance(subject, Chicago) else None)


def _craps_json(craps: CrapsWorking) -> dict[str, Any]:
    return {
        "make_point": {str(each.point): str(each.make) for each in craps.points},
        "no_decision": [
            {"point": each.point, "throws": each.throws, "chance": str(each.chance)} for each in craps.no_decision
        ],
    }


def _chicago_json(chicago: ChicagoWorking) -> dict[str, Any]:
    return {
        "rounds": {
            str(each.target): {name: str(getattr(each, name)) for name in ("expected_win", "expected_loss", "net")}
            for each in chicago.rounds
        },
        "scores": {str(score): str(chicago.score.probability(score)) for score in chicago.score.totals},
        "players": {str(each.players): {"win": str(each.win), "tie": str(each.tie)} for each in chicago.contests},
    }
