"""Lines of working, as a textbook writes them."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from rollbook.analysis.working import Event
from rollbook.dice import Dice
from rollbook.distribution import Distribution
from rollbook.document import Number, Ratio, Value
from rollbook.render.values import MINUS, shown
from rollbook.report.wording import is_readable, percent, power, scientific, significant
from rollbook.words import MOST_LISTED


def addition(terms: Sequence[Value]) -> str:
    """`1 + 2 − 3`, with the middle of a long one left out."""
    words = [shown(term) for term in terms]
    if len(words) > MOST_LISTED:
        words[3:-1] = ["…"]
    return " + ".join(words).replace(f"+ {MINUS}", f"{MINUS} ")


def bracketed(value: Value) -> str:
    """A factor, in brackets if it is negative."""
    text = shown(value)
    return f"({text})" if text.startswith(MINUS) else text


def squared(value: Fraction) -> str:
    return f"{bracketed(value)}²" if value.denominator == 1 else f"({shown(value)})²"


def reduced(numerator: int, denominator: int) -> str:
    """`8/36 = 2/9`, or `5/36` if it is already in lowest terms."""
    lowest = Fraction(numerator, denominator)
    unreduced = shown(Ratio(numerator, denominator))
    return unreduced if lowest.denominator == denominator > 1 else f"{unreduced} = {shown(lowest)}"


def approximately(value: Fraction, digits: int = 2, unit: str = "") -> str:
    """A value with the sign that belongs before it: `= 3.50` or `≈ 5.83`."""
    sign = "=" if (value * 10**digits).denominator == 1 else "≈"
    return f"{sign} {shown(Number(value, 0 if value.denominator == 1 else digits, unit=unit))}"


def as_percent(share: Fraction, digits: int = 1) -> str:
    """A share with the sign that belongs before it: `= 11%` or `≈ 22.2%`."""
    text = percent(share, digits)
    return text if text[0] in "<>" else f"{'=' if (share * 10 ** (digits + 2)).denominator == 1 else '≈'} {text}"


def exactly(value: Fraction, digits: int = 2, unit: str = "") -> str:
    """The end of a line of working: `= 35/6 ≈ 5.83`."""
    rounded = approximately(value, digits, unit)
    return f"= {shown(value)} {rounded}" if value.denominator != 1 and is_readable(value) else rounded


def over(value: Fraction, denominator: int) -> Ratio | Fraction:
    """The value over this denominator, so that it can be added by eye, if that can be done in whole numbers."""
    parts = value * denominator
    return Ratio(parts.numerator, denominator) if parts.denominator == 1 and parts else value


def ways_to_land(dice: Dice) -> str:
    """`6 × 6 = 36`, or `6¹⁰ = 60,466,176`."""
    sides = [len(faces) for faces in dice.faces]
    powers = (f"{size}{power(count) if count > 1 else ''}" for size, count in Counter(sides).items())
    product = " × ".join(map(str, sides) if len(sides) <= 4 else powers)
    ways = dice.distribution.denominator
    if is_readable(Ratio(1, ways)):
        return f"{product} = {ways:,}"
    return f"{product} ≈ {scientific(Fraction(ways))}"


def weighted_sum(distribution: Distribution, exponent: int) -> str:
    """Each total or its square, times its ways: `2² × 1 + 3² × 2 + …`."""
    mark = power(exponent) if exponent > 1 else ""
    plain = set(distribution.weights) == {1}
    return addition(
        [f"{bracketed(total)}{mark}" + ("" if plain else f" × {ways:,}") for total, ways in distribution.ways.items()]
    )


def payout_sum(events: Sequence[Event]) -> str:
    """Each payout times its chance: `2 × 6/36 + (−1) × 30/36`."""
    terms = []
    for event in events:
        exact = Ratio(event.ways, event.denominator)
        terms.append(
            f"{bracketed(event.payout)} × {shown(exact) if is_readable(exact) else significant(event.probability)}"
        )
    return addition(terms)
