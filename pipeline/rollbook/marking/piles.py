"""A class's answers sorted by question, for the teacher to mark one question at a time."""

from dataclasses import dataclass

from rollbook.marking.markbook import Markbook
from rollbook.marking.script import Answer, Script


@dataclass(frozen=True)
class Card:
    script: Script
    answer: Answer
    before: Answer | None  # what the teacher marked in an earlier version


@dataclass(frozen=True)
class Pile:
    """The answers to one question or, with no `question`, all the boxes that Rollbook could not read."""

    topic: str
    question: str
    cards: list[Card]

    @property
    def title(self) -> str:
        return self.cards[0].answer.label if self.question else "Answers that Rollbook could not read"

    @property
    def is_prose(self) -> bool:
        return self.cards[0].answer.is_prose

    @property
    def needs_teacher(self) -> bool:
        return self.is_prose or not self.question

    @property
    def waiting(self) -> int:
        return sum(card.answer.is_waiting for card in self.cards)

    @property
    def earned(self) -> int:
        return sum(card.answer.earned for card in self.cards)


def piles(markbook: Markbook) -> list[Pile]:
    """Blank answers go last in each. Two files of one student give one card for an answer that they share."""
    found: dict[tuple[str, str], Pile] = {}
    unread, dealt = [], set()
    for script in markbook.scripts:
        changed = {answer.question for answer in markbook.changed_answers(script)}
        for answer in script.answers:
            if (identity := (script.owner.code, answer.content)) in dealt:
                continue
            dealt.add(identity)
            card = Card(script, answer, markbook.marked_before(script, answer) if answer.question in changed else None)
            key = script.topic, answer.question
            found.setdefault(key, Pile(*key, [])).cards.append(card)
            if answer.status == "unmarked" and not answer.is_prose:
                unread.append(card)
    for pile in found.values():
        pile.cards.sort(key=lambda card: card.answer.status == "blank" and not card.before)
    in_order = sorted(found.values(), key=lambda pile: pile.topic)
    return [*in_order, Pile("", "", unread)] if unread else in_order
