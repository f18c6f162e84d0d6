"""A decay: the chance is dice removed ÷ dice thrown, and the half-life is not ln 2 ÷ that chance."""

from fractions import Fraction
from functools import partial
from itertools import count
from math import log, sqrt

from rollbook.dice.decay import Decay
from rollbook.document import Bars, Blank, Cell, Chart, Column, Row, Table
from rollbook.marking import rounding
from rollbook.marking.questions import Slip, Values
from rollbook.marking.sheet import verdict
from rollbook.marking.sheet.experiment import Experiment
from rollbook.marking.sheet.paper import Paper, question_table, total_of
from rollbook.marking.sheet.section import Section
from rollbook.marking.sheet.shapes.until import misses

MOST_THROWS = 15  # on a sheet
SPREAD_AFTER = 4  # throws


def section(paper: Paper, experiment: Experiment) -> Section:
    decay = experiment.dice
    assert isinstance(decay, Decay)
    tables = {"one_throw": _one_throw(paper, decay), "figure_1": _throws(paper, experiment, decay)}
    tables["half_life"] = question_table(*_half_life(paper, experiment, decay))
    tables["estimate"] = question_table(*_estimate(paper, experiment, decay))
    tables["verdicts"] = verdict.verdicts(paper, experiment)
    facts = verdict.facts(experiment) | {"things": decay.die.noun(2), "thing": decay.die.noun(1)}
    return Section("marking/decay.txt", experiment, tables, {"figure_2": partial(_chart, experiment, decay)}, facts)


def _one_throw(paper: Paper, decay: Decay) -> Table:
    thing, face, sides = decay.die.noun(1), decay.die.name(decay.removed_face), len(decay.die.faces)
    goes = paper.calculate(
        "hit",
        f"Chance that a {thing} is removed",
        rounding.chance(sides),
        answer=decay.chance,
        how=f"Divide the sides that show {face} by all the sides.",
    )
    stays = paper.calculate(
        "miss",
        f"Chance that a {thing} stays",
        rounding.chance(sides),
        lambda values: 1 - values["hit"],
        how="Take the chance of being removed away from 1.",
    )
    return question_table(
        (f"What is the chance that one {thing} is removed in one throw?", goes),
        ("What is the chance that it stays?", stays),
    )


def _throws(paper: Paper, experiment: Experiment, decay: Decay) -> Table:
    left, things = experiment.left, decay.die.noun(2)
    thrown, throws = [decay.start, *left[:-1]], range(1, len(left) + 1)
    paper.answers["expected_0"] = Fraction(decay.start)
    rows = [_throw(paper, decay, *each) for each in zip(throws, thrown, left, strict=True)]
    all_thrown = paper.calculate(
        "thrown",
        f"Figure 1: {things} thrown in all",
        rounding.WHOLE,
        answer=sum(thrown),
        how="Add up the Thrown column.",
        slips=[Slip(decay.start, f"That is the first throw alone. The {things} that stay are thrown again.")],
    )
    all_removed = paper.calculate(
        "removed",
        f"Figure 1: {things} removed in all",
        rounding.WHOLE,
        total_of(*(f"removed_{throw}" for throw in throws)),
        how="Add up the Removed column.",
    )
    rows.append(Row(["Total", all_thrown, None, all_removed, None], kind="total"))
    columns = [Column(heading) for heading in ("Throw", "Thrown", "Left", "Removed", "Expected left")]
    return Table(columns, rows, f"Your {things}, throw by throw", "Figure 1")


def _throw(paper: Paper, decay: Decay, throw: int, thrown: int, left: int) -> Row:
    paper.printed[f"left_{throw}"] = left
    removed = paper.calculate(
        f"removed_{throw}",
        f"Figure 1: removed in throw {throw}",
        rounding.WHOLE,
        answer=thrown - left,
        how="Take the number left away from the number thrown, in the same row.",
        slips=[Slip(decay.start - left, "That is all that were removed so far. Count this throw alone.")],
    )
    how = "Multiply the expected number in the row above by the chance of staying."
    expected = paper.calculate(
        f"expected_{throw}",
        f"Figure 1: expected left after throw {throw}",
        rounding.TENTHS,
        lambda values: decay.start * misses(values, throw),
        lambda values: values[f"expected_{throw - 1}"] * values["miss"],
        how=how,
        slips=[
            Slip(decay.start * (1 - throw * decay.chance), f"As fewer are left, fewer are removed each time. {how}"),
            Slip(thrown * (1 - decay.chance), f"That starts from your own count, not from theory's. {how}"),
        ],
    )
    return Row([str(throw), thrown, Cell(left, name=f"left_{throw}"), removed, expected])


