"""Figure 1, and the other figures of what fair dice give."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from rollbook.analysis.outcomes import bins_of
from rollbook.analysis.theory import Theory, theory_of
from rollbook.analysis.working import Event, event_of
from rollbook.dice import Dice
from rollbook.document import Bars, Cell, Chart, Column, Ratio, Row, Table, Value
from rollbook.labs.games.game import Game
from rollbook.render.values import shown
from rollbook.report.dice_words import describe_dice
from rollbook.report.figures.cells import total_cell, total_column
from rollbook.report.wording import capital, is_readable, percent, percent_cell, spans

MOST_ROLLS_WRITTEN_OUT = 144
MOST_GRID_SIDES = 6
MOST_THEORY_ROWS = 101
LONGEST_SHORT_DENOMINATOR = 100_000


def ranges_of(dice: Dice) -> list[Event]:
    """Each total or, where there are too many for a figure, each range of them."""
    return [event_of(run, dice.distribution) for run in bins_of(dice.distribution)]


def is_in_ranges(dice: Dice) -> bool:
    """Whether there are so many totals that figures put them in ranges."""
    return len(bins_of(dice.distribution)) < len(dice.distribution.totals)


def has_readable_fractions(dice: Dice) -> bool:
    return is_readable(Ratio(1, dice.distribution.denominator))


def has_short_fractions(dice: Dice) -> bool:
    """Whether a table with many columns has room for them."""
    return dice.distribution.denominator <= LONGEST_SHORT_DENOMINATOR


def writes_rolls_out(dice: Dice) -> bool:
    return dice.count > 1 and dice.distribution.denominator <= MOST_ROLLS_WRITTEN_OUT and not is_in_ranges(dice)


def has_grid(dice: Dice) -> bool:
    return dice.count == 2 and max(map(len, dice.faces)) <= MOST_GRID_SIDES


@lru_cache(maxsize=16)
def grid(dice: Dice, game: Game | None) -> Table:
    """The total of every pair of faces. Those that win or lose a game at once are picked out."""
    groups = game.groups if game else ()
    winning = {total for group in groups for total in group.totals if (group.payout or 0) > 0}
    losing = {total for group in groups for total in group.totals if (group.payout or 0) < 0}
    rows = []
    for first in dice.faces[0]:
        totals = dice.totals_of([(first, second) for second in dice.faces[1]]).tolist()
        rows.append(
            Row([first, *(Cell(each, shade=1 if each in winning else 2 if each in losing else 0) for each in totals)])
        )
    return Table(
        [Column("+" if dice.is_plain_sum else "Die"), *(Column(shown(face)) for face in dice.faces[1])],
        rows,
        label=f"The grid of {dice.word}s",
        note="Blue (bold) wins. Orange (italic) loses." if groups else "",
        beside=True,
        grid=True,
    )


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
    if dice.count == 1 and dice.distribution.is_uniform:
        word, totals = dice.word, dice.distribution.totals
        headings = [Column(f"{capital(word)}s"), Column("Probability of each"), Column("Per cent")]
        each = Ratio(dice.distribution.weights[0], everything)
        return Table(headings, [Row([spans(totals), each, percent_cell(1 / len(totals))])], "What a fair die gives.")
    columns: list[tuple[Column, list[Value | Cell]]] = [
        (total_column(dice), [*(total_cell(event.totals) for event in ranges), "All"])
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
        f"The probability of each {'range of ' + dice.word + 's' if is_in_ranges(dice) else dice.word}.",
        key="figure1",
    )


def distribution_table(theory: Theory, every_total: bool) -> Table:
    """Each total's chance, and the chances of at least and at most that total."""
    dice, word = theory.dice, theory.dice.word
    by_total = {row.total: row for row in theory.rows}
    in_ranges = not every_total and len(by_total) > MOST_THEORY_ROWS
    runs = [event.totals for event in bins_of(dice.distribution)] if in_ranges else [(total,) for total in by_total]
    counts = has_readable_fractions(dice)
    fractions = has_short_fractions(dice)
    rows = []
    for run in runs:
        cells: list[Value] = [total_cell(run), *([sum(by_total[total].ways for total in run)] if counts else [])]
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
    peak = spans(total for event in ranges if event.probability == highest for total in event.totals)
    return Chart(
        [shown(total_cell(event.totals)) for event in ranges],
        [Bars("Theory", [float(event.probability) for event in ranges])],
        capital(word),
        "Probability",
        f"Bar chart of the probability of each {word}. The tallest bars, at {peak}, reach {percent(highest)}.",
        f"The shape of the distribution of {describe_dice(dice)}.",
        y_percent=True,
        follows_data=False,
    )
