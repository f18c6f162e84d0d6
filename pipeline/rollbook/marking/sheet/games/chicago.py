"""Chicago: what each round is worth, and the whole game."""

from fractions import Fraction
from typing import cast

from rollbook.document import Blank, Column, Row, Table
from rollbook.labs.games.chicago import Chicago
from rollbook.marking import rounding
from rollbook.marking.questions import Slip
from rollbook.marking.sheet.experiment import Experiment
from rollbook.marking.sheet.paper import Paper, question_table, total_of
from rollbook.report.wording import money

_COLUMNS = {"gain": "Expected winnings", "loss": "Expected loss", "net": "Net"}


def tables(paper: Paper, experiment: Experiment) -> dict[str, Table]:
    game = cast(Chicago, experiment.lab)
    rows = [_round(paper, game, target) for target in game.targets]
    rows.append(Row(["Whole game", None, *(_total(paper, game, column) for column in _COLUMNS)], kind="total"))
    rounds = len(game.targets)
    per_turn = paper.calculate(
        "per_turn",
        "Net for one round, on average",
        rounding.hundredths(),
        lambda values: values["net"] / rounds,
        how=f"Divide the whole game's net by its {rounds} rounds.",
        slips=[Slip(paper.answers["net"] / game.targets[-1], f"Count the rounds again: there are {rounds}.")],
    )
    return {
        "rounds": Table([Column(heading) for heading in ["Target", "Chance of a miss", *_COLUMNS.values()]], rows),
        "turn": question_table(("What is the net for one round, on average?", per_turn)),
    }


def _round(paper: Paper, game: Chicago, target: int) -> Row:
    out_of = game.dice.distribution.denominator
    miss = paper.calculate(
        f"miss_{target}",
        f"Chance of missing {target}",
        rounding.chance(out_of),
        lambda values: 1 - values[f"chance_{target}"],
        how="Take the probability of a hit away from 1.",
    )
    gain = paper.calculate(
        f"gain_{target}",
        f"Expected winnings with the target {target}",
        rounding.hundredths(out_of),
        lambda values: values[f"chance_{target}"] * target * game.per_point,
        how=f"Multiply the probability of a hit by the {money(target * game.per_point)} that it wins.",
    )
    loss = paper.calculate(
        f"loss_{target}",
        f"Expected loss with the target {target}",
        rounding.hundredths(out_of),
        lambda values: values[f"miss_{target}"] * game.penalty,
        how=f"Multiply the chance of a miss by the {money(game.penalty)} that it costs.",
        either_sign=True,
    )
    added: Fraction = paper.answers[f"gain_{target}"] + paper.answers[f"loss_{target}"]
    net = paper.calculate(
        f"net_{target}",
        f"Net with the target {target}",
        rounding.hundredths(out_of),
        lambda values: values[f"gain_{target}"] - values[f"loss_{target}"],
        how="Take the expected loss away from the expected winnings.",
        slips=[Slip(added, "You added the loss. Take it away from the winnings.")],
    )
    return Row([str(target), miss, gain, loss, net])


def _total(paper: Paper, game: Chicago, column: str) -> Blank:
    return paper.calculate(
        column,
        f"{_COLUMNS[column]} for the whole game",
        rounding.hundredths(),
        total_of(*(f"{column}_{target}" for target in game.targets)),
        *([lambda values: values["gain"] - values["loss"]] if column == "net" else []),
        how="Add up the column.",
        either_sign=column == "loss",
    )
