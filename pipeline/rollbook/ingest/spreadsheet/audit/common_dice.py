"""Which dice some values come from, by common use. Only their range counts, never the shape of their counts."""

import re
from bisect import bisect_left, bisect_right
from contextlib import suppress
from functools import cache

import numpy as np

from rollbook.dice import Dice
from rollbook.errors import UsageError
from rollbook.ingest.spreadsheet.cells import Floats, Ints, Mask, is_whole, share
from rollbook.words import NUMBER_NAMES

USUAL_SIDES = (2, 3, 4, 6, 8, 10, 12, 20, 100)
TENS_DIE = "d:0,10,20,30,40,50,60,70,80,90"
_CATALOGUE = (  # noqa: SIM905
    "d6 2d6 d20 3d6 4d6kh3 d12 d10 d8 d4 d3 d2 2d4 2d8 2d10 4d6 2d12 5d6 2d20 6d6 8d6 10d6 d100 4dF dF"
).split()
_TOO_UNLIKELY = 0.002
_D20_LEAD = 1  # the log of how much likelier than waits a d20 must be
_NOTATION = re.compile(r"(?<![a-z0-9])[0-9]*d(?:[0-9]+|f)(?:(?:kh|kl|ge)[0-9]+)?(?:\+[0-9]*d?[0-9]+)*(?![a-z0-9])")
_NAMED = {name: str(number) for number, name in enumerate(NUMBER_NAMES, 1)} | {"twenty": "20"}
_SIDES = rf"([0-9]{{1,3}}|{'|'.join(_NAMED)})[- ]?sided"
_SIDED = re.compile(rf"\b{_SIDES}|\bw(4|6|8|10|12|20|100)\b")  # W20 is German
_SEVERAL = re.compile(  # "Lab 3 dice" is not three dice
    rf"\b(?:(two|three|four|five|six)|(?:of|roll|rolling|throw|throwing|with) ([2-6])) (?:fair )?(?:{_SIDES} )?dice\b"
)
_DROPPED = re.compile(r"\bdrop\w* (?:the )?lowest")
_KEPT = re.compile(r"\b(?:(highest|higher|largest|larger|max|maximum)|lowest|lower|smallest|smaller|min|minimum) of\b")


def parse_dice(text: str | None) -> Dice | None:
    """The dice that a label such as `2d6` or `2d6 (two ordinary dice)` names."""
    for notation in (
        [text, *(_with_rule(found, text.lower()) for found in _NOTATION.findall(text.lower())[:1])] if text else []
    ):
        with suppress(UsageError):
            return Dice.parse(notation)
    return None


def dice_mentioned(text: str) -> list[str]:
    """Dice in notation or in words: `two 4-sided dice`, `highest of two dice`, `4d6 drop lowest`."""
    text = text.lower()
    sided = [f"d{_NAMED.get(sides, sides or german)}" for sides, german in _SIDED.findall(text)]
    found = _NOTATION.findall(text)
    if not found and (several := _SEVERAL.search(text)):
        plain = f"{_NAMED.get(several[1], several[2])}{sided[0] if sided else 'd6'}"
        return [ruled for ruled in [_with_rule(plain, text)] if ruled != "2d6"]  # the values tell 2d6 better
    return [_with_rule(notation, text) for notation in found] + sided


def _with_rule(notation: str, text: str) -> str:
    if not (several := re.fullmatch("([2-9])d[0-9]+", notation)):
        return notation
    if _DROPPED.search(text):
        return f"{notation}kh{int(several[1]) - 1}"
    return f"{notation}k{'h' if kept[1] else 'l'}1" if (kept := _KEPT.search(text)) else notation


def gives_each(values: Floats, dice: Dice) -> Mask:
    low, high = dice.limits
    if dice.open_total or len(dice.distribution.totals) > high - low:
        return (values >= low) & (values <= high) & is_whole(values)
    return np.isin(values, dice.distribution.totals)


def share_possible(values: Floats, dice: Dice) -> float:
    return share(gives_each(values, dice))


