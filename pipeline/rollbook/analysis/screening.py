"""For the teacher: data that is worth a second look. It never accuses or grades."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from math import comb
from typing import TYPE_CHECKING, Any, Literal, cast

import numpy as np

from rollbook.analysis.claims import name_of
from rollbook.analysis.decay import why_no_run
from rollbook.analysis.fit import fit_trials
from rollbook.analysis.frames import frame
from rollbook.analysis.methods.binomial import SMALLEST_P, at_least
from rollbook.analysis.methods.copied import Runs, same_tally_chance, shared_run_bound, telling_run
from rollbook.analysis.methods.dwindling import same_start_chance, too_smooth
from rollbook.analysis.methods.invented import count_repeats, repeat_chance, too_few_repeats, too_few_totals, too_flat
from rollbook.analysis.outcomes import value_rows
from rollbook.dice import Dice
from rollbook.dice.decay import Decay
from rollbook.errors import RollbookError, UsageError
from rollbook.rolls import Rolls, RollSession
from rollbook.words import describe_values, joined

if TYPE_CHECKING:
    from pandas import DataFrame

RATES = (0.05, 0.01)
SHARE_FOR_STUDENTS = 0.8  # of the error rate; the rest is for pairs
TESTS_EACH = 3
SHARE_FOR_BLATANT = 0.025  # of the students' share, for each of two more tests that need very little
FINE_BINS = 1000  # waits are compared in the bins that so many would have, which are the same for everyone
FEWEST_SORTED = 12  # a shorter list may well be in order by chance
LIMITS = (
    "A flag cannot tell who copied from whom. Rolls made by software, a few edits, keeping the best of "
    "several tries, and copies that were shuffled and edited all escape these checks."
)

Kind = Literal[
    "few-totals",
    "pasted",
    "too-close",
    "too-flat",
    "rare-total",
    "few-repeats",
    "same-positions",
    "shared-run",
    "same-tally",
]


@dataclass(frozen=True)
class Flag:
    """One student's doubtful rolls or, if `shared`, the rolls that a group has in common."""

    students: tuple[str, ...]
    kind: Kind
    reason: str
    p_value: float  # for this one test, before allowing for the size of the class
    student_ids: tuple[int, ...] = ()  # of those who are stored
    shared: bool = False


@dataclass(frozen=True, repr=False)
class Screening:
    """Data worth a second look."""

    flags: tuple[Flag, ...]
    students: int
    rate: float
    warnings: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Screening of {self.students:,}: {len(self.flags):,} worth a second look>"

    @property
    def caveat(self) -> str:
        """What to show with any flags, or with none."""
        chance = f"up to 1 honest class in {1 / self.rate:.0f} gets one by chance"
        return f"A flag is a reason to ask, not proof: {chance}. {LIMITS}"

    @property
    def table(self) -> "DataFrame":
        """A row for each flag."""
        rows = (vars(flag) | {"students": " and ".join(flag.students)} for flag in self.flags)
        return frame(rows, ["students", "kind", "reason", "p_value"])

    def to_dict(self) -> dict[str, Any]:
        """What `screen --json` prints."""
        return {
            "flags": [
                vars(flag) | {"students": list(flag.students), "student_ids": list(flag.student_ids)}
                for flag in self.flags
            ],
            "rate": self.rate,
            "caveat": self.caveat,
            "warnings": list(self.warnings),
        }


