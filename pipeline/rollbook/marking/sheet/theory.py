"""Figure 1: the sample space, and each total's probability."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from math import prod

from rollbook.dice import Dice
from rollbook.document import Blank, Column, Row, Table, Value
from rollbook.marking import rounding
from rollbook.marking.questions import Pairs, Slip
from rollbook.marking.sheet.experiment import Experiment, Outcome
from rollbook.marking.sheet.paper import Paper, question_table, total_of

MOST_ROLLS_TO_COUNT = 216  # past this, the sheet gives the number of ways
MOST_PAIRS_TO_LIST = 36


def sample_space(paper: Paper, experiment: Experiment) -> Table:
    dice = experiment.dice
    sides = [len(faces) for faces in dice.faces]
    die = dice.thrown[0]
    one = die.noun(1)
    how = "Count the equal parts of the spinner." if die.kind == "spinner" else f"Count the sides of the {one}."
    slips = [Slip(len(dice.distribution.totals), f"That counts the {dice.words}. Count the ways to land.")]
    if dice.count > 1:
        how = f"Each face of one {one} can go with each face of the next, so multiply: {' × '.join(map(str, sides))}."
        slips.insert(0, Slip(sum(sides), f"You added the numbers of sides. {how}"))
        unordered = sum(_ways_ignoring_order(dice).values())
        slips += (
            [Slip(unordered, f"You counted {dice.trials} such as {_swapped(dice)} as one. {how}")] if unordered else []
        )
    blank = paper.calculate("rolls", "Ways to land", rounding.WHOLE, answer=prod(sides), how=how, slips=slips)
    if die.kind == "spinner":
        return question_table(("How many equal parts does the spinner have?", blank))
    return question_table((f"In how many different ways can the {die.noun(dice.count)} land?", blank))


def figure_1(paper: Paper, experiment: Experiment) -> Table:
    listing = lists_pairs(experiment)
    rows = []
    for row in experiment.rows:
        pairs = [_pairs(paper, experiment.dice, row)] if listing else []
        rows.append(Row([row.label, *pairs, _ways(paper, experiment, row), _chance(paper, experiment, row)]))
    headings = [experiment.word.capitalize(), *(["Possible rolls"] if listing else []), "Ways", "Probability"]
    return Table(
        [Column(heading) for heading in headings], rows, f"The probability of each {experiment.word}", "Figure 1"
    )


def facts(experiment: Experiment) -> dict[str, object]:
    return {"lists_pairs": lists_pairs(experiment), "gives_ways": gives_ways(experiment)}


def lists_pairs(experiment: Experiment) -> bool:
    dice = experiment.dice
    plain_faces = all(faces == tuple(range(1, len(faces) + 1)) and len(faces) <= 9 for faces in dice.faces)
    return (
        dice.count == 2 and not dice.thrown[0].names and plain_faces and experiment.possible_rolls <= MOST_PAIRS_TO_LIST
    )


def gives_ways(experiment: Experiment) -> bool:
    return experiment.dice.count > 1 and experiment.possible_rolls > MOST_ROLLS_TO_COUNT


def chance_slips(experiment: Experiment, outcome: Outcome, *, firm: bool = False) -> list[Slip]:
    """The usual wrong answers to "what is the probability?"."""
    seen = f"That is how often it came up in your {experiment.dice.trials}. "
    seen += "To find a probability, count the ways." if experiment.out_of else "Use theory's probability."
    slips = [Slip(Fraction(outcome.count, experiment.n), seen, firm)] if outcome.count else []
    if not experiment.out_of:
        return slips
    slips += [
        Slip(Fraction(slip.value, experiment.possible_rolls), slip.comment) for slip in _miscounts(experiment, outcome)
    ]
    if len(outcome.totals) < len(totals := experiment.dice.distribution.totals):
        comment = (
            f"You treated every {experiment.word} as equally likely, but some can be {experiment.done} in more ways."
        )
        slips.append(Slip(Fraction(len(outcome.totals), len(totals)), comment))
    return slips


def _pairs(paper: Paper, dice: Dice, row: Outcome) -> Blank:
    pairs = tuple(pair for pair in product(*dice.faces) if dice.total_of(pair) in row.totals)
    name = f"pairs_{row.key}"
    paper.answers[name] = Fraction(len(pairs))
    how = f"Try each number on the first die. What must the second die show to give {row.label}?"
    key = " ".join(f"({first},{second})" for first, second in pairs)
    paper.questions[name] = Pairs(
        name=name, label=f"Figure 1: rolls that give {row.label}", key=key, how=how, pairs=pairs
    )
    return Blank(name, wide=True)


def _ways(paper: Paper, experiment: Experiment, row: Outcome) -> Value:
    name = f"ways_{row.key}"
    if gives_ways(experiment):
        paper.answers[name] = Fraction(row.ways)
        return row.ways
    ways = "equal parts" if experiment.dice.thrown[0].kind == "spinner" else f"possible {experiment.dice.trials}"
    return paper.calculate(
        name,
        f"Figure 1: ways to {experiment.verb} {row.label}",
        rounding.WHOLE,
        *([total_of(f"pairs_{row.key}")] if lists_pairs(experiment) else []),
        answer=row.ways,
        how=f"Count the {ways} that give {row.label}.",
        slips=[
            *_miscounts(experiment, row),
            Slip(row.count, f"That is how often you {experiment.done} it, not the number of ways."),
        ],
    )


def _chance(paper: Paper, experiment: Experiment, row: Outcome) -> Blank:
    return paper.calculate(
        f"chance_{row.key}",
        f"Figure 1: probability of {row.label}",
        rounding.chance(experiment.possible_rolls),
        lambda values: values[f"ways_{row.key}"] / values["rolls"],
        lambda values: values[f"ways_{row.key}"] / experiment.possible_rolls,
        how="Divide the ways for this row by all the ways to land.",
        slips=chance_slips(experiment, row),
    )


def _miscounts(experiment: Experiment, outcome: Outcome) -> list[Slip]:
    unordered = _ways_ignoring_order(experiment.dice)
    if not unordered:
        return []
    dice = experiment.dice
    comment = f"You may have counted each {dice.trial} in one order only. "
    comment += f"{_swapped(dice)} are different {dice.trials}."
    return [Slip(sum(unordered[total] for total in outcome.totals), comment)]


def _swapped(dice: Dice) -> str:
    first, second = dice.thrown[0].names[:2] or (1, 2)
    return f"({first}, {second}) and ({second}, {first})"


@cache
def _ways_ignoring_order(dice: Dice) -> dict[int, int]:
    """Empty unless the dice are alike, and few enough to count by hand."""
    if (
        dice.count == 1
        or len(dice.pools) > 1
        or len(set(dice.faces)) > 1
        or dice.distribution.denominator > MOST_ROLLS_TO_COUNT
    ):
        return {}
    return Counter(dice.totals_of(list(combinations_with_replacement(dice.faces[0], dice.count))).tolist())