class Spread:
    """The values that came up and how often."""

    def __init__(self, values: Floats, counts: Floats | None = None) -> None:
        if counts is None:
            self.values, times = np.unique(values, return_counts=True)
            self.counts: Floats | Ints = times
        else:
            self.values, self.counts = values[counts > 0], counts[counts > 0]
        order = np.argsort(self.values)
        self._rising: list[float] = self.values[order].tolist()
        self._below: list[int] = [0, *np.cumsum(self.counts[order]).astype(np.int64).tolist()]
        self.n = self._below[-1]
        self.low, self.high = (int(self._rising[0]), int(self._rising[-1])) if self.n else (0, 0)

    @staticmethod
    def of_all(parts: "list[Spread]") -> "Spread":
        return Spread(
            np.concatenate([p.values for p in parts]), np.concatenate([p.counts for p in parts]).astype(float)
        )

    def outside(self, low: int, high: int) -> int:
        return self.n - self._below[bisect_right(self._rising, high)] + self._below[bisect_left(self._rising, low)]

    def nearly_within(self, low: int, high: int) -> bool:
        """All but a slip or two. Without this, one mistyped 13 would turn 2d6 into a d20."""
        return self.outside(low, high) <= (max(1, self.n * 0.06) if self.n >= 10 else 0)

    def nearly_fits(self, dice: Dice) -> bool:
        return self.nearly_within(*dice.limits)

    @property
    def are_tens(self) -> bool:
        """As the tens die of percentile dice shows them."""
        return (
            self.n >= 8 and len(self.values) > 3 and 0 <= self.low <= self.high <= 90 and not (self.values % 10).any()
        )

    def covers(self, sides: int) -> bool:
        """Whether the values reach as far as this many rolls of one die would."""
        inside = self.values[(self.values >= 1) & (self.values <= sides)]
        return len(inside) > 0 and (float(np.ptp(inside) + 1) / sides) ** self.n >= _TOO_UNLIKELY / sides


def dice_for_totals(spread: Spread) -> Dice | None:
    """None where common use does not settle it."""
    low, high, n = spread.low, spread.high, spread.n
    if spread.are_tens:
        return Dice.parse(TENS_DIE)
    if high <= 6 and low >= 1:
        if high <= 4 and n >= 20:
            return _clear_die(spread)
        return Dice.parse("d6") if low == 1 or n >= 10 else None
    if spread.nearly_within(1, 6) and spread.values[spread.values >= 1].min(initial=9) == 1 and n >= 15:
        return Dice.parse("d6")
    if spread.nearly_within(2, 12) and (low > 1 or spread.outside(2, 10**9) <= max(1, n * 0.02)):
        return None if high <= 8 and low < high and n >= 60 else Dice.parse("2d6")
    could_be_3d6 = spread.outside(3, 18) <= n * 0.03
    past_12 = spread.outside(-(10**9), 12)
    if spread.nearly_within(1, 20) and not could_be_3d6 and past_12 >= n * 0.15 and spread.covers(20):
        return Dice.parse("d20")
    return _clear_die(spread)


def sides_for_faces(spread: Spread) -> str | None:
    """The die, such as `d6`, that shows these faces."""
    if spread.low == -1 and spread.high <= 1:
        return "dF"
    if spread.nearly_within(1, 6) or (spread.n < 10 and spread.outside(1, 6) <= 1 < spread.n - 2):
        return "d6" if spread.high > 4 or spread.n < 30 else _die_of(_clear_die(spread))
    if spread.high == 12 and spread.low == 1 and spread.outside(1, 10) > spread.n * 0.08:
        return "d12"
    return _die_of(_clear_die(spread) or dice_for_totals(spread))


def dice_that_fit(spread: Spread) -> list[Dice]:
    """The common dice that all but a slip or two fit, and whose rolls might well keep to this range."""
    fitting = []
    for name, (totals, below) in _catalogue().items():
        if spread.n and spread.nearly_within(totals[0], totals[-1]):
            inside = spread.values[(spread.values >= totals[0]) & (spread.values <= totals[-1])]
            reach = below[int(inside.max()) - totals[0] + 1] - below[int(inside.min()) - totals[0]]
            if reach ** min(spread.n, 200) >= _TOO_UNLIKELY / 10:
                fitting.append((spread.outside(totals[0], totals[-1]) > 0, len(totals), name))
    return [Dice.parse(name) for _, _, name in sorted(fitting, key=lambda found: found[:2])]


def look_like_rolls(spread: Spread) -> bool:
    if not spread.n or spread.low == spread.high:
        return False
    return bool(dice_for_totals(spread)) or any(len(dice.distribution.totals) <= 30 for dice in dice_that_fit(spread))


