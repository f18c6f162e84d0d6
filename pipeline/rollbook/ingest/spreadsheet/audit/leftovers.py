"""Give a role to every cell that no layout claimed. Numbers that could be rolls stay unexplained."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.audit.common_dice import Spread, look_like_rolls
from rollbook.ingest.spreadsheet.audit.derived import follows_rolls
from rollbook.ingest.spreadsheet.audit.draft import Draft, Hints
from rollbook.ingest.spreadsheet.audit.ledger import Claim, Ledger, Role
from rollbook.ingest.spreadsheet.audit.numbering import counts_up, keeps_still
from rollbook.ingest.spreadsheet.audit.summaries import SUMS_UP, sums_up
from rollbook.ingest.spreadsheet.cells import Cells, Floats, Grid, Kind, is_whole, share
from rollbook.ingest.spreadsheet.cells.grid import headed_lines
from rollbook.ingest.spreadsheet.cells.labels import Label, topic_of
from rollbook.ingest.spreadsheet.cells.series import as_counts
from rollbook.ingest.spreadsheet.cells.text import faces_in, numbers_in
from rollbook.ingest.spreadsheet.cells.words import NOT_ROLLS, SUMMARY

_SAMPLE = 2000
_MOST_LABELLED = 40  # numbers in a line, each of which is looked at with its label
_SHORTEST_LIST = 5  # of numbers among words


class Sweep:
    def __init__(self, ledger: Ledger, drafts: list[Draft], dice: list[Dice | None], hints: Hints) -> None:
        self.ledger, self.drafts, self.hints = ledger, drafts, hints
        known = set(filter(None, dice))
        values = {value for own in known for value in (*own.distribution.totals, *(own.faces or [()])[0])}
        unsettled = [draft.series[0].whole[:_SAMPLE] for draft, own in zip(drafts, dice, strict=True) if not own]
        self.possible = np.concatenate([list(values), *unsettled[:20]])
        self.variety = min([12, *(len(np.unique(draft.results[:_SAMPLE])) for draft in drafts[:1])])
        self.stated: list[tuple[Grid, Label]] = []

    def up(self, blocks: list[Cells]) -> list[tuple[Grid, Label]]:
        """Gives what labels among the leftovers say of the number of rolls."""
        for block in blocks:
            self._numbers(block)
        for grid in self.ledger.roles:
            self._words(grid)
        return self.stated

    def _numbers(self, block: Cells) -> None:
        left = self.ledger.is_open(block) & block.is_value
        if left.any():
            for _, line, heading in headed_lines(block, left):
                for claim in self._line(line, heading):
                    self.ledger.enter(replace(claim, heading=claim.heading or heading))

    def _words(self, grid: Grid) -> None:
        """All that is left is text, in which a list of rolls may hide."""
        cells = grid.cells()
        left = cells[self.ledger.is_open(cells)]
        ids = left.text_ids
        lists = [text for text in np.unique(ids)[:20_000].tolist() if self._holds_a_list(grid.texts[text])]
        hiding = np.isin(ids, lists) & ~left.is_a(Kind.COMMENT)
        self.ledger.enter(Claim(Role.UNEXPLAINED, left[hiding], "they stand among words"))
        self.ledger.enter(Claim(Role.TEXT, left))

    def _holds_a_list(self, text: str) -> bool:
        numbers = np.array(numbers_in(text[:2000]) if len(text) > 8 else [], dtype=np.float64)
        listed = len(numbers) >= _SHORTEST_LIST and len(text) < 6 * len(numbers) + 20 and ":" not in text[-6:]
        return listed and bool(np.isin(numbers, self.possible).all() and (np.diff(numbers) < 0).sum() > 1)

    def _line(self, line: Cells, heading: str) -> list[Claim]:
        values = line.numbers[:_SAMPLE]
        whole = values[is_whole(values)]
        if len(whole) > len(values) / 2 and counts_up(whole):
            return [Claim(Role.INDEX, line)]
        if reason := self._follows(line):
            return [Claim(Role.DERIVED, line, reason)]
        if len(line) <= _MOST_LABELLED:
            facts = [self._fact(line[at], heading if len(line) == 1 else "") for at in range(len(line))]
            if (
                all(facts)
                and len({fact.heading for fact in facts if fact}) == len(facts)
                and not self._are_rolls(whole, 8)
            ):
                reasons = {(fact.role, fact.reason) for fact in facts if fact}
                role, reason = reasons.pop() if len(reasons) == 1 else (Role.OTHER, "")
                return [Claim(role, line, reason, facts[0].heading if facts[0] and len(facts) == 1 else "")]
        if self._could_be_rolls(line[:_SAMPLE], whole, heading) and not _is_far_off(line):
            return [Claim(Role.UNEXPLAINED, line)]
        return [Claim(Role.OTHER, line)]

    def _are_rolls(self, whole: Floats, fewest: int) -> bool:
        return len(whole) >= fewest and bool(np.isin(whole, self.possible).all())

    def _could_be_rolls(self, line: Cells, whole: Floats, heading: str = "") -> bool:
        if share(line.is_a(Kind.NUMBER)) < 0.5:
            if np.count_nonzero(line.is_a(Kind.NAMED)) > 1:
                return True
            written = line[~line.is_a(Kind.NUMBER)][:50]
            if share(written.is_a(Kind.MARKS)) > 0.5:
                return len(written) > 2 and as_counts(written).values.sum() > len(written)
            lists = [faces_in(text) for text in written.texts() if "/" not in text]
            several = np.array([value for own in lists for value in own], dtype=np.float64)
            rising = all(own == sorted(set(own)) for own in lists)  # as in "2, 3, 12"
            return share(np.isin(several, self.possible)) > 0.9 and not rising
        if len(whole) < 0.6 * len(line) or keeps_still(whole):
            return False
        # Rolls take many values. A stake, a target or the number of players takes a few.
        varied = len(np.unique(whole)) > (0.45 * self.variety if len(whole) >= 20 else 2 if len(whole) >= 8 else 0)
        of_other_dice = (
            len(whole) >= 10
            and not (self.hints.dice_from_flag or NOT_ROLLS(heading))
            and look_like_rolls(Spread(whole))
        )
        return (varied and share(np.isin(whole, self.possible)) >= 0.7) or of_other_dice

    def _follows(self, line: Cells) -> str | None:
        """Whether it is worked out from the rolls on the same rows."""
        beside = [draft for draft in self.drafts[:12] if draft.grid is line.grid and draft.counts is None]
        for draft in beside if len(line) > 3 else []:
            rows, own = draft.cells[0][:_SAMPLE].rows, line[:_SAMPLE]
            places = np.searchsorted(rows, own.rows).clip(max=len(rows) - 1)
            if (np.diff(rows) > 0).all() and (rows[places] == own.rows)[own.rows <= rows[-1]].all():
                values = np.full(len(rows), np.nan)
                values[places[rows[places] == own.rows]] = own.numbers[rows[places] == own.rows]
                faces = [face.values[:_SAMPLE] for face in draft.faces]
                if reason := follows_rolls(values, draft.results[:_SAMPLE], faces):
                    return reason
        return None

    def _fact(self, cell: Cells, heading: str) -> Claim | None:
        """A number with a label of its own, as `Period 3`, is no part of a list."""
        row, column = divmod(int(cell.at), len(cell.grid.columns))
        cells = cell.grid.cells_at(
            np.arange(max(0, column - 6), min(len(cell.grid.columns), column + 2)) + int(cell.at) - column
        )
        at = min(column, 6)
        before = np.flatnonzero(cells.is_word[:at])
        after = cells[at + 1 :][cells[at + 1 :].is_word]
        above = cell.grid.cells_at(np.array([cell.at - len(cell.grid.columns)] if row else [], dtype=np.int64))
        value = float(cell.numbers)
        is_summary = any(sums_up(value, covered) for covered in self._covered)
        alone = len(before) > 0 and not cells.is_value[before[-1] : at].any() and not cells.is_value[at + 1 :].any()
        label = cells[before[-1]].text if len(before) else ""
        if not (alone or (SUMMARY(label) and is_summary) or (label and not self._are_rolls(np.array([value]), 1))):
            label = heading or "".join(after.texts() if is_summary else []) or "".join(above[above.is_word].texts())
        if not label or (cell.is_a(Kind.SEVERAL) and self._could_be_rolls(cell[None], np.zeros(0))):
            return None
        if topic_of(label) == "rolls" and is_whole(np.array(value)):
            self.stated.append((cell.grid, Label("rolls", cell.text, int(cell.rows), int(cell.columns), cell.address)))
        return (
            Claim(Role.SUMMARY, cell, SUMS_UP, label)
            if is_summary and SUMMARY(label)
            else Claim(Role.OTHER, cell, "", label)
        )

    @cached_property
    def _covered(self) -> list[Floats]:
        """What a summary beside the rolls may sum up."""
        covered = []
        for draft in self.drafts[:6]:
            if draft.counts is None:
                covered += [draft.results, *(face.values for face in draft.faces[:4])] if draft.size < 50_000 else []
            elif (counts := np.nan_to_num(draft.counts.values, posinf=0).clip(0)).sum() < 50_000:
                covered += [counts, np.repeat(draft.results, counts.astype(np.int64))]
        return covered


def _is_far_off(line: Cells) -> bool:
    """A lone number hundreds of rows or columns from anything else was typed by accident."""
    grid = line.grid
    gaps = [
        np.abs(own[own != at] - at).min(initial=10**9)
        for own, at in [(grid.rows, line.rows[0]), (grid.columns, line.columns[0])]
    ]
    return len(line) == 1 and bool(min(gaps) > 100)
