"""Figure 3: theory beside observation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import compress
from typing import Literal

from rollbook.analysis.outcomes import OutcomeRow
from rollbook.analysis.session import SessionAnalysis
from rollbook.document import Cell, Column, Number, Percent, Ratio, Row, Table, Value
from rollbook.render.values import shown
from rollbook.report.dice_words import trials_counted
from rollbook.report.figures.cells import (
    chance_formula,
    count_places,
    difference_cell,
    expected_cell,
    share_cell,
    total_cell,
    total_column,
)
from rollbook.report.figures.data import count_formula, group_formula, size_formula
from rollbook.report.figures.sample_space import has_short_fractions, is_in_ranges
from rollbook.report.options import Level
from rollbook.report.wording import expected_count
from rollbook.rolls import Rolls


@dataclass(frozen=True)
class Line:
    """One line of Figure 3, before it has cells."""

    heading: Value
    row: OutcomeRow
    kind: Literal["ordinary", "subtotal"]
    is_total: bool = False  # the heading is the total itself, which a formula can read


def has_subtotals(analysis: SessionAnalysis) -> bool:
    """Groups of one total each would only say every line twice."""
    return any(len(group.values) > 1 for group in analysis.groups)


def lines_of(analysis: SessionAnalysis) -> Iterator[Line]:
    """The totals in order or, with a game, group by group with each group's subtotal."""
    dice = analysis.dice
    if not analysis.groups or is_in_ranges(dice):
        yield from (Line(total_cell(row.values, dice), row, "ordinary", True) for row in analysis.bins)
        yield from (Line(group.label, group, "subtotal") for group in analysis.groups)
        return
    if not has_subtotals(analysis):
        for group in analysis.groups:
            name = shown(total_cell(group.values, dice))
            heading = name if name == group.label else f"{name} ({group.label})"
            yield Line(heading, analysis.row(group.values[0]), "ordinary")
        return
    for group in analysis.groups:
        yield from (Line(total_cell([total], dice), analysis.row(total), "ordinary", True) for total in group.values)
        yield Line(group.label, group, "subtotal")


def side_by_side(analysis: SessionAnalysis, level: Level = "standard", *, beside: bool = False) -> Table:
    """Figure 3. It is set `beside` the next figure only if it has few columns."""
    dice, n, rolls = analysis.dice, analysis.n, analysis.rolls
    digits = count_places(analysis.bins)
    gap = "Gap" if dice.word == "difference" else "Difference"
    everything = dice.distribution.denominator
    lines, size = list(lines_of(analysis)), size_formula(rolls)
    note = f"Expected count = probability × number of {dice.trials}. {gap} = observed count − expected count."
    if len({line.row.ways for line in lines}) == 1:
        left_out = {"theory", "observed", "chance", "expected"}
        note = f"{gap} = observed count − the expected count of {expected_count(lines[0].row.expected)}."
    elif not has_short_fractions(dice):
        left_out = {"theory", "observed"}
    elif level == "basic" and not is_in_ranges(dice):
        left_out, note = {"chance", "share", "count"}, ""
    else:
        left_out = set()
    rows = [Row(_cells(line, rolls, digits, "count" not in left_out), kind=line.kind) for line in lines]
    whole: list[Value | Cell] = [
        Ratio(everything, everything),
        Cell(Ratio(n, n), f"{size}/{size}"),
        Percent(1),
        Percent(1),
    ]
    rows.append(Row(["All", *whole, Cell(Number(n, digits), size), Cell(n, size), None], kind="total"))
    columns = [
        total_column(dice),
        Column("Theory", "theory"),
        Column("Observed", "observed"),
        Column("Theory %", "chance"),
        Column("Observed %", "share"),
        Column("Expected" if "count" in left_out else "Expected count", "expected"),
        Column("Observed count", "count"),
        Column(gap, "difference"),
    ]
    kept = [column.key not in left_out for column in columns]
    return Table(
        list(compress(columns, kept)),
        [replace(row, cells=list(compress(row.cells, kept))) for row in rows],
        f"Theory beside the {trials_counted(n, dice)}.",
        key="figure3",
        note=note,
        beside=beside and bool(left_out),
    )


def _cells(line: Line, rolls: Rolls, digits: int, has_counts: bool) -> list[Value | Cell]:
    row, chance, size = line.row, chance_formula(line.row), size_formula(rolls)
    counting = (count_formula if line.is_total else group_formula)(rolls, row.values)
    count = "{count}" if has_counts else counting
    return [
        line.heading,
        Cell(Ratio(row.ways, row.denominator), chance),
        Cell(Ratio(row.count, row.n), f"{count}/{size}"),
        share_cell(row.probability, chance),
        share_cell(Fraction(row.count, row.n), f"{count}/{size}"),
        Cell(expected_cell(row, digits), f"{size}*{chance}"),
        Cell(row.count, counting),
        Cell(difference_cell(row, digits), f"{count}-{size}*{chance}"),
    ]
