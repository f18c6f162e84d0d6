"""Exact distributions, as whole-number weights."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property


@dataclass(frozen=True)
class Distribution:
    """The possible totals in rising order, each with its number of equally likely ways."""

    totals: tuple[int, ...]
    weights: tuple[int, ...]

    @classmethod
    def of(cls, ways: Mapping[int, int]) -> "Distribution":
        totals = tuple(sorted(total for total, weight in ways.items() if weight))
        return cls(totals, tuple(ways[total] for total in totals))

    @cached_property
    def ways(self) -> Mapping[int, int]:
        return dict(zip(self.totals, self.weights, strict=True))

    @cached_property
    def denominator(self) -> int:
        return sum(self.weights)

    @property
    def is_uniform(self) -> bool:
        return len(set(self.weights)) == 1

    def probability(self, *totals: int) -> Fraction:
        """The chance of any one of these totals."""
        return Fraction(sum(self.ways.get(total, 0) for total in set(totals)), self.denominator)

    @cached_property
    def mean(self) -> Fraction:
        return Fraction(sum(total * weight for total, weight in self.ways.items()), self.denominator)

    @cached_property
    def variance(self) -> Fraction:
        squares = sum(total * total * weight for total, weight in self.ways.items())
        return Fraction(squares, self.denominator) - self.mean**2

    def __neg__(self) -> "Distribution":
        return Distribution.of({-total: weight for total, weight in self.ways.items()})

    def __add__(self, other: "Distribution") -> "Distribution":
        """The sum of two independent results."""
        ways: Counter[int] = Counter()
        for total, weight in self.ways.items():
            for other_total, other_weight in other.ways.items():
                ways[total + other_total] += weight * other_weight
        return Distribution.of(ways)


def certain(total: int) -> Distribution:
    return Distribution((total,), (1,))
