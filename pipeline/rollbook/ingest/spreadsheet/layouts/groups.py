"""Split a list into sessions by a column that names the student or the die."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.audit import Draft
from rollbook.ingest.spreadsheet.audit.common_dice import USUAL_SIDES, parse_dice
from rollbook.ingest.spreadsheet.audit.derived import determines
from rollbook.ingest.spreadsheet.audit.parts import parts_named
from rollbook.ingest.spreadsheet.cells import Floats, Ints, Kind, Mask, share
from rollbook.ingest.spreadsheet.cells.headings import are_people, says_student
from rollbook.ingest.spreadsheet.cells.words import DIE, GROUP, OTHER, RESULT, SIDES, Words, tokens
from rollbook.ingest.spreadsheet.layouts.table import SAMPLE, Column
from rollbook.ingest.spreadsheet.limits import MOST_SESSIONS, check_limit

_EMAIL = Words("email mail")
_CALENDAR = Words("day month hour minute second")
_LAST_NAME = Words("last surname lastname family")
_ADVANTAGE = Words("advantage disadvantage adv disadv")
_WHICH = Words("id name no number used which")
_A_PART = re.compile(r"(?i)bet|duel|match(-?up)?|pair(ing)?|part|n|(sample )?size( \(n\))?|((number|no\.?|#) of )?dice")
_SHORTEST_SESSION = 5  # on average, unless the heading says that these are students
_SHORTEST_RESTART = 10  # shorter runs of numbering are the games of one session
NAMELESS = "(no name)"


@dataclass(frozen=True)
class Group:
    rows: Ints | slice
    label: str = ""
    student: str | None = None
    dice: Dice | None = None

    def naming(self, draft: Draft) -> Draft:
        label = " ".join(filter(None, [self.label, draft.label]))
        return replace(
            draft, label=label, student=self.student or draft.student, stated_dice=self.dice or draft.stated_dice
        )


@dataclass(frozen=True)
class _Names:
    column: Column
    names: list[str]
    which: Ints  # each row's place in `names`
    students: bool
    dice: list[Dice | None] | None = None  # for each name, if the column names dice


def find_groups(
    others: list[Column], numbering: Column | None, results: Floats, rolled: Mask, trials: Sequence[Dice] = ()
) -> tuple[list[Group], list[Column]]:
    """The sessions of a list with one roll in each `rolled` row, and the columns that tell them apart."""
    restarts = _restarts(numbering)
    parts = [names for column in others if (names := part_names(column, trials))]
    others = [column for column in others if column.filled and column not in [names.column for names in parts]]
    found = [names for column in others if (names := _grouping(column, results, rolled, restarts))]
    if not any(names.students for names in found):
        found += [_names(column, students=True) for column in others if _EMAIL(column.heading)][:1]
    found = [names for names in found if names.dice or len(np.unique(names.which[rolled])) < max(2, rolled.sum())]
    if (found := found + parts) and rolled.any():
        return _split(found, rolled), [names.column for names in found]
    if len(restarts) and np.diff(restarts, prepend=0).min() >= _SHORTEST_RESTART:
        return [Group(rows) for rows in np.split(np.arange(len(results)), restarts)], []
    return [Group(slice(None))], []


def name_columns(others: list[Column]) -> list[Column]:
    """The columns that say whose each row is, in a table that has many rolls in a row."""
    others = [column for column in others if column.filled]
    words = [column for column in others if _is_words(column) and column.filled >= 0.9 * len(column.cells)]
    return (
        [column for column in others if says_student(column.heading)]
        or [column for column in words if tokens(column.heading) in (("first",), ("last",))]
        or [column for column in others if _EMAIL(column.heading) or (DIE | GROUP)(column.heading)][:1]
        or [column for column in words if not OTHER(column.heading)][:1]
    )


def groups_by_name(columns: list[Column], rolled: Mask) -> list[Group]:
    found = [_names(column, students=False) for column in columns]
    return _split([replace(names, students=_are_students(names)) for names in found], rolled)


def _are_students(names: _Names) -> bool:
    heading = names.column.heading
    return (
        says_student(heading)
        or _EMAIL(heading)
        or (not (DIE | GROUP)(heading) and are_people([*filter(None, names.names)]))
    )


def _is_words(column: Column) -> bool:
    return column.holds_words and not column.cells[:SAMPLE].is_a(Kind.DATE).any()


def _restarts(numbering: Column | None) -> Ints:
    if numbering is None or _CALENDAR(numbering.heading) or (numbering.series.whole[1:] > 1).all():
        return np.zeros(0, np.int64)
    rows = np.flatnonzero(np.isfinite(numbering.series.values))
    values = numbering.series.values[rows]
    steps = np.diff(values)
    # A slip in the numbering is followed by the next number, not by 2.
    again: Mask = (values[1:] <= 1) & (steps < 0) & (np.append(steps[1:], 0) == 1)
    return rows[1:][again]


def _grouping(column: Column, results: Floats, rolled: Mask, restarts: Ints) -> _Names | None:
    heading = column.heading
    if says_student(heading):
        return _names(column, students=True)
    if names_dice := _dice_names(column):
        return names_dice
    sample = column.cells[:SAMPLE]
    kinds_of_cell = sample[sample.is_filled].distinct()[0]
    if len(kinds_of_cell) * 2 > len(sample) or not (_is_words(column) or column.holds_whole_numbers):
        return None
    names = _names(column, students=False)
    if len(names.names) <= 4 and any(map(_ADVANTAGE, names.names)):
        return names
    if (OTHER(heading) and not DIE(heading)) or RESULT(heading):
        return None
    which = names.which[rolled]
    kinds, changes = len(np.unique(which)), np.flatnonzero(np.diff(names.which)) + 1
    if determines(results[rolled], which.astype(np.float64)) or len(which) < min(_SHORTEST_SESSION, len(which)) * kinds:
        return None
    in_runs = np.count_nonzero(np.diff(which)) == kinds - 1
    in_turn = len(which) > kinds and bool((which[kinds:] == which[:-kinds]).all())
    if (DIE | GROUP)(heading):
        says_no_more = all(map(DIE | GROUP | _WHICH, tokens(heading)))  # an "Event die" is rolled too
        return (
            names
            if (_is_words(column) and says_no_more) or in_runs or in_turn or share(np.diff(column.sample) == 1) >= 0.45
            else None
        )
    with_numbering = len(restarts) > 0 and np.array_equal(changes, restarts)
    in_runs = in_runs and np.unique(which, return_counts=True)[1].min() > 1  # one odd row is no session
    named = (
        (in_runs or (in_turn and _are_students(names))) and _is_words(column) and column.cells.is_filled[rolled].all()
    )
    if kinds > 1 and (with_numbering or named):
        return replace(names, students=_are_students(names))
    return None


def part_names(column: Column, trials: Sequence[Dice]) -> _Names | None:
    """A column that says which of a lab's parts each row belongs to: `A v B`, or 5 under `Sample size`."""
    kinds = len(column.cells[column.cells.is_filled].distinct()[0]) if len(trials) > 1 else 0
    if not 0 < kinds <= 2 * len(trials):
        return None
    names = _names(column, students=False)
    spelled = [f"{column.heading} {name}" if name.isdecimal() else name for name in names.names]
    named = any(parts_named(name, trials) for name in spelled if name) and column.holds_words
    return replace(names, names=spelled) if named or _A_PART.fullmatch(column.heading) else None


