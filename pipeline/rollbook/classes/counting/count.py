"""Which rolls count, for a student and for a class. Every page, report, worksheet and screening asks here.

A student's sessions count for them and their partners. Of two that overlap, one counts until someone chooses.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import Connection

from rollbook.classes.counting.comparing import Comparer, Memo
from rollbook.classes.counting.copies import are_copies
from rollbook.classes.counting.overlap import Overlap
from rollbook.dice import Dice
from rollbook.rolls import Rolls
from rollbook.store import separate_runs, sessions, students
from rollbook.store.class_labs import class_lab, class_parts, part_for
from rollbook.store.classrooms import Classroom
from rollbook.store.sessions import StoredSession
from rollbook.store.students import Student

MOST_COMPARED = 50  # with one session. Among more, it is compared only with those that begin or tally as it does

Team = tuple[str, int]  # partners, or one student


def _team(partner_group: int | None, student_id: int | None) -> Team | None:
    return ("partners", partner_group) if partner_group else ("student", student_id) if student_id else None


def team_of(stored: StoredSession) -> Team | None:
    return _team(stored.partner_group, stored.student_id)


@dataclass(frozen=True)
class Likeness:
    """`kept` counts. So does `other`, unless it is a repeat."""

    kept: StoredSession
    other: StoredSession
    overlap: Overlap
    corrected_alike: bool = False  # `other` has corrections, and `kept` has them too

    @property
    def is_repeat(self) -> bool:
        """Partners have said that they share a log, so equal logs of theirs are one, however short."""
        kept, other, found = self.kept, self.other, self.overlap
        is_equal = found.kind == "whole" or (found.kind == "counts" and not (kept.ordered and other.ordered))
        is_all = found.shared + kept.corrections + other.corrections >= max(kept.n, other.n)
        return found.sure or (self._by_partners and is_equal and is_all)

    @property
    def _by_partners(self) -> bool:
        return self.other.student_id not in (None, self.kept.student_id)

    @property
    def needs_choice(self) -> bool:
        """Partners may each hand in their log, so long as the copy left out has nothing of its own."""
        is_copy = self.overlap.sure and self.overlap.kind in ("whole", "counts") and not self.other.corrections
        return not (self._by_partners and (self.corrected_alike or (is_copy and self.overlap.shared == self.other.n)))


class Count:
    """The verdict on some standing sessions, among which are all of each team's."""

    def __init__(self, connection: Connection, standing: Sequence[StoredSession], memo: Memo | None = None) -> None:
        self.sessions = standing
        self._comparer = Comparer(connection, memo)
        self.likenesses = list(_Judge(connection, self._comparer).likenesses(standing, self.part_of))
        self.repeats = {each.other.id: each.kept for each in self.likenesses if each.is_repeat}
        self.counted = [stored for stored in standing if stored.n and stored.id not in self.repeats]

    def part_of(self, stored: StoredSession) -> str:
        """The trial that a session counts as: the race for a race's rolls of 2d6, and otherwise its own dice."""
        return stored.trial

    def rolls(self, stored: StoredSession) -> Rolls:
        """A session's outcomes, as `part_of` it. The connection must still be open."""
        return self._comparer.current(stored).as_trials(Dice.parse(self.part_of(stored)))[0]

    def of_team(self, whose: Team | None) -> list[StoredSession]:
        """The runs that count for a student, of any dice, oldest first."""
        return self._by_team.get(whose, [])

    def handed_in_by(self, student_id: int | None) -> list[StoredSession]:
        """A student's own sessions, whether they count or not."""
        return self._by_student.get(student_id, [])

    @cached_property
    def _by_team(self) -> dict[Team | None, list[StoredSession]]:
        found = defaultdict(list)
        for stored in self.counted:
            found[team_of(stored)].append(stored)
        return found

    @cached_property
    def _by_student(self) -> dict[int | None, list[StoredSession]]:
        found = defaultdict(list)
        for stored in self.sessions:
            found[stored.student_id].append(stored)
        return found


