"""Rolls that a file holds twice, as when a sheet is copied or one list gathers the whole class."""

import numpy as np

from rollbook.ingest.spreadsheet.cells.grid import Floats
from rollbook.ingest.spreadsheet.draft import Draft
from rollbook.ingest.spreadsheet.words import SHEET, are_people, stem

_FEWEST_TO_RECOGNISE = 20
_MOST_COMPARED = 300


def drop_copies(drafts: list[Draft]) -> list[Draft]:
    if not 1 < len(drafts) <= _MOST_COMPARED:
        return drafts
    contents = {draft: _content(draft) for draft in drafts}
    sources: dict[Draft, Draft] = {}
    originals: dict[bytes, list[Draft]] = {}
    for draft in sorted(filter(_is_distinctive, drafts), key=lambda draft: (-len(draft.faces), not draft.ordered)):
        alike = originals.setdefault(contents[draft].tobytes(), [])
        if source := next((other for other in alike if not _are_rivals(draft, other)), None):
            sources[draft] = source
        else:
            alike.append(draft)
    lists = [draft for draft in drafts if draft.counts is None and draft not in sources]
    if len(lists) > 2:
        *parts, longest = sorted(lists, key=lambda draft: len(contents[draft]))
        if _is_distinctive(longest) and _gathers(contents[longest], [contents[part] for part in parts]):
            sources[longest] = parts[0]
    return [_noted(draft, sources) for draft in drafts if draft not in sources]


def _content(draft: Draft) -> Floats:
    """The totals in order, and then any counts."""
    totals = draft.totals.values if draft.totals else np.sum([face.values for face in draft.faces], axis=0)
    if draft.counts is None:
        return totals[np.isfinite(totals)]
    return np.concatenate([totals, np.nan_to_num(draft.counts.values, posinf=-1)])


def _is_distinctive(draft: Draft) -> bool:
    """Whether chance could hardly give the same rolls again."""
    values = (draft.counts or draft.series[0]).whole[:1000]
    rolls = len(values) if draft.counts is None else values.sum()
    return bool(rolls >= _FEWEST_TO_RECOGNISE and len(np.unique(values)) > 3)


def _are_rivals(first: Draft, second: Draft) -> bool:
    """Two students, groups or trials with the same rolls stay two sessions, and so do two lines of one table."""
    same_cells = first.cells[0].at[0] == second.cells[0].at[0]  # the outcomes that two lines of counts share
    if first.grid is second.grid and (same_cells or first.layout == second.layout == "columns"):
        return True
    owners = [draft.student or draft.label or draft.grid.sheet or "" for draft in (first, second)]
    if owners[0].casefold() == owners[1].casefold():
        return False
    named = bool(first.student and second.student) or are_people(owners)
    return named or (stem(owners[0]) == stem(owners[1]) and not SHEET(owners[0]))


def _gathers(whole: Floats, parts: list[Floats]) -> bool:
    if len(whole) != sum(map(len, parts)) or not all(part.tobytes() in whole.tobytes() for part in parts):
        return False
    return np.array_equal(np.sort(whole), np.sort(np.concatenate(parts)))


def _noted(draft: Draft, sources: dict[Draft, Draft]) -> Draft:
    places = [draft.place_of(copy.cells) for copy, source in sources.items() if source is draft]
    return draft.noting(left_out=tuple(f"{place} (a copy of the same rolls)" for place in places))
