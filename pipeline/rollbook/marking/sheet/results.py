"""Figures 2 and 3: the student's own rolls, set beside theory."""

from fractions import Fraction

from rollbook.document import Bars, Blank, Cell, Chart, Column, Row, Table
from rollbook.marking import rounding
from rollbook.marking.questions import Rule, Slip
from rollbook.marking.sheet.experiment import Experiment, GroupRows, Outcome
from rollbook.marking.sheet.paper import Paper, largest, question_table, total_of
from rollbook.marking.sheet.theory import chance_slips
from rollbook.report.wording import counted, spans


def figure_2(experiment: Experiment) -> tuple[Chart, Table]:
    """The chart has a table of its own in a workbook, so that no sheet is hidden."""
    rows = experiment.rows
    columns = [Column(experiment.word.capitalize(), "label"), Column("Times rolled", "count")]
    table = Table(columns, [Row([row.label, row.count]) for row in rows], key="rolled", spreadsheet_only=True)
    chart = Chart(
        [row.label for row in rows],
        [Bars("Your rolls", [row.count for row in rows], "rolled.count")],
        experiment.word.capitalize(),
        "Times rolled",
        f"A bar chart of how often you rolled each {experiment.word}. Figure 3 gives the same counts.",
        f"Your {counted(experiment.n, 'roll')}",
        "Figure 2",
        x_column="rolled.label",
        follows_data=False,
    )
    return chart, table


def figure_3(paper: Paper, experiment: Experiment) -> Table:
    rows = []
    for group in experiment.groups:
        if len(group.rows) == 1:
            rows.append(_row(paper, experiment, group.whole, f"{group.group.label}: {group.whole.label}"))
        else:
            rows += [
                *(_row(paper, experiment, row, row.label) for row in group.rows),
                _subtotal(paper, experiment, group),
            ]
    shares = [] if experiment.is_basic else ["Probability", "Share of rolls"]
    headings = [experiment.word.capitalize(), "Times rolled", *shares, "Expected", "Difference"]
    return Table(
        [Column(heading) for heading in headings],
        rows or [_row(paper, experiment, row, row.label) for row in experiment.rows],
        f"Your {counted(experiment.n, 'roll')}, compared with theory",
        "Figure 3",
    )


def commonest(paper: Paper, experiment: Experiment) -> Table:
    """Theory's likeliest total, and the student's most frequent."""
    rows, word = experiment.rows, experiment.word
    labels = [row.label for row in rows]
    most_rolled = largest({row.label: Fraction(row.count) for row in rows})
    likeliest = largest({row.label: Fraction(row.ways) for row in rows})
    blank = paper.select(
        "most_rolled",
        f"The {word} that you rolled most",
        labels,
        lambda _: most_rolled,
        how="Find the tallest bar in Figure 2.",
        slips=dict.fromkeys(likeliest, "That is what theory expects. Find the tallest bar in Figure 2."),
    )
    questions = [(f"Which {word} did you roll most often? If there is a tie, pick one.", blank)]
    if not experiment.dice.distribution.is_uniform:
        blank = paper.select(
            "likeliest",
            f"The most likely {word}",
            labels,
            lambda values: largest({row.label: values[f"chance_{row.key}"] for row in rows}),
            how="Find the largest probability in Figure 1.",
            slips=dict.fromkeys(most_rolled, "That is what you rolled most. Find the largest probability in Figure 1."),
        )
        questions.append((f"Which {word} has the highest probability? If there is a tie, pick one.", blank))
    return question_table(*questions)


def groups(paper: Paper, experiment: Experiment) -> Table:
    questions = [_group_chance(paper, experiment, group) for group in experiment.groups]
    added = paper.calculate(
        "groups_added",
        "Total of the groups' probabilities",
        rounding.hundredths(),
        total_of(*(group_chance(group) for group in experiment.groups)),
        how="Every roll is in exactly one group, so the probabilities add up to 1.",
    )
    furthest = paper.select(
        "furthest",
        "The group with the biggest difference",
        [group.group.label for group in experiment.groups],
        lambda values: largest(
            {each.group.label: abs(values[f"difference_{each.whole.key}"]) for each in experiment.groups}
        ),
        how="Compare the groups in the Difference column. Ignore minus signs: −5 is a bigger difference than 3.",
    )
    return question_table(
        *questions,
        ("What do these probabilities add up to?", added),
        ("In Figure 3, which group has the biggest difference? Ignore minus signs.", furthest),
    )


