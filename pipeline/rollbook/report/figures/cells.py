"""Cells, columns and formulas that several figures share."""

from collections.abc import Sequence
from fractions import Fraction

from rollbook.analysis.outcomes import OutcomeRow
from rollbook.dice import Dice
from rollbook.document import Cell, Column, Number, Ratio, Value
from rollbook.render.values import shown
from rollbook.report.wording import (
    SHORTEST_SPAN,
    capital,
    is_readable,
    listed,
    percent_cell,
    places_to_tell_apart,
    runs_of,
)


def total_column(dice: Dice) -> Column:
    return Column(capital(dice.word), "total")


def total_cell(totals: Sequence[int], dice: Dice | None = None) -> int | str | Number:
    """One outcome by its own name, or the two ends of a range. Without `dice` they are faces, or plain totals."""
    if len(totals) > 1:
        low, high = (shown(total_cell([end], dice)) for end in (totals[0], totals[-1]))
        return f"{low} or more" if dice and totals[-1] == dice.open_total else f"{low} to {high}"
    value = dice.value(totals[0]) if dice else totals[0]
    if dice and isinstance(value, float):  # a spreadsheet keeps the whole of a mean, and shows what the page does
        exact = Number(totals[0] / dice.divisor, len(str(value).partition(".")[2]))
        return exact if shown(exact) == shown(Number(value, exact.digits)) else Number(totals[0] / dice.divisor, 3)
    assert not isinstance(value, float)
    return value


def outcomes_listed(totals: Sequence[int], dice: Dice, joiner: str = "and") -> str:
    """`1 to 9 and 12`, `3.4 and 3.6` or `Red and Blue`."""
    runs = [[total] for total in totals] if dice.names else runs_of(totals)
    parts = (part for run in runs for part in ([run] if len(run) >= SHORTEST_SPAN else [[total] for total in run]))
    return listed((total_cell(part, dice) for part in parts), joiner)


def axis_of(rows: Sequence[OutcomeRow], dice: Dice | None = None) -> list[str]:
    return [shown(total_cell(row.values, dice)) for row in rows]


def fraction_cell(fraction: Fraction | Ratio) -> Value:
    """The fraction, or a percentage if it is too long to read."""
    return fraction if is_readable(fraction) else percent_cell(Fraction(fraction.numerator, fraction.denominator))


def share_cell(share: Fraction | float, formula: str) -> Cell:
    """A live percentage. One too small to show is text, which no formula could give."""
    value = percent_cell(share)
    return Cell(value, None if isinstance(value, str) else formula)


def chance_formula(row: OutcomeRow) -> str:
    exact = Ratio(row.ways, row.denominator)
    return f"{row.ways}/{row.denominator}" if is_readable(exact) else f"{float(row.probability):.15G}"


def count_places(rows: Sequence[OutcomeRow]) -> int:
    """Decimal places for a column of expected counts, so that the smallest is not shown as nothing."""
    return 1 if min(row.expected for row in rows) >= 0.1 else 2


def interval_places(rows: Sequence[OutcomeRow]) -> int:
    return min(places_to_tell_apart(*row.interval) for row in rows)


def expected_cell(row: OutcomeRow, digits: int = 1) -> Number:
    return Number(row.expected, digits)


def difference_cell(row: OutcomeRow, digits: int = 1) -> Number:
    return Number(row.difference, digits, signed=True)
