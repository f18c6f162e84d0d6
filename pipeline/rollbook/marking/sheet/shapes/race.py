"""A race: the chance of winning is not the chance of one move."""

from dataclasses import replace
from fractions import Fraction

from rollbook.dice.repeats import Race
from rollbook.document import Blank, Cell, Column, Row, Table
from rollbook.marking import rounding
from rollbook.marking.questions import Slip
from rollbook.marking.sheet import results, theory
from rollbook.marking.sheet.experiment import Experiment, Outcome
from rollbook.marking.sheet.games.catalog import game_tables
from rollbook.marking.sheet.paper import Paper, largest, question_table
from rollbook.marking.sheet.section import Section, add_part, prefixed
from rollbook.report.wording import percent_cell, significant

MANY_RACES = 1000
MOVE = "move_"


def section(paper: Paper, experiment: Experiment) -> Section:
    race = experiment.dice
    assert isinstance(race, Race)
    moves, of_moves = replace(experiment, dice=race.throw, lab=None, counts={}), Paper()
    one_move = {"sample_space": theory.sample_space(of_moves, moves), "figure_1": theory.figure_1(of_moves, moves)}
    add_part(paper, of_moves, MOVE, "One move")
    tables = {name: moved for name, table in one_move.items() if isinstance(moved := prefixed(table, MOVE), Table)}
    favourite = max(experiment.rows, key=lambda row: row.ways)
    tables["winners"] = _winners(paper, experiment)
    tables["winning"] = question_table(*_winning(paper, experiment, race, favourite))
    tables["own_races"] = question_table(*_own_races(paper, experiment, favourite))
    if experiment.groups:
        tables["figure_3"] = results.figure_3(paper, experiment)
        tables["groups"] = results.groups(paper, experiment)
        tables |= game_tables(paper, experiment)
    return Section("marking/race.txt", experiment, tables, facts=theory.facts(moves))


def _winners(paper: Paper, experiment: Experiment) -> Table:
    """No student could work these chances out, so they are given."""
    rows = []
    for row in experiment.rows:
        paper.answers[f"chance_{row.key}"] = experiment.chance(row)
        paper.printed[f"wins_{row.key}"], paper.answers[f"count_{row.key}"] = row.count, Fraction(row.count)
        rows.append(Row([row.label, percent_cell(experiment.chance(row)), Cell(row.count, name=f"wins_{row.key}")]))
    columns = [Column("Horse"), Column("Chance of winning"), Column("Your races won")]
    return Table(columns, rows, f"Each horse's chance of winning, and your {experiment.trials}", "Figure 2")


def _as_printed(chance: Fraction) -> Fraction:
    cell = percent_cell(chance)
    return chance if isinstance(cell, str) else round(chance, cell.digits + 2)


def _winning(paper: Paper, experiment: Experiment, race: Race, favourite: Outcome) -> list[tuple[str, Blank]]:
    horse, move = favourite.label, paper.answers[f"{MOVE}chance_{favourite.key}"]
    chance = experiment.chance(favourite)
    wins = _as_printed(chance)
    one_move = "That uses the chance of one move. A race is many moves, so use the chance of winning in Figure 2."
    questions = []
    if not race.distribution.is_uniform:
        likeliest = paper.select(
            "likeliest",
            "The horse most likely to win",
            [row.label for row in experiment.rows],
            lambda _: largest({row.label: Fraction(row.ways) for row in experiment.rows}),
            how="Find the largest chance of winning in Figure 2.",
        )
        questions.append(("Which horse is the most likely to win? If there is a tie, pick one.", likeliest))
    compared = paper.select(
        "win_against_move",
        "Winning against moving",
        ["higher", "the same", "lower"],
        lambda values: [_compared(chance, values[f"{MOVE}chance_{favourite.key}"])],
        how="Compare Figure 2 with Figure 1. Any lead in one move adds up over a whole race.",
    )
    expected = paper.calculate(
        "many_races",
        f"Wins for horse {horse} in {MANY_RACES:,} races",
        rounding.UNITS,
        answer=wins * MANY_RACES,
        also_right=[chance * MANY_RACES],
        how=f"Multiply its chance of winning by {MANY_RACES:,}.",
        slips=[Slip(move * MANY_RACES, one_move)],
    )
    questions += [
        (f"Is horse {horse}'s chance of winning higher or lower than its chance of making the next move?", compared),
        (f"About how many of {MANY_RACES:,} races would horse {horse} win?", expected),
    ]
    if experiment.is_basic:
        return questions
    loses = paper.calculate(
        "loses",
        f"Chance that horse {horse} loses",
        rounding.chance(),
        answer=1 - chance,
        also_right=[1 - wins],
        how="Take its chance of winning away from 1.",
        slips=[Slip(1 - move, one_move)],
    )
    questions.append((f"What is the chance that horse {horse} does not win a race?", loses))
    if experiment.level == "advanced" and 0 < wins < 1:
        twice = paper.calculate(
            "loses_twice",
            f"Chance that horse {horse} loses twice running",
            rounding.chance(),
            lambda values: values["loses"] ** 2,
            also_right=[(1 - wins) ** 2],
            how="Races are independent, so multiply the chance of losing by itself.",
            slips=[Slip((1 - move) ** 2, one_move)],
        )
        questions.append(("What is the chance that it loses two races in a row?", twice))
    return questions


def _own_races(paper: Paper, experiment: Experiment, favourite: Outcome) -> list[tuple[str, Blank]]:
    horse = favourite.label
    share = paper.calculate(
        "own_share",
        f"Share of your races that horse {horse} won",
        rounding.chance(experiment.n),
        answer=Fraction(favourite.count, experiment.n),
        how=f"Divide its wins in Figure 2 by your {experiment.trials}.",
        slips=[Slip(_as_printed(experiment.chance(favourite)), "That is theory's chance. Use your own races.")],
    )
    losing = significant(100 * (1 - experiment.chance(favourite)), 2)
    proves = paper.select(
        "one_loss",
        "Whether one race shows that theory is wrong",
        ["yes", "no"],
        "no",
        how=f"Theory itself says that it loses about {losing} races in 100. One race proves nothing.",
    )
    return [
        (f"What fraction of your races did horse {horse} win?", share),
        (f"If horse {horse} loses your next race, does that prove Figure 2 wrong?", proves),
    ]


def _compared(winning: Fraction, moving: Fraction) -> str:
    return "higher" if winning > moving else "lower" if winning < moving else "the same"
