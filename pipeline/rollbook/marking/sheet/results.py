"""Figures 2 and 3: the student's own rolls, set beside theory."""

from fractions import Fraction

from rollbook.document import Bars, Blank, Cell, Chart, Column, Row, Table
from rollbook.marking import rounding
from rollbook.marking.questions import Rule, Slip
from rollbook.marking.sheet.experiment import Experiment, GroupRows, Outcome
from rollbook.marking.sheet.paper import Paper, largest, question_table, total_of
from rollbook.marking.sheet.theory import chance_slips
from rollbook.report.wording import capital


def figure_2(experiment: Experiment) -> tuple[Chart, Table]:
    """The chart has a table of its own in a workbook, so that no sheet is hidden."""
    rows, heading = experiment.rows, capital(experiment.word)
    columns = [Column(heading, "label"), Column(experiment.times, "count")]
    table = Table(columns, [Row([row.label, row.count]) for row in rows], key="rolled", spreadsheet_only=True)
    chart = Chart(
        [row.label for row in rows],
        [Bars(f"Your {experiment.dice.trials}", [row.count for row in rows], "rolled.count")],
        heading,
        experiment.times,
        f"A bar chart of how often you {experiment.done} each {experiment.word}. Figure 3 gives the counts.",
        f"Your {experiment.trials}",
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
        elif experiment.compares_only_groups:
            rows.append(_row(paper, experiment, group.whole, group.group.label, group.rows))
        else:
            rows += [
                *(_row(paper, experiment, row, row.label) for row in group.rows),
                _subtotal(paper, experiment, group),
            ]
    shares = [] if experiment.is_basic else ["Probability", f"Share of {experiment.dice.trials}"]
    headings = [heading_of(experiment), experiment.times, *shares, "Expected", capital(experiment.gap)]
    return Table(
        [Column(heading) for heading in headings],
        rows or [_row(paper, experiment, row, row.label) for row in experiment.rows],
        f"Your {experiment.trials}, compared with theory",
        experiment.figure_3,
    )


def heading_of(experiment: Experiment) -> str:
    """Of the rows that are compared with theory."""
    return "Group" if experiment.compares_only_groups else capital(experiment.word)


def commonest(paper: Paper, experiment: Experiment) -> Table:
    """Theory's likeliest total, and the student's most frequent."""
    rows, word = experiment.rows, experiment.word
    labels = [row.label for row in rows]
    most_rolled = largest({row.label: Fraction(row.count) for row in rows})
    likeliest = largest({row.label: Fraction(row.ways) for row in rows})
    blank = paper.select(
        "most_rolled",
        f"The {word} that you {experiment.done} most",
        labels,
        lambda _: most_rolled,
        how="Find the tallest bar in Figure 2.",
        slips=dict.fromkeys(likeliest, "That is what theory expects. Find the tallest bar in Figure 2."),
    )
    questions = [(f"Which {word} did you {experiment.verb} most often? If there is a tie, pick one.", blank)]
    if not experiment.dice.distribution.is_uniform:
        blank = paper.select(
            "likeliest",
            f"The most likely {word}",
            labels,
            lambda values: largest({row.label: values[f"chance_{row.key}"] for row in rows}),
            how="Find the largest probability in Figure 1.",
            slips=dict.fromkeys(
                most_rolled, f"That is what you {experiment.done} most. Find the largest probability in Figure 1."
            ),
        )
        questions.append((f"Which {word} has the highest probability? If there is a tie, pick one.", blank))
    return question_table(*questions)


def groups(paper: Paper, experiment: Experiment) -> Table:
    questions = [_group_chance(paper, experiment, group) for group in experiment.groups if experiment.asks_for_groups]
    added = paper.calculate(
        "groups_added",
        "Total of the groups' probabilities",
        rounding.hundredths(),
        total_of(*(group.chance for group in experiment.groups)),
        how=f"Every {experiment.dice.trial} is in exactly one group, so the probabilities add up to 1.",
    )
    whose = "these" if questions else "the groups'"
    questions.append((f"What do {whose} probabilities add up to?", added))
    if len(experiment.groups) == 2 and experiment.edition > 1:  # two differences are always of one size
        return question_table(*questions)
    gap = experiment.gap
    furthest = paper.select(
        "furthest",
        f"The group with the biggest {gap}",
        [group.group.label for group in experiment.groups],
        lambda values: largest(
            {each.group.label: abs(values[f"difference_{each.whole.key}"]) for each in experiment.groups}
        ),
        how=f"Compare the groups in the {capital(gap)} column. Ignore minus signs: −5 is a bigger {gap} than 3.",
    )
    return question_table(
        *questions,
        (f"In {experiment.figure_3}, which group has the biggest {gap}? Ignore minus signs.", furthest),
    )


def _group_chance(paper: Paper, experiment: Experiment, group: GroupRows) -> tuple[str, Blank]:
    label = group.group.label
    blank = paper.calculate(
        group.chance,
        f'Probability of "{label}"',
        rounding.chance(experiment.out_of),
        total_of(*(f"chance_{row.key}" for row in group.rows)),
        *([] if experiment.is_basic else [total_of(f"theory_{group.whole.key}")]),
        how=f"Add up the probabilities of {experiment.named(group.whole.totals)}.",
        slips=chance_slips(experiment, group.whole, firm=True),
    )
    return f'What is the probability of "{label}" ({experiment.named(group.whole.totals, "or")})?', blank


def _row(paper: Paper, experiment: Experiment, row: Outcome, label: str, parts: tuple[Outcome, ...] = ()) -> Row:
    name = f"count_{row.key}"
    paper.printed[name], paper.answers[name] = row.count, Fraction(row.count)
    return Row([label, Cell(row.count, name=name), *_beside_theory(paper, experiment, row, parts or (row,))])


def _subtotal(paper: Paper, experiment: Experiment, group: GroupRows) -> Row:
    whole = group.whole
    count = paper.calculate(
        f"count_{whole.key}",
        f"{experiment.figure_3}: {experiment.times.lower()} for {whole.label}",
        rounding.WHOLE,
        total_of(*(f"count_{row.key}" for row in group.rows)),
        how=f"Add up your counts of {experiment.named(whole.totals)}.",
    )
    return Row([whole.label, count, *_beside_theory(paper, experiment, whole, group.rows)], kind="subtotal")


def _beside_theory(paper: Paper, experiment: Experiment, row: Outcome, parts: tuple[Outcome, ...]) -> list[Blank]:
    n, key = experiment.n, row.key
    shares = [] if experiment.is_basic else _shares(paper, experiment, row, parts)
    expected = paper.calculate(
        f"expected_{key}",
        f"{experiment.figure_3}: expected count of {row.label}",
        rounding.TENTHS,
        *([lambda values: values[f"theory_{key}"] * n] if shares else []),
        lambda values: total_of(*(f"chance_{part.key}" for part in parts))(values) * n,
        *_added(experiment, "expected", parts),
        how=f"Multiply the probability by your {experiment.trials}.",
    )
    difference = paper.calculate(
        f"difference_{key}",
        f"{experiment.figure_3}: {experiment.gap} for {row.label}",
        rounding.TENTHS,
        lambda values: values[f"count_{key}"] - values[f"expected_{key}"],
        *_added(experiment, "difference", parts),
        how=f"Take the expected count away from the {experiment.times.lower()}.",
    )
    return [*shares, expected, difference]


def _shares(paper: Paper, experiment: Experiment, row: Outcome, parts: tuple[Outcome, ...]) -> list[Blank]:
    n, key = experiment.n, row.key
    theory = paper.calculate(
        f"theory_{key}",
        f"{experiment.figure_3}: probability of {row.label}",
        rounding.chance(experiment.out_of),
        total_of(*(f"chance_{part.key}" for part in parts)),
        *_added(experiment, "theory", parts),
        how="Use the probabilities that you found in Figure 1."
        if experiment.out_of
        else "Use the probabilities above.",
        slips=chance_slips(experiment, row, firm=len(parts) > 1),
    )
    share = paper.calculate(
        f"share_{key}",
        f"{experiment.figure_3}: share of {experiment.dice.trials} for {row.label}",
        rounding.chance(n),
        lambda values: values[f"count_{key}"] / n,
        *_added(experiment, "share", parts),
        how=f"Divide the {experiment.times.lower()} by your {experiment.trials}.",
        slips=[
            Slip(experiment.chance(row), "That is theory's probability. Use your own count."),
            Slip(Fraction(row.count, experiment.out_of or n), f"Divide by your {experiment.trials}."),
        ],
    )
    return [theory, share]


def _added(experiment: Experiment, column: str, parts: tuple[Outcome, ...]) -> list[Rule]:
    """A subtotal may also be found by adding up its column."""
    is_subtotal = len(parts) > 1 and not experiment.compares_only_groups
    return [total_of(*(f"{column}_{part.key}" for part in parts))] if is_subtotal else []
