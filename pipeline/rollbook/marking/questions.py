"""The kinds of question, and how each judges an answer."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from rollbook.document import Value
from rollbook.marking.answers.numbers import Reading, from_text, in_digits
from rollbook.marking.answers.workbook import Entry
from rollbook.marking.rounding import Scale, is_rough

Status = Literal["right", "followed", "wrong", "blank", "unmarked"]
Values = Mapping[str, Fraction]  # by the name of the question that each answers
Rule = Callable[[Values], Fraction]

FOLLOWED = "Your method is right, so this earns the mark."
UNREADABLE = "Rollbook could not read this, so your teacher will mark it."

_SYNONYMS = {
    "true": ("yes", "right", "correct"),
    "false": ("no", "wrong", "incorrect", "proved wrong", "not true"),
    "support it": ("support", "supports", "supported", "supports it", "they support it", "yes", "true"),
    "point against it": ("against", "against it", "point against", "wrong", "proved wrong", "disproved", "false"),
    "cannot tell": ("cant tell", "can not tell"),
    "not unusual": ("usual", "no", "consistent"),
    "unusual": ("yes",),
    "gets smaller": ("smaller", "less", "decreases", "shrinks", "narrower", "gets narrower", "goes down", "falls"),
    "stays the same": ("same", "the same", "no change", "does not change", "doesnt change", "nothing"),
    "gets bigger": ("bigger", "larger", "increases", "grows", "wider", "gets wider", "goes up", "rises"),
    "higher": ("more", "bigger", "greater"),
    "the same": ("same", "equal"),
    "lower": ("less", "smaller"),
}
_SUBJECT = re.compile(r"^(it is|its|it|they are|theyre|they) ")


@dataclass(frozen=True)
class Judgement:
    status: Status
    comment: str = ""


@dataclass
class Earlier:
    """A student's numbers so far: as `written`, and as `meant` before they were rounded.

    Both start as the right answers, which stay in place of anything left blank.
    """

    written: dict[str, Fraction]
    meant: dict[str, Fraction]

    def carry(self, name: str, written: Fraction, meant: Fraction) -> None:
        if meant:  # nothing is worked out from a wrong 0, or a sheet of zeros would earn marks
            self.written[name], self.meant[name] = written, meant


@dataclass(frozen=True)
class Slip:
    """A likely wrong value. One that is `firm` earns nothing even where it follows from earlier answers."""

    value: Fraction | int
    comment: str
    firm: bool = False


@dataclass(frozen=True, kw_only=True)
class Question(ABC):
    name: str
    label: str  # "Figure 1: probability of 8"
    key: Value  # the right answer, as the key shows it
    how: str  # said of a wrong answer when no slip explains it

    @abstractmethod
    def judge(self, entry: Entry, earlier: Earlier) -> Judgement:
        """Judge an entry that is not blank, and note in `earlier` any number that later steps may use."""


@dataclass(frozen=True, kw_only=True)
class Calculation(Question):
    """A number. Each of `rules` is one way to work it out from earlier answers."""

    answer: Fraction
    scale: Scale
    rules: Sequence[Rule] = ()
    slips: Sequence[Slip] = ()
    also_right: Sequence[Fraction] = ()  # where the sheet prints a rounded number, and a student may know the exact one
    either_sign: bool = False  # a loss may be written with a minus or without

    def judge(self, entry: Entry, earlier: Earlier) -> Judgement:
        readings = [Reading(abs(each.value), each.ratio) if self.either_sign else each for each in entry.readings]
        if not readings:
            return Judgement("unmarked", UNREADABLE)
        readings.sort(key=lambda reading: abs(reading.value - self.answer))
        slip = next((slip for slip in self.slips if self._matching(readings, Fraction(slip.value))), None)
        for written, meant in self._creditable(earlier):
            if (found := self._matching(readings, written)) and (meant == self.answer or not (slip and slip.firm)):
                earlier.carry(self.name, found.value, meant)
                return Judgement("right") if meant == self.answer else Judgement("followed", FOLLOWED)
        earlier.carry(self.name, readings[0].value, readings[0].value)
        return Judgement("wrong", slip.comment if slip else self._common_slip(readings[0]))

    def _matching(self, readings: Sequence[Reading], value: Fraction) -> Reading | None:
        return next((reading for reading in readings if self.scale.accepts(reading, value)), None)

    def _creditable(self, earlier: Earlier) -> Iterator[tuple[Fraction, Fraction]]:
        """Each value that earns the mark, with what it would be had nothing before it been rounded."""
        for right in (self.answer, *self.also_right):
            yield right, self.answer
        for rule in self.rules:
            with suppress(ArithmeticError, ValueError):
                meant = rule(earlier.meant)
                if not self.scale.is_chance or 0 < meant < 1 or meant == self.answer:
                    yield meant, meant
                    yield rule(earlier.written), meant

    def _common_slip(self, reading: Reading) -> str:
        value, scale = reading.value, self.scale
        if reading.ratio and scale.out_of and reading.ratio[0] == self.answer * scale.out_of != 0:
            return f"The top of your fraction is right, but the bottom should be {scale.out_of:,}."
        if scale.accepts(Reading(-value, reading.ratio), self.answer):
            return f"The size is right, but the sign is not. {self.how}"
        if scale.is_chance and scale.accepts(Reading(value / 100), self.answer):
            return "This looks like a percentage without its % sign."
        if scale.is_chance and scale.accepts(Reading(value * 100), self.answer):
            return "This is 100 times too small. To make a decimal a percentage, multiply it by 100."
        if scale.is_chance and value and value * self.answer == 1 and reading.ratio:
            return "Your fraction is upside down."
        if scale.is_chance and not 0 <= value <= 1:
            return f"This must lie between 0 and 1. {self.how}"
        if scale.step and value and is_rough(reading, self.answer):
            return "This is close, but it is rounded too far or the wrong way. Keep more digits."
        return self.how


@dataclass(frozen=True, kw_only=True)
class Selection(Question):
    """One of some `choices`. `rule` gives those that are right, from earlier answers."""

    choices: tuple[str, ...]
    right: tuple[str, ...]
    rule: Callable[[Values], Sequence[str]] | None = None
    slips: Mapping[str, str] = field(default_factory=dict)

    def judge(self, entry: Entry, earlier: Earlier) -> Judgement:
        chosen = self._chosen(entry)
        if not chosen and entry.readings and all(map(from_text, self.choices)):  # a total that is not possible
            return Judgement("wrong", self.how)
        if not chosen:
            return Judgement("unmarked", UNREADABLE)
        if chosen <= set(self.right):
            return Judgement("right")
        if self.rule and any(chosen <= set(self.rule(values)) for values in (earlier.meant, earlier.written)):
            return Judgement("followed", FOLLOWED)
        return Judgement("wrong", self.slips.get(min(chosen), self.how))

    def _chosen(self, entry: Entry) -> set[str]:
        """Outcomes that tie may be listed together."""
        for tidy in (str.strip, _words, _in_any_order):
            if chosen := {choice for choice in self.choices if tidy(choice) == tidy(entry.text)}:
                return chosen
        said = {_words(entry.text), _SUBJECT.sub("", _words(entry.text))}
        if chosen := {choice for choice in self.choices if said & {choice, *_SYNONYMS.get(choice, ())}}:
            return chosen
        by_words = {_words(choice): choice for choice in self.choices}
        listed = [_words(part) for part in re.split(r"[,;&]|\b(?:and|or)\b", entry.text) if part.strip()]
        if set(listed) <= set(by_words):
            return {by_words[part] for part in listed}
        numbers = {reading.value for reading in entry.readings}  # "Horse 7" for 7, or 5 for "5 dice"
        return {choice for choice in self.choices if any(each.value in numbers for each in from_text(choice))}


@dataclass(frozen=True, kw_only=True)
class Pairs(Question):
    """The ordered pairs that make a total, of faces from 1 to 9. Later steps may use how many were listed."""

    pairs: tuple[tuple[int, ...], ...]

    def judge(self, entry: Entry, earlier: Earlier) -> Judgement:
        text = re.sub(r"\band\b|\bor\b|=\s*\d+", " ", entry.text.lower())
        faces = [int(digit) for digit in re.findall("[0-9]", text)]
        if not faces or len(faces) % 2 or re.search(r"[^\W\d]", text):
            return Judgement("unmarked", UNREADABLE)
        listed = sorted(zip(faces[::2], faces[1::2], strict=True))
        if listed == sorted(self.pairs):
            return Judgement("right")
        earlier.carry(self.name, Fraction(len(listed)), Fraction(len(listed)))
        if set(listed) == set(self.pairs):
            return Judgement("wrong", "You listed a roll twice. A double can happen in only one way.")
        if {*listed, *(pair[::-1] for pair in listed)} == set(self.pairs):
            return Judgement("wrong", "Order matters: (1, 2) and (2, 1) are different rolls, so list both.")
        return Judgement("wrong", self.how)


def _in_any_order(text: str) -> str:
    return " ".join(sorted(word for word in _words(text).split() if word != "and"))


def _words(text: str) -> str:
    """Without case or punctuation, but for a minus sign."""
    text = re.sub("['’]", "", in_digits(text.casefold()).replace("−", "-").replace("&", " and "))
    return " ".join(re.findall(r"-?\d+(?:\.\d+)?|[^\W\d]+", text)) or text
