"""Decide which layout a block has. Where two fit and differ, the drafts carry the question to ask."""

import pkgutil
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib import import_module

import numpy as np

from rollbook.ingest.spreadsheet import layouts
from rollbook.ingest.spreadsheet.blocks import without_titles
from rollbook.ingest.spreadsheet.cells.grid import Cells, Floats
from rollbook.ingest.spreadsheet.cells.text import Kind
from rollbook.ingest.spreadsheet.common_dice import share_possible
from rollbook.ingest.spreadsheet.draft import Draft, Hints
from rollbook.ingest.spreadsheet.layouts.columns import holds_lists, read_lists, read_rows_of_throws, read_throws
from rollbook.ingest.spreadsheet.layouts.grid import is_theory, read_grid
from rollbook.ingest.spreadsheet.layouts.rolls import read_throw, read_totals
from rollbook.ingest.spreadsheet.layouts.tally_counts import is_titled_theory
from rollbook.ingest.spreadsheet.roles import NAMES_A_RESULT, Roles, assign_roles
from rollbook.ingest.spreadsheet.series import share
from rollbook.ingest.spreadsheet.several_columns import read_several
from rollbook.ingest.spreadsheet.table import Column, Table, make_tables
from rollbook.ingest.spreadsheet.throws import Throw
from rollbook.ingest.spreadsheet.words import COLOUR, DIE, INDEX, ROLL, STUDENT, are_people, stem

_FEWEST_SURE_ROLLS = 5


def read_block(block: Cells, hints: Hints) -> list[Draft]:
    """A draft for each session in the block; none if it holds no rolls."""
    block, titles = without_titles(block)
    drafts = [replace(draft, titles=draft.titles + titles) for draft in _read_untitled(block, hints)]
    return [] if len(drafts) == 1 and not hints.insist and is_titled_theory(drafts[0], hints.dice) else drafts


@cache
def _recognisers() -> list[Callable[[Cells, Hints], list[Draft] | None]]:
    """The tally comes last, since most layouts look a little like one."""
    names = sorted((found.name for found in pkgutil.iter_modules(layouts.__path__)), key=lambda name: name == "tally")
    modules = [import_module(f"{layouts.__name__}.{name}") for name in names]
    return [module.recognise for module in modules if hasattr(module, "recognise")]


def _read_untitled(block: Cells, hints: Hints) -> list[Draft]:
    for recognise in _recognisers():
        if (drafts := recognise(block, hints)) is not None:
            return drafts
    if hints.layout in ("tally", "pairs") and hints.insist:
        return []
    tables = make_tables(block)
    return [draft for table in tables for draft in _read_table(table, hints, one_of_several=len(tables) > 1)]


def _read_table(table: Table, hints: Hints, *, one_of_several: bool) -> list[Draft]:
    roles = assign_roles(table, hints.dice)
    drafts = [draft for draft in _read_list(roles, hints) if draft.size and not _lists_every_throw(draft)]
    if not drafts or _is_a_list_of_facts(table, drafts):
        return []
    upper = table.titles[0] if one_of_several else ""
    slight = sum(draft.size for draft in drafts) < _FEWEST_SURE_ROLLS
    return [
        replace(
            draft.noting(left_out=table.left_out, warnings=table.warnings),
            titles=table.titles,
            label=draft.label or upper,
            student=draft.student or (upper if upper and are_people([upper]) else None),
            slight=slight and not (draft.headings and all(map(NAMES_A_RESULT, draft.headings)) and roles.numbering),
        )
        for draft in drafts
    ]


def _read_list(roles: Roles, hints: Hints) -> list[Draft]:
    columns = roles.table.columns
    if lists := [column for column in columns if holds_lists(column) and not roles.throws]:
        return read_lists(roles, lists)
    if hints.layout in (None, "columns") and (drafts := read_rows_of_throws(roles)):
        return drafts
    in_one_cell = [column for column in columns if _holds_pairs(column)]
    if len(in_one_cell) > 1 and not roles.results:
        return [] if is_theory(in_one_cell) else read_several(roles, in_one_cell, hints)
    throws = [throw for throw in roles.throws if _is_one_roll(throw, roles, hints)]
    if throws:
        return read_throws(roles, throws) if len(throws) > 1 else read_throw(roles, throws[0])
    margins = [throw.total for throw in roles.throws]
    results = [column for column in roles.results if column not in margins]
    if roles.throws and len(roles.throws[0].columns) > 1:
        dice_columns = [column for throw in roles.throws for column in throw.columns if len(column.whole)]
        rest = [column for column in results if column not in dice_columns]
        results = dice_columns if len(rest) <= 1 and not any(DIE(column.heading) for column in rest) else results
    if len(results) > 1:
        return [] if is_theory(results) else read_several(replace(roles, throws=[], results=results), results, hints)
    if results and (hints.layout == "grid" or (roles.table.across and len(columns) == 1 and not results[0].heading)):
        return read_grid(results, hints.order)
    return read_totals(replace(roles, throws=[], results=results), results[0]) if results else []


