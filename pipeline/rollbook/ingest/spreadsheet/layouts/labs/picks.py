"""A count of matching dice, where the player picked a face of their own. Any face has the same chances."""

import re
from collections.abc import Iterator

import numpy as np

from rollbook.dice import Dice
from rollbook.dice.rules import Showing
from rollbook.ingest.spreadsheet.audit import Draft, Hints, Proposal, Role, Support
from rollbook.ingest.spreadsheet.audit.numbering import counts_up
from rollbook.ingest.spreadsheet.audit.parts import names_the_outcome
from rollbook.ingest.spreadsheet.cells import Cells, Floats, Series, any_in_row, share, words
from rollbook.ingest.spreadsheet.cells.series import DISAGREES, as_faces
from rollbook.ingest.spreadsheet.layouts.groups import find_groups
from rollbook.ingest.spreadsheet.layouts.lists.margins import without_margins
from rollbook.ingest.spreadsheet.layouts.lists.throws import holds_faces
from rollbook.ingest.spreadsheet.layouts.table import Column, make_table
from rollbook.ingest.spreadsheet.limits import LARGEST_BY_HAND

_A_DIE = words.DIE | words.ROLL | words.COLOUR
_PICK = re.compile(r"(?i)\b(?:bet(?:ting)? on|pick(?:ed)?|chosen?|choice|(?:my|lucky) number|number bet)\b")
_PICKED = re.compile(_PICK.pattern + r"(?: is| was| the| number| face|[ :=])* ([0-9]{1,2})s?\b")
_MOST = 0.8  # of the rows must fit
_BEYOND_LUCK = 12  # rows whose matches or payouts follow from a pick that nothing states


def propose(block: Cells, hints: Hints) -> list[Proposal]:
    dice = hints.dice
    if not dice or len(dice.pools) != 1 or not isinstance(rule := dice.pools[0], Showing):
        return []
    if block.at.size > LARGEST_BY_HAND or hints.layout not in (None, "rolls"):
        return []
    table = without_margins(make_table(block, across=False), hints)
    index = next((own for own in table.columns[:1] if counts_up(own.sample)), None)
    columns, faces = _faces([own for own in table.columns if own is not index], dice)
    if not faces:
        return []
    shown = np.stack([face.values for face in faces], axis=1)
    others = [own for own in table.columns if own.holds_whole_numbers and own not in (index, *columns)]
    chooser, picks = next(_picks(shown, others, dice.faces[0], block.grid.texts[:200]), (None, None))
    if picks is None or (picks == rule.limit).all():
        return []
    played = any_in_row(~np.isnan(shown))
    possible = np.isin(shown, dice.faces[0]).all(axis=1) & np.isin(picks, dice.faces[0])
    if share(possible[played]) < _MOST:
        return []
    matches = np.where(played, np.where(possible, _matches(shown, picks), DISAGREES), np.nan)
    count = next((own for own in others if own is not chooser and _counts_matches(own, matches, dice)), None)
    if count:
        written = count.series.values
        matches = np.where(played, np.where(np.isnan(written) | (written == matches), matches, DISAGREES), written)
    groups, naming = find_groups([own for own in table.columns if own.holds_words], index, matches, played)
    draft = Draft("rolls", Series((count or columns[0]).cells, matches), also=tuple(own.cells for own in columns))
    claims = [*table.claims, *(own.claimed_as(Role.INDEX) for own in [index, *naming] if own)]
    claims += [chooser.claimed_as(Role.OTHER, "the face that was picked")] if chooser else []
    drafts = [group.naming(draft.take(group.rows)) for group in groups]
    return [Proposal("A row for each game", {"layout": "rolls"}, drafts, claims, Support.EXACT)]


def _faces(columns: list[Column], dice: Dice) -> tuple[list[Column], tuple[Series, ...]]:
    for column in filter(holds_faces, columns):
        if len(faces := as_faces(column.cells)) == dice.count:
            return [column], faces
    headed = [own for own in columns if _A_DIE(own.heading) and not _PICK.search(own.heading)]
    return (headed, tuple(own.series for own in headed)) if len(headed) == dice.count else ([], ())


def _picks(
    shown: Floats, others: list[Column], faces: tuple[int, ...], texts: list[str]
) -> Iterator[tuple[Column | None, Floats]]:
    """Each row's pick, with its column: as a heading or `I bet on 4` says, or as the matches or payouts prove."""
    yield from ((own, _held(own)) for own in others if _PICK.search(own.heading))
    if len(said := {int(found[1]) for text in texts if (found := _PICKED.search(text[:200]))}) == 1:
        yield None, np.full(len(shown), float(said.pop()))
    steady = [(None, np.full(len(shown), float(face))) for face in faces[:20]]
    for chooser, picks in [*steady, *((own, _held(own)) for own in others[:6])] if len(shown) >= _BEYOND_LUCK else []:
        matches = _matches(shown, picks)
        agreeing = (share(own.series.values.clip(0) == matches) for own in others[:6] if own is not chooser)
        if matches.any() and max(agreeing, default=0) > 0.9:
            yield chooser, picks


def _held(column: Column) -> Floats:
    """A pick holds until another is written."""
    picks = column.series.values
    return np.asarray(picks[np.maximum.accumulate(np.where(np.isnan(picks), 0, np.arange(len(picks))))])


def _matches(shown: Floats, picks: Floats) -> Floats:
    return np.asarray((shown == picks[:, None]).sum(axis=1), np.float64)


def _counts_matches(column: Column, matches: Floats, dice: Dice) -> bool:
    return names_the_outcome(column.heading, [dice]) or share(column.series.values == matches) >= _MOST
