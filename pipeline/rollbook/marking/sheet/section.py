"""One stretch of a worksheet: its questions, its tables, and the template that words them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import TypeVar

from rollbook.document import Bars, Blank, Block, Cell, Chart, Link, Paragraph, Table, Value
from rollbook.marking.questions import Calculation, Question, Selection, Values
from rollbook.marking.sheet.experiment import Experiment
from rollbook.marking.sheet.paper import Paper
from rollbook.report.prose import Figure

Result = TypeVar("Result")


@dataclass(frozen=True)
class Section:
    """A template must show each of `tables`. `charts` are drawn only when a sheet is written."""

    template: str
    experiment: Experiment
    tables: Mapping[str, Table]
    charts: Mapping[str, Callable[[], Figure]] = field(default_factory=dict)
    facts: Mapping[str, object] = field(default_factory=dict)
    prefix: str = ""  # starts the name of each box, if the section is one part of a lab
    letter: str = ""  # ends the number of each of that part's figures


def add_part(paper: Paper, part: Paper, prefix: str, title: str, letter: str = "") -> None:
    """Take in the questions of one part of a lab, under names that no other part has."""

    def within(rule: Callable[[Values], Result]) -> Callable[[Values], Result]:
        def own(values: Values) -> dict[str, Fraction]:
            return {name: values[prefix + name] for name in part.answers}

        return lambda values: rule(own(values))

    for name, question in part.questions.items():
        label, how = f"{title}. {_with_letter(question.label, letter)}", _with_letter(question.how, letter)
        moved: Question = replace(question, name=prefix + name, label=label, how=how)
        if isinstance(moved, Calculation):
            moved = replace(moved, rules=[within(rule) for rule in moved.rules])
        elif isinstance(moved, Selection) and moved.rule:
            moved = replace(moved, rule=within(moved.rule))
        paper.questions[prefix + name] = moved
    paper.answers |= {prefix + name: value for name, value in part.answers.items()}
    paper.printed |= {prefix + name: value for name, value in part.printed.items()}


def _with_letter(words: str, letter: str) -> str:
    return re.sub(r"\bFigure \d+\b", rf"\g<0>{letter}", words)


def lettered(block: Block, letter: str) -> Block:
    """Each part has a Figure 1, so they become Figure 1a and Figure 1b."""
    text = partial(_with_letter, letter=letter)
    if isinstance(block, Paragraph):
        return replace(block, text=text(block.text))
    if isinstance(block, Chart):
        return replace(block, label=text(block.label), alt=text(block.alt))
    return replace(block, label=text(block.label)) if isinstance(block, Table) else block


def prefixed(block: Block, prefix: str) -> Block:
    """With the names that `add_part` gave its boxes."""

    def named(name: str | None) -> str | None:
        return name and prefix + name

    def cell(each: Value | Cell | Link) -> Value | Cell | Link:
        return replace(each, name=prefix + each.name) if isinstance(each, Blank | Cell) and each.name else each

    if isinstance(block, Table):
        rows = [replace(row, cells=list(map(cell, row.cells))) for row in block.rows]
        return replace(block, rows=rows, key=named(block.key))
    if isinstance(block, Chart):
        series = [replace(each, column=named(each.column)) if isinstance(each, Bars) else each for each in block.series]
        return replace(block, series=series, x_column=named(block.x_column))
    return block