def _holds_pairs(column: Column) -> bool:
    cells = column.cells[:200]
    cells = cells[cells.is_filled]
    return share(cells.is_a(Kind.SEVERAL) | cells.is_a(Kind.DATED_PAIR)) > 0.7


def _is_one_roll(throw: Throw, roles: Roles, hints: Hints) -> bool:
    """Whether these columns are the dice of one roll, rather than separate rolls with their sum in the margin."""
    count, headings = len(throw.faces), [column.heading for column in throw.columns]
    if len(throw.columns) == 1:
        return True
    if hints.layout in ("columns", "grid"):
        return len(roles.throws) > 1 and hints.layout == "columns"
    values = np.concatenate([face.whole[:500] for face in throw.faces])
    if hints.dice and hints.dice.count == count:
        return _are_faces(values, hints) or all(map(DIE, headings))
    if hints.dice and (hints.dice_from_flag or hints.dice.count > 1):
        return not len(values) or (throw.total is not None and share_possible(values, hints.dice) < 0.5)
    if hints.layout == "rolls":
        return True
    if throw.rule.startswith("k"):  # unless it is the best of several players' rolls
        return not (are_people(headings) and values.min() >= 2 and 6 < values.max() <= 12)
    if throw.total is None:
        lengths = [column.filled for column in throw.columns]
        return count == 2 and (values > 6).sum() <= max(1, len(values) / 10) and min(lengths) >= 0.9 * max(lengths) - 1
    if all(map(DIE, headings)):
        return True
    two_dice_each = len(values) >= 20 and values.min() >= 2 and 6 < values.max() <= 12
    named = any(STUDENT(column.heading) for column in roles.others(throw.used))
    unnamed = (
        not any(headings) or all(map(ROLL | COLOUR, headings)) or len({stem(heading) for heading in headings}) == 1
    )
    return not two_dice_each and (count == 2 or (count <= 5 and unnamed and not named))


def _are_faces(values: Floats, hints: Hints) -> bool:
    return hints.dice is not None and share(np.isin(values, np.concatenate(hints.dice.faces))) > 0.8


def _lists_every_throw(draft: Draft) -> bool:
    """The sample space written out: each throw once, in order."""
    if len(draft.faces) < 2 or draft.counts is not None or not 16 <= len(draft.faces[0]) <= 1296:
        return False
    throws = np.stack([face.values for face in draft.faces], axis=1)
    if not np.isfinite(throws).all() or len(np.unique(throws, axis=0)) != len(throws):
        return False
    return bool(np.prod([len(np.unique(face)) for face in throws.T]) == len(throws))


def _is_a_list_of_facts(table: Table, drafts: list[Draft]) -> bool:
    """`Wins 11, Craps 14, Points 75`: each number has words of its own, which name no student and no roll."""
    first = next(place for place, column in enumerate(table.columns) if column.cells.is_value.any())
    if first == 0 or len(table.body) > 60 or table.across or sum(draft.size for draft in drafts) > 3 * len(table.body):
        return False
    column = table.columns[first - 1]
    rows = table.body.is_value.any(axis=1)
    labels = column.cells[rows].texts()
    if not all(labels) or len(set(labels)) < len(labels) or column.cells.is_a(Kind.DATE).any():
        return False
    if (STUDENT | INDEX)(column.heading) or (len(labels) > 1 and len({stem(label) for label in labels}) == 1):
        return False
    headed = all(draft.headings and all(map(ROLL | DIE, draft.headings)) for draft in drafts)
    return not headed and not (len(labels) >= 8 and are_people(labels))
