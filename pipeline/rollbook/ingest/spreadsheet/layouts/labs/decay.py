"""Runs of a pool that shrinks, kept as the dice left, the dice removed or both, with or without throw 0."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

import numpy as np

from rollbook.dice.decay import Decay
from rollbook.dice.notation import MOST_DECAYING
from rollbook.ingest.spreadsheet.audit import Claim, Draft, Hints, Proposal, Role
from rollbook.ingest.spreadsheet.audit.derived import WORKED_OUT
from rollbook.ingest.spreadsheet.audit.draft import Way
from rollbook.ingest.spreadsheet.audit.numbering import counts_again, counts_up
from rollbook.ingest.spreadsheet.audit.summaries import SUMS_UP, sums_up_each
from rollbook.ingest.spreadsheet.audit.theory import THEORY
from rollbook.ingest.spreadsheet.cells import Cells, Floats, Mask, Series, any_in_row, headings, share, words
from rollbook.ingest.spreadsheet.cells.series import DISAGREES
from rollbook.ingest.spreadsheet.cells.shorthand import DICE_AT_START
from rollbook.ingest.spreadsheet.layouts.groups import Group, groups_by_name, name_columns
from rollbook.ingest.spreadsheet.layouts.table import Column, Table, make_table, runs_across

_LEFT = words.Words("left remaining remain remains undecayed survivors surviving ubrig restant restants quedan")
_GONE = words.Words("removed decayed out sixes six taken lost entfernt retires")
_THROWS = words.INDEX | words.Words("t time shake shakes")
_CLOCK = words.Words("t time min mins minutes s seconds hours days years")
_STARTED = re.compile(
    r"(?i)\b(?:with|using|used|had|decay of) ([0-9]{1,4}) (?:dice|cubes|coins)\b(?! left| remain)"
    rf"|^{DICE_AT_START} ?[:=] ?([0-9]{{1,4}})$"
)
_A_THROW = re.compile(r"(?i)\b(?:throw|roll|shake) ?[0-9]")
_UNLUCKY = 1e-4
_ONE_RUN = 4  # lines at most: thrown, removed, left and theory


def propose(block: Cells, hints: Hints) -> list[Proposal]:
    dice = hints.dice
    assert isinstance(dice, Decay)
    dice = _as_worded(dice, block.grid.texts[:200])
    table = make_table(block, across=runs_across(block) or _has_a_run_in_each_row(block))
    totals = [row for row in range(len(table.body))[-4:] if any(map(words.SUMMARY, table.body[row, :1].texts()))]
    notes = np.flatnonzero(~any_in_row(table.body.is_value)).tolist()
    table = table.without_rows(sorted({*totals, *(row for row in notes if table.body[row].is_word.sum() != 1)}))
    numeric = [column for column in table.columns if column.cells.is_value.any() and not column.holds_words]
    may_number = (column for column in numeric if len(numeric) > 1 or not _GONE(column.heading))
    index = next(filter(_numbers_throws, may_number), None)
    groups, naming = _runs(table, index)
    claims = [*table.claims, *(own.claimed_as(Role.INDEX) for own in [index, *naming] if own)]
    lines = [own for own in numeric if own is not index and own not in naming and own.holds_whole_numbers]
    for line in [own for own in lines if words.SUMMARY(own.heading) and len(lines) > 2][::-1]:
        if sums_up_each(line.series.values, np.stack([own.series.values for own in lines if own is not line], axis=1)):
            claims.append(line.claimed_as(Role.SUMMARY, SUMS_UP))
            lines.remove(line)
    drafts: list[Draft] = []
    for group in groups:
        throws = _throws(index)[group.rows] if index else _numbered_above(table)
        own, proved = _drafts({line: line.series[group.rows] for line in lines}, throws, dice, hints)
        drafts += map(group.naming, own)
        claims += proved
    return [Proposal("The dice left after each throw", {"layout": "rolls"}, drafts, claims)] if drafts else []


def _as_worded(dice: Decay, texts: list[str]) -> Decay:
    """`We started with 60 dice`."""
    starts = {int(found[1] or found[2]) for text in texts if (found := _STARTED.search(text[:200]))}
    return _with_start(dice, starts.pop()) if len(starts) == 1 else dice


def _has_a_run_in_each_row(block: Cells) -> bool:
    if block.width <= _ONE_RUN + 1 or (across := _falls(block.transposed)) < 0.6:
        return False
    return across > _falls(block) + 0.2 or sum(map(bool, map(_A_THROW.search, block[0, :50].texts()))) > _ONE_RUN


def _falls(block: Cells) -> float:
    """The share of steps down the columns that go down in number."""
    steps = np.diff(block[:200, :200].numbers, axis=0)
    return share(steps[np.isfinite(steps)] < 0)


def _throws(index: Column) -> Floats:
    """A throw may stand for some minutes or years."""
    step = np.gcd.reduce(index.sample.astype(np.int64)) if _CLOCK(index.heading) else 1
    return np.asarray(index.series.values / max(step, 1))


def _numbers_throws(column: Column) -> bool:
    values = column.sample
    again = len(values) > 0 and values[0] in (0, 1) and counts_again(values - values[0] + 1)
    return (again or (counts_up(values) and values[0] < 2 + _THROWS(column.heading))) and not (
        words.GROUP | words.STUDENT
    )(column.heading)


def _numbered_above(table: Table) -> Floats | None:
    """The throws' numbers, where they are written as `Throw 0` or `Start`."""
    texts = table.columns[0].cells.texts() if table.columns[0].holds_words else []
    found = [re.search("[0-9]+", text) for text in texts]
    numbers = np.array([float(match[0]) if match else 0 for match in found])
    return numbers if len(numbers) > 1 and (np.diff(numbers) == 1).all() else None


