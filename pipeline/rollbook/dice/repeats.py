"""Trials in which one throw is repeated until something happens."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, reduce
from math import factorial, floor, gcd, log

import numpy as np
from numpy.typing import NDArray

from rollbook.dice.rules import AtLeast
from rollbook.dice.trial import Dice
from rollbook.distribution import Distribution
from rollbook.words import capital

LONGEST_WAIT = 1_000_000  # that a record may hold
MOST_WAIT_BINS = 400
MOST_SHORT_WAIT_BINS = 20  # if they hold 9 waits in 10. A figure then has room for each
LEAST_IN_LAST_BIN = 5  # expected waits
USUAL_WAITS = 100
WIN, LOSE = 1, 2
D6 = tuple(range(1, 7))


@dataclass(frozen=True)
class Repeated(Dice):
    throw: Dice

    pools = ()
    modifier = 0

    @property
    def step(self) -> Dice:
        return self.throw

    @property
    def materials(self) -> str:
        return self.throw.materials


@dataclass(frozen=True)
class Until(Repeated):
    target: int

    @property
    def chance(self) -> Fraction:
        """Of success on one roll."""
        return self.throw.distribution.probability(self.target)

    @property
    def success(self) -> str:
        """`a 6`, `a sum of 7`, `a double 6` or `heads`."""
        throw, key = self.throw, self.throw.key(self.target)
        if throw.total_is_face and not throw.names:
            return f"{'an' if key in ('11', '18') or key[0] == '8' else 'a'} {key}"
        if throw.count == self.target == 1 and not throw.modifier and type(pool := throw.pools[0]) is AtLeast:
            return pool.counted
        if throw.is_plain_sum and throw.faces == (D6, D6) and self.target == 12:
            return "a double 6"
        return key if throw.total_is_face else f"a {throw.word} of {throw.label(self.target)}"

    def __str__(self) -> str:
        return f"until:{self.throw}={self.throw.key(self.target)}"


@dataclass(frozen=True)
class Wait(Until):
    """The number of rolls up to and including the first success.

    There is no longest wait, so `distribution` ends in an open bin, `last`. A record keeps each wait as it was.
    """

    last: int | None = None  # set by `tested_at`, for rolls that have been put in those bins

    shape = "wait"

    def tested_at(self, n: int) -> "Wait":
        return replace(self, last=self._last_bin(n))

    def _last_bin(self, n: int) -> int:
        """The latest start that still leaves enough expected waits. The rolls play no part."""
        misses = log(max(n / LEAST_IN_LAST_BIN, 1)) / -log(1 - self.chance)
        is_short = (1 - self.chance) ** (MOST_SHORT_WAIT_BINS - 1) <= 0.1
        return min(max(2, floor(misses + 1e-9) + 1), MOST_SHORT_WAIT_BINS if is_short else MOST_WAIT_BINS)

    @property
    def open_total(self) -> int:
        return self.last or self._last_bin(USUAL_WAITS)

    def _distribution(self) -> Distribution:
        hits, whole, last = self.chance.numerator, self.chance.denominator, self.open_total
        ways = {wait: (whole - hits) ** (wait - 1) * hits * whole ** (last - 1 - wait) for wait in range(1, last)}
        return Distribution.of(ways | {last: (whole - hits) ** (last - 1)})

    def outcomes_in(self, rolled: NDArray[np.integer]) -> tuple[NDArray[np.int32], int]:
        waits = np.diff(np.flatnonzero(rolled == self.target), prepend=-1).astype(np.int32)
        return waits, len(rolled) - int(waits.sum())

    @property
    def mean(self) -> Fraction:
        return 1 / self.chance

    @property
    def variance(self) -> Fraction:
        return (1 - self.chance) / self.chance**2

    @property
    def limits(self) -> tuple[int, int]:
        return 1, self.last or LONGEST_WAIT

    def gives(self, total: int) -> bool:
        return 1 <= total <= self.limits[1]

    def value(self, total: int) -> int | str:
        return f"{total} or more" if total == self.last else total

    @property
    def possible(self) -> str:
        return f"a whole number from 1 up to {self.limits[1]:,}"

    @property
    def word(self) -> str:
        return "wait"

    @property
    def trial(self) -> str:
        return "wait"

    @property
    def title(self) -> str:
        return f"The wait for {self.success}"

    @property
    def scoring(self) -> str:
        return f"the number of {self.throw.trials} to get {self.success}, counting the one that gives it"

    @property
    def instruction(self) -> str:
        return f"{self.throw.instruction} until you get {self.success}, and count the {self.throw.trials}"


@dataclass(frozen=True)
class Bet(Until):
    """Won by a success within so many rolls. It stops at the first."""

    within: int

    shape = "bet"

    def __str__(self) -> str:
        return f"{super().__str__()}in{self.within}"

    def _distribution(self) -> Distribution:
        lose = (1 - self.chance) ** self.within
        return Distribution.of({WIN: lose.denominator - lose.numerator, LOSE: lose.numerator})

    def outcomes_in(self, rolled: NDArray[np.integer]) -> tuple[NDArray[np.int32], int]:
        waits, left = Wait(self.throw, self.target).outcomes_in(rolled)
        wins = np.cumsum((waits - 1) // self.within + 1)
        outcomes = np.full(int(wins[-1:].sum()) + left // self.within, LOSE, np.int32)
        outcomes[wins - 1] = WIN
        return outcomes, left % self.within

    @property
    def names(self) -> Mapping[int, tuple[str, str]]:
        return {WIN: ("win", "Win"), LOSE: ("lose", "Lose")}

    @property
    def word(self) -> str:
        return "result"

    @property
    def trial(self) -> str:
        return "game"

    @property
    def _rolls(self) -> str:
        return f"{self.within:,} {self.throw.trial if self.within == 1 else self.throw.trials}"

    @property
    def title(self) -> str:
        return f"{capital(self.success)} in {self._rolls}"

    @property
    def scoring(self) -> str:
        return f"a win if {self.success} comes within {self._rolls}"

    @property
    def instruction(self) -> str:
        often = "once" if self.within == 1 else f"up to {self.within:,} times"
        return f"{self.throw.instruction} {often}, and stop at {self.success}, which wins"


@dataclass(frozen=True)
class Race(Repeated):
    """Each outcome of the throw is a horse, which moves when it is rolled. The first to make `length` moves wins."""

    length: int

    shape = "race"

    def __str__(self) -> str:
        return f"race:{self.throw}to{self.length}"

    def _distribution(self) -> Distribution:
        ways = self.throw.distribution.ways
        wins = {rate: self._ways_to_win(rate) for rate in set(ways.values())}
        common = gcd(*wins.values())
        return Distribution.of({horse: wins[rate] // common for horse, rate in ways.items()})

    def _ways_to_win(self, rate: int) -> int:
        """In proportion to the chance, for a horse with `rate` ways to move. Listing the states is hopeless.

        On a Poisson clock of that rate each horse runs independently. The chance that this one finishes at time t,
        with no other home, is a polynomial in t times exp(-whole × t), and that integrates exactly, term by term.
        """
        steps = self.throw.distribution
        others, whole, short = list(steps.weights), steps.denominator, self.length - 1
        others.remove(rate)
        not_home = (
            np.array([other**moves * (factorial(short) // factorial(moves)) for moves in range(short + 1)], object)
            for other in others
        )
        terms = reduce(np.convolve, not_home).tolist()[::-1]
        return int(
            rate**self.length
            * sum(term * factorial(short + len(terms) - 1 - back) * whole**back for back, term in enumerate(terms))
        )

    def outcomes_in(self, rolled: NDArray[np.integer]) -> tuple[NDArray[np.int32], int]:
        winners: list[int] = []
        moves: dict[int, int] = {}
        for horse in rolled.tolist():
            moves[horse] = moves.get(horse, 0) + 1
            if moves[horse] == self.length:
                winners.append(horse)
                moves = {}
        return np.array(winners, np.int32), sum(moves.values())

    @cached_property
    def names(self) -> Mapping[int, tuple[str, str]]:
        return self.throw.names

    @property
    def divisor(self) -> int:
        return self.throw.divisor

    @property
    def mean(self) -> None:
        """A horse's number is only its name."""

    @property
    def variance(self) -> None:
        pass

    @property
    def word(self) -> str:
        return "winner"

    @property
    def trial(self) -> str:
        return "race"

    @property
    def title(self) -> str:
        return f"A race to {self.length}"

    @property
    def scoring(self) -> str:
        return f"the first {self.throw.word} to come up {self.length} times"

    @property
    def instruction(self) -> str:
        return f"{self.throw.instruction} and move that horse, until one has made {self.length} moves"
