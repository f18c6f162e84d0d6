"""The rows of a list that are not rolls: totals at its foot, subtotals, an example, dividers and notes."""

from collections import Counter
from dataclasses import replace

import numpy as np

from rollbook.ingest.spreadsheet.audit.draft import Hints
from rollbook.ingest.spreadsheet.audit.ledger import Claim, Role
from rollbook.ingest.spreadsheet.audit.numbering import counts_up
from rollbook.ingest.spreadsheet.audit.summaries import SUMS_UP, sums_up, sums_up_each
from rollbook.ingest.spreadsheet.cells.grid import Floats, Mask, any_in_row
from rollbook.ingest.spreadsheet.cells.series import is_whole, share
from rollbook.ingest.spreadsheet.cells.text import Kind, is_slip, numbers_in
from rollbook.ingest.spreadsheet.cells.words import EXAMPLE, SUMMARY, TOTAL, stem, tokens
from rollbook.ingest.spreadsheet.layouts.table import SAMPLE, Table
from rollbook.notices import Notice

_DEEPEST_FOOT = 15
_MOST_ODD_ROWS = 2000
_SURE = 6  # this many cells that each sum up their column are no luck


def without_margins(table: Table, hints: Hints) -> Table:
    margins = _Margins(table)
    rows = margins.rows_of_words()
    claims = {row: claim for row, claim in margins.claims().items() if not hints.keeps(claim.cells)}
    rows += [row - 1 for row in claims if row and not margins.has_value[row - 1]]
    found = replace(table, claims=(*table.claims, *claims.values()), notices=tuple(margins.notices))
    return found.without_rows(sorted({*rows, *claims}))


