"""No roll is counted twice, nothing worked out is counted at all, and no roll is left out in silence."""

from collections import Counter

import pytest

from rollbook.errors import DataError
from tests.ingest.spreadsheet.sheets import asked, beside, first_answer, listed, only, read, throws, totals, turned

NAMES = ["Ann", "Bob", "Cy", "Dev", "Eli", "Fay"]
LISTS = [totals(72, seed=seed) for seed in range(6)]
TALLIES = [Counter(rolls) for rolls in LISTS]
ROLLS, COUNTS = LISTS[0], TALLIES[0]
OUTCOMES = range(2, 13)
EXPECTED = {total: 2 * (6 - abs(total - 7)) for total in OUTCOMES}


def column(rolls):
    return [["Sum"], *([roll] for roll in rolls)]


def numbered(rolls):
    return [["Roll", "Sum", "Notes"], *([number, roll] for number, roll in enumerate(rolls, 1))]


def tally(headings, cells):
    return [["Sum", *headings], *([total, *cells(total, COUNTS[total])] for total in OUTCOMES)]


def counted(reading):
    return [+Counter(session.rolls.counts) for session in reading.sessions]


STUDENTS = {name: column(rolls) for name, rolls in zip(NAMES[:3], LISTS, strict=False)}


@pytest.mark.parametrize(
    "gathered",
    [column(LISTS[0] + LISTS[1] + LISTS[2]), [NAMES[:3], *turned(LISTS[:3])]],
    ids=["in one list", "side by side"],
)
def test_a_sheet_that_gathers_the_others_is_left_out(gathered):
    reading = read({**STUDENTS, "All": gathered}, "log.xlsx")
    assert listed(reading) == LISTS[:3]
    assert 'of sheet "All" (a copy of the same rolls)' in str(reading.descriptions[0])


@pytest.mark.parametrize("rows", [column(ROLLS), tally(["Count"], lambda _, count: [count])], ids=["list", "tally"])
@pytest.mark.parametrize(
    ("sheets", "sessions"), [(["Sheet1", "Sheet2"], 1), (["Ann", "Bob"], 2), (["Group 1", "Group 2"], 2)]
)
def test_a_copied_sheet_counts_once_unless_it_is_someone_elses(rows, sheets, sessions):
    assert counted(read(dict.fromkeys(sheets, rows), "log.xlsx")) == [COUNTS] * sessions


WORKED_OUT = {
    "out of": (["Ours", "Trials"], lambda _, count: [count, 72]),
    "misses": (["Yes", "No"], lambda _, count: [count, 72 - count]),
    "scaled": (["Ours", "Scaled"], lambda _, count: [count, count * 25]),
    "rank": (["Ours", "Place"], lambda _, count: [count, 1 + sum(other > count for other in COUNTS.values())]),
    "distance": (["Theory", "Ours", "Off by"], lambda t, count: [EXPECTED[t], count, abs(count - EXPECTED[t])]),
}


@pytest.mark.parametrize("name", WORKED_OUT)
def test_a_line_worked_out_from_a_tally_is_no_session(name):
    reading = read(tally(*WORKED_OUT[name]))
    assert counted(reading) == [COUNTS]
    assert not reading.warnings


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        (["Played", "Won", "Lost"], lambda _, count: [count, count // 3, count - count // 3]),
        (["Hypothesis", "Results"], lambda total, count: [TALLIES[1][total], count]),
        (["Ours", "Feeling"], lambda total, count: [count, total * 7 % 5]),
    ],
)
def test_an_unproved_line_of_a_tally_is_asked_about(headings, cells):
    assert counted(first_answer(tally(headings, cells))) == [COUNTS]


def test_subtotals_extremes_and_theory_among_students_are_no_sessions():
    lines = [[counts[total] for total in OUTCOMES] for counts in TALLIES]
    rows = [[name, *line] for name, line in zip(NAMES, lines, strict=True)]
    rows.insert(3, ["7A", *map(sum, zip(*lines[:3], strict=True))])
    rows += [["7B", *map(sum, zip(*lines[3:], strict=True))], ["Most", *map(max, *lines)]]
    assert counted(read([["Name", *OUTCOMES], *rows, ["Expected", *EXPECTED.values()]])) == TALLIES


def test_a_line_unlike_the_others_brings_a_warning():
    reading = read(tally(NAMES[:4], lambda total, _: [*(own[total] for own in TALLIES[:3]), total * 7 % 5]))
    assert "E2:E12 add up to 24, and most others to 72" in reading.warnings[0]


def test_letters_are_only_names():
    reading = read(tally("ABCDEF", lambda total, _: [counts[total] for counts in TALLIES]))
    assert counted(reading) == TALLIES
    assert [session.name for session in reading.sessions] == list("ABCDEF")
    grid = [[None, *"ABCDEFGH"], *([row + 1, *ROLLS[row * 8 : row * 8 + 8]] for row in range(9))]
    assert sum(counted(read(grid)), Counter()) == COUNTS


