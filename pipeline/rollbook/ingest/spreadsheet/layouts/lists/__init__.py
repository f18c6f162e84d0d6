"""Layouts that list every roll: one list, a column or a row for each student or die, and a grid."""

from dataclasses import replace

from rollbook.ingest.spreadsheet.audit import Draft, Hints, Proposal, Role, Support
from rollbook.ingest.spreadsheet.audit.theory import THEORY, lists_every_throw
from rollbook.ingest.spreadsheet.cells import Cells, Kind, Series, words
from rollbook.ingest.spreadsheet.layouts.labs.sides import checked_against_tails
from rollbook.ingest.spreadsheet.layouts.lists import columns, rows
from rollbook.ingest.spreadsheet.layouts.lists.lines import Lines, ways_to_sort
from rollbook.ingest.spreadsheet.layouts.lists.margins import without_margins
from rollbook.ingest.spreadsheet.layouts.lists.several import MOST_DICE_UNSAID, layouts_for
from rollbook.ingest.spreadsheet.layouts.lists.throws import Throw
from rollbook.ingest.spreadsheet.layouts.table import Table, make_table, runs_across

LISTS = ("rolls", "columns", "grid")
_SHORTEST_REPLY = 10  # fewer rolls in a row with no name may be part of one list


def propose(block: Cells, hints: Hints) -> list[Proposal]:
    if hints.insist and hints.layout not in LISTS:
        return []
    hints = hints if hints.layout in LISTS else replace(hints, layout=None)
    table = without_margins(make_table(block, across=runs_across(block)), hints)
    if in_cells := rows.lists_in_cells(table, hints):
        proposals = [in_cells]
    elif by_rows := rows.row_each(table, hints):
        proposals = [by_rows, *([] if hints.layout else _rivals_of(by_rows.drafts, table, hints))]
    else:
        proposals = [found for lines in ways_to_sort(table, hints) for found in _arrangements(lines, hints)]
    return [_finished(proposal, table, hints) for proposal in proposals]


def _rivals_of(drafts: list[Draft], table: Table, hints: Hints) -> list[Proposal]:
    """A few small numbers in each row may be the dice of one roll, and short rows with no names one grid."""
    few = sum(column.holds_whole_numbers for column in table.columns) <= MOST_DICE_UNSAID + 2
    faces = few and all(len(draft.faces) < 2 and draft.series[0].whole.max(initial=0) <= 6 for draft in drafts)
    nameless = len(drafts) > 1 and not drafts[0].label and drafts[0].size < _SHORTEST_REPLY
    ways = [lines for lines in ways_to_sort(table, hints) if lines.throws] if faces or nameless else []
    throws = [found for lines in ways for found in _arrangements(lines, hints) if found.options["layout"] == "rolls"]
    return throws + [rows.as_grid(lines, hints.order) for lines in ways[-1:] if nameless]


def _finished(proposal: Proposal, table: Table, hints: Hints) -> Proposal:
    drafts = [draft.noting(*table.notices) for draft in proposal.drafts if draft.size or _is_unsaved(draft)]
    drafts = [checked_against_tails(draft, table, hints.dice) for draft in drafts]
    options = {"layout": hints.layout} if hints.layout else proposal.options
    return replace(proposal, options=options, drafts=drafts, claims=[*table.claims, *proposal.claims])


def _is_unsaved(draft: Draft) -> bool:
    return not draft.faces and bool(draft.cells[0].is_a(Kind.UNSAVED).any())


def _arrangements(lines: Lines, hints: Hints) -> list[Proposal]:
    throws, table = lines.throws, lines.table
    if not throws or _are_facts(lines, hints):
        return []
    faces = [
        Series.joined(parts).whole
        for parts in zip(*(throw.faces for throw in throws), strict=False)
        if len(table.body) < 1300
    ]
    if len(set(map(len, faces))) == 1 and lists_every_throw(faces) and not hints.keeps(table.body):
        claims = [column.claimed_as(Role.THEORY, THEORY) for throw in throws for column in throw.columns]
        return [Proposal("Theory", {"layout": "rolls"}, [], [*lines.claims, *claims], Support.HEADED)]
    if len(throws) == 1:
        is_a_line = table.across and len(table.columns) == 1 and not throws[0].heading
        return [
            rows.as_grid(lines, hints.order)
            if is_a_line or hints.layout == "grid"
            else columns.one_list(lines, throws[0], hints)
        ]
    layouts, naming = layouts_for(lines, hints), lines.name_for_each_row
    make = {
        "rolls": lambda: columns.one_list(lines, Throw.of_faces([throw.first for throw in throws]), hints),
        "columns": lambda: rows.by_name(table, throws, naming, lines.claims) if naming else columns.column_each(lines),
        "grid": lambda: rows.as_grid(lines, hints.order),
    }
    return [make[layout]() for layout in layouts]


def _are_facts(lines: Lines, hints: Hints) -> bool:
    """`Wins 11, Craps 14, Points 75`: each number has words of its own, which name no student and no roll."""
    table, numbers = lines.table, [throw.first for throw in lines.throws]
    first = table.columns.index(numbers[0])
    if not first or len(table.body) > 60 or len(numbers) > 3 or hints.layout or hints.keeps(table.body):
        return False
    column = table.columns[first - 1]
    labels = column.cells[table.body.is_value.any(axis=1)].texts()
    if not column.holds_words or len(set(labels)) < len(labels) or column.cells.is_a(Kind.DATE).any():
        return False
    if (words.STUDENT | words.INDEX)(column.heading) or (len(labels) > 1 and words.are_alike(labels)):
        return False
    headed = bool(lines.throws[0].faces) or all((words.ROLL | words.DIE)(own.heading) for own in numbers)
    could_be_names = len(labels) >= 8 and all(len(words.tokens(label)) <= 3 for label in labels)
    return not headed and not (could_be_names and numbers[0].looks_like_rolls)
