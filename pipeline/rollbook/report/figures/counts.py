"""Charts of observed counts: Figure 2, and others like it."""

from collections.abc import Sequence
from dataclasses import replace

from rollbook.analysis.outcomes import OutcomeRow
from rollbook.analysis.session import SessionAnalysis
from rollbook.dice import Dice
from rollbook.document import Band, Bars, Cell, Chart, Column, Markers, Number, Percent, Row, Table, Value
from rollbook.render.values import shown
from rollbook.report.dice_words import fair_ones, trials_counted
from rollbook.report.figures.cells import axis_of, chance_formula, expected_cell, total_cell, total_column
from rollbook.report.figures.data import count_formula, group_formula, size_formula
from rollbook.report.wording import capital, expected_count, listed, percent
from rollbook.rolls import Rolls

MOST_ROLLS_FOR_LIVE_RANGE = 100_000  # spreadsheets find a binomial quantile by counting up to it


def counts_chart(
    rows: Sequence[OutcomeRow],
    x_label: str,
    caption: str,
    table: str | None = None,
    *,
    dice: Dice | None = None,
    names: Sequence[Value] | None = None,
) -> Chart:
    """Counts beside expected counts and usual ranges. In a spreadsheet it follows `table`, if there is one.

    The rows are outcomes of `dice`, unless they have `names`.
    """
    count, expected, low, high, total = (
        table and f"{table}.{column}" for column in ("count", "expected", "low", "high", "total")
    )
    axis = list(map(shown, names)) if names else [name.replace(" or more", "+") for name in axis_of(rows, dice)]
    described = "; ".join(
        f"{name}: {row.count:,} against {expected_count(row.expected)}" for name, row in zip(axis, rows, strict=True)
    )
    return Chart(
        axis,
        [
            Bars("Observed", [row.count for row in rows], count),
            Band(usual_label(dice), [row.usual[0] for row in rows], [row.usual[1] for row in rows], low, high),
            Markers("Expected", [row.expected for row in rows], expected),
        ],
        x_label,
        "Count",
        f"Bar chart of observed counts against expected counts. {described}.",
        caption,
        x_column=total,
    )


def usual_label(dice: Dice | None) -> str:
    return f"Usual for {fair_ones(dice) if dice else 'fair dice'}"


def counts_workings(
    rows: Sequence[OutcomeRow],
    names: Sequence[Value],
    heading: Column,
    counts: Sequence[str | None],
    size: str,
    key: str,
) -> Table:
    """What a spreadsheet draws `counts_chart` from, given a formula for each count and one for their sum."""
    table = []
    for row, name, count in zip(rows, names, counts, strict=True):
        chance = chance_formula(row)
        live = row.n <= MOST_ROLLS_FOR_LIVE_RANGE
        ends = [
            Cell(end, f"CRITBINOM({size},{chance},{tail})" if live else None)
            for end, tail in zip(row.usual, (0.025, 0.975), strict=True)
        ]
        expected = Cell(expected_cell(row, 2), f"{size}*{chance}")
        table.append(Row([name, Cell(row.count, count), expected, *ends]))
    columns = [Column("Observed", "count"), Column("Expected", "expected")]
    columns += [Column("Usual range: from", "low"), Column("Usual range: to", "high")]
    return Table([heading, *columns], table, key=key, follows_data=True, spreadsheet_only=True)


def observed_chart(analysis: SessionAnalysis) -> tuple[Chart, Table]:
    """Figure 2, and the workings that it follows."""
    rows, rolls, dice, word = analysis.bins, analysis.rolls, analysis.dice, analysis.dice.word
    what = {"race": "horse won", "wait": "length came up"}.get(dice.shape, f"{word} came up")
    caption = f"How often each {what} in {trials_counted(analysis.n, dice)}."
    names = [total_cell(row.values, dice) for row in rows]
    counts = [count_formula(rolls, row.values) for row in rows]
    workings = counts_workings(rows, names, total_column(dice), counts, size_formula(rolls), "figure2")
    chart = counts_chart(rows, capital(word), caption, "figure2", dice=dice)
    return chart, replace(workings, caption=f"Each {word}'s count.")


