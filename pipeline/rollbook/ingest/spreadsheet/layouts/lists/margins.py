"""The rows of a list that are not rolls: totals at its foot, subtotals, an example, dividers and notes."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.audit import Claim, Hints, Role
from rollbook.ingest.spreadsheet.audit.numbering import counts_up
from rollbook.ingest.spreadsheet.audit.summaries import SUMS_UP, sums_up, sums_up_each
from rollbook.ingest.spreadsheet.cells import Floats, Ints, Kind, Mask, any_in_row, is_whole, share
from rollbook.ingest.spreadsheet.cells.text import is_slip, numbers_in
from rollbook.ingest.spreadsheet.cells.words import EXAMPLE, SUMMARY, TOTAL, stem, tokens
from rollbook.ingest.spreadsheet.layouts.table import SAMPLE, Table
from rollbook.notices import Notice

_DEEPEST_FOOT = 15
_MOST_ODD_ROWS = 2000
_MOST_COLUMNS = 60  # that are looked at
_SURE = 6  # this many cells that sum up their columns in the same way are no luck


def without_margins(table: Table, hints: Hints) -> Table:
    rows = _Rows(table, hints.trials)
    claims = {row: claim for row, claim in rows.margins().items() if not hints.keeps(claim.cells)}
    labels = [row - 1 for row in claims if row and not rows.has_value[row - 1]]
    found = replace(table, claims=(*table.claims, *claims.values()), notices=tuple(rows.notices))
    return found.without_rows(sorted({*rows.notes(), *labels, *claims}))


class _Rows:
    def __init__(self, table: Table, trials: tuple[Dice, ...]) -> None:
        self.may_be_luck = bool(trials)  # that a plain row is the highest or the mean of those above it
        self.of_means = any(own.divisor > 1 for own in trials)
        self.highest = max(
            [12, *(3 * own.open_total if own.open_total else own.limits[1] // own.divisor for own in trials)]
        )
        self.columns, self.body = table.columns, table.body
        numeric = [at for at, column in enumerate(self.columns) if column.filled and not column.holds_words]
        self.index = next((at for at in numeric[:2] if len(numeric) > 1 and counts_up(self.columns[at].sample)), None)
        self.data = [at for at in numeric if at != self.index]
        self.has_value = any_in_row(self.body.is_value[:, self.data])
        self.filled = np.flatnonzero(self.has_value)
        self.notices: list[Notice] = []

    def notes(self) -> list[int]:
        """Rows with words where rolls should be, that cannot be slips: headings again, dividers and remarks."""
        worded = any_in_row(self.body.is_word[:, self.data]) & ~any_in_row(self.body.is_value)
        texts = {row: self.words(row) for row in np.flatnonzero(worded)[:_MOST_ODD_ROWS].tolist()}
        numbered: dict[str, list[int]] = defaultdict(list)
        for words in texts.values():
            numbered[stem(words[0])] += numbers_in(words[0])[:1]
        headings = {column.heading for column in self.columns}

        def is_note(row: int, words: list[str]) -> bool:
            alike = numbered[stem(words[0])]
            divides = bool(stem(words[0])) and (len(alike) > 1 or "game" in tokens(words[0]))
            if words[0][0].isdecimal():  # "2. Durchgang" counts up, and "7 fell off the desk" does not
                divides &= alike == list(range(1, len(alike) + 1))
            is_label = bool(np.isin(self.body.kinds[row], (Kind.LABEL, Kind.COMMENT)).any())
            may_hold_a_roll = bool(numbers_in(" ".join(words))) and row < self.filled.max(initial=0)
            is_remark = (len(words) > 1 or len(tokens(words[0])) > 2) and not may_hold_a_roll
            return not any(map(is_slip, words)) and (words[0] in headings or divides or is_label or is_remark)

        return [row for row, words in texts.items() if is_note(row, words)]

    def margins(self) -> dict[int, Claim]:
        """Rows that stand out are judged against the plain rows above them. So is the last row, always."""
        if (foot := len(self.filled)) < 3:
            return {}
        while foot > max(2, len(self.filled) - _DEEPEST_FOOT) and _Row(self, int(self.filled[foot - 1])).stands_out:
            foot -= 1
        inner = self.filled[:foot]
        odd = [row for row in inner[self._may_interrupt(inner)][:_MOST_ODD_ROWS].tolist() if _Row(self, row).stands_out]
        plain = np.setdiff1d(inner, odd, assume_unique=True) if odd else inner
        found = {}
        for above, row in zip([-1, *odd], odd, strict=False):
            found[row] = _Row(self, row).claim(plain[(plain > above) & (plain < row)])
        for row in self.filled[min(foot, len(self.filled) - 1) :].tolist():
            starts = [-1, *odd[-1:]]  # a grand total, or the last subtotal
            claims = (_Row(self, row).claim(plain[(plain > start) & (plain < row)]) for start in starts)
            found[row] = next(filter(None, claims), None)
        return {row: claim for row, claim in found.items() if claim}

    def _may_interrupt(self, rows: Ints) -> Mask:
        """A quick look for rows worth judging: words in the numbering, or a label for numbers too large."""
        labelled = any_in_row(self.body.is_word)[rows]
        if self.index is not None or not labelled.any():
            return np.asarray(labelled & ~self.body.is_value[rows, self.index or 0])
        last = self.data[-1]
        return np.asarray(
            labelled & (self.are_beyond(self.columns[last].series.values[rows], last) | (rows == rows[0]))
        )

    def are_beyond(self, values: Floats, at: int) -> Mask:
        """Whether values are unlike a column's others: fractions, or far too large."""
        return np.asarray(
            np.isfinite(values)
            & (~(is_whole(values) | self.of_means) | (values > max(self.highest, 2 * self.columns[at].usual_high)))
        )

    def words(self, row: int) -> list[str]:
        return self.body[row][self.body[row].is_word][:20].texts()


