"""A column or a row for each student or die."""

from dataclasses import replace

import numpy as np

from rollbook.ingest.spreadsheet.cells.grid import Cells, Ints, any_in_row
from rollbook.ingest.spreadsheet.cells.text import Kind, numbers_in
from rollbook.ingest.spreadsheet.draft import Draft
from rollbook.ingest.spreadsheet.groups import Group, groups_by_name, name_columns
from rollbook.ingest.spreadsheet.layouts.rolls import read_throw, read_totals
from rollbook.ingest.spreadsheet.roles import Roles
from rollbook.ingest.spreadsheet.series import UNREADABLE, Series, as_faces, as_numbers, faces_per_cell, share
from rollbook.ingest.spreadsheet.table import Column
from rollbook.ingest.spreadsheet.throws import LONGEST_THROW_IN_A_CELL, Throw
from rollbook.ingest.spreadsheet.words import COLOUR, DIE, RESULT, ROLL, TOTAL, are_people, stem, tokens

_COMMON = DIE | RESULT | ROLL | COLOUR


def read_columns(roles: Roles, columns: list[Column]) -> list[Draft]:
    alike = len({column.heading for column in columns}) == 1
    labels = [(column.upper if alike else column.heading) for column in columns]
    return _label([read_totals(roles, column) for column in columns], labels, [column.place for column in columns])


def read_throws(roles: Roles, throws: list[Throw]) -> list[Draft]:
    """Several throws side by side: `Ann die 1, Ann die 2, Ann total, Bob die 1`."""
    labels = [throw.columns[0].upper or _shared_words(throw) for throw in throws]
    return _label([read_throw(roles, throw) for throw in throws], labels, [t.columns[0].place for t in throws])


def read_rows(roles: Roles, columns: list[Column]) -> list[Draft]:
    """Each row holds many rolls, as a form's export does. Rows with the same name are one session."""
    cells = columns[0].cells.grid.cells_at(np.stack([column.cells.at for column in columns], axis=1))
    in_one_cell = share(cells[cells.is_value].is_a(Kind.NUMBER)) < 0.3
    drafts, left_out = [], _unused(roles, columns)
    for group in _row_groups(roles, columns, np.flatnonzero(any_in_row(cells.is_value))):
        line = cells.grid.cells_at(cells.at[group.rows].ravel())
        draft = Draft("columns", faces=as_faces(line)) if in_one_cell else Draft("columns", as_numbers(line))
        drafts.append(replace(draft, label=group.label, student=group.student, left_out=left_out))
    return drafts


def read_rows_of_throws(roles: Roles) -> list[Draft]:
    """A form that asks for `Roll 1 die 1`, `Roll 1 die 2`, `Roll 2 die 1` and so on. No drafts for other tables."""
    parts: dict[tuple[str, ...], list[Column]] = {}
    for column in roles.table.columns:
        words = tuple(word for word in tokens(column.heading) if word != "#")
        at = next((at for at in range(1, len(words)) if words[at].isdigit() and words[at - 1] in ROLL.members), 0)
        if at and (DIE | COLOUR | TOTAL)(column.heading):
            parts.setdefault(words[:at] + words[at + 1 :], []).append(column)
    faces = [part for part in parts.values() if not TOTAL(part[0].heading)]
    totals = [part for part in parts.values() if TOTAL(part[0].heading)]
    used = [column for part in parts.values() for column in part]
    if len(faces) < 2 or len(totals) > 1 or {len(part) for part in parts.values()} != {max(3, len(faces[0]))}:
        return []
    if not name_columns(roles, used):
        return []
    grid, drafts = roles.table.body.grid, []
    places = [np.stack([column.cells.at for column in part], axis=1) for part in faces + totals]
    for group in _row_groups(roles, used, np.flatnonzero(any_in_row(grid.cells_at(places[0]).is_value))):
        lines = [as_numbers(grid.cells_at(at[group.rows].ravel())) for at in places]
        draft = Draft("columns", lines[-1] if totals else None, tuple(lines[: len(faces)]))
        drafts.append(replace(draft, label=group.label, student=group.student, left_out=_unused(roles, used)))
    return drafts


def _unused(roles: Roles, used: list[Column]) -> tuple[str, ...]:
    """The other columns of numbers."""
    others = roles.others(used + name_columns(roles, used))
    return tuple(str(column) for column in others if len(column.whole) and column is not roles.numbering)


def holds_lists(column: Column) -> bool:
    """Whether each cell is a whole session, typed as `7, 8, 3, ...`."""
    cells = column.cells[column.cells.is_filled][:20]
    return share(cells.is_a(Kind.SEVERAL)) >= 0.5 and float(np.median(faces_per_cell(cells))) > LONGEST_THROW_IN_A_CELL


def read_lists(roles: Roles, columns: list[Column]) -> list[Draft]:
    """`Rolls 1-10` and `Rolls 11-20` are parts of one list. Lists under other headings may be of other dice."""
    column, drafts = columns[0], []
    parts = [other for other in columns if stem(other.heading) == stem(column.heading) and not DIE(other.heading)]
    rows = column.cells.grid.cells_at(np.stack([part.cells.at for part in parts or [column]], axis=1))
    for group in _row_groups(roles, columns, np.flatnonzero(any_in_row(rows.is_filled))):
        cells = rows[group.rows][rows[group.rows].is_filled]
        lists = [_listed(cells[position]) for position in range(len(cells))]
        at = np.repeat(cells.at, [len(values) for values in lists])
        totals = Series(cells.grid.cells_at(at), np.concatenate(lists))
        drafts.append(Draft("columns", totals, label=group.label, student=group.student, headings=(column.heading,)))
    return drafts


def _listed(cell: Cells) -> list[float]:
    if cell.is_a(Kind.SEVERAL):
        return [float(number) for number in numbers_in(cell.text)]
    return [float(cell.numbers) if cell.is_a(Kind.NUMBER) else UNREADABLE]


def _row_groups(roles: Roles, used: list[Column], rows: Ints) -> list[Group]:
    if naming := name_columns(roles, used):
        return groups_by_name(naming, np.isin(np.arange(len(used[0].cells)), rows))
    return [Group(row, f"row {int(used[0].cells[row[0]].rows)}") for row in rows.reshape(-1, 1)]


def _label(parts: list[list[Draft]], labels: list[str], places: list[str]) -> list[Draft]:
    people = are_people(labels)
    return [
        replace(
            draft,
            layout="columns" if draft.layout == "rolls" and not draft.faces else draft.layout,
            label=f"{draft.label} {label or place}".strip(),
            student=draft.student or (label if people else None),
        )
        for drafts, label, place in zip(parts, labels, places, strict=True)
        for draft in drafts
    ]


def _shared_words(throw: Throw) -> str:
    shared = set.intersection(*(set(tokens(column.heading)) for column in throw.columns))
    words = throw.columns[0].heading.replace("_", " ").removesuffix("'s").split()
    return " ".join(word.removesuffix("'s") for word in words if set(tokens(word)) <= shared and not _COMMON(word))
