"""A tally: each outcome once, with how often it came up. It may run down or across, in any order."""

import re
from dataclasses import dataclass, replace

import numpy as np

from rollbook.errors import Choice, ChoiceNeededError
from rollbook.ingest.spreadsheet.cells.grid import Cells, Floats, span
from rollbook.ingest.spreadsheet.cells.text import Kind, numbers_in
from rollbook.ingest.spreadsheet.draft import Draft, Hints
from rollbook.ingest.spreadsheet.layouts.tally_counts import observed_counts
from rollbook.ingest.spreadsheet.layouts.tally_evidence import Evidence, weigh
from rollbook.ingest.spreadsheet.layouts.tally_line import Counts
from rollbook.ingest.spreadsheet.series import UNREADABLE, Series, as_counts, as_numbers, is_whole
from rollbook.ingest.spreadsheet.table import titles_of
from rollbook.ingest.spreadsheet.words import (
    COUNT,
    DIE,
    EXTREME,
    GROUP,
    NUMBER_NAMES,
    OBSERVED,
    RESULT,
    STUDENT,
    SUMMARY,
    THEORY,
    are_people,
    says_count,
    tokens,
    without_letters,
)

_LONGEST = 2600  # outcomes, or students
_FIRST_COLUMNS = 6  # in which the outcomes are looked for
_BY_NAME = {name + end: number for number, name in enumerate(NUMBER_NAMES, 1) for end in ("", "s", "es")}
OPEN_BIN = re.compile(
    r"[<>≤≥]|[0-9] ?\+|[0-9] ?(?:-|–|to|or|,|&|and) ?[0-9]|\b(?:more|less|fewer|over|under|above|below|least|most|up|"
    r"higher|lower|greater|other|mehr|plus|m[aá]s)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Candidate:
    """One line of a block taken as the outcomes, with the lines beside it."""

    outcomes: Series
    heading: str
    lines: list[Counts]
    foot: Cells  # the rows that are not outcomes, such as the total
    evidence: Evidence


def recognise(block: Cells, hints: Hints) -> list[Draft] | None:
    """None if the block is not a tally, and no drafts if it is one that is blank or holds only theory."""
    if max(block.at.shape) > _LONGEST:
        return None
    found = [
        candidate
        for cells in (block, block.transposed)
        for column in range(min(_FIRST_COLUMNS, cells.width))
        if (candidate := _candidate(cells, column, hints))
    ]
    best = max(found, key=_rank, default=None)
    if best is None or best.evidence < _needed(hints):
        return None
    chosen, left_out, warnings = observed_counts(best.outcomes.values, best.lines, hints)
    if not chosen and (best.evidence < Evidence.LIKELY or any(line.is_throws for line in best.lines)):
        return None
    titles = titles_of(block[: block.first_row_of_values])
    doubt = _doubt(block, len(chosen)) if best.evidence == Evidence.OPEN and hints.layout != "tally" else None
    draft = Draft("tally", best.outcomes, ordered=False, headings=(best.heading,), titles=titles, doubt=doubt)
    draft = replace(draft, numbered=(int(best.outcomes.whole.min()), int(best.outcomes.whole.max())))
    people = len(chosen) > 1 and are_people([line.heading for line in chosen])
    return [
        replace(
            draft,
            counts=line.series,
            label=(line.heading or line.letter or line.place) if len(chosen) > 1 or line.of_student else "",
            student=(line.heading or line.letter) if people or line.of_student else None,
            left_out=left_out,
            warnings=warnings + _check_total(line, best.foot),
        )
        for line in chosen
    ]


def _rank(candidate: _Candidate) -> tuple[Evidence, int, bool, bool]:
    """Among equals, outcomes have no gaps, unlike `x times f`, and start above 1, unlike a numbering."""
    outcomes = candidate.outcomes.whole
    gapless = bool(np.ptp(outcomes) < 2 * len(outcomes))
    return candidate.evidence, len(candidate.outcomes), gapless, bool(outcomes.min() > 1)


def _needed(hints: Hints) -> Evidence:
    if hints.layout == "tally":
        return Evidence.POSSIBLE if hints.insist else Evidence.OPEN
    if hints.layout:  # a plain tally beside the rolls is still a tally
        return Evidence.NEVER_ENOUGH if hints.insist else Evidence.CERTAIN
    return Evidence.OPEN


def _doubt(block: Cells, lines: int) -> ChoiceNeededError:
    return ChoiceNeededError(
        f"The first numbers in {span([block])} may be outcomes, or may only number the rolls.",
        [
            Choice("A tally of how often each came up", {"layout": "tally"}),
            Choice("A numbered list of rolls", {"layout": "rolls" if lines == 1 else "columns"}),
        ],
    )


def _candidate(cells: Cells, column: int, hints: Hints) -> _Candidate | None:
    values, wording = _outcomes(cells[:, column])
    known = np.flatnonzero(is_whole(values))
    if len(known) < 2 or len(np.unique(values[known])) < 0.85 * len(known):
        return None
    top = int(known[0])
    if top and _starts_with_a_bad_outcome(cells, top - 1, column):
        top -= 1
    header, body, values = cells[:top], cells[top:], values[top:]
    is_outcome = is_whole(values) | np.array([_is_bad_outcome(body, row, column) for row in range(len(body))])
    values[is_outcome & np.isnan(values)] = np.where(
        body[is_outcome & np.isnan(values), column].is_filled, UNREADABLE, np.nan
    )
    headings, of_students = _headings(header, column)
    headings, letters = without_letters(headings)
    counts_first = column > 0 and _follows_its_counts(body[is_outcome], column)
    lines = [
        Counts(as_counts(body[is_outcome, other]), headings[other], other, of_students, letters[other])
        for other in range(cells.width)
        if other > column or (other < column and (counts_first or _heads_counts(headings[other])))
    ]
    outcomes, heading = Series(body[is_outcome, column], values[is_outcome]), f"{headings[column]} {wording}".strip()
    if not lines or header[:, column].is_value.any():
        return None
    if not counts_first and _follows_rolls(body[is_outcome, :column], headings):
        return None
    if not of_students and _is_a_row_of_rolls(body[is_outcome], column, lines):
        return None
    return _Candidate(
        outcomes, heading, lines, body[~is_outcome], weigh(outcomes.whole, heading, wording, lines, hints)
    )


def _starts_with_a_bad_outcome(cells: Cells, row: int, column: int) -> bool:
    """An open bin or a slip in the first row would otherwise pass for a heading, and its count be lost."""
    text, counted = cells[row, column].text if cells.is_filled[row, column] else "", cells[row].is_a(Kind.NUMBER)
    if OPEN_BIN.search(text) and numbers_in(text):
        return True
    if not row or not counted.any() or SUMMARY(text) or len(set(cells[row - 1, counted].texts())) < counted.sum():
        return False
    headed = cells.is_word[row - 1, counted].all() and cells.is_word[row - 1, column]
    return bool(headed and (cells[row, counted].numbers <= 2 * np.fmax.reduce(cells[row + 1 :, counted].numbers)).all())


def _is_a_row_of_rolls(body: Cells, column: int, lines: list[Counts]) -> bool:
    """The first row of a long list may hold different numbers by luck, and a table of sums does by design."""
    if len(lines) > 2 and all((np.diff(line.values) == 1).all() for line in lines):
        return True
    under_headings = column > 0 and bool(body.is_word[:, column - 1].all())
    named = sum(bool(line.heading) for line in lines) * 2 > len(lines)
    return len(lines) > len(body) and (under_headings or (len(lines) > 3 * len(body) and not named))


def _heads_counts(heading: str) -> bool:
    return says_count(heading) or (OBSERVED | THEORY)(heading)


def _follows_its_counts(body: Cells, column: int) -> bool:
    """A second and last column of numbers that runs through the totals of common dice."""
    holding = np.flatnonzero(body.is_value.any(axis=0))
    common = body[:, column].numbers.tolist() in ([*range(2, 13)], [*range(1, 7)])
    return common and len(holding) == 2 and holding[1] == column


def _follows_rolls(before: Cells, headings: list[str]) -> bool:
    """Outcomes come first, or after a numbering or their counts. Different numbers further along are luck."""
    for column in range(before.width):
        numbers = before[:, column].numbers
        numbers = numbers[~np.isnan(numbers)]
        numbering = len(numbers) > 3 and numbers[0] <= 1 and (np.diff(numbers) == 1).all()
        if len(numbers) > len(before) / 2 and np.ptp(numbers) and not numbering and not _heads_counts(headings[column]):
            return True
    return False


def _outcomes(line: Cells) -> tuple[Floats, str]:
    """Numbers, or words that differ only in a number, as `Sum of 2` and `Sum of 3` do; and those words."""
    if line.is_a(Kind.NUMBER).sum() >= 2:
        values = as_numbers(line).values
        values[values == UNREADABLE] = np.nan
        return values, ""
    values, wordings = np.full(len(line), np.nan), {}
    for place in np.flatnonzero(line.is_word & ~line.is_a(Kind.DATE)).tolist():
        words = tokens(line[place].text)
        numbers = [word for word in words if word.isdigit()] or [word for word in words if word in _BY_NAME]
        if len(numbers) == 1 and not OPEN_BIN.search(line[place].text):
            values[place] = _BY_NAME.get(numbers[0]) or int(numbers[0])
            wordings[place] = " ".join(word for word in words if word != numbers[0]) or "face"
    usual = max(wordings.values(), key=list(wordings.values()).count, default="")
    values[[place for place, wording in wordings.items() if wording != usual]] = np.nan
    if np.isfinite(values).sum() < 4 or usual == "th" or (DIE(usual) and not (RESULT | COUNT)(usual)):
        values[:] = np.nan
    return values, "face" if usual == "s" else usual


def _is_bad_outcome(body: Cells, row: int, column: int) -> bool:
    """A row with a count, whose outcome is no number and which is not a total or an average."""
    cell, beside = body[row, column], body[row, column + 1 :]
    if cell.is_a(Kind.NUMBER) and is_whole(cell.numbers):
        return True
    label = " ".join(body[row, np.flatnonzero(body[row, : column + 1].is_filled)].texts())
    if not beside.is_value.any() or (beside.numbers[beside.is_value][0] == 0) or (SUMMARY | EXTREME)(label):
        return False
    if OPEN_BIN.search(cell.text) or cell.is_value:
        return True
    first = column + 1 + int(beside.is_value.argmax())
    above = body[:row, first].numbers[::-1]
    count = beside.numbers[beside.is_value][0]
    is_subtotal = count in np.nancumsum(above)[1:] or count == np.nansum(above[body.is_value[:row, column][::-1]])
    among_outcomes = body.is_value[row:, column].any() or (bool(cell.is_filled) and cell.text.lower() in _BY_NAME)
    return bool(count % 1 == 0 and among_outcomes and not is_subtotal)


def _headings(header: Cells, column: int) -> tuple[list[str], bool]:
    """Each line's heading, and whether the headings are said to be students."""
    rows = [header[row].texts() for row in range(max(0, len(header) - 6), len(header))]
    for row in rows:
        if STUDENT(row[column]) and len(tokens(row[column])) <= 4 and any(row[column + 1 :]):
            return ["" if place == column else text for place, text in enumerate(row)], True
        if GROUP(row[column]) and row[column + 1 : column + 3] == ["1", "2"]:
            named = [f"{row[column]} {text}" if text.isdigit() else text for text in row]
            return ["" if place == column else text for place, text in enumerate(named)], True
    rows = [row for row in rows[-2:] if row is rows[-1] or sum(map(bool, row)) > 1]
    return [" ".join(filter(None, texts)) for texts in zip(*rows, strict=True)] or [""] * header.width, False


def _check_total(line: Counts, foot: Cells) -> tuple[str, ...]:
    counted = line.series.whole.sum()
    for row in reversed(range(len(foot))):
        stated, words = foot[row, line.position], tokens(" ".join(foot[row][foot[row].is_word].texts()))
        if words in (("total",), ("totals",), ("sum",)) and stated.is_a(Kind.NUMBER):
            if stated.numbers == counted:
                break
            return (f"The counts add up to {counted:,.0f}, but {stated.address} says {stated.text}.",)
    return ()