def _half_life(paper: Paper, experiment: Experiment, decay: Decay) -> list[tuple[str, Blank]]:
    things, stay = decay.die.noun(2), 1 - decay.chance
    halved = paper.calculate(
        "halved",
        "Throws until half are left, in theory",
        rounding.WHOLE,
        answer=next(throws for throws in count(1) if stay**throws <= Fraction(1, 2)),
        how="Keep multiplying by the chance of staying, until half or fewer are left.",
        slips=[Slip(1 / (2 * decay.chance), "That would hold if as many were removed every time. Fewer are.")],
    )
    questions = [(f"After how many throws does theory first expect half of the {things} to be left, or fewer?", halved)]
    if experiment.is_basic:
        return questions
    questions.append(("What is the half-life in theory, to 2 decimal places?", _from_chance(paper, "half_life", "hit")))
    if experiment.level == "advanced":
        variance = decay.start * stay**SPREAD_AFTER * (1 - stay**SPREAD_AFTER)
        deviation = paper.calculate(
            "deviation",
            f"Standard deviation of the number left after {SPREAD_AFTER} throws",
            rounding.TWO_PLACES,
            lambda values: Fraction(sqrt(decay.start * (stays := misses(values, SPREAD_AFTER)) * (1 - stays))),
            how=f"Use √(n × q × (1 − q)), where q is the chance of staying for all {SPREAD_AFTER} throws.",
            slips=[Slip(variance, "That is the variance. Take its square root.")],
        )
        question = f"The number left after {SPREAD_AFTER} throws is binomial. What is its standard deviation?"
        questions.append((question, deviation))
    return questions


def _estimate(paper: Paper, experiment: Experiment, decay: Decay) -> list[tuple[str, Blank]]:
    things, removed = decay.die.noun(2), paper.answers["removed"]
    how = f"Divide the {things} removed in all by the {things} thrown in all."
    chance = paper.calculate(
        "own_chance",
        "Your estimate of the chance of being removed",
        rounding.chance(int(paper.answers["thrown"])),
        lambda values: values["removed"] / values["thrown"],
        how=how,
        slips=[
            Slip(removed / decay.start, f"Most {things} were thrown more than once. {how}", firm=True),
            Slip(removed / len(experiment.left), f"That is the number removed in an average throw. {how}"),
            Slip(decay.chance, f"That is theory's chance. {how}"),
        ],
    )
    questions = [(f"From your totals, estimate the chance that a {decay.die.noun(1)} is removed in one throw.", chance)]
    if not experiment.is_basic and 0 < paper.answers["own_chance"] < 1:
        questions.append(
            ("What half-life does your estimate give?", _from_chance(paper, "own_half_life", "own_chance"))
        )
    return questions


def _from_chance(paper: Paper, name: str, chance: str) -> Blank:
    def half_life(values: Values) -> Fraction:
        if not 0 < values[chance] < 1:
            raise ValueError("that is no chance")
        return Fraction(log(2) / -log(1 - values[chance]))

    how = "Solve (chance of staying)ᵗ = 1/2: divide log(1/2) by the log of the chance of staying."
    smooth = "That is ln 2 ÷ the chance, which is for decay that goes on all the time. This goes in steps."
    return paper.calculate(
        name,
        "The half-life in theory" if chance == "hit" else "The half-life from your estimate",
        rounding.TENTHS_OR_CLOSER,
        half_life,
        how=how,
        slips=[
            Slip(Fraction(log(2)) / paper.answers[chance], f"{smooth} {how}"),
            Slip(1 / paper.answers[chance], f"That is the mean life. {how}"),
        ],
    )


def _chart(experiment: Experiment, decay: Decay) -> tuple[Chart, Table]:
    left, heading = [decay.start, *experiment.left], f"{decay.die.noun(2).capitalize()} left"
    rows = [Row([str(throw), each]) for throw, each in enumerate(left)]
    table = Table([Column("Throws", "label"), Column(heading, "count")], rows, key="left", spreadsheet_only=True)
    chart = Chart(
        [str(throw) for throw in range(len(left))],
        [Bars(heading, left, "left.count")],
        "Throws",
        heading,
        "A bar chart of how many were left after each throw. Figure 1 gives the same counts.",
        f"{heading} after each of your throws",
        "Figure 2",
        x_column="left.label",
        follows_data=False,
    )
    return chart, table
