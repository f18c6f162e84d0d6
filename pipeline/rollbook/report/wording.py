"""Numbers and lists as a sentence says them. Rounding never turns "unlikely" into "impossible"."""

from collections.abc import Iterable, Sequence
from datetime import date
from fractions import Fraction
from functools import lru_cache
from itertools import groupby
from math import ceil, floor, log10

from rollbook.document import Number, Percent, Ratio, Value
from rollbook.render.values import shown
from rollbook.words import capital as capital
from rollbook.words import joined
from rollbook.words import spelt as spelt

Real = float | Fraction

UNUSUAL = 0.05
LONGEST_DENOMINATOR = 10**10  # past this a fraction tells a reader nothing
SHORTEST_SPAN = 4  # values in a row that a list gives by their ends
FINEST_PERCENT = 6  # decimal places

_remembered = lru_cache(maxsize=4096, typed=True)  # a class's reports say the same numbers over and over
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_COMMON_ODDS = ((3, 10), (1, 3), (4, 10), (1, 2), (6, 10), (2, 3), (7, 10), (3, 4), (8, 10), (9, 10))


def counted(count: int, singular: str, plural: str | None = None) -> str:
    """`1 roll`, `1,000 rolls`."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def a_or_an(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def came_up(count: int) -> str:
    return f"came up {times(count)}" if count else "did not come up"


def came_up_against(count: int, expected: Real) -> str:
    if count == expected:
        return f"{came_up(count)}, just as theory expects"
    return f"{came_up(count)}, where theory expects {expected_count(expected) if expected >= 0.001 else 'almost none'}"


def listed(items: Iterable[Value], joiner: str = "and") -> str:
    return joined(map(shown, items), joiner)


def runs_of(values: Iterable[int]) -> list[list[int]]:
    """The values in rising order, split wherever one is skipped."""
    runs = groupby(enumerate(sorted(values)), key=lambda pair: pair[1] - pair[0])
    return [[value for _, value in run] for _, run in runs]


def spans(values: Iterable[int], joiner: str = "and") -> str:
    """A list in which a run of four or more is shortened: `1 to 9 and 12`."""
    parts: list[Value] = []
    for run in runs_of(values):
        parts += run if len(run) < SHORTEST_SPAN else [f"{shown(run[0])} to {shown(run[-1])}"]
    return listed(parts, joiner)


def power(exponent: int) -> str:
    return str(exponent).translate(_SUPERSCRIPTS)


def decimal(value: Real, digits: int = 1) -> str:
    """To `digits` places, or as a whole number if it is one."""
    return shown(Number(value, 0 if value == int(value) else digits))


def short(value: Real) -> str:
    """To two places at most: `3.5`, `0.33`."""
    return decimal(value, 1 if value * 10 == round(value * 10) else 2)


def decimals(values: Iterable[Real], digits: int = 2) -> str:
    """`3.50, 3.41 and 3.62`."""
    return listed(Number(value, digits) for value in values)


def significant(value: Real, figures: int = 3) -> str:
    """`0.0261`, or `1.46 × 10⁻¹⁶`."""
    if not value:
        return "0"
    exponent = _exponent(value)
    return shown(Number(value, max(0, figures - 1 - exponent))) if exponent >= -4 else scientific(value, figures)


def scientific(value: Real, figures: int = 3) -> str:
    exponent = _exponent(value)
    return f"{shown(Number(Fraction(value) / Fraction(10) ** exponent, figures - 1))} × 10{power(exponent)}"


def _exponent(value: Real) -> int:
    """The power of ten, even of a fraction too small for a float."""
    size = abs(Fraction(value))
    return floor(log10(size.numerator) - log10(size.denominator) + 1e-12)


@_remembered
def expected_count(value: Real) -> str:
    """To one place, unless that would hide it."""
    return decimal(value) if value >= 0.1 else significant(value, 2)


def percent_cell(share: Real, digits: int = 1) -> Percent | str:
    """A percentage with enough places to tell it from 0% and 100%."""
    nearest = float(share)
    if 0.01 <= nearest <= 0.99:
        return Percent(nearest, digits)
    gap = 100 * min(share, 1 - share)
    for places in range(digits, FINEST_PERCENT + 1):
        if gap <= 0 or gap * 10**places >= 0.5:
            return Percent(share, places)
    return f"< 0.{1:0{FINEST_PERCENT}}%" if share < 0.5 else f"> 99.{'9' * FINEST_PERCENT}%"


@_remembered
def percent(share: Real, digits: int = 1) -> str:
    points = 100 * float(share)
    return shown(percent_cell(share, 0 if abs(points - round(points)) < 1e-9 else digits))


def places_to_tell_apart(first: Real, second: Real) -> int:
    """Decimal places at which two shares, as percentages, show their difference to two figures."""
    gap = 100 * abs(float(first) - float(second))
    return min(FINEST_PERCENT, max(1, 1 - floor(log10(gap)))) if gap > 1e-9 else 1


def percent_range(interval: Sequence[float], digits: int | None = None) -> str:
    low, high = interval
    digits = digits or places_to_tell_apart(low, high)
    return " to ".join(shown(percent_cell(end, 0 if end in (0, 1) else digits)) for end in (low, high))


def points_at_most(share: float) -> str:
    """A limit in percentage points, rounded up so that it still holds."""
    digits = places_to_tell_apart(share, 0)
    return shown(Number(ceil(share * 100 * 10**digits - 1e-9) / 10**digits, digits))


def is_readable(fraction: Fraction | Ratio) -> bool:
    return fraction.denominator <= LONGEST_DENOMINATOR


@_remembered
def chance(fraction: Fraction | Ratio) -> str:
    """`244/495 (49.3%)`, or the percentage alone if the fraction is too long to read."""
    share = Fraction(fraction.numerator, fraction.denominator)
    return f"{shown(fraction)} ({percent(share)})" if is_readable(fraction) else percent(share)


def money(amount: Real) -> str:
    digits = 0 if amount == int(amount) else max(2, -_exponent(amount))
    return shown(Number(amount, digits, unit="$"))


def stake(amount: Fraction) -> str:
    """A rule's amount, which must not be rounded: `$0.70` or `$1/3`."""
    return money(amount) if (amount * 100).denominator == 1 else f"${shown(amount)}"


