"""A class's lesson at this moment. Theory and names are left out until they are asked for."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from sqlalchemy import Connection

from rollbook.classes.counting.count import ClassCount, team_of
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.errors import StorageError
from rollbook.labs.lab import Lab, usual_question
from rollbook.lesson import switches as lesson
from rollbook.lesson.board import bars, decay, predictions, race, reasons, signal
from rollbook.lesson.board.part import Part, Shown
from rollbook.lesson.board.runs import Runs
from rollbook.lesson.recording import USUAL_DICE
from rollbook.store.live import lessons
from rollbook.store.students import Student

_VIEWS: dict[str, Callable[[Part, bool], Shown]] = {"race": race.view, "decay": decay.view}


def summarise(context: Context, code: str, *, with_names: bool = False, runs: Runs | None = None) -> Shown:
    """`runs` holds what an earlier summary of this class read."""
    runs = runs or Runs()
    with context.database.reading() as connection:
        classroom = lesson.find(connection, code)
        count, revealed = ClassCount(connection, classroom, context.memo), classroom.theory_revealed
        parts = _parts(connection, count, runs)
        people = _people(count, parts)
        here = [person for person in people if person["joined"]]
        finished = sum(person["done"] for person in here)
        done = not classroom.recording_open or 0 < finished == len(here)
        claims, noted = lessons.claims(connection, classroom.id), lessons.rolls_at_signal(connection, classroom.id)
        shown: list[Shown] = []
        predicted: set[int] = set()
        to_note: dict[int, int] = {}
        for part in parts:
            made, watched = predictions.made(count, part, claims), signal.watch(part, noted, done=done)
            predicted |= made.keys()
            to_note |= watched.to_note
            votes = predictions.tallied(part.lab, made.values())
            settled = predictions.view(connection, part, votes, runs, revealed=revealed, done=done)
            shown.append(_part_view(part, revealed) | {"signal": watched.shown, "predictions": settled})
    if to_note:
        with suppress(StorageError), context.database.writing() as connection:  # the next summary tries again
            lessons.mark_signal(connection, to_note)
    lab, totals = parts[0].lab, parts[0].dice.distribution.totals
    return {
        "name": classroom.name,
        "title": lab.title,
        "question": lab.question or usual_question(lab.dice),
        "instructions": lab.instructions or [f"{part.dice.instruction}." for part in parts],
        "open": classroom.recording_open,
        "revealed": revealed,
        "done": done,
        "n": sum(part.counts.total() for part in parts),
        "totals": totals,
        "counts": [parts[0].counts[total] for total in totals],
        "virtual": sum(run.n for part in parts for run in part.runs if run.stored.origin == "virtual"),
        "planned": parts[0].planned,
        "has_roster": classroom.has_roster,
        "students": len(people),
        "joined": len(here),
        "predicted": len(predicted),
        "finished": finished,
        "progress": sum(person["progress"] for person in here) / max(len(here), 1),
        "parts": shown,
        "names": people if with_names else None,
    }


def _parts(connection: Connection, count: ClassCount, runs: Runs) -> list[Part]:
    """A class with only dice gets a plain lab of those."""
    read = runs.read(connection, [stored for pool in count.pools.values() for stored in pool])
    parts = []
    for notation in count.parts or (USUAL_DICE,):
        dice = Dice.parse(notation)
        lab = (count.lab and count.lab.on(dice)) or Lab(name="", title=dice.title, dice=dice)
        recorded = [read[stored.id] for stored in count.pools.get(notation, [])]
        parts.append(Part(lab, recorded, count.classroom.planned_rolls or lab.trials))
    return parts


def _part_view(part: Part, revealed: bool) -> Shown:
    dice = part.dice
    words = {"title": dice.title, "trial": dice.trial, "trials": dice.trials}
    why = reasons.view(part.lab) if revealed else None
    return _VIEWS.get(dice.shape, bars.view)(part, revealed) | words | {"why": why}


def _people(count: ClassCount, parts: Sequence[Part]) -> list[Shown]:
    notations = {str(part.dice) for part in parts}
    joined = {stored.student_id for stored in count.sessions if count.part_of(stored) in notations}

    def person(student: Student) -> Shown:
        team, n, reached = next(map(team_of, count.runs(student)), None), 0, 0
        for part in parts:
            n += part.made.get(team, 0)
            reached += part.progress.get(team, 0)
        progress = reached / (len(parts) * parts[0].planned)
        here = bool(n) or student.id in joined
        return {"name": student.name, "n": n, "joined": here, "progress": progress, "done": progress == 1}

    return list(map(person, count.students))
