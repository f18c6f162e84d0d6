"""Make one list of a file's drafts: join lists that run on, and prove which only repeat other rolls."""

from collections import Counter
from dataclasses import replace

import numpy as np

from rollbook.ingest.spreadsheet.audit.draft import Draft
from rollbook.ingest.spreadsheet.audit.ledger import Claim, Role
from rollbook.ingest.spreadsheet.cells import Floats, Series, is_whole, share
from rollbook.ingest.spreadsheet.cells.headings import are_people
from rollbook.ingest.spreadsheet.cells.words import OVERVIEW, SHEET, Words, stem
from rollbook.notices import Notice

_FEWEST_TO_RECOGNISE = 20
_MOST_COMPARED = 300
_PARITY = Words("odd odds even evens")


def joined_where_numbering_runs_on(drafts: list[Draft]) -> list[Draft]:
    """Lists numbered 1 to 25 and 26 to 50 are one list."""
    runs: list[list[Draft]] = []
    waiting: dict[tuple[object, ...], list[Draft]] = {}
    for draft in sorted(drafts, key=lambda draft: draft.numbered[0] if draft.numbered else 0):
        kind = (draft.grid, draft.label, draft.student, len(draft.faces), draft.totals is None, draft.counts is None)
        run = waiting.pop((*kind, draft.numbered[0]), None) if draft.numbered else None
        if run is None:
            runs.append(run := [])
        run.append(draft)
        if draft.numbered:
            waiting.setdefault((*kind, draft.numbered[1] + 1), run)
    place = {draft: number for number, draft in enumerate(drafts)}
    return [joined(run) for run in sorted(runs, key=lambda run: place[run[0]])]


def joined_where_sorted_in_two(drafts: list[Draft]) -> list[Draft]:
    """`Odd` and `Even`, or a column for each winner, are one run, and either alone would mislead."""
    for grid in dict.fromkeys(draft.grid for draft in drafts):
        own = [draft for draft in drafts if draft.grid is grid and not draft.faces]
        halves = [draft for draft in own if any(map(_PARITY, draft.headings[:1]))] or (own if _take_turns(own) else [])
        alike = len({len(draft.series) for draft in halves}) == 1
        if len(halves) == 2 and alike and halves[0].headings != halves[1].headings:
            whole = replace(joined(halves), label="", student=None, headings=(), doubt="", ordered=False)
            drafts = [whole if draft is halves[0] else draft for draft in drafts if draft is not halves[1]]
    return drafts


def _take_turns(drafts: list[Draft]) -> bool:
    """Whether two lists share a stretch of rows, but no row and no value."""
    if len(drafts) != 2 or any(draft.counts or draft.ways for draft in drafts):
        return False
    first, second = (draft.series[0][np.isfinite(draft.results)] for draft in drafts)
    if len(first) + len(second) < _FEWEST_TO_RECOGNISE or not (len(first) and len(second)):
        return False
    rows, other_rows = first.cells.rows, second.cells.rows
    overlap = rows.min() < other_rows.max() and other_rows.min() < rows.max()
    return bool(overlap and not np.isin(rows, other_rows).any() and not np.isin(first.values, second.values).any())


def joined(run: list[Draft]) -> Draft:
    if len(run) == 1:
        return run[0]
    return replace(
        run[0],
        totals=Series.joined([draft.totals for draft in run if draft.totals]) if run[0].totals else None,
        faces=tuple(Series.joined(parts) for parts in zip(*(draft.faces for draft in run), strict=True)),
        counts=Series.joined([draft.counts for draft in run if draft.counts]) if run[0].counts else None,
        also=tuple(
            run[0].grid.cells_at(np.concatenate([c.at for c in own]))
            for own in zip(*(d.also for d in run), strict=False)
        ),
        slight=all(draft.slight for draft in run) and sum(draft.size for draft in run) < 10,
        notices=tuple(notice for draft in run for notice in draft.notices),
    )