def groups_chart(analysis: SessionAnalysis) -> tuple[Chart, Table]:
    rows, rolls = analysis.groups, analysis.rolls
    counts = [group_formula(rolls, row.values) for row in rows]
    names = [row.label for row in rows]
    workings = counts_workings(rows, names, Column("Outcome", "total"), counts, size_formula(rolls), "outcomes")
    caption = f"{listed(row.label for row in rows) if len(rows) <= 3 else 'Each outcome'} against theory."
    chart = counts_chart(rows, "Outcome", caption, "outcomes", dice=analysis.dice, names=names)
    return chart, replace(workings, caption="Each outcome's count.")


def residual_chart(analysis: SessionAnalysis) -> tuple[Chart, Table]:
    rows, rolls, word = analysis.bins, analysis.rolls, analysis.dice.word
    workings = Table(
        [
            total_column(analysis.dice),
            Column("Observed", "count"),
            Column("Expected", "expected"),
            Column("Residual", "residual", "({count}-{expected})/SQRT({expected})"),
        ],
        [
            Row(
                [
                    total_cell(row.values, analysis.dice),
                    Cell(row.count, count_formula(rolls, row.values)),
                    Cell(expected_cell(row, 2), f"{size_formula(rolls)}*{chance_formula(row)}"),
                    Number(row.residual, 2, signed=True),
                ]
            )
            for row in rows
        ],
        "The residuals.",
        key="residuals",
        spreadsheet_only=True,
    )
    names = axis_of(rows, analysis.dice)
    described = "; ".join(
        f"{name}: {shown(Number(row.residual, signed=True))}" for name, row in zip(names, rows, strict=True)
    )
    chart = Chart(
        names,
        [Bars("Residual", [row.residual for row in rows], "residuals.residual")],
        capital(word),
        "Residual",
        f"Bar chart of residuals. {described}.",
        f"How far each {word} strayed: (observed − expected) ÷ √expected. Fair dice mostly stay between −2 and +2.",
        x_column="residuals.total",
        y_range=(-3, 3),
    )
    return chart, workings


def beside_class_chart(analysis: SessionAnalysis, class_rolls: Rolls) -> tuple[Chart, Table]:
    rows, rolls, word = analysis.bins, analysis.rolls, analysis.dice.word
    trials = analysis.dice.trials
    class_shares = [class_share(row, class_rolls) for row in rows]
    workings = Table(
        [
            total_column(analysis.dice),
            Column(f"These {trials}", "own"),
            Column("Class", "pool"),
            Column("Theory", "theory"),
        ],
        [
            Row(
                [
                    total_cell(row.values, analysis.dice),
                    Cell(Percent(row.proportion), f"{count_formula(rolls, row.values)}/{size_formula(rolls)}"),
                    Percent(share),
                    Cell(Percent(row.probability), chance_formula(row)),
                ]
            )
            for row, share in zip(rows, class_shares, strict=True)
        ],
        f"These {trials} beside the class's.",
        key="beside_class",
        follows_data=True,
        spreadsheet_only=True,
    )
    names = axis_of(rows, analysis.dice)
    described = "; ".join(
        f"{name}: {listed(map(percent, (row.proportion, share, row.probability)))}"
        for name, row, share in zip(names, rows, class_shares, strict=True)
    )
    chart = Chart(
        names,
        [
            Bars(f"These {trials}", [row.proportion for row in rows], "beside_class.own"),
            Bars("Whole class", class_shares, "beside_class.pool"),
            Markers("Theory", [float(row.probability) for row in rows], "beside_class.theory"),
        ],
        capital(word),
        f"Share of {trials}",
        f"Bar chart of each {word}'s share of these {trials}, of the class's {trials} and in theory. {described}.",
        f"Each {word}'s share of these {trials}, beside its share of the whole class's {trials}.",
        x_column="beside_class.total",
        y_percent=True,
    )
    return chart, workings


def class_share(row: OutcomeRow, class_rolls: Rolls) -> float:
    """`class_rolls` are in the student's bins."""
    return sum(class_rolls.counts.get(total, 0) for total in row.values) / class_rolls.n
