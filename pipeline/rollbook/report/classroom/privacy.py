"""What a student may be shown of the class."""

from collections import Counter
from collections.abc import Hashable, Sequence
from hashlib import sha256

from rollbook.analysis.session import AnyAnalysis, SessionAnalysis
from rollbook.analysis.study import Analysis
from rollbook.rolls import Rolls

LARGEST_SHARE_OF_THE_REST = 0.8


def pools_to_share(analysis: Analysis[AnyAnalysis]) -> dict[AnyAnalysis, Rolls]:
    """The class's tally, or a decay's runs, for each session whose report may hold it.

    A student can take their own rolls from the pool. What is left must not be one classmate's, or nearly so.
    """
    if analysis.pooled is None:
        return {}
    rolls = analysis.pooled.session.rolls
    tally = rolls if rolls.dice.shape == "decay" else as_tally(rolls)
    rolled: Counter[Hashable] = Counter()
    for member in analysis.members:
        rolled[_who(member)] += member.n
    largest = rolled.most_common(2)

    def hides_classmates(session: AnyAnalysis) -> bool:
        others = [n for who, n in largest if who != _who(session)]
        return bool(others) and others[0] <= LARGEST_SHARE_OF_THE_REST * (tally.n - rolled[_who(session)])

    return {each: tally for each in analysis.sessions if each.session.dice == tally.dice and hides_classmates(each)}


def as_tally(rolls: Rolls) -> Rolls:
    return Rolls.from_tally(rolls.dice, rolls.counts)


def in_unrevealing_order(members: Sequence[SessionAnalysis]) -> list[SessionAnalysis]:
    """Shuffled, the same way each time. In the roster's order, each step of a running total would name a student."""
    return sorted(members, key=lambda each: sha256(repr(sorted(each.rolls.counts.items())).encode()).digest())


def _who(analysis: AnyAnalysis) -> Hashable:
    """Partners know each other's rolls, so they count as one."""
    session = analysis.session
    if session.partner_group is not None:
        return "partners", session.partner_group
    return session.student_id or session.student or analysis
