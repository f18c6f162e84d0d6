"""Figures that need no more than a game's groups and payouts."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from rollbook.analysis.outcomes import OutcomeRow
from rollbook.analysis.session import SessionAnalysis
from rollbook.analysis.theory import Theory
from rollbook.document import Cell, Column, Number, Ratio, Row, Table
from rollbook.render.values import shown
from rollbook.report.figures.cells import (
    chance_formula,
    count_places,
    difference_cell,
    expected_cell,
    fraction_cell,
    outcomes_listed,
)
from rollbook.report.figures.data import group_formula, size_formula
from rollbook.report.games.write_up import WriteUp
from rollbook.report.wording import capital, percent_cell


def payouts_table(theory: Theory, numbered: bool = True) -> Table:
    rows = [
        Row(
            [
                event.label,
                outcomes_listed(event.totals, theory.dice, "or"),
                "play on" if event.payout is None else ("+" if event.payout > 0 else "") + shown(event.payout),
                fraction_cell(Ratio(event.ways, event.denominator)),
                percent_cell(event.probability),
            ]
        )
        for event in theory.groups
    ]
    headings = ("Outcome", capital(theory.dice.words), "Payout", "Probability", "Per cent")
    table = Table([Column(heading) for heading in headings], rows, "The game's outcomes, and what each one pays.")
    return table if numbered else replace(table, label=table.caption.rstrip("."), caption="")


def replayed_table(rows: Sequence[OutcomeRow], heading: str, counted: str, caption: str) -> Table:
    """Anything counted in a replay, beside theory."""
    digits = count_places(rows)
    return Table(
        [Column(text) for text in (heading, "Theory", f"Expected {counted}", f"Observed {counted}", "Difference")],
        [
            Row(
                [
                    row.label,
                    percent_cell(row.probability),
                    expected_cell(row, digits),
                    row.count,
                    difference_cell(row, digits),
                ]
            )
            for row in rows
        ],
        caption,
        follows_data=True,
    )


def winnings_table(analysis: SessionAnalysis) -> Table:
    """For a game of one roll: what each outcome paid in all."""
    payouts = [event.payout or 0 for event in analysis.theory.groups]
    winnings = analysis.winnings
    assert winnings is not None

    rolls, size = analysis.rolls, size_formula(analysis.rolls)

    def amount(value: float | Fraction, formula: str) -> Cell:
        return Cell(Number(float(value), 2, signed=True), formula)

    rows = [
        Row(
            [
                row.label,
                Cell(row.count, group_formula(rolls, row.values)),
                Cell(payout, str(payout)),
                amount(row.count * payout, "{games}*{payout}"),
                amount(row.expected * payout, f"{size}*{chance_formula(row)}*{{payout}}"),
            ]
        )
        for row, payout in zip(analysis.groups, payouts, strict=True)
    ]
    sums = [amount(winnings.net, "SUM({winnings.paid})"), amount(winnings.expected, "SUM({winnings.expected})")]
    rows.append(Row(["All", Cell(analysis.n, size), None, *sums], kind="total"))
    columns = [Column("Outcome"), Column("Games", "games"), Column("Payout", "payout")]
    columns += [Column("Paid in all", "paid"), Column("Expected in all", "expected")]
    return Table(columns, rows, f"What the {analysis.dice.trials} would have paid.", key="winnings", follows_data=True)


WRITE_UP = WriteUp("any", {"payouts": payouts_table}, {"winnings": winnings_table})
