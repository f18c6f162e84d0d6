"""One total's count of ways, worked out as a textbook would, to show how the whole table is made."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from typing import Literal

from rollbook.dice import Dice
from rollbook.dice.rules import Rule
from rollbook.dice.throw import Throw
from rollbook.report.arithmetic import addition
from rollbook.report.figures.sample_space import has_readable_fractions, written_roll
from rollbook.report.wording import power

MOST_SETS_OF_FACES = 2000


@dataclass(frozen=True)
class Counting:
    """The ways to roll `total` are `arithmetic`. `sets` lists any sets of faces that it refers to."""

    method: Literal["last-die", "choose", "best-die", "orders"]
    total: int
    arithmetic: str
    sets: tuple[str, ...] = ()


def counting_example(dice: Dice) -> Counting | None:
    """None where there is nothing to count, or the numbers are too long to follow."""
    if dice.count == 1 or not has_readable_fractions(dice):
        return None
    pool = dice.pools[-1]
    likeliest = max(dice.distribution.totals, key=dice.distribution.ways.__getitem__)
    if pool.rule == "sum":
        return _by_last_die(dice, likeliest)
    if len(dice.pools) > 1:
        return None
    if pool.rule == "ge":
        return _by_choosing(pool, likeliest, likeliest - dice.modifier)
    if pool.limit == 1:
        return _by_best_die(pool, likeliest, likeliest - dice.modifier)
    return _by_orders(dice) if comb(len(pool.faces) + pool.count - 1, pool.count) <= MOST_SETS_OF_FACES else None


def _by_last_die(dice: Dice, total: int) -> Counting:
    *earlier, pool = dice.pools
    others = Throw((*earlier, replace(pool, dice=pool.dice[1:])), dice.modifier).distribution
    return Counting("last-die", total, addition([others.ways.get(total - face, 0) for face in pool.faces]))


def _by_choosing(pool: Rule, total: int, hits: int) -> Counting:
    high = sum(face >= pool.limit for face in pool.faces)
    low, misses = len(pool.faces) - high, pool.count - hits
    return Counting("choose", total, f"{comb(pool.count, hits):,} × {high}{power(hits)} × {low}{power(misses)}")


def _by_best_die(pool: Rule, total: int, kept: int) -> Counting:
    worse = sum(face < kept if pool.rule == "kh" else face > kept for face in pool.faces)
    no_better = worse + pool.faces.count(kept)
    return Counting("best-die", total, f"{no_better}{power(pool.count)} − {worse}{power(pool.count)}")


def _by_orders(dice: Dice) -> Counting:
    """Works a total near the rare end, which few sets of faces give."""
    (pool,) = dice.pools
    totals = dice.distribution.totals
    total = totals[min(2, len(totals) - 1)] if pool.rule == "kh" else totals[max(-3, -len(totals))]
    sets = [
        faces
        for faces in combinations_with_replacement(sorted(set(pool.faces)), pool.count)
        if dice.total_of(faces) == total
    ]
    orders = [
        factorial(pool.count) // prod(map(factorial, Counter(faces).values())) * prod(map(pool.faces.count, faces))
        for faces in sets
    ]
    return Counting("orders", total, addition(orders), tuple(map(written_roll, sets)))
