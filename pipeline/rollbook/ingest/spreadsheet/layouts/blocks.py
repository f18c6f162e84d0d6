"""Cut a sheet into blocks, each of which holds one table with its headings.

Empty rows and columns alone never cut, since people leave them anywhere. Columns are cut apart where their rows
do not line up or a new numbering starts, and rows where new headings start.
"""

from collections.abc import Callable
from itertools import islice, pairwise

import numpy as np

from rollbook.ingest.spreadsheet.cells import Cells, Ints, Kind, Mask, any_in_row, per_column
from rollbook.ingest.spreadsheet.cells.series import starts_run
from rollbook.ingest.spreadsheet.cells.words import SUMMARY, tokens
from rollbook.ingest.spreadsheet.limits import MOST_BLOCKS, check_limit

WIDEST_TABLE = 2000  # anything wider is one table
_LONGEST_HEADING = 4  # words, of one that has its row to itself
_MOST_TITLES = 20
_RUN = 5  # this many numbers counting up are a numbering, not luck


def find_blocks(sheet: Cells, is_one_table: Callable[[Cells], bool]) -> list[Cells]:
    """The blocks that hold any value, in reading order. `is_one_table` knows tables whose columns do not line up."""
    blocks, waiting = [], [sheet]
    while waiting:
        region = _trim(waiting.pop())
        if not region.is_value.any():
            continue
        rows = _stacked_cuts(region)
        if not rows and (columns := _column_cuts(region, is_one_table)):
            waiting += reversed([region[:, left:right] for left, right in pairwise([0, *columns, None])])
        elif rows := rows or _row_cuts(region):
            waiting += reversed([region[top:bottom] for top, bottom in pairwise([0, *rows, None])])
        else:
            blocks.append(region)
        check_limit(len(blocks) + len(waiting), MOST_BLOCKS, "separate tables on one sheet")
    return blocks


def without_titles(block: Cells) -> tuple[Cells, tuple[str, ...]]:
    """The block from its headings down, and the titles above those, nearest first. A title has a row to itself."""
    top = block.first_row_of_values
    holding = np.flatnonzero(per_column(block.is_value))
    is_title = np.zeros(len(block), bool)
    for row in range(top):
        filled = np.flatnonzero(block.is_filled[row])
        words = len(tokens(block[row, filled[0]].text)) if len(filled) else 0
        if len(filled) == 1 and len(holding) == 1:
            is_title[row] = words > _LONGEST_HEADING or filled[0] != holding[0]
        else:
            is_title[row] = len(filled) <= 1 and (words > _LONGEST_HEADING or (filled <= holding[0]).all())
    titles = block[:top][is_title[:top]]
    texts = titles[titles.is_word][-_MOST_TITLES:].texts()
    return (_trim(block[~is_title]) if is_title.any() else block), tuple(reversed(texts))


def data_columns(region: Cells) -> Mask:
    """The columns that hold more values than words, from the first row of values down."""
    top = region.first_row_of_values
    values, words = per_column(region.is_value[top:]), per_column(region.is_word[top + 1 :])
    return (values > 0) & (values >= words)


def is_ruler(row: Cells, least: int) -> bool:
    """Whether all the numbers in this row count up in ones."""
    numbers = row.numbers[row.is_value]
    return starts_run(numbers, max(least, len(numbers)))


def _trim(region: Cells) -> Cells:
    used = region.kinds != Kind.EMPTY.value
    rows, columns = any_in_row(used), per_column(used) > 0
    return region if rows.all() and columns.all() else region[np.ix_(rows, columns)]


def _stacked_cuts(region: Cells) -> list[int]:
    """Where a wholly empty row is followed by new headings over every number below them, or by 1, 2, 3 across."""
    has_value = any_in_row(region.is_value)
    on_sheet, top = region[:, 0].rows, int(has_value.argmax())
    after_gap = np.flatnonzero((np.diff(on_sheet[:-1]) > 1) & ~has_value[1:-1] & has_value[2:]) + 1
    known = {tuple(ids) for ids in region[max(0, top - 3) : top].text_ids}
    with_values = np.flatnonzero((np.diff(on_sheet) > 1) & has_value[1:]) + 1 if region.width > _RUN else after_gap[:0]
    ruled = [int(row) for row in with_values[with_values > top][:MOST_BLOCKS] if is_ruler(region[row], _RUN + 1)]
    headed = [
        int(row)
        for row in after_gap[after_gap > top][:MOST_BLOCKS]
        if has_value[row - 1]
        and region.is_value[row + 1].sum() > 1
        and region.is_word[row, region.is_value[row + 1]].all()
        and tuple(region[row].text_ids) not in known
    ]
    return sorted(ruled + headed)