@dataclass(frozen=True, eq=False)
class _HandIn:
    """A session of independent trials."""

    session: RollSession
    recorded: Rolls
    part: str  # starts each reason, if a student hands in several kinds of trial

    @property
    def name(self) -> str:
        return name_of(self.session)

    @cached_property
    def rolls(self) -> Rolls:
        return self.recorded.binned(FINE_BINS)

    @property
    def dice(self) -> Dice:
        return self.rolls.dice

    @cached_property
    def runs(self) -> Runs | None:
        """None for a tally, or for rolls that were sorted."""
        totals = self.rolls.in_order
        if totals is None or (np.diff(totals) >= 0).all() or (np.diff(totals) <= 0).all():
            return None
        return Runs(totals)

    @property
    def lacks_order(self) -> bool:
        return not self.runs and (not self.rolls.ordered or self.rolls.n >= FEWEST_SORTED)

    @cached_property
    def repeat_chance(self) -> float:
        return repeat_chance(self.dice.distribution)

    @property
    def twin_chance(self) -> float:
        """That two honest lists of this length are the same."""
        return self.repeat_chance**self.rolls.n

    def alone(self, allowance: float) -> list[Flag]:
        """A blatant fault fails the finer tests too, and they would describe it wrongly."""
        level = SHARE_FOR_BLATANT * allowance
        if blatant := next((flag for flag in _blatant(self, level) if flag.p_value <= level), None):
            return [blatant]
        level = (1 - 2 * SHARE_FOR_BLATANT) * allowance / TESTS_EACH
        return [flag for flag in _invented(self, level) if flag.p_value <= level]

    def beside(self, other: "_HandIn", level: float) -> Iterator[Flag]:
        return _together(self, other, level)


class _DecayRun(_HandIn):
    """One run. Its numbers always fall and depend on each other, so it has tests of its own."""

    @property
    def dice(self) -> Decay:
        return cast(Decay, self.rolls.dice)

    @property
    def lacks_order(self) -> bool:
        return False

    @property
    def twin_chance(self) -> float:
        return same_start_chance(self.dice, self.rolls.n)

    def alone(self, allowance: float) -> list[Flag]:
        p_value = too_smooth(self.dice, self.rolls.runs[0])
        what = "The numbers left follow theory's curve more smoothly than real throws usually do."
        return [_flag([self], "too-close", what, p_value)] if p_value <= allowance else []

    def beside(self, other: _HandIn, level: float) -> Iterator[Flag]:
        shorter = min(self.rolls.n, other.rolls.n)
        same = int(np.logical_and.accumulate(self.rolls.runs[0][:shorter] == other.rolls.runs[0][:shorter]).sum())
        what = f"Both have the same {self.dice.word} after each of the first {same:,} throws."
        yield _flag([self, other], "same-positions", what, same_start_chance(self.dice, same))


def screen(sessions: Sequence[RollSession], rate: float = 0.05) -> Screening:
    """At most `rate` of honest classes get any flag."""
    if rate not in RATES:
        raise UsageError(f"The share of honest classes that may get a flag must be 0.05 or 0.01, not {rate}.")
    hand_ins, warnings = _hand_ins(sessions)
    if not hand_ins:
        is_empty = not any(session.n for session in sessions)
        raise RollbookError(
            "There are no rolls to screen. Import or record some first." if is_empty else " ".join(warnings)
        )
    alone = {hand_in: hand_in.alone(SHARE_FOR_STUDENTS * rate / len(hand_ins)) for hand_in in hand_ins}
    flags = [flag for found in alone.values() for flag in found]
    # A log of a few common totals matches honest classmates too often, and would bring suspicion on them.
    varied = [hand_in for hand_in in hand_ins if all(flag.kind != "few-totals" for flag in alone[hand_in])]
    alike = Counter(hand_in.dice for hand_in in hand_ins)
    pairs = sum(comb(count, 2) for count in alike.values())
    level = (1 - SHARE_FOR_STUDENTS) * rate / (TESTS_EACH * max(1, pairs))
    flags += _copiers(varied, level)
    if unordered := _quoted([hand_in for hand_in in hand_ins if hand_in.lacks_order]):
        warnings.append(f"Only counts were checked for {unordered}: the rolls are a tally, a grid or sorted.")
    if short := [hand_in for hand_in in hand_ins if alike[hand_in.dice] > 1 and hand_in.twin_chance > level]:
        whose = "anyone" if len(short) == len(hand_ins) else _quoted(short)
        trials = joined(dict.fromkeys(hand_in.dice.trials for hand_in in short))
        warnings.append(f"Copying may not show for {whose}: with so few {trials}, honest lists can match by chance.")
    students = {each.session.student_id or each.session.student or each.session for each in hand_ins}
    return Screening(tuple(flags), len(students), rate, tuple(warnings))


