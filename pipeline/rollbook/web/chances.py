"""A lab's exact chances, as a page shows them."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from rollbook.dice import Dice
from rollbook.dice.decay import Decay
from rollbook.labs.games.one_roll import OneRollGame
from rollbook.labs.lab import Lab
from rollbook.words import capital

MOST_THROWS_SHOWN = 40
_LONGEST_FRACTION = 10**7


@dataclass(frozen=True)
class Row:
    label: str
    size: float
    exact: str
    rounded: str


@dataclass(frozen=True)
class Chances:
    title: str
    heading: str  # of the outcomes
    rows: list[Row]
    remark: str = ""
    measure: str = "Chance"


def of_outcomes(dice: Dice) -> Chances:
    if isinstance(dice, Decay):
        throws = range(min(max(4, ceil(4 * dice.half_life)), MOST_THROWS_SHOWN) + 1)
        left = [float(dice.start * (1 - dice.chance) ** throw) for throw in throws]
        rows = [Row(str(throw), each, "", f"{each:.1f}") for throw, each in enumerate(left)]
        remark = (
            f"Each has a chance of {dice.chance} to go at each throw. The half-life is {dice.half_life:.2f} throws."
        )
        return Chances(dice.title, "Throw", rows, remark, "Expected to be left")
    chance = dice.distribution.probability
    rows = [
        _row(dice.label(total) + (" or more" if total == dice.open_total else ""), chance(total))
        for total in dice.distribution.totals
    ]
    remark = "" if dice.mean is None else f"On average, the {dice.word} is {_about(dice.mean)}."
    return Chances(dice.title, capital(dice.word), rows, remark)


def of_events(lab: Lab) -> Chances | None:
    chances = [sum(map(lab.dice.distribution.probability, group.totals), Fraction()) for group in lab.groups]
    pairs = list(zip(lab.groups, chances, strict=True))
    remark = ""
    if isinstance(lab, OneRollGame):
        net = sum((chance * (group.payout or 0) for group, chance in pairs), Fraction())
        remark = f"On average, a player {'gains' if net > 0 else 'loses'} {_about(abs(net))} a game."
        remark = remark if net else "The game is fair: on average a player neither gains nor loses."
    return Chances("", "Event", [_row(group.label, chance) for group, chance in pairs], remark) if pairs else None


def _row(label: str, chance: Fraction) -> Row:
    rounded = "under 0.01%" if chance < 1e-4 else "over 99.99%" if 1 - 1e-4 < chance < 1 else f"{float(chance):.2%}"
    return Row(label, float(chance), str(chance) if chance.denominator < _LONGEST_FRACTION else "", rounded)


def _about(number: Fraction) -> str:
    if 1000 % number.denominator == 0:
        return f"{float(number):.10g}"
    exact = f"{number}, or " if number.denominator < _LONGEST_FRACTION else ""
    return f"{exact}about {float(number):.4g}"
