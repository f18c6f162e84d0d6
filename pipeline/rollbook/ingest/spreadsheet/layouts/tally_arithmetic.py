"""Lines of a tally that were worked out from its other lines, whatever their headings."""

import numpy as np

from rollbook.ingest.spreadsheet.cells.grid import Floats
from rollbook.ingest.spreadsheet.layouts.tally_line import Counts
from rollbook.ingest.spreadsheet.words import OUTCOME, TOTAL, are_people

_MOST_COMPARED = 12  # among more lines than this, some would match by luck
_MOST_SUBTOTALLED = 200


def not_worked_out(outcomes: Floats, lines: list[Counts], theory: list[Counts]) -> list[Counts]:
    whole = [line for line in lines if not OUTCOME(line.heading)]
    parts = [line.values for line in lines if line not in whole]
    if len(whole) == 1 and len(parts) > 1 and (whole[0].values == np.sum(parts, axis=0)).all():
        return whole  # games, of which some were won and the rest lost
    lines = _without_subtotals([line for line in lines if not _sums_up(line, lines)])
    while len(lines) > 3 and _is_extreme(lines[-1], lines[:-1]):
        lines = lines[:-1]
    if len(lines) > _MOST_COMPARED:
        return lines
    return [line for line in lines if line.of_student or not _follows_from(outcomes, line, lines, theory)]


def _sums_up(line: Counts, lines: list[Counts]) -> bool:
    others = [other for other in lines if other is not line]
    if len(others) < 2:
        return False
    is_the_total = TOTAL(line.heading) and not any(TOTAL(other.heading) for other in others)
    return is_the_total or bool((line.values == np.sum([other.values for other in others], axis=0)).all())


def _without_subtotals(lines: list[Counts]) -> list[Counts]:
    """Leave out each line that is the sum of those just before it, as a class's is among several classes."""
    if not 3 < len(lines) <= _MOST_SUBTOTALLED:
        return lines
    kept: list[Counts] = []
    for line in lines:
        sums = np.cumsum([other.values for other in kept[::-1]], axis=0)[1:]
        if not (len(sums) and np.count_nonzero(line.values) > 4 and (sums == line.values).all(axis=1).any()):
            kept.append(line)
    return kept


def _is_extreme(line: Counts, before: list[Counts]) -> bool:
    """The highest or the lowest count of each outcome, unless it is only a copy of one line."""
    values = np.array([other.values for other in before])
    extreme = any((line.values == ends).all() for ends in (values.max(axis=0), values.min(axis=0)))
    return extreme and not (values == line.values).all(axis=1).any()


def _follows_from(outcomes: Floats, line: Counts, lines: list[Counts], theory: list[Counts]) -> bool:
    """A running total, a percentage, outcome times count, a distance from theory or a copy."""
    values = line.values
    for other in (other for other in lines if other is not line):
        counts, comes_after = other.values, other.position < line.position
        if (values == counts).all():
            two_students = are_people([line.heading, other.heading]) and line.is_marks == other.is_marks
            if comes_after and not two_students:
                return True
        elif (
            (values == np.cumsum(counts)).all()
            or any((values == np.nan_to_num(outcomes, posinf=0) ** power * counts).all() for power in (1, 2))
            or (np.ptp(values) == 0 and values[0] == counts.sum())  # out of how many
            or (comes_after and (_is_share_of(values, counts) or _is_tied_to(values, counts)))
            or (comes_after and any(_is_distance(line, counts, expected) for expected in theory[:_MOST_COMPARED]))
        ):
            return True
    return False


def _is_share_of(values: Floats, counts: Floats) -> bool:
    """Percentages, or the angles of a pie chart."""
    return any((np.abs(values - whole * counts / counts.sum()) <= 0.51).all() for whole in (100, 360))


def _is_tied_to(values: Floats, counts: Floats) -> bool:
    """The counts scaled up, the rolls that missed, or each outcome's rank."""
    if len(np.unique(counts)) < 4 or not np.ptp(values):
        return False
    order = np.argsort(counts)
    reversed_order = np.array_equal(np.sign(np.diff(values[order])), -np.sign(np.diff(counts[order])))
    scaled = np.array_equal(values * counts.sum(), counts * values.sum())
    return scaled or (reversed_order and (len(counts) > 8 or bool((values + counts == counts.sum()).all())))


def _is_distance(line: Counts, counts: Floats, expected: Counts) -> bool:
    distance = np.abs(counts - expected.values)
    near = any(np.abs(line.values - distance**power).max() <= 0.5 for power in (1, 2))
    return near and expected.position < line.position and expected.values.sum() > 1.5  # not probabilities
