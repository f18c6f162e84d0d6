"""One total's count of ways, worked out as a textbook would, to show how the whole table is made."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from math import comb, factorial, prod

from rollbook.dice import Dice
from rollbook.dice.rules import Rule, Working
from rollbook.dice.throw import Throw
from rollbook.report.arithmetic import addition
from rollbook.report.figures.sample_space import has_readable_fractions, written_roll
from rollbook.report.wording import power

MOST_SETS_OF_FACES = 2000


@dataclass(frozen=True)
class Counting:
    """The ways to roll `total` are `arithmetic`. `sets` lists any sets of faces that it refers to."""

    method: Working
    total: int
    arithmetic: str
    sets: tuple[str, ...] = ()
    keeps_highest: bool = True


def counting_example(dice: Dice) -> Counting | None:
    """None where there is nothing to count, or the numbers are too long to follow."""
    if dice.count <= 1 or dice.names or not has_readable_fractions(dice):
        return None
    pool = dice.pools[-1]
    if pool.working != "last-die" and (len(dice.pools) > 1 or len(pool.kinds) > 1):
        return None
    likeliest = max(dice.distribution.totals, key=dice.distribution.ways.__getitem__)
    return _METHODS[pool.working](dice, pool, likeliest)


def _by_last_die(dice: Dice, pool: Rule, total: int) -> Counting:
    others = Throw((*dice.pools[:-1], replace(pool, dice=pool.dice[:-1])), dice.modifier).distribution
    rests = [total + face if pool.negative else total - face for face in pool.dice[-1].faces]
    return Counting("last-die", total, addition([others.ways.get(rest, 0) for rest in rests]))


def _by_choosing(dice: Dice, pool: Rule, total: int) -> Counting:
    one = replace(pool, dice=pool.dice[:1]).distribution().ways
    hits = min(max(1, total - dice.modifier), pool.count - 1)  # none, or all, would leave nothing to choose
    powers = f"{one.get(1, 0)}{power(hits)} × {one.get(0, 0)}{power(pool.count - hits)}"
    return Counting("choose", hits + dice.modifier, f"{comb(pool.count, hits):,} × {powers}")


def _by_best_die(dice: Dice, pool: Rule, total: int) -> Counting:
    kept, low, high = total - dice.modifier, pool.faces[0], pool.faces[-1]
    keeps_highest = dice.total_of([high, *[low] * (pool.count - 1)]) - dice.modifier == high
    worse = sum(face < kept if keeps_highest else face > kept for face in pool.faces)
    no_better = worse + pool.faces.count(kept)
    arithmetic = f"{no_better}{power(pool.count)} − {worse}{power(pool.count)}"
    return Counting("best-die", total, arithmetic, keeps_highest=keeps_highest)


def _by_orders(dice: Dice, pool: Rule, _: int) -> Counting | None:
    """Works a total near the rarer end, which few sets of faces give."""
    if comb(len(pool.faces) + pool.count - 1, pool.count) > MOST_SETS_OF_FACES:
        return None
    totals, ways = dice.distribution.totals, dice.distribution.ways
    total = min(totals[min(2, len(totals) - 1)], totals[max(-3, -len(totals))], key=ways.__getitem__)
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


_METHODS: dict[Working, Callable[[Dice, Rule, int], Counting | None]] = {
    "last-die": _by_last_die,
    "choose": _by_choosing,
    "best-die": _by_best_die,
    "orders": _by_orders,
}
