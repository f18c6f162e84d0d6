"""Find columns that together are one throw of several dice: its faces, and its total if that is written."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.cells.grid import Floats
from rollbook.ingest.spreadsheet.cells.text import Kind
from rollbook.ingest.spreadsheet.series import Series, as_faces, faces_per_cell, is_whole, share
from rollbook.ingest.spreadsheet.table import Column
from rollbook.ingest.spreadsheet.words import DERIVED, DIE, RESULT, TOTAL, names_one_throw, stem

_SAMPLE = 200
_MOST_SEARCHED = 110  # columns; a hundred dice and their total fit
LONGEST_THROW_IN_A_CELL = 6


@dataclass(frozen=True)
class Throw:
    columns: tuple[Column, ...]  # a column for each die, or one that holds them all
    faces: tuple[Series, ...]
    total: Column | None = None
    rule: str = ""

    @classmethod
    def of(cls, columns: tuple[Column, ...], total: Column | None = None, rule: str = "") -> "Throw":
        return cls(columns, tuple(column.series for column in columns), total, rule)

    @property
    def used(self) -> list[Column]:
        return [*self.columns, *([self.total] if self.total else [])]


def throws_by_arithmetic(columns: list[Column], dice: Dice | None) -> list[Throw]:
    """Columns whose values make another column's, in most rows."""
    throws = []
    while len(columns) >= 3 and (throw := _best_throw(columns[:_MOST_SEARCHED], dice)):
        throws.append(throw)
        columns = [column for column in columns if column not in throw.used]
    return sorted(throws, key=lambda throw: int(throw.columns[0].cells.at[0]))


def throw_by_headings(columns: list[Column], dice: Dice | None) -> Throw | None:
    """`Die 1`, `Die 2` and perhaps `Total`, even if some are empty or the total is often wrong."""
    named = [column for column in columns if DIE(_full(column)) and not (TOTAL | DERIVED)(column.heading)]
    named = [column for column in named if column.cells.is_value.sum() * 2 >= column.filled]
    faces = max(
        ([other for other in named if stem(_full(other)) == stem(_full(one))] for one in named), key=len, default=[]
    )
    totals = [
        column for column in columns if TOTAL(column.heading) and not DERIVED(column.heading) and len(column.whole)
    ]
    total = totals[0] if totals else None
    if dice and len(faces) == 1 == dice.count and not dice.is_plain_sum:
        return Throw.of((faces[0],), total)
    if len(faces) == 1 and total and (dice.count == 1 if dice else _agreement([faces[0].series], total, _sum) > 0.5):
        return Throw.of((faces[0],), total)
    if len(faces) < 2 or not names_one_throw([_full(column) for column in faces]):
        return None
    if len({_full(column) for column in faces}) < len(faces) and not total:
        return None
    return Throw.of(tuple(faces), total)


def throw_in_one_cell(columns: list[Column], totals: list[Column], dice: Dice | None) -> Throw | None:
    for column in columns:
        if not _holds_throws(column, dice):
            continue
        faces = as_faces(column.cells)
        values = np.concatenate([face.whole[:_SAMPLE] for face in faces])
        total = next(
            (
                other
                for other in totals
                if other is not column and _agreement(list(faces), other, _rule_of(dice, len(faces))) > 0.6
            ),
            None,
        )
        plausible = share((values >= 1) & (values <= (max(map(max, dice.faces)) if dice else 6))) >= 0.9
        others = [other for other in totals if other is not column]
        if total or (plausible and not DERIVED(column.heading)) or (not others and share(values <= 20) == 1):
            total = total or next((other for other in others if TOTAL(other.heading)), None)
            if total or not others or DIE(column.heading) or not any(RESULT(other.heading) for other in others):
                return Throw((column,), faces, total)
    return None


