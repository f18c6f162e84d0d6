"""Figure 1, and the other figures of what fair dice give."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from rollbook.analysis.outcomes import bins_of
from rollbook.analysis.theory import Theory, theory_of
from rollbook.analysis.working import Event, event_of
from rollbook.dice import Dice
from rollbook.document import Bars, Cell, Chart, Column, Ratio, Row, Table, Value
from rollbook.labs.lab import Lab
from rollbook.render.values import shown
from rollbook.report.dice_words import describe_dice, first_die
from rollbook.report.figures.cells import outcomes_listed, total_cell, total_column
from rollbook.report.figures.repeats import FIGURES_1
from rollbook.report.wording import capital, is_readable, percent, percent_cell

MOST_ROLLS_WRITTEN_OUT = 144
MOST_GRID_SIDES = 6
MOST_THEORY_ROWS = 101
LONGEST_SHORT_DENOMINATOR = 100_000


def ranges_of(dice: Dice) -> list[Event]:
    """Each total or, where there are too many for a figure, each range of them."""
    return [event_of(run, dice.distribution) for run in bins_of(dice)]


def is_in_ranges(dice: Dice) -> bool:
    """Whether there are so many totals that figures put them in ranges."""
    return len(bins_of(dice)) < len(dice.distribution.totals)


def has_readable_fractions(dice: Dice) -> bool:
    """Waits have no common denominator that means anything."""
    return dice.open_total is None and is_readable(Ratio(1, dice.distribution.denominator))


def has_short_fractions(dice: Dice) -> bool:
    """Whether a table with many columns has room for them."""
    return dice.open_total is None and dice.distribution.denominator <= LONGEST_SHORT_DENOMINATOR


def writes_rolls_out(dice: Dice) -> bool:
    if dice.count <= 1 or dice.names or dice.thrown[0].names:
        return False
    return dice.distribution.denominator <= MOST_ROLLS_WRITTEN_OUT and not is_in_ranges(dice)


def has_grid(dice: Dice) -> bool:
    return dice.count == 2 and not dice.thrown[0].names and max(map(len, dice.faces)) <= MOST_GRID_SIDES


@lru_cache(maxsize=16)
def grid(dice: Dice, lab: Lab | None) -> Table:
    """The outcome of every pair of faces. Those that win or lose at once, or make one of two events, are picked out."""
    shades, note = _shading(dice, lab)
    rows = []
    for first in dice.faces[0]:
        totals = dice.totals_of([(first, second) for second in dice.faces[1]]).tolist()
        cells = [capital(dice.key(total)) if dice.names else total_cell([total], dice) for total in totals]
        shaded = [Cell(cell, shade=shades.get(total, 0)) for cell, total in zip(cells, totals, strict=True)]
        rows.append(Row([first, *shaded]))
    return Table(
        [Column("+" if dice.is_plain_sum else "Die"), *(Column(shown(face)) for face in dice.faces[1])],
        rows,
        label=f"The grid of {dice.words}",
        note=note,
        beside=True,
        grid=True,
    )


def _shading(dice: Dice, lab: Lab | None) -> tuple[dict[int, Literal[0, 1, 2]], str]:
    groups = lab.groups if lab else ()
    if lab and lab.game and groups:
        paid = {total: group.payout for group in groups for total in group.totals if group.payout}
        return {total: 1 if pays > 0 else 2 for total, pays in paid.items()}, "Blue (bold) wins. Orange (italic) loses."
    if len(groups) == 2:
        first, second = groups
        note = f"Blue (bold): {first.label}. Orange (italic): {second.label}."
        return {total: 1 if total in first.totals else 2 for total in dice.distribution.totals}, note
    if dice.names:
        down, across = (capital(dice.key(total)) for total in list(dice.names)[:2])
        return {1: 1, 2: 2}, f"{down}'s faces run down, and {across}'s across. Each square names the winner."
    return {}, ""


def written_roll(faces: Sequence[int]) -> str:
    """`(3,4)`: with no space, a line never breaks inside it."""
    return f"({','.join(map(shown, faces))})"


def rolls_giving(dice: Dice, *totals: int) -> str:
    by_total = theory_of(dice).rolls_by_total or {}
    return " ".join(written_roll(faces) for total in totals for faces in by_total[total])


@lru_cache(maxsize=16)
def sample_space(dice: Dice) -> Table:
    """Figure 1."""
    ranges, everything = ranges_of(dice), dice.distribution.denominator
    if dice.shape in FIGURES_1:
        return FIGURES_1[dice.shape](dice, ranges)
    if dice.count == 1 and dice.distribution.is_uniform:
        totals = dice.distribution.totals
        headings = [Column(capital(dice.words)), Column("Probability of each"), Column("Per cent")]
        each = Ratio(dice.distribution.weights[0], everything)
        cells: list[Value] = [outcomes_listed(totals, dice), each, percent_cell(1 / len(totals))]
        return Table(headings, [Row(cells)], f"What a fair {first_die(dice).kind} gives.")
    columns: list[tuple[Column, list[Value | Cell]]] = [
        (total_column(dice), [*(total_cell(event.totals, dice) for event in ranges), "All"])
    ]
    if writes_rolls_out(dice):
        columns.append((Column("Possible rolls"), [*(rolls_giving(dice, *event.totals) for event in ranges), None]))
    if has_readable_fractions(dice):
        ways = [*(event.ways for event in ranges), everything]
        columns += [
            (Column("Count", "ways"), [*ways[:-1], Cell(everything, "SUM({figure1.ways})")]),
            (Column("Probability"), [Cell(Ratio(count, everything), "{ways}/{ways@all}") for count in ways]),
        ]
    else:
        columns.append((Column("Probability"), [*(percent_cell(event.probability, 2) for event in ranges), "100%"]))
    *rows, last = zip(*(cells for _, cells in columns), strict=True)
    return Table(
        [column for column, _ in columns],
        [*map(Row, rows), Row(last, "all", "total")],
        f"The probability of each {'range of ' + dice.words if is_in_ranges(dice) else dice.word}.",
        key="figure1",
    )


def distribution_table(theory: Theory, every_total: bool) -> Table:
    """Each total's chance, and the chances of at least and at most that total."""
    dice, word = theory.dice, theory.dice.word
    by_total = {row.total: row for row in theory.rows}
    in_ranges = not every_total and len(by_total) > MOST_THEORY_ROWS
    runs = [event.totals for event in bins_of(dice)] if in_ranges else [(total,) for total in by_total]
    counts = has_readable_fractions(dice)
    fractions = has_short_fractions(dice)
    rows = []
    for run in runs:
        cells: list[Value] = [total_cell(run, dice), *([sum(by_total[total].ways for total in run)] if counts else [])]
        for share in (theory.distribution.probability(*run), by_total[run[0]].at_least, by_total[run[-1]].at_most):
            cells += [*([share] if fractions else []), percent_cell(share, 2)]
        rows.append(Row(cells))
    headings = ["Count"] if counts else []
    for heading in ("Probability", "At least", "At most"):
        headings += [heading, "%"] if fractions else [heading]
    return Table(
        [total_column(dice), *map(Column, headings)],
        rows,
        f"The chance of each {word}, of that {word} or more, and of that {word} or less.",
        note="For a range, “at least” counts from its first number and “at most” up to its last. "
        f"The advanced level lists every {word}."
        if in_ranges
        else "",
    )


def distribution_chart(dice: Dice) -> Chart:
    ranges, word = ranges_of(dice), dice.word
    highest: Fraction = max(event.probability for event in ranges)
    peak = outcomes_listed([total for event in ranges if event.probability == highest for total in event.totals], dice)
    subject = describe_dice(dice) if word in ("sum", "face", "total") else f"the {word}"
    return Chart(
        [shown(total_cell(event.totals, dice)) for event in ranges],
        [Bars("Theory", [float(event.probability) for event in ranges])],
        capital(word),
        "Probability",
        f"Bar chart of the probability of each {word}. The tallest bars, at {peak}, reach {percent(highest)}.",
        f"The shape of the distribution of {subject}.",
        y_percent=True,
        follows_data=False,
    )
