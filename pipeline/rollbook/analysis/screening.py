"""For the teacher: data that is worth a second look. It never accuses or grades."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from math import comb
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rollbook.analysis.fit import fit_of
from rollbook.analysis.frames import frame
from rollbook.analysis.methods.binomial import SMALLEST_P, at_least
from rollbook.analysis.methods.copied import Runs, same_tally_chance, shared_run_bound, telling_run
from rollbook.analysis.methods.invented import count_repeats, repeat_chance, too_few_repeats, too_few_totals, too_flat
from rollbook.analysis.outcomes import value_rows
from rollbook.analysis.session import name_of
from rollbook.errors import RollbookError, UsageError
from rollbook.rolls import RollSession
from rollbook.words import describe_values

if TYPE_CHECKING:
    from pandas import DataFrame

RATES = (0.05, 0.01)
SHARE_FOR_STUDENTS = 0.8  # of the error rate; the rest is for pairs
TESTS_EACH = 3
SHARE_FOR_BLATANT = 0.025  # of the students' share, for each of two more tests that need very little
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
    session: RollSession
    name: str

    @cached_property
    def runs(self) -> Runs | None:
        """None for a tally, or for rolls that were sorted."""
        totals = self.session.rolls.in_order
        if totals is None or (np.diff(totals) >= 0).all() or (np.diff(totals) <= 0).all():
            return None
        return Runs(totals)

    @cached_property
    def repeat_chance(self) -> float:
        return repeat_chance(self.session.dice.distribution)


def screen(sessions: Sequence[RollSession], rate: float = 0.05) -> Screening:
    """At most `rate` of honest classes get any flag."""
    if rate not in RATES:
        raise UsageError(f"The share of honest classes that may get a flag must be 0.05 or 0.01, not {rate}.")
    rolled = [session for session in sessions if session.n]
    if not rolled:
        raise RollbookError("There are no rolls to screen. Import or record some first.")
    hand_ins = [_HandIn(session, name_of(session)) for session in rolled]
    alone = {hand_in: _alone(hand_in, SHARE_FOR_STUDENTS * rate / len(rolled)) for hand_in in hand_ins}
    flags = [flag for found in alone.values() for flag in found]
    # A log of a few common totals matches honest classmates too often, and would bring suspicion on them.
    varied = [hand_in for hand_in in hand_ins if all(flag.kind != "few-totals" for flag in alone[hand_in])]
    flags += _copiers(varied, (1 - SHARE_FOR_STUDENTS) * rate / (TESTS_EACH * max(1, comb(len(rolled), 2))))
    warnings = [f'"{name_of(session)}" has no rolls yet.' for session in sessions if not session.n]
    if unordered := [f'"{hand_in.name}"' for hand_in in hand_ins if not hand_in.runs]:
        warnings.append(
            f"Only counts were checked for {', '.join(unordered)}: the rolls are a tally, a grid or sorted."
        )
    return Screening(tuple(flags), len(rolled), rate, tuple(warnings))


def _should_differ(first: RollSession, second: RollSession) -> bool:
    partners = first.partner_group is not None and first.partner_group == second.partner_group
    one_student = first.student_id is not None and first.student_id == second.student_id
    return first.dice == second.dice and not partners and not one_student


def _alone(hand_in: _HandIn, allowance: float) -> list[Flag]:
    """A blatant fault fails the finer tests too, and they would describe it wrongly."""
    level = SHARE_FOR_BLATANT * allowance
    if blatant := next((flag for flag in _blatant(hand_in, level) if flag.p_value <= level), None):
        return [blatant]
    level = (1 - 2 * SHARE_FOR_BLATANT) * allowance / TESTS_EACH
    return [flag for flag in _invented(hand_in, level) if flag.p_value <= level]


def _blatant(hand_in: _HandIn, level: float) -> Iterator[Flag]:
    rolls, runs = hand_in.session.rolls, hand_in.runs
    word, seen = rolls.dice.word, len(rolls.counts)
    which = f"only {seen:,} of the {len(rolls.dice.distribution.totals):,} {word}s ({describe_values(rolls.counts)})"
    what = f"The {rolls.n:,} rolls show {which}."
    yield _flag([hand_in], "few-totals", what, too_few_totals(rolls.dice.distribution, rolls.n, seen))
    # The bound for two sessions holds for two stretches of one, so long as they do not overlap.
    telling = telling_run(rolls.n, rolls.n, hand_in.repeat_chance, level)
    if runs and telling and runs.recurs(telling):
        length = runs.longest_recurring()
        what = f"The list repeats itself, as if part of it were pasted: {length:,} {word}s in a row come twice."
        yield _flag([hand_in], "pasted", what, shared_run_bound(rolls.n, rolls.n, length, hand_in.repeat_chance))


def _invented(hand_in: _HandIn, level: float) -> Iterator[Flag]:
    rolls = hand_in.session.rolls
    distribution, word = rolls.dice.distribution, rolls.dice.word
    fit = fit_of(distribution, rolls.counts)
    yield _flag([hand_in], "too-close", "The counts are closer to theory than real rolls usually come.", fit.p_as_close)
    if (flat := too_flat(distribution, rolls.counts, level)) <= level:
        rows = value_rows(distribution, rolls.counts)
        top = max(rows, key=lambda row: row.residual)
        if top.residual**2 > sum(row.residual**2 for row in rows) / 2:
            what = f"The rare {word} {top.name} came up {top.count:,} times, where theory expects {top.expected:,.1f}."
            yield _flag([hand_in], "rare-total", what, flat)
        else:
            yield _flag(
                [hand_in], "too-flat", f"The rare {word}s came up too often, and the common ones too seldom.", flat
            )
    if hand_in.runs:
        repeats, usual = count_repeats(hand_in.runs.totals), (rolls.n - 1) * hand_in.repeat_chance
        what = f"Too few rolls repeat the one before: {repeats:,}, where about {usual:,.0f} would be usual."
        yield _flag([hand_in], "few-repeats", what, too_few_repeats(distribution, rolls.n, repeats))


def _copiers(hand_ins: Sequence[_HandIn], level: float) -> Iterator[Flag]:
    """One flag for each group that shared rolls join up, with the group's weakest link as its reason."""
    group_of = {hand_in: hand_in for hand_in in hand_ins}
    links: list[tuple[_HandIn, Flag]] = []
    for first, second in combinations(hand_ins, 2):
        ours, theirs = group_of[first], group_of[second]
        if ours is theirs or not _should_differ(first.session, second.session):
            continue
        # A whole copy fails all three tests, and saying so once is enough.
        if found := next((flag for flag in _together(first, second, level) if flag.p_value <= level), None):
            links.append((first, found))
            group_of = {each: ours if group is theirs else group for each, group in group_of.items()}
    for group in dict.fromkeys(group_of[first] for first, _ in links):
        link = max((flag for first, flag in links if group_of[first] is group), key=lambda flag: flag.p_value)
        names, ids = _who([each for each in hand_ins if group_of[each] is group])
        if len(names) > 2:
            example = f"Each has rolls in common with another. For example, {' and '.join(link.students)}:"
            link = replace(
                link, students=names, student_ids=ids, reason=f"{example} {link.reason[0].lower()}{link.reason[1:]}"
            )
        yield link


