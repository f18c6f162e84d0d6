"""Label cells, such as `Name: Ann` or `Dice:` beside `2d6`. They are the file's own word."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from rollbook.ingest.spreadsheet.cells.grid import Cells, Grid
from rollbook.ingest.spreadsheet.cells.headings import says_count
from rollbook.ingest.spreadsheet.cells.text import Kind
from rollbook.ingest.spreadsheet.cells.words import DIE, INDEX, OTHER, RESULT, tokens

Topic = Literal["student", "dice", "rolled with", "rolls"]
_SPELLINGS: dict[Topic, str] = {
    "student": "name, names, student, student name, your name, full name, pupil, rolled by, player, nom, nombre, naam, "
    "nome, schuler, eleve, alumno",
    "dice": "dice, die, dice used, dice type, die type, wurfel, des, dados",
    "rolled with": "rolled with",
    "rolls": "n, rolls, number of rolls, total rolls, total number of rolls, throws, "
    "number of throws, trials, number of trials, sample size",
}
_TOPICS = {tuple(words.split()): topic for topic, spellings in _SPELLINGS.items() for words in spellings.split(", ")}
_TOP_ROWS = 12  # where a label may do without its colon
_MOST_COLUMNS = 200
_A_HEADING = DIE | INDEX | RESULT | OTHER


@dataclass(frozen=True)
class Label:
    topic: Topic
    value: str
    row: int
    column: int
    address: str

    @property
    def number(self) -> int | None:
        digits = self.value.replace(",", "")
        return int(digits) if digits.isdecimal() and len(digits) < 10 else None


def take_labels(grid: Grid) -> tuple[Grid, list[Label]]:
    """The labels, and the grid with their cells marked, so that they are not read as rolls or headings."""
    grid = replace(grid, kinds=grid.kinds.copy())
    labelled_rows = np.flatnonzero(grid.kinds.ravel() == Kind.LABEL.value) // len(grid.columns)
    cells = grid.cells()[: labelled_rows.max(initial=_TOP_ROWS) + 2, :_MOST_COLUMNS]
    candidates = cells.is_a(Kind.LABEL)
    candidates[:_TOP_ROWS] |= cells[:_TOP_ROWS].is_a(Kind.WORD)
    ids = cells[candidates].text_ids
    topics = {text: topic_of(grid.texts[text]) for text in set(ids.tolist())}
    labels = []
    for row, column in np.argwhere(candidates)[np.isin(ids, [text for text, topic in topics.items() if topic])]:
        cell = cells[row, column]
        used, value = _value(cells, row, column)
        if used and (topic := topics[int(cell.text_ids)]):
            grid.kinds[row, column : column + used] = Kind.COMMENT
            if value := value.strip(" _"):
                labels.append(Label(topic, value, int(cell.rows), int(cell.columns), cell.address))
    return grid, labels


def label_for(labels: list[Label], topic: Topic, cells: Cells) -> Label | None:
    """The sheet's only label on this topic, or else the nearest one above these cells."""
    found = [label for label in labels if label.topic == topic]
    if len({label.value for label in found}) > 1:
        top, right = cells.rows.min(), cells.columns.max()
        found = [label for label in found if label.row <= top and label.column <= right]
    return max(found, key=lambda label: (label.row, label.column)) if found else None


def topic_of(text: str) -> Topic | None:
    return _TOPICS.get(tokens(text.replace("=", ":").partition(":")[0]))


def _value(cells: Cells, row: int, column: int) -> tuple[int, str]:
    """How many cells the label takes up, none if it is really a heading, and its value."""
    cell, right = cells[row, column], cells[row, column + 1 : column + 3]
    has_colon = bool(cell.is_a(Kind.LABEL))
    if has_colon and (inside := cell.text[len(cell.text.replace("=", ":").partition(":")[0]) + 1 :].strip(" _")):
        return 1, inside
    near = right.is_filled & (right.columns - cell.columns <= 2)
    if not near[:1].any() or right[0].text.endswith(":"):
        return int(has_colon), ""
    if right.is_value.all() and len(right) == 2:
        return 0, ""
    below = cells[row + 1 : row + 2, column : column + 2]
    heads_a_column = below.is_value[:, 1].any() and (below.rows[:, 1] == cell.rows + 1).all()
    followed = len(right) == 2 and near[1] and not right[1].is_a(Kind.LABEL)
    if has_colon:
        return (0, "") if heads_a_column and followed and right[0].is_word else (2, right[0].text)
    value = right[0].text
    if len(cell.text) == 1 and not right[0].is_value:  # N for no
        return 0, ""
    a_heading = (_A_HEADING(value) and not _is_notation(value)) or says_count(value)
    in_a_list = right[0].is_value and cells[max(0, row - 2) : row, column + 1].is_value.any()
    if followed or a_heading or in_a_list or (heads_a_column and topic_of(below[0, 0].text) is None):
        return 0, ""
    return 2, value


def _is_notation(text: str) -> bool:
    return "d" in tokens(text) and any(word.isdigit() for word in tokens(text))
