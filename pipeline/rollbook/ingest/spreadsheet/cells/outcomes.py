"""Outcomes as people write them: `Heads`, `r`, `Won`, `HTTH`, or a rounded mean."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollbook.dice import Dice
from rollbook.dice.die import Die
from rollbook.ingest.spreadsheet.cells.grid import Cells, Floats, Grid, Ints, Mask
from rollbook.ingest.spreadsheet.cells.headings import says_count
from rollbook.ingest.spreadsheet.cells.series import DISAGREES, UNREADABLE, Series
from rollbook.ingest.spreadsheet.cells.text import Kind
from rollbook.ingest.spreadsheet.cells.words import SUMMARY, THEORY, Words, tokens

_SAME = {
    **dict.fromkeys(["won", "wins", "success"], "win"),
    **dict.fromkeys(["lost", "loss", "losses", "loses", "fail", "failure"], "lose"),
    **dict.fromkeys(["draw", "draws", "tied", "ties"], "tie"),
    **dict.fromkeys(["head", "kopf", "cara"], "heads"),
    **dict.fromkeys(["tail", "zahl", "cruz"], "tails"),
}
_ANSWERS = dict.fromkeys(["yes", "y", "true", "✓"], True) | dict.fromkeys(["no", "n", "false", "✗"], False)
_AROUND_A_NAME = re.compile(r"^(?:die|dice|player|number of|no\.? of) | (?:wins?|won)$")
_BEATS = re.compile(r"(\w+) (?:beats?|>) ")
_NEGATED = Words("no not never without fail failed miss missed")
_A_FACT = SUMMARY | THEORY | Words("commonest winner overall")
_BETWEEN = re.compile(r"[\s,;/-]+")
_MOST_TEXTS = 20_000
_MOST_LINES = 30  # that are searched for labels, and beyond a label for its counts


def names_of(dice: Dice) -> dict[str, int]:
    """The outcomes that are words, or else the sides of a coin."""
    if dice.names:
        return {key: total for total, (key, _) in dice.names.items() if dice.gives(total)}
    return _sides(dice.thrown[0]) if dice.thrown else {}


def _sides(die: Die) -> dict[str, int]:
    return {name: face for face, name in enumerate(die.names, 1)}


def name_in(text: str, names: Sequence[str]) -> str | None:
    """The one name that the text is, or is the initial of."""
    typed = " ".join(text.casefold().strip(" .!?:").split())
    for spelling in (typed, bare := _AROUND_A_NAME.sub("", typed), _SAME.get(bare)):
        if spelling in names:
            return spelling
    found = [name for name in names if typed and name[0] == typed]
    return found[0] if len(found) == 1 else None


def run_in(text: str, names: Sequence[str]) -> list[str]:
    """Several outcomes in one cell, as `HTTH` or `red, red, blue`. A slip among many is given as ""."""
    pieces = _BETWEEN.split(text.strip(" ,;"))
    if len(pieces) < 3 or not all(name_in(piece, names) for piece in pieces[:2]):
        pieces = list("".join(pieces)) if len(text) > 3 and (text.isupper() or text.islower()) else []
    found = [name_in(piece, names) or "" for piece in pieces]
    return found if found.count("") <= len(found) // 8 else []


def with_outcomes_marked(grid: Grid, trials: Sequence[Dice]) -> Grid:
    """Outcomes in a list become values. Those that head a column or label a count stay words."""
    grid = replace(grid, kinds=grid.kinds.copy())
    texts = [text.strip() for text in grid.texts[:_MOST_TEXTS]]
    if names := all_names(trials):
        grid.kinds[_listed(grid, texts, names, takes_answers=any(len(names_of(own)) == 2 for own in trials))] = (
            Kind.NAMED
        )
    return grid


def all_names(trials: Sequence[Dice]) -> list[str]:
    return list(dict.fromkeys(name for dice in trials for name in names_of(dice)))


def is_answer(text: str) -> bool:
    return text.casefold().strip(" .!") in _ANSWERS


def _listed(grid: Grid, texts: list[str], names: list[str], *, takes_answers: bool) -> Mask:
    answer, run = len(names) + 1, len(names) + 2
    table = np.zeros(len(grid.texts), np.int8)
    for at, text in enumerate(texts):
        if name := name_in(text, names):
            table[at] = names.index(name) + 1
        elif (takes_answers and is_answer(text)) or run_in(text, names):
            table[at] = answer if is_answer(text) else run
    codes = table[grid.text_ids] * np.isin(grid.kinds, (Kind.WORD, Kind.MARKS))
    cells = grid.cells()
    counts = np.isin(grid.kinds, (Kind.NUMBER, Kind.MARKS, Kind.SEVERAL)) & (codes == 0)
    distant = _labels_at_a_distance(codes, counts, run) | _labels_at_a_distance(codes.T, counts.T, run).T
    codes = codes * ~(_labels(cells, codes, _next(counts), run) | distant)
    # A word over a number is a heading, and so are its neighbours. So is "Win" over yes and no.
    below, first = _next(codes.T).T, _next(codes.T, -1).T == 0
    over_number = (codes > 0) & (codes < run) & first & _next(counts.T).T
    heads = (
        first
        & (codes < run)
        & (over_number | (over_number.any(axis=1)[:, None] & (below == 0)) | ((codes != answer) & (below == answer)))
    )
    facts = np.isin(grid.text_ids, [at for at, text in enumerate(texts) if _A_FACT(text) and not table[at]])
    stated = (
        _next((facts & cells.is_word) | cells.is_a(Kind.LABEL), -1)
        & (_next(codes) == 0)
        & ((codes != run) | _next(facts, -1))
    )
    return np.asarray((codes > 0) & ~heads & ~stated)


def _next(array: NDArray[Any], step: int = 1) -> NDArray[Any]:
    """What stands to the right of each cell, or to its left."""
    moved = np.roll(array, -step, axis=1)
    moved[:, -1 if step > 0 else 0] = 0
    return moved


def _labels(cells: Cells, codes: Ints, counted: Mask, run: int) -> Mask:
    """Stretches down a column that have numbers to their right, and list each outcome once or are headed as a tally."""
    labels = np.zeros(codes.shape, bool)
    for column in np.flatnonzero((counted & (codes > 0)).any(axis=0)):
        named = (codes[:, column] > 0) & (codes[:, column] < run)
        for start, stop in np.flatnonzero(np.diff(named, prepend=False, append=False)).reshape(-1, 2):
            beside = counted[start:stop, column]
            if not beside.any():
                continue
            start += int(beside.argmax()) if stop - start > 2 * run else 0  # a tally straight under a list
            own, above = codes[start:stop, column], cells[max(0, start - 1) : start, column + 1].texts()
            period = len(set(own.tolist()))
            stacked = (
                period > 1
                and len(own) % period == 0
                and len(own) > 3 * period
                and (own[period:] == own[:-period]).all()
            )
            headed = any(says_count(text) or tokens(text) == ("wins",) for text in above)
            repeats = np.count_nonzero(own[1:] == own[:-1]) > 1  # as a list does, whatever stands beside it
            labels[start:stop, column] = len(own) == period or stacked or (headed and not repeats)
    return labels


def _labels_at_a_distance(codes: Ints, counts: Mask, run: int) -> Mask:
    """Columns that name each outcome once, with words or empty cells between them and their counts."""
    labels, named = np.zeros(codes.shape, bool), np.count_nonzero(codes[:, :_MOST_LINES], axis=0)
    for column in np.flatnonzero((named > 1) & (named < run)):
        rows = np.flatnonzero(codes[:, column])
        own, right = codes[rows, column], np.s_[column + 1 : column + _MOST_LINES]
        once_each = len(rows) == len(set(own.tolist())) and own.max() < run - 1
        labels[rows, column] = once_each and counts[rows, right].any() and not codes[rows, right].any()
    return labels


def as_totals(series: Series, dice: Dice, heading: str = "", *, summed: bool = False) -> Series:
    """What the cells say, as the totals that are stored. `summed` numbers are sums, where the outcome is a mean."""
    if dice.names:
        return _by_text(series, names_of(dice), heading)
    if dice.divisor == 1 or summed:
        return series
    distinct, which = np.unique(series.values, return_inverse=True)
    totals = [_mean(dice, value) if np.isfinite(value) else value for value in distinct.tolist()]
    return Series(series.cells, np.array(totals)[which])


def as_sides(series: Series, die: Die) -> Series:
    return _by_text(series, _sides(die), "") if die.names else series


@lru_cache(maxsize=4096)
def _mean(dice: Dice, value: float) -> float:
    total = dice.total_named(f"{value:.12g}")
    return UNREADABLE if total is None else total


def _by_text(series: Series, totals: dict[str, int], heading: str) -> Series:
    """A cell that holds several outcomes stands in the series once for each, and gives them in turn."""
    names, (samples, which) = list(totals), series.cells.distinct()
    meant = _meant_by_yes(heading, names)
    values: Floats = np.where(series.cells.is_filled, UNREADABLE, np.nan)
    for place, text in enumerate(samples.texts()):
        at = np.flatnonzero(which == place)
        if name := name_in(text, names):
            values[at] = totals[name]
        elif meant and is_answer(text):
            values[at] = totals[meant[not _ANSWERS[text.casefold().strip(" .!")]]]
        elif run := run_in(text, names):
            turns = series.values[at]
            known = np.isfinite(turns) & (turns < len(run))
            values[at[known]] = np.array([totals.get(name, UNREADABLE) for name in run])[turns[known].astype(int)]
    return Series(series.cells, np.where(series.values == DISAGREES, DISAGREES, values))


def _meant_by_yes(heading: str, names: list[str]) -> tuple[str, str] | None:
    """The outcomes that yes and no stand for: the one that the heading asks about, or else a win."""
    said = {name for word in tokens(heading) if (name := _SAME.get(word, word)) in names}
    said = {found[1]}.intersection(names) if (found := _BEATS.search(heading.casefold())) else said
    said = said or {"win"}.intersection(names)
    if len(names) != 2 or len(said) != 1 or _NEGATED(heading):
        return None
    return (names[0], names[1]) if names[0] in said else (names[1], names[0])
