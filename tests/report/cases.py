"""Sessions that reports are tried on, and ways to read a Document."""

import numpy as np

from rollbook.analysis.session import analyze_session
from rollbook.dice import Dice
from rollbook.document import Chart, Heading, Items, Paragraph, Prompt, Table, Working
from rollbook.labs.catalog import load_lab
from rollbook.labs.file import parse_lab
from rollbook.render.values import shown
from rollbook.report.lab import lab_report
from rollbook.report.options import ReportOptions
from rollbook.rolls import Rolls, RollSession

TWO_DICE = Dice.parse("2d6")
LAB_COUNTS = dict(zip(range(2, 13), [1, 8, 13, 10, 14, 9, 13, 17, 8, 2, 5], strict=True))
CRAPS, CHICAGO = load_lab("craps"), load_lab("chicago")
LUCKY_SEVEN = parse_lab("""
name = "Lucky seven"
dice = "2d6"
groups.seven = {totals = [7], payout = 4}
groups.ends = {totals = [2, 12], payout = 0}
groups.miss = {totals = "rest", payout = -1}
""")


def tally(counts, dice="2d6"):
    return Rolls.from_tally(Dice.parse(dice), counts)


def listed(totals, dice="2d6"):
    return Rolls.from_totals(Dice.parse(dice), totals)


def thrown(notation, n, seed=1):
    dice, generator = Dice.parse(notation), np.random.default_rng(seed)
    return Rolls.from_faces(dice, np.column_stack([generator.choice(sides, n) for sides in dice.faces]))


def analysed(rolls, game=None, claims=(), **session):
    return analyze_session(
        RollSession(**{"name": "lab", "rolls": rolls, "origin": "spreadsheet", **session}), game, claims
    )


def report(rolls, game=None, claims=(), session=None, **options):
    return lab_report(analysed(rolls, game, claims, **(session or {})), ReportOptions(**options))


# name -> (rolls, game, claims)
AWKWARD = {
    "lab": lambda: (tally(LAB_COUNTS), CRAPS, ()),
    "craps": lambda: (thrown("2d6", 100), CRAPS, ()),
    "one-roll": lambda: (listed([8]), CRAPS, ("most-likely:point", "fair", "7=1/6")),
    "one-win": lambda: (listed([7]), CRAPS, ()),
    "ten-rolls": lambda: (thrown("2d6", 10), CRAPS, ("most-likely:6",)),
    "ties": lambda: (listed([6, 8, 6, 8, 7, 5]), None, ("most-likely:7", "7=1/2")),
    "sevens": lambda: (listed([7] * 50), CRAPS, ("most-likely:point", "most-likely:win", "win=2/9")),
    "perfect": lambda: (tally({total: 2 * ways for total, ways in TWO_DICE.distribution.ways.items()}), CRAPS, ()),
    "million": lambda: (thrown("2d6", 1_000_000), CRAPS, ()),
    "chicago": lambda: (thrown("2d6", 100), CHICAGO, ()),
    "chicago-three": lambda: (thrown("2d6", 40), load_lab("chicago", players=3, penalty="0.7"), ()),
    "chicago-short": lambda: (listed([2]), CHICAGO, ()),
    "chicago-tally": lambda: (tally(LAB_COUNTS), CHICAGO, ()),
    "own-game": lambda: (thrown("2d6", 40), LUCKY_SEVEN, ("most-likely:miss",)),
    "own-game-tally": lambda: (tally(LAB_COUNTS), LUCKY_SEVEN, ()),
    "d20": lambda: (thrown("d20", 100), None, ("fair", "most-likely:20")),
    "loaded-d6": lambda: (tally({1: 80, 2: 90, 3: 95, 4: 85, 5: 90, 6: 160}, "d6"), None, ()),
    "even-d6": lambda: (tally(dict.fromkeys(range(1, 7), 5), "d6"), None, ()),
    "d100": lambda: (thrown("d100", 40), None, ()),
    "4d6kh3": lambda: (thrown("4d6kh3", 40), None, ()),
    "12d6ge5": lambda: (thrown("12d6ge5", 40), None, ()),
    "100d6": lambda: (thrown("100d6", 40), None, ("most-likely:350",)),
    "fate": lambda: (thrown("4dF", 40), None, ()),
    "mixed": lambda: (thrown("d6+d8+1", 40), None, ()),
    "wide-tally": lambda: (tally(thrown("10d6", 40).counts, "10d6"), None, ()),
}


def lines_of(block):
    match block:
        case Heading() | Prompt():
            return [block.text]
        case Paragraph():
            return [f"{block.lead} {block.text}".strip()]
        case Items():
            return list(block.items)
        case Working():
            return list(block.lines)
        case Chart():
            return [block.caption, block.alt]
        case Table():
            return [block.caption, block.note]
    return []


def prose_of(document):
    return "\n".join(line for block in document.blocks for line in lines_of(block) if line)


def section(document, heading):
    """The prose from one heading to the next."""
    starts = [index for index, block in enumerate(document.blocks) if isinstance(block, Heading)]
    start = next(index for index in starts if document.blocks[index].text.startswith(heading))
    end = next((index for index in starts if index > start), None)
    return "\n".join(line for block in document.blocks[start + 1 : end] for line in lines_of(block) if line)


def headings_of(document):
    return [block.text for block in document.blocks if isinstance(block, Heading) and block.level == 1]


def figure(document, words):
    """The table or chart with this label, or with these words in its caption."""
    blocks = [block for block in document.blocks if isinstance(block, Table | Chart)]
    return next(block for block in blocks if block.label == words or (block.label and words in block.caption))


def cells_of(table):
    return [[shown(cell) for cell in row.cells] for row in table.rows]
