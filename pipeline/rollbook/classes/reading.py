"""Read files and folders into sessions, asking where a reading is in doubt. Stores nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from rollbook.classes import names
from rollbook.classes.hand_ins import HandIn
from rollbook.context import Context
from rollbook.errors import ChoiceNeededError, UsageError
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.ingest.spreadsheet.reader import read_log
from rollbook.ingest.spreadsheet.reading import Description, Reading
from rollbook.rolls import RollSession


@dataclass(frozen=True)
class ReadFile:
    sessions: tuple[RollSession, ...]
    readings: tuple[Description, ...]  # how each session was read
    warnings: tuple[str, ...]


def options_for(given: Mapping[str, Any], class_dice: str | None, class_lab: str | None = None) -> ReadOptions:
    """The reading options among an import's, as a class with these dice and this lab would have them."""
    known = {each.name: given[each.name] for each in fields(ReadOptions) if each.name in given}
    return replace(ReadOptions(**known), usual_dice=class_dice, lab=known.get("lab") or class_lab)


def read_file(context: Context, hand_in: HandIn, options: ReadOptions, student: str | None = None) -> ReadFile:
    reading = _settled(context, hand_in, options)
    if student and len({session.student for session in reading.sessions} - {None}) > 1:
        raise UsageError(f"{hand_in.source} names several students, so --student cannot apply. Leave it out.")
    sessions = tuple(
        replace(
            session,
            source=hand_in.source,
            name=names.one_line(session.name),
            student=names.one_line(session.student or "")[: names.LONGEST_NAME] or None,
        )
        for session in reading.sessions
    )
    return ReadFile(sessions, reading.descriptions, tuple(map(str, reading.warnings)))


def _settled(context: Context, hand_in: HandIn, options: ReadOptions) -> Reading:
    with hand_in.opened() as file:
        while True:
            try:
                return read_log(file, options, context.progress)
            except ChoiceNeededError as doubt:
                doubt.question = doubt.question.replace(file.name, hand_in.source, 1)
                answer: dict[str, Any] = dict(context.choose(doubt).options)
                options = replace(options, **answer)


def labelled(session: RollSession, hand_in: HandIn, student: str | None, classroom: str | None) -> RollSession:
    """A session that will not be stored, with the student and class that it would have."""
    return replace(session, student=student or session.student or hand_in.author, classroom=classroom)