def group_chance(group: GroupRows) -> str:
    """The name of the question that asks for this group's probability."""
    return f"group_{group.whole.key}"


def _group_chance(paper: Paper, experiment: Experiment, group: GroupRows) -> tuple[str, Blank]:
    label = group.group.label
    blank = paper.calculate(
        group_chance(group),
        f'Probability of "{label}"',
        rounding.chance(experiment.possible_rolls),
        total_of(*(f"chance_{row.key}" for row in group.rows)),
        *([] if experiment.is_basic else [total_of(f"theory_{group.whole.key}")]),
        how=f"Add up the probabilities of {spans(group.whole.totals)}.",
        slips=chance_slips(experiment, group.whole, firm=True),
    )
    return f'What is the probability of "{label}" ({spans(group.whole.totals, "or")})?', blank


def _row(paper: Paper, experiment: Experiment, row: Outcome, label: str) -> Row:
    name = f"count_{row.key}"
    paper.printed[name], paper.answers[name] = row.count, Fraction(row.count)
    return Row([label, Cell(row.count, name=name), *_beside_theory(paper, experiment, row, (row,))])


def _subtotal(paper: Paper, experiment: Experiment, group: GroupRows) -> Row:
    whole = group.whole
    count = paper.calculate(
        f"count_{whole.key}",
        f"Figure 3: times rolled for {whole.label}",
        rounding.WHOLE,
        total_of(*(f"count_{row.key}" for row in group.rows)),
        how=f"Add up your counts of {spans(whole.totals)}.",
    )
    return Row([whole.label, count, *_beside_theory(paper, experiment, whole, group.rows)], kind="subtotal")


def _beside_theory(paper: Paper, experiment: Experiment, row: Outcome, parts: tuple[Outcome, ...]) -> list[Blank]:
    n, key = experiment.n, row.key
    shares = [] if experiment.is_basic else _shares(paper, experiment, row, parts)
    expected = paper.calculate(
        f"expected_{key}",
        f"Figure 3: expected count of {row.label}",
        rounding.TENTHS,
        *([lambda values: values[f"theory_{key}"] * n] if shares else []),
        lambda values: total_of(*(f"chance_{part.key}" for part in parts))(values) * n,
        *_added("expected", parts),
        how=f"Multiply the probability by your {counted(n, 'roll')}.",
    )
    difference = paper.calculate(
        f"difference_{key}",
        f"Figure 3: difference for {row.label}",
        rounding.TENTHS,
        lambda values: values[f"count_{key}"] - values[f"expected_{key}"],
        *_added("difference", parts),
        how="Take the expected count away from the times rolled.",
    )
    return [*shares, expected, difference]


def _shares(paper: Paper, experiment: Experiment, row: Outcome, parts: tuple[Outcome, ...]) -> list[Blank]:
    n, key = experiment.n, row.key
    theory = paper.calculate(
        f"theory_{key}",
        f"Figure 3: probability of {row.label}",
        rounding.chance(experiment.possible_rolls),
        total_of(*(f"chance_{part.key}" for part in parts)),
        *_added("theory", parts),
        how="Use the probabilities that you found in Figure 1.",
        slips=chance_slips(experiment, row, firm=len(parts) > 1),
    )
    share = paper.calculate(
        f"share_{key}",
        f"Figure 3: share of rolls for {row.label}",
        rounding.chance(n),
        lambda values: values[f"count_{key}"] / n,
        *_added("share", parts),
        how=f"Divide the times rolled by your {counted(n, 'roll')}.",
        slips=[
            Slip(Fraction(row.ways, experiment.possible_rolls), "That is theory's probability. Use your own count."),
            Slip(Fraction(row.count, experiment.possible_rolls), f"Divide by your {counted(n, 'roll')}."),
        ],
    )
    return [theory, share]


def _added(column: str, parts: tuple[Outcome, ...]) -> list[Rule]:
    """A subtotal may also be found by adding up its column."""
    return [total_of(*(f"{column}_{part.key}" for part in parts))] if len(parts) > 1 else []
