"""A trial of one throw, scored by its rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rollbook.dice.formula import Faces, Formula, evaluate
from rollbook.dice.rules import Rule, Sum
from rollbook.dice.trial import Dice
from rollbook.distribution import Distribution, certain
from rollbook.words import capital, joined, spelt

_VERBS = {"die": "roll", "coin": "toss", "spinner": "spin"}


@dataclass(frozen=True)
class Throw(Dice):
    pools: tuple[Rule, ...]
    modifier: int = 0

    shape = "throw"

    def __str__(self) -> str:
        terms = "".join(f"{'-' if pool.negative else '+'}{pool}" for pool in self.pools)
        return terms[1:] + (f"{self.modifier:+}" if self.modifier else "")

    def _distribution(self) -> Distribution:
        scores = (-pool.distribution() if pool.negative else pool.distribution() for pool in self.pools)
        return sum(scores, certain(self.modifier))

    @cached_property
    def formula(self) -> Formula:
        start = self.pools[0].count
        whole = self.pools[0].formula(Faces(0, start))
        for pool in self.pools[1:]:
            whole = ("-" if pool.negative else "+", whole, pool.formula(Faces(start, start + pool.count)))
            start += pool.count
        return ("+" if self.modifier > 0 else "-", whole, abs(self.modifier)) if self.modifier else whole

    def totals_of(self, faces: ArrayLike) -> NDArray[np.int64]:
        return np.asarray(evaluate(self.formula, np.asarray(faces).reshape(-1, self.count)), dtype=np.int64)

    @cached_property
    def is_plain_sum(self) -> bool:
        return not self.modifier and all(type(pool) is Sum and not pool.negative for pool in self.pools)

    @cached_property
    def total_is_face(self) -> bool:
        return self.count == 1 and not self.modifier and isinstance(self.pools[0], Sum)

    @cached_property
    def names(self) -> Mapping[int, tuple[str, str]]:
        return self.pools[0].names

    @property
    def divisor(self) -> int:
        return self.pools[0].divisor

    @property
    def word(self) -> str:
        if len(self.pools) == 1 and not self.modifier:
            return self.pools[0].word
        return "sum" if self.is_plain_sum else "total"

    @property
    def trial(self) -> str:
        return _VERBS[self.thrown[0].kind]

    @property
    def title(self) -> str:
        return self.pools[0].title or str(self)

    @property
    def materials(self) -> str:
        return joined(words for pool in self.pools for words in pool.materials)

    @property
    def scoring(self) -> str:
        if len(self.pools) == 1:
            text = self.pools[0].describe()
        elif Throw(self.pools).is_plain_sum:
            text = Sum(self.thrown).describe()
        else:
            terms = (f", {'minus' if pool.negative else 'plus'} {pool.describe()} ({pool})" for pool in self.pools)
            text = "".join(terms).removeprefix(", plus ")
        if self.modifier:
            text += f", {'plus' if self.modifier > 0 else 'minus'} {abs(self.modifier)}"
        return text

    @property
    def instruction(self) -> str:
        number = f"{spelt(self.count)} " if self.count > 1 else ""
        return self.pools[0].instruction or f"{capital(self.trial)} your {number}{self.thrown[0].noun(self.count)}"
