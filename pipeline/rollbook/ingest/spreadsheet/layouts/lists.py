"""Layouts that list every roll: one list, a column or a row for each student or die, and a grid."""

import re
from dataclasses import replace

import numpy as np

from rollbook.ingest.spreadsheet.audit.common_dice import (
    Spread,
    dice_for_totals,
    dice_that_fit,
    look_like_rolls,
    parse_dice,
    sides_for_faces,
)
from rollbook.ingest.spreadsheet.audit.draft import Draft, Hints, Proposal
from rollbook.ingest.spreadsheet.audit.ledger import Claim, Role
from rollbook.ingest.spreadsheet.audit.theory import THEORY, lists_every_throw
from rollbook.ingest.spreadsheet.cells.grid import Cells
from rollbook.ingest.spreadsheet.cells.series import share
from rollbook.ingest.spreadsheet.cells.text import Kind
from rollbook.ingest.spreadsheet.cells.words import (
    COLOUR,
    DIE,
    INDEX,
    NAMES_A_RESULT,
    NOT_ROLLS,
    RESULT,
    ROLL,
    STUDENT,
    TESTED,
    TOTAL,
    are_people,
    odd_headings,
    says_student,
    stem,
    suggests_no_rolls,
    tokens,
)
from rollbook.ingest.spreadsheet.layouts.groups import find_groups, name_columns
from rollbook.ingest.spreadsheet.layouts.lines import Lines, is_named_as_rolls, numberings, sort_lines
from rollbook.ingest.spreadsheet.layouts.margins import without_margins
from rollbook.ingest.spreadsheet.layouts.rows import MOST_DICE_UNSAID, as_grid, by_name, lists_in_cells, row_each
from rollbook.ingest.spreadsheet.layouts.table import Column, Table, make_table, runs_across
from rollbook.ingest.spreadsheet.layouts.throws import Throw, find_throws

LISTS = ("rolls", "columns", "grid")
_FEWEST_SURE_ROLLS = 5
_RANGE = re.compile(r"^\D*[0-9]+ ?(?:-|–|to) ?[0-9]*[05]$")  # "Rolls 21-40"


def propose(block: Cells, hints: Hints) -> list[Proposal]:
    if hints.insist and hints.layout not in LISTS:
        return []
    hints = hints if hints.layout in LISTS else replace(hints, layout=None)
    table = without_margins(make_table(block, across=runs_across(block)), hints)
    proposals = lists_in_cells(table, hints) or row_each(table, hints)
    nameless = (
        bool(proposals)
        and len(proposals[0].drafts) > 1
        and not proposals[0].drafts[0].label
        and proposals[0].drafts[0].size < 10
    )
    if not proposals or (not hints.layout and (nameless or _could_be_faces(proposals[0].drafts, table))):
        counting = numberings(table, hints)
        throws = find_throws([column for column in table.columns if column not in counting], hints)
        ways = [sort_lines(table, counting, own, hints) for own in _ways_to_add(throws, table, hints)]
        further = [proposal for lines in ways for proposal in _arrangements(lines, hints)]
        grids = [as_grid(lines, hints.order) for lines in ways[-1:] if nameless and lines.throws]
        proposals += [found for found in further if not proposals or found.options["layout"] == "rolls"] + grids
    return [_finished(proposal, table, hints) for proposal in proposals]


def _could_be_faces(drafts: list[Draft], table: Table) -> bool:
    """A few small numbers in each student's row may be the dice of one roll."""
    few = sum(column.holds_whole_numbers for column in table.columns) <= MOST_DICE_UNSAID + 2
    return few and all(len(draft.faces) < 2 and draft.series[0].whole.max(initial=0) <= 6 for draft in drafts)


def _finished(proposal: Proposal, table: Table, hints: Hints) -> Proposal:
    drafts = [
        draft.noting(*table.notices)
        for draft in proposal.drafts
        if len(draft.series[0]) and (draft.size or _is_unsaved(draft))
    ]
    options = {**proposal.options, **({"layout": hints.layout} if hints.layout else {})}
    return replace(proposal, options=options, drafts=drafts, claims=[*table.claims, *proposal.claims])


def _is_unsaved(draft: Draft) -> bool:
    return not draft.faces and bool(draft.cells[0].is_a(Kind.UNSAVED).any())


