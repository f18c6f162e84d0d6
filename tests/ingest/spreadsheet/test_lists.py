"""Layouts that list each roll."""

import datetime
from itertools import accumulate

import pytest

from rollbook.errors import ChoiceNeededError, DataError
from tests.ingest.spreadsheet.sheets import asked, beside, listed, only, read, throws, totals, turned

FACES = throws(40)
TOTALS = [a + b for a, b in FACES]
ANN, BOB, CY = totals(30, seed=2), totals(30, seed=3), totals(30, seed=4)
D6 = [totals(30, 1, seed=seed) for seed in range(5)]
FULL = [["Roll", "Die 1", "Die 2", "Total"], *([i, a, b, a + b] for i, (a, b) in enumerate(FACES, 1))]


def each(heading, cells):
    return [*([heading] if heading else []), *(cells(i, a, b) for i, (a, b) in enumerate(FACES, 1))]


WITH_FACES = {
    "full": FULL,
    "no headings": FULL[1:],
    "total first": each(["Sum", "Red", "Blue"], lambda i, a, b: [a + b, a, b]),
    "misleading headings": each(["Total", "Count", "Roll", "Number"], lambda i, a, b: [i, a, b, a + b]),
    "faces alone": each(["Red die", "Blue die"], lambda i, a, b: [a, b]),
    "short names": each(["D1", "D2"], lambda i, a, b: [a, b]),
    "pandas": each([None, 0, 1, 2], lambda i, a, b: [i - 1, a, b, a + b]),
    "empty columns": each(["Die 1", None, "Die 2", None, "Total"], lambda i, a, b: [a, None, b, None, a + b]),
    "pair": each(["Roll", "Dice"], lambda i, a, b: [i, f"({a}, {b})"]),
    "pair with plus": each(None, lambda i, a, b: [f"{a}+{b}"]),
    "pair as two digits": each(["Dice"], lambda i, a, b: [10 * a + b]),
    "pair and total": each(["Dice", "Total"], lambda i, a, b: [f"{a}-{b}", a + b]),
    "merged headings": [["Roll", "Die", None, "Total"], [None, 1, 2, None], *FULL[1:]],
    "merged colours": [["Roll", "Dice", None], [None, "Red", "Blue"], *(row[:3] for row in FULL[1:])],
    "double spaced": [line for row in FULL for line in (row, [])],
    "repeated headings": [*FULL[:21], FULL[0], *FULL[21:]],
    "stacked and running on": [*FULL[:21], [], ["Second day"], FULL[0], *FULL[21:]],
    "side by side": beside(FULL[:21], [FULL[0], *FULL[21:]]),
    "labelled foot": [*FULL, ["Total", 140, 140, 280], ["Average", 3.5, 3.5, 7], ["Max", 6, 6, 12]],
    "bare foot": [row[1:] for row in FULL] + [[*(sum(f[k] for f in FACES) for k in (0, 1)), sum(TOTALS)]],
    "subtotals": [*FULL[:21], ["Subtotal", 70, 70, 140], *FULL[21:]],
    "unused rows": [*FULL, *([i, None, None, 0] for i in range(41, 101))],
    "example": [FULL[0], ["e.g.", 3, 4, 7], *FULL[1:]],
    "sums written out": "".join(f"{a} + {b} = {a + b}\n" for a, b in FACES),
    "facts above": [["Period", 3], ["Sides", 6], *FULL],
    "newest first": [FULL[0], *FULL[:0:-1]],
    "across": turned(FULL),
    "craps log": each(
        ["Game", "Roll", "Die 1", "Die 2", "Outcome", "Bankroll"],
        lambda i, a, b: [(i + 3) // 4, (i - 1) % 4 + 1, a, b, "Win" if a + b == 7 else "Point", 100 + i * a % 17],
    ),
}


@pytest.mark.parametrize("rows", WITH_FACES.values(), ids=WITH_FACES)
def test_faces_are_read_in_order(rows):
    session = only(read(rows))
    assert (str(session.dice), session.rolls.faces.tolist(), session.rolls.ordered) == ("2d6", FACES, True)
    assert session.student is None


WITH_TOTALS = {
    "bare": each(None, lambda i, a, b: [a + b]),
    "line": [TOTALS],
    "labelled line": [["Rolls", *TOTALS]],
    "spaced line": " ".join(map(str, TOTALS)),
    "Python list": str(TOTALS),
    "colons": "".join(f"Roll {i}: {total}\n" for i, total in enumerate(TOTALS, 1)),
    "text numbers": each(["Total"], lambda i, a, b: [f" {a + b}.0 "]),
    "comments": [["# rolled on 3", 4, 2021], *each(None, lambda i, a, b: [a + b]), ["# that is all"]],
    "sum below": [*each(["Total"], lambda i, a, b: [a + b]), [sum(TOTALS)]],
    "word then sum": [*each(["Result"], lambda i, a, b: [a + b]), ["Average"], [7]],
    "worded index": each(["Trial", "Result"], lambda i, a, b: [f"Roll {i}", a + b]),
    "worked out": each(
        ["Sum", "Seven?", "Doubled", "So far"], lambda i, a, b: [a + b, int(a + b == 7), 2 * (a + b), sum(TOTALS[:i])]
    ),
    "weather": each(["Day", "Temp", "Roll"], lambda i, a, b: [i, 10 + i * 7 % 9, a + b]),
    "sorted copy": each(["Rolls", "Sorted"], lambda i, a, b: [a + b, sorted(TOTALS)[i - 1]]),
    "one roll each": each(
        ["Timestamp", "Name", "Your total"], lambda i, a, b: [f"3/4/2024 9:{i:02}", "N" + "a" * i, a + b]
    ),
    "template with totals only": each(FULL[0], lambda i, a, b: [i, None, None, a + b]),
    "kind of roll": each(["Total", "Type"], lambda i, a, b: [a + b, "win" if a + b in (7, 11) else "other"]),
    "wrapped across": [["Roll", *range(1, 21)], ["Sum", *TOTALS[:20]], ["Roll", *range(21, 41)], ["Sum", *TOTALS[20:]]],
    "spaced columns": "Roll Total\n" + "".join(f"{i:4} {total:5}\n" for i, total in enumerate(TOTALS, 1)),
}


@pytest.mark.parametrize("rows", WITH_TOTALS.values(), ids=WITH_TOTALS)
def test_totals_are_read_in_order(rows):
    session = only(read(rows))
    assert (str(session.dice), session.rolls.in_order.tolist(), session.rolls.faces) == ("2d6", TOTALS, None)


def named(cells):
    return [row for name, own in [("Ann", ANN), ("Bob", BOB), ("Cy", CY)] for row in cells(name, own)]


BY_STUDENT = {
    "columns": turned(named(lambda name, own: [[name, *own]])),
    "rows": named(lambda name, own: [[name, *own]]),
    "long": [["Student", "Total"], *named(lambda name, own: [[name, total] for total in own])],
    "name written once": [["Name", "Sum"], *named(lambda name, own: [[name, own[0]], *([None, t] for t in own[1:])])],
    "taking turns": [
        ["Player", "Roll"],
        *(row for t in zip(ANN, BOB, CY, strict=True) for row in zip(["Ann", "Bob", "Cy"], t, strict=True)),
    ],
    "form": [
        ["Timestamp", "Your name", "Age", *(f"Roll {i}" for i in range(1, 31))],
        *named(lambda name, own: [["1/2/2024 9:00", name, 12, *own]]),
    ],
    "form with lists": [["Name", "Your rolls"], *named(lambda name, own: [[name, ", ".join(map(str, own))]])],
    "stacked under labels": named(lambda name, own: [[f"Name: {name}"], ["Roll", "Total"], *enumerate(own, 1), []]),
    "stacked under titles": named(lambda name, own: [[name], ["Roll", "Total"], *enumerate(own, 1), []]),
    "stacked lists": named(lambda name, own: [[name], *([total] for total in own), []]),
    "with a class sum": turned(
        [*named(lambda name, own: [[name, *own]]), ["Total", *map(sum, zip(ANN, BOB, CY, strict=True))]]
    ),
    "merged names": turned(named(lambda name, own: [[name, "Roll", *range(1, 31)], [None, "Total", *own]])),
}


@pytest.mark.parametrize("rows", BY_STUDENT.values(), ids=BY_STUDENT)
def test_each_student_is_a_session(rows):
    reading = read(rows)
    assert listed(reading) == [ANN, BOB, CY]
    assert [session.student for session in reading.sessions] == ["Ann", "Bob", "Cy"]
    assert len({session.part for session in reading.sessions}) == 3


def test_a_sheet_for_each_student():
    sheets = {"Read me": [["Roll two dice 30 times"]], "Ann": turned([ANN]), "Bob": turned([BOB])}
    reading = read(sheets, "class.xlsx")
    assert [(s.student, s.rolls.totals.tolist()) for s in reading.sessions] == [("Ann", ANN), ("Bob", BOB)]
    assert listed(read(sheets, "class.xlsx", sheet="bob")) == [BOB]


def test_dice_are_not_students():
    reading = read(turned([[name, *own] for name, own in zip(["Casino", "Chessex", "Loaded die"], D6, strict=False)]))
    assert [(s.name, s.student) for s in reading.sessions] == [
        ("Casino", None),
        ("Chessex", None),
        ("Loaded die", None),
    ]


def test_students_with_the_same_rolls_or_all_sevens_stay():
    assert listed(read(turned([["Ann", *ANN], ["Bob", *ANN], ["Cy", *[7] * 30]]))) == [ANN, ANN, [7] * 30]


def test_faces_for_each_student_side_by_side():
    other = throws(40, seed=9)
    heading = [f"{name} {what}" for name in ("Ann", "Bob") for what in ("die 1", "die 2", "total")]
    reading = read([heading, *([*a, sum(a), *b, sum(b)] for a, b in zip(FACES, other, strict=True))])
    assert [(s.student, s.rolls.faces.tolist()) for s in reading.sessions] == [("Ann", FACES), ("Bob", other)]


def test_parts_do_not_change_when_rows_are_added():
    rows = BY_STUDENT["long"]
    assert [s.part for s in read(rows[:45]).sessions] == [s.part for s in read(rows).sessions][:2]


def test_blocks_that_number_from_one_again_are_separate():
    first, second = ([["Roll", "Total"], *enumerate(own, 1)] for own in (ANN, BOB))
    assert listed(read(beside(first, second, gap=0))) == [ANN, BOB]
    assert listed(read(first + second[1:])) == [ANN, BOB]


def test_a_grid_has_an_order_only_if_told():
    rolls = totals(100)
    grid = [rolls[start : start + 10] for start in range(0, 100, 10)]
    assert only(read(grid)).rolls.in_order is None
    assert only(read(grid, order="across")).rolls.in_order.tolist() == rolls
    assert only(read(turned(grid), order="down")).rolls.in_order.tolist() == rolls
    with_margins = [[*row, sum(row)] for row in grid]
    assert sorted(only(read([*with_margins, list(map(sum, turned(with_margins)))])).rolls.totals) == sorted(rolls)


def test_a_grid_of_pairs_keeps_its_faces():
    cells = [f"{a}, {b}" for a, b in FACES]
    assert only(read([cells[start : start + 8] for start in range(0, 40, 8)])).rolls.faces.tolist() == FACES


def test_two_columns_of_faces_may_be_dice_or_students():
    rows = turned([["Ann", *D6[0]], ["Bob", *D6[1]]])
    with pytest.raises(ChoiceNeededError) as raised:
        read(rows)
    readings = [listed(read(rows, **choice.options)) for choice in raised.value.choices]
    assert readings == [[[a + b for a, b in zip(*D6[:2], strict=True)]], D6[:2], D6[:1], D6[1:2]]
    assert listed(read(rows, dice="2d6")) == listed(read(rows, usual_dice="2d6")) == readings[0]
    assert listed(read(rows, dice="d6")) == readings[1]


def test_a_roll_beside_its_modifier_and_total():
    rolls = totals(40, 1, 20)
    rows = turned(
        [
            ["Roll", *rolls],
            ["Modifier", *[3, 5] * 20],
            ["Total", *(r + m for r, m in zip(rolls, [3, 5] * 20, strict=True))],
        ]
    )
    assert listed(read(rows)) == [rolls]


@pytest.mark.parametrize("name", ["log.xlsx", "log.xls", "log.ods"])
def test_pairs_that_became_dates(name):
    reading = read(each(["Roll", "Dice"], lambda i, a, b: [i, datetime.date(2024, a, b)]), name)
    assert only(reading).rolls.faces.tolist() == FACES
    assert "into dates" in reading.warnings[0]


def test_pairs_saved_as_named_dates():
    months = ["Jan", "Feb", "Mar", "Apr", "May", "Jun"]
    assert listed(read(each(None, lambda i, a, b: [f"{b}-{months[a - 1]}"]))) == [TOTALS]


def test_early_real_dates_are_not_pairs():
    assert listed(read([[f"2024-01-0{day}", total] for day, total in enumerate([8, 5, 9, 7, 11, 4], 1)])) == [
        [8, 5, 9, 7, 11, 4]
    ]


def test_a_filled_template():
    def template(filled):
        rows = [["Dice log"], ["Name:", "Ann Lee"], ["Dice:", "2d6"], ["Rolled with:", "an app"], [], FULL[0]]
        body = [[i, *cells] for i, cells in enumerate(filled + [[None, None, ("=B1+C1", "")]] * 60, 1)]
        tally = [["Total", "Count"], *([t, ("=COUNTIF(D:D,1)", TOTALS[: len(filled)].count(t))] for t in range(2, 13))]
        return beside(rows + body, tally, down=5)

    mixed = [[a, b, ("=B1+C1", a + b)] if i % 3 else [None, None, a + b] for i, (a, b) in enumerate(FACES)]
    for size in (1, 2, 3, 7, 40):
        reading = read(template(mixed[:size]), "log.xlsx")
        session = only(reading)
        assert (session.student, session.rolled_with, listed(reading)) == ("Ann Lee", "an app", [TOTALS[:size]])
        assert not reading.warnings
    assert session.rolls.faces[1].tolist() == FACES[1]
    assert session.rolls.all_faces is None
    with pytest.raises(DataError, match="holds no rolls"):
        read(template([]), "log.xlsx")


@pytest.mark.parametrize("size", range(1, 14))
def test_short_logs(size):
    assert listed(read(FULL[: size + 1])) == [TOTALS[:size]]
    assert listed(read([["Roll", "Total"], *enumerate(TOTALS[:size], 1)], dice="2d6")) == [TOTALS[:size]]


def test_range_picks_cells():
    assert listed(read(BY_STUDENT["columns"], range="b1:B11")) == [BOB[:10]]


def test_a_numbering_that_restarts_at_each_seven_is_one_session():
    since_seven = list(accumulate(totals(200), lambda count, total: 1 if total == 7 else count + 1, initial=0))[1:]
    assert listed(read([["Sum", "Roll #"], *zip(totals(200), since_seven, strict=True)])) == [totals(200)]


@pytest.mark.parametrize("heading", [["Roll count", "Result"], ["Times", "Value"], ["Roll", "Number rolled"]])
def test_twenty_rolls_are_not_a_tally_of_a_d20(heading):
    assert listed(read([heading, *enumerate(D6[0][:20], 1)])) == [D6[0][:20]]


def test_a_name_that_is_also_a_word_keeps_its_column():
    rows = [["Ann", *ANN], ["Sam Day", *BOB], ["Cy", *CY]]
    assert listed(read(turned(rows))) == [ANN, BOB, CY]
    question, (without, counted, *_) = asked(turned([*rows, ["Max Mean", *TOTALS[:30]]]))
    assert 'D2:D31 ("Max Mean")' in question.question
    assert (listed(without), listed(counted)) == ([ANN, BOB, CY], [ANN, BOB, CY, TOTALS[:30]])


def test_a_mode_below_the_rolls():
    rows = turned([["Total", *TOTALS]])
    assert listed(read([*rows, [("=MODE(A2:A41)", 7)]], "log.xlsx")) == [TOTALS]
    assert "A43 stands apart" in read([*rows, [], [7]]).warnings[0]


def test_lines_of_uneven_length_are_one_grid():
    assert listed(read([TOTALS[:9], TOTALS[9:30], TOTALS[30:34], TOTALS[34:]])) == [TOTALS]
