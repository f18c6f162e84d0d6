from dataclasses import replace

from rollbook.report.classroom.hand_ins import HandIns
from rollbook.report.classroom.index import IndexRow, teacher_index
from rollbook.report.options import ReportOptions
from tests.report.cases import cells_of, prose_of
from tests.report.classroom.classes import student, study


def index(*sessions, game="craps"):
    analysis = study(*sessions, game=game)
    rows = [IndexRow(each.session.student, [each], ["a.pdf"]) for each in analysis.sessions]
    return teacher_index(analysis, "8B", rows, {}, HandIns(), ReportOptions())


def test_the_index_states_the_classs_hypothesis():
    document = index(student("Ana", {4: 30}), student("Ben", {7: 1}))
    assert prose_of(document).startswith("Hypothesis: A point is the most likely first-roll outcome.")
    assert cells_of(document.blocks[-1]) == [
        ["Ana", "30", "supported", "yes", "PDF"],
        ["Ben", "1", "not settled", "no", "PDF"],
    ]
    assert "Needs attention" not in prose_of(document)


def test_each_students_own_hypothesis_stands_in_their_row():
    rows = cells_of(index(student("Ana", 9, predictions=("7>6",)), student("Ben", 9), game=None).blocks[-1])
    assert [row[2] for row in rows] == ["A sum of 7 is more likely than a sum of 6", "The dice are fair"]


def test_a_caution_is_shown_however_it_is_worded():
    ana = replace(student("Ana", 9), warnings=("Left out: a note.",))
    assert "Left out: a note." in prose_of(index(ana))
