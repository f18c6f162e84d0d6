"""A wait: the likeliest is the shortest, though the mean is longer."""

from fractions import Fraction
from itertools import count
from math import sqrt

from rollbook.dice.repeats import Wait
from rollbook.document import Blank, Column, Row, Table
from rollbook.marking import rounding
from rollbook.marking.questions import Slip, Values
from rollbook.marking.sheet.experiment import Experiment, Outcome
from rollbook.marking.sheet.paper import Paper, question_table
from rollbook.marking.sheet.section import Section
from rollbook.marking.sheet.shapes.throw import beside_theory
from rollbook.marking.sheet.shapes.until import misses, one_roll

MISSED = 5


def section(paper: Paper, experiment: Experiment) -> Section:
    wait = experiment.dice
    assert isinstance(wait, Wait)
    tables = {"one_roll": question_table(*one_roll(paper, wait))}
    rows = [Row([row.label, _chance(paper, experiment, wait, row)]) for row in experiment.rows]
    tables["figure_1"] = Table(
        [Column("Wait"), Column("Probability")], rows, "The probability of each wait", "Figure 1"
    )
    tables["typical"] = _typical(paper, experiment, wait)
    rolled = sum(total * times for total, times in experiment.counts.items())
    mean = paper.calculate(
        "own_mean",
        "Your mean wait",
        rounding.TENTHS,
        answer=Fraction(rolled, experiment.n),
        how=f"Divide all your {wait.throw.trials} by your {experiment.trials}.",
        slips=[Slip(wait.mean, "That is theory's mean. Use your own waits.")],
    )
    question = f"Your {experiment.trials} took {rolled:,} in all. What is your mean wait, to 1 decimal place?"
    tables["own_mean"] = question_table((question, mean))
    return beside_theory(paper, experiment, "marking/wait.txt", tables)


def _chance(paper: Paper, experiment: Experiment, wait: Wait, row: Outcome) -> Blank:
    first, last, is_open = row.totals[0], row.totals[-1], row == experiment.rows[-1]
    hit, miss = wait.chance, 1 - wait.chance
    counts_too = f"A wait counts the {wait.throw.trial} that ends it, so there is one miss fewer."
    if is_open:
        how = f"A wait this long starts with {first - 1} misses in a row."
        slips = [
            Slip(miss**first, counts_too),
            Slip(miss ** (first - 1) * hit, f"That is a wait of just {first}. {how}"),
        ]
    elif first < last:
        how = f"Take the chance of {last} misses in a row away from the chance of {first - 1} in a row."
        slips = [Slip(len(row.totals) * hit, f"The waits are not equally likely. {how}")]
    else:
        how = f"Multiply the chance of each miss that comes first by the chance of {wait.success}."
        slips = [
            Slip(hit, f"That is the chance on any one {wait.throw.trial}. The misses must come first. {how}"),
            Slip(miss**first * hit, counts_too),
        ]

    def by_powers(values: Values) -> Fraction:
        return misses(values, first - 1) - (0 if is_open else misses(values, last))

    def from_the_rest(values: Values) -> Fraction:
        if is_open:
            return 1 - sum((values[f"chance_{each.key}"] for each in experiment.rows[:-1]), Fraction(0))
        width = len(row.totals)
        return values[f"chance_{first - width}"] * misses(values, width) if first > 1 else by_powers(values)

    return paper.calculate(
        f"chance_{row.key}",
        f"Figure 1: probability of a wait of {row.label}",
        rounding.chance(),
        by_powers,
        from_the_rest,
        *([lambda values: misses(values, first - 1) * values["hit"]] if first == last and not is_open else []),
        how=how,
        slips=slips,
    )


def _typical(paper: Paper, experiment: Experiment, wait: Wait) -> Table:
    trial, trials = wait.throw.trial, wait.throw.trials
    falls = "Each longer wait needs one more miss first, so it is less likely."
    likeliest = paper.calculate(
        "likeliest_wait",
        "The most likely wait",
        rounding.WHOLE,
        answer=1,
        how=falls,
        slips=[
            Slip(wait.mean, f"That is the mean wait, which a few long waits pull up. {falls}"),
            Slip(experiment.rows[-1].totals[0], f"The last row is many waits together. {falls}"),
            Slip(0, f"A wait counts the {trial} that ends it, so the shortest is 1."),
        ],
    )
    mean = paper.calculate(
        "mean_wait",
        "The mean wait",
        rounding.TENTHS,
        lambda values: 1 / values["hit"],
        how=f"Divide 1 by the chance of {wait.success}.",
        slips=[
            Slip(wait.mean - 1, f"That counts only the misses. A wait counts the {trial} that ends it too."),
            Slip(1, f"That is the most likely wait. For the mean, divide 1 by the chance of {wait.success}."),
        ],
    )
    due = paper.calculate(
        "after_misses",
        f"Chance of {wait.success} after {MISSED} misses",
        rounding.chance(wait.throw.distribution.denominator),
        lambda values: values["hit"],
        how=f"Earlier {trials} change nothing. The chance is the same every time.",
    )
    questions = [
        ("Which single wait is the most likely?", likeliest),
        ("In the long run, what is the mean wait?", mean),
        (f"You have just missed {MISSED} times. What is the chance of {wait.success} on the next {trial}?", due),
    ]
    if not experiment.is_basic:
        median = paper.calculate(
            "median_wait",
            "The median wait",
            rounding.WHOLE,
            answer=next(each for each in count(1) if (1 - wait.chance) ** each <= Fraction(1, 2)),
            how="Add up the probabilities from a wait of 1, until they reach 1/2.",
            slips=[
                Slip(wait.mean, "That is the mean. Add up the probabilities until they reach 1/2."),
                Slip(wait.mean / 2, "The chances of each wait are not equal. Add them up until they reach 1/2."),
            ],
        )
        questions.append(("What is the median wait: the first by which at least half of all waits are over?", median))
    if experiment.level == "advanced":
        deviation = paper.calculate(
            "wait_deviation",
            "Standard deviation of the wait",
            rounding.TWO_PLACES,
            lambda values: Fraction(sqrt(values["miss"])) / values["hit"],
            how="Take the square root of 1 − p, and divide it by p.",
            slips=[Slip(wait.variance, "That is the variance. Take its square root.")],
        )
        questions.append(("The variance of a wait is (1 − p) / p². What is its standard deviation?", deviation))
    return question_table(*questions)