def _together(first: _HandIn, second: _HandIn, level: float) -> Iterator[Flag]:
    pair, chance, word = [first, second], first.repeat_chance, first.session.dice.word
    if first.runs and second.runs:
        sizes = len(first.runs.totals), len(second.runs.totals)
        shorter = min(sizes)
        same = int(np.count_nonzero(first.runs.totals[:shorter] == second.runs.totals[:shorter]))
        if same > shorter * chance and (p_value := float(at_least(same, shorter, chance))) <= level:
            usual = shorter * chance
            what = f"Roll for roll, {same:,} of {shorter:,} {word}s match, where about {usual:,.0f} would be usual."
            yield _flag(pair, "same-positions", what, p_value)
        telling = telling_run(*sizes, chance, level)
        if telling and first.runs.shares(second.runs, telling):
            length = first.runs.longest_shared(second.runs)
            what = f"Both have the same run of {length:,} {word}s, forwards or backwards."
            yield _flag(pair, "shared-run", what, shared_run_bound(*sizes, length, chance))
    rolls = first.session.rolls
    if rolls.counts == second.session.rolls.counts:
        p_value = same_tally_chance(rolls.dice.distribution, rolls.n)
        yield _flag(pair, "same-tally", f"Both have exactly the same count of every {word}.", p_value)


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
    reason = f"{what} Honest rolling does that {how_often}."
    return Flag(names, kind, reason, max(p_value, SMALLEST_P), ids, shared=len(hand_ins) > 1)