def without_repeats(drafts: list[Draft], prefer_tallies: bool) -> tuple[list[Draft], list[Claim]]:
    if len(drafts) < 2:
        return drafts, []
    copies = _copies(drafts) if len(drafts) <= _MOST_COMPARED else []
    claims = [copy.claimed_as(Role.DERIVED, "a copy of the same rolls") for copy in copies]
    drafts = [draft for draft in drafts if draft not in copies]
    if len({draft.block for draft in drafts}) < 2 or all(_detail(draft) == 2 for draft in drafts):
        return drafts, claims
    tallies = {draft: _tally(draft, draft.results) for draft in drafts}
    kept: list[Draft] = []
    changed: dict[Draft, Draft | None] = {}
    for draft in sorted(drafts, key=lambda draft: (-_detail(draft), _is_overview(draft), tallies[draft].total())):
        others = [other for other in kept[:_MOST_COMPARED] if other.block != draft.block] if _detail(draft) < 2 else []
        sources = _summed_up_by(draft, others, tallies)
        suspect = None if sources else _likeliest_source(draft, others, tallies)
        is_slip = suspect is not None and _differ_by_a_slip(tallies[draft], tallies[suspect])
        if suspect and not is_slip:
            changed[draft] = replace(draft, doubt=f"they may be a tally of the rolls in {suspect.range}")
        sources = sources or ([suspect] if suspect and is_slip else [])
        if not sources or (prefer_tallies and draft.counts):
            kept.append(draft)
        for dropped in sources if prefer_tallies and draft.counts else [draft] if sources else []:
            what = (
                "a tally that disagrees" if is_slip else f"a {'tally' if dropped.counts else 'copy'} of the same rolls"
            )
            claims.append(dropped.claimed_as(Role.OTHER if is_slip else Role.SUMMARY, what))
            changed[dropped] = None
        if suspect and is_slip and not prefer_tallies:
            changed[suspect] = (changed.get(suspect) or suspect).noting(_disagreement(draft, suspect, tallies))
    return [now for draft in drafts if (now := changed.get(draft, draft))], claims


def _copies(drafts: list[Draft]) -> list[Draft]:
    """As when a sheet is copied, or one list gathers the whole class."""
    contents = {draft: _content(draft) for draft in drafts}
    copies: list[Draft] = []
    originals: dict[bytes, list[Draft]] = {}
    for draft in sorted(filter(_is_distinctive, drafts), key=lambda draft: (-len(draft.faces), not draft.ordered)):
        alike = originals.setdefault(contents[draft].tobytes(), [])
        (copies if any(not _are_rivals(draft, other) for other in alike) else alike).append(draft)
    lists = [draft for draft in drafts if draft.counts is None and draft not in copies]
    if len(lists) > 2:
        *parts, longest = sorted(lists, key=lambda draft: len(contents[draft]))
        whole, pieces = contents[longest], np.concatenate([contents[part] for part in parts])
        if _is_distinctive(longest) and len(whole) == len(pieces) and np.array_equal(np.sort(whole), np.sort(pieces)):
            copies.append(longest)
    return copies


def _content(draft: Draft) -> Floats:
    """The totals in order, and then any counts."""
    if draft.counts is None:
        return draft.results[np.isfinite(draft.results)]
    return np.concatenate([draft.results, np.nan_to_num(draft.counts.values, posinf=-1)])


def _is_distinctive(draft: Draft) -> bool:
    """Whether chance could hardly give the same rolls again."""
    values = (draft.counts or draft.series[0]).whole[:1000]
    rolls = len(values) if draft.counts is None else values.sum()
    return bool(rolls >= _FEWEST_TO_RECOGNISE and len(np.unique(values)) > 3)


def _are_rivals(first: Draft, second: Draft) -> bool:
    """Two students, groups or trials with the same rolls stay two sessions, and so do two lines of one table."""
    owners = [draft.student or draft.label or draft.grid.sheet or "" for draft in (first, second)]
    if owners[0].casefold() == owners[1].casefold():
        return False
    named = bool(first.student and second.student) or are_people(owners)
    return first.block == second.block or named or (stem(owners[0]) == stem(owners[1]) and not SHEET(owners[0]))


