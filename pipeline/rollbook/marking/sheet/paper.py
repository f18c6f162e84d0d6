"""The questions of one worksheet, gathered while its tables are laid out."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from rollbook.document import Blank, Column, Number, Ratio, Row, Table, Value
from rollbook.marking.questions import Calculation, Question, Rule, Selection, Slip, Values
from rollbook.marking.rounding import TENTHS, TWO_PLACES, UNITS, Scale
from rollbook.render.values import shown
from rollbook.report.wording import is_readable, listed, significant

MOST_CHOICES_OFFERED = 5
_PLACES = {UNITS: 1, TENTHS: 1, TWO_PLACES: 2}
QUESTION_COLUMNS = (Column("Question"), Column("Answer"))


@dataclass
class Paper:
    """`answers` holds the right value of each number, and `printed` the student's counts as the sheet gives them."""

    questions: dict[str, Question] = field(default_factory=dict)
    answers: dict[str, Fraction] = field(default_factory=dict)
    printed: dict[str, int] = field(default_factory=dict)

    def calculate(
        self,
        name: str,
        label: str,
        scale: Scale,
        *rules: Rule,
        how: str,
        answer: Fraction | int | None = None,
        slips: Sequence[Slip] = (),
        also_right: Sequence[Fraction] = (),
        either_sign: bool = False,
    ) -> Blank:
        """Ask for a number. Unless `answer` is given, it is what the first rule makes of the right earlier answers."""
        self.answers[name] = right = rules[0](self.answers) if answer is None else Fraction(answer)
        self.questions[name] = Calculation(
            name=name,
            label=label,
            key=_as_key(right, scale),
            how=how,
            answer=right,
            scale=scale,
            rules=rules,
            slips=[slip for slip in slips if slip.value != right],
            also_right=also_right,
            either_sign=either_sign,
        )
        return Blank(name)

    def select(
        self,
        name: str,
        label: str,
        choices: Sequence[str],
        right: str | Callable[[Values], Sequence[str]],
        *,
        how: str,
        slips: Mapping[str, str] | None = None,
    ) -> Blank:
        """Ask for one of some choices. `right` is the answer, or the rule that gives every right one."""
        answers, rule = ((right,), None) if isinstance(right, str) else (tuple(right(self.answers)), right)
        self.questions[name] = Selection(
            name=name,
            label=label,
            key=listed(answers, "or"),
            how=how,
            choices=tuple(choices),
            right=answers,
            rule=rule,
            slips=slips or {},
        )
        # A spreadsheet's list is one short line of text, with commas between the choices.
        fits = len(choices) <= MOST_CHOICES_OFFERED and all(re.fullmatch(r'[^,"]{1,40}', each) for each in choices)
        return Blank(name, tuple(choices) if fits else ())


def total_of(*names: str) -> Rule:
    """The rule that adds up some earlier answers, or copies one."""
    return lambda values: sum((values[name] for name in names), Fraction(0))


def largest(sizes: Mapping[str, Fraction]) -> list[str]:
    """The choice that is largest, with any that tie."""
    most = max(sizes.values())
    return [choice for choice, size in sizes.items() if size == most]


def question_table(*questions: tuple[str, Blank]) -> Table:
    return Table(QUESTION_COLUMNS, [Row(question) for question in questions])


def _as_key(answer: Fraction, scale: Scale) -> Value:
    if scale.out_of and (answer * scale.out_of).denominator == 1:
        return f"{shown(Ratio(int(answer * scale.out_of), scale.out_of))} ({significant(answer)})"
    if answer.denominator == 1:
        return int(answer)
    if scale in _PLACES:
        return Number(answer, _PLACES[scale])
    return f"{shown(answer)} ({significant(answer)})" if is_readable(answer) else significant(answer)