def _dice_names(column: Column) -> _Names | None:
    """A column that says what each roll was made with: `d20`, or 20 under `Sides`."""
    prefix = "d" if SIDES(column.heading) and len(column.sample) else ""
    first = column.cells[:SAMPLE][column.cells[:SAMPLE].is_filled][:1].texts()
    if not first or not parse_dice(prefix + first[0]):
        return None
    names = _names(column, students=False)
    spelled = [prefix + name if name else "" for name in names.names]
    dice = [parse_dice(name) for name in spelled]
    if not all(own and len(own.faces[0]) in USUAL_SIDES for own, name in zip(dice, spelled, strict=True) if name):
        return None  # D5 and D7 are only the names of dice
    return replace(names, names=spelled, dice=dice) if column.filled * 2 > len(column.cells) or prefix else None


def _names(column: Column, *, students: bool) -> _Names:
    """Spellings that differ only in case or spaces are one name. A name written once holds for the rows below."""
    samples, which = column.cells.distinct()
    check_limit(len(samples), MOST_SESSIONS * 10, "different names")
    texts = samples.texts()
    places: dict[str, int] = {}
    for place in np.argsort(samples.at).tolist():
        places.setdefault(texts[place].casefold(), place)
    which = np.array([places[text.casefold()] for text in texts])[which]
    written = np.array([bool(text) for text in texts])[which]
    if len(np.unique(which[written])) == written.sum():
        which = which[np.maximum.accumulate(np.where(written, np.arange(len(which)), 0))]
    return _Names(column, texts, which, students)


def _split(found: list[_Names], rolled: Mask) -> list[Group]:
    found = sorted(found, key=lambda names: (not names.students, _LAST_NAME(names.column.heading)))
    rows = np.flatnonzero(rolled)
    keys = np.zeros(len(rows), np.int64)
    for names in found:
        keys = np.unique(keys * len(names.names) + names.which[rows], return_inverse=True)[1]
    check_limit(int(keys.max(initial=0)), MOST_SESSIONS, "sessions")
    order = np.argsort(keys, kind="stable")
    parts = sorted(np.split(rows[order], np.flatnonzero(np.diff(keys[order])) + 1), key=lambda part: int(part[0]))
    people = [names for names in found if names.students]
    people = [names for names in people if _is_words(names.column)] or people
    groups = []
    for part in parts:
        student = " ".join(filter(None, (names.names[names.which[part[0]]] for names in people)))
        label = " ".join(filter(None, (names.names[names.which[part[0]]] for names in found)))
        dice = next((names.dice[names.which[part[0]]] for names in found if names.dice), None)
        groups.append(Group(part, label or NAMELESS, student or None, dice))
    return groups
