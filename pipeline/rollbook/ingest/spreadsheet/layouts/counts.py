"""Sort the lines beside a tally's outcomes into counts, and what is proved to be theory or worked out."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from rollbook.ingest.spreadsheet.audit.derived import FROM_COUNTS, follows_counts
from rollbook.ingest.spreadsheet.audit.draft import Hints
from rollbook.ingest.spreadsheet.audit.ledger import Claim, Role
from rollbook.ingest.spreadsheet.audit.numbering import counts_up
from rollbook.ingest.spreadsheet.audit.summaries import SUMS_UP, subtotals, sums_up_each
from rollbook.ingest.spreadsheet.audit.theory import THEORY, chances_for, is_theory
from rollbook.ingest.spreadsheet.cells import words
from rollbook.ingest.spreadsheet.cells.grid import Floats
from rollbook.ingest.spreadsheet.cells.series import Series, as_counts, as_thousands, is_whole, share
from rollbook.ingest.spreadsheet.cells.text import Kind, numbers_in
from rollbook.ingest.spreadsheet.cells.words import DERIVED, OBSERVED, are_people, says_count, says_student
from rollbook.ingest.spreadsheet.layouts.outcomes import Outcomes

_MOST_COMPARED = 12
_PERCENT = re.compile(r"([0-9]+(?:[.,][0-9]+)?) ?%")


@dataclass(frozen=True, eq=False)
class Line:
    series: Series
    column: int
    heading: str
    name: str  # its heading, or the one above where that tells more
    of_student: bool = False
    doubt: str = ""

    @cached_property
    def values(self) -> Floats:
        return np.nan_to_num(self.series.values, posinf=0)

    @cached_property
    def is_countable(self) -> bool:
        filled = self.series.values[~np.isnan(self.series.values)]
        return share(is_whole(filled) & (filled >= 0)) >= 0.65

    @property
    def says_count(self) -> bool:
        return (says_count(self.heading) or OBSERVED(self.heading)) and not (DERIVED | words.THEORY)(self.heading)

    @property
    def shares(self) -> Floats | None:
        """Its numbers or percentages, scaled to add up to 1, if they add up to about 1 or 100."""
        found = (_PERCENT.fullmatch(text) for text in self.series.cells[:200].texts())
        written = [float(match[1].replace(",", ".")) if match else 0 for match in found]
        values = np.array(written) if any(written) and len(written) == len(self.values) else self.values
        whole = next((whole for whole in (1, 100) if abs(values.sum() / whole - 1) < 0.04), None)
        return values / whole if whole else None

    def claimed_as(self, role: Role, reason: str = "") -> Claim:
        return Claim(role, self.series.cells, reason, self.heading)


@dataclass
class Counts:
    """`evidence` is whether a line of theory or of shares shows that this is a tally."""

    lines: list[Line] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    evidence: bool = False
    numbering: Line | None = None


def sort_counts(outcomes: Outcomes, hints: Hints) -> Counts:
    found, lines = Counts(), _lines(outcomes)
    totals = np.nan_to_num(outcomes.values, posinf=0)
    known = np.isfinite(outcomes.values)
    chances = chances_for(totals[known], [*filter(None, [hints.dice, hints.usual_dice])])
    theory, countable = [], []
    for line in lines:
        if hints.keeps(line.series.cells) and line.is_countable:
            countable.append(line)
        elif (line.values == totals).all() or (
            counts_up(line.values) and not line.says_count and (len(lines) < 6 or line is lines[0])
        ):
            found.claims.append(line.claimed_as(Role.INDEX))
            found.numbering = line
        elif is_theory(line.values[known], totals[known], chances) or _lists_the_ways(line, totals):
            theory.append(line)
        elif line.is_countable and line.values.any():
            countable.append(line)
    countable, theory = _with_perfect_counts(countable, theory, hints)
    found.claims += [line.claimed_as(Role.THEORY, THEORY) for line in theory]
    found.lines = _without_derived(
        countable, totals, [line.values for line in theory], chances if known.all() else [], found, hints
    )
    others = [line for line in lines if not line.is_countable and line not in theory]
    found.lines = found.lines or _from_other_numbers(others, hints)
    for line in others[:_MOST_COMPARED]:
        shares = line.shares
        if shares is not None and any(
            abs(shares - own.values / own.values.sum()).max() < 0.006 for own in found.lines[:_MOST_COMPARED]
        ):
            found.claims.append(line.claimed_as(Role.DERIVED, FROM_COUNTS))
            found.evidence = True
    level = [line.values.sum() for line in theory if np.ptp(line.values) == 0 and line.values.any()]
    found.evidence |= len(level) < len(theory) or any(abs(own - 1) < 0.03 for own in level)
    found.evidence |= outcomes.is_complete and any(
        abs(own - line.values.sum()) < len(totals) / 2 for own in level for line in found.lines[:3]
    )
    return found


def _lines(outcomes: Outcomes) -> list[Line]:
    cells, (headings, uppers) = outcomes.cells, outcomes.headings
    body, above = cells[outcomes.rows], cells[: outcomes.rows[0]]
    corner = above[:, outcomes.columns[0]].texts() if outcomes.columns and len(above) < 50 else []
    naming = [row for row, text in enumerate(corner) if says_student(text)]
    lettered = "".join(text for text in headings if len(text) == 1).upper().startswith("ABCDE")
    lines = []
    for column in np.flatnonzero(body.is_filled.any(axis=0)).tolist():
        if column in outcomes.columns:
            continue
        series, heading = as_counts(body[:, column]), headings[column]
        name = uppers[column] if uppers[column] and headings.count(heading) > 1 else heading
        if naming:
            name = heading = " ".join(above[naming, column].texts()).strip()
        name = f"{corner[-1]} {name}".strip() if name.isdecimal() and corner else name
        if share(series.cells.is_a(Kind.NUMBER)) > 0.5 and series.values[is_whole(series.values)].max(initial=0) >= 100:
            series = as_thousands(series)
        lines.append(Line(series, column, "" if lettered and len(heading) == 1 else heading, name, bool(naming)))
    return lines


def _with_perfect_counts(countable: list[Line], theory: list[Line], hints: Hints) -> tuple[list[Line], list[Line]]:
    """Counts that match theory exactly may have been made up by a student, and are still theirs."""
    perfect = [line for line in theory if line.is_countable and not words.NOT_ROLLS(line.heading)]
    if len(countable) > 3 or (len(countable) > 1 and are_people([line.name for line in countable])):
        kept = [replace(line, doubt="they match theory exactly") for line in perfect if line.name]
    else:
        kept = [line for line in perfect if not countable and (OBSERVED(line.heading) or hints.insist)][:1]
    columns = {line.column for line in kept}
    return sorted(countable + kept, key=lambda line: line.column), [
        line for line in theory if line.column not in columns
    ]


def _without_derived(
    lines: list[Line], totals: Floats, theory: list[Floats], chances: list[Floats], found: Counts, hints: Hints
) -> list[Line]:
    people = len(lines) > 1 and (lines[0].of_student or are_people([line.name for line in lines]))
    usual, times = Counter(line.values.sum() for line in lines).most_common(1)[0] if lines else (0, 0)
    # Among many short tallies one may follow from another by luck. Having the usual total shows what it is.
    sure = {line for line in lines if (times > 3 and line.values.sum() == usual) or hints.keeps(line.series.cells)}
    bases: list[Line] = []
    for line in sorted(
        lines,
        key=lambda own: (not own.says_count, DERIVED(own.heading), _is_marks(own), own.values.sum() in (100, 360)),
    ):
        rivals = [base for base in bases[:_MOST_COMPARED] if not (people and (base.values == line.values).all())]
        expected = [*theory[:3], *(own * base.values.sum() for own in chances[:1] for base in rivals[:1])]
        if line in sure or not any(follows_counts(line.values, base.values, totals, expected) for base in rivals):
            bases.append(line)
        else:
            found.claims.append(line.claimed_as(Role.DERIVED, FROM_COUNTS))
            found.evidence |= abs(line.values.sum() - 100) <= 3 and line.values.sum() != rivals[0].values.sum()
    bases.sort(key=lambda line: line.column)
    if len(bases) > 2:
        matrix = np.stack([line.values for line in bases])
        summing = subtotals(matrix)
        for at in range(len(bases) - 1, max(1, len(bases) - 4), -1):
            others = matrix[~summing & (np.arange(len(bases)) != at)]
            is_copy = (others == matrix[at]).all(axis=1).any()
            summing[at] |= (
                len(others) > 2
                and not is_copy
                and sums_up_each(matrix[at], others.T)
                and not _is_a_name(bases[at], others)
            )
        summing &= [line not in sure for line in bases]
        found.claims += [
            line.claimed_as(Role.SUMMARY, SUMS_UP) for line, sums in zip(bases, summing, strict=True) if sums
        ]
        bases = [line for line, sums in zip(bases, summing, strict=True) if not sums]
    return _without_repeats(bases)


def _is_a_name(line: Line, others: Floats) -> bool:
    """Six counts can be the others' mean by luck, so there it takes a word to suggest it."""
    return others.shape[1] <= 6 and not words.SUMMARY(line.heading)