class ClassCount(Count):
    """`parts` are the trials that each student makes, and `pools` has each part's sessions. `dice` is the first."""

    def __init__(self, connection: Connection, classroom: Classroom, memo: Memo | None = None) -> None:
        self.classroom = classroom
        super().__init__(connection, sessions.listed(connection, classroom.id), memo)
        self.lab = class_lab(classroom.game, classroom.dice)
        self.students = students.of_class(connection, classroom.id)
        self.parts = tuple(map(str, class_parts(classroom.game, classroom.dice))) or self._commonest()
        self.pools = {part: [each for each in self.counted if self.part_of(each) == part] for part in self.parts}
        self.dice = self.parts[0] if self.parts else None
        self.pool = self.pools[self.dice] if self.dice else []
        self._summaries = {stored.id: self._summary(stored) for stored in self.counted}

    def _commonest(self) -> tuple[str, ...]:
        """For a class that has set nothing: its commonest trial, with the other parts of the lab that it is in."""
        for dice, _ in Counter(map(self.part_of, self.counted)).most_common(1):
            game = next((each.game for each in self.counted if each.game and self.part_of(each) == dice), None)
            return tuple(map(str, class_parts(game, dice)))
        return ()

    def part_of(self, stored: StoredSession) -> str:
        if not self.classroom.dice:
            return super().part_of(stored)
        return part_for(self.classroom.game, self.classroom.dice, stored.dice, stored.ordered) or stored.dice

    def _summary(self, stored: StoredSession) -> tuple[int, bool]:
        """Worked out at once, since the connection may be gone by the time that it is asked for."""
        part = self.part_of(stored)
        if part == stored.dice and Dice.parse(part).shape != "decay":
            return stored.n, False
        return self._comparer.trials(stored, Dice.parse(part))

    def trials(self, stored: StoredSession) -> int:
        """Of a session that counts. Single rolls count as the races, waits or bets that they finish."""
        return self._summaries[stored.id][0]

    def runs(self, student: Student, part: str | None = None) -> list[StoredSession]:
        """Of one part, or of any dice."""
        theirs = self.of_team(_team(student.partner_group, student.id))
        return [stored for stored in theirs if part in (None, self.part_of(stored))]

    def n(self, student: Student, part: str | None = None) -> int:
        """A student's trials of one part, or of all. A class that has not set its dice takes any."""
        takes_any = not self.classroom.dice
        return sum(
            self.trials(each) for each in self.runs(student, part) if takes_any or self.part_of(each) in self.parts
        )

    def is_done(self, student: Student, part: str | None = None) -> bool:
        """With one part, or with every part. A run with no dice left is over, however short."""
        if part is None and self.classroom.dice:
            return all(self.is_done(student, each) for each in self.parts)
        is_over = any(self._summaries[stored.id][1] for stored in self.runs(student, part))
        return is_over or self.n(student, part) >= (self.classroom.planned_rolls or 1)

    def partners(self, student: Student) -> list[Student]:
        group = student.partner_group
        return [each for each in self.students if each.partner_group == group and each != student] if group else []


def with_teams(connection: Connection, some: Sequence[StoredSession]) -> list[StoredSession]:
    """These sessions, and all that share a student or partners with them."""
    found = {stored.id: stored for stored in some}
    for kind, number in filter(None, set(map(team_of, some))):
        theirs = sessions.of_partners if kind == "partners" else sessions.of_student
        found |= {stored.id: stored for stored in theirs(connection, number)}
    return [found[key] for key in sorted(found)]


def _claim_to_count(stored: StoredSession) -> tuple[object, ...]:
    """The fullest session counts. Removing a roll by hand must not hand that place to an uncorrected copy."""
    return (
        stored.student_id is not None,
        max(stored.n + stored.removals, stored.imported_rolls or 0 if stored.is_tally else 0),
        stored.ordered and bool(stored.corrections),  # a tally may only have followed a list's correction
        stored.last_correction,
        stored.ordered,
        stored.origin != "spreadsheet",
        stored.id,
    )


class _Judge:
    """Takes sessions from the best claim down, and sets each beside those that count so far."""

    def __init__(self, connection: Connection, comparer: Comparer) -> None:
        self._connection = connection
        self._comparer = comparer
        self._counting: dict[tuple[object, str], list[StoredSession]] = defaultdict(list)
        self._indexed: dict[object, int] = defaultdict(int)
        self._by_mark: dict[object, list[StoredSession]] = defaultdict(list)

    def likenesses(
        self, standing: Sequence[StoredSession], part_of: Callable[[StoredSession], str]
    ) -> Iterator[Likeness]:
        for stored in sorted((each for each in standing if each.n), key=_claim_to_count, reverse=True):
            if not (stored.student_id or stored.classroom_id):
                continue  # nothing says whose it is
            # A session with no student may be anyone's in its class.
            own, in_class = (team_of(stored), part_of(stored)), (stored.classroom_id, part_of(stored))
            found = list(self._alike(stored, own if stored.student_id else in_class))
            if repeat := next((each for each in found if each.is_repeat), None):
                yield repeat
                continue
            yield from found[:1] if stored.student_id else []
            self._counting[own].append(stored)
            if stored.classroom_id:
                self._counting[in_class].append(stored)

    def _alike(self, stored: StoredSession, among: tuple[object, str]) -> Iterator[Likeness]:
        for kept in self._candidates(stored, among):
            is_of_one_file = stored.source_key and stored.source_key == kept.source_key and stored.part != kept.part
            if is_of_one_file and not stored.student_id:
                continue  # unnamed columns are different people's
            overlap = self._comparer.stored(kept, stored)
            if overlap and not separate_runs.are_separate(self._connection, kept.id, stored.id):
                alike = bool(stored.corrections) and are_copies(*map(self._comparer.current, (kept, stored)))
                yield Likeness(kept, stored, overlap, alike)

    def _candidates(self, stored: StoredSession, among: tuple[object, str]) -> list[StoredSession]:
        counting = self._counting[among]
        if len(counting) <= MOST_COMPARED:
            return counting
        for kept in counting[self._indexed[among] :]:
            for mark in self._comparer.marks(kept):
                self._by_mark[among, mark].append(kept)
        self._indexed[among] = len(counting)
        return [kept for mark in self._comparer.marks(stored) for kept in self._by_mark[among, mark][:MOST_COMPARED]]