def _hand_ins(sessions: Sequence[RollSession]) -> tuple[list[_HandIn], list[str]]:
    """Also why any session was not checked. Single rolls say far more than the races or waits made from them."""
    hand_ins: list[_HandIn] = []
    warnings = []
    has_parts = len({session.dice for session in sessions if session.n}) > 1
    for session in sessions:
        rolls, part = session.recorded or session.rolls, f"{session.dice.title}: " if has_parts else ""
        if not rolls.n:
            warnings.append(f'"{name_of(session)}" has no {rolls.dice.trials} yet.')
        elif rolls.dice.shape != "decay":
            hand_ins.append(_HandIn(session, rolls, part))
        elif why := why_no_run(rolls):
            warnings.append(f'"{name_of(session)}" was not checked. {why}')
        else:
            hand_ins += [_DecayRun(session, Rolls.from_totals(rolls.dice, run), part) for run in rolls.runs]
    return hand_ins, warnings


def _quoted(hand_ins: Sequence[_HandIn]) -> str:
    return ", ".join(dict.fromkeys(f'"{hand_in.name}"' for hand_in in hand_ins))


def _should_differ(first: RollSession, second: RollSession) -> bool:
    partners = first.partner_group is not None and first.partner_group == second.partner_group
    one_student = first.student_id is not None and first.student_id == second.student_id
    return not partners and not one_student


def _blatant(hand_in: _HandIn, level: float) -> Iterator[Flag]:
    rolls, runs = hand_in.rolls, hand_in.runs
    dice, seen = rolls.dice, len(rolls.counts)
    is_plain = dice.is_whole and dice.open_total not in rolls.counts
    named = describe_values(rolls.counts) if is_plain else joined(map(dice.label, rolls.counts))
    among = f"different {dice.words}" if dice.open_total else f"of the {len(dice.distribution.totals):,} {dice.words}"
    what = f"The {rolls.n:,} {dice.trials} show only {seen:,} {among} ({named})."
    yield _flag([hand_in], "few-totals", what, too_few_totals(rolls.dice.distribution, rolls.n, seen))
    # The bound for two sessions holds for two stretches of one, so long as they do not overlap.
    telling = telling_run(rolls.n, rolls.n, hand_in.repeat_chance, level)
    if runs and telling and runs.recurs(telling):
        length = runs.longest_recurring()
        what = f"The list repeats itself, as if part of it were pasted: {length:,} {dice.words} in a row come twice."
        yield _flag([hand_in], "pasted", what, shared_run_bound(rolls.n, rolls.n, length, hand_in.repeat_chance))


def _invented(hand_in: _HandIn, level: float) -> Iterator[Flag]:
    rolls = hand_in.recorded.binned()
    dice, distribution = rolls.dice, rolls.dice.distribution
    fit = fit_trials(dice, rolls.counts)
    yield _flag([hand_in], "too-close", "The counts are closer to theory than real rolls usually come.", fit.p_as_close)
    # Of two outcomes, too many of the rarer is no more than a poor fit.
    if len(distribution.totals) > 2 and (flat := too_flat(distribution, rolls.counts, level)) <= level:
        rows = value_rows(distribution, rolls.counts, dice.key, dice.label)
        top = max(rows, key=lambda row: row.residual)
        if top.residual**2 > sum(row.residual**2 for row in rows) / 2:
            times = "once" if top.count == 1 else f"{top.count:,} times"
            expected = f"{top.expected:,.1f}" if top.expected >= 0.1 else "under 0.1"
            what = f"The rare {dice.word} {top.label} came up {times}, where theory expects {expected}."
            yield _flag([hand_in], "rare-total", what, flat)
        else:
            yield _flag(
                [hand_in], "too-flat", f"The rare {dice.words} came up too often, and the common ones too seldom.", flat
            )
    if hand_in.runs:
        repeats, usual = count_repeats(hand_in.runs.totals), (rolls.n - 1) * hand_in.repeat_chance
        what = f"Too few {dice.trials} repeat the one before: {repeats:,}, where about {usual:,.0f} would be usual."
        yield _flag([hand_in], "few-repeats", what, too_few_repeats(hand_in.dice.distribution, rolls.n, repeats))