def _lists_the_ways(line: Line, totals: Floats) -> bool:
    """Whether each cell has pairs of faces that make its total, as `(1,3) (2,2) (3,1)`."""
    if line.is_countable or len(totals) > 40:
        return False
    listed = [numbers_in(text) for text in line.series.cells.texts()]
    pairs = [[a + b for a, b in zip(own[::2], own[1::2], strict=False)] for own in listed]
    return (
        max(map(len, pairs)) > 1
        and share(np.array([set(own) == {total} for own, total in zip(pairs, totals, strict=True)])) > 0.8
    )


def _is_marks(line: Line) -> bool:
    return bool(line.series.cells.is_a(Kind.MARKS).any())


def _without_repeats(lines: list[Line]) -> list[Line]:
    """One game's tally may stand in each player's row. One pair of twins among others is more likely a copy."""
    twins: dict[bytes, list[Line]] = defaultdict(list)
    for line in lines:
        twins[line.values.tobytes()].append(line)
    if len(lines) > 2 and len(twins) * 2 <= len(lines):
        again = {line for same in twins.values() for line in same[1:]}
        return [replace(line, doubt="they repeat the line before") if line in again else line for line in lines]
    if 1 < len(lines) <= 3 and not lines[0].of_student:
        first = min(lines, key=_is_marks)
        near = [line for line in lines if line is not first and 0.7 <= share(line.values == first.values) < 1]
        return [
            replace(line, doubt="they nearly repeat the counts beside them") if line in near else line for line in lines
        ]
    return lines


def _from_other_numbers(lines: list[Line], hints: Hints) -> list[Line]:
    """With no plain counts: shares of a stated number of rolls, or thousands written with a dot."""
    for line in lines[:_MOST_COMPARED]:
        shares, thousands = line.shares, replace(line, series=as_thousands(line.series))
        if shares is None and thousands.is_countable:
            return [thousands]
        if (
            shares is not None
            and hints.stated_rolls
            and np.round(shares * hints.stated_rolls).sum() == hints.stated_rolls
        ):
            return [replace(line, series=Series(line.series.cells, np.round(shares * hints.stated_rolls)), heading="")]
    return []
