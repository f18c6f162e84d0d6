"""Partners may each hand in the log that they share. A correction to one copy is made to the others too."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from sqlalchemy import Connection

from rollbook.classes import lookup
from rollbook.rolls import Rolls
from rollbook.store import corrections, rolls, sessions
from rollbook.store.sessions import StoredSession


def are_copies(first: Rolls, second: Rolls) -> bool:
    if first.totals is None or second.totals is None:
        return first.dice == second.dice and dict(first.counts) == dict(second.counts)
    return first.dice == second.dice and np.array_equal(first.totals, second.totals)


@contextmanager
def kept_in_step(connection: Connection, stored: StoredSession) -> Iterator[None]:
    """For one change to one roll or count. A list cannot follow a tally, which does not say which roll changed."""
    team = sessions.of_partners(connection, stored.partner_group) if stored.partner_group else []
    others = [each for each in team if each.student_id != stored.student_id and each.n == stored.n]
    before = sessions.load_rolls(connection, stored) if others else None
    yield
    if before is None:
        return
    after = sessions.load_rolls(connection, lookup.find_session(connection, stored.id))
    for other in others:
        if are_copies(before, sessions.load_rolls(connection, other)) and not are_copies(before, after):
            if other.is_tally:
                _follow_counts(connection, other, before, after)
            elif not stored.is_tally:
                _follow_roll(connection, stored, other, before, after)


def _follow_counts(connection: Connection, copy: StoredSession, before: Rolls, after: Rolls) -> None:
    for total in {*before.counts, *after.counts}:
        old, new = before.counts.get(total, 0), after.counts.get(total, 0)
        rolls.put_count(connection, copy.id, total, new)
        corrections.note(connection, copy.id, "count", old, new, total)


def _follow_roll(
    connection: Connection, stored: StoredSession, copy: StoredSession, before: Rolls, after: Rolls
) -> None:
    assert before.totals is not None and after.totals is not None
    shared = min(before.n, after.n)
    number = int(np.append(before.totals[:shared] != after.totals[:shared], True).argmax()) + 1
    rolls.unpack(connection, copy.id)
    position = rolls.position_of(connection, copy.id, number) or rolls.last_position(connection, copy.id) + 1
    if after.n > before.n:
        rolls.make_room(connection, copy.id, position)
    source = rolls.position_of(connection, stored.id, number) if after.n >= before.n else None
    corrections.change_roll(connection, copy.id, position, rolls.get(connection, stored.id, source) if source else None)
