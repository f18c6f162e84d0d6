"""What a worksheet is made from, and the rows into which it sorts the outcomes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, groupby
from math import ceil

from rollbook.dice import Dice
from rollbook.dice.repeats import Wait
from rollbook.errors import RollbookError
from rollbook.labs.lab import Group, Lab
from rollbook.render.values import shown
from rollbook.report.options import Level
from rollbook.report.wording import counted, listed, spans

MOST_ROWS = 21  # past this, each row holds several totals
MOST_ROWS_BESIDE_EVENTS = 12
RANGES = 10
WAIT_ROWS = 6  # before the open one
MOST_POSSIBLE_ROLLS = 10**12  # a spreadsheet holds no more than 15 digits
EDITION = 2  # a stored worksheet is asked only what its own edition asked

_DONE = {"roll": "rolled", "toss": "tossed", "spin": "spun"}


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
    """A lab's event. `whole` is its subtotal, or its only row. `chance` names the question on its probability."""

    group: Group
    rows: tuple[Outcome, ...]
    whole: Outcome
    chance: str


@dataclass(frozen=True)
class Tested:
    """A lab's hypothesis, with the data's verdict on it."""

    claim: str
    verdict: str
    p_value: float


@dataclass(frozen=True)
class Experiment:
    """A student's trials of one part of a lab, when their worksheet was made.

    `verdict` is the data's: on the likeliest event if the lab names one, or else on fairness. Any other hypothesis
    is in `tested`.
    """

    dice: Dice
    lab: Lab | None
    counts: Mapping[int, int]
    verdict: str
    p_value: float
    level: Level = "standard"
    tested: Tested | None = None
    left: Sequence[int] = ()  # of a decay: the dice left after each throw
    edition: int = 1

    @property
    def is_basic(self) -> bool:
        return self.level == "basic"

    @property
    def topic(self) -> str:
        return topic_of(self.dice, self.lab)

    @property
    def n(self) -> int:
        return sum(self.counts.values())

    @property
    def trials(self) -> str:
        """`100 rolls`."""
        return counted(self.n, self.dice.trial, self.dice.trials)

    @property
    def verb(self) -> str:
        """What a student does to an outcome: `roll` it, `spin` it or `get` it."""
        return self.dice.trial if self.dice.trial in _DONE and self.dice.shape == "throw" else "get"

    @property
    def done(self) -> str:
        return _DONE.get(self.verb, "got")

    @property
    def times(self) -> str:
        """The heading of the counts."""
        return f"Times {self.done}" if self.verb in _DONE else "Count"

    @property
    def figure_3(self) -> str:
        """The label of the counts beside theory. A bet's sheet has no figure before them."""
        return "Figure 1" if self.dice.shape == "bet" else "Figure 3"

    @property
    def gap(self) -> str:
        """What a count minus its expected count is called. An outcome may be a difference itself."""
        return "gap" if self.word == "difference" else "difference"

    @property
    def possible_rolls(self) -> int:
        return self._binned.distribution.denominator

    @property
    def out_of(self) -> int | None:
        """The equally likely ways, where a student would count them."""
        return self.possible_rolls if self.dice.shape == "throw" else None

    @property
    def word(self) -> str:
        return self.dice.word

    @property
    def has_row_for_each_total(self) -> bool:
        return self.dice.open_total is None and len(self.dice.distribution.totals) <= MOST_ROWS

    @property
    def compares_only_groups(self) -> bool:
        """Whether Figure 3 passes over the many outcomes, for a lesson that is about its events."""
        is_long = len(self.rows) > MOST_ROWS_BESIDE_EVENTS and self.edition > 1
        return bool(self.groups) and (is_long or self.dice.shape == "race")

    @property
    def asks_for_groups(self) -> bool:
        """If each event is one outcome, its probability has been asked for already."""
        return self.edition == 1 or any(len(group.totals) > 1 for group in (self.lab.groups if self.lab else ()))

    @property
    def compared(self) -> tuple[Outcome, ...]:
        """The rows of Figure 3, without its subtotals."""
        return tuple(each.whole for each in self.groups) if self.compares_only_groups else self.rows

    @cached_property
    def rows(self) -> tuple[Outcome, ...]:
        distribution = self._binned.distribution
        if last := self._binned.open_total:
            width = ceil((last - 1) / WAIT_ROWS)
            closed = (self._row(range(first, first + width)) for first in range(1, last, width))
            return *closed, self._row([last])
        if self.has_row_for_each_total:
            return tuple(self._row([total]) for total in distribution.totals)
        if self.lab and self.lab.groups:
            return tuple(self._row(sorted(group.totals)) for group in self.lab.groups)
        # Ranges that are about equally likely, so that none is too rare to say anything about.
        ranges = {
            total: RANGES * (2 * up_to - distribution.ways[total]) // (2 * distribution.denominator)
            for total, up_to in zip(distribution.totals, accumulate(distribution.weights), strict=True)
        }
        return tuple(self._row(list(totals)) for _, totals in groupby(ranges, ranges.get))

    @cached_property
    def groups(self) -> tuple[GroupRows, ...]:
        groups = []
        for number, group in enumerate(self.lab.groups if self.lab else (), 1):
            rows = tuple(row for row in self.rows if row.totals[0] in group.totals)
            whole = rows[0] if len(rows) == 1 else self._outcome(f"group{number}", group.label, group.totals)
            groups.append(GroupRows(group, rows, whole, f"{'group' if self.asks_for_groups else 'chance'}_{whole.key}"))
        return tuple(groups)

    def chance(self, outcome: Outcome) -> Fraction:
        return Fraction(outcome.ways, self.possible_rolls)

    def named(self, totals: Sequence[int], joiner: str = "and") -> str:
        """`4 to 9 and 12`, `Red or Blue`, `3.2 to 3.8`."""
        dice = self._binned
        if len(totals) == 1:
            return dice.label(totals[0]) if dice.open_total or not dice.is_whole else shown(totals[0])
        if dice.is_whole:
            return spans(totals, joiner)
        between = [total for total in dice.distribution.totals if min(totals) <= total <= max(totals)]
        if not dice.names and len(between) == len(totals) > 2:
            return f"{dice.label(between[0])} to {dice.label(between[-1])}"
        return listed(map(dice.label, sorted(totals)), joiner)

    @cached_property
    def _binned(self) -> Dice:
        """A wait's rows reach a little past its mean, whatever was rolled."""
        if not isinstance(wait := self.dice, Wait):
            return wait
        width = max(1, round(wait.mean / WAIT_ROWS))
        return replace(wait, last=1 + width * min(WAIT_ROWS, ceil(2 * wait.mean)))

    def _row(self, totals: Sequence[int]) -> Outcome:
        return self._outcome(str(totals[0]).replace("-", "minus"), self.named(totals), totals)

    def _outcome(self, key: str, label: str, totals: Sequence[int]) -> Outcome:
        dice = self._binned
        ways = sum(dice.distribution.ways[total] for total in totals)
        if (last := dice.open_total) and last in totals:
            count = sum(count for total, count in self.counts.items() if total >= last)
        else:
            count = sum(self.counts.get(total, 0) for total in totals)
        return Outcome(key, label, tuple(totals), ways, count)


def topic_of(dice: Dice, lab: Lab | None) -> str:
    """What tells a class's worksheets apart, when it has done more than one."""
    return lab.title if lab else str(dice)


def check_size(dice: Dice) -> None:
    if dice.shape == "throw" and dice.distribution.denominator > MOST_POSSIBLE_ROLLS:
        raise RollbookError(f"{dice} can fall in more than a million million ways, which is too many for a worksheet.")
    if dice.shape == "race" and len(dice.distribution.totals) > MOST_ROWS:
        raise RollbookError(f"{dice} has more than {MOST_ROWS} horses, which is too many for a worksheet.")
    if dice.shape == "race" and dice.step:
        check_size(dice.step)
