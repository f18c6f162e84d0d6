"""The tally sheet, to print and fill in by hand."""

from rollbook.dice import Dice
from rollbook.dice.log_headings import outcome_word
from rollbook.document import Blank, Block, Column, Document, Paragraph, Row, Table, Value
from rollbook.labs.lab import Lab
from rollbook.report.wording import times
from rollbook.words import capital

BOXES_IN_A_ROW = 10
MOST_BOXES = 300
MOST_TOTALS = 100
MOST_ROWS_UNSPLIT = 6


def tally_sheet(dice: Dice, n: int, classroom: str | None, lab: Lab | None = None) -> Document:
    parts = lab.all_dice if lab else (dice,)
    blocks: list[Block] = [Paragraph("_" * 50, "Name:")]
    blocks += [Paragraph(" ".join(lab.instructions), lab.question)] if lab else []
    for number, part in enumerate(parts, 1):
        blocks += _part(part, n, f"{part.title}:" if len(parts) > 1 else "", f"{number}_" if number > 1 else "")
    byline = [*filter(None, [classroom]), *([f"Dice: {dice}"] if len(parts) == 1 else [])]
    return Document(f"Tally sheet: {lab.title}" if lab else "Tally sheet", blocks, byline)


def _part(dice: Dice, n: int, title: str, key: str) -> list[Block]:
    """Waits have no tally, since its last bin would lose them, and the dice left in a run have none either."""
    word = outcome_word(dice)
    has_tally = len(dice.distribution.totals) <= MOST_TOTALS and dice.shape not in ("wait", "decay")
    task = (
        f"{capital(dice.trial)} {dice.materials} {times(n)}."
        if dice.count
        else f"{dice.instruction}. Do this {times(n)}."
    )
    blocks: list[Block] = [Paragraph(f"{task} The {word} is {dice.scoring}.", title)]
    if n <= MOST_BOXES or not has_tally:
        more = " Print another sheet when this one is full." if n > MOST_BOXES else ""
        blocks += [
            Paragraph(f"Write each {word} in the next box, row by row.{more}", f"{capital(dice.trials)}:"),
            _boxes(min(n, MOST_BOXES), capital(dice.trial), key),
        ]
    if has_tally:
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
