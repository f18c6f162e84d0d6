"""Figure 1 for trials that repeat a throw. They have no list of equally likely rolls, so it shows the working."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

from rollbook.analysis.working import Event
from rollbook.dice.repeats import Bet, Race, Wait
from rollbook.document import Column, Percent, Ratio, Row, Table
from rollbook.render.values import shown
from rollbook.report.figures.cells import fraction_cell, total_cell, total_column
from rollbook.report.wording import percent_cell, power


def _waits(dice: Wait, ranges: Sequence[Event]) -> Table:
    def misses(count: int) -> str:
        return f"({shown(1 - dice.chance)}){power(count)}"

    def working(waits: Sequence[int]) -> str:
        if waits[-1] == dice.open_total:
            return misses(waits[0] - 1)
        if len(waits) > 1:
            return f"{misses(waits[0] - 1)} − {misses(waits[-1])}"
        return f"{misses(waits[0] - 1)} × {shown(dice.chance)}" if waits[0] > 1 else shown(dice.chance)

    so_far = accumulate(event.probability for event in ranges)
    rows = [
        Row(
            [total_cell(event.totals, dice), working(event.totals), percent_cell(event.probability), percent_cell(done)]
        )
        for event, done in zip(ranges, so_far, strict=True)
    ]
    columns = [total_column(dice), *map(Column, ("Working", "Probability", "This long or less"))]
    return Table(columns, rows, "The probability of each wait.")


def _bet(dice: Bet, ranges: Sequence[Event]) -> Table:
    lose = f"({shown(1 - dice.chance)}){power(dice.within)}"
    rows = [
        Row([total_cell(event.totals, dice), working, percent_cell(event.probability, 2)])
        for event, working in zip(ranges, (f"1 − {lose}", lose), strict=True)
    ]
    return Table([total_column(dice), Column("Working"), Column("Probability")], rows, "The chances of the bet.")


def _race(dice: Race, ranges: Sequence[Event]) -> Table:
    moves = dice.throw.distribution
    rows = [
        Row(
            [
                total_cell(event.totals, dice),
                fraction_cell(Ratio(sum(moves.ways[horse] for horse in event.totals), moves.denominator)),
                percent_cell(moves.probability(*event.totals)),
                percent_cell(event.probability),
            ]
        )
        for event in ranges
    ]
    rows.append(
        Row(["All", fraction_cell(Ratio(moves.denominator, moves.denominator)), *[Percent(1)] * 2], kind="total")
    )
    columns = list(map(Column, ("Horse", "Chance of a move", "In per cent", "Chance of winning")))
    return Table(columns, rows, "Each horse's chance of one move, and of winning the race.")


FIGURES_1: dict[str, Callable[[Any, Sequence[Event]], Table]] = {"wait": _waits, "bet": _bet, "race": _race}
