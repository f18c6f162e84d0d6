"""Number the questions in the order in which a template shows them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from rollbook.document import Blank, Block, Paragraph, Prompt, Row, Table
from rollbook.marking.sheet.paper import QUESTION_COLUMNS

WRITTEN = "written_"  # starts the name of each answer in prose
WRITING_LINES = 4


@dataclass(frozen=True)
class Wording:
    """What a student saw, by the name of each box. A worksheet from release 1 has neither."""

    numbers: dict[str, int] = field(default_factory=dict)
    prompts: dict[str, str] = field(default_factory=dict)

    def label(self, name: str, text: str) -> str:
        return f"Q{self.numbers[name]}. {text}" if name in self.numbers else text


def numbered(blocks: Sequence[Block], fixed: Mapping[str, int] | None = None) -> tuple[list[Block], Wording]:
    """A table to fill in is one question, asked by the paragraph before it. A key takes its numbers as `fixed`."""
    wording, done = Wording(), list[Block]()

    def number(names: Sequence[str]) -> str:
        next_free = max(wording.numbers.values(), default=0) + 1
        wording.numbers.update(dict.fromkeys(names, (fixed or {}).get(names[0], next_free)))
        return f"{wording.numbers[names[0]]}."

    for block in blocks:
        if isinstance(block, Prompt):
            name = f"{WRITTEN}{len(wording.prompts) + 1}"
            wording.prompts[name] = block.text
            done.append(Prompt(f"{number([name])} {block.text}", WRITING_LINES, name))
        elif isinstance(block, Table) and block.columns == QUESTION_COLUMNS:
            rows = [Row([f"{number(_boxes([row]))} {row.cells[0]}", *row.cells[1:]]) for row in block.rows]
            done.append(replace(block, rows=rows))
        elif isinstance(block, Table) and (names := _boxes(block.rows)):
            before = done[-1] if done else None
            if isinstance(before, Paragraph) and before.style == "body" and not before.lead:
                done[-1:] = [replace(before, lead=number(names)), block]
            else:
                done += [Paragraph(f"Complete {block.label or 'the table'}.", number(names)), block]
        else:
            done.append(block)
    return done, wording


def _boxes(rows: Iterable[Row]) -> list[str]:
    return [cell.name for row in rows for cell in row.cells if isinstance(cell, Blank)]
