"""All that a class has handed in, and what the teacher should know about each script."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rollbook.marking.marks import GradebookRow
from rollbook.marking.script import Answer, Script
from rollbook.report.wording import counted, listed

NOT_HANDED_IN = "No worksheet was marked."


@dataclass(frozen=True)
class Member:
    id: int
    name: str
    school_id: str | None
    pseudonym: str
    partner_group: int | None
    topics: frozenset[str]  # of the worksheets made for them


@dataclass(frozen=True)
class Markbook:
    classroom: str
    members: Sequence[Member]  # in the gradebook's order
    versions: Sequence[Script]  # oldest first

    @cached_property
    def scripts(self) -> list[Script]:
        """Those that count. A student has two for one topic only until the teacher chooses."""
        order = {member.id: at for at, member in enumerate(self.members)}
        counting = (script for script in self.versions if not script.superseded)
        return sorted(counting, key=lambda script: (order[script.owner.student_id], script.topic))

    @cached_property
    def by_work(self) -> dict[tuple[int, str], list[Script]]:
        found = defaultdict(list)
        for script in self.versions:
            found[script.work].append(script)
        return dict(found)

    def marked_before(self, script: Script, answer: Answer) -> Answer | None:
        """What the teacher marked in an earlier version, if this answer has had no mark of theirs since."""
        if answer.given is not None:
            return None
        earlier = (each.answer_to(answer.question) for each in reversed(self.by_work[script.work]) if each.superseded)
        marked = (old for old in earlier if old and old.is_touched)
        return next((old for old in marked if old.given is not None or old.comment != answer.comment), None)

    def changed_answers(self, script: Script) -> list[Answer]:
        touched = {old.question for each in self.by_work[script.work] for old in each.answers if old.is_touched}
        return [each for each in script.answers if each.question in touched and self.marked_before(script, each)]

    def rows(self, topics: Collection[str] = ()) -> list[GradebookRow]:
        """One for each script, and one with no marks for each that is awaited.

        A student's other topics are left out if they have any of `topics`.
        """
        return [row for member in self.members for row in self._rows_of(member, topics)]

    def awaited(self, topics: Collection[str] = ()) -> list[Member]:
        """Those who have a row with no marks."""
        return [member for member in self.members if not all(row.file for row in self._rows_of(member, topics))]

    def with_pseudonyms(self) -> "Markbook":
        """Without names, ids or file names, and in an order that gives nobody away. Answers may still hold names."""
        members = {each.id: replace(each, name=each.pseudonym, school_id=None) for each in self.members}
        versions = [
            replace(
                script,
                owner=replace(script.owner, student=members[script.owner.student_id].name, school_id=None),
                file=f"version {[each.id for each in self.by_work[script.work]].index(script.id) + 1}",
            )
            for script in sorted(self.versions, key=lambda script: members[script.owner.student_id].name)
        ]
        return Markbook(self.classroom, sorted(members.values(), key=lambda member: member.name), versions)

    def _rows_of(self, member: Member, topics: Collection[str]) -> list[GradebookRow]:
        own = [script for script in self.scripts if script.owner.student_id == member.id]
        theirs = member.topics & {script.topic for script in self.scripts} | {script.topic for script in own}
        rows = []
        for topic in sorted(theirs.intersection(topics) or theirs):
            rows += [self._row(each) for each in own if each.topic == topic] or [self._awaited(member, topic)]
        return rows or [self._awaited(member, None)]

    def _row(self, script: Script) -> GradebookRow:
        return GradebookRow(
            script.owner.student,
            script.owner.school_id,
            self.classroom,
            script.file,
            script.score,
            script.out_of,
            round(100 * script.score / script.out_of, 1),
            sum(answer.is_waiting for answer in script.answers),
            " ".join(self._notes(script)),
            script.topic,
        )

    def _notes(self, script: Script) -> Iterator[str]:
        files = [each.file for each in self.by_work[script.work] if not each.superseded]
        if len(files) > 1:
            yield f"{len(files)} files are this student's: {', '.join(files)}. Choose which counts."
        boxes = [answer for answer in script.answers if not answer.is_prose]
        if all(answer.status == "blank" for answer in boxes):
            yield "No box is filled in."
        if script.counts_changed:
            yield "The printed counts were changed. It was marked on the real ones."
        if unread := sum(answer.is_waiting for answer in boxes):
            yield f"{counted(unread, 'answer')} could not be read, and may earn more marks."
        if changed := sum(answer.is_waiting for answer in self.changed_answers(script)):
            yield f"{counted(changed, 'answer')} changed, and must be marked again."

    def _awaited(self, member: Member, topic: str | None) -> GradebookRow:
        handed_in = {script.owner.student_id for script in self.scripts if topic in (None, script.topic)}
        group = [each for each in self.members if member.partner_group and each.partner_group == member.partner_group]
        partners = [each.name for each in group if each.id in handed_in]
        note = NOT_HANDED_IN + (f" Marks are not shared with partners: see {listed(partners)}." if partners else "")
        return GradebookRow(member.name, member.school_id, self.classroom, note=note, worksheet=topic)