def _names_throws(column: Column) -> bool:
    """`Throw 0`, `Throw 1` and so on, whatever the corner above them says."""
    return column.holds_words and share(np.array([*map(_THROWS, column.cells[:50].texts())])) > 0.7


def _runs(table: Table, index: Column | None) -> tuple[list[Group], list[Column]]:
    """Runs that stand one below another."""
    said = [own for own in table.columns if (words.STUDENT | words.GROUP | words.Words("run"))(own.heading)]
    said = [own for own in said if own is not table.columns[0] or not _names_throws(own)]
    naming = (
        name_columns([own for own in said if own.holds_words or own.keeps_still])
        or [own for own in said if own.keeps_still][:1]
    )
    naming = [own for own in naming if own is not index and (own.holds_words or (np.diff(own.sample) >= 0).all())]
    if naming:
        return groups_by_name(naming, any_in_row(table.body.is_value)), naming
    restarts = np.flatnonzero(np.diff(index.series.values if index else [0.0]) < 0) + 1
    return [Group(rows) for rows in np.split(np.arange(len(table.body)), restarts)], []


def _drafts(
    lines: dict[Column, Series], throws: Floats | None, dice: Decay, hints: Hints
) -> tuple[list[Draft], list[Claim]]:
    runs: dict[Column, list[Way]] = {}
    claims = []
    if thrown := _thrown(lines):
        dice, throws = _with_start(dice, lines[thrown].values[0]), None if throws is None else throws - throws[0] + 1
    elif throws is None or throws[0]:
        dice = _from_first_throw(lines, dice)
    for column in sorted(lines, key=lambda own: (own is thrown, not _LEFT(own.heading), -np.nansum(own.sample))):
        series = lines[column]
        if not (ways := [way for way in _ways(series, column.heading, throws, dice) if way.totals]):
            continue
        may_be_theory = words.THEORY(column.heading) or (len(series) > 7 and len(lines) > 1)  # alone, it is theirs
        if may_be_theory and _is_theory(ways[0]) and not hints.keeps(series.cells):
            claims.append(Claim(Role.THEORY, series.cells, THEORY, column.heading))
        elif base := next((own for own in runs if _follows(series, runs[own][0], column, own)), None):
            runs[base] = [_checked_against(runs[base][0], series, column)]
            claims.append(Claim(Role.DERIVED, series.cells, WORKED_OUT, column.heading))
        else:
            runs[column] = ways
    names = {column: column.upper or column.heading for column in lines if column in runs}
    people = len(names) > 1 and headings.are_people([*names.values()]) and not any(map(_LEFT | _GONE, names.values()))
    drafts = [
        Draft(
            "rolls", lines[column], ways=tuple(runs[column]), headings=(column.heading,),
            label=name if len(names) > 1 else "", student=name if people else None,
            doubt=_doubt(column.heading, people, alone=len(names) == 1),
        )
        for column, name in names.items()
    ]  # fmt: skip
    ends = [
        Claim(
            Role.OTHER,
            lines[own].cells[_outside(lines[own], ways[0])],
            "before the first throw or after the last",
            own.heading,
        )
        for own, ways in runs.items()
    ]
    return drafts, [*claims, *ends]


