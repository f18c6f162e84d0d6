"""What to write, what to call it, and what came of it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from rollbook.render.paper import A4, Paper
from rollbook.report.classroom.hand_ins import HandIns
from rollbook.report.options import ReportOptions
from rollbook.report.own_words import OwnWords
from rollbook.rolls import RollSession
from rollbook.writing.output import safe_stem


@dataclass(frozen=True)
class WriteOptions:
    formats: Sequence[str] = ("html", "xlsx")
    report: ReportOptions = field(default_factory=ReportOptions)
    paper: Paper = A4
    classroom: str | None = None  # set for a whole class, even if only one student has handed in
    hand_ins: HandIns = field(default_factory=HandIns)
    words_folder: Path | None = None  # holds a file of own words for each student
    words: Mapping[int | None, OwnWords] = field(default_factory=dict)  # what was read there, by student

    def report_for(self, session: RollSession) -> ReportOptions:
        return replace(self.report, own_words=self.words.get(session.student_id, self.report.own_words))


@dataclass(frozen=True)
class Written:
    """The files written, a message for each that could not be, and anything else worth telling the user."""

    paths: tuple[Path, ...] = ()
    failures: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def owner_of(*sessions: RollSession) -> str:
    """Ids start again in each database, so the time of storing is part of a session's identity."""
    return "report of " + ", ".join(
        sorted(
            f"{session.id} {session.recorded_at}"
            if session.id
            else repr((session.classroom, session.student, session.source, session.part, session.name))
            for session in sessions
        )
    )


def session_stem(session: RollSession) -> str:
    if session.student and safe_stem(session.student).casefold() not in safe_stem(session.name).casefold():
        return f"{session.student} - {session.name}"
    return session.name


def distinct_names(sessions: Sequence[RollSession]) -> list[str]:
    """Each session by its student's name, and by its number too where two would share a file name."""
    names = [session.student or session.name for session in sessions]
    keys = [safe_stem(name).casefold() for name in names]
    uses = Counter(keys)
    return [
        name if uses[key] == 1 else f"{name} (session {session.id or number})"
        for number, (session, name, key) in enumerate(zip(sessions, names, keys, strict=True), 1)
    ]