class _Margins:
    def __init__(self, table: Table) -> None:
        self.table, self.body = table, table.body
        columns = table.columns
        numeric = [at for at, column in enumerate(columns) if column.filled and not column.holds_words]
        self.index = next((at for at in numeric[:2] if len(numeric) > 1 and counts_up(columns[at].sample)), None)
        self.data = [at for at in numeric if at != self.index]
        self.has_value = any_in_row(self.body.is_value[:, self.data])
        self.rows = np.flatnonzero(self.has_value)
        self.notices: list[Notice] = []
        self.highest: dict[int, float] = {}  # that a roll in each column could be

    def rows_of_words(self) -> list[int]:
        """Rows with words where rolls should be, that cannot be slips: headings again, dividers and notes."""
        worded = any_in_row(self.body.is_word[:, self.data]) & ~any_in_row(self.body.is_value)
        texts = {int(row): self._words(row) for row in np.flatnonzero(worded)[:_MOST_ODD_ROWS]}
        stems = Counter(stem(words[0]) for words in texts.values() if any(map(str.isdigit, tokens(words[0]))))
        headings = {column.heading for column in self.table.columns}

        def is_note(row: int, words: list[str]) -> bool:
            if any(map(is_slip, words)):
                return False
            divides = bool(stem(words[0])) and (stems[stem(words[0])] > 1 or "game" in tokens(words[0]))
            is_label = bool(np.isin(self.body.kinds[row], (Kind.LABEL, Kind.COMMENT)).any())
            remark = len(tokens(words[0])) > 2 or is_label
            may_hold_a_roll = bool(numbers_in(" ".join(words))) and row < self.rows.max(initial=0)
            return words[0] in headings or divides or ((len(words) > 1 or remark) and (is_label or not may_hold_a_roll))

        return [row for row, words in texts.items() if is_note(row, words)]

    def claims(self) -> dict[int, Claim]:
        if len(self.rows) < 3:
            return {}
        foot = len(self.rows)
        while foot > max(2, len(self.rows) - _DEEPEST_FOOT) and self._stands_out(int(self.rows[foot - 1])):
            foot -= 1
        inner = self.rows[:foot]
        odd = [int(row) for row in inner[self._may_interrupt(inner)][:_MOST_ODD_ROWS] if self._stands_out(int(row))]
        plain = np.setdiff1d(inner, odd, assume_unique=True) if odd else inner
        found = {}
        for above, row in zip([-1, *odd], odd, strict=False):
            found[row] = self._judge(row, plain[(plain > above) & (plain < row)])
        for row in self.rows[min(foot, len(self.rows) - 1) :].tolist():
            covered = plain[plain < row]
            found[row] = self._judge(row, covered) or (self._judge(row, covered[covered > odd[-1]]) if odd else None)
        return {row: claim for row, claim in found.items() if claim}

    def _may_interrupt(self, rows: Floats) -> Mask:
        """A quick look for rows worth judging: words in the numbering, or a label for numbers too large."""
        if self.index is not None:
            return np.asarray(~self.body.is_value[rows, self.index] & any_in_row(self.body.is_word)[rows])
        labelled = any_in_row(self.body.is_word)[rows]
        if not labelled.any() or not self.data:
            return np.zeros(len(rows), bool)
        column = self.table.columns[self.data[-1]]
        return np.asarray(labelled & (self._is_beyond(column.series.values[rows], self.data[-1]) | (rows == rows[0])))

    def _stands_out(self, row: int) -> bool:
        if self._is_numbered(row):
            return False
        label = self._label(row)
        return self._breaks_pattern(row) or self._is_impossible(row) or (SUMMARY(label) and self._is_only(row))

    def _is_numbered(self, row: int) -> bool:
        steps = (
            []
            if self.index is None
            else np.diff(self.table.columns[self.index].series.values[max(0, row - 1) : row + 1])
        )
        return len(steps) > 0 and abs(steps[0]) == 1

    def _judge(self, row: int, covered: Floats) -> Claim | None:
        if self._is_numbered(row):
            return None
        label, cells = self._label(row), self.body[row]
        filled = [at for at in self.data if cells.is_value[at]]
        values = cells.numbers[filled]
        columns = [self.table.columns[at].series.values[covered] for at in filled[:60]]
        proved = share(np.array([sums_up(*pair) for pair in zip(values, columns, strict=False)])) >= 0.7
        impossible, breaks = self._is_impossible(row), self._breaks_pattern(row)
        worded = SUMMARY(label) and (breaks or self._is_only(row))
        beyond_luck = len(columns) >= _SURE and len(covered) > 2 and sums_up_each(values[:60], np.stack(columns))
        # With no label, a number past the dice's range is more likely a slip than the rolls' count or spread.
        exact = any(
            value % 1 or value == column[np.isfinite(column)].sum()
            for value, column in zip(values, columns, strict=False)
        )
        is_shown = (impossible and (label or exact)) or (breaks and worded) or beyond_luck or self._is_calculated(row)
        proved &= beyond_luck or impossible or breaks or len(columns) < _SURE
        if proved and is_shown:
            return Claim(Role.SUMMARY, cells, SUMS_UP, label)
        if (impossible and worded) or (breaks and label and self._is_impossible(row, least=0.01)):
            self._check_total(row, label, filled, columns)
            return Claim(Role.OTHER, cells, "", label)
        if self._is_skipped_by_numbering(row):
            return Claim(Role.OTHER, cells, "not numbered as the rolls are", label)
        doubtful = worded if breaks else worded and proved
        if doubtful or (breaks and label and (proved or self.index is not None) and not is_slip(label)):
            return Claim(Role.UNEXPLAINED, cells[filled], "", label)
        return None

    def _check_total(self, row: int, label: str, filled: list[int], columns: list[Floats]) -> None:
        if TOTAL(label) and len(tokens(label)) == 1 and len(columns[-1]) and len(filled) == len(columns):
            cell, added = self.body[row, filled[-1]], columns[-1][np.isfinite(columns[-1])].sum()
            if float(cell.numbers) != added and cell.is_a(Kind.NUMBER):
                self.notices.append(Notice("wrong-total", (cell.address,), said=cell.text, added=f"{added:,.0f}"))

    def _words(self, row: int) -> list[str]:
        return self.body[row][self.body.is_word[row] if self.body.width > 1 else [True]][:20].texts()

    def _label_column(self, row: int) -> int | None:
        """Where the row's own words are: left of its numbers, or else just right of them under no heading."""
        cells = self.body[row]
        first = next(at for at in self.data if cells.is_value[at])
        if len(left := np.flatnonzero(cells.is_word[:first] & ~cells.is_a(Kind.DATE)[:first])):
            return int(left[-1])
        right = np.flatnonzero(cells.is_value).max() + 1
        is_free = right < len(cells) and cells.is_word[right] and not self.table.columns[right].heading
        return int(right) if is_free and right not in self.data else None

    def _label(self, row: int) -> str:
        if (at := self._label_column(row)) is not None:
            return self.body[row, at].text
        lone = row and not self.body[row - 1].is_value.any() and np.count_nonzero(self.body[row - 1].is_word) == 1
        return next(filter(SUMMARY, self._words(row - 1)), "") if lone else ""

    def _breaks_pattern(self, row: int) -> bool:
        """Whether it has words where the other rows have a number or nothing."""
        at = self._label_column(row)
        if at is None:
            return bool(self._label(row))
        if at in self.data:
            return SUMMARY(self.body[row, at].text)
        column = self.table.columns[at]
        names = column.holds_words and (
            column.filled * 2 > len(self.rows) or bool(column.cells.is_filled[self.rows[0]])
        )
        return not names or (row == self.rows[0] and EXAMPLE(self._label(row)))

    def _is_only(self, row: int) -> bool:
        """Whether no other row has its label, nor one like it."""
        if (at := self._label_column(row)) is None:
            return True
        ids = self.table.columns[at].cells.text_ids
        around = self.table.columns[at].cells[self.rows[: min(3, len(self.rows) - 1)]].texts()
        return np.count_nonzero(ids == ids[row]) == 1 and any(stem(text) != stem(self._label(row)) for text in around)

    def _is_impossible(self, row: int, least: float = 0.5) -> bool:
        cells = self.body[row]
        filled = [at for at in self.data if cells.is_a(Kind.NUMBER)[at] and self.table.columns[at].holds_whole_numbers]
        return share(np.array([self._is_beyond(cells.numbers[at], at) for at in filled[:60]])) >= least

    def _is_beyond(self, values: Floats, at: int) -> Mask:
        """Whether values are unlike a column's others: fractions, or far too large."""
        if at not in self.highest:
            usual = self.table.columns[at].series.whole
            self.highest[at] = (
                max(12, 2 * np.quantile(usual[:: 1 + len(usual) // SAMPLE], 0.7)) if len(usual) else np.inf
            )
        return np.asarray(np.isfinite(values) & (~is_whole(values) | (values > self.highest[at])))

    def _is_calculated(self, row: int) -> bool:
        above = self.body[self.rows[:SAMPLE:20]][:, self.data].is_formula[:-1].any(axis=0)
        return bool((self.body[row, self.data].is_formula & ~above).any()) and len(self.rows) > 20

    def _is_skipped_by_numbering(self, row: int) -> bool:
        """Whether the numbering goes on past this row, or starts after it."""
        if self.index is None or not self.body.is_word[row, self.index]:
            return False
        numbers = self.table.columns[self.index].series.values
        before, after = numbers[max(0, row - 5) : row], numbers[row : row + 6]
        before, after = before[np.isfinite(before)], after[np.isfinite(after)]
        return len(after) > 0 and (after[0] == before[-1] + 1 if len(before) else after[0] == 1 and row < 3)