def _holds_throws(column: Column, dice: Dice | None) -> bool:
    cells = column.cells[: _SAMPLE * 10]
    cells = cells[cells.is_filled][:_SAMPLE]
    if share(cells.is_a(Kind.SEVERAL) | cells.is_a(Kind.DATED_PAIR)) >= 0.7:
        return bool(np.median(faces_per_cell(cells[:20])) <= max(LONGEST_THROW_IN_A_CELL, dice.count if dice else 0))
    numbers = cells.numbers
    digits = np.stack([numbers // 10, numbers % 10])
    two_digits = len(numbers) >= 10 and share(((digits >= 1) & (digits <= 6)).all(axis=0) & is_whole(numbers)) == 1
    return two_digits and bool(np.ptp(numbers) >= 30) and (dice is None or dice.count == 2)


def _full(column: Column) -> str:
    return column.heading if DIE(column.heading) or not column.heading else f"{column.upper} {column.heading}"


def _best_throw(columns: list[Column], dice: Dice | None) -> Throw | None:
    rows = np.flatnonzero(np.any([column.cells.is_value[: _SAMPLE * 50] for column in columns], axis=0))[:_SAMPLE]
    values = np.stack([column.series.values[rows] for column in columns], axis=1)
    values[~is_whole(values)] = np.nan
    for exact in (True, False):  # a plain sum beats any other rule
        best, found = 0.0, None
        for faces, total in _candidates(len(columns)):
            known = values[:, [*faces, total]]
            known = known[~np.isnan(known).any(axis=1)]
            # With few rows and many columns to choose from, some will add up by luck.
            convincing = len(columns) - len(faces) <= 3 or len(known) >= 12 or DIE(columns[faces[0]].heading)
            for rule, score in _rules(known, dice, exact=exact) if convincing else []:
                if score > best:
                    best, found = score, Throw.of(tuple(columns[face] for face in faces), columns[total], rule)
        if found:
            return found
    return None


def _candidates(count: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """Faces side by side with the total next to them; in a narrow table, anywhere."""
    runs = [tuple(range(left, right + 1)) for left, right in combinations(range(count), 2)]
    if count <= 8:
        runs += [pair for pair in combinations(range(count), 2) if pair not in runs]
        yield from ((faces, total) for faces in runs for total in range(count) if total not in faces)
        return
    for faces in runs:
        if len(faces) <= 5 or len(faces) >= count - 3:
            yield from ((faces, total) for total in (faces[-1] + 1, faces[0] - 1) if 0 <= total < count)


def _rules(known: Floats, dice: Dice | None, *, exact: bool) -> Iterator[tuple[str, float]]:
    """The rules that explain the last column, each with a score."""
    faces, totals, count = known[:, :-1], known[:, -1], known.shape[1] - 1
    if not len(known) or (len(known) > 10 and (np.ptp(faces, axis=0) == 0).any() and dice is None):
        return
    if exact:
        agree = share(_rule_of(dice, count)(faces) == totals)
        if agree >= (0.6 if len(known) >= 10 else 0.75):
            yield "", agree + count / 100
    elif len(known) >= 10:
        rising, extra = np.sort(faces, axis=1), float(np.median(totals - _sum(faces)))
        results = {f"{extra:+.0f}": _sum(faces) + extra} if extra else {}
        for kept in range(1, min(count, 6)):
            results |= {f"kh{kept}": _sum(rising[:, -kept:]), f"kl{kept}": _sum(rising[:, :kept])}
        for rule, result in results.items():
            copied = any(share(face == totals) > 0.9 for face in faces.T)
            if (agree := share(result == totals)) >= 0.9 and not copied:
                # A column for the die that was dropped is neither the result nor one more die.
                yield rule, agree + result.mean() / 1e4 - count / 1e7


def _sum(faces: Floats) -> Floats:
    return np.asarray(faces.sum(axis=1))


def _rule_of(dice: Dice | None, count: int) -> Callable[[Floats], Floats]:
    if dice is None or dice.count != count:
        return _sum
    return lambda faces: dice.totals_of(faces.astype(np.int64)).astype(np.float64)


def _agreement(faces: list[Series], total: Column, rule: Callable[[Floats], Floats]) -> float:
    known = np.stack([series.values[:_SAMPLE] for series in [*faces, total.series]], axis=1)
    known = known[is_whole(known).all(axis=1)]
    return share(rule(known[:, :-1]) == known[:, -1])
