"""Text typed by hand or printed by a program."""

from collections import Counter

import pytest

from rollbook.errors import ChoiceNeededError, DataError
from tests.ingest.spreadsheet.sheets import listed, only, read, throws, totals

FACES = throws(40)
TOTALS = [sum(faces) for faces in FACES]
COUNTS = Counter(TOTALS)


def joined(values, mark=", "):
    return mark.join(map(str, values))


@pytest.mark.parametrize(
    "line",
    [
        "Roll {n}: {a}, {b}",
        "({a}, {b})",
        "{n}. {a}, {b}",
        "Roll {n}: ({a}, {b}) -> {total}",
        "{n},[{a},{b}],{total}",
        "You rolled a {a} and a {b} for a total of {total}",
        "Die 1: {a}  Die 2: {b}  Total: {total}",
        "{a}+{b}={total}",
    ],
)
def test_a_line_for_each_throw(line):
    lines = [line.format(n=n, a=a, b=b, total=a + b) for n, (a, b) in enumerate(FACES, 1)]
    assert only(read(joined(["Period 3", *lines], "\n"))).rolls.faces.tolist() == FACES


@pytest.mark.parametrize(
    "line",
    ["{n}-{total}", "Trial {n} - {total}", "12:00:{n:02}.123 -> {total}", "2024-03-01 9:00:{n:02} rolled {total}"],
)
def test_a_line_for_each_total(line):
    lines = [line.format(n=n, total=total) for n, total in enumerate(TOTALS, 1)]
    assert listed(read(joined(lines, "\n"))) == [TOTALS]


@pytest.mark.parametrize(
    "text",
    [
        f"Ann Lee\nMy rolls: {joined(TOTALS)}",
        f"My rolls: {joined(TOTALS[:15])},\n{joined(TOTALS[15:])}.",
        f"rolls <- c({joined(TOTALS[:15])},\n  {joined(TOTALS[15:])})",
        f" [1] {joined(TOTALS[:25], ' ')}\n[26] {joined(TOTALS[25:], ' ')}",
        str([tuple(faces) for faces in FACES]),
    ],
    ids=["label", "label and two lines", "R code", "R console", "Python list"],
)
def test_a_list_loses_neither_end(text):
    assert listed(read(text)) == [TOTALS]


def test_a_slip_in_a_labelled_list_is_a_bad_cell():
    with pytest.raises(DataError, match="1O"):
        read(f"My rolls: {joined(TOTALS)}, 1O, 7")


def test_a_line_for_each_student():
    reading = read(f"Ann: {joined(TOTALS[:20])}\nBob: {joined(TOTALS[20:])}\n")
    assert listed(reading) == [TOTALS[:20], TOTALS[20:]]
    assert [session.student for session in reading.sessions] == ["Ann", "Bob"]


@pytest.mark.parametrize(
    "line", ["{0} - {1}", "{1} rolls of {0}", "{0} was rolled {1} times", "{0}: {1} ({2:.1%})", "{0}: {3}"]
)
def test_a_tally(line):
    lines = [line.format(total, COUNTS[total], COUNTS[total] / 40, "*" * COUNTS[total]) for total in range(2, 13)]
    assert only(read(joined(lines, "\n"))).rolls.counts == COUNTS


def test_faces_with_nothing_between_them():
    faces = totals(99, count=1)
    assert listed(read(joined(faces, ""))) == [faces]


def test_a_chat_keeps_its_dice_apart():
    checks, damage = totals(30, 1, 20), totals(30, 1, 6)
    lines = [
        f"Ann: rolling 1d20 ({a}) = {a}\nAnn: rolling 1d6 ({b}) = {b}" for a, b in zip(checks, damage, strict=True)
    ]
    reading = read(joined(lines, "\n"))
    assert listed(reading) == [checks, damage]
    assert [str(session.dice) for session in reading.sessions] == ["1d20", "1d6"]


def test_a_table_from_r_has_no_heading_over_its_row_names():
    lines = [f'"{n}" {a} {b}' for n, (a, b) in enumerate(FACES, 1)]
    assert only(read(joined(['"d1" "d2"', *lines], "\n"))).rolls.faces.tolist() == FACES


def test_a_spaced_table_with_several_columns_of_words():
    lines = [f"2024-03-01 Ann {a} {b}" for a, b in FACES]
    session = only(read(joined(["Date Name Die1 Die2", *lines], "\n")))
    assert (session.student, session.rolls.faces.tolist()) == ("Ann", FACES)


def test_a_title_over_each_line():
    text = f"Session 1\n{joined(TOTALS[:20], ' ')}\n\nSession 2\n{joined(TOTALS[20:], ' ')}\n"
    assert listed(read(text, layout="columns")) == [TOTALS[:20], TOTALS[20:]]


@pytest.mark.parametrize("odd", ["You rolled a 3 and a 4 for a total of 7, 2 in a row", "You rolled a 3"])
def test_a_sentence_with_other_numbers_is_a_bad_roll(odd):
    lines = [f"You rolled a {a} and a {b} for a total of {a + b}" for a, b in FACES]
    text = joined([*lines[:9], odd, *lines[9:]], "\n")
    with pytest.raises(DataError, match="line 10"):
        read(text)
    assert listed(read(text, skip_bad=True)) == [TOTALS]


def test_counts_before_faces_are_not_taken_for_rolls():
    with pytest.raises(ChoiceNeededError, match="--layout tally"):
        read("9 1\n12 2\n7 3\n10 4\n11 5\n11 6\n")


def test_an_empty_last_column_is_no_sentence():
    reading = read([["Sum", "Notes"], *([total, None] for total in TOTALS), [7, "rolled 2 times"]])
    assert listed(reading) == [[*TOTALS, 7]]


def test_a_spaced_table_that_names_dice_is_no_chat():
    lines = [f"2d6 {total} {COUNTS[total]}" for total in range(2, 13)]
    assert only(read(joined(["Dice Sum Count", *lines], "\n"))).rolls.counts == COUNTS


def test_unquoted_pairs_under_one_heading():
    lines = ["Probability experiment, period 3", "Pair", *(f"{a}, {b}" for a, b in FACES)]
    assert only(read(joined(lines, "\n"))).rolls.faces.tolist() == FACES