def _doubt(heading: str, people: bool, *, alone: bool) -> str:
    if words.EVERYONE(heading) and not alone:
        return "they may include the runs beside them"
    return headings.SOMETHING_ELSE if (words.THEORY | words.DERIVED)(heading) and not people else ""


def _makes_the_next(lines: dict[Column, Series], shift: int) -> Iterator[tuple[Column, float]]:
    """Lines that fall by what another line holds, on the same row or the next, each with that other's first value."""
    for (column, pool), (_, gone) in permutations(lines.items(), 2) if len(lines) <= _ONE_RUN else ():
        agrees = -np.diff(pool.values) - gone.values[shift : len(gone) - 1 + shift]
        if len(agrees := agrees[np.isfinite(agrees)]) > 2 and share(agrees == 0) >= 0.8 and gone.values[0] > 0:
            yield column, gone.values[0]


def _thrown(lines: dict[Column, Series]) -> Column | None:
    """The dice before each throw, beside those that it removes."""
    return next((column for column, _ in _makes_the_next(lines, 0)), None)


def _from_first_throw(lines: dict[Column, Series], dice: Decay) -> Decay:
    """The dice left and those removed add up to the start, unless that looks like a slip in counting the lab's."""
    for column, gone in _makes_the_next(lines, 1):
        left = lines[column].values[0]
        if np.isfinite(left) and ((left + gone) % 10 == 0 or _chance_of(dice, left) < _UNLUCKY):
            return _with_start(dice, left + gone)
    return dice


def _outside(series: Series, way: Way) -> Mask:
    assert way.totals
    return ~np.isin(series.cells.at, way.totals.cells.at)


def _ways(series: Series, heading: str, throws: Floats | None, dice: Decay) -> list[Way]:
    filled = np.flatnonzero(~np.isnan(series.values))
    if not len(filled):
        return []
    at_zero = throws is not None and throws[0] == 0
    first, series = series.values[0], series[int(at_zero) : filled[-1] + 1]
    if throws is not None:  # a throw with no row would shift all the later ones
        skipped = np.diff(throws[int(at_zero) : filled[-1] + 1], prepend=0) > 1
        series = Series(series.cells, np.where(skipped, np.nan, series.values))
    values = series.values[np.isfinite(series.values)]
    if not len(values):
        return [_way("left", dice, series)] if _LEFT(heading) and len(series) > 2 else []  # with throws missing
    steps, says_left, says_gone = np.diff(values), _LEFT(heading), _GONE(heading) and not _LEFT(heading)
    if at_zero and first > 0 and not says_gone:
        return [_way("left", _with_start(dice, first), series)]
    if len(steps) > 2 and (steps >= 0).all() and values[-1] > 2 * values[0] and not says_left:
        return [_way("removed", dice, Series(series.cells, dice.start - series.values))]
    removed = _way("removed", dice, Series(series.cells, dice.start - np.cumsum(series.values)))
    may_be_removed = values.sum() <= dice.start and not says_left
    if says_gone or (may_be_removed and (at_zero or share(steps > 0) > 0.15)):
        return [removed]
    left, after = _way("left", dice, series), _way("start", _with_start(dice, values[0]), series[1:])
    if at_zero:
        return [left]
    if values[0] == dice.start:
        numbered = throws is not None and says_left
        return [after] if _chance_of(dice, values[0]) < _UNLUCKY else [left] if numbered else [left, after]
    if _chance_of(dice, values[0]) < _UNLUCKY:  # the run may have begun with other dice than the lab's
        return [*([removed] if may_be_removed else []), *([after] if after.dice != dice else []), left]
    return [left, removed] if may_be_removed else [left]


