"""What holds for any file: every number is accounted for, and no word, side column or slip changes rolls in silence."""

import random
import re
import sys
from collections import Counter
from contextlib import suppress

import numpy as np
import pytest

from rollbook.errors import ChoiceNeededError, DataError
from rollbook.ingest.spreadsheet.cells import words
from rollbook.ingest.spreadsheet.cells.selection import parse_selection, selected
from rollbook.ingest.spreadsheet.marked import Role, marked_sheets
from rollbook.ingest.spreadsheet.options import LAYOUTS, ReadOptions
from tests.ingest.spreadsheet.random_logs import LAYOUTS as MAKERS
from tests.ingest.spreadsheet.random_logs import Maker
from tests.ingest.spreadsheet.sheets import asked, beside, read, turned, write

MODULES = [module for name, module in sys.modules.items() if name.startswith("rollbook.ingest.spreadsheet")]
FAMILIES = [own for module in MODULES for own in vars(module).values() if isinstance(own, words.Words)]
FAMILIES += words.EXPERIMENTS.values()
KNOWN_WORDS = sorted({word for family in FAMILIES for word in family.members})
ODD_CELLS = [
    "Roll", "Die 1", "Die 2", "Total", "Count", "Name", "Name:", "Dice: 2d6", "Ann", "# note", "Expected", "10+", "3,4",
    "8/100", "|||", "4-Mar", "2024-01-02", 2.5, 1e30, -1, "1 2 3 4 5 6 7 8", "d20", "Sum of 7", "x", "12%", "Rolls:",
    "1O",
]  # fmt: skip
PROVED = [Role.INDEX, Role.DERIVED, Role.SUMMARY, Role.THEORY]


def any_cells(rng):
    """Lines of several kinds, with odd cells strewn among them."""
    height = rng.choice([1, 2, 3, 6, 6, 11, 20, 30])
    kinds = [
        lambda: [rng.randint(1, 6) for _ in range(height)],
        lambda: [rng.randint(1, 6) + rng.randint(1, 6) for _ in range(height)],
        lambda: [rng.randint(0, 30) for _ in range(height)],
        lambda: list(range(start := rng.randrange(3), start + height)),
        lambda: [rng.choice(ODD_CELLS)] * height,
        lambda: [rng.choice(["Ann", "Bob", None]) for _ in range(height)],
        lambda: [None] * height,
    ]
    lines = [
        [rng.choice([*ODD_CELLS, rng.choice(KNOWN_WORDS)]), *rng.choice(kinds)()] for _ in range(rng.randint(1, 6))
    ]
    for _ in range(rng.choice([0, 0, 1, 3, 10])):
        rng.choice(lines)[rng.randrange(height + 1)] = rng.choice([*ODD_CELLS, None, None, rng.randint(0, 14)])
    rows = turned(lines)[rng.random() < 0.3 :]
    rows = turned(rows) if rows and rng.random() < 0.2 else rows
    return rng.choice([rows, rows, [*rows, [], *any_cells(rng)] if rng.random() < 0.5 else rows]) or [[1]]


def check_every_number(seed):
    rng = random.Random(seed)
    path = write(any_cells(rng))
    flags = rng.choice(
        [{}, {}, {}, {"dice": rng.choice(["d6", "2d6"])}, {"layout": rng.choice(LAYOUTS)}, {"skip_bad": True}]
    )
    try:
        reading = read(path, **flags)
    except ChoiceNeededError:
        for answer in asked(path, **flags)[1]:
            assert not isinstance(answer, DataError) or any(problem.place for problem in answer.problems)
        return "asked"
    except DataError:
        return "refused"
    (sheet,) = marked_sheets(path, ReadOptions(**flags))
    cells, roles = sheet.grid.cells(), sheet.roles
    assert (roles[cells.is_filled] != Role.NONE).all()
    assert not (roles == Role.UNEXPLAINED).any()
    said = "; ".join(part for description in reading.descriptions for part in description.left_out)
    places = ",".join(re.findall(r"(?:^|; )([A-Z]+[0-9]+(?::[A-Z]+[0-9]+)?)", said))
    assert (
        selected(sheet.grid, parse_selection(places))[(roles == Role.OTHER) & cells.is_value].all() or " more" in said
    )
    if not flags and all(found.layout in ("rolls", "columns", "grid") for found in reading.descriptions):
        check_rolls_are_their_cells(reading, cells[roles == Role.ROLL])
    return "read"


def check_rolls_are_their_cells(reading, cells):
    """Where each roll is one plain number, the sessions hold exactly the cells that are marked as rolls."""
    plain = (
        all(s.dice.count == 1 or s.rolls.faces is None for s in reading.sessions) and not np.isnan(cells.numbers).any()
    )
    if plain and 0 not in cells.numbers:
        assert pooled(reading) == Counter(cells.numbers.tolist())


