"""A teacher's own game: what it pays in theory, and what the student's rolls would have won."""

from fractions import Fraction

from rollbook.document import Column, Row, Table
from rollbook.marking import rounding
from rollbook.marking.questions import Values
from rollbook.marking.sheet.experiment import Experiment, GroupRows
from rollbook.marking.sheet.paper import Paper, question_table, total_of
from rollbook.marking.sheet.results import group_chance

_FAVOURS = {1: "the player", 0: "neither", -1: "the other side"}


def tables(paper: Paper, experiment: Experiment) -> dict[str, Table]:
    rows = [_group(paper, group) for group in experiment.groups]
    totals = [
        paper.calculate(
            column,
            label,
            rounding.hundredths(),
            total_of(*(f"{column}_{group.whole.key}" for group in experiment.groups)),
            how="Add up the column, keeping the minus signs.",
        )
        for column, label in [("worth", "Expected winnings for one game"), ("won", "Your winnings from all your rolls")]
    ]
    favours = paper.select(
        "favours",
        "Who comes out ahead",
        list(_FAVOURS.values()),
        _favoured,
        how="Is the total of the expected winnings above 0 or below it? Your own winnings are partly luck.",
    )
    headings = ["Group", "Payout", "Expected winnings", "Your winnings"]
    return {
        "payouts": Table(
            [Column(heading) for heading in headings], [*rows, Row(["Total", None, *totals], kind="total")]
        ),
        "favours": question_table(("Who comes out ahead in the long run?", favours)),
    }


def _group(paper: Paper, group: GroupRows) -> Row:
    key, label, payout = group.whole.key, group.group.label, group.group.payout or Fraction(0)
    worth = paper.calculate(
        f"worth_{key}",
        f'Expected winnings from "{label}"',
        rounding.hundredths(),
        lambda values: values[group_chance(group)] * payout,
        how="Multiply the group's probability by its payout.",
    )
    won = paper.calculate(
        f"won_{key}",
        f'Your winnings from "{label}"',
        rounding.hundredths(),
        lambda values: values[f"count_{key}"] * payout,
        how="Multiply the group's times rolled by its payout.",
    )
    return Row([label, payout, worth, won])


def _favoured(values: Values) -> list[str]:
    return [_FAVOURS[(values["worth"] > 0) - (values["worth"] < 0)]]
