"""Nothing is taken from a student in silence: a change that would lower a count says so before it is kept."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import TypeVar

from sqlalchemy import Connection

from rollbook.classes import lookup, names
from rollbook.classes.counting.count import ClassCount
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.errors import RollbookError

Result = TypeVar("Result")
_MOST_NAMED = 5


class Change:
    """One transaction, with what the user must hear before it is kept, and what after."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.warnings: list[str] = []
        self.notes: list[str] = []
        self._dice: dict[int, Dice] = {}
        self._before: dict[int, dict[int, int]] = {}

    def watch(self, classroom_id: int | None, *, but: int | None = None) -> None:
        """Note a class's counts before changing them. `but` is a student whose loss is the very thing asked for."""
        if classroom_id and classroom_id not in self._before:
            count = self._count(classroom_id)
            self._dice[classroom_id] = Dice.parse(count.dice or "2d6")
            self._before[classroom_id] = {each.id: count.n(each) for each in count.students if each.id != but}

    def losses(self) -> Iterator[str]:
        for classroom_id, before in self._before.items():
            count, losers = self._count(classroom_id), defaultdict(list)
            for student in count.students:
                if count.n(student) < before.get(student.id, 0):
                    losers[before[student.id], count.n(student)].append(names.told_apart(student, count.students))
            dice = self._dice[classroom_id]
            if len(losers) > _MOST_NAMED:
                yield f"Fewer {dice.trials} will count for {sum(map(len, losers.values())):,} students."
            else:
                yield from (
                    f"{listed(who)} will go from {old:,} to {new:,} {dice.trial if new == 1 else dice.trials}."
                    for (old, new), who in losers.items()
                )

    def _count(self, classroom_id: int) -> ClassCount:
        return ClassCount(self.connection, lookup.classroom_with_id(self.connection, classroom_id))


class _NotAgreedError(Exception):
    """Rolls the transaction back, so that no lock waits on a person."""


def make(context: Context, work: Callable[[Change], Result]) -> Result:
    """Do the work in one transaction. Its warnings go first to whoever can confirm them, or else are only told."""
    agreed = ""
    while True:
        try:
            with context.database.changing() as connection:
                change = Change(connection)
                result = work(change)
                warning = " ".join([*change.warnings, *change.losses()])
                if context.confirm and warning not in ("", agreed):
                    raise _NotAgreedError
            break
        except _NotAgreedError:
            if not (context.confirm and context.confirm(warning)):
                raise RollbookError("Nothing was changed.") from None
            agreed = warning
    for note in [*([f"Warning: {warning}"] if warning != agreed and warning else []), *change.notes]:
        context.notify(note)
    return result


def listed(who: list[str]) -> str:
    if len(who) > _MOST_NAMED:
        return f"{len(who):,} students"
    return " and ".join(filter(None, [", ".join(who[:-1]), who[-1]]))
