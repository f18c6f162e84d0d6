"""Numbers that stand beside rolls, or look like them, and are something else."""

from collections import Counter

import pytest

from rollbook.errors import ChoiceNeededError, DataError
from tests.ingest.spreadsheet.sheets import asked, first_answer, listed, only, read, throws, totals, turned

FACES = throws(60)
TOTALS = [sum(faces) for faces in FACES]
COUNTS = Counter(TOTALS)
WAYS = {total: 6 - abs(total - 7) for total in range(2, 13)}
D20, D6 = totals(60, 1, 20), totals(60, 1, 6, seed=2)
NAMES = ["Ann", "Bob", "Cy", "Dev", "Eli", "Fay"]


def combinations(total):
    return " ".join(f"({face},{total - face})" for face in range(1, 7) if 1 <= total - face <= 6)


TALLIES = {
    "ways in unknown words": (["Summa", "Kpl", "Tapoja"], lambda total, count: [count, WAYS[total]]),
    "theory in unknown words": (["Summa", "Havaittu", "Odotettu"], lambda total, count: [count, WAYS[total] * 2]),
    "combinations": (["Sum", "Combinations", "Count"], lambda total, count: [combinations(total), count]),
    "pie chart": (["Sum", "Ann", "Sector"], lambda _, count: [count, count * 6]),
    "payout": (["Sum", "Rolls", "Payout"], lambda total, count: [count, 36 // WAYS[total]]),
    "moments": (["x", "f", "fx", "x²f"], lambda total, count: [count, total * count, total**2 * count]),
    "ones as marks": (["Sum", "Tally"], lambda _, count: ["1" * count]),
    "crosses": (["Sum", "Tally"], lambda _, count: ["x" * count]),
    "times": (["Sum", "Result"], lambda _, count: [f"{count} times"]),
    "with shares": (["Sum", "Count (%)"], lambda _, count: [f"{count} ({count / 60:.0%})"]),
    "marks and number": (["Sum", "Tally"], lambda _, count: [f"{'|' * count} ({count})"]),
}


@pytest.mark.parametrize(("headings", "cells"), TALLIES.values(), ids=TALLIES)
def test_only_the_counts_of_a_tally_are_read(headings, cells):
    rows = [[total, *cells(total, COUNTS[total])] for total in WAYS]
    assert only(read([headings, *rows])).rolls.counts == COUNTS


@pytest.mark.parametrize("slip", ["", "n/a", "#REF!", "about 2"])
def test_a_slip_in_the_first_outcome_does_not_lose_its_count(slip):
    rows = [[slip if total == 2 else total, WAYS[total], COUNTS[total] + 1] for total in WAYS]
    with pytest.raises(DataError, match="A2"):
        read([["Sum", "Expected", "Actual"], *rows])


def test_outcomes_in_the_last_column():
    rows = [[COUNTS[total], WAYS[total], total] for total in WAYS]
    assert only(read([["Actual", "Expected", "Sum"], *rows])).rolls.counts == COUNTS


def test_a_count_for_each_pair():
    rows = [[f"({a},{b})", FACES.count([a, b])] for a in range(1, 7) for b in range(1, 7)]
    assert only(read([["Outcome", "Frequency"], *rows])).rolls.counts == COUNTS


@pytest.mark.parametrize(
    ("headings", "names"),
    [(["Name", *(f"# of {n}s" for n in range(1, 7))], NAMES), (["Group", *range(1, 7)], range(1, 9))],
)
def test_a_tally_in_each_row(headings, names):
    rolled = [Counter(totals(60, 1, seed=seed)) for seed in range(len(names))]
    rows = [[name, *(own[face] for face in range(1, 7))] for name, own in zip(names, rolled, strict=True)]
    assert [session.rolls.counts for session in read([headings, *rows]).sessions] == rolled


@pytest.mark.parametrize("headings", [["My count", "Class count"], ["After 60 rolls", "After 159 rolls"]])
def test_a_tally_that_may_hold_another_is_asked_about(headings):
    _, answers = asked([["Sum", *headings], *([total, COUNTS[total], COUNTS[total] + 9] for total in WAYS)])
    assert sorted([session.n for session in answer.sessions] for answer in answers) == [[60], [60, 159], [159]]


def numbered(*columns):
    return turned([["Trial", *range(1, len(columns[0]))], *columns])


CALENDAR = [["Month", *[1] * 30, *[2] * 30], ["Day", *[*range(1, 31)] * 2]]
ORDINALS = ["1st", "2nd", "3rd", *(f"{n}th" for n in range(4, 21))]
LISTS = {
    "a note on the right": ([["Sum", "Notes"], *([total] for total in TOTALS), [7, "average"]], [*TOTALS, 7]),
    "French": (numbered(["Nombre obtenu", *D6]), D6),
    "homework": (numbered(["Homework rolls", *D6]), D6),
    "labels on the right": ([["Sum"], *([total] for total in TOTALS), [7, "<- median"]], TOTALS),
    "days that start again": (turned([*CALENDAR, ["Roll", *TOTALS]]), TOTALS),
    "a modifier": (numbered(["Total", *map(sum, zip(D20, D6, strict=True))], ["Natural", *D20]), D20),
    "pips are no count": (turned([["Roll", *range(1, 21)], ["Number of pips", *D6[:20]]]), D6[:20]),
    "ordinals": (turned([["Throw", *ORDINALS], ["Score", *TOTALS[:20]]]), TOTALS[:20]),
    "worked sums": (numbered(["Result", *(f"{a + b} ({a}+{b})" for a, b in FACES)]), TOTALS),
    "und": (numbered(["Würfel", *(f"{a} und {b}" for a, b in FACES)]), TOTALS),
    "pictures": (numbered(["Dice", *(chr(0x267F + a) + chr(0x267F + b) for a, b in FACES)]), TOTALS),
    "wide digits": (numbered(["Roll", *(chr(0xFF10 + face) for face in D6)]), D6),
    "nat 20": (numbered(["Roll", *(f"Nat {face}" if face in (1, 20) else face for face in D20)]), D20),
}


@pytest.mark.parametrize(("rows", "rolled"), LISTS.values(), ids=LISTS)
def test_only_the_rolls_of_a_list_are_read(rows, rolled):
    assert listed(read(rows)) == [rolled]


@pytest.mark.parametrize("heading", ["My guess", "Number of rolls", "Target", "Lliw"])
def test_numbers_beside_the_rolls_that_could_be_rolls_bring_a_question(heading):
    question, (without, *_) = asked(numbered(["Roll", *TOTALS], [heading, *reversed(TOTALS)]))
    assert f'C2:C61 ("{heading}")' in question.question
    assert listed(without) == [TOTALS]


def test_a_worked_sum_that_is_wrong_is_a_bad_cell():
    with pytest.raises(DataError, match="B62"):
        read(numbered(["Result", *(f"{a}+{b}={a + b}" for a, b in FACES), "3+4=8"]))


def test_a_title_left_of_a_list_that_runs_across():
    rows = [[None, "Roll", *range(1, 61)], [None, "Heitto", *(f"{a}, {b}" for a, b in FACES)]]
    session = only(read([["Dice lab"], *rows]))
    assert (session.rolls.faces.tolist(), session.student) == (FACES, None)


def test_a_grid_whose_first_column_differs_by_luck():
    rows = [[first, *TOTALS[5 * row : 5 * row + 5]] for row, first in enumerate([9, 7, 10, 11, 4, 8, 2, 5, 6, 3])]
    assert only(read(rows)).rolls.counts == Counter(total for row in rows for total in row)


def test_ranges_head_the_parts_of_one_list():
    columns = [[f"{start + 1}-{start + 20}", *TOTALS[start : start + 20]] for start in (0, 20, 40)]
    assert only(read(turned(columns))).rolls.counts == COUNTS


def test_a_forms_other_questions_are_asked_about():
    rolled = [TOTALS[start : start + 10] for start in range(0, 60, 10)]
    rows = [[name, *own, liked] for name, own, liked in zip(NAMES, rolled, [4, 5, 2, 3, 5, 4], strict=True)]
    reading = first_answer([["Name", *(f"Roll {n}" for n in range(1, 11)), "Was it fun?"], *rows])
    assert listed(reading) == rolled
    assert reading.descriptions[0].left_out == ("L2:L7 (as asked)",)


def test_a_form_that_asks_for_each_die():
    rolled = [FACES[start : start + 10] for start in range(0, 60, 10)]
    rows = [[name, *(face for faces in own for face in faces)] for name, own in zip(NAMES, rolled, strict=True)]
    reading = read([["Name", *(f"Roll {n} die {die}" for n in range(1, 11) for die in (1, 2))], *rows])
    assert [(s.student, s.rolls.faces.tolist()) for s in reading.sessions] == list(zip(NAMES, rolled, strict=True))


def test_an_example_sheet_is_asked_about():
    sheets = {"Example": numbered(["Sum", *TOTALS[:9]]), "Mine": numbered(["Sum", *TOTALS])}
    assert listed(first_answer(sheets, "log.xlsx")) == [TOTALS]


def test_the_dropped_die_is_not_the_result():
    rows = [[*faces, min(faces), sum(faces) - min(faces)] for faces in throws(40, 4)]
    assert str(only(read([["R1", "R2", "R3", "R4", "Lost", "Score"], *rows])).dice) == "4d6kh3"


@pytest.mark.parametrize(
    ("heading", "rolled", "dice"),
    [
        ("Sum of three dice", totals(60, 3), "3d6"),
        ("Two 4-sided dice", totals(60, 2, 4), "2d4"),
        ("My twelve-sided die", totals(60, 1, 12), "1d12"),
        ("Highest of two dice", [max(faces) for faces in FACES], "2d6kh1"),
        ("4d6 drop lowest", [sum(faces) - min(faces) for faces in throws(60, 4)], "4d6kh3"),
        ("Period 3 dice", [total for total in TOTALS if total > 2], "2d6"),
        ("Roll two 6-sided dice", [face for face in D6 if face > 1], "1d6"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_dice_named_in_words(heading, rolled, dice):
    assert str(only(read(numbered([heading, *rolled]))).dice) == dice


def test_a_d10_shows_0_for_10():
    rolled = totals(60, 1, 10)
    reading = read(numbered(["Roll", *(face % 10 for face in rolled)]), dice="d10")
    assert listed(reading) == [rolled]
    assert "Each 0 was read as 10" in reading.warnings[0]


NOT_ROLLS = {
    "marks": numbered(["Quiz 1", *TOTALS], ["Exam", *reversed(TOTALS)]),
    "payouts": [["Sum", "Payout"], *([total, 30 // ways] for total, ways in WAYS.items())],
}


@pytest.mark.parametrize("rows", NOT_ROLLS.values(), ids=NOT_ROLLS)
def test_other_numbers_are_no_rolls(rows):
    with pytest.raises(DataError, match=r"holds no rolls|not a log of sums"):
        read(rows)


@pytest.mark.parametrize(
    "column",
    [["Number of sixes", *D6], ["Roll", *(f"{a}+{max(2, b)}" for a, b in zip(D20, D6, strict=True))]],
    ids=["a count", "a modifier"],
)
def test_dice_are_not_guessed_for(column):
    with pytest.raises(ChoiceNeededError, match="Which dice"):
        read(numbered(column))


def test_a_count_with_no_pair_beside_it_is_a_bad_cell():
    rows = [[a, b, FACES.count([a, b]) + 1] for a in range(1, 7) for b in range(1, 7)]
    rows[9][:2] = None, None
    with pytest.raises(DataError, match=r"A11.*missing"):
        read([["Die 1", "Die 2", "Count"], *rows])


WAITS = [3, 1, 14, 6, 2, 19, 4, 1, 8, 13, 2, 5, 7, 1, 16, 3, 9, 2, 4, 11, 5]


@pytest.mark.parametrize("heading", ["Rolls needed", "How many goes", "Throw the six came on", "Rolls", "Result", None])
def test_waits_for_a_six_are_not_taken_for_a_d20(heading):
    rows = [[cell] for cell in [heading, *WAITS] if cell]
    question, answers = asked(rows)
    assert question.choices[0].options == {"lab": "until-six"}
    assert listed(answers[0]) == listed(read(rows, dice="d20")) == [WAITS]


def test_a_d20_that_rolls_low_needs_no_question_if_it_is_named():
    assert listed(read([[cell] for cell in ["d20", *WAITS]])) == [WAITS]
