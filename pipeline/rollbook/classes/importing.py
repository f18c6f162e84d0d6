"""Store the sessions in files. Each file has a transaction of its own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import Connection

from rollbook.classes import lookup, names, reimport
from rollbook.classes.choosing import lab_on
from rollbook.classes.counting import attention, replacing, saved_files
from rollbook.classes.counting.count import Count, with_teams
from rollbook.classes.hand_ins import HandIn, hand_ins, name_from_file
from rollbook.classes.owners import Owners, Said, person_in
from rollbook.classes.reading import ReadFile, labelled, read_file
from rollbook.classes.roster import Roster
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.errors import Choice, ChoiceNeededError, RollbookError, StorageError, UsageError
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.labs.catalog import lab_from_stored
from rollbook.notices import to_stored
from rollbook.results import ImportedFile, ImportedSession, ImportResult, ImportStatus, info_of
from rollbook.rolls import RollSession
from rollbook.store import rolls, sessions
from rollbook.store.class_labs import class_parts, part_for
from rollbook.store.sessions import StoredSession
from rollbook.words import joined


@dataclass(frozen=True)
class ImportOptions:
    classroom: str | None = None
    student: str | None = None
    rolled_with: str | None = None
    match: tuple[str, ...] = ()
    dry_run: bool = False
    replace: bool = False
    new: bool = False
    of_class_lab: bool = False  # the lab is the class's, so the sessions follow if the class changes it


def import_files(
    context: Context, paths: Sequence[str | Path | HandIn], reading: ReadOptions, options: ImportOptions
) -> ImportResult:
    return ImportResult(tuple(file for _, _, file in each_import(context, paths, reading, options)))


def each_import(
    context: Context, paths: Sequence[str | Path | HandIn], reading: ReadOptions, options: ImportOptions
) -> Iterator[tuple[HandIn, ReadOptions, ImportedFile]]:
    """Each file as it is done, with the options that it was first read with."""
    if options.replace and options.new:
        raise UsageError("Choose --replace or --new, not both.")
    options = replace(options, rolled_with=names.tidy_note(options.rolled_with))
    classroom = lookup.peek_classroom(context.database, options.classroom)
    reading = replace(reading, usual_dice=reading.usual_dice or (classroom.dice if classroom else None))
    if reading.lab and reading.dice:
        lab_on(lab_from_stored(reading.lab), Dice.parse(reading.dice))
    if classroom and not reading.lab:
        reading, options = replace(reading, lab=classroom.game), replace(options, of_class_lab=True)
    # Files for a class are hand-ins, whether a folder or the shell gathered them.
    has_roster = bool(classroom and classroom.has_roster)
    files = hand_ins(
        paths, named_by_file=has_roster or (bool(options.classroom) and len(paths) > 1), notify=context.notify
    )
    if options.classroom and len(files) == 1 and not files[0].author:
        files = [replace(files[0], author=person_in(name_from_file(files[0].path.stem)))]
    if reading.mend and len(files) > 1:
        raise UsageError("--mend is for one file. Import that file alone.")
    for number, hand_in in enumerate(files, 1):
        context.progress(f"Reading {hand_in.source} ({number} of {len(files)})")
        try:
            outcome = _import_file(context, hand_in, reading, options)
        except RollbookError as error:
            if isinstance(error, StorageError) or (isinstance(error, UsageError) and len(files) == 1):
                raise  # not this file's fault
            outcome = ImportedFile(hand_in.path, error=error)
        yield hand_in, reading, outcome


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
    if context.by_student and not reading.dice:
        _check_dice(file, reading.usual_dice, reading.lab)
    while True:
        try:
            with context.database.writing() as connection:
                storing = _FileImport(context, connection, hand_in, file, options)
                stored = storing.store()
            break
        except ChoiceNeededError as question:  # asked after the rollback, so that no lock waits on a person
            options = _with_answer(options, context.choose(question))
    for note in storing.notes:
        context.notify(note)
    return stored


def _check_dice(file: ReadFile, wanted: str | None, lab: str | None) -> None:
    if wanted and not any(part_for(lab, wanted, str(session.dice), session.rolls.ordered) for session in file.sessions):
        dice = str(file.sessions[0].dice)
        raise ChoiceNeededError(
            f"These are rolls of {dice}, but your class rolls {wanted}, so they would not count. Is it the right file?",
            [Choice(f"Yes, store them as {dice}", {"dice": dice})],
        )


def _with_answer(options: ImportOptions, choice: Choice) -> ImportOptions:
    if "match" in choice.options:
        return replace(options, match=(*options.match, str(choice.options["match"])))
    return replace(options, replace="replace" in choice.options, new="new" in choice.options)


class _FileImport:
    """The storing of one file."""

    def __init__(
        self, context: Context, connection: Connection, hand_in: HandIn, file: ReadFile, options: ImportOptions
    ) -> None:
        self.connection, self.hand_in, self.file, self.options = connection, hand_in, file, options
        self.by_student = context.by_student
        self.notes: list[str] = []
        self.classroom = lookup.ensure_classroom(connection, options.classroom, self.notes)
        self.classroom_id = self.classroom.id if self.classroom else None
        said = Said(
            options.student, options.match, options.replace, options.new, bool(context.confirm), self.by_student
        )
        self.owners = Owners(connection, Roster(connection, self.classroom), hand_in, file.sessions, said)
        self.source_key = self.owners.source_key

    def store(self) -> ImportedFile:
        by_student: dict[int | None, list[RollSession]] = defaultdict(list)
        for session in self.file.sessions:
            by_student[self.owners.student_id(session)].append(session)
        done: dict[RollSession, tuple[int, ImportStatus]] = {}
        for student_id, incoming in by_student.items():
            done |= {each: outcome for each in incoming if (outcome := self._into_recording(each, student_id))}
            rest = [session for session in incoming if session not in done]
            for session, step in zip(rest, self._plan(rest, student_id), strict=True):
                done[session] = self._carry_out(step, session, student_id)
        stored = [lookup.find_session(self.connection, done[session][0]) for session in self.file.sessions]
        imported = tuple(
            ImportedSession(info_of(now), done[session][1], str(how), how.sheet, how.range)
            for session, now, how in zip(self.file.sessions, stored, self.file.readings, strict=True)
        )
        return ImportedFile(
            self.hand_in.path,
            imported,
            (*self.file.warnings, *self.owners.moved, *self._cautions(stored)),
            _source=self.hand_in.source,
        )

    def _cautions(self, stored: Sequence[StoredSession]) -> Iterator[str]:
        """What the file's rolls will not count for."""
        ids, wanted = {each.id for each in stored}, self.classroom and self.classroom.dice
        owned = [each for each in stored if each.student_id]
        others = [each for each in with_teams(self.connection, owned) if each.id not in ids]
        for likeness in Count(self.connection, [*owned, *others[-reimport.MOST_RECENT :]]).likenesses:
            if likeness.needs_choice and ids & {likeness.kept.id, likeness.other.id}:
                yield attention.about(likeness).text
        lab = self.classroom.game if self.classroom else None
        if wanted and (other := {each.dice for each in stored if not part_for(lab, wanted, each.dice, each.ordered)}):
            parts, rolled = joined(map(str, class_parts(lab, wanted))), joined(sorted(other))
            yield f"The class rolls {parts}, so these rolls of {rolled} do not count for it."

    def _into_recording(self, session: RollSession, student_id: int | None) -> tuple[int, ImportStatus] | None:
        recording = saved_files.recording_of(self.connection, session, self.classroom_id)
        if not recording or recording.student_id != student_id:
            return None
        added = saved_files.add_unsent(self.connection, session, recording)
        return None if added is None else (recording.id, "extended" if added else "unchanged")

    def _plan(self, incoming: Sequence[RollSession], student_id: int | None) -> list[reimport.Step]:
        earlier, is_from = self.owners.earlier, self.owners.is_from
        # A file first imported with no student is still that file when it comes again with one.
        unclaimed = [] if self.by_student else earlier[None]
        same_source = earlier[student_id] or [
            old for old in unclaimed if any(not new.student and is_from(new, old) for new in incoming)
        ]
        others = [] if self.options.new else self._others(student_id)
        others = [
            old
            for old in others
            if old.source_key != self.source_key and old.id not in {each.id for each in same_source}
        ]
        # An export may have been made from these.
        called = {session.name for session in incoming} if self.file.readings[0].layout == "export" else set()
        namesakes = [old for old in others if old.name in called]
        return reimport.plan(incoming, same_source, others, self.owners.comparer, namesakes)

    def _others(self, student_id: int | None) -> list[StoredSession]:
        """What the student has already. Of the sessions that are nobody's, only a few are worth comparing."""
        if student_id:
            return sessions.of_student(self.connection, student_id)
        is_export = self.file.readings[0].layout == "export"
        near = sessions.listed(self.connection, self.classroom_id) if is_export else self.owners.equal
        names_in_file = {session.name for session in self.file.sessions}
        return [
            old
            for old in near
            if (old.classroom_id, old.student_id) == (self.classroom_id, None)
            and (not is_export or old.name in names_in_file)
        ]

    def _carry_out(self, step: reimport.Step, session: RollSession, student_id: int | None) -> tuple[int, ImportStatus]:
        if step.action == "ignore":
            return step.stored[0].id, "unchanged"
        if step.action in ("keep", "extend"):
            return self._update(step, session, student_id)
        if step.action == "conflict" and not (self.options.replace or self.options.new):
            raise self._conflict(session, step.stored[0])
        session_id = sessions.add(
            self.connection,
            replace(session, rolled_with=self.options.rolled_with or session.rolled_with, game=self._lab_of(session)),
            self.classroom_id,
            student_id,
            source_key=self.source_key,
            handed_in_as=self.owners.handed_in_as(session),
            imported_rolls=session.n,
            imported_digest=reimport.digest(session.rolls),
            by_student=self.by_student,
        )
        if step.action == "add" or self.options.new:
            return session_id, "added"
        for old in step.stored:
            replacing.supersede(self.connection, old, session_id)
        if not (self.options.rolled_with or session.rolled_with):
            sessions.change(self.connection, session_id, rolled_with=step.stored[0].rolled_with)
        return session_id, "replaced"

    def _lab_of(self, session: RollSession) -> str | None:
        follows = self.options.of_class_lab and self.classroom and self.classroom.dice == str(session.dice)
        return None if follows and self.classroom and session.game == self.classroom.game else session.game

    def _update(self, step: reimport.Step, session: RollSession, student_id: int | None) -> tuple[int, ImportStatus]:
        old = step.stored[0]
        labels: dict[str, object] = {
            "student_id": student_id,
            "rolled_with": self.options.rolled_with or old.rolled_with,
            "identity": session.identity or old.identity,
        }
        if lab := self._lab_of(session):
            labels["game"] = lab
        if step.action == "extend":
            rolls.extend(self.connection, old.id, session.rolls, step.start)
            labels |= {"skipped": session.skipped, "warnings": list(map(to_stored, session.warnings))}
        if old.origin == "spreadsheet":
            labels |= {"imported_rolls": session.n, "imported_digest": reimport.digest(session.rolls)}
        sessions.change(self.connection, old.id, **labels)
        return old.id, "extended" if step.action == "extend" else "unchanged"

    def _conflict(self, session: RollSession, old: StoredSession) -> ChoiceNeededError:
        whose = f" for {old.student}" if old.student else ""
        came = f"imported{whose} from {old.source}" if old.source else f"recorded{whose}"
        found = self.owners.comparer.incoming(session.rolls, old)
        stored = "the rolls that you have already" if self.by_student else f"session {old.id}, {came}"
        sizes = f"({old.n:,} rolls of {old.dice} then, {session.n:,} of {session.dice} now)"
        how = "has rolls in common with" if found and found.kind in ("whole", "counts") else "differs from"
        instead = (
            "Use this file in their place" if self.by_student else f"Replace session {old.id}, which can be restored"
        )
        return ChoiceNeededError(
            f"{self.hand_in.source} {how} {stored} {sizes}. Nothing was imported.",
            [Choice(instead, {"replace": True}), Choice("Keep both", {"new": True})],
        )
