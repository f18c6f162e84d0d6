"""A bet on a success within so many rolls. Adding up the rolls' chances was de Méré's own mistake."""

from fractions import Fraction

from rollbook.dice.repeats import LOSE, WIN, Bet
from rollbook.marking import rounding
from rollbook.marking.questions import Slip
from rollbook.marking.sheet.experiment import Experiment
from rollbook.marking.sheet.paper import Paper, question_table
from rollbook.marking.sheet.section import Section
from rollbook.marking.sheet.shapes.throw import beside_theory
from rollbook.marking.sheet.shapes.until import misses, one_roll
from rollbook.report.wording import counted

# Two good bets may differ only in the second place, so 0.5 will not do for either.
_CHANCE = rounding.Scale(Fraction(1, 1000), is_chance=True)


def section(paper: Paper, experiment: Experiment) -> Section:
    bet = experiment.dice
    assert isinstance(bet, Bet)
    questions, rolls = one_roll(paper, bet), counted(bet.within, bet.throw.trial, bet.throw.trials)
    how = f"Every one must miss, so raise the chance of a miss to the power of {bet.within}."
    added = f"You multiplied by {bet.within}, which counts a game more than once if it has more than one success."
    lose = paper.calculate(
        f"chance_{LOSE}",
        "Chance of losing",
        _CHANCE,
        lambda values: misses(values, bet.within),
        how=how,
        slips=[Slip(1 - bet.within * bet.chance, f"{added} {how}")],
    )
    win = paper.calculate(
        f"chance_{WIN}",
        "Chance of winning",
        _CHANCE,
        lambda values: 1 - values[f"chance_{LOSE}"],
        how="Take the chance of losing away from 1.",
        slips=[Slip(bet.within * bet.chance, f"{added} Take the chance of losing away from 1.")],
    )
    questions += [
        (f"You lose if you miss in all {rolls}. What is the chance of that?", lose),
        ("What is the chance of winning?", win),
    ]
    return beside_theory(paper, experiment, "marking/bet.txt", {"chances": question_table(*questions)})
