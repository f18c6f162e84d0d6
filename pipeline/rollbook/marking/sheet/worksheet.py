"""One student's worksheet, and the teacher's key to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from rollbook.document import Blank, Block, Cell, Chart, Column, Document, Heading, Prompt, Row, Table
from rollbook.errors import DataError, Problem
from rollbook.marking.sheet import chi_square, hypothesis
from rollbook.marking.sheet.experiment import Experiment
from rollbook.marking.sheet.numbering import Wording, numbered
from rollbook.marking.sheet.paper import Paper
from rollbook.marking.sheet.section import Section, lettered, prefixed
from rollbook.marking.sheet.shapes.catalog import sections
from rollbook.report.prose import Figure, Prose

CODE = "code"  # the name of the cell that says which worksheet this is
# A teacher's template may be older than these sections, which then go before its last.
LATER_SECTIONS = {hypothesis.TABLE: "marking/hypothesis.txt", chi_square.TERMS: "marking/chi_square.txt"}


@dataclass(frozen=True)
class Owner:
    """Whose worksheet it is. The sheet carries only `code`, by which `check` finds the rolls again."""

    code: str
    student_id: int
    student: str
    school_id: str | None
    classroom: str


class Worksheet:
    """The questions for each part of a lab, in the words of a template. Marking needs only `paper`."""

    def __init__(self, parts: Sequence[Experiment], templates: Path | None = None) -> None:
        self.parts = parts
        self.paper = Paper()
        self._sections = sections(self.paper, parts)
        self._templates = templates

    @property
    def topic(self) -> str:
        return self.parts[0].topic

    @property
    def wording(self) -> Wording:
        return self._handed_out[1]

    def blank(self, owner: Owner) -> Document:
        # The code comes last, so that it is not found if rows were moved and the cells' names were left behind.
        code = Table([Column("Worksheet code")], [Row([Cell(owner.code, name=CODE)])], note="Do not change it.")
        return self._document("worksheet", owner, [*self._handed_out[0], code])

    def on_paper(self, owner: Owner) -> Document:
        """Without the advice on spreadsheets, or the box that holds the code, which only a workbook is known by."""
        return self._document("worksheet", owner, numbered(self._blocks(), self.wording.numbers)[0])

    def key(self, owner: Owner) -> Document:
        blocks, _ = numbered(self._blocks(is_key=True), self.wording.numbers)
        kept = [block for block in blocks if not isinstance(block, Prompt | Chart)]
        return self._document(
            "key", owner, [self._answered(each) if isinstance(each, Table) else each for each in kept]
        )

    @cached_property
    def _handed_out(self) -> tuple[list[Block], Wording]:
        return numbered(self._blocks(in_spreadsheet=True))

    def _document(self, kind: str, owner: Owner, blocks: Sequence[Block]) -> Document:
        lab, byline = self.parts[0].lab, [owner.student, owner.classroom, f"Code {owner.code}"]
        return Document(f"{lab.title if lab else 'Dice'}: {kind}", blocks, byline, sheet="Worksheet")

    def _blocks(self, *, is_key: bool = False, in_spreadsheet: bool = False) -> list[Block]:
        facts = {"is_key": is_key, "in_spreadsheet": in_spreadsheet}
        return [block for section in self._sections for block in self._worded(section, facts)]

    def _worded(self, section: Section, facts: Mapping[str, object]) -> list[Block]:
        experiment, tables = section.experiment, section.tables
        figures: dict[str, Callable[[], Figure]] = {name: partial(tables.__getitem__, name) for name in tables}
        prose = Prose(
            self._templates,
            experiment.level,
            figures | dict(section.charts),
            first=(),
            **facts,
            **section.facts,
            experiment=experiment,
            dice=experiment.dice,
            lab=experiment.lab,
            game=experiment.lab,
            n=experiment.n,
            word=experiment.word,
            tables=list(tables),
            is_part=bool(section.prefix),
        )
        blocks = prose.blocks(section.template)
        for name, template in LATER_SECTIONS.items():
            if name in tables and not prose.has_shown(name):
                last = max((at for at, block in enumerate(blocks) if isinstance(block, Heading)), default=0)
                at = last if any(isinstance(block, Prompt) for block in blocks[last:]) else len(blocks)
                blocks[at:at] = prose.blocks(template)
        if left_out := [name for name in tables if not prose.has_shown(name)]:
            mend = f'Put back {{{{ show("{left_out[0]}") }}}}: every table is marked.'
            raise DataError([Problem("This template leaves out some questions.", mend, section.template)])
        if not section.prefix:
            return blocks
        within = [
            replace(each, level=2) if isinstance(each, Heading) else lettered(each, section.letter) for each in blocks
        ]
        return [Heading(experiment.dice.title), *(prefixed(block, section.prefix) for block in within)]

    def _answered(self, table: Table) -> Table:
        questions = self.paper.questions
        rows = [
            replace(row, cells=[questions[cell.name].key if isinstance(cell, Blank) else cell for cell in row.cells])
            for row in table.rows
        ]
        return replace(table, rows=rows)
