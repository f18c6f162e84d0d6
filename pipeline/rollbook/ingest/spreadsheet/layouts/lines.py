"""Sort a table's columns into those that may be rolls and those proved to be something else."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.audit.common_dice import (
    Spread,
    dice_for_totals,
    dice_that_fit,
    share_possible,
)
from rollbook.ingest.spreadsheet.audit.derived import follows_rolls
from rollbook.ingest.spreadsheet.audit.draft import Hints
from rollbook.ingest.spreadsheet.audit.ledger import Claim, Role
from rollbook.ingest.spreadsheet.audit.numbering import counts_again, counts_up, lists_each_once
from rollbook.ingest.spreadsheet.audit.summaries import SUMS_UP, sums_up_each
from rollbook.ingest.spreadsheet.cells.grid import Floats
from rollbook.ingest.spreadsheet.cells.series import share
from rollbook.ingest.spreadsheet.cells.text import Kind
from rollbook.ingest.spreadsheet.cells.words import (
    INDEX,
    NAMES_A_RESULT,
    NOT_ROLLS,
    RESULT,
    STUDENT,
    are_people,
    could_be_a_name,
    stem,
    suggests_no_rolls,
)
from rollbook.ingest.spreadsheet.layouts.table import SAMPLE, Column, Table
from rollbook.ingest.spreadsheet.layouts.throws import Throw

_MANY = 40  # among more lines, one that looks like rolls is rolls
_MOST_COMPARED = 12  # lines that another may have been worked out from


@dataclass
class Lines:
    """`throws` may be rolls. `rest` has the columns that are neither those nor proved, words included."""

    table: Table
    throws: list[Throw]
    rest: list[Column]
    numbering: Column | None
    claims: list[Claim] = field(default_factory=list)


def numberings(table: Table, hints: Hints) -> list[Column]:
    numeric = [column for column in table.columns if column.holds_whole_numbers and not hints.keeps(column.cells)]
    found = [column for column in numeric if _counts(column)]
    if not found and len(numeric) > 1 and INDEX(numeric[0].heading) and counts_again(numeric[0].sample):
        return numeric[:1] if stem(numeric[0].heading) != stem(numeric[1].heading) else []
    return found


def sort_lines(table: Table, counting: list[Column], throws: list[Throw], hints: Hints) -> Lines:
    used = {*counting, *(column for throw in throws for column in throw.columns)}
    free = [column for column in table.columns if column not in used and _may_be_rolls(column)]
    claims = [column.claimed_as(Role.INDEX) for column in counting]
    proved = _worked_out(throws, free, hints)
    claims += proved.values()
    if not throws:
        throws = [Throw.of_totals(column) for column in _rolls_among([c for c in free if c not in proved], hints)]
    else:
        throws, twins = _without_twins(throws)
        claims += [column.claimed_as(Role.DERIVED, "the same rolls again") for column in twins]
        used.update(twins)
    used.update(proved, (column for throw in throws for column in throw.columns))
    numbering = max(counting, key=lambda column: len(np.unique(column.sample)), default=None)
    # A column that counts may still say whose each row is, as players' numbers do.
    rest = [
        column for column in table.columns if column not in used or (column in counting and column is not numbering)
    ]
    rest += [numbering] if numbering and STUDENT(numbering.heading) else []
    return Lines(table, throws, rest, numbering, claims)


def is_named_as_rolls(column: Column) -> bool:
    return (
        NAMES_A_RESULT(column.heading)
        and not (NOT_ROLLS | STUDENT)(column.heading)
        and "id" not in stem(column.heading)
    )


def _counts(column: Column) -> bool:
    """The sample decides quickly, and then the whole column must agree."""
    if column.filled < 3 or not (counts_up(column.sample) or lists_each_once(column.sample)):
        return False
    return len(column.cells) <= SAMPLE or counts_up(column.series.whole)


def _may_be_rolls(column: Column) -> bool:
    unsaved = not column.filled and bool(column.cells.is_a(Kind.UNSAVED).any())
    return column.holds_whole_numbers or (unsaved and bool(column.heading))


def _worked_out(throws: list[Throw], free: list[Column], hints: Hints) -> dict[Column, Claim]:
    """The columns that follow from likelier ones."""
    proved = {}
    bases = [throw.draft for throw in throws[:_MOST_COMPARED]]
    people = len(free) > 2 or (len(free) == 2 and are_people([column.heading for column in free]))
    for column in sorted(
        free,
        key=lambda c: (
            not c.looks_like_rolls,
            not is_named_as_rolls(c),
            c.keeps_still,
            c.spread.high > 20,
        ),
    ):
        if len(free) > _MANY and column.looks_like_rolls and bases:
            continue
        line = column.series.values
        # Two students may well hand in the same rolls.
        rivals = [
            base for base in bases if throws or not people or not _are_equal(base.results, line) or RESULT(base.heading)
        ]
        reasons = (follows_rolls(line, base.results, [face.values for face in base.faces]) for base in rivals)
        if not hints.keeps(column.cells) and (reason := next(filter(None, reasons), None)):
            proved[column] = column.claimed_as(Role.DERIVED, reason)
        elif len(bases) < _MOST_COMPARED:
            bases.append(Throw.of_totals(column).draft)
    rest = [column for column in free if column not in proved]
    for column in reversed(rest[-4:] if len(rest) > 2 or throws else []):
        others = [base.results for base in bases[: len(throws)]] or [
            other.series.values for other in rest if other is not column and other not in proved
        ]
        is_long = len(column.sample) >= 5 and np.ptp(column.sample) > 0 and not hints.keeps(column.cells)
        if is_long and len(others) > 1 and sums_up_each(column.series.values, np.stack(others, axis=1)):
            if not any(_are_equal(other, column.series.values) for other in others):
                proved[column] = column.claimed_as(Role.SUMMARY, SUMS_UP)
    return proved


def _are_equal(first: Floats, second: Floats) -> bool:
    return share((first == second)[np.isfinite(second)]) >= 0.9


def _without_twins(throws: list[Throw]) -> tuple[list[Throw], list[Column]]:
    """The same faces may stand both in one cell and in a column each."""
    if len(throws) != 2 or {len(throw.face_columns) > 1 for throw in throws} != {True, False}:
        return throws, []
    cell, apart = sorted(throws, key=lambda throw: len(throw.face_columns))
    added = [np.sum([face.values for face in throw.faces], axis=0) for throw in throws]
    if not _are_equal(*added):
        return throws, []
    return [apart if apart.total or not cell.total else replace(apart, total=cell.total)], list(cell.face_columns)


def _rolls_among(free: list[Column], hints: Hints) -> list[Column]:
    """Those that look like rolls or are headed so, with any that are like them. The audit sweeps up the rest."""
    if len(free) < 2:
        return free
    longest = max(column.filled for column in free)
    unheaded = len(free) > 2 and not any(column.heading for column in free)
    full = [c for c in free if unheaded or c.filled * 4 > longest or (c.heading and are_people([c.heading]))]
    varied = [column for column in full if not column.keeps_still] or full
    likely = [c for c in varied if _fits(c, hints) or is_named_as_rolls(c) or hints.keeps(c.cells)] or varied
    # One that is headed as something else must be possible for the same dice to come back in, and is then asked about.
    likely = [
        c for c in likely if not suggests_no_rolls(c.heading) or could_be_a_name(c.heading) or hints.keeps(c.cells)
    ] or likely
    if len(likely) < 2:
        return likely
    pooled = Spread.of_all([column.spread for column in likely])
    dice = hints.dice if hints.dice_from_flag else dice_for_totals(pooled) or next(iter(dice_that_fit(pooled)), None)
    family = Counter(stem(column.heading) for column in likely).most_common(1)[0]
    chosen = set(likely)
    return [
        column
        for column in full
        if column in chosen
        or (dice and share_possible(column.sample, dice) >= 0.6 and not _numbers_games(column))
        or (family[1] > 2 and family[0] and stem(column.heading) == family[0])
    ]


def _numbers_games(column: Column) -> bool:
    return column.sample[0] in (0, 1) and column.keeps_still and not are_people([column.heading])


def _fits(column: Column, hints: Hints) -> bool:
    if not (hints.dice and hints.dice_from_flag):
        return column.looks_like_rolls or (
            column.spread.n > 0 and _suits(column, hints.usual_dice or hints.dice)
        )
    return _suits(column, hints.dice)


def _suits(column: Column, dice: Dice | None) -> bool:
    possible = [*dice.distribution.totals, *(face for sides in dice.faces for face in sides)] if dice else []
    return share(np.isin(column.sample, possible)) >= 0.8
