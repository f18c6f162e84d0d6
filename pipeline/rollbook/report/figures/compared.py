"""Several sessions in one table."""

from rollbook.analysis.comparison import ComparedDie, Comparison, names_of
from rollbook.analysis.decay import DecayAnalysis
from rollbook.analysis.session import AnyAnalysis
from rollbook.analysis.study import Analysis
from rollbook.dice import Dice
from rollbook.document import Chart, Column, Number, Row, Table, Value
from rollbook.render.values import shown
from rollbook.report.dice_words import trials_counted
from rollbook.report.figures.cells import total_cell
from rollbook.report.figures.counts import counts_chart
from rollbook.report.figures.decay import fixed_chart
from rollbook.report.options import Level
from rollbook.report.wording import UNUSUAL, came_up, capital, expected_count, p_value


def comparison_table(comparison: Comparison, level: Level, *, narrow: bool = False) -> Table:
    """Each session's verdict on bias. A `narrow` table fits a terminal."""
    mixed = len({row.dice for row in comparison.rows}) > 1
    cells = [_cells(row, level) for row in comparison.rows]
    left_out = set() if mixed else {"Dice"}
    left_out |= {heading for heading in ("Mean", "χ²") if all(row.get(heading) is None for row in cells)}
    trials = {Dice.parse(row.dice).trials for row in comparison.rows}
    renamed = {"Rolls": capital(trials.pop()) if len(trials) == 1 else "Trials"}
    if narrow:
        left_out.add("Furthest from theory")
    headings = [heading for heading in cells[0] if heading not in left_out]
    notes = []
    if comparison.unusual_alone > comparison.unusual:
        notes.append("“Unclear” would be unusual alone, but could be luck among so many.")
    if level == "advanced":
        notes.append("The adjusted p allows for the number of sessions (Holm).")
        if any(row.p_fit not in (None, row.p_value) for row in comparison.rows):
            notes.append("χ² is one check for bias, and p takes in the others too.")
    if not narrow:
        notes.append("Even fair dice have one count that is furthest from theory.")
    return Table(
        [Column(renamed.get(heading, heading)) for heading in headings],
        [Row([row[heading] for heading in headings]) for row in cells],
        "" if narrow else "The sessions side by side.",
        note=" ".join(notes),
    )


def session_chart(analysis: Analysis[AnyAnalysis], index: int) -> Chart:
    one = analysis.sessions[index]
    name = names_of([each.session for each in analysis.sessions])[index]
    caption = f"Session “{name}”: {trials_counted(one.n, one.dice)} of {one.dice}."
    if isinstance(one, DecayAnalysis):
        return fixed_chart(one, caption)
    return counts_chart(one.bins, capital(one.dice.word), caption, dice=one.dice)


def _cells(row: ComparedDie, level: Level) -> dict[str, Value]:
    dice = Dice.parse(row.dice)
    mean = None if row.mean is None else Number(row.mean, 2)
    cells: dict[str, Value] = {"Name": row.name, "Dice": row.dice, "Rolls": row.n, "Mean": mean}
    if level == "advanced":
        cells["χ²"] = None if row.chi_square is None else Number(row.chi_square, 2)
    if level != "basic":
        cells["p"] = p_value(row.p_value, row.p_is_bound)
    if level == "advanced":
        cells["Adjusted p"] = p_value(row.p_holm, row.p_is_bound and row.p_holm < 1)
    far = row.furthest
    if far.values:
        seen = f"{shown(total_cell(far.values, dice.tested_at(row.n)))} {came_up(far.count)}"
    else:
        seen = f"{far.count:,} {far.name}"
    furthest = f"{seen} ({expected_count(far.expected)} expected)"
    return cells | {
        "Verdict": "unusual" if row.unusual else "unclear" if row.p_value <= UNUSUAL else "no sign of bias",
        "Furthest from theory": furthest,
    }