def _ways_to_add(throws: list[Throw], table: Table, hints: Hints) -> list[list[Throw]]:
    """Columns that add up to another are the dice of one roll, or else separate rolls with a total in the margin."""
    verdicts = [_is_one_roll(throw, table, hints, alone=len(throws) == 1) for throw in throws]
    sure = [throw for throw, verdict in zip(throws, verdicts, strict=True) if verdict]
    return [throws, []] if verdicts == [None] else [sure]


def _is_one_roll(throw: Throw, table: Table, hints: Hints, *, alone: bool) -> bool | None:
    """None if it may be either."""
    count, headings = len(throw.faces), [column.heading for column in throw.face_columns]
    if len(throw.face_columns) != count:
        return True
    if hints.layout in ("columns", "grid") and alone:
        return False
    spread = Spread.of_all([column.spread for column in throw.face_columns])
    two_dice_each = spread.n >= 20 and spread.nearly_within(2, 12) and spread.outside(1, 6) > spread.n / 5
    if hints.dice and hints.dice.count == count:
        return (
            all(map(DIE, headings))
            or spread.outside(hints.dice.faces[0][0], max(map(max, hints.dice.faces))) <= spread.n / 5
        )
    if hints.dice and (hints.dice_from_flag or hints.dice.count > 1):
        return not spread.n
    if hints.layout == "rolls" or all(map(DIE, headings)):
        return True
    long = [column.spread for column in throw.face_columns if column.spread.n >= 15]
    are_faces = all(any(dice.count == 1 for dice in dice_that_fit(own)) for own in long)
    if two_dice_each or not are_faces or any(NOT_ROLLS(heading) and not DIE(heading) for heading in headings):
        return False
    alike = all(map(ROLL | COLOUR, headings)) or len(set(map(stem, headings))) == 1
    return True if throw.rule or count == 2 or (alike and count <= 5) else None if count <= 10 else False


def _arrangements(lines: Lines, hints: Hints) -> list[Proposal]:
    throws = lines.throws
    if not throws or _are_facts(lines, hints):
        return []
    if _are_theory(throws) and not any(hints.keeps(throw.columns[0].cells) for throw in throws):
        claims = [column.claimed_as(Role.THEORY, THEORY) for throw in throws for column in throw.columns]
        return [Proposal("Theory", {"layout": "rolls"}, [], [*lines.claims, *claims], support=2)]
    if len(throws) == 1:
        one_line = hints.layout == "grid" or (
            lines.table.across and len(lines.table.columns) == 1 and not throws[0].heading
        )
        return [as_grid(lines, hints.order) if one_line else _one_list(lines, throws[0], hints)]
    naming = [column for column in lines.rest if says_student(column.heading) and column.holds_words]
    if (
        naming
        and len(throws) > 2
        and not lines.table.across
        and len(naming[0].cells.distinct()[0]) * 2 > naming[0].filled
    ):
        others = (
            [_one_list(lines, Throw.of_faces([throw.columns[0] for throw in throws]), hints)]
            if "rolls" in _layouts(lines, hints)
            else []
        )
        rows = by_name(lines.table, throws, naming, lines.claims)
        return [
            found
            for found in [*others, rows, as_grid(lines, hints.order)]
            if hints.layout in (None, found.options["layout"])
        ]
    proposals = []
    for layout in _layouts(lines, hints):
        if layout == "rolls":
            throw = Throw.of_faces([throw.columns[0] for throw in throws])
            proposals.append(_one_list(lines, throw, hints))
        else:
            proposals.append(as_grid(lines, hints.order) if layout == "grid" else _column_each(lines, hints))
    return proposals


