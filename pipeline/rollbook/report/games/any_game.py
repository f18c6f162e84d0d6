"""Figures that need no more than a game's groups and payouts."""

from collections.abc import Sequence

from rollbook.analysis.outcomes import OutcomeRow
from rollbook.analysis.session import SessionAnalysis
from rollbook.analysis.theory import Theory
from rollbook.document import Column, Number, Ratio, Row, Table, Value
from rollbook.render.values import shown
from rollbook.report.figures.cells import count_places, difference_cell, expected_cell, fraction_cell
from rollbook.report.games.write_up import WriteUp
from rollbook.report.wording import capital, percent_cell, spans


def payouts_table(theory: Theory) -> Table:
    rows = [
        Row(
            [
                event.label,
                spans(event.totals, "or"),
                "play on" if event.payout is None else ("+" if event.payout > 0 else "") + shown(event.payout),
                fraction_cell(Ratio(event.ways, event.denominator)),
                percent_cell(event.probability),
            ]
        )
        for event in theory.groups
    ]
    headings = ("Outcome", f"{capital(theory.dice.word)}s", "Payout", "Probability", "Per cent")
    return Table([Column(heading) for heading in headings], rows, "The game's outcomes, and what each one pays.")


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

    def amount(value: float) -> Value:
        return Number(value, 2, signed=True)

    rows = [
        Row([row.label, row.count, payout, amount(float(row.count * payout)), amount(float(row.expected * payout))])
        for row, payout in zip(analysis.groups, payouts, strict=True)
    ]
    rows.append(
        Row(["All", analysis.n, None, amount(float(winnings.net)), amount(float(winnings.expected))], kind="total")
    )
    headings = ("Outcome", "Games", "Payout", "Paid in all", "Expected in all")
    return Table(
        [Column(heading) for heading in headings],
        rows,
        "What the rolls would have paid.",
        follows_data=True,
    )


WRITE_UP = WriteUp("any", {"payouts": payouts_table}, {"winnings": winnings_table})
