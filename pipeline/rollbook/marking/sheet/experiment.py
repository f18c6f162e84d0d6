"""What a worksheet is made from, and the rows into which it sorts the totals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby

from rollbook.dice import Dice
from rollbook.errors import RollbookError
from rollbook.labs.games.game import Game
from rollbook.labs.lab import Group
from rollbook.render.values import shown
from rollbook.report.options import Level
from rollbook.report.wording import spans

MOST_ROWS = 21  # past this, each row holds several totals
RANGES = 10
MOST_POSSIBLE_ROLLS = 10**12  # a spreadsheet holds no more than 15 digits


@dataclass(frozen=True)
class Outcome:
    """One total or several. `key` ends the name of each question about it."""

    key: str
    label: str
    totals: tuple[int, ...]
    ways: int
    count: int


@dataclass(frozen=True)
class GroupRows:
    """A game's group. `whole` is its subtotal, or its only row."""

    group: Group
    rows: tuple[Outcome, ...]
    whole: Outcome


@dataclass(frozen=True)
class Experiment:
    """A student's rolls when their worksheet was made, with the data's verdict on the hypothesis."""

    dice: Dice
    game: Game | None
    counts: Mapping[int, int]
    verdict: str
    p_value: float
    level: Level = "standard"

    @property
    def is_basic(self) -> bool:
        return self.level == "basic"

    @property
    def topic(self) -> str:
        return topic_of(self.dice, self.game)

    @property
    def n(self) -> int:
        return sum(self.counts.values())

    @property
    def possible_rolls(self) -> int:
        return self.dice.distribution.denominator

    @property
    def word(self) -> str:
        return self.dice.word

    @property
    def has_row_for_each_total(self) -> bool:
        return len(self.dice.distribution.totals) <= MOST_ROWS

    @cached_property
    def rows(self) -> tuple[Outcome, ...]:
        distribution = self.dice.distribution
        if self.has_row_for_each_total:
            return tuple(self._row([total]) for total in distribution.totals)
        if self.game and self.game.groups:
            return tuple(self._row(sorted(group.totals)) for group in self.game.groups)
        # Ranges that are about equally likely, so that none is too rare to say anything about.
        ranges = {
            total: RANGES * (2 * up_to - distribution.ways[total]) // (2 * distribution.denominator)
            for total, up_to in zip(distribution.totals, accumulate(distribution.weights), strict=True)
        }
        return tuple(self._row(list(totals)) for _, totals in groupby(ranges, ranges.get))

    @cached_property
    def groups(self) -> tuple[GroupRows, ...]:
        groups = []
        for number, group in enumerate(self.game.groups if self.game else (), 1):
            rows = tuple(row for row in self.rows if row.totals[0] in group.totals)
            whole = rows[0] if len(rows) == 1 else self._outcome(f"group{number}", group.label, group.totals)
            groups.append(GroupRows(group, rows, whole))
        return tuple(groups)

    def _row(self, totals: Sequence[int]) -> Outcome:
        label = shown(totals[0]) if len(totals) == 1 else spans(totals)
        return self._outcome(str(totals[0]).replace("-", "minus"), label, totals)

    def _outcome(self, key: str, label: str, totals: Sequence[int]) -> Outcome:
        ways = sum(self.dice.distribution.ways[total] for total in totals)
        return Outcome(key, label, tuple(totals), ways, sum(self.counts.get(total, 0) for total in totals))


def topic_of(dice: Dice, game: Game | None) -> str:
    """What tells a class's worksheets apart, when it has done more than one."""
    return game.title if game else str(dice)


def check_size(dice: Dice) -> None:
    if dice.distribution.denominator > MOST_POSSIBLE_ROLLS:
        raise RollbookError(f"{dice} can fall in more than a million million ways, which is too many for a worksheet.")