def dice_to_offer(spread: Spread, listed: Spread) -> list[str]:
    """`listed` also has the outcomes of a tally that never came up."""
    names = [str(dice) for dice in dice_that_fit(spread) if not listed.outside(*dice.limits) > 0.2 * listed.n][:5]
    high = listed.high
    if listed.low == 0 and 1 < high <= 20:  # how many dice showed 4 or more, say
        names += [name for least in (4, 5, 6) if _is_near(spread, name := f"{high}d6ge{least}", spread_too=True)]
    if listed.low > 3 and high / listed.low in USUAL_SIDES and len(listed.values) > (high - listed.low) * 0.9:
        names.insert(0, f"{listed.low}d{high // listed.low}")
    names += {(0, 9): ["1d10"], (0, 99): ["1d100"]}.get((listed.low, high), [])
    if listed.low == 1 and 1 < high <= 100 and len(listed.values) > high / 2:
        names.append(f"1d{high}")
    elif 1 < len(listed.values) <= 10 and -20 <= listed.low <= high <= 20 and (listed.low < 1 or not names):
        names.append("1d:" + ",".join(f"{value:.0f}" for value in listed.values))
    usual = [Dice.parse(name) for name in ("d6", "2d6", "d20")]
    names += [str(dice) for dice in usual if spread.outside(*dice.limits) <= max(1, spread.n * 0.2)][:1]
    return [name for name in dict.fromkeys(names) if _is_near(spread, name)]


def _is_near(spread: Spread, name: str, *, spread_too: bool = False) -> bool:
    """Whether even loaded dice of this kind might give such a mean. It picks what to offer, and settles nothing."""
    if not (dice := parse_dice(name)):
        return False
    totals, weights = np.array(dice.distribution.totals), np.array(dice.distribution.weights, dtype=np.float64)
    mean, seen = np.average(totals, weights=weights), np.average(spread.values, weights=spread.counts)
    deviation = np.average((totals - mean) ** 2, weights=weights) ** 0.5
    seen_deviation = np.average((spread.values - seen) ** 2, weights=spread.counts) ** 0.5
    slack = 0.3 + 2.5 / spread.n**0.5
    if spread_too:
        return bool(abs(seen - mean) <= slack * deviation and abs(seen_deviation / deviation - 1) <= slack / 3)
    return bool(abs(seen - mean) <= (slack + 0.4) * deviation)


def are_products(spread: Spread) -> bool:
    """Whether every value is one face of a d6 times another, too often for luck."""
    products = np.outer(np.arange(1, 7), np.arange(1, 7))
    return (
        spread.n >= 15 and spread.high > 18 and len(spread.values) > 7 and bool(np.isin(spread.values, products).all())
    )


def are_waits(spread: Spread) -> bool:
    """Whether waits for a six would give these values about as readily as a d20, or more so. It only raises a doubt."""
    if spread.low < 1:
        return False
    misses = float((spread.values - 1) @ spread.counts)
    return bool(spread.n * np.log(20 / 6) + misses * np.log(5 / 6) > -_D20_LEAD)


@cache
def _catalogue() -> dict[str, tuple[tuple[int, ...], Floats]]:
    """Each one's totals, and the chance of less than each."""
    ways = {name: Dice.parse(name).distribution.ways for name in _CATALOGUE}
    running = {name: np.cumsum([0, *(own[total] for total in sorted(own))]) for name, own in ways.items()}
    return {name: (tuple(sorted(ways[name])), below / below[-1]) for name, below in running.items()}


def _clear_die(spread: Spread) -> Dice | None:
    """A less common die, if its lowest and highest faces are both well used."""
    if spread.low != 1:
        return None
    if spread.high in (4, 8, 10) and spread.n >= 8 * spread.high:
        ends = min(spread.outside(2, spread.high), spread.outside(1, spread.high - 1))
        return Dice.parse(f"d{spread.high}") if ends >= max(3, spread.n / spread.high / 3) else None
    return Dice.parse("d100") if 95 <= spread.high <= 100 and spread.outside(1, 50) > spread.n / 4 else None


def _die_of(dice: Dice | None) -> str | None:
    return dice.pools[0].die if dice and dice.count == 1 else None
