"""Keep a class's marks: which version of each worksheet counts, and what the teacher gave."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

from sqlalchemy import Connection

from rollbook.classes import names
from rollbook.classes.privacy import pseudonym
from rollbook.dice import Dice
from rollbook.errors import RollbookError, UsageError
from rollbook.marking.markbook import Markbook, Member
from rollbook.marking.script import Answer, Script
from rollbook.marking.sheet.experiment import topic_of
from rollbook.marking.sheet.worksheet import Owner
from rollbook.render.values import printable
from rollbook.report.wording import counted, listed
from rollbook.store import marks, students, worksheets
from rollbook.store.class_labs import class_lab
from rollbook.store.classrooms import Classroom
from rollbook.store.schema import LARGEST_ID

USUAL_OUT_OF = 2
MOST_OUT_OF = 9  # so that one key gives any mark
LONGEST_COMMENT = 1000


class OutOfDateError(RollbookError):
    """The script that the teacher is looking at has been replaced, taken out or erased."""


def markbook(connection: Connection, classroom: Classroom) -> Markbook:
    topics, made = defaultdict(set), worksheets.made_for(connection, classroom.id)
    titles = {
        (dice, game): topic_of(Dice.parse(dice), class_lab(game, dice))
        for dice, game in {(dice, game) for _, dice, game in made}
    }
    for student_id, dice, game in made:
        topics[student_id].add(titles[dice, game])
    members = [
        Member(
            each.id,
            each.name,
            each.school_id,
            pseudonym(each.pseudonym),
            each.partner_group,
            frozenset(topics[each.id]),
        )
        for each in sorted(students.of_class(connection, classroom.id), key=lambda each: names.words(each.name))
    ]
    versions, maxima = _versions(connection, classroom), marks.maxima(connection, classroom.id)
    # A question in prose counts for the whole class from the moment that one answer to it has a mark.
    out_of: dict[str, dict[str, int]] = defaultdict(dict)
    for script in versions:
        for answer in script.answers:
            if answer.is_prose and answer.given is not None:
                out_of[script.topic][answer.question] = maxima.get((script.topic, answer.question), USUAL_OUT_OF)
    return Markbook(classroom.name, members, [replace(each, prose_out_of=out_of[each.topic]) for each in versions])


def keep(connection: Connection, classroom: Classroom, arrived: Sequence[Script], *, alone: bool) -> list[str]:
    """Store the scripts of one run, and return what the teacher should be told. One checked `alone` is a choice."""
    by_work = defaultdict(list)
    for script in arrived:
        by_work[script.work].append(script)
    return [
        f"{scripts[0].owner.student}: {warning}"
        for (student_id, topic), scripts in by_work.items()
        for warning in _keep_versions(
            connection,
            [each for each in _versions(connection, classroom, student_id) if each.topic == topic],
            scripts,
            alone=alone,
        )
    ]


def give(connection: Connection, classroom: Classroom, script_id: int, question: str, **change: object) -> None:
    """Set an answer's `given`, its `comment` or both, here and in each other version with the same answer."""
    script, versions = _find(connection, classroom, script_id)
    answer = script.answer_to(question)
    if not answer or not any(not each.superseded for each in _twins(script, answer, versions)):
        raise OutOfDateError("This answer has changed since the page was loaded. Reload to mark the new one.")
    most = maximum(connection, classroom, script.topic, question) if answer.is_prose else 1
    given, comment = change.get("given"), change.get("comment", "")
    if given is not None and (type(given) is not int or not 0 <= given <= most):
        raise UsageError(f"Give a whole number of marks from 0 to {most}.")
    if not isinstance(comment, str) or len(comment) > LONGEST_COMMENT:
        raise UsageError(f"A comment is text of at most {LONGEST_COMMENT:,} letters.")
    values = {"given": given, "comment": printable(" ".join(comment.split()))}
    if values := {name: value for name, value in values.items() if name in change}:
        marks.mark(connection, [each.id for each in _twins(script, answer, versions)], question, **values)


def maximum(connection: Connection, classroom: Classroom, topic: str, question: str) -> int:
    return marks.maxima(connection, classroom.id).get((topic, question), USUAL_OUT_OF)


def set_maximum(connection: Connection, classroom: Classroom, topic: str, question: str, out_of: int | None) -> None:
    if out_of is None or not 1 <= out_of <= MOST_OUT_OF:
        raise UsageError(f"A question can be marked out of 1 to {MOST_OUT_OF}.")
    found = [(each, each.answer_to(question)) for each in _versions(connection, classroom) if each.topic == topic]
    prose = [(script, answer.earned) for script, answer in found if answer and answer.is_prose]
    if not prose:
        raise OutOfDateError("There is no such written question in this class.")
    over = [script for script, earned in prose if earned > out_of]
    if counting := sum(not script.superseded for script in over):
        raise UsageError(f"You gave more than {out_of} to {counted(counting, 'answer')}. Change those marks first.")
    marks.mark(connection, [script.id for script in over], question, given=None)
    marks.set_maximum(connection, classroom.id, topic, question, out_of)


def choose(connection: Connection, classroom: Classroom, script_id: int) -> None:
    script, versions = _find(connection, classroom, script_id)
    _let_count(connection, [script], versions)


