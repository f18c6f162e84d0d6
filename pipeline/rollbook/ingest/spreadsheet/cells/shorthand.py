"""Cells that mean something only in a lab: `Horse 7`, `3,4`, `7/10`, `3 x 4 = 12`, and 1 or 0 for a win or a head."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.cells.grid import Grid, Ints, Mask
from rollbook.ingest.spreadsheet.cells.headings import counts_something
from rollbook.ingest.spreadsheet.cells.outcomes import all_names, name_in
from rollbook.ingest.spreadsheet.cells.text import Kind

_HORSE = re.compile(r"(?i)(?:horse|pferd|cheval|caballo) ?(?:#|no\.?)? ?([0-9]{1,3})(?: w[io]ns?)?")
_DECIMAL_COMMA = re.compile(r"[0-9]{1,3},[0-9]+")
_OUT_OF = re.compile(r"([0-9]{1,3}) ?(?:/|out of) ?([0-9]{1,3})")
_BOTH_SIDES = re.compile(r"(?i)([0-9]{1,3}) ?h(?:eads?)?[ ,/]*([0-9]{1,3}) ?t(?:ails?)?")
_WORKED = re.compile(r"([0-9]{1,3}) ?(?:[xX×*]|[-–−](?=.*=)) ?([0-9]{1,3})(?: ?= ?([0-9]{1,4}))?")
_KEY = re.compile(r"\b([01]) ?(?:=|for|is) ?([^\W\d]+)|([^\W\d]+) ?= ?([01])\b")
DICE_AT_START = r"(?:(?:starting|initial|total) )?(?:(?:number|no\.) of )?(?:dice|number)(?: at (?:the )?start| used)?"
_SIZES = re.compile(r"(?i)(?:n|sample size|(?:number|no\.) of dice|dice(?: in (?:each )?sample)?) ?:?")
_TOP_ROWS = 12
_MOST_TEXTS = 20_000
_FEWEST_DIGITS = 5


def spelled_out(grid: Grid, trials: Sequence[Dice]) -> Grid:
    grid = replace(
        grid, kinds=grid.kinds.copy(), numbers=grid.numbers.copy(), text_ids=grid.text_ids.copy(), texts=[*grid.texts]
    )
    numbers, pairs = np.full(len(grid.texts), np.nan), []
    for at, text in enumerate(grid.texts[:_MOST_TEXTS]):
        numbers[at] = _number(text.strip(), trials)
        if faces := _worked_faces(text.strip(), trials[0]):
            grid.texts[at] = faces
            pairs.append(at)
    found = ~np.isnan(numbers[grid.text_ids]) & (grid.kinds > Kind.EMPTY)
    grid.kinds[found], grid.numbers[found] = Kind.NUMBER, numbers[grid.text_ids[found]]
    grid.kinds[np.isin(grid.text_ids, pairs)] = Kind.SEVERAL
    if trials[0].word == "mean":
        _spell_sizes(grid)
    if trials[0].shape == "decay":
        _spell_start(grid)
    if len(names := all_names(trials)) == 2:
        digits = _ones_and_noughts(grid, names, fewest_columns=trials[0].count)
        for digit, word in enumerate(_meanings(grid, names, are_sides=not trials[0].names)):
            _write(grid, digits & (grid.numbers == digit), word)
    return grid


def _write(grid: Grid, cells: Mask | tuple[int, int], text: str, kind: Kind = Kind.WORD) -> None:
    grid.kinds[cells], grid.numbers[cells], grid.text_ids[cells] = kind, np.nan, len(grid.texts)
    grid.texts.append(text)


def _labelled_rows(grid: Grid, label: re.Pattern[str]) -> Iterator[tuple[int, Ints]]:
    """The rows near the top that have this label and then only numbers, with the columns of those."""
    for row, kinds in enumerate(grid.kinds[:_TOP_ROWS]):
        filled = np.flatnonzero(kinds)
        has_numbers = len(filled) > 1 and (kinds[filled[1:]] == Kind.NUMBER).all()
        if has_numbers and label.fullmatch(grid.texts[grid.text_ids[row, filled[0]]].strip()):
            yield row, filled[1:]


def _spell_sizes(grid: Grid) -> None:
    """`Sample size`, and then 1, 2, 5 and 10 over their lists."""
    for row, columns in _labelled_rows(grid, _SIZES):
        sizes, below = grid.numbers[row, columns], grid.kinds[row + 1 :, columns] == Kind.NUMBER
        if len(sizes) > 1 and (np.diff(sizes) > 0).all() and below.sum(axis=0).min() >= _FEWEST_DIGITS:
            for column, size in zip(columns.tolist(), sizes.tolist(), strict=True):
                _write(grid, (row, column), f"{size:g} dice")
            _write(grid, (row, int(grid.kinds[row].astype(bool).argmax())), "Trial")  # it heads nothing below it


def _spell_start(grid: Grid) -> None:
    """`Number of dice:` with its number in the next cell."""
    for row, columns in _labelled_rows(grid, re.compile(f"(?i){DICE_AT_START} ?:?")):
        if len(columns) == 1 and not (grid.kinds[row + 1 : row + 2, columns] == Kind.NUMBER).any():
            _write(grid, (row, int(columns[0])), f"Number of dice: {grid.numbers[row, columns[0]]:g}", Kind.COMMENT)


def _number(text: str, trials: Sequence[Dice]) -> float:
    if found := _HORSE.fullmatch(text):
        return int(found[1])
    if _DECIMAL_COMMA.fullmatch(text) and any(dice.divisor > 1 for dice in trials):
        return float(text.replace(",", "."))
    coins = trials[0].count if all_names(trials) and not trials[0].names else None
    if (found := _OUT_OF.fullmatch(text)) and int(found[2]) == coins:
        return int(found[1])
    if (found := _BOTH_SIDES.fullmatch(text)) and int(found[1]) + int(found[2]) == coins:
        return int(found[1])
    return np.nan


def _worked_faces(text: str, dice: Dice) -> str | None:
    """None unless the answer is right, so that a wrong one is a bad cell."""
    if dice.count != 2 or dice.names or not (found := _WORKED.fullmatch(text)):
        return None
    is_right = not found[3] or dice.total_of([int(found[1]), int(found[2])]) == int(found[3])
    return f"{found[1]}, {found[2]}" if is_right else None


def _ones_and_noughts(grid: Grid, names: list[str], fewest_columns: int) -> Mask:
    """Whole columns of them. With a column for each outcome they are ticks or counts, and stay numbers."""
    numeric = grid.kinds == Kind.NUMBER
    digits = numeric & np.isin(grid.numbers, (0, 1))
    unbroken = digits & (np.cumsum(numeric & ~digits, axis=0) == 0)  # a total may follow
    columns = (unbroken.sum(axis=0) >= _FEWEST_DIGITS) & (numeric.sum(axis=0) - unbroken.sum(axis=0) <= 2)
    above = grid.cells()[np.maximum(unbroken.argmax(axis=0) - 1, 0), np.arange(len(columns))][columns]
    headed = {name_in(text, names) for text in above[:200].texts()} - {None}
    columns[np.flatnonzero(columns)[:200]] = [not counts_something(text) for text in above[:200].texts()]
    return np.asarray(unbroken & columns & (columns.sum() >= fewest_columns and len(headed) < 2))


def _meanings(grid: Grid, names: list[str], *, are_sides: bool) -> list[str]:
    """Of 0 and 1: as a key such as `1 = tails` says, or else 1 is a head, or answers its heading with yes."""
    for found in (own for text in grid.texts[:200] for own in _KEY.finditer(text[:200])):
        if name := name_in(found[2] or found[3], names):
            other = names[1 - names.index(name)]
            return [other, name] if (found[1] or found[4]) == "1" else [name, other]
    return names[::-1] if are_sides else ["no", "yes"]
