"""One student's worksheet, and the teacher's key to it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from rollbook.document import Blank, Block, Cell, Chart, Column, Document, Heading, Prompt, Row, Table
from rollbook.errors import DataError, Problem
from rollbook.labs.games.chicago import Chicago
from rollbook.labs.games.craps import Craps
from rollbook.labs.games.one_roll import OneRollGame
from rollbook.marking.sheet import chi_square, results, theory, verdict
from rollbook.marking.sheet.experiment import Experiment
from rollbook.marking.sheet.games import chicago, craps, one_roll
from rollbook.marking.sheet.numbering import Wording, numbered
from rollbook.marking.sheet.paper import Paper
from rollbook.report.prose import Figure, Prose

TEMPLATE = "marking/worksheet.txt"
CHI_SQUARE_TEMPLATE = "marking/chi_square.txt"
CODE = "code"  # the name of the cell that says which worksheet this is


@dataclass(frozen=True)
class Owner:
    """Whose worksheet it is. The sheet carries only `code`, by which `check` finds the rolls again."""

    code: str
    student_id: int
    student: str
    school_id: str | None
    classroom: str


class Worksheet:
    """The questions for one experiment, in the words of a template. Marking needs only `paper`."""

    def __init__(self, experiment: Experiment, templates: Path | None = None) -> None:
        self.experiment = experiment
        self.paper = Paper()
        self._tables = _tables(self.paper, experiment)
        self._templates = templates

    @property
    def wording(self) -> Wording:
        return self._handed_out[1]

    def blank(self, owner: Owner) -> Document:
        # The code comes last, so that it is not found if rows were moved and the cells' names were left behind.
        code = Table([Column("Worksheet code")], [Row([Cell(owner.code, name=CODE)])], note="Do not change it.")
        return self._document("worksheet", owner, [*self._handed_out[0], code])

    def key(self, owner: Owner) -> Document:
        blocks, _ = numbered(self._blocks(is_key=True), self.wording.numbers)
        kept = [block for block in blocks if not isinstance(block, Prompt | Chart)]
        return self._document(
            "key", owner, [self._answered(each) if isinstance(each, Table) else each for each in kept]
        )

    @cached_property
    def _handed_out(self) -> tuple[list[Block], Wording]:
        return numbered(self._blocks(is_key=False))

    def _document(self, kind: str, owner: Owner, blocks: Sequence[Block]) -> Document:
        game, byline = self.experiment.game, [owner.student, owner.classroom, f"Code {owner.code}"]
        return Document(f"{game.title if game else 'Dice'}: {kind}", blocks, byline, sheet="Worksheet")

    def _blocks(self, *, is_key: bool) -> list[Block]:
        experiment = self.experiment
        figures: dict[str, Figure] = {**self._tables, "figure_2": results.figure_2(experiment)}
        claimed = verdict.claimed_group(experiment)
        prose = Prose(
            self._templates,
            experiment.level,
            {name: partial(figures.__getitem__, name) for name in figures},
            is_key=is_key,
            dice=experiment.dice,
            game=experiment.game,
            n=experiment.n,
            word=experiment.word,
            tables=list(self._tables),
            lists_pairs=theory.lists_pairs(experiment),
            gives_ways=theory.gives_ways(experiment),
            claimed=claimed and claimed.group,
            luck=verdict.luck(experiment),
        )
        blocks = prose.blocks(TEMPLATE)
        if chi_square.TERMS in self._tables and not prose.has_shown(chi_square.TERMS):
            # A teacher's template may be older than this section, which then goes before its last.
            last = max((at for at, block in enumerate(blocks) if isinstance(block, Heading)), default=0)
            at = last if any(isinstance(block, Prompt) for block in blocks[last:]) else len(blocks)
            blocks[at:at] = prose.blocks(CHI_SQUARE_TEMPLATE)
        if left_out := [name for name in self._tables if not prose.has_shown(name)]:
            mend = f'Put back {{{{ show("{left_out[0]}") }}}}: every table is marked.'
            raise DataError([Problem("This template leaves out some questions.", mend, TEMPLATE)])
        return blocks

    def _answered(self, table: Table) -> Table:
        questions = self.paper.questions
        rows = [
            replace(row, cells=[questions[cell.name].key if isinstance(cell, Blank) else cell for cell in row.cells])
            for row in table.rows
        ]
        return replace(table, rows=rows)


def _tables(paper: Paper, experiment: Experiment) -> dict[str, Table]:
    """In the order in which each builds on the last.

    A worksheet is built again to be marked, so a level that has been released keeps its questions and their names.
    """
    tables = {
        "sample_space": theory.sample_space(paper, experiment),
        "figure_1": theory.figure_1(paper, experiment),
        "figure_3": results.figure_3(paper, experiment),
    }
    if experiment.has_row_for_each_total:
        tables["commonest"] = results.commonest(paper, experiment)
    if experiment.groups:
        tables["groups"] = results.groups(paper, experiment)
    tables["verdicts"] = verdict.verdicts(paper, experiment)
    match game := experiment.game:
        case Craps() if not experiment.is_basic:
            tables |= craps.tables(paper, experiment)
        case Chicago():
            tables |= chicago.tables(paper, game)
        case OneRollGame():
            tables |= one_roll.tables(paper, experiment)
    if experiment.level == "advanced" and len(experiment.rows) > 1:
        tables |= chi_square.tables(paper, experiment)
    return tables


def on_paper(document: Document) -> Document:
    """Without the box that holds a worksheet's code, which only the file is known by."""
    last = document.blocks[-1] if document.blocks else None
    cell = last.rows[0].cells[0] if isinstance(last, Table) and last.rows else None
    return replace(document, blocks=document.blocks[:-1]) if isinstance(cell, Cell) and cell.name == CODE else document
