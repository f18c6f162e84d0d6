"""Whose rolls a file holds. A doubt is a question, raised for the caller to put outside the transaction."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from sqlalchemy import Connection

from rollbook.classes import downloads, names, reimport
from rollbook.classes.counting import saved_files
from rollbook.classes.counting.comparing import Comparer
from rollbook.classes.hand_ins import HandIn, name_from_file
from rollbook.classes.roster import Roster, answer_about, are_partners
from rollbook.errors import Choice, ChoiceNeededError
from rollbook.rolls import RollSession
from rollbook.store import corrections, sessions
from rollbook.store.sessions import StoredSession
from rollbook.store.students import Student

_MOST_LOOKED_UP = 200
_FEWEST_TO_KNOW = 10  # rolls, by which a renamed file is known
_COPY_MARK = re.compile(r"( ?\(\d+\)| - copy)+$", re.IGNORECASE)
_NO_NAME = re.compile(
    r"(work)?book|mappe|classeur|libro|untitled|file|document|export|download|output|test|sample|example|new|old|mine|my"
    r"|first|second|third|last|next|fixed|late|extra|more|all|class|group|period|lesson|week|run|try|trial|totals?|sums?"
    r"|fair|loaded|casino|red|blue|(mon|tues|wednes|thurs|fri|satur|sun)day|today"
)


def person_in(file_name: str) -> str | None:
    """The student's name, if a file's name looks like one: `Ann Lee rolls (1)`, but not `Book1` or `Red dice`."""
    if downloads.sender(file_name):
        return file_name
    words = [word for word in _COPY_MARK.sub("", file_name).split() if word not in ("-", "–")]
    rest = [word for word in words if not downloads.is_title(word)]
    plain = names.words(" ".join(rest))
    if not 1 <= len(rest) <= 4 or not all(word.isalpha() and not _NO_NAME.fullmatch(word) for word in plain):
        return None
    return " ".join(rest) if len(rest) > 1 or (rest == words and not rest[0][0].islower()) else None


@dataclass(frozen=True)
class Said:
    """What the user has said about a file, and who the user is."""

    student: str | None
    match: tuple[str, ...]
    replace: bool
    new: bool
    can_be_asked: bool
    by_student: bool


class Owners:
    """The students behind one file, within one transaction."""

    def __init__(
        self, connection: Connection, roster: Roster, hand_in: HandIn, file: Sequence[RollSession], said: Said
    ) -> None:
        self._connection, self._roster, self._hand_in, self._said = connection, roster, hand_in, said
        self._classroom_id = roster.classroom.id if roster.classroom else None
        self.comparer = Comparer(connection)
        self.moved: list[str] = []  # what to tell the user
        # A path says whose rolls these are only if they are all one student's.
        self._path = hand_in.source if len({session.student for session in file}) == 1 else ""
        self.source_key = hand_in.key
        digests = [reimport.digest(session.rolls) for session in file[:_MOST_LOOKED_UP]]
        found = sessions.from_source_or_equal(connection, self._classroom_id, self.source_key, digests)
        self.equal = [old for old in found if old.source_key != self.source_key]  # the same rolls, under another name
        self.earlier: dict[int | None, list[StoredSession]] = defaultdict(list)  # from this source, by student
        self._by_name: dict[str | None, list[StoredSession]] = defaultdict(list)
        for old in found:
            if old.source_key == self.source_key:
                self.earlier[old.student_id].append(old)
                self._by_name[old.handed_in_as].append(old)

    def handed_in_as(self, session: RollSession) -> str | None:
        # A file that was named for its student in a folder is still theirs when it comes again alone.
        by_file = name_from_file(self._hand_in.path.stem)
        return session.student or self._hand_in.author or (by_file if self._by_name.get(by_file) else None)

    def student_id(self, session: RollSession) -> int | None:
        try:
            return self._student_id(session)
        except ChoiceNeededError as doubt:
            raise type(doubt)(f"{self._hand_in.source}: {doubt.question}", doubt.choices) from None

    def is_from(self, session: RollSession, old: StoredSession) -> bool:
        """Whether the file holds what was imported as `old`, perhaps with more."""
        return reimport.digest(session.rolls, old.imported_rolls) == old.imported_digest

    def _student_id(self, session: RollSession) -> int | None:
        written, said = self.handed_in_as(session), self._said
        if said.student:
            student = self._given(said.student, session)
        elif written and answer_about(said.match, self._path, written):
            student = self._match(written, session)
        else:
            return self._unaided(session, written)
        if not said.by_student:
            self._take_back(session, student, self._same_file())
        return student.id

    def _match(self, written: str, session: RollSession) -> Student:
        return self._roster.match(written, self._said.match, from_file_name=not session.student, path=self._path)

    def _unaided(self, session: RollSession, written: str | None) -> int | None:
        if recording := saved_files.recording_of(self._connection, session, self._classroom_id):
            return recording.student_id
        # A question answered once, or a student renamed since, holds for later imports of the same file.
        known = {old.student_id for old in self._remembered(session, written)}
        if len(known) == 1 and (not written or known != {None}):
            return known.pop()
        if not written:
            return None
        student = self._match(written, session)
        is_second = not known and not session.student and any(self.earlier[student.id])
        if is_second and not self._roster.has_roster and not (self._said.new or person_in(written)):
            raise self._roster.who_is_it("A file with this name and other rolls is stored. Whose is this one?", written)
        self._take_back(session, student, [*filter(self._was_given, self.equal)])
        return student.id

    def _remembered(self, session: RollSession, written: str | None) -> list[StoredSession]:
        """The sessions that this file is a version of. Thirty students may each have a `Book1`, and two an `Emma`."""
        namesakes = self._by_name[written] if written else []
        unnamed = [] if session.student else [old for each in self.earlier.values() for old in each]
        if same := [old for old in namesakes or unnamed if self.is_from(session, old)]:
            return same
        name = person_in(written or "")
        is_sure = name and (len(name.split()) > 1 or not self._roster.has_roster)
        if namesakes and (is_sure or self._said.replace):
            return namesakes
        if alike := [old for old in namesakes if self.comparer.incoming(session.rolls, old)]:
            return alike
        if session.student or self._roster.has_roster or not written:
            return []
        base = _COPY_MARK.sub("", self.source_key)  # `Ann Lee (1)` would otherwise be a new student
        return [old for old in self.equal if _COPY_MARK.sub("", old.source_key or "") == base]

    def _given(self, given: str, session: RollSession) -> Student:
        """The student whom the user named, once it is clear that the file does not name a classmate."""
        said, source = self._said, self._hand_in.source
        student = self._roster.match(given, () if said.by_student else said.match)
        if answer := answer_about(said.match, source):
            return student if said.by_student else self._roster.match(given, [f"{given}={answer}"])
        named = self._named(session) if said.can_be_asked else []
        if not named or any(other == student or are_partners([student, other]) for other in named):
            return student
        if said.by_student:
            yes = Choice("Yes, I rolled these", {"match": f"{source}=id:{student.id}"})
            raise ChoiceNeededError("This file has another student's name. Are these your own rolls?", [yes])
        describe = self._roster.describe
        choices = [Choice(describe(each), {"match": f"{source}=id:{each.id}"}) for each in [student, *named]]
        raise ChoiceNeededError(f"This file has the name of {describe(named[0])}. Whose rolls are they?", choices)

    def _named(self, session: RollSession) -> list[Student]:
        inside = self._roster.called(session.student) if session.student else []
        return inside or self._roster.named_in(self._hand_in.source)

    def _same_file(self) -> list[StoredSession]:
        alone = PurePosixPath(self.source_key).name
        moved = [
            old
            for old in self.equal
            if alone == old.source_key or PurePosixPath(str(old.source_key)).name == self.source_key
        ]
        return [*(old for each in self.earlier.values() for old in each), *moved, *filter(self._was_given, self.equal)]

    def _was_given(self, old: StoredSession) -> bool:
        """Whether it is its student's only by the teacher's word, which a renamed copy may correct."""
        named = [*self._roster.named_in(old.source or ""), *self._roster.called(old.handed_in_as or "")]
        is_named = any(student.id == old.student_id for student in named)
        return self._said.can_be_asked and not (is_named or old.by_student) and old.n >= _FEWEST_TO_KNOW

    def _take_back(self, session: RollSession, student: Student, same_file: list[StoredSession]) -> None:
        """A file that is now said to be this student's may have been given to another by mistake. Or it is a copy."""
        holders = [old for old in same_file if old.student_id and self.is_from(session, old)]
        if not holders or self._said.new or any(old.student_id == student.id for old in holders):
            return
        old = holders[-1]
        if student.partner_group and old.partner_group == student.partner_group:
            return
        if not self._said.replace:
            if not self._said.can_be_asked and old.student_id in {each.id for each in self._named(session)}:
                return  # a script that gives one student's own file to a second, as release 1 allowed
            raise ChoiceNeededError(
                f"These {old.n:,} rolls are stored for {old.student}, as session {old.id}. Nothing was imported.",
                [
                    Choice(f"Move them from {old.student} to {student.name}", {"replace": True}),
                    Choice("Each handed in this file: keep it for both", {"new": True}),
                ],
            )
        sessions.change(self._connection, old.id, student_id=student.id)
        corrections.note(self._connection, old.id, "student", old.student, student.name)
        self.earlier[student.id].append(old)
        self.moved.append(f"Session {old.id} was {old.student}'s, and now counts for {student.name} instead.")
