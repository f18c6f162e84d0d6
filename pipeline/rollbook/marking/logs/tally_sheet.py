"""The tally sheet, to print and fill in by hand."""

from rollbook.dice import Dice
from rollbook.dice.log_headings import outcome_word
from rollbook.dice.repeats import Race
from rollbook.document import Blank, Block, Column, Document, Paragraph, Row, Table, Value
from rollbook.labs.lab import Lab
from rollbook.report.wording import times
from rollbook.words import capital

BOXES_IN_A_ROW = 10
MOST_BOXES = 300
MOST_TOTALS = 100
MOST_ROWS_UNSPLIT = 6
LONGEST_TRACK = 15


def tally_sheet(dice: Dice, n: int, classroom: str | None, lab: Lab | None = None) -> Document:
    parts = lab.all_dice if lab else (dice,)
    blocks: list[Block] = [Paragraph("_" * 50, "Name:")]
    blocks += [Paragraph(" ".join(lab.instructions), lab.question)] if lab else []
    for number, part in enumerate(parts, 1):
        task = f"Do this {times(n)}." if lab and lab.instructions else _task(part, n)
        blocks += [Paragraph(task, f"{part.title}:" if len(parts) > 1 else "")]
        blocks += _part(part, n, f"{number}_" if number > 1 else "")
    byline = [*filter(None, [classroom]), *([f"Dice: {dice}"] if len(parts) == 1 else [])]
    return Document(f"Tally sheet: {lab.title}" if lab else "Tally sheet", blocks, byline)


def _task(dice: Dice, n: int) -> str:
    do = f"{capital(dice.trial)} {dice.materials}" if dice.count else f"{dice.instruction}. Do this"
    return f"{do} {times(n)}. The {outcome_word(dice)} is {dice.scoring}."


def _part(dice: Dice, n: int, key: str) -> list[Block]:
    """A tally would lose the waits in its last bin, says nothing of dice left, and is too long for means."""
    word = outcome_word(dice)
    has_tally = len(dice.distribution.totals) <= MOST_TOTALS and dice.shape not in ("wait", "decay") and word != "mean"
    blocks: list[Block] = []
    if n <= MOST_BOXES or not has_tally:
        more = " Print another sheet when this one is full." if n > MOST_BOXES else ""
        blocks += [
            Paragraph(f"Write each {word} in the next box, row by row.{more}", f"{capital(dice.trials)}:"),
            _boxes(min(n, MOST_BOXES), capital(dice.trial), key),
        ]
    if isinstance(dice, Race) and dice.length <= LONGEST_TRACK:
        blocks += [Paragraph("Move a counter for each horse. The first in the last box wins.", "Track:"), _track(dice)]
    elif has_tally:
        blocks += [
            Paragraph(f"Make one mark for each {dice.trial}. The counts should add up to {n:,}.", "Tally:"),
            _tally(dice, key),
        ]
    return blocks


def _boxes(n: int, heading: str, key: str) -> Table:
    rows = []
    for first in range(1, n + 1, BOXES_IN_A_ROW):
        boxes = [Blank(f"roll_{key}{roll}") if roll <= n else None for roll in range(first, first + BOXES_IN_A_ROW)]
        rows.append(Row([first, *boxes]))
    return Table([Column(heading), *[Column("")] * BOXES_IN_A_ROW], rows)


def _tally(dice: Dice, key: str) -> Table:
    """A long tally goes in two halves, side by side."""
    totals = dice.distribution.totals
    halves = 1 if len(totals) <= MOST_ROWS_UNSPLIT else 2
    height = -(-len(totals) // halves)
    lines: list[list[Value]] = [
        [dice.label(total), Blank(f"marks_{key}{total}", wide=True), Blank(f"count_{key}{total}")] for total in totals
    ]
    lines += [[None] * 3] * (height * halves - len(totals))
    rows = [Row([cell for line in lines[at::height] for cell in line]) for at in range(height)]
    return Table([Column(capital(outcome_word(dice))), Column("Tally marks"), Column("Count")] * halves, rows)


def _track(race: Race) -> Table:
    moves = range(1, race.length + 1)
    rows = [
        Row([race.label(horse), *(Blank(f"move_{horse}_{move}") for move in moves)])
        for horse in race.distribution.totals
    ]
    return Table([Column("Horse"), *(Column(str(move)) for move in moves)], rows)
