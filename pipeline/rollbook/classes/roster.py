"""Which student a name means. A doubtful match is a question, never a guess."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from sqlalchemy import Connection

from rollbook.classes import downloads, names
from rollbook.errors import Choice, ChoiceNeededError, RollbookError
from rollbook.store import sessions, students
from rollbook.store.classrooms import Classroom
from rollbook.store.students import Student

NEW_STUDENT = "new"
_MOST_SUGGESTED = 5


def are_partners(students: Sequence[Student]) -> bool:
    groups = {student.partner_group for student in students}
    return len(students) > 1 and len(groups) == 1 and None not in groups


def answer_about(answers: Sequence[str], *asked: str) -> str | None:
    """The STUDENT of the last `ASKED=STUDENT` among the answers, for the first of `asked` that has one."""
    given = {names.one_line(about).casefold(): meant for about, _, meant in (each.rpartition("=") for each in answers)}
    return next(filter(None, (given.get(each.casefold()) for each in asked if each)), None)


class WhoIsItError(ChoiceNeededError):
    """Its choices are a whole class, which is too many to print for each file."""

    def __str__(self) -> str:
        if len(self.choices) <= _MOST_SUGGESTED + 2:
            return super().__str__()
        few = ChoiceNeededError(self.question, [*self.choices[:_MOST_SUGGESTED], self.choices[-1]])
        return f"{few}\n  Anyone else: pass their name or id after the =, as `rollbook class show` lists them."


class Roster:
    """The students of one class, or those of no class, within one transaction."""

    def __init__(self, connection: Connection, classroom: Classroom | None) -> None:
        self._connection = connection
        self.classroom = classroom
        self.students = students.of_class(connection, classroom.id if classroom else None)
        self._words: dict[int, tuple[str, ...]] = {}
        self._by_id: dict[str, list[Student]] = defaultdict(list)
        self._by_name: dict[object, list[Student]] = defaultdict(list)
        for student in self.students:
            self._index(student)

    def _index(self, student: Student) -> None:
        self._words[student.id] = names.words(student.name)
        for key in filter(None, [f"id:{student.id}", student.school_id]):
            self._by_id[key].append(student)
        for form in self._forms(student.name):
            self._by_name[form].append(student)

    def _forms(self, name: str) -> list[object]:
        """Two names are certainly one if they share a form."""
        words = names.words(name)
        # With no roster, Lee Kim and Kim Lee may well be two people.
        return [tuple(sorted(words)), "".join(words)] if self.has_roster else [words]

    def add(self, name: str, school_id: str | None = None) -> Student:
        classroom_id = self.classroom.id if self.classroom else None
        student = students.add(self._connection, classroom_id, names.tidy(name), school_id)
        self.students.append(student)
        self._index(student)
        return student

    def find(self, name: str) -> Student:
        """The one student whom a name, a school id or `id:7` means."""
        found = self.called(name)
        if len(found) == 1:
            return found[0]
        if found:
            ids = ", ".join(f"id:{student.id}" for student in found)
            raise RollbookError(f'{len(found)} students are called "{name}". Name one of them by id: {ids}.')
        where = f'class "{self.classroom.name}"' if self.classroom else "the students with no class"
        near = " or ".join(f'"{student.name}"' for student in self._resembling(names.words(name)))
        advice = f"Did you mean {near}?" if near else "`rollbook class show` lists a class's students."
        raise RollbookError(f'There is no student "{name}" in {where}. {advice}')

    def match(
        self, written: str, answers: Sequence[str] = (), *, from_file_name: bool = False, path: str = ""
    ) -> Student:
        """The student who handed in as `written`, added if the class has no roster.

        `path` is that of a file with one student's rolls, within the folder of hand-ins. It may settle a doubt, or
        raise one. `answers` settle doubts, each as `WRITTEN=STUDENT` or `PATH=STUDENT`, where STUDENT may be `new`.
        """
        written = names.tidy(written)
        sender = downloads.sender(written) if from_file_name else None
        if meant := answer_about(answers, path, written):
            return (
                self._new_unless_known(sender.label if sender else written)
                if meant == NEW_STUDENT
                else self.find(meant)
            )
        if not self.has_roster and sender:
            return self._enrolled(sender) if sender.number else self._from_moodle(sender, written)
        if not self.has_roster and from_file_name:
            written = downloads.without_title(written)
        found = self.called(written)
        if not (found or self.has_roster):
            return self.add(written)
        by_path = self.named_in(path) if self.has_roster else []
        if not found and ((within := self._named_within(written)) and (from_file_name or are_partners(within))):
            found = within
        if certain := self._agreed(written, found, by_path, from_file_name=from_file_name):
            return certain
        # Two files may each say "Emma" inside, so an answer is given for the file.
        raise self._question(written, found, by_path, asked=written if from_file_name else path or written)

    def _agreed(
        self, written: str, found: Sequence[Student], by_path: Sequence[Student], *, from_file_name: bool
    ) -> Student | None:
        """The student on whom a name and its file's path agree. Partners hand in for each other."""
        both = [student for student in found if student in by_path]
        if found:
            fitting = both or list(dict.fromkeys([*found, *by_path]))
            return fitting[0] if len(fitting) == 1 or are_partners(fitting) else None
        if len(by_path) != 1:
            return None
        words = names.words(written)
        meant = [student for student in self.students if names.is_short_for(words, self._words[student.id])]
        # `Ann Lee/Book1` is Ann's, and `Ann Lee/Ben` may not be.
        return by_path[0] if by_path[0] in meant or (from_file_name and not meant) else None

    def named_in(self, path: str) -> list[Student]:
        """The students whom a file's name and folders point to: those on whom they agree, or else all."""
        if not path:
            return []
        file = PurePosixPath(path)
        # The school system's word counts for more than the name that a student gave the file.
        folder = downloads.student_folder(file)
        parts = [folder] if folder else [*file.parent.parts, file.stem]
        # A bare number is an id only as the file's own name: a folder `7` or `2025` is seldom a student's.
        found = [self._named_within(part) for part in parts if part == parts[-1] or not part.isdecimal()]
        anywhere = list(dict.fromkeys(student for each in found for student in each))
        return [student for student in anywhere if all(student in each for each in found if each)] or anywhere

    def _enrolled(self, sender: downloads.Sender) -> Student:
        """With no roster, the school system's number is all that tells two namesakes apart."""
        known = self._by_id.get(str(sender.number)) or [each for each in self.called(sender.name) if not each.school_id]
        return known[0] if len(known) == 1 else self.add(sender.name, sender.number)

    def _from_moodle(self, sender: downloads.Sender, written: str) -> Student:
        """Moodle's numbers change with each assignment, so namesakes from another one are a question."""
        alike = [each for each in self.students if sender.may_be(each.name)]
        # Release 1 stored the number as a school id.
        same = [each for each in alike if each.name.endswith(f"({sender.place})") or each.school_id == sender.place]
        if same or len(alike) == sender.among == 1:
            return (same or alike)[0]
        if len(alike) < sender.among and not self.called(sender.name):
            return self.add(sender.label)
        raise self._question(written, alike, [], asked=written)

    def called(self, name: str) -> list[Student]:
        """Every student whom this name certainly fits."""
        name = names.one_line(name)
        alike = list(dict.fromkeys(student for form in self._forms(name) for student in self._by_name.get(form, [])))
        return self._by_id.get(name) or [student for student in alike if student.name == name] or alike

    @property
    def has_roster(self) -> bool:
        return bool(self.classroom and self.classroom.has_roster)

    def _named_within(self, file_name: str) -> list[Student]:
        """Students whose whole name or school id stands in a file's name, as in `Ann Lee - dice lab`."""
        if exact := self.called(file_name):
            return exact
        sender = downloads.sender(file_name)
        name = sender.name if sender else file_name
        named = self.called(name) or self._spelt_within(name)
        numbers = {sender.number or ""} if sender else names.all_words(file_name)
        numbered = [each for each in self.students if each.school_id and names.words(each.school_id)[-1] in numbers]
        if both := [student for student in named if student in numbered]:
            return both
        if sender:  # its number may be of another kind than the roster's, and fit a classmate by chance
            return named
        # A short number alone may as well be a date, or the number of rolls.
        alone = [
            each for each in numbered if len(each.school_id or "") > 4 and str(each.school_id).casefold() in numbers
        ]
        return [*named, *alone]

    def _spelt_within(self, file_name: str) -> list[Student]:
        written = names.all_words(file_name)
        return [student for student in self.students if names.stands_in(self._words[student.id], written)]

    def _resembling(self, written: tuple[str, ...]) -> list[Student]:
        near = [student for student in self.students if names.resembles(written, self._words[student.id])]
        return sorted(near, key=lambda student: -names.likeness(written, self._words[student.id]))[:_MOST_SUGGESTED]

    def _new_unless_known(self, written: str) -> Student:
        # The same command may be run again with the same answer.
        found = self.called(written)
        return found[0] if len(found) == 1 else self.add(written)

    def _question(
        self, written: str, found: Sequence[Student], by_path: Sequence[Student], asked: str
    ) -> ChoiceNeededError:
        sender = downloads.sender(written)
        near = found or self._resembling(names.words_in_file_name(sender.name if sender else written))
        shown = sender.name if sender else written
        if len(found) > 1:
            question = f'"{shown}" fits {len(found)} students. Which is it?'
        elif found:
            other = " and ".join(map(self.describe, by_path))
            question = f'This says "{shown}", but its file or folder is named for {other}. Who is it?'
        else:
            question = f'"{shown}" is not on the class\'s roster. Who is it?'
        return self.who_is_it(question, written, asked, [*by_path, *near])

    def who_is_it(
        self, question: str, written: str, asked: str = "", likely: Sequence[Student] = ()
    ) -> ChoiceNeededError:
        """Offers the whole class: the likely, then those who have handed in nothing, then the rest."""
        stored = sessions.listed(self._connection, self.classroom.id) if self.classroom else []
        done = {session.student_id for session in stored if session.n}
        rest = sorted(self.students, key=lambda student: (student.id in done, self._words[student.id]))
        choices = [
            Choice(self.describe(student), {"match": f"{asked or written}=id:{student.id}"})
            for student in dict.fromkeys([*likely, *rest])
        ]
        if not self.called(written):
            choices.append(Choice("A new student", {"match": f"{asked or written}={NEW_STUDENT}"}))
        return WhoIsItError(question, choices)

    def describe(self, student: Student) -> str:
        """A student's name, with an id if a classmate shares it."""
        return names.told_apart(student, self.students)
