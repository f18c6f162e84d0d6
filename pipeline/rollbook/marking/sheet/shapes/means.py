"""The mean of several sample sizes: the centre stays, and the spread shrinks by the root of the size."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import sqrt

from rollbook.dice import Dice
from rollbook.distribution import Distribution
from rollbook.document import Bars, Blank, Chart, Column, Number, Row, Table, Value
from rollbook.marking import rounding
from rollbook.marking.questions import Slip
from rollbook.marking.sheet.experiment import Experiment
from rollbook.marking.sheet.paper import Paper, largest, question_table
from rollbook.marking.sheet.section import Section
from rollbook.report.wording import counted, decimal

STEPS = 10  # across the chart
CHANGES = ["gets smaller", "stays the same", "gets bigger"]


def are_sample_sizes(all_dice: Sequence[Dice]) -> bool:
    """Whether each trial is the mean of some number of the same die."""
    sizes = {dice.count for dice in all_dice if dice.count == dice.divisor}
    if len(sizes) < len(all_dice) or len({die for dice in all_dice for die in dice.thrown}) > 1:
        return False
    die = _one_die(all_dice[0])
    return all((dice.mean, dice.variance) == (die.mean, die.variance / dice.count) for dice in all_dice)


def section(paper: Paper, parts: Sequence[Experiment]) -> Section:
    first = parts[0]
    tables = {"one_die": _first(paper, first), "figure_1": _theory(paper, parts), "trend": _trend(paper, first)}
    tables["figure_3"] = _own(paper, parts)
    if len(parts) > 1:
        tables["compared"] = _compared(paper, parts)
    facts = {"sizes": [part.dice.count for part in parts], "die": first.dice.thrown[0]}
    facts |= {"deviation": decimal(_shown_deviation(first), 3), "top": first.dice.faces[0][-1]}
    return Section("marking/means.txt", first, tables, {"figure_2": partial(_chart, parts)}, facts)


def _one_die(dice: Dice) -> Distribution:
    return Distribution.of(Counter(dice.faces[0]))


def _shown_deviation(experiment: Experiment) -> Fraction:
    return round(Fraction(sqrt(_one_die(experiment.dice).variance)), 3)


def _size(part: Experiment) -> str:
    return counted(part.dice.count, "die", "dice")


def _first(paper: Paper, experiment: Experiment) -> Table:
    die = _one_die(experiment.dice)
    mean = paper.calculate(
        "mean",
        "The mean of one die",
        rounding.TWO_PLACES,
        answer=die.mean,
        how="Add up the faces, and divide by the number of faces.",
        slips=[Slip(Fraction(die.totals[-1], 2), "That is half the top face. Add up all the faces, and divide.")],
    )
    questions = [("In the long run, what is the mean face of one die?", mean)]
    paper.answers["deviation"] = Fraction(sqrt(die.variance))
    if experiment.level == "advanced":
        deviation = paper.calculate(
            "deviation",
            "Standard deviation of one die",
            rounding.TWO_PLACES,
            answer=paper.answers["deviation"],
            how="Find the mean squared distance of the faces from their mean, and take its square root.",
            slips=[
                Slip(die.variance, "That is the variance. Take its square root."),
                Slip(
                    Fraction(sqrt(die.variance * die.denominator / (die.denominator - 1))),
                    "The faces are the whole population, so divide by their number, not by one less.",
                ),
            ],
        )
        questions.append(("What is the standard deviation of one die's face?", deviation))
    return question_table(*questions)


def _theory(paper: Paper, parts: Sequence[Experiment]) -> Table:
    last = f"Chance that the mean is {parts[0].dice.faces[0][-1]}" if parts[0].is_basic else "Standard deviation"
    rows = [Row([_size(part), _centre(paper, part), _spread(paper, part)]) for part in parts]
    columns = [Column("Sample"), Column("Long-run mean"), Column(last)]
    return Table(columns, rows, "What theory expects of the means", "Figure 1")


def _centre(paper: Paper, part: Experiment) -> Blank:
    return paper.calculate(
        f"centre_{part.dice.count}",
        f"Figure 1: long-run mean for {_size(part)}",
        rounding.TWO_PLACES,
        lambda values: values["mean"],
        how="The means centre on the mean of one die, however many dice there are.",
        slips=[Slip(paper.answers["mean"] * part.dice.count, "That is the sum. Divide by the number of dice.")],
    )


def _spread(paper: Paper, part: Experiment) -> Blank:
    size, die, one = part.dice.count, _one_die(part.dice), paper.answers["deviation"]
    if part.is_basic:
        top = die.probability(die.totals[-1])
        return paper.calculate(
            f"top_{size}",
            f"Figure 1: chance of the highest mean with {_size(part)}",
            rounding.chance(),
            answer=top**size,
            how=f"Every die must show {die.totals[-1]}, so multiply the chance for one die by itself, once for each.",
            slips=[Slip(Fraction(1, len(part.dice.distribution.totals)), "The means are not equally likely.")],
        )
    root, how = Fraction(sqrt(size)), "Divide one die's standard deviation by the square root of the number of dice."
    return paper.calculate(
        f"deviation_{size}",
        f"Figure 1: standard deviation for {_size(part)}",
        rounding.TWO_PLACES,
        lambda values: values["deviation"] / root,
        how=how,
        also_right=[_shown_deviation(part) / root],
        slips=[
            Slip(one, f"That is for one die. In a mean, high and low faces partly cancel. {how}"),
            Slip(one / size, f"You divided by the number of dice. {how}"),
            Slip(one * root, f"That is the spread of the sum. {how}"),
        ],
    )


def _trend(paper: Paper, experiment: Experiment) -> Table:
    centre = paper.select(
        "centre_trend",
        "What happens to the centre",
        CHANGES,
        "stays the same",
        how="Look down the Long-run mean column of Figure 1.",
    )
    spread = paper.select(
        "spread_trend",
        "What happens to the spread",
        CHANGES,
        "gets smaller",
        how="With more dice, high and low faces cancel, so a mean far from the centre is rarer.",
        slips={"gets bigger": "That is true of the sum. With more dice, a mean far from the centre is rarer."},
    )
    questions = [
        ("With more dice in each mean, what happens to the centre of the means?", centre),
        ("What happens to their spread?", spread),
    ]
    if not experiment.is_basic:
        halving = paper.calculate(
            "halving",
            "Dice needed to halve the spread",
            rounding.WHOLE,
            answer=4,
            how="The square root of the number of dice must be 2.",
            slips=[Slip(2, "Two dice divide the spread by only √2. The square root of the number must be 2.")],
        )
        questions.append(("How many dice give a mean with half the standard deviation of one die?", halving))
    return question_table(*questions)


def _own(paper: Paper, parts: Sequence[Experiment]) -> Table:
    headings = ["Sample", "Means", "Added up", "Lowest", "Highest", "Your mean", "Your range"]
    rows = [Row(_own_row(paper, part)) for part in parts]
    return Table(list(map(Column, headings)), rows, "Your means, for each size of sample", "Figure 3")


def _own_row(paper: Paper, part: Experiment) -> list[Value]:
    """The answers are worked from the numbers as they are shown."""
    size, totals = part.dice.count, part.counts
    added, low, high = (
        round(Fraction(total, size), 2)
        for total in (sum(total * count for total, count in totals.items()), min(totals), max(totals))
    )
    mean = paper.calculate(
        f"own_mean_{size}",
        f"Figure 3: your mean for {_size(part)}",
        rounding.TWO_PLACES,
        answer=added / part.n,
        how='Divide "Added up" by the number of means.',
        slips=[Slip(paper.answers["mean"], "That is theory's mean. Use your own numbers.")],
    )
    reach = paper.calculate(
        f"range_{size}",
        f"Figure 3: your range for {_size(part)}",
        rounding.TWO_PLACES,
        answer=high - low,
        how="Take the lowest mean away from the highest.",
    )
    return [_size(part), part.n, *(Number(each, 2) for each in (added, low, high)), mean, reach]


def _compared(paper: Paper, parts: Sequence[Experiment]) -> Table:
    narrowest = paper.select(
        "narrowest",
        "Your smallest range",
        [_size(part) for part in parts],
        lambda values: largest({_size(part): -values[f"range_{part.dice.count}"] for part in parts}),
        how="Find the smallest number in the last column of Figure 3.",
    )
    pooling = paper.select(
        "one_list",
        "Whether the sizes can share one list",
        ["yes", "no"],
        "no",
        how="Each size has a spread of its own. One list would mix them, and describe none.",
    )
    return question_table(
        ("For which sample do your means have the smallest range? If there is a tie, pick one.", narrowest),
        ("To find how much a mean varies, should you put the means of every size in one list?", pooling),
    )


def _chart(parts: Sequence[Experiment]) -> tuple[Chart, Table]:
    faces = parts[0].dice.faces[0]
    low, step = faces[0], Fraction(faces[-1] - faces[0], STEPS)
    labels = [decimal(low + step * place) for place in range(STEPS + 1)]
    heights = [[0] * len(labels) for _ in parts]
    for part, bars in zip(parts, heights, strict=True):
        for total, count in part.counts.items():
            bars[round((Fraction(total, part.dice.count) - low) / step)] += count
    columns = [Column("Mean", "label"), *(Column(_size(part), f"size{part.dice.count}") for part in parts)]
    table = Table(columns, list(map(Row, zip(labels, *heights, strict=True))), key="means", spreadsheet_only=True)
    chart = Chart(
        labels,
        [Bars(_size(part), bars, f"means.size{part.dice.count}") for part, bars in zip(parts, heights, strict=True)],
        "Mean",
        "Times rolled",
        "A bar chart of your means, with a set of bars for each size of sample. Figure 3 gives the range of each.",
        f"Your means, to the nearest {decimal(step)}",
        "Figure 2",
        x_column="means.label",
        follows_data=False,
    )
    return chart, table
