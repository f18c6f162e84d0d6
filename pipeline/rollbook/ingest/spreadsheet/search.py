"""Search a file's sheets for rolls: labels, then blocks, then a layout for each block."""

from dataclasses import replace

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.blocks import find_blocks
from rollbook.ingest.spreadsheet.cells.grid import Cells, Grid
from rollbook.ingest.spreadsheet.cells.text import Kind
from rollbook.ingest.spreadsheet.common_dice import parse_dice
from rollbook.ingest.spreadsheet.decide import read_block
from rollbook.ingest.spreadsheet.draft import Draft, Hints
from rollbook.ingest.spreadsheet.labels import Label, label_for, take_labels
from rollbook.ingest.spreadsheet.layouts.games import holds_games
from rollbook.ingest.spreadsheet.layouts.template import read_template
from rollbook.ingest.spreadsheet.limits import MOST_SESSIONS, check_limit
from rollbook.ingest.spreadsheet.markup import mark_up
from rollbook.ingest.spreadsheet.words import are_people

_MOST_NAMED = 20


def find_drafts(grids: list[Grid], hints: Hints) -> list[Draft]:
    for grid in grids:
        mark_up(grid, hints.dice or hints.usual_dice)
    labels = {grid: take_labels(grid) for grid in grids}
    cover = [label for grid in grids if grid.kinds.max() < Kind.NUMBER for label in labels[grid]]
    labels = {grid: found or cover for grid, found in labels.items()}
    drafts = _search(labels, hints)
    if hints.layout and not any(_has_layout(draft, hints.layout) for draft in drafts):
        drafts = _search(labels, replace(hints, insist=True))
    if hints.layout in ("tally", "pairs"):
        drafts = [draft for draft in drafts if draft.layout == hints.layout]
    return drafts


def _has_layout(draft: Draft, layout: str) -> bool:
    return draft.layout == layout or (draft.counts is None and layout in ("rolls", "columns", "grid"))


def _search(labels: dict[Grid, list[Label]], hints: Hints) -> list[Draft]:
    drafts: list[Draft] = []
    unread: list[Cells] = []
    for grid, own in labels.items():
        found, passed_over = _search_sheet(grid.cells(), own, hints)
        drafts += _call_by_titles(found)
        unread += passed_over
        check_limit(len(drafts), MOST_SESSIONS, "sessions")
    if drafts:
        first = drafts[0]
        notes = (f"{first.place_of([block])} (no rolls)" for block in unread[:_MOST_NAMED])
        drafts[0] = first.noting(left_out=tuple(notes))
    return drafts


def _search_sheet(sheet: Cells, labels: list[Label], hints: Hints) -> tuple[list[Draft], list[Cells]]:
    """The sheet's drafts, and its blocks that hold no rolls."""
    drafts, unread = [], []
    if (stated := parse_dice(label_for(labels, "dice", sheet[-1]))) and not hints.layout:
        found, sheet = read_template(sheet, stated)
        drafts += [_labelled(draft, labels, stated) for draft in found]
    for block in find_blocks(sheet, holds_games):
        first_values = block[int(block.is_value.argmax()) // block.width]
        stated, rolls = parse_dice(label_for(labels, "dice", first_values)), label_for(labels, "rolls", first_values)
        number = int(rolls) if rolls and rolls.isdecimal() and len(rolls) < 10 else None
        found = read_block(block, replace(hints, dice=hints.dice or stated, stated_rolls=number))
        drafts += [_labelled(draft, labels, stated) for draft in found]
        if not found:
            unread.append(block[block.is_value])
    return drafts, unread


def _labelled(draft: Draft, labels: list[Label], stated: Dice | None) -> Draft:
    first = draft.cells[0][:1]
    student = draft.student or label_for(labels, "student", first)
    return replace(
        draft,
        student=student,
        stated_dice=draft.stated_dice or stated,
        rolled_with=label_for(labels, "rolled with", first),
    )


def _call_by_titles(drafts: list[Draft]) -> list[Draft]:
    """Several like tables on a sheet, each under a heading or title of its own, are called by those."""
    nameless = [draft for draft in drafts if not (draft.label or draft.student or draft.slight)]
    titles = [(*draft.headings, "")[0] for draft in nameless]
    if len(set(titles)) < len(titles):
        titles = [(*draft.titles, "")[0] for draft in nameless]
    alike = len({(draft.layout, (draft.numbered or (1,))[0]) for draft in nameless}) == 1
    if not (alike and all(titles) and len(set(titles)) == len(titles) > 1):
        return drafts
    people = are_people(titles)
    called = {
        draft: replace(draft, label=title[:80], student=title if people else None)
        for draft, title in zip(nameless, titles, strict=True)
    }
    return [called.get(draft, draft) for draft in drafts]