class _Row:
    """One row with numbers in it, and the ways in which it differs from a row of rolls."""

    def __init__(self, rows: _Rows, row: int) -> None:
        self.rows, self.row, self.cells = rows, row, rows.body[row]
        self.filled = [at for at in rows.data if self.cells.is_value[at]]
        self.label_column = self._find_label()
        above = rows.words(row - 1) if row and not rows.has_value[row - 1] else []
        own_line = above[0] if len(above) == 1 and SUMMARY(above[0]) else ""
        self.label = own_line if self.label_column is None else self.cells[self.label_column].text
        whole = [at for at in self.filled[:_MOST_COLUMNS] if rows.columns[at].holds_whole_numbers]
        self.share_beyond = share(np.array([rows.are_beyond(self.cells[at].numbers, at) for at in whole]))
        self.is_impossible = self.share_beyond >= 0.5
        self.breaks_pattern = self._breaks_pattern()
        self.is_worded = SUMMARY(self.label) and (self.breaks_pattern or self._has_its_own_label())
        numbering = np.zeros(0) if rows.index is None else rows.columns[rows.index].series.values
        self.is_numbered = bool((abs(np.diff(numbering[max(0, row - 1) : row + 1])) == 1).any())
        self.stands_out = not self.is_numbered and (self.breaks_pattern or self.is_impossible or self.is_worded)

    def claim(self, covered: Ints) -> Claim | None:
        """None if it is a row of rolls after all."""
        if self.is_numbered:
            return None
        columns = [self.rows.columns[at].series.values[covered] for at in self.filled[:_MOST_COLUMNS]]
        values = self.cells.numbers[self.filled[:_MOST_COLUMNS]]
        beyond_luck = (
            not self.rows.may_be_luck
            and len(columns) >= _SURE
            and len(covered) > 2
            and sums_up_each(values, np.stack(columns))
        )
        proved = share(np.array([sums_up(*pair) for pair in zip(values, columns, strict=True)])) >= 0.7
        proved &= beyond_luck or self.is_impossible or self.breaks_pattern or len(columns) < _SURE
        sums = np.array([column[np.isfinite(column)].sum() for column in columns])
        # With no label, a number past the dice's range is more likely a slip than the rolls' count or spread.
        is_no_slip = self.is_impossible and (bool(self.label) or (values % 1 > 0).any() or (values == sums).any())
        is_labelled = self.is_worded and (self.breaks_pattern or self.rows.of_means)
        if proved and (is_no_slip or beyond_luck or is_labelled or self._is_calculated()):
            return Claim(Role.SUMMARY, self.cells, SUMS_UP, self.label)
        set_apart = self.breaks_pattern and bool(self.label)
        if (self.is_impossible and self.is_worded) or (set_apart and self.share_beyond):
            if TOTAL(self.label) and len(tokens(self.label)) == 1 and len(covered) and abs(values[-1] - sums[-1]) > 0:
                cell = self.cells[self.filled[len(values) - 1]]
                self.rows.notices.append(
                    Notice("wrong-total", (cell.address,), said=cell.text, added=f"{sums[-1]:,.0f}")
                )
            return Claim(Role.OTHER, self.cells, "", self.label)
        if self._is_skipped_by_numbering():
            return Claim(Role.OTHER, self.cells, "not numbered as the rolls are", self.label)
        unnumbered = set_apart and (proved or self.rows.index is not None) and not is_slip(self.label)
        doubtful = unnumbered or (self.is_worded and (self.breaks_pattern or proved))
        return Claim(Role.UNEXPLAINED, self.cells[self.filled], "", self.label) if doubtful else None

    def _find_label(self) -> int | None:
        """The row's own words are left of its numbers, or else just right of them under no heading."""
        cells, first = self.cells, self.filled[0]
        if len(left := np.flatnonzero(cells.is_word[:first] & ~cells.is_a(Kind.DATE)[:first])):
            return int(left[-1])
        right = int(np.flatnonzero(cells.is_value)[-1]) + 1
        is_free = right < len(cells) and cells.is_word[right] and not self.rows.columns[right].heading
        return right if is_free and right not in self.rows.data else None

    def _breaks_pattern(self) -> bool:
        """Whether it has words where the other rows have a number or nothing."""
        if self.label_column is None or self.label_column in self.rows.data:
            return SUMMARY(self.label)
        column, filled = self.rows.columns[self.label_column], self.rows.filled
        of_names = column.holds_words and (column.filled * 2 > len(filled) or bool(column.cells[filled[0]].is_filled))
        return not of_names or (self.row == filled[0] and EXAMPLE(self.label))

    def _has_its_own_label(self) -> bool:
        """Whether no other row has its label, nor one like it."""
        labels = self.rows.columns[self.label_column or 0].cells
        is_unlike = any(stem(text) != stem(self.label) for text in labels[self.rows.filled[:2]].texts())
        return is_unlike and int(np.count_nonzero(labels.text_ids == labels[self.row].text_ids)) == 1

    def _is_calculated(self) -> bool:
        above = self.rows.body[self.rows.filled[:-1][:SAMPLE:20]][:, self.filled].is_formula.any(axis=0)
        return len(self.rows.filled) > 20 and bool((self.cells[self.filled].is_formula & ~above).any())

    def _is_skipped_by_numbering(self) -> bool:
        """Whether the numbering goes on past this row, or starts after it."""
        if self.rows.index is None or not self.cells.is_word[self.rows.index]:
            return False
        numbers = self.rows.columns[self.rows.index].series.values
        before, after = numbers[max(0, self.row - 5) : self.row], numbers[self.row : self.row + 6]
        before, after = before[np.isfinite(before)], after[np.isfinite(after)]
        return len(after) > 0 and bool(after[0] == before[-1] + 1 if len(before) else after[0] == 1 and self.row < 3)
