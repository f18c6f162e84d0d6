"""Lists of named outcomes or of means. The lab shows which cells are trials, to be arranged as any rolls are."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.audit import Draft, Hints, Proposal, Role, Support
from rollbook.ingest.spreadsheet.audit.common_dice import gives_each
from rollbook.ingest.spreadsheet.audit.derived import WORKED_OUT
from rollbook.ingest.spreadsheet.audit.numbering import counts_again, counts_up
from rollbook.ingest.spreadsheet.audit.parts import MEAN, heads_trials, parts_named, sample_of
from rollbook.ingest.spreadsheet.cells import Cells, Floats, Kind, Mask, Series, any_in_row, per_column, share, words
from rollbook.ingest.spreadsheet.cells.headings import SOMETHING_ELSE
from rollbook.ingest.spreadsheet.cells.outcomes import all_names, as_sides, as_totals, is_answer, run_in
from rollbook.ingest.spreadsheet.cells.series import DISAGREES, as_faces
from rollbook.ingest.spreadsheet.layouts.groups import groups_by_name, name_columns, part_names
from rollbook.ingest.spreadsheet.layouts.lists import columns, rows
from rollbook.ingest.spreadsheet.layouts.lists.lines import Lines
from rollbook.ingest.spreadsheet.layouts.lists.margins import without_margins
from rollbook.ingest.spreadsheet.layouts.lists.several import layouts_for
from rollbook.ingest.spreadsheet.layouts.lists.throws import Throw, holds_faces
from rollbook.ingest.spreadsheet.layouts.table import SAMPLE, Column, Table, make_table, runs_across

_MOST = 0.7  # of a line's cells must fit


def propose(block: Cells, hints: Hints) -> list[Proposal]:
    names = all_names(hints.trials)
    if hints.insist and hints.layout == "tally":
        return []
    table = _table(block, hints, named=bool(names))
    counting = [column for column in table.columns if _numbers_the_trials(column, table)]
    free = [column for column in table.columns if column not in counting and column.filled]
    free = [column for column in free if not part_names(column, hints.trials)]
    throws = _with_faces(free, hints.trials)
    used = {column for throw in throws for column in throw.columns}
    throws += [Throw.of_totals(own) for own in free if own not in used and _holds_outcomes(own, hints, bool(names))]
    throws, again, disputed = _without_restatements(
        sorted(throws, key=lambda own: table.columns.index(own.first)), hints
    )
    if not throws:
        return []
    used = {*again, *counting[-1:], *(column for throw in throws for column in throw.columns)}
    claims = [*table.claims, *(own.claimed_as(Role.INDEX) for own in counting)]
    claims += [column.claimed_as(Role.DERIVED, WORKED_OUT) for column in again]
    rest = [column for column in table.columns if column not in used]
    lines = Lines(table, throws, rest, counting[-1] if counting else None, claims, hints.trials)
    return [
        replace(
            found,
            drafts=[_finished(own, hints, names).disputing(disputed) for own in found.drafts if own.size],
            support=Support.LIKELY,
        )
        for found in _arrangements(lines, hints)
    ]


def _table(block: Cells, hints: Hints, *, named: bool) -> Table:
    listed = block.is_a(Kind.NAMED)
    if not named:
        return without_margins(make_table(block, across=runs_across(block)), hints)
    width, height = np.count_nonzero(per_column(listed)), np.count_nonzero(any_in_row(listed))
    count = hints.trials[0].count
    across = runs_across(block) and width > 1
    if count > 2 and count in (width, height):  # the coins of one toss
        across = width != count
    table = make_table(block, across=bool(across))
    # Below the last outcome there may be totals, which the audit looks at.
    last = np.flatnonzero(any_in_row(table.body.is_a(Kind.NAMED))).max(initial=len(table.body) * (not listed.any()))
    foot = [
        row
        for row in range(last + 1, len(table.body))
        if table.body[row].is_value.any() != bool(counts_up(table.body[: row + 1, 0].numbers[-8:]))
        or any(map(words.SUMMARY, table.body[row][table.body[row].is_word].texts()))
    ]
    headings = {column.heading for column in table.columns} - {""}
    wordy = np.flatnonzero(~any_in_row(table.body.is_value))[:SAMPLE].tolist()
    again = [row for row in wordy if headings.intersection(table.body[row].texts())]
    return table.without_rows(sorted({*again, *range(min(foot, default=len(table.body)), len(table.body))}))


def _numbers_the_trials(column: Column, table: Table) -> bool:
    first = column is table.columns[0] or words.INDEX(column.heading)
    short = words.INDEX(column.heading) and counts_again(column.sample)
    return column.holds_whole_numbers and ((counts_up(column.sample) and (first or len(column.sample) > 7)) or short)


def _holds_outcomes(column: Column, hints: Hints, named: bool) -> bool:
    cells = column.cells[:SAMPLE]
    if named:
        return share(cells[cells.is_filled].is_a(Kind.NAMED)) >= 0.5
    if column.keeps_still and len(column.sample) == column.filled >= 8:
        return False
    series = column.series[:SAMPLE][cells.is_filled]
    readings = (gives_each(values, dice) for dice in hints.trials for values in _readings(series, dice))
    headed = MEAN(column.heading) or heads_trials(column.heading, hints.trials)
    return (headed and bool(cells.is_value.any())) or any(share(possible) >= _MOST for possible in readings)


def _readings(series: Series, dice: Dice, heading: str = "") -> Iterator[Floats]:
    """As outcomes, and as the sums that means were made from."""
    yield as_totals(series, dice, heading).values
    if dice.divisor > 1:
        yield series.values


def _with_faces(free: list[Column], trials: Sequence[Dice]) -> list[Throw]:
    """Neighbouring columns of faces, proved by the outcome beside them or by their headings."""
    throws: list[Throw] = []
    runs = [len(list(run)) for is_die, run in groupby(free, lambda own: words.DIE(own.heading)) if is_die]
    unlisted = [sample for size in runs if (sample := sample_of(size, trials)) and sample not in trials]
    for dice in sorted((own for own in (*trials, *unlisted) if own.count > 1), key=lambda own: -own.count):
        for start in range(len(free)):
            for throw in _faces_from(free[start:], dice, trials):
                taken = {column for other in throws for column in other.columns}
                if taken.isdisjoint(throw.columns):
                    end = start + len(throw.face_columns)
                    beside = [
                        own for own in [*free[end : end + len(trials) + 1], *free[:start][-1:]] if own not in taken
                    ]
                    total = next((own for own in beside if _agrees(throw, own, dice)), None)
                    if total or throw.proved:
                        throws.append(replace(throw, total=total, proved=True))
    return throws


def _faces_from(free: list[Column], dice: Dice, trials: Sequence[Dice]) -> Iterator[Throw]:
    """`proved` if they need no outcome beside them."""
    window, headings = free[: dice.count], [column.heading for column in free[: dice.count + 1]]
    if dice.thrown[0].names:
        first = free[0].cells[free[0].cells.is_filled][:50].texts()
        if share(np.array([len(run_in(text, dice.thrown[0].names)) == dice.count for text in first])) >= _MOST:
            turns = [
                Series(free[0].cells, np.where(free[0].cells.is_filled, turn, np.nan)) for turn in range(dice.count)
            ]
            long = np.array([len(run_in(text, dice.thrown[0].names)) > dice.count for text in free[0].cells.texts()])
            turns[0].values[long] = DISAGREES
            yield Throw(tuple(turns), (free[0],), proved=True)
        elif sum(share(own.cells.is_a(Kind.NAMED)) > 0.5 for own in window) == dice.count and words.are_alike(
            headings[: dice.count]
        ):
            yield replace(Throw.of_faces(window), proved=True)
        return
    if holds_faces(free[0]) and len(faces := as_faces(free[0].cells)) == dice.count:
        yield Throw(faces, (free[0],), proved=bool(free[0].cells.is_a(Kind.SEVERAL).any()))
    sides = [face for own in dice.faces for face in own]
    if len(window) == dice.count and all(
        share(np.isin(own.series.values[own.cells.is_filled], sides)) >= _MOST for own in window
    ):
        of_dice = [words.DIE(text) and not parts_named(text, trials) for text in headings]
        headed = of_dice[: dice.count + 1] in ([True] * dice.count, [True] * dice.count + [False])
        players = bool(dice.names) and parts_named(" ".join(headings[:2]), [*trials, Dice.parse("d6")]) == [dice]
        yield replace(Throw.of_faces(window), proved=(headed and not dice.names) or (players and window[0].filled > 2))


def _agrees(throw: Throw, column: Column, dice: Dice) -> bool:
    faces = np.stack([as_sides(face[:SAMPLE], dice.thrown[0]).values for face in throw.faces], axis=1)
    known = np.isfinite(faces).all(axis=1) & column.cells[:SAMPLE].is_filled
    orders = (faces, faces[:, ::-1]) if dice.names else (faces,)
    made = [
        dice.totals_of(own[known].astype(np.int64))
        for own in orders
        if all(share(np.isin(face[known], sides)) >= _MOST for face, sides in zip(own.T, dice.faces, strict=True))
    ]
    readings = _readings(column.series[:SAMPLE], dice, column.heading)
    return any(share(values[known] == totals) >= _MOST for values in readings for totals in made)


def _without_restatements(throws: list[Throw], hints: Hints) -> tuple[list[Throw], list[Column], list[int]]:
    """A sum beside its mean, or yes and no beside the outcomes, is the same trials again.

    Gives the other throws, those columns, and the places of the cells that they contradict.
    """
    again: list[Column] = []
    disputed: list[int] = []
    alone = (own for own in throws[:40] if not own.faces)
    for throw in sorted(alone, key=lambda own: bool(parts_named(own.heading, hints.trials))):
        column = throw.first
        others = [own.total for own in throws if own.total and own is not throw and own.total not in again]
        answers = all(map(is_answer, column.cells[column.cells.is_filled][:20].texts()))
        for other in others[:40]:
            both = column.cells.is_filled & other.cells.is_filled
            if answers and _answers_follow(column.cells[both], other.cells[both]):
                again.append(column)
                break
            agrees = max(_agreements(column, other, hints.trials), key=np.count_nonzero)
            if share(agrees[both]) >= _MOST and (both.sum() > 4 or agrees[both].all()):
                again.append(column)
                disputed += other.cells.at[both & ~agrees].tolist()
                break
    return [throw for throw in throws if throw.first not in again], again, disputed


def _answers_follow(answers: Cells, outcomes: Cells) -> bool:
    pairs = set(zip(answers.text_ids, outcomes.text_ids, strict=True))
    return len(pairs) == len({own for _, own in pairs}) and not any(map(is_answer, outcomes[:1].texts()))


def _agreements(column: Column, other: Column, trials: Sequence[Dice]) -> Iterator[Mask]:
    """The rows on which the two say the same, for each way in which they could."""
    same_cells = column.cells.is_a(Kind.NAMED) & (column.cells.text_ids == other.cells.text_ids)
    yield same_cells & (words.DIE(column.heading) and words.RESULT(other.heading) and trials[0].total_is_face)
    for dice in (own for own in trials if own.divisor > 1):
        for sums, means in [(column.series, other.series), (other.series, column.series)]:
            yield np.asarray(sums.values == as_totals(means, dice).values)


def _arrangements(lines: Lines, hints: Hints) -> list[Proposal]:
    throws, table = lines.throws, lines.table
    if (
        len(throws) == 1
        and not throws[0].faces
        and (naming := name_columns(lines.rest))
        and _holds_runs(throws[0].first, hints)
    ):
        drafts = [
            own.naming(throws[0].draft.take(own.rows))
            for own in groups_by_name(naming, throws[0].first.cells.is_filled)
        ]
        return [Proposal("A row for each student", {"layout": "columns"}, drafts, lines.claims)]
    if len(throws) == 1:
        found = columns.one_list(lines, throws[0], hints)
        if _may_be_sectors(lines, hints):
            doubt = "the numbers beside them may be their counts"
            return [replace(found, drafts=[replace(own, doubt=doubt) for own in found.drafts])]
        return [found]
    headings = [throw.heading or throw.first.upper for throw in throws]
    naming = lines.name_for_each_row
    of_parts = len(hints.trials) > 1 and any(parts_named(text, hints.trials) for text in headings)
    if of_parts or any(throw.faces for throw in throws) or (len(hints.trials) > 1 and len(throws) <= len(hints.trials)):
        return [columns.column_each(lines)]
    if naming and words.are_alike(headings) and hints.layout != "grid":
        return [rows.by_name(table, throws, naming, lines.claims)]
    layouts = dict.fromkeys("columns" if own == "rolls" else own for own in layouts_for(lines, hints))
    return [rows.as_grid(lines, hints.order) if own == "grid" else columns.column_each(lines) for own in layouts]


def _may_be_sectors(lines: Lines, hints: Hints) -> bool:
    """A spinner's tally may have a row for each of its equal sectors, so that a colour comes more than once."""
    dice = hints.trials[0]
    as_many = bool(dice.names) and dice.total_is_face and lines.throws[0].first.filled == len(dice.faces[0])
    return as_many and any(column.holds_whole_numbers for column in lines.rest)