def _column_cuts(region: Cells, is_one_table: Callable[[Cells], bool]) -> list[int]:
    if region.width > WIDEST_TABLE:
        return []
    is_value, on_sheet = region.is_value, region[0].columns
    gaps_before = np.concatenate([[0], np.cumsum(np.diff(on_sheet) > 1)])
    holding = np.flatnonzero(per_column(is_value))
    cuts, left = [], _Side(region, int(holding[0]))
    for before, column in pairwise(holding.tolist()):
        right = _Side(region, column)
        apart = bool(gaps_before[column] > gaps_before[before])
        if (
            not apart
            and right.height * 2 < left.height
            and np.count_nonzero(region[:, column].is_word & left.rows) > right.height
        ):
            continue  # words, a few of which look like values
        beside_a_grid = (
            apart and gaps_before[-1] == 1 and before >= 3 and region.width - column <= 2 and not region.is_word.any()
        )
        if beside_a_grid or left.ends_before(right, apart, is_last=column == holding[-1]):
            gaps = np.flatnonzero(np.diff(on_sheet[before : column + 1]) > 1)
            cuts.append(before + 1 + (int(gaps[-1]) if len(gaps) else 0))
            left = right
        else:
            left.absorb(right)
    # Between two empty columns there may be tables one above another, which are cut apart first.
    at_gaps = [cut for cut in cuts if on_sheet[cut] - on_sheet[cut - 1] > 1]
    return at_gaps or ([] if cuts and is_one_table(region) else cuts)


class _Side:
    """The rows in which some neighbouring columns hold values."""

    def __init__(self, region: Cells, column: int) -> None:
        self.rows = region.is_value[:, column].copy()
        self.height = int(np.count_nonzero(self.rows))
        self.top = int(self.rows.argmax())
        first = region[self.top + np.flatnonzero(self.rows[self.top :][:200])[: 2 * _RUN], column].numbers
        # The ways to roll each total count up too, but then down again, and the sums of all pairs start again higher.
        steps = np.diff(first)
        self.numbered = (
            starts_run(first, _RUN) and not ((steps == -1) | ((steps < 0) & (first[1:] == first[0] + 1))).any()
        )
        self.numbered |= len(first) == 2 * _RUN and bool((steps == 1).sum() >= len(steps) - 2 and steps.sum() > _RUN)
        self.varies = int(np.count_nonzero(np.abs(steps) > 1)) >= 3
        values = region[self.rows, column].numbers if _RUN * 2 <= self.height <= 100 else first[:0]
        self.each_once = len(values) > 0 and starts_run(np.sort(values), len(values))  # as a tally sorted by count has
        self.only_numbering = self.numbered or (self.height > 2 * _RUN and bool(np.isin(steps, (0, 1)).all()))
        self.last_height = self.height
        self.headed_by_word = self.top > 0 and bool(region.is_word[self.top - 1, column])

    def ends_before(self, right: "_Side", apart: bool, is_last: bool) -> bool:
        shared = int(np.count_nonzero(self.rows & right.rows))
        if self.only_numbering and shared >= 0.8 * right.height:
            return False
        lined_up = shared >= 0.8 * max(self.height, right.height)
        if right.numbered:
            return not lined_up or (self.numbered and (apart or not is_last)) or (self.varies and apart and not is_last)
        if right.each_once and apart and not is_last:
            return True
        outgrows = self.numbered and self.height <= 25 and right.height > 2 * self.height and right.headed_by_word
        return not lined_up and (apart or (outgrows and self.last_height >= self.height - 2))

    def absorb(self, right: "_Side") -> None:
        self.rows = right.rows if self.only_numbering and not right.numbered else self.rows | right.rows
        self.height = int(np.count_nonzero(self.rows))
        self.numbered |= right.numbered
        self.only_numbering &= right.only_numbering
        self.last_height = right.height