def pooled(reading):
    return sum((Counter(session.rolls.counts) for session in reading.sessions), Counter())


def sessions_of(reading):
    return [(str(session.dice), +Counter(session.rolls.counts)) for session in reading.sessions]


def a_log(seed, layouts=MAKERS):
    """A generated log on one sheet that reads with no question, and its sessions."""
    for attempt in range(20):
        maker = Maker(seed * 20 + attempt)
        log = getattr(maker, maker.rng.choice(layouts))()
        with suppress(ChoiceNeededError):
            if len(log.sheets) == 1:
                rows = [list(row) for row in log.sheets["Sheet1"]]
                return maker.rng, log, rows, sessions_of(read(rows))
    raise AssertionError("No log read without a question.")


def class_tally(seed):
    maker = Maker(seed)
    names = maker.rng.sample(["Ann", "Bob", "Cy", "Dev", "Eli", "Fay"], maker.rng.randint(2, 6))
    tallies = [Counter(maker.totals(100)) for _ in names]
    outcomes = range(maker.count, maker.count * maker.sides + 1)
    rows = [["Sum", *names], *([total, *(own[total] for own in tallies)] for total in outcomes)]
    return (
        maker.rng,
        names,
        turned(rows) if maker.maybe() else rows,
        [(f"{maker.count}d{maker.sides}", own) for own in tallies],
    )


def check_renaming(seed):
    if seed % 4:
        rng, log, rows, before = a_log(seed, ["long", "columns", "form"])
        names = log.students
    else:
        rng, names, rows, before = class_tally(seed)
    chosen = rng.sample(names, rng.choice([1, 1, 2]))
    new = {
        name: rng.choice(["{}", "Zoe {}", "{} Lee"]).format(word.title())
        for name, word in zip(chosen, rng.sample(KNOWN_WORDS, 2), strict=False)
    }
    with suppress(ChoiceNeededError):
        after = read([[new.get(cell, cell) for cell in row] for row in rows])
        assert [counts for _, counts in sessions_of(after)] == [counts for _, counts in before], new
        return "read"
    return "asked"


SIDE_COLUMNS = {
    "Bet": lambda rng: rng.choice([5, 10, 25]),
    "Age": lambda rng: rng.randint(11, 12),
    "Seconds": lambda rng: round(rng.uniform(1, 9), 1),
    "Rating": lambda rng: rng.randint(1, 5),
    "Balance": lambda rng: rng.randint(-50, 400),
    "Guess": lambda rng: rng.randint(2, 12),
    "Notes": lambda rng: rng.choice([None, None, None, "again", 7]),
    "Day": lambda rng: f"2024-03-{rng.randint(10, 28)}",
}


def check_side_column(seed):
    rng, log, rows, before = a_log(seed, [name for name in MAKERS if name != "across"])
    heading, cell = rng.choice(list(SIDE_COLUMNS.items()))
    column = [[heading], *([cell(rng)] for _ in range(rng.choice([len(rows) - 1, len(rows) - 1, len(rows) // 2])))]
    gap = rng.randrange(2)
    with suppress(ChoiceNeededError, DataError):
        after = read(beside(rows, column, gap) if rng.random() < 0.7 else beside(column, rows, gap))
        assert sessions_of(after) == before, (log.layout, heading, list(map(str, after.descriptions)))
        return "read"
    return "asked"


def check_slip(seed):
    rng, log, rows, before = a_log(seed)
    row, column = rng.choice([(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell is not None])
    row, column = (min(row, rng.randrange(2)), 0) if rng.random() < 0.1 else (row, column)
    old = rows[row][column]
    rows[row][column] = rng.choice(
        [f"{old}o", f"{old}?", "l0", "#REF!", f"{old}.5"] if isinstance(old, int) else [f"{old}x"]
    )
    with suppress(ChoiceNeededError, DataError):
        after = read(rows)
        renamed = not isinstance(old, int)  # a mistyped name is a new student
        assert pooled(after) == sum((counts for _, counts in before), Counter()), (log.layout, row, column, old)
        assert renamed or sessions_of(after) == before, (log.layout, row, column, old)
        return "read"
    return "asked"


@pytest.mark.parametrize("check", [check_every_number, check_renaming, check_side_column, check_slip])
@pytest.mark.slow
def test_it_holds_for_seeded_files(check):
    outcomes = Counter(map(check, [*range(60), 50029]))  # the last has numbered headings over empty columns
    assert outcomes["read"] >= 4  # always asking would pass too