def _holds_runs(column: Column, hints: Hints) -> bool:
    return all(run_in(text, all_names(hints.trials)) for text in column.cells[column.cells.is_filled][:3].texts())


def _finished(draft: Draft, hints: Hints, names: list[str]) -> Draft:
    """A cell with several outcomes stands once for each. Single coins are taken so many at a time."""
    headed = any(words.NAMES_A_RESULT(text) or MEAN(text) or parts_named(text, hints.trials) for text in draft.headings)
    draft = replace(
        draft,
        slight=draft.size < 3 and not headed,
        doubt=""
        if (headed or names) and draft.doubt == SOMETHING_ELSE and not words.THEORY(draft.heading)
        else draft.doubt,
    )
    if draft.faces or not draft.totals or not names:
        return draft
    cells = draft.totals.cells[draft.totals.cells.is_filled]
    samples, which = cells.distinct()
    sizes = np.array([len(run_in(text, names)) or 1 for text in samples.texts()])[which]
    turns = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    series, dice = Series(cells[np.repeat(np.arange(len(cells)), sizes)], turns.astype(np.float64)), hints.trials[0]
    if dice.names:
        return replace(draft, totals=series, slight=draft.slight and len(series) < 3)
    count = (
        int(np.median(sizes))
        if np.median(sizes) > 1 and len(sizes) > 2 and np.median(sizes) % dice.count
        else dice.count
    )
    places = np.minimum(np.arange(-(-len(series) // count) * count), len(series) - 1)
    values = np.where(np.arange(len(places)) < len(series), series.values[places], DISAGREES)
    whole = Series(series.cells[places], values)
    return replace(draft, totals=None, faces=tuple(whole[turn::count] for turn in range(count)), slight=False)