def take_out(connection: Connection, classroom: Classroom, script_id: int) -> None:
    """Forget one version, and the teacher's marks on it. If no other counts, the latest of the rest does."""
    script, versions = _find(connection, classroom, script_id)
    marks.remove(connection, script.id)
    rest = [each for each in versions if each.id != script.id]
    if all(each.superseded for each in rest):
        _let_count(connection, rest[-1:], rest)


def _keep_versions(
    connection: Connection, known: Sequence[Script], arrived: Sequence[Script], *, alone: bool
) -> Iterator[str]:
    """A version that is new takes over from those that are not in this run. One seen before stays as it was."""
    stored, new, seen = {(each.owner.code, each.digest): each for each in known}, [], []
    same: dict[tuple[str, str], list[Script]] = defaultdict(list)
    for script in arrived:
        same[script.owner.code, script.digest].append(script)
    for key, (script, *copies) in same.items():
        if copies:
            yield f"{_files([script, *copies])} hold this student's worksheet with the same answers, so it counts once."
        if key in stored:
            seen.append(replace(stored[key], file=script.file))
            marks.change(connection, [stored[key].id], file=script.file)
        else:
            new.append(_add(connection, script, known))

    before = [each for each in known if not each.superseded]
    is_choice = alone and not new
    if not all(each.is_blank for each in before):  # the blank worksheets are easily checked by mistake
        seen += [replace(each, superseded=True) for each in new if each.is_blank]
        new = [each for each in new if not each.is_blank]
    after = seen if is_choice else before
    if new:
        after = [*new, *(each for each in seen if not each.superseded)]
    _let_count(connection, after, [*known, *seen, *new])

    counting = {each.id for each in after}
    if replaced := [each for each in before if each.id not in counting and not each.is_blank]:
        yield _replacement(replaced, after)
    for script in seen:
        if script.id not in counting and not any(each.id in counting for each in [*seen, *new]):
            what = "is blank" if script.is_blank else "has been replaced"
            yield f'"{script.file}" {what}, so the other version counts. To count this one, check it again by itself.'


def _add(connection: Connection, script: Script, known: Sequence[Script]) -> Script:
    """An answer that has not changed keeps the teacher's mark."""
    earlier = [each for each in known if each.owner.code == script.owner.code]
    marked = {old.content: old for each in earlier for old in each.answers if old.is_touched}
    answers = []
    for answer in script.answers:
        old = marked.get(answer.content, answer)
        answers.append(replace(answer, given=old.given, comment=old.comment))
    columns = {name: getattr(script, name) for name in ("topic", "file", "digest", "counts_changed")}
    script_id = marks.add(connection, columns | {"code": script.owner.code}, map(asdict, answers))
    return replace(script, id=script_id, answers=tuple(answers))


def _let_count(connection: Connection, chosen: Sequence[Script], versions: Sequence[Script]) -> None:
    marks.change(connection, [each.id for each in versions], superseded=True)
    marks.change(connection, [each.id for each in chosen], superseded=False)


def _twins(script: Script, answer: Answer, versions: Sequence[Script]) -> list[Script]:
    same_sheet = (each for each in versions if each.owner.code == script.owner.code)
    return [each for each in same_sheet if any(other.content == answer.content for other in each.answers)]


def _find(connection: Connection, classroom: Classroom, script_id: int) -> tuple[Script, list[Script]]:
    """A script, and every version of the same work."""
    student_id = marks.student_of(connection, classroom.id, script_id) if 0 < script_id <= LARGEST_ID else None
    if student_id is None:
        raise OutOfDateError("This worksheet is no longer in the class. Reload the page.")
    versions = _versions(connection, classroom, student_id)
    script = next(each for each in versions if each.id == script_id)
    return script, [each for each in versions if each.topic == script.topic]


def _versions(connection: Connection, classroom: Classroom, student_id: int | None = None) -> list[Script]:
    return [
        Script(
            Owner(row["code"], row["student_id"], row["name"], row["school_id"], classroom.name),
            answers=tuple(Answer(**answer) for answer in answers),
            **{
                name: row[name]
                for name in ("id", "topic", "file", "digest", "counts_changed", "superseded", "checked_at")
            },
        )
        for row, answers in marks.of_class(connection, classroom.id, student_id)
    ]


def _replacement(old: Sequence[Script], new: Sequence[Script]) -> str:
    was, now = (listed(_marks_for_boxes(each) for each in scripts) for scripts in (old, new))
    boxes = f"stay at {now}" if was == now else f"go from {was} to {now}"
    had, has = (
        {answer.question for each in scripts for answer in each.answers if answer.is_touched} for scripts in (old, new)
    )
    dropped = f" Your marking of {counted(len(had - has), 'changed answer')} no longer counts." if had - has else ""
    return f"{_files(new)} replaces an earlier version. Marks for the boxes {boxes}.{dropped}"


def _marks_for_boxes(script: Script) -> int:
    return sum(answer.earned for answer in script.answers if not answer.is_prose)


def _files(scripts: Sequence[Script]) -> str:
    return listed(f'"{script.file}"' for script in scripts)