@pytest.mark.parametrize("extra", [["Extra:", "9, 4, 7"], ["I also got 9, 4, 7, 6, 8, 3"]])
def test_rolls_listed_in_an_unread_cell_bring_a_question(extra):
    assert listed(first_answer([*numbered(ROLLS), [], extra, ["Craps is 2, 3, 12"]])) == [ROLLS]


def test_a_roll_one_column_off_brings_a_question():
    rows = numbered(ROLLS)
    rows[20].insert(1, None)
    question, (without, counted_too) = asked(rows)
    assert "C21" in question.question
    assert (listed(without), counted(counted_too)) == ([ROLLS[:19] + ROLLS[20:]], [COUNTS])


def test_a_mistyped_first_roll_is_not_a_heading():
    with pytest.raises(DataError, match='"1O"'):
        read(column(["1O", *ROLLS]))


def test_a_row_that_interrupts_the_numbering_is_no_roll():
    rows = numbered(ROLLS)
    rows.insert(37, ["Sevens so far", 6])
    assert listed(read(rows)) == [ROLLS]


@pytest.mark.parametrize("seed", range(5))
def test_twenty_rolls_beside_a_tally_of_twenty_faces(seed):
    rolls = totals(20, 1, 20, seed)
    counts = [["Value", "Frequency"], *([face, rolls.count(face)] for face in range(1, 21))]
    assert listed(read(beside([["d20"], *([roll] for roll in rolls)], counts))) == [rolls]


def test_a_table_of_sums_below_a_list_is_theory():
    sums = [["+", *range(1, 7)], *([first, *range(first + 1, first + 7)] for first in range(1, 7))]
    assert listed(read([*numbered(ROLLS), [], *sums])) == [ROLLS]
    assert not read(beside(numbered(ROLLS), [*tally(["Count"], lambda _, count: [count]), [], *sums])).warnings


def test_every_pair_with_its_sum_and_count():
    pairs = Counter(map(tuple, throws(72, seed=0)))
    rows = [[a, b, a + b, pairs[a, b]] for a in range(1, 7) for b in range(1, 7)]
    assert counted(read([["Die 1", "Die 2", "Sum", "Times"], *rows])) == [COUNTS]


def test_the_best_of_several_players_is_no_total():
    rows = [[*rolls, max(rolls)] for rolls in zip(*LISTS[:3], strict=True)]
    assert listed(read([[*NAMES[:3], "Highest"], *rows])) == LISTS[:3]


def test_a_form_may_ask_for_a_list_in_parts():
    rows = [["Ann", *(", ".join(map(str, ROLLS[start : start + 36])) for start in (0, 36))]]
    assert only(read([["Name", "Rolls 1-36", "Rolls 37-72"], *rows])).rolls.totals.tolist() == ROLLS


def test_a_forms_other_numbers_are_not_rolls():
    rows = [[name, lucky, *rolls[:4]] for name, lucky, rolls in zip(NAMES, [7, 3, 7, 11, 9, 7], LISTS, strict=True)]
    assert listed(first_answer([["Name", "Lucky", "#1", "#2", "#3", "#4"], *rows])) == [rolls[:4] for rolls in LISTS]


def test_an_overview_of_each_sheet_is_left_out():
    halves = {"7A": TALLIES[:3], "7B": TALLIES[3:]}
    sheets = {name: tally(NAMES[:3], lambda t, _, own=own: [c[t] for c in own]) for name, own in halves.items()}
    summary = tally(halves, lambda total, _: [sum(counts[total] for counts in own) for own in halves.values()])
    assert counted(read({**sheets, "Summary": summary}, "log.xlsx")) == TALLIES


def test_a_table_titled_as_theory_is_no_session():
    theory = [["Expected"], *tally(["Count"], lambda total, _: [EXPECTED[total]])]
    assert counted(read(beside(theory, [["Ours"], *tally(["Count"], lambda _, count: [count])]))) == [COUNTS]


def test_a_list_of_answers_beside_the_rolls_is_asked_about():
    reading = first_answer(beside(column(ROLLS), [["Most common sum"], *([total] for total in LISTS[1][:10])]))
    assert listed(reading) == [ROLLS]


def test_the_faces_of_a_named_die_are_a_tally():
    counts = Counter(totals(120, 1, 12))
    assert counted(read([["d12", "Rolled"], *([face, counts[face]] for face in range(1, 13))])) == [counts]


@pytest.mark.parametrize("label", ["n°", "Sum "])
def test_a_label_that_every_roll_has_marks_no_row_of_totals(label):
    rows = [[f"{label}{number}", roll] for number, roll in enumerate(ROLLS, 1)]
    assert listed(read([["Roll", "Result"], *rows])) == [ROLLS]


def test_running_totals_under_an_unknown_heading_bring_a_question():
    question, _ = asked(tally(["Yht."], lambda total, _: [sum(roll <= total for roll in ROLLS)]))
    assert "running totals" in question.question


def test_rolls_that_spill_past_the_headings_bring_a_question():
    rows = [[a, b, a + b, *([b] if at % 9 == 0 else [])] for at, (a, b) in enumerate(throws(72))]
    assert "D2:D65" in asked([["Die 1", "Die 2", "Sum"], *rows])[0].question