def ways_if_unlikely(left: Series, dice: Decay) -> tuple[Way, ...]:
    """What else a blank log's dice left may be, if its first throw could hardly have given them."""
    if not np.isfinite(left.values[0]) or _chance_of(dice, left.values[0]) >= _UNLUCKY:
        return ()
    ways = _ways(left, "", None, dice)
    return (*ways, _way("left", dice, left)) if [way.answer for way in ways] == ["removed"] else tuple(ways)


def _with_start(dice: Decay, start: float) -> Decay:
    return replace(dice, start=int(start)) if start in range(2, MOST_DECAYING + 1) else dice


def _chance_of(dice: Decay, left: float) -> float:
    return float(dice.distribution.probability(int(left)))


def _way(answer: str, dice: Decay, left: Series) -> Way:
    name = {
        "left": f"The dice left after each throw, from {dice.start}",
        "removed": f"The dice removed at each throw, from {dice.start}",
        "start": f"The {dice.start} dice at the start, and then those left after each throw",
    }[answer]
    zeros = np.flatnonzero(left.values == 0)
    ends = len(zeros) and not np.nan_to_num(left.values[zeros[0] :]).any()
    return Way(answer, name, dice, left[: zeros[0] + 1] if ends else left)


def _is_theory(way: Way) -> bool:
    assert way.totals and isinstance(way.dice, Decay)
    expected = way.dice.start * float(1 - way.dice.chance) ** np.arange(1, len(way.totals) + 1)
    return len(expected) > 2 and bool((abs(way.totals.values - expected) <= 1).all())


def _worked(way: Way) -> list[Floats]:
    """The dice removed at each throw, those thrown, those removed so far, and any not written as left."""
    assert way.totals and isinstance(way.dice, Decay)
    thrown = np.concatenate([[way.dice.start], way.totals.values[:-1]])
    left = [way.totals.values] if way.answer == "removed" else []
    return [thrown - way.totals.values, thrown, way.dice.start - way.totals.values, *left]


def _beside(series: Series, way: Way) -> Floats:
    """The line's values on the same rows as the run's."""
    assert way.totals
    down = len(set(series.cells.rows.tolist())) > 1
    own, wanted = (cells.rows if down else cells.columns for cells in (series.cells, way.totals.cells))
    return np.asarray(series.values[np.searchsorted(own, wanted).clip(max=len(own) - 1)])


def _follows(series: Series, way: Way, column: Column, base: Column) -> bool:
    values = _beside(series, way)
    return column.heading != base.heading and any(
        share((values == own)[~np.isnan(values)]) >= 0.6 for own in _worked(way)
    )


def _checked_against(way: Way, series: Series, column: Column) -> Way:
    """Where the two columns disagree, the dice left are not known."""
    assert way.totals
    values = _beside(series, way)
    worked = max(_worked(way), key=lambda own: np.count_nonzero(values == own))
    wrong = ~np.isnan(values) & (values != worked) & np.isfinite(worked) & (way.totals.values >= 0)
    return way._replace(totals=Series(way.totals.cells, np.where(wrong, DISAGREES, way.totals.values)))