def amount(value: Fraction) -> str:
    """A payout, which has no unit: `3`, or `7/36 (about 0.19)`."""
    if value.denominator == 1:
        return shown(value)
    return f"{shown(value)} (about {significant(value, 2)})" if is_readable(value) else f"about {significant(value)}"


def gain_or_loss(net: Fraction, unit: str = "") -> str:
    """`a gain of 3`, `a loss of $2.09` or `no gain or loss`."""
    size = money(abs(net)) if unit else decimal(abs(net), 2) if abs(net) >= 0.01 else significant(abs(net), 2)
    return f"a {'gain' if net > 0 else 'loss'} of {size}" if net else "no gain or loss"


def roughly(count: float) -> str:
    """To two figures: `1,700`."""
    return f"{_two_figures(count):,}"


def _two_figures(count: float) -> int:
    return int(round(count, min(0, 1 - floor(log10(max(count, 1))))))


def how_many_more(needed: int, made: int) -> str:
    """`about 2,000 more than`: a gap that agrees with `roughly(needed)`, for a reader who subtracts."""
    gap = _two_figures(needed) - made
    if gap <= 0:
        return "only a few more than"
    return "far more than" if _two_figures(gap) == _two_figures(needed) else f"about {roughly(gap)} more than"


def p_value(p: float, is_bound: bool = False) -> str:
    """`0.107` or `< 0.001`, and never 0. Just over 0.05, it keeps enough places to show that."""
    if p < 0.001:
        return "< 0.001"
    if is_bound:
        return f"≤ {ceil(p * 1000) / 1000:.3f}"
    if UNUSUAL < p < 0.0505:
        return f"{max(p, 0.0501):.4f}"
    return "> 0.999" if p >= 0.9995 else f"{p:.3f}"


def p_equals(p: float, is_bound: bool = False) -> str:
    text = p_value(p, is_bound)
    return f"p = {text}" if text[0].isdigit() else f"p {text}"


def one_in(p: Real, is_bound: bool = False) -> str:
    """`about 1 in 9`, `about 6 in 10`, `fewer than 1 in a million`."""
    if p < 1e-6:
        return "fewer than 1 in a million"
    if is_bound and p < 0.3:
        whole = floor(1 / p + 1e-9)
        if whole >= 10_000:  # such a bound says where the working stopped, so its digits mean nothing
            return f"at most 1 in {10 ** floor(log10(whole)):,}"
        return f"at most 1 in {whole - whole % 10 ** max(0, len(str(whole)) - 2):,}"
    if p >= 0.95:
        return "more than 9 in 10"
    if p >= 0.3:
        some, of = min(_COMMON_ODDS, key=lambda odds: abs(odds[0] / odds[1] - p))
        return f"about {some} in {of}"
    # 1 in 20 is the line for unusual, so a result on the usual side must not round onto it.
    return f"about 1 in {roughly(min(1 / p, 19) if p > UNUSUAL else 1 / p)}"


def how_often(p: float, is_bound: bool = False) -> str:
    """`in about 1 of every 9 experiments`."""
    if p >= 0.95:
        return "in almost every experiment"
    return f"in {one_in(p, is_bound).replace(' in a ', ' in ').replace(' in ', ' of every ')} experiments"


def chi_square(value: float) -> str:
    return f"χ² = {shown(Number(value, 2))}"


def written_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
