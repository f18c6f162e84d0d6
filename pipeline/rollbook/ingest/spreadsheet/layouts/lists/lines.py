"""Sort a table's columns into those that may be rolls and those proved to be something else."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.audit import Claim, Draft, Hints, Role
from rollbook.ingest.spreadsheet.audit.common_dice import dice_for_totals, dice_that_fit, share_possible
from rollbook.ingest.spreadsheet.audit.derived import WORKED_OUT, follows_rolls
from rollbook.ingest.spreadsheet.audit.numbering import counts_again, counts_up, lists_each_once
from rollbook.ingest.spreadsheet.audit.parts import names_the_outcome, side_counted, suggests_no_trials
from rollbook.ingest.spreadsheet.audit.summaries import SUMS_UP, sums_up_each
from rollbook.ingest.spreadsheet.cells import Floats, Kind, headings, share, words
from rollbook.ingest.spreadsheet.layouts.labs.sides import coins_in
from rollbook.ingest.spreadsheet.layouts.lists.throws import Throw, find_throws, is_one_roll
from rollbook.ingest.spreadsheet.layouts.table import SAMPLE, Column, Table, pooled

_MANY = 40  # among more lines, one that looks like rolls is rolls
_MOST_COMPARED = 12  # lines that another may have been worked out from


@dataclass
class Lines:
    """`throws` may be rolls. `rest` has the columns that are neither those nor proved, words included."""

    table: Table
    throws: list[Throw]
    rest: list[Column]
    numbering: Column | None
    claims: list[Claim]
    trials: tuple[Dice, ...] = ()

    @cached_property
    def are_unlike(self) -> bool:
        """Whether some lines reach far higher than others, as no rolls of the same dice would."""
        samples = [throw.columns[-1].sample for throw in self.throws]
        highs = [np.sort(sample)[len(sample) * 9 // 10] for sample in samples if len(sample) >= 15]
        return len(highs) > 1 and not self.trials and bool(max(highs) > 1.6 * min(highs) + 1)

    @cached_property
    def name_for_each_row(self) -> list[Column]:
        """The columns that name a student, if each row has several rolls and most have a student of their own."""
        naming = [column for column in self.rest if headings.says_student(column.heading) and column.holds_words]
        several = len(self.throws) > 2 and not self.table.across
        return naming if naming and several and len(naming[0].cells.distinct()[0]) * 2 > naming[0].filled else []


def ways_to_sort(table: Table, hints: Hints) -> list[Lines]:
    """Columns that add up to another may be the dice of one roll, or separate rolls with a total in the margin."""
    counting = _numberings(table, hints)
    throws = find_throws([column for column in table.columns if column not in counting], hints)
    verdicts = [is_one_roll(throw, hints, alone=len(throws) == 1) for throw in throws]
    sure = [throw for throw, verdict in zip(throws, verdicts, strict=True) if verdict]
    return [_sorted(table, counting, own, hints) for own in ([throws, []] if verdicts == [None] else [sure])]


def _numberings(table: Table, hints: Hints) -> list[Column]:
    numeric = [column for column in table.columns if column.holds_whole_numbers and not hints.keeps(column.cells)]
    found = [column for column in numeric if counts_up(column.sample) or lists_each_once(column.sample)]
    if hints.trials:  # with few outcomes, a short list often goes 0, 1, 0, 1 by luck
        found = [own for own in found if own.spread.high > 3 or words.INDEX(own.heading)]
    found = [column for column in found if len(column.cells) <= SAMPLE or counts_up(column.series.whole)]
    if len(found) * 6 < len(numeric):  # among many short lists, one may go 1, 2, 3 by luck
        found = [own for own in found if len(own.sample) >= 8 or own is numeric[0] or words.INDEX(own.heading)]
    if found or len(numeric) < 2 or words.are_alike([numeric[0].heading, numeric[1].heading]):
        return found
    return numeric[:1] if words.INDEX(numeric[0].heading) and counts_again(numeric[0].sample) else []


def _sorted(table: Table, counting: list[Column], throws: list[Throw], hints: Hints) -> Lines:
    used = {*counting, *(column for throw in throws for column in throw.columns)}
    free = [column for column in table.columns if column not in used and _may_be_rolls(column)]
    throws, twins = _without_twins(throws)
    proved = _worked_out(throws, free, hints)
    proved |= _margins(throws, [column for column in free if column not in proved], hints)
    throws = throws or [*map(Throw.of_totals, _rolls_among([column for column in free if column not in proved], hints))]
    used.update(proved, (column for throw in throws for column in throw.columns))
    numbering = max(counting, key=lambda column: len(np.unique(column.sample)), default=None)
    # A column that counts may still say whose each row is, as players' numbers do.
    used -= {column for column in counting if column is not numbering or words.STUDENT(column.heading)}
    claims = [*(column.claimed_as(Role.INDEX) for column in counting), *proved.values(), *twins]
    return Lines(
        table, throws, [column for column in table.columns if column not in used], numbering, claims, hints.trials
    )


def _may_be_rolls(column: Column) -> bool:
    unsaved = not column.filled and bool(column.cells.is_a(Kind.UNSAVED).any())
    return column.holds_whole_numbers or (unsaved and bool(column.heading))


def _unlikeliness(column: Column) -> tuple[bool, ...]:
    return not column.looks_like_rolls, not column.is_named_as_rolls, column.keeps_still, column.spread.high > 20


def _worked_out(throws: list[Throw], free: list[Column], hints: Hints) -> dict[Column, Claim]:
    """The columns that follow from likelier ones."""
    proved = {}
    bases = [throw.draft for throw in throws[:_MOST_COMPARED]]
    # Two students may well hand in the same rolls.
    may_be_twins = not throws and (len(free) > 2 or headings.are_people([column.heading for column in free]))
    for column in sorted(free, key=lambda own: (not names_the_outcome(own.heading, hints.trials), _unlikeliness(own))):
        if hints.trials and not throws and _is_one_more_list(column, free, hints):
            bases += [Throw.of_totals(column).draft][: _MOST_COMPARED - len(bases)]
            continue
        if len(free) > _MANY and (column.looks_like_rolls or len(column.sample) < 8) and bases:
            continue
        line = column.series.values
        if _is_the_other_side(column, bases, hints):
            proved[column] = column.claimed_as(Role.DERIVED, WORKED_OUT)
            continue
        rivals = [
            own for own in bases if not may_be_twins or words.RESULT(own.heading) or not _are_equal(own.results, line)
        ]
        reasons = (follows_rolls(line, own.results, [face.values for face in own.faces]) for own in rivals)
        if not hints.keeps(column.cells) and (reason := next(filter(None, reasons), None)):
            proved[column] = column.claimed_as(Role.DERIVED, reason)
        elif len(bases) < _MOST_COMPARED:
            bases.append(Throw.of_totals(column).draft)
    added = [column.series.values - bases[0].results for column in proved][:_MOST_COMPARED]
    for column in (own for own in free if own not in proved and len(own.sample) >= 8 and not hints.keeps(own.cells)):
        if any(_are_equal(extra, column.series.values) for extra in added) and not _are_equal(
            bases[0].results, column.series.values
        ):
            proved[column] = column.claimed_as(Role.DERIVED, "a modifier")
    return proved


def _is_the_other_side(column: Column, bases: list[Draft], hints: Hints) -> bool:
    """Tails beside heads."""
    dice = hints.dice
    if not (dice and side_counted(column.heading, dice)) or hints.keeps(column.cells):
        return False
    return any(coins_in(own.results, column.series.values) for own in bases)


def _is_one_more_list(column: Column, free: list[Column], hints: Hints) -> bool:
    """Lists of a few small numbers follow from each other by luck, so among many it takes a heading to suggest it."""
    suggested = (words.NOT_ROLLS | words.SUMMARY)(column.heading) or side_counted(column.heading, hints.trials[0])
    return len(free) > 2 and _fits(column, hints) and not suggested


def _margins(throws: list[Throw], free: list[Column], hints: Hints) -> dict[Column, Claim]:
    """The last few columns, where each sums up the rolls in its row."""
    proved: dict[Column, Claim] = {}
    for column in reversed(free[-4:]):
        beside = [other.series.values for other in free if other is not column and other not in proved]
        covered, line = [throw.draft.results for throw in throws] or beside, column.series.values
        if len(covered) < 2 or len(column.sample) < 5 or not np.ptp(column.sample) or hints.keeps(column.cells):
            continue
        if hints.trials and _is_one_more_list(column, free, hints):
            continue
        if sums_up_each(line, np.stack(covered, axis=1)) and not any(_are_equal(other, line) for other in covered):
            proved[column] = column.claimed_as(Role.SUMMARY, SUMS_UP)
    return proved


def _are_equal(first: Floats, second: Floats) -> bool:
    return share((first == second)[np.isfinite(second)]) >= 0.9


def _without_twins(throws: list[Throw]) -> tuple[list[Throw], list[Claim]]:
    """The same faces may stand both in one cell and in a column each."""
    if len(throws) != 2 or {len(throw.face_columns) > 1 for throw in throws} != {True, False}:
        return throws, []
    cell, apart = sorted(throws, key=lambda throw: len(throw.face_columns))
    if not _are_equal(*(np.sum([face.values for face in throw.faces], axis=0) for throw in throws)):
        return throws, []
    return [replace(apart, total=apart.total or cell.total)], [
        cell.first.claimed_as(Role.DERIVED, "the same rolls again")
    ]


def _rolls_among(free: list[Column], hints: Hints) -> list[Column]:
    """Those that look like rolls or are headed so, with any that are like them. The audit sweeps up the rest."""
    if len(free) < 2:
        return free
    longest, unheaded = max(column.filled for column in free), len(free) > 2 and not any(own.heading for own in free)
    full = [own for own in free if unheaded or own.filled * 4 > longest or headings.are_people([own.heading])]
    varied = [own for own in full if not own.keeps_still or (hints.trials and _fits(own, hints))] or full
    likely = [own for own in varied if _fits(own, hints) or own.is_named_as_rolls or hints.keeps(own.cells)] or varied
    likely = [own for own in likely if not _is_headed_otherwise(own, hints) or hints.keeps(own.cells)] or likely
    if len(likely) < 2:
        return likely
    spread, chosen = pooled(likely), set(likely)
    dice = hints.dice if hints.dice_from_flag else dice_for_totals(spread) or next(iter(dice_that_fit(spread)), None)
    family, members = Counter(words.stem(column.heading) for column in likely).most_common(1)[0]
    chosen.update(own for own in full if members > 2 and family and words.stem(own.heading) == family)
    chosen.update(own for own in full if dice and share_possible(own.sample, dice) >= 0.6 and not _numbers_games(own))
    return [column for column in full if column in chosen]


def _is_headed_otherwise(column: Column, hints: Hints) -> bool:
    """Such a column is still asked about, if it could be rolls of the same dice."""
    return suggests_no_trials(column.heading, hints.trials) and not headings.could_be_a_name(column.heading)


def _numbers_games(column: Column) -> bool:
    return column.sample[0] in (0, 1) and column.keeps_still and not headings.are_people([column.heading])


def _fits(column: Column, hints: Hints) -> bool:
    known = hints.dice or hints.usual_dice
    possible = [*known.distribution.totals, *(face for sides in known.faces for face in sides)] if known else []
    if known and known.step:
        return share_possible(column.sample, known) >= 0.8
    return (column.looks_like_rolls and not hints.dice_from_flag) or share(np.isin(column.sample, possible)) >= 0.8
