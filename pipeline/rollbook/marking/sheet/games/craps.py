"""Craps after the come-out roll: making a point, and the overall chance of winning."""

from fractions import Fraction

from rollbook.document import Blank, Column, Row, Table
from rollbook.labs.games.craps import POINT, SEVEN_OUT, WIN
from rollbook.marking import rounding
from rollbook.marking.questions import Slip, Values
from rollbook.marking.sheet.experiment import Experiment
from rollbook.marking.sheet.paper import Paper, largest, question_table, total_of

ASKED_POINT = 8
THROWS = (10, 100)
_NEITHER = f"neither {ASKED_POINT} nor {SEVEN_OUT}"
_TWINS = {"4 and 10": 4, "5 and 9": 5, "6 and 8": 6}


def tables(paper: Paper, experiment: Experiment) -> dict[str, Table]:
    if experiment.is_basic:
        return {}
    headings = ["Point", "Chance of making it", "Chance of winning with it"]
    points = Table([Column(heading) for heading in headings], [_point(paper, point) for point in POINT.totals])
    winning = question_table(
        ("Which two points are the easiest to make?", _pick_points(paper, "best", 1)),
        ("Which two points are the hardest to make?", _pick_points(paper, "worst", -1)),
        ("What is the shooter's chance of winning the whole game?", _overall(paper, experiment)),
    )
    undecided = question_table(
        (f"The point is {ASKED_POINT}. What is the chance that the next roll is {_NEITHER}?", _undecided(paper)),
        *(
            (f"What is the chance of {_NEITHER} for {count} rolls in a row?", _undecided_for(paper, count))
            for count in THROWS
        ),
    )
    return {"points": points, "winning": winning, "undecided": undecided}


def _point(paper: Paper, point: int) -> Row:
    ways, sevens = f"ways_{point}", f"ways_{SEVEN_OUT}"
    either = f"{point} or {SEVEN_OUT}"
    how = f"Only {either} can end the game now. Divide the ways to roll {point} by the ways to roll {either}."
    make = paper.calculate(
        f"make_{point}",
        f"Chance of making the point {point}",
        rounding.chance(),
        lambda values: values[ways] / (values[ways] + values[sevens]),
        how=how,
        slips=[
            Slip(paper.answers[f"chance_{point}"], f"That is the chance of {point} on a single roll. {how}"),
            Slip(
                paper.answers[ways] / paper.answers[sevens], f"You divided by the ways to roll {SEVEN_OUT} alone. {how}"
            ),
        ],
    )
    win = paper.calculate(
        f"win_by_{point}",
        f"Chance of winning with the point {point}",
        rounding.chance(),
        lambda values: values[f"chance_{point}"] * values[f"make_{point}"],
        how=f"Multiply the chance of {point} on the first roll by the chance of making it.",
    )
    return Row([str(point), make, win])


def _pick_points(paper: Paper, which: str, sign: int) -> Blank:
    return paper.select(
        f"{which}_points",
        f"The {'easiest' if sign > 0 else 'hardest'} points",
        list(_TWINS),
        lambda values: largest({twins: sign * values[f"make_{point}"] for twins, point in _TWINS.items()}),
        how="The more ways there are to roll a point, the better the chance of making it.",
    )


def _overall(paper: Paper, experiment: Experiment) -> Blank:
    at_once = next(group.chance for group in experiment.groups if group.group == WIN)
    by_points = [f"win_by_{point}" for point in POINT.totals]
    how = "Add the chance of winning on the first roll to the chance of winning with each point."
    return paper.calculate(
        "win",
        "Chance of winning the whole game",
        rounding.chance(),
        total_of(at_once, *by_points),
        how=how,
        slips=[
            Slip(paper.answers[at_once], f"That is the first roll alone. {how}"),
            Slip(total_of(*by_points)(paper.answers), f"You left out the first roll. {how}"),
        ],
    )


def _undecided(paper: Paper) -> Blank:
    def neither(values: Values) -> Fraction:
        return 1 - values[f"chance_{ASKED_POINT}"] - values[f"chance_{SEVEN_OUT}"]

    how = f"Take the probabilities of {ASKED_POINT} and of {SEVEN_OUT} away from 1."
    return paper.calculate(
        "undecided_1",
        f"Chance of {_NEITHER} in one roll",
        rounding.chance(int(paper.answers["rolls"])),
        neither,
        how=how,
        slips=[Slip(1 - neither(paper.answers), f"That is the chance of {ASKED_POINT} or {SEVEN_OUT}. {how}")],
    )


def _undecided_for(paper: Paper, throws: int) -> Blank:
    how = f"It must happen every time, so raise the chance for one roll to the power of {throws}."

    def every_time(values: Values) -> Fraction:
        once = values["undecided_1"]
        return once**throws if 0 < once < 1 and once.denominator < 10**20 else Fraction(0)

    return paper.calculate(
        f"undecided_{throws}",
        f"Chance of {_NEITHER} in {throws} rolls",
        rounding.chance(),
        every_time,
        how=how,
        slips=[
            Slip(paper.answers["undecided_1"] * throws, f"You multiplied by {throws}. {how}"),
            Slip(0, f"It is very small, but it is not 0. {how}"),
        ],
    )
