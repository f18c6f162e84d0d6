"""Sort the lines beside a tally's outcomes into counts, and what is proved to be theory or worked out."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from rollbook.ingest.spreadsheet.audit import Claim, Hints, Role
from rollbook.ingest.spreadsheet.audit.derived import FROM_COUNTS, follows_counts
from rollbook.ingest.spreadsheet.audit.numbering import counts_up
from rollbook.ingest.spreadsheet.audit.summaries import SUMS_UP, subtotals, sums_up_each
from rollbook.ingest.spreadsheet.audit.theory import THEORY, chances_for, is_theory, lists_the_ways
from rollbook.ingest.spreadsheet.cells import Floats, Kind, Series, headings, is_whole, share, words
from rollbook.ingest.spreadsheet.cells.series import as_counts, as_thousands
from rollbook.ingest.spreadsheet.layouts.tally.outcomes import Outcomes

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
    def n(self) -> float:
        return float(self.values.sum())

    @cached_property
    def is_countable(self) -> bool:
        filled = self.series.values[~np.isnan(self.series.values)]
        return share(is_whole(filled) & (filled >= 0)) >= 0.65

    @property
    def is_marks(self) -> bool:
        return bool(self.series.cells.is_a(Kind.MARKS).any())

    @property
    def is_fractions(self) -> bool:
        return share(self.series.cells.is_a(Kind.NUMBER)) < 0.5 and "/" in self.series.cells[0].text

    @property
    def says_count(self) -> bool:
        counted = headings.says_count(self.heading) or words.OBSERVED(self.heading)
        return counted and not (words.DERIVED(self.heading) or words.THEORY(self.heading))

    @cached_property
    def shares(self) -> Floats | None:
        """Its numbers or percentages, scaled to add up to 1, if they add up to about 1 or 100."""
        found = (_PERCENT.fullmatch(text) for text in self.series.cells[:200].texts())
        written = [float(match[1].replace(",", ".")) if match else 0 for match in found]
        values = np.array(written) if any(written) and len(written) == len(self.values) else self.values
        whole = next((whole for whole in (1, 100) if abs(values.sum() / whole - 1) < 0.04), None)
        return values / whole if whole else None


@dataclass
class Counts:
    """`evidence` is whether a line of theory or of shares shows that this is a tally."""

    lines: list[Line] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    evidence: bool = False
    numbering: Line | None = None

    def prove(self, lines: list[Line], role: Role, reason: str = "") -> None:
        self.claims += [Claim(role, line.series.cells, reason, line.heading) for line in lines]
        proved = set(lines)
        self.lines = [line for line in self.lines if line not in proved]


def sort_counts(outcomes: Outcomes, hints: Hints) -> Counts:
    lines, known = lines_of(outcomes), np.isfinite(outcomes.values)
    chances = chances_for(outcomes.listed, [*filter(None, [hints.dice, hints.usual_dice])])
    found = Counts([line for line in lines if line.is_countable and line.n])
    unkept = [line for line in lines if not (line.is_countable and hints.keeps(line.series.cells))]
    counting = [own for own in unkept[: 1 if len(lines) > 5 else None] if counts_up(own.values) and not own.says_count]
    counting += [line for line in unkept if (line.values == outcomes.values).all()]
    found.prove(counting, Role.INDEX)
    found.numbering = next(iter(counting), None)
    if hints.trials:
        stakes = [own for own in unkept if headings.other_experiment(own.heading) == "payouts" and own not in counting]
        found.prove([own for own in stakes if (np.diff(own.values) >= 0).all()], Role.OTHER, "payouts")
    theory = [own for own in unkept if own not in counting and _is_theory(own, outcomes, chances)]
    theory = _without_perfect_counts(found, theory, hints)
    found.prove(theory, Role.THEORY, THEORY)
    _prove_derived(found, outcomes, [line.values for line in theory[:3]], chances[:1] if known.all() else [], hints)
    others = [line for line in lines if not line.is_countable and line not in theory][:_MOST_COMPARED]
    found.lines = with_repeats_doubted(found.lines) or _from_other_numbers(others, hints)
    shares = [line for line in others if any(_gives_shares_of(line, own) for own in found.lines[:_MOST_COMPARED])]
    found.prove(shares, Role.DERIVED, FROM_COUNTS)
    # A level line may be anything, unless it adds up to 1 or to the number of rolls.
    wholes = [own.n for own in found.lines[:3] if outcomes.is_complete]
    for line in theory:
        adds_up = abs(line.n - 1) < 0.03 or any(abs(line.n - n) < len(known) / 2 for n in wholes)
        found.evidence |= adds_up or not line.n or bool(np.ptp(line.values))
    found.evidence |= bool(shares)
    return found


def lines_of(outcomes: Outcomes) -> list[Line]:
    cells, (texts, uppers) = outcomes.cells, outcomes.headings
    body, above, times = cells[outcomes.rows], cells[: outcomes.rows[0]], Counter(texts)
    corner = above[:, outcomes.columns[0]].texts() if outcomes.columns and len(above) < 50 else []
    naming = [row for row, text in enumerate(corner) if headings.says_student(text)]
    lettered = "".join(text for text in texts if len(text) == 1).upper().startswith("ABCDE")  # so E is not expected
    lines = []
    for column in sorted(set(np.flatnonzero(body.is_filled.any(axis=0)).tolist()) - set(outcomes.columns)):
        series, heading = as_counts(body[:, column]), texts[column]
        name = uppers[column] if uppers[column] and times[heading] > 1 else heading
        if naming:
            name = heading = " ".join(above[naming, column].texts()).strip()
        name = f"{corner[-1]} {name}".strip() if name.isdecimal() and corner else name
        if share(series.cells.is_a(Kind.NUMBER)) > 0.5 and series.whole.max(initial=0) >= 100:
            series = as_thousands(series)
        lines.append(Line(series, column, "" if lettered and len(heading) == 1 else heading, name, bool(naming)))
    return lines


def _is_theory(line: Line, outcomes: Outcomes, chances: list[Floats]) -> bool:
    if is_theory(line.values[np.isfinite(outcomes.values)], outcomes.listed, chances):
        return True
    return (
        not line.is_countable and len(line.values) <= 40 and lists_the_ways(line.series.cells.texts(), outcomes.values)
    )


def _without_perfect_counts(found: Counts, theory: list[Line], hints: Hints) -> list[Line]:
    """Counts that match theory exactly may have been made up by a student, and are still theirs."""
    perfect = [line for line in theory if line.is_countable and line.n and not words.NOT_ROLLS(line.heading)]
    names = [line.name for line in found.lines if line not in theory]
    if len(names) > 3 or (len(names) > 1 and headings.are_people(names)):
        kept = [line for line in perfect if line.name]
        found.lines = [replace(own, doubt="they match theory exactly") if own in kept else own for own in found.lines]
    else:
        kept = [line for line in perfect if not names and (words.OBSERVED(line.heading) or hints.insist)][:1]
    return [line for line in theory if line not in kept]


def _unlikeliness(line: Line) -> tuple[bool, ...]:
    return not line.says_count, words.DERIVED(line.heading), line.is_marks, line.n in (100, 360)


def _prove_derived(
    found: Counts, outcomes: Outcomes, theory: list[Floats], chances: list[Floats], hints: Hints
) -> None:
    if len(lines := found.lines) < 2:
        return
    people = lines[0].of_student or headings.are_people([line.name for line in lines])
    usual, times = Counter(line.n for line in lines).most_common(1)[0]
    # Among many short tallies one may follow from another by luck. Having the usual total shows what it is.
    sure = {line for line in lines if (times > 3 and line.n == usual) or hints.keeps(line.series.cells)}
    totals = np.nan_to_num(outcomes.values, posinf=0)
    bases: list[Line] = []
    derived: list[Line] = []
    for line in sorted(lines, key=_unlikeliness):
        rivals = [
            own
            for own in bases[:_MOST_COMPARED]
            if line not in sure and not (people and (own.values == line.values).all())
        ]
        expected = [*theory, *(own * base.n for own in chances for base in rivals[:1])]
        is_derived = any(follows_counts(line.values, base.values, totals, expected) for base in rivals)
        (derived if is_derived else bases).append(line)
    found.evidence |= any(abs(line.n - 100) <= 3 and line.n != bases[0].n for line in derived)
    found.prove(derived, Role.DERIVED, FROM_COUNTS)
    found.prove([line for line in _summaries(found.lines) if line not in sure], Role.SUMMARY, SUMS_UP)


def _summaries(lines: list[Line]) -> list[Line]:
    """Subtotals anywhere, and an average or extreme among the last lines."""
    matrix = np.stack([line.values for line in lines])
    summing = subtotals(matrix)
    for at in range(len(lines) - 1, max(1, len(lines) - 4), -1):
        others = matrix[~summing & (np.arange(len(lines)) != at)]
        # Six counts can be the others' mean by luck, so there it takes a word to suggest it.
        may_be_luck = matrix.shape[1] <= 6 and not words.SUMMARY(lines[at].heading)
        if len(others) > 2 and not may_be_luck and not (others == matrix[at]).all(axis=1).any():
            summing[at] |= sums_up_each(matrix[at], others.T)
    return [line for line, sums in zip(lines, summing, strict=True) if sums]


def with_repeats_doubted(lines: list[Line]) -> list[Line]:
    """One game's tally may stand in each player's row. One pair of twins among others is more likely a copy."""
    firsts = {line.values.tobytes(): line for line in reversed(lines)}
    again, why = set(), "they repeat the line before"
    if len(lines) > 2 and len(firsts) * 2 <= len(lines):
        again = set(lines) - set(firsts.values())
    elif len(lines) > 2 and all((low.values <= high.values).all() and low.n < high.n for low, high in pairwise(lines)):
        again, why = set(lines[:-1]), "each line may include the one before, as running totals do"
    elif 1 < len(lines) <= 3 and not lines[0].of_student:
        first, why = min(lines, key=lambda line: line.is_marks), "they nearly repeat the counts beside them"
        again = {line for line in lines if 0.7 <= share(line.values == first.values) < 1}
    return [replace(line, doubt=why) if line in again else line for line in lines]


def _gives_shares_of(line: Line, counts: Line) -> bool:
    return line.shares is not None and counts.n > 0 and bool(abs(line.shares - counts.values / counts.n).max() < 0.006)


def _from_other_numbers(lines: list[Line], hints: Hints) -> list[Line]:
    """With no plain counts: shares of a stated number of rolls, or thousands written with a dot."""
    for line in lines:
        if line.shares is None:
            if (thousands := replace(line, series=as_thousands(line.series))).is_countable:
                return [thousands]
        elif hints.stated_rolls and (counts := np.round(line.shares * hints.stated_rolls)).sum() == hints.stated_rolls:
            return [replace(line, series=Series(line.series.cells, counts), heading="")]
    return []
