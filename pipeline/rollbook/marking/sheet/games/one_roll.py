"""Events with payouts: what they pay in theory, and what the student's rolls would have won."""

from fractions import Fraction

from rollbook.document import Blank, Column, Row, Table
from rollbook.marking import rounding
from rollbook.marking.questions import Slip, Values
from rollbook.marking.sheet.experiment import Experiment, GroupRows
from rollbook.marking.sheet.paper import Paper, question_table, total_of

_FAVOURS = {1: "the player", 0: "neither", -1: "the other side"}


def tables(paper: Paper, experiment: Experiment) -> dict[str, Table]:
    rows = [_group(paper, experiment, group) for group in experiment.groups]
    totals = [
        paper.calculate(
            column,
            label,
            rounding.hundredths(),
            total_of(*(f"{column}_{group.whole.key}" for group in experiment.groups)),
            how="Add up the column, keeping the minus signs.",
        )
        for column, label in [
            ("worth", "Expected winnings for one game"),
            ("won", f"Your winnings from all your {experiment.dice.trials}"),
        ]
    ]
    gaining = _gaining(paper, experiment) if experiment.edition > 1 else []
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
        "favours": question_table(*gaining, ("Who comes out ahead in the long run?", favours)),
    }


def _group(paper: Paper, experiment: Experiment, group: GroupRows) -> Row:
    key, label, payout = group.whole.key, group.group.label, group.group.payout or Fraction(0)
    worth = paper.calculate(
        f"worth_{key}",
        f'Expected winnings from "{label}"',
        rounding.hundredths(),
        lambda values: values[group.chance] * payout,
        how="Multiply the group's probability by its payout.",
    )
    won = paper.calculate(
        f"won_{key}",
        f'Your winnings from "{label}"',
        rounding.hundredths(),
        lambda values: values[f"count_{key}"] * payout,
        how=f"Multiply the group's {experiment.times.lower()} by its payout.",
    )
    return Row([label, payout, worth, won])


def _gaining(paper: Paper, experiment: Experiment) -> list[tuple[str, Blank]]:
    """Three dice at 1/6 each make chuck-a-luck look like an even bet."""
    paying = [each for each in experiment.groups if (each.group.payout or 0) > 0]
    if len(paying) < 2:
        return []
    how, mean, pools = "Add up the probabilities of the groups that pay.", experiment.dice.mean, experiment.dice.pools
    twice = f"You added each die's chance, which counts a roll with two matches twice. {how}"
    blank = paper.calculate(
        "gains",
        "Chance of winning something",
        rounding.chance(experiment.out_of),
        total_of(*(each.chance for each in paying)),
        how=how,
        slips=[Slip(mean, twice)] if mean and [pool.working for pool in pools] == ["choose"] else [],
    )
    return [("What is the chance of winning something in one game?", blank)]


def _favoured(values: Values) -> list[str]:
    return [_FAVOURS[(values["worth"] > 0) - (values["worth"] < 0)]]
