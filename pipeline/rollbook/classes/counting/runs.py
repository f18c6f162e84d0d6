"""Load the rolls that count, as sessions for analysis, reports and screening."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from rollbook.classes.counting.count import ClassCount, Count, team_of, with_teams
from rollbook.dice import Dice
from rollbook.rolls import Rolls, RollSession
from rollbook.store import sessions
from rollbook.store.sessions import StoredSession
from rollbook.store.students import Student


def of_class(connection: Connection, count: ClassCount) -> list[RollSession]:
    """Each run that counts. A partner who handed in a copy of one is listed too, outside the pool."""
    loaded = {stored.id: _load(connection, count, stored) for stored in count.counted}
    if pooled := {stored.id for pool in count.pools.values() for stored in pool}:
        loaded = {key: run if key in pooled else replace(run, not_pooled="other dice") for key, run in loaded.items()}
    has_it = {(stored.id, stored.student_id) for stored in count.counted}
    for stored in count.sessions:
        kept = count.repeats.get(stored.id)
        if kept and stored.student_id and (kept.id, stored.student_id) not in has_it:
            has_it.add((kept.id, stored.student_id))
            copy = sessions.load(connection, stored)
            same = {name: getattr(loaded[kept.id], name) for name in ("rolls", "recorded", "unfinished")}
            loaded[stored.id] = replace(copy, **same, not_pooled="repeat")
    return [loaded[key] for key in sorted(loaded)]


def named(connection: Connection, wanted: Sequence[StoredSession]) -> list[RollSession]:
    """Just the sessions asked for. One that repeats another of them stays out of their pool."""
    theirs = Count(connection, with_teams(connection, wanted))
    repeats = theirs.repeats if len(theirs.sessions) == len(wanted) else Count(connection, wanted).repeats
    loaded = (_load(connection, theirs, stored) for stored in wanted)
    return [replace(run, not_pooled="repeat") if run.id in repeats else run for run in loaded]


def by_student(connection: Connection, count: ClassCount, loaded: Sequence[RollSession]) -> Iterator[RollSession]:
    """What `of_class` loaded, as a session for each student and part, in their own name. Then the nameless."""
    runs, pooled = {run.id: run for run in loaded}, set()
    for student in count.students:
        for session in of_student(connection, count, student, runs):
            yield replace(session, not_pooled="repeat") if session.id in pooled else session
            pooled.add(session.id)
    yield from (runs[stored.id] for stored in count.of_team(None) if stored.id in runs)


def of_student(
    connection: Connection, count: ClassCount, student: Student, loaded: dict[int | None, RollSession] | None = None
) -> Iterator[RollSession]:
    """A student's runs as one session for each of the class's parts or, if they have none of those, each trial."""
    by_part = defaultdict(list)
    for stored in count.runs(student):
        by_part[count.part_of(stored)].append((loaded or {}).get(stored.id) or _load(connection, count, stored))
    in_class = [part for part in count.parts if part in by_part] if count.classroom.dice else []
    for part in in_class or by_part:
        runs = [run if run.student_id == student.id else _as_partners(run, student) for run in by_part[part]]
        session = runs[0] if len(runs) == 1 else _joined(runs)
        yield replace(session, predictions=_predictions(connection, count, student.id, part) or session.predictions)


def _load(connection: Connection, count: Count, stored: StoredSession) -> RollSession:
    """A student who predicts and then uploads has the prediction in one session, and the rolls in another."""
    run, part = sessions.load(connection, stored), count.part_of(stored)
    if part != stored.dice:
        trials, unfinished = run.rolls.as_trials(Dice.parse(part))
        run = replace(run, rolls=trials, recorded=run.rolls, unfinished=unfinished)
    if isinstance(count, ClassCount) and part != stored.trial:  # its own lab would count it otherwise than its class
        run = replace(run, game=count.classroom.game)
    if run.predictions or not stored.student_id or len(count.handed_in_by(stored.student_id)) == 1:
        return run
    is_first = stored == next((each for each in count.of_team(team_of(stored)) if count.part_of(each) == part), None)
    return replace(run, predictions=_predictions(connection, count, stored.student_id, part)) if is_first else run


def _predictions(connection: Connection, count: Count, student_id: int, part: str) -> tuple[str, ...]:
    """What the student predicted before any of their rolls that count."""
    for stored in count.handed_in_by(student_id):
        if count.part_of(stored) == part:
            claims = sessions.claims(connection, stored.id)
            if claims or (stored.n and stored.id not in count.repeats):
                return claims
    return ()


def _as_partners(run: RollSession, student: Student) -> RollSession:
    # The file's name, its headings and the warnings about it may hold the other partner's name.
    return replace(
        run, student=student.name, student_id=student.id, name=student.name, source=None, part="", warnings=()
    )


def _joined(runs: Sequence[RollSession]) -> RollSession:
    first, recorded = runs[0], [run.recorded for run in runs if run.recorded]

    def shared(label: str) -> object:
        return getattr(first, label) if all(getattr(run, label) == getattr(first, label) for run in runs) else None

    return replace(
        first,
        name=first.student or first.name,
        rolls=Rolls.joined([run.rolls for run in runs]),
        origin=first.origin if shared("origin") else "spreadsheet",
        source=first.source if shared("source") else None,
        part="",
        rolled_with=first.rolled_with if shared("rolled_with") else None,
        seed=None,
        game=next(filter(None, (run.game for run in runs)), None),
        skipped=sum(run.skipped for run in runs),
        corrections=sum(run.corrections for run in runs),
        warnings=tuple(warning for run in runs for warning in run.warnings),
        recorded=Rolls.joined(recorded) if len(recorded) == len(runs) else None,
        unfinished=sum(run.unfinished for run in runs),
        runs=tuple(runs),
    )