def _detail(draft: Draft) -> int:
    """2 for a list, 1 for counted pairs or a sorted list, and 0 for a tally."""
    if draft.counts is not None:
        return 1 if draft.faces else 0
    values = draft.series[0].whole[:1000]
    return 1 if len(values) >= 10 and np.ptp(values) > 1 and (np.diff(values) >= 0).all() else 2


def _is_overview(draft: Draft) -> bool:
    calculated = draft.counts is not None and share(draft.counts.cells.is_formula) > 0.5
    return calculated or OVERVIEW(draft.grid.sheet or "")


def _tally(draft: Draft, totals: Floats) -> Counter[int]:
    counts = np.ones(len(totals)) if draft.counts is None else draft.counts.values
    known = is_whole(totals) & is_whole(counts)
    if draft.faces and draft.totals is not None:
        known &= (totals != 0) | ~np.isnan(draft.faces[0].values)  # an unused row's formula
    distinct, which = np.unique(totals[known], return_inverse=True)
    sums = np.bincount(which, counts[known], len(distinct))
    return +Counter(dict(zip(distinct.astype(int).tolist(), sums.astype(int).tolist(), strict=True)))


def _may_be_its_source(draft: Draft, other: Draft) -> bool:
    if other.student and draft.student and other.student != draft.student:
        return False
    same_owner = not (draft.label or draft.student) or (other.label, other.student) == (draft.label, draft.student)
    return _detail(other) > _detail(draft) or _is_overview(draft) or (other.grid is draft.grid and same_owner)


def _summed_up_by(draft: Draft, others: list[Draft], tallies: dict[Draft, Counter[int]]) -> list[Draft]:
    """The drafts whose rolls this one counts again, exactly."""
    own = tallies[draft]
    for other in (other for other in others if _may_be_its_source(draft, other)):
        faces = (
            [_tally(other, face.values) for face in other.faces] if own.total() <= tallies[other].total() * 12 else []
        )
        if own in [tallies[other], *faces, sum(faces, Counter())] or _is_a_start_of(own, other):
            return [other]
    groups = [
        [other for other in others if other.grid is grid] for grid in dict.fromkeys(other.grid for other in others)
    ]
    richer = [other for other in others if _detail(other) > _detail(draft)]
    for group in (richer, others, *groups, *([other for other in group if other in richer] for group in groups)):
        if len(group) > 1 and own == sum((tallies[other] for other in group), Counter()):
            return group
    return []


def _is_a_start_of(own: Counter[int], other: Draft) -> bool:
    """A tally of the first ten or hundred rolls of a list."""
    if other.counts is not None or not 10 <= own.total() < other.size:
        return False
    return own == Counter(other.results[is_whole(other.results)][: own.total()].astype(int).tolist())


def _likeliest_source(draft: Draft, others: list[Draft], tallies: dict[Draft, Counter[int]]) -> Draft | None:
    """What a tally that matches nothing was probably meant to count."""
    own, unnamed = tallies[draft], not (draft.label or draft.student)
    suspects = [
        other
        for other in others
        if draft.counts is not None
        and _may_be_its_source(draft, other)
        and (
            (
                _detail(other) > _detail(draft)
                and (other.grid is draft.grid or (unnamed and _differ_by_a_slip(own, tallies[other])))
            )
            or (_is_overview(draft) and (_detail(other) > _detail(draft) or (unnamed and not _is_overview(other))))
        )
    ]
    return min(suspects, key=lambda other: _apart(own, tallies[other]), default=None)


def _apart(first: Counter[int], second: Counter[int]) -> int:
    return (first - second).total() + (second - first).total()


def _differ_by_a_slip(first: Counter[int], second: Counter[int]) -> bool:
    """Two honest runs differ in most of their counts."""
    outcomes = first | second
    return sum(first[total] != second[total] for total in outcomes) <= max(1, len(outcomes) // 3)


def _disagreement(tally: Draft, source: Draft, tallies: dict[Draft, Counter[int]]) -> Notice:
    own, listed = tallies[tally], tallies[source]
    total = next(total for total in sorted(own | listed) if own[total] != listed[total])
    return Notice(
        "tally-disagrees", (tally.range,), rolls=source.range, total=total, tallied=own[total], listed=listed[total]
    )