def _layouts(lines: Lines, hints: Hints) -> list[str]:
    """The layouts that several lines of rolls could have."""
    throws, table = lines.throws, lines.table
    headings = [throw.heading or throw.columns[0].upper for throw in throws]
    plain = all(not throw.faces for throw in throws)
    known = hints.dice or hints.usual_dice
    if plain and known and known.count == len(throws) and hints.layout in (None, "rolls"):
        pairs = zip(throws, known.faces, strict=True)
        if all(share(np.isin(throw.columns[0].sample, sides)) > 0.8 for throw, sides in pairs):
            return ["rolls"]
    if hints.layout:
        return ["columns" if hints.layout == "rolls" and (not plain or hints.dice_from_flag) else hints.layout]
    if hints.order or all(map(_RANGE.search, headings)) or (len(table.body) == 1 and not any(headings)):
        return ["grid"]
    one_throw = ["rolls"] if plain and not hints.dice and _could_be_one_throw(lines, hints) else []
    lengths = [throw.columns[0].filled for throw in throws]
    tall = len(table.body) > 2 * len(throws)
    if table.across and not any(headings) and not one_throw and len(table.body) >= 5:
        return ["grid"]
    if _are_names(headings) or (tall and np.ptp(lengths) > 1 and not table.across) or _are_unlike(throws):
        return [*one_throw, "columns"]
    if len(throws) >= 5 and not one_throw:
        return ["columns", "grid"] if tall and lines.numbering else ["grid"]
    return [*one_throw, "columns", *([] if lines.numbering and not one_throw else ["grid"])]


def _are_names(headings: list[str]) -> bool:
    """Whether each line has a heading that is more than its place in a grid."""
    if sum(map(bool, headings)) < 0.8 * len(headings) or len(set(headings)) < 2:
        return False
    stems = set(map(stem, headings))
    by_place = stems <= {"", "col", "column", "v", "x", "roll", "rolls", "row"} or all(
        len(text) == 1 for text in headings
    )
    return not by_place or len(headings) < 5 or all(map(COLOUR | RESULT, headings))


def _could_be_one_throw(lines: Lines, hints: Hints) -> bool:
    columns = [throw.columns[0] for throw in lines.throws]
    headings, lengths = [column.heading for column in columns], [column.filled for column in columns]
    spread = Spread.of_all([column.spread for column in columns])
    if (hints.usual_dice and spread.nearly_fits(hints.usual_dice)) or any(map(TESTED | TOTAL, headings)):
        return False
    alike = len(set(map(stem, headings))) == 1
    if alike and all(map(DIE, headings)):
        return len(columns) == 2 or not all(map(parse_dice, headings))
    if min(lengths) < 0.9 * max(lengths) - 1 or (spread.high > 6 and str(dice_for_totals(spread)) == "2d6"):
        return False
    small = spread.nearly_within(-1, 6)
    return (len(columns) == 2 and (small or alike)) or (alike and small and len(columns) <= MOST_DICE_UNSAID)


def _are_unlike(throws: list[Throw]) -> bool:
    """Whether some lines reach far higher than others, as no rolls of the same dice would."""
    highs = [np.quantile(throw.columns[-1].sample, 0.9) for throw in throws if len(throw.columns[-1].sample) >= 15]
    return len(highs) > 1 and max(highs) > 1.6 * min(highs) + 1


def _one_list(lines: Lines, throw: Throw, hints: Hints) -> Proposal:
    drafts, claims = _grouped(lines, [throw.draft])
    heading = throw.heading if len(throw.columns) == 1 else ""
    if not throw.faces and tokens(heading) and all(map(NOT_ROLLS, tokens(heading))):
        drafts = [replace(draft, doubt="their heading suggests something else") for draft in drafts]
    named = bool(throw.faces) or is_named_as_rolls(throw.columns[0])
    few = sum(draft.size for draft in drafts) < _FEWEST_SURE_ROLLS and not (named and lines.numbering)
    if few or not (named or throw.columns[0].looks_like_rolls or hints.keeps(throw.columns[0].cells)):
        drafts = [replace(draft, slight=True) for draft in drafts]
    if len(throw.face_columns) < 2 or throw.proved or hints.dice:
        return Proposal("A list of rolls", {"layout": "rolls"}, drafts, claims, support=_support(throw))
    return Proposal(f"One roll of {len(throw.faces)} dice each time", {"layout": "rolls"}, drafts, claims)


def _support(throw: Throw) -> int:
    """Faces that make their total are good evidence, but so are two tallies that make a third."""
    if not throw.proved:
        return 0
    spread = Spread(np.concatenate([face.whole[:500] for face in throw.faces]))
    headed = all(map(DIE, throw.draft.headings))
    return int(bool(sides_for_faces(spread))) + (headed or len(throw.faces[0]) > 20)


