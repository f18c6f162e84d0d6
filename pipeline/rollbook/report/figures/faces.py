"""Each face's count, and for two dice the table of pairs."""

from dataclasses import replace

from rollbook.analysis.session import SessionAnalysis
from rollbook.dice.die import Die
from rollbook.document import Cell, Chart, Column, Row, Table, Value
from rollbook.render.values import shown
from rollbook.report.dice_words import first_die
from rollbook.report.figures.counts import counts_chart, counts_workings
from rollbook.report.figures.data import face_columns, lists_faces
from rollbook.report.wording import capital, counted, expected_count

PAIR_CORNER = "Die\u00a01\u00a0↓  Die\u00a02\u00a0→"  # a narrow column may break it only in the middle
MOST_FACES_CHARTED = 30
MOST_PAIR_COLUMNS = 12


def faces_chart(analysis: SessionAnalysis, index: int) -> Chart | tuple[Chart, Table]:
    """The faces of one kind of die."""
    faces, rolls = analysis.faces[index], analysis.rolls
    caption = f"How often each face of the {faces.die} came up, in {counted(faces.rows[0].n, 'throw')}."
    die = first_die(analysis.dice)
    names = [capital(die.name(row.values[0])) if die.names else row.values[0] for row in faces.rows]
    if not lists_faces(rolls):
        return counts_chart(faces.rows, "Face", caption, dice=analysis.dice, names=names)
    columns = [
        column
        for column, sides in zip(face_columns(rolls), analysis.dice.faces, strict=True)
        if str(Die(sides)) == faces.die
    ]
    count = "+".join(f"COUNTIF({column},{{total}})" for column in columns)
    key = f"faces{index}"
    size = f"COUNT({','.join(columns)})"
    workings = counts_workings(faces.rows, names, Column("Face", "total"), [count] * len(faces.rows), size, key)
    return counts_chart(faces.rows, "Face", caption, key), replace(workings, caption=f"The faces of the {faces.die}.")


def pairs_table(analysis: SessionAnalysis) -> Table:
    pairs = analysis.pairs
    assert pairs is not None
    live = lists_faces(analysis.rolls)
    first_die, second_die = face_columns(analysis.rolls)
    rows = []
    for first, counts in zip(pairs.first_faces, pairs.counts, strict=True):
        cells: list[Value | Cell] = [
            Cell(count, f"COUNTIFS({first_die},{first},{second_die},{second})" if live else None)
            for second, count in zip(pairs.second_faces, counts, strict=True)
        ]
        rows.append(Row([first, *cells]))
    expected = {value for row in pairs.expected for value in row}
    even = len(expected) == 1 and not pairs.looks_sorted
    return Table(
        [Column(PAIR_CORNER), *(Column(shown(face)) for face in pairs.second_faces)],
        rows,
        "How often each pair of faces came up.",
        note=f"Theory expects {expected_count(min(expected))} in each cell." if even else "",
        follows_data=not live,
    )
