"""Files that a recorder saved. Each says which recording it is, so its rolls need not be guessed at.

A phone writes `seat-ID-TIME`, and each roll's key. The offline recorder writes `log-KEY-CHANGES`.
"""

from sqlalchemy import Connection

from rollbook.rolls import NO_FACE, Roll, RollSession
from rollbook.store import rolls, sessions
from rollbook.store.live import keyed_rolls
from rollbook.store.sessions import StoredSession


def seat_name(stored: StoredSession) -> str:
    """An id alone could come again in another database."""
    return f"{stored.id}-{stored.recorded_at:%Y%m%d%H%M%S}"


def same_log(identity: str | None, other: str | None) -> bool:
    return bool(identity and other and identity.startswith("log-") and identity.split("-")[:2] == other.split("-")[:2])


def changes(identity: str | None) -> int:
    """How often the offline recorder's log had changed when the file was saved."""
    return int(str(identity).rpartition("-")[2])


def recording_of(connection: Connection, session: RollSession, classroom_id: int | None) -> StoredSession | None:
    """The standing recording in this class from which a phone saved the file."""
    kind, _, seat = (session.identity or "").partition("-")
    number = seat.partition("-")[0]
    stored = sessions.get(connection, int(number)) if kind == "seat" and number.isdecimal() else None
    if not stored or stored.deleted_at or seat_name(stored) != seat:
        return None
    is_it = (stored.classroom_id, stored.dice) == (classroom_id, str(session.dice))
    return stored if is_it and stored.origin in ("browser", "manual") else None


def add_unsent(connection: Connection, session: RollSession, recording: StoredSession) -> int | None:
    """Store the rolls that the phone never sent, under their keys, so that it may still send them. Says how many.

    None if the file was edited after it was saved.
    """
    if not session.keys or session.rolls.totals is None:
        return None
    totals = session.rolls.totals.tolist()
    faces = [[NO_FACE]] * session.n if session.rolls.faces is None else session.rolls.faces.tolist()
    in_file = {
        key: Roll(total, None if shown[0] == NO_FACE else tuple(shown))
        for key, total, shown in zip(session.keys, totals, faces, strict=True)
    }
    standing = keyed_rolls.listed(connection, recording.id)
    if sum(in_file.get(key or "", roll) != roll for key, roll in standing) > recording.corrections:
        return None
    sent = keyed_rolls.known(connection, [(recording.id, key) for key in in_file])
    unsent = [key for key in in_file if (recording.id, key) not in sent]
    first = rolls.last_position(connection, recording.id) + 1
    keyed_rolls.add_rolls(connection, {(recording.id, key): (at, in_file[key]) for at, key in enumerate(unsent, first)})
    return len(unsent)
