"""A filled worksheet, as Rollbook marked it and as the teacher has since."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from rollbook.marking.answers.workbook import Entry
from rollbook.marking.questions import Earlier, Judgement, Question, Status
from rollbook.marking.sheet.numbering import WRITTEN, Wording
from rollbook.marking.sheet.paper import Paper
from rollbook.marking.sheet.worksheet import Owner
from rollbook.render.values import printable, shown

CELL_GONE = "This answer's cell was deleted or pasted over, so your teacher will mark it."
LONGEST_IN_A_BOX = 500

_NO_ANSWER = re.compile(r"[?\s]*|idk|(i )?(don['’]?t|do not) know\W*", re.IGNORECASE)


@dataclass(frozen=True)
class Answer:
    """`status` and `hint` are Rollbook's. `given` and `comment` are the teacher's, and `given` has the last word."""

    question: str
    label: str
    wrote: str
    right_answer: str | None  # none for prose
    status: Status
    hint: str = ""
    given: int | None = None
    comment: str = ""

    @property
    def is_prose(self) -> bool:
        return self.right_answer is None

    @property
    def is_waiting(self) -> bool:
        return self.status == "unmarked" and self.given is None

    @property
    def is_touched(self) -> bool:
        return self.given is not None or bool(self.comment)

    @property
    def earned(self) -> int:
        return int(self.status in ("right", "followed")) if self.given is None else self.given

    @property
    def content(self) -> tuple[str, str, Status]:
        """Equal for the same answer in two versions. A script's stored digest is made from it."""
        return self.question, self.wrote, self.status


@dataclass(frozen=True)
class Script:
    """One version of a student's worksheet. `prose_out_of` has the questions in prose that count so far."""

    owner: Owner
    topic: str
    file: str
    answers: tuple[Answer, ...]
    counts_changed: bool
    digest: str
    id: int = 0
    superseded: bool = False
    checked_at: datetime | None = None
    prose_out_of: Mapping[str, int] = field(default_factory=dict)

    @property
    def work(self) -> tuple[int, str]:
        """What the versions of one piece of work share."""
        return self.owner.student_id, self.topic

    @property
    def score(self) -> int:
        return sum(answer.earned for answer in self.answers)

    @property
    def out_of(self) -> int:
        return sum(map(self.worth, self.answers))

    @property
    def is_blank(self) -> bool:
        return all(answer.status == "blank" for answer in self.answers)

    def worth(self, answer: Answer) -> int:
        return self.prose_out_of.get(answer.question, 0) if answer.is_prose else 1

    def answer_to(self, question: str) -> Answer | None:
        return next((answer for answer in self.answers if answer.question == question), None)


def mark_answers(paper: Paper, wording: Wording, entries: Mapping[str, Entry]) -> tuple[Answer, ...]:
    earlier = Earlier(dict(paper.answers), dict(paper.answers))
    boxes = [_box(question, wording, entries.get(name), earlier) for name, question in paper.questions.items()]
    prose = [_prose(name, wording.label(name, text), entries.get(name)) for name, text in _prompts(wording, entries)]
    return tuple(sorted([*boxes, *prose], key=lambda answer: wording.numbers.get(answer.question, 0)))


def counts_were_changed(paper: Paper, entries: Mapping[str, Entry]) -> bool:
    return any(
        printed not in [reading.value for reading in entries.get(name, Entry()).readings]
        for name, printed in paper.printed.items()
    )


def digest_of(answers: tuple[Answer, ...], counts_changed: bool) -> str:
    content = [counts_changed, *sorted(each.content for each in answers)]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:32]


def _box(question: Question, wording: Wording, entry: Entry | None, earlier: Earlier) -> Answer:
    if entry is None:
        judgement = Judgement("unmarked", CELL_GONE)
    elif _NO_ANSWER.fullmatch(entry.text):
        judgement = Judgement("blank", question.how)
    else:
        judgement = question.judge(entry, earlier)
    wrote, label = _text(entry), wording.label(question.name, question.label)
    wrote = wrote if len(wrote) <= LONGEST_IN_A_BOX else f"{wrote[:LONGEST_IN_A_BOX]}…"
    return Answer(question.name, label, wrote, shown(question.key), judgement.status, judgement.comment)


def _prompts(wording: Wording, entries: Mapping[str, Entry]) -> list[tuple[str, str]]:
    if wording.numbers:
        return list(wording.prompts.items())
    # Release 1 kept no record of its prompts, so the file's own cells say how many there were.
    found = sorted(filter(re.compile(rf"{WRITTEN}[0-9]{{1,2}}").fullmatch, entries), key=lambda name: (len(name), name))
    return [(name, f"Written answer {name.removeprefix(WRITTEN)}") for name in found]


def _prose(name: str, label: str, entry: Entry | None) -> Answer:
    if entry is None:
        return Answer(name, label, "", None, "unmarked", CELL_GONE)
    return Answer(name, label, _text(entry), None, "unmarked" if entry.text else "blank")


def _text(entry: Entry | None) -> str:
    return "\n".join(map(printable, str(entry or "").splitlines()))
