"""Proofs that a line of numbers follows from the rolls or counts beside it. Each gives its reason, or None."""

from collections.abc import Iterator, Sequence

import numpy as np

from rollbook.ingest.spreadsheet.cells import Floats, Mask, share

_FEWEST_ROWS = 4
_FEWEST_REPEATS = 8  # of a roll with the same value beside it
_POINTS = (4, 5, 6, 8, 9, 10)
WORKED_OUT = "worked out from the rolls"
FROM_COUNTS = "worked out from the counts"


def follows_rolls(line: Floats, totals: Floats, faces: Sequence[Floats] = ()) -> str | None:
    rolled = np.isfinite(totals)
    if np.count_nonzero(np.isfinite(line) & rolled) < max(_FEWEST_ROWS, 0.9 * np.count_nonzero(np.isfinite(line))):
        return None
    line, totals, faces = line[rolled], totals[rolled], [face[rolled] for face in faces]
    written = np.isfinite(line)
    if _is_the_point(line, totals):
        return "the point"
    if any(_agree(line[written], worked[written]) for worked in _workings(line, totals, faces)):
        return WORKED_OUT
    if _has_a_modifier(line[written], totals[written]):
        return "the rolls with a modifier"
    keys = [totals, *faces[:6], *([faces[0] * 1009 + faces[1]] if len(faces) == 2 else [])]
    return WORKED_OUT if any(determines(key[written], line[written]) for key in keys) else None


def determines(keys: Floats, values: Floats) -> bool:
    """Whether equal keys have equal values beside them, too often for luck."""
    known = np.isfinite(keys)
    (distinct, key), (_, value, times) = (
        np.unique(keys[known], return_inverse=True),
        np.unique(values[known], return_inverse=True, return_counts=True),
    )
    if (repeats := len(key) - len(distinct)) < _FEWEST_REPEATS:
        return False
    pairs, together = np.unique(key * len(times) + value, return_counts=True)
    usual = np.zeros(len(distinct), np.int64)  # how often each key has its commonest value
    np.maximum.at(usual, pairs // len(times), together)
    luck = float(((times / len(key)) ** 2).sum())
    return bool((usual - 1).sum() / repeats >= 1 - (1 - luck) / 20 and luck**repeats < 1e-3)


def _has_a_modifier(line: Floats, totals: Floats) -> bool:
    """It keeps close to the rolls, and passes their highest."""
    extra = line - totals
    return (
        len(line) >= 12
        and extra.std() <= 0.5 * totals.std()
        and share(extra == 0) < 0.5
        and bool(line.max() > totals.max())
    )


def _agree(line: Floats, worked: Floats) -> bool:
    """As rounded, and but for a slip in twenty."""
    return bool(np.ptp(line)) and share(np.abs(line - worked) <= 0.5) >= 0.95


def _workings(line: Floats, totals: Floats, faces: Sequence[Floats]) -> Iterator[Floats]:
    before = np.concatenate([[0], np.nan_to_num(line[:-1], posinf=0)])
    yield totals
    yield np.where(line == 0, 0, totals)  # a score, on a hit
    yield np.where(line == totals, totals, before + totals)  # a running total, which may start again
    yield np.concatenate([line[:1], totals[:-1]])
    yield np.sort(totals)
    yield np.sort(totals)[::-1]
    if len(line) >= 10:
        yield np.cumsum(totals) / np.arange(1, len(totals) + 1)
    if len(faces) > 1:
        stacked = np.nan_to_num(np.stack(faces), posinf=0)
        yield from (work(stacked, axis=0) for work in (np.sum, np.prod, np.max, np.min, np.ptp, np.mean))
        yield stacked[0] - stacked[1]
        yield stacked.sum(axis=0) - stacked.min(axis=0)


def _is_the_point(line: Floats, totals: Floats) -> bool:
    """Each point was just rolled, or stays from the row above."""
    is_set = np.isfinite(line) & (line != 0)
    carried = np.roll(line, 1) == line
    explained: Mask = np.isin(line, _POINTS) & (carried | (line == totals) | (line == np.roll(totals, 1)))
    return int(np.count_nonzero(is_set)) >= _FEWEST_ROWS and share(explained[is_set]) >= 0.95


def follows_counts(line: Floats, counts: Floats, outcomes: Floats, expected: Sequence[Floats]) -> str | None:
    """`expected` has each line of theory that the counts may have been compared with."""
    n, total = counts.sum(), line.sum()
    if not n or np.ptp(line) == 0:
        return None
    exact = [
        counts * max(1, round(total / n)),
        np.cumsum(counts),
        np.cumsum(counts[::-1])[::-1],
        counts * outcomes,
        counts * outcomes**2,
        n - counts,
        *(1 + np.count_nonzero(beats(counts[None], counts[:, None]), axis=1) for beats in (np.greater, np.less)),
    ]
    rounded = [part * whole / n for whole in (100, 360) for part in (counts, np.cumsum(counts))]
    for theory in expected:
        rounded += [counts - theory, theory - counts, np.abs(counts - theory), (counts - theory) ** 2]
    found = any((line == worked).all() for worked in exact) or any((abs(line - own) <= 0.51).all() for own in rounded)
    return FROM_COUNTS if found else None
