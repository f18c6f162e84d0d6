"""What a wait and a bet both start from: the chance on one roll."""

from fractions import Fraction

from rollbook.dice.repeats import Until
from rollbook.document import Blank
from rollbook.marking import rounding
from rollbook.marking.questions import Slip, Values
from rollbook.marking.sheet.paper import Paper

LONGEST_DENOMINATOR = 10**20  # of a student's chance, if it is to be raised to a power


def one_roll(paper: Paper, dice: Until) -> list[tuple[str, Blank]]:
    throw = dice.throw
    alike = f"You treated every {throw.word} as equally likely, but some can come in more ways."
    hit = paper.calculate(
        "hit",
        f"Chance of {dice.success} in one {throw.trial}",
        rounding.chance(throw.distribution.denominator),
        answer=dice.chance,
        how=f"Divide the ways to get {dice.success} by all the ways to land.",
        slips=[Slip(Fraction(1, len(throw.distribution.totals)), alike)],
    )
    miss = paper.calculate(
        "miss",
        f"Chance of a miss in one {throw.trial}",
        rounding.chance(throw.distribution.denominator),
        lambda values: 1 - values["hit"],
        how=f"Take the chance of {dice.success} away from 1.",
    )
    return [
        (f"What is the chance of {dice.success} in one {throw.trial}?", hit),
        (f"Anything else is a miss. What is the chance of a miss in one {throw.trial}?", miss),
    ]


def misses(values: Values, count: int) -> Fraction:
    """The chance of so many in a row, from the student's chance of one."""
    if not 0 < values["miss"] < 1 or values["miss"].denominator > LONGEST_DENOMINATOR:
        raise ValueError("nothing follows from that")
    return values["miss"] ** count
