"""Proofs that numbers sum up the cells that they cover."""

import numpy as np

from rollbook.ingest.spreadsheet.cells import Floats, Mask

SUMS_UP = "totals or averages"


def sums_up(value: float, covered: Floats) -> bool:
    """Whether the value is their sum, count, mean, median, mode, spread or an extreme, as rounded."""
    covered = covered[np.isfinite(covered)]
    if len(covered) < 2 or not np.isfinite(value):
        return False
    if value in (covered.sum(), len(covered), covered.min(), covered.max(), np.ptp(covered)):
        return True
    decimals = len(f"{value:.6f}".rstrip("0").partition(".")[2])
    if any(
        abs(value - worked) <= 0.51 * 10**-decimals for worked in (covered.mean(), covered.std(), covered.std(ddof=1))
    ):
        return True
    distinct, times = np.unique(covered, return_counts=True)
    return bool(value == np.median(covered) or value in distinct[times == times.max()])


def sums_up_each(line: Floats, covered: Floats) -> bool:
    """Whether each value is the same summary of the values in its row of `covered`."""
    written = np.isfinite(line) & (np.isfinite(covered).sum(axis=1) > 1)
    if np.count_nonzero(written) < max(1, 0.9 * np.count_nonzero(np.isfinite(line))):
        return False
    line, covered = line[written], np.where(np.isfinite(covered), covered, np.nan)[written]
    works = (np.nansum, np.nanmax, np.nanmin, np.nanmedian)
    if any((line == work(covered, axis=1)).mean() >= 0.9 for work in works):
        return True
    return bool(
        (line == np.isfinite(covered).sum(axis=1)).all() or (abs(line - np.nanmean(covered, axis=1)) <= 0.5).all()
    )


def subtotals(lines: Floats) -> Mask:
    """Which rows add up two or more neighbouring rows, above or below, that are no such totals themselves."""
    found = np.zeros(len(lines), bool)
    for order in (np.arange(len(lines)), np.arange(len(lines))[::-1]):
        running = np.zeros(lines.shape[1])
        passed = {running.tobytes(): 0}  # each running total, and how many rows with anything in them it took
        for row in order[~found[order] & lines[order].any(axis=1)]:
            start = passed.get((running - lines[row] + 0.0).tobytes())
            if start is not None and len(passed) - 1 - start >= 2:
                found[row] = True
            else:
                running = running + lines[row]
                passed[running.tobytes()] = len(passed)
    return found