def _row_cuts(region: Cells) -> list[int]:
    is_value = region.is_value
    rows = np.flatnonzero(any_in_row(is_value))
    if len(rows) < 2:
        return []
    steps = np.diff(region[:, 0].rows[rows])
    spaced = steps > (np.median(steps[:999]) if len(steps) > 2 else 1)
    in_data = data_columns(region)
    worded = any_in_row(region.is_word[:, in_data])
    words_between = np.diff(rows) > 1
    suspects = spaced | words_between | worded[rows[1:]]
    if _RUN < region.width <= WIDEST_TABLE:
        numbers = region[rows[1:], -_RUN:].numbers
        suspects |= (np.diff(numbers, axis=1) == 1).sum(axis=1) >= _RUN - 2
    if not suspects.any():
        return []
    cutter = _RowCutter(region, rows, in_data, int(steps.min()))
    found = (cutter.cut_before(int(place) + 1) for place in np.flatnonzero(suspects)[: MOST_BLOCKS * 4])
    return list(islice(filter(None, found), MOST_BLOCKS))


class _RowCutter:
    """Decides whether a row of values starts a new table."""

    def __init__(self, region: Cells, rows: Ints, in_data: Mask, usual_step: int) -> None:
        self.region, self.rows, self.in_data, self.usual_step = region, rows, in_data, usual_step
        self.is_value, self.is_word = region.is_value, region.is_word
        self.on_sheet = region[:, 0].rows
        self.first_values = self.is_value.argmax(axis=0)
        self.headings = {tuple(region[row].text_ids) for row in range(max(0, rows[0] - 3), rows[0])}

    def cut_before(self, place: int) -> int | None:
        above, row = int(self.rows[place - 1]), int(self.rows[place])
        steps = np.diff(self.on_sheet[above : row + 1])
        gaps = np.flatnonzero(steps > self.usual_step)
        cut = above + 1 + (int(gaps[0]) if len(gaps) else 0)
        if is_ruler(self.region[row], _RUN if len(gaps) else _RUN + 2):
            return cut
        if row > above + 1 and self._has_headings(above, row, len(gaps) > 0):
            return cut if cut < row or not len(gaps) else None
        if not len(gaps):
            return None
        new_columns = self.is_value[row] & (self.first_values == row)
        moved = new_columns.any() and not self.is_value[row, self.is_value[above]].any()
        labelled = (self.is_word[row] & self.is_value[above]).any() and not self._resumes(place)
        return cut if moved or labelled or (place >= _RUN and self._starts_outcomes(row)) else None

    def _has_headings(self, above: int, row: int, after_gap: bool) -> bool:
        between = self.region[above + 1 : row]
        if not between.is_word.any():
            return False
        if between.is_a(Kind.COMMENT)[between.is_word].all():
            return any(not text.startswith(("#", "//")) for text in between[between.is_word][:1].texts())
        if len(between) == 1 and tuple(between[0].text_ids) in self.headings:
            return after_gap and not self._counts_on(row)  # otherwise the headings of a new page
        if self._counts_on(row):
            return False
        over_values = (between.is_word & self.is_value[row]).sum(axis=1).max()
        new_shape = (self.is_value[above] != self.is_value[row]).any()
        repeated = any(tuple(ids) in self.headings for ids in between.text_ids)
        if after_gap:
            return bool(over_values or new_shape or self._numbering_starts(row))
        return repeated or (bool(over_values) and self._numbering_starts(row)) or (over_values > 1 and new_shape)

    def _resumes(self, place: int) -> bool:
        """Whether a row with a word in it is only a bad row, with the same table going on below."""
        above, row = self.rows[place - 1], self.rows[place]
        if place + 1 == len(self.rows):
            return True
        words = self.region[row][self.is_word[row]].texts()
        same_shape = (self.is_value[above] == self.is_value[self.rows[place + 1]]).all()
        return bool(same_shape) and not any(map(SUMMARY, words)) and (self.is_word[row] & self.in_data).sum() == 1

    def _first_numbers(self, row: int) -> Cells:
        return self.region[row : row + _RUN, int(self.is_value[row].argmax())]

    def _numbering_starts(self, row: int) -> bool:
        return starts_run(self._first_numbers(row).numbers, _RUN)

    def _counts_on(self, row: int) -> bool:
        column = int(self.is_value[row].argmax())
        place = int(np.searchsorted(self.rows, row))
        around = self.region[self.rows[place - 1 : place + 3], column].numbers
        before = self.region[self.rows[max(0, place - 3) : place + 1], column].numbers
        return starts_run(around, 4) or starts_run(before, 4)

    def _starts_outcomes(self, row: int) -> bool:
        """A tally with no headings, below a list."""
        if not self._numbering_starts(row) or self._counts_on(row) or self.is_value[row].sum() < 2:
            return False
        first = self._first_numbers(row).numbers[0]
        return bool(first == 2 or (first < 2 and not self._numbering_starts(int(self.rows[0]))))