def _column_each(lines: Lines, hints: Hints) -> Proposal:
    throws = lines.throws
    headings = [throw.heading for throw in throws]
    names = (
        headings
        if len(set(headings)) == len(headings)
        else [throw.columns[0].upper or throw.heading for throw in throws]
    )
    people = are_people(names) or STUDENT(throws[0].columns[0].upper)
    doubts = odd_headings(headings, NAMES_A_RESULT, suggests_no_rolls)
    if len({TOTAL(heading) for heading in headings}) > 1 and not any(doubts) and not people:
        doubts = ["" if TOTAL(heading) else "a total stands beside them" for heading in headings]
    if _are_unlike(throws) and not any(doubts) and not all(map(parse_dice, headings)):
        doubts = ["", *["they are unlike the numbers beside them"] * (len(throws) - 1)]
    if not any(doubts) and any(name_columns([c for c in lines.rest if STUDENT(c.heading)])) and people:
        doubts = ["", *["each row already has a roll and a name"] * (len(throws) - 1)]
    drafts = []
    for throw, name, doubt in zip(throws, names, doubts, strict=True):
        still = (
            throw.columns[0].keeps_still
            and len(throw.columns[0].sample) >= 8
            and not (people and are_people([name]))
        )
        doubt = doubt or ("they do not vary as rolls do" if still else "")
        drafts.append(
            replace(throw.draft, layout="columns", label=name, student=name if people and name else None, doubt=doubt)
        )
    pooled = Spread.of_all([throw.columns[-1].spread for throw in throws])
    sure = any(
        throw.faces or is_named_as_rolls(throw.columns[0]) or throw.columns[0].looks_like_rolls
        for throw in throws
    )
    if (pooled.n < _FEWEST_SURE_ROLLS and not throws[0].faces) or not (sure or look_like_rolls(pooled)):
        drafts = [replace(draft, slight=True) for draft in drafts]
    return Proposal("Separate students or dice", {"layout": "columns"}, *_grouped(lines, drafts))


def _grouped(lines: Lines, drafts: list[Draft]) -> tuple[list[Draft], list[Claim]]:
    rolled = np.any([~np.isnan(series.values) for draft in drafts for series in draft.series], axis=0)
    groups, naming = find_groups(lines.rest, lines.numbering, drafts[0].results, rolled)
    numbers = lines.numbering.series.whole if lines.numbering and len(groups) == 1 else None
    if numbers is not None:
        newest_first = numbers[0] > numbers[-1] and share(np.diff(numbers[:100]) == -1) > 0.8
        drafts = [draft.take(slice(None, None, -1)) if newest_first else draft for draft in drafts]
        drafts = [replace(draft, numbered=(int(numbers.min()), int(numbers.max()))) for draft in drafts]
    if naming or len(groups) > 1:
        drafts = [group.naming(draft.take(group.rows)) for group in groups for draft in drafts]
    return drafts, [*(column.claimed_as(Role.TEXT) for column in naming), *lines.claims]


def _are_theory(throws: list[Throw]) -> bool:
    """Every throw written out once."""
    dice = range(min(len(throw.faces) for throw in throws))
    faces = [np.concatenate([throw.faces[die].whole[:1300] for throw in throws]) for die in dice]
    return len(set(map(len, faces))) == 1 and lists_every_throw(faces)


def _are_facts(lines: Lines, hints: Hints) -> bool:
    """`Wins 11, Craps 14, Points 75`: each number has words of its own, which name no student and no roll."""
    table, columns = lines.table, [throw.columns[0] for throw in lines.throws]
    first = table.columns.index(columns[0])
    if not first or len(table.body) > 60 or len(columns) > 3 or hints.layout or hints.keeps(table.body):
        return False
    column: Column = table.columns[first - 1]
    labels = column.cells[table.body.is_value.any(axis=1)].texts()
    if not column.holds_words or len(set(labels)) < len(labels) or column.cells.is_a(Kind.DATE).any():
        return False
    if (STUDENT | INDEX)(column.heading) or (len(labels) > 1 and len(set(map(stem, labels))) == 1):
        return False
    headed = bool(lines.throws[0].faces) or all((ROLL | DIE)(column.heading) for column in columns)
    short = all(len(tokens(label)) <= 3 for label in labels)
    return not headed and not (len(labels) >= 8 and short and columns[0].looks_like_rolls)
