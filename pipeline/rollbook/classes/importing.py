"""Store the sessions in files. Each file has a transaction of its own."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from sqlalchemy import Connection

from rollbook.classes import lookup, names, reimport
from rollbook.classes.hand_ins import HandIn, hand_ins, name_from_file
from rollbook.classes.reading import ReadFile, labelled, read_file
from rollbook.classes.roster import Roster
from rollbook.context import Context
from rollbook.errors import Choice, ChoiceNeededError, RollbookError, StorageError, UsageError
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.notices import to_stored
from rollbook.results import ImportedFile, ImportedSession, ImportResult, ImportStatus, info_of
from rollbook.rolls import RollSession
from rollbook.store import rolls, sessions
from rollbook.store.sessions import StoredSession


@dataclass(frozen=True)
class ImportOptions:
    classroom: str | None = None
    student: str | None = None
    rolled_with: str | None = None
    match: tuple[str, ...] = ()
    dry_run: bool = False
    replace: bool = False
    new: bool = False


def import_files(
    context: Context, paths: Sequence[str | Path], reading: ReadOptions, options: ImportOptions
) -> ImportResult:
    if options.replace and options.new:
        raise UsageError("Choose --replace or --new, not both.")
    options = replace(options, rolled_with=names.tidy_note(options.rolled_with))
    classroom = lookup.peek_classroom(context.database, options.classroom)
    reading = replace(reading, usual_dice=reading.usual_dice or (classroom.dice if classroom else None))
    # Files for a class are hand-ins, whether a folder or the shell gathered them.
    has_roster = bool(classroom and classroom.has_roster)
    files = hand_ins(
        paths, named_by_file=has_roster or (bool(options.classroom) and len(paths) > 1), notify=context.notify
    )
    if reading.mend and len(files) > 1:
        raise UsageError("--mend is for one file. Import that file alone.")
    outcomes = []
    for number, hand_in in enumerate(files, 1):
        context.progress(f"Reading {hand_in.source} ({number} of {len(files)})")
        try:
            outcomes.append(_import_file(context, hand_in, reading, options))
        except RollbookError as error:
            if isinstance(error, StorageError) or (isinstance(error, UsageError) and len(files) == 1):
                raise  # not this file's fault
            outcomes.append(ImportedFile(hand_in.path, error=error))
    return ImportResult(tuple(outcomes))


def _import_file(context: Context, hand_in: HandIn, reading: ReadOptions, options: ImportOptions) -> ImportedFile:
    file = read_file(context, hand_in, reading, options.student)
    if options.dry_run:
        infos = (info_of(labelled(session, hand_in, options.student, options.classroom)) for session in file.sessions)
        read = (
            ImportedSession(info, "read", str(how), how.sheet, how.range)
            for info, how in zip(infos, file.readings, strict=True)
        )
        return ImportedFile(hand_in.path, tuple(read), file.warnings)
    context.progress(f"Storing {sum(session.n for session in file.sessions):,} rolls from {hand_in.source}")
    while True:
        notes: list[str] = []
        try:
            with context.database.writing() as connection:
                stored = _FileImport(connection, hand_in, options, notes).store(file)
            break
        except ChoiceNeededError as question:  # asked after the rollback, so that no lock waits on a person
            options = _with_answer(options, context.choose(question))
    for note in notes:
        context.notify(note)
    return ImportedFile(hand_in.path, stored, file.warnings)


def _with_answer(options: ImportOptions, choice: Choice) -> ImportOptions:
    if "match" in choice.options:
        return replace(options, match=(*options.match, str(choice.options["match"])))
    return replace(options, replace="replace" in choice.options, new="new" in choice.options)


class _FileImport:
    """The storing of one file."""

    def __init__(self, connection: Connection, hand_in: HandIn, options: ImportOptions, notes: list[str]) -> None:
        self.connection = connection
        self.hand_in = hand_in
        self.options = options
        classroom = lookup.ensure_classroom(connection, options.classroom, notes)
        self.classroom_id = classroom.id if classroom else None
        self.roster = Roster(connection, classroom)
        # The same log saved in another format, or with its name in other letters, is the same source.
        self.source_key = str(PurePosixPath(hand_in.source).with_suffix("")).casefold()
        self.earlier_by_name: dict[str | None, list[StoredSession]] = defaultdict(list)
        self.earlier_by_student: dict[int | None, list[StoredSession]] = defaultdict(list)
        for old in sessions.from_source(connection, self.classroom_id, self.source_key):
            self.earlier_by_name[old.handed_in_as].append(old)
            self.earlier_by_student[old.student_id].append(old)

    def store(self, file: ReadFile) -> tuple[ImportedSession, ...]:
        by_student: dict[int | None, list[RollSession]] = defaultdict(list)
        # A path says whose rolls these are only if they are all one student's.
        path = self.hand_in.source if len({session.student for session in file.sessions}) == 1 else ""
        for session in file.sessions:
            by_student[self._student_id(session, path)].append(session)
        exported = file.readings[0].layout == "export"
        done: dict[RollSession, tuple[int, ImportStatus]] = {}
        for student_id, incoming in by_student.items():
            for session, step in zip(incoming, self._plan(incoming, student_id, exported), strict=True):
                done[session] = self._carry_out(step, session, student_id)
        imported = []
        for session, how in zip(file.sessions, file.readings, strict=True):
            session_id, status = done[session]
            info = info_of(lookup.find_session(self.connection, session_id))
            imported.append(ImportedSession(info, status, str(how), how.sheet, how.range))
        return tuple(imported)

    def _handed_in_as(self, session: RollSession) -> str | None:
        # A file that was named for its student in a folder is still theirs when it comes again alone.
        by_file = name_from_file(self.hand_in.path.stem)
        return session.student or self.hand_in.author or (by_file if self.earlier_by_name.get(by_file) else None)

    def _student_id(self, session: RollSession, path: str) -> int | None:
        written = self._handed_in_as(session)
        if self.options.student:
            return self._match(self.options.student)
        # A question answered once, or a student renamed since, holds for later imports of the same file.
        earlier = self.earlier_by_name[written] if written else []
        earlier = earlier or [old for old in self.earlier_by_name[None] if self._continues(session, old)]
        if len(known := {old.student_id for old in earlier}) == 1 and (not written or known != {None}):
            return known.pop()
        return self._match(written, from_file_name=not session.student, path=path) if written else None

    def _continues(self, session: RollSession, old: StoredSession) -> bool:
        return not session.student and reimport.digest(session.rolls, old.imported_rolls) == old.imported_digest

    def _match(self, written: str, *, from_file_name: bool = False, path: str = "") -> int:
        try:
            return self.roster.match(written, self.options.match, from_file_name=from_file_name, path=path).id
        except ChoiceNeededError as doubt:
            raise ChoiceNeededError(f"{self.hand_in.source}: {doubt.question}", doubt.choices) from None

    def _plan(self, incoming: Sequence[RollSession], student_id: int | None, exported: bool) -> list[reimport.Step]:
        # A file first imported with no student is still that file when it comes again with one.
        same_source = self.earlier_by_student[student_id] or [
            old for old in self.earlier_by_student[None] if any(self._continues(new, old) for new in incoming)
        ]
        others = sessions.of_student(self.connection, student_id) if student_id and not self.options.new else []
        others = [old for old in others if old.source_key != self.source_key]
        namesakes = self._namesakes(incoming, student_id, others) if exported and not self.options.new else []
        return reimport.plan(incoming, same_source, others, partial(sessions.load_rolls, self.connection), namesakes)

    def _namesakes(
        self, incoming: Sequence[RollSession], student_id: int | None, of_student: list[StoredSession]
    ) -> list[StoredSession]:
        """The sessions that an export may have been made from."""
        called = {session.name for session in incoming}
        return [
            old
            for old in (of_student if student_id else sessions.listed(self.connection, self.classroom_id))
            if (old.classroom_id, old.student_id) == (self.classroom_id, student_id)
            and old.name in called
            and old.source_key != self.source_key
        ]

    def _carry_out(self, step: reimport.Step, session: RollSession, student_id: int | None) -> tuple[int, ImportStatus]:
        if step.action in ("keep", "extend"):
            return self._update(step, session, student_id)
        if step.action == "conflict" and not (self.options.replace or self.options.new):
            raise self._conflict(session, step.stored[0])
        session_id = sessions.add(
            self.connection,
            replace(session, rolled_with=self.options.rolled_with or session.rolled_with),
            self.classroom_id,
            student_id,
            source_key=self.source_key,
            handed_in_as=self._handed_in_as(session),
            imported_rolls=session.n,
            imported_digest=reimport.digest(session.rolls),
        )
        if step.action == "add" or self.options.new:
            return session_id, "added"
        for old in step.stored:
            sessions.set_aside(self.connection, old.id, replaced_by=session_id)
        if not (self.options.rolled_with or session.rolled_with):
            sessions.change(self.connection, session_id, rolled_with=step.stored[0].rolled_with)
        return session_id, "replaced"

    def _update(self, step: reimport.Step, session: RollSession, student_id: int | None) -> tuple[int, ImportStatus]:
        old = step.stored[0]
        labels: dict[str, object] = {
            "student_id": student_id,
            "rolled_with": self.options.rolled_with or old.rolled_with,
        }
        if step.action == "extend":
            rolls.extend(self.connection, old.id, session.rolls, start=old.imported_rolls or 0)
            labels |= {"skipped": session.skipped, "warnings": list(map(to_stored, session.warnings))}
        if old.origin == "spreadsheet":
            labels |= {"imported_rolls": session.n, "imported_digest": reimport.digest(session.rolls)}
        sessions.change(self.connection, old.id, **labels)
        return old.id, "extended" if step.action == "extend" else "unchanged"

    def _conflict(self, session: RollSession, old: StoredSession) -> ChoiceNeededError:
        whose = f" for {old.student}" if old.student else ""
        return ChoiceNeededError(
            f"{self.hand_in.source} differs from session {old.id}, imported{whose} from {old.source} "
            f"({old.n:,} rolls of {old.dice} then, {session.n:,} of {session.dice} now). Nothing was imported.",
            [
                Choice(f"Replace session {old.id}, which can be restored", {"replace": True}),
                Choice("Keep both", {"new": True}),
            ],
        )