def _copiers(hand_ins: Sequence[_HandIn], level: float) -> Iterator[Flag]:
    """One flag for each group that shared rolls join up, with the group's weakest link as its reason."""
    group_of = {hand_in: hand_in for hand_in in hand_ins}
    links: list[tuple[_HandIn, Flag]] = []
    for first, second in combinations(hand_ins, 2):
        ours, theirs = group_of[first], group_of[second]
        if ours is theirs or first.dice != second.dice or not _should_differ(first.session, second.session):
            continue
        # A whole copy fails all three tests, and saying so once is enough.
        if found := next((flag for flag in first.beside(second, level) if flag.p_value <= level), None):
            links.append((first, found))
            group_of = {each: ours if group is theirs else group for each, group in group_of.items()}
    for group in dict.fromkeys(group_of[first] for first, _ in links):
        link = max((flag for first, flag in links if group_of[first] is group), key=lambda flag: flag.p_value)
        names, ids = _who([each for each in hand_ins if group_of[each] is group])
        if len(names) > 2:
            example = f"{group.part}Each has rolls in common with another. For example, {' and '.join(link.students)}:"
            reason = link.reason.removeprefix(group.part)
            link = replace(link, students=names, student_ids=ids, reason=f"{example} {reason[0].lower()}{reason[1:]}")
        yield link


def _together(first: _HandIn, second: _HandIn, level: float) -> Iterator[Flag]:
    pair, chance, dice = [first, second], first.repeat_chance, first.dice
    if first.runs and second.runs:
        sizes = len(first.runs.totals), len(second.runs.totals)
        shorter = min(sizes)
        same = int(np.count_nonzero(first.runs.totals[:shorter] == second.runs.totals[:shorter]))
        if same > shorter * chance and (p_value := float(at_least(same, shorter, chance))) <= level:
            usual = shorter * chance
            what = f"One by one, {same:,} of {shorter:,} {dice.words} match, where about {usual:,.0f} would be usual."
            yield _flag(pair, "same-positions", what, p_value)
        telling = telling_run(*sizes, chance, level)
        if telling and first.runs.shares(second.runs, telling):
            length = first.runs.longest_shared(second.runs)
            what = f"Both have the same run of {length:,} {dice.words}, forwards or backwards."
            yield _flag(pair, "shared-run", what, shared_run_bound(*sizes, length, chance))
    rolls = first.rolls
    if rolls.counts == second.rolls.counts:
        p_value = same_tally_chance(rolls.dice.distribution, rolls.n)
        yield _flag(pair, "same-tally", f"Both have exactly the same count of every {dice.word}.", p_value)


def _who(hand_ins: Sequence[_HandIn]) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """Names and ids, with a student's several sessions named once."""
    names = {each.session.student_id or each: each.name for each in hand_ins}
    return tuple(names.values()), tuple(key for key in names if isinstance(key, int))


def _flag(hand_ins: Sequence[_HandIn], kind: Kind, what: str, p_value: float) -> Flag:
    how_often = (
        "less than once in a million times"
        if p_value <= 1e-6
        else f"at most about once in {float(f'{1 / p_value:.2g}'):,.0f} times"
    )
    names, ids = _who(hand_ins)
    reason = f"{hand_ins[0].part}{what} Honest rolling does that {how_often}."
    return Flag(names, kind, reason, max(p_value, SMALLEST_P), ids, shared=len(hand_ins) > 1)
