"""Logs that are easy to misread. Each is read right, or brings a question that leads to the truth, or is refused."""

import json
from collections import Counter
from pathlib import Path

import pytest

from rollbook.errors import ChoiceNeededError, DataError
from tests.ingest.spreadsheet.sheets import asked, beside, first_answer, listed, only, read, throws, totals, turned

FOLDER = Path(__file__).parent / "hard_logs"
CASES = {case["file"]: case for case in json.loads((FOLDER / "expected.json").read_bytes())["cases"]}
FACES, SUMS, D6, D20 = throws(40), totals(30), totals(30, 1), totals(40, 1, 20)
LONG = totals(150)


def ends(path, **options):
    """What each chain of answers gives."""
    try:
        return [read(path, **options)]
    except ChoiceNeededError as question:
        return [end for choice in question.choices for end in ends(path, **options | dict(choice.options))]
    except DataError:
        return []


def is_right(reading, case):
    counts = sum((Counter(session.rolls.counts) for session in reading.sessions), Counter())
    return (
        counts == {int(total): count for total, count in case["counts"].items()}
        and len(reading.sessions) == case["sessions"]
        and {str(session.dice) for session in reading.sessions} <= set(case["dice"])
        and bool(reading.warnings or not case.get("warns"))
    )


LABS = {"other-decay.csv", "other-decayed.csv", "other-product.csv", "other-horse-race.csv"}


@pytest.mark.parametrize("name", CASES)
def test_a_hard_log(name):
    case, path = CASES[name], FOLDER / name
    if case["without_flags"] == "refuses":
        with pytest.raises(ChoiceNeededError if name in LABS else DataError):
            read(path)
    elif case["without_flags"] == "right":
        assert is_right(read(path), case)
    else:
        options = {"dice": case["flags"][1]} if "flags" in case else {}
        assert any(is_right(end, case) for end in ends(path, **options))


def joined(values, mark=", "):
    return mark.join(map(str, values))


TYPED = {
    "a sentence": (f"I rolled my die 30 times on 4 March and got {joined(D6[:-1])} and {D6[-1]}.", [D6]),
    "pictures": ("my rolls\n" + joined((chr(0x267F + face) for face in D6), " "), [D6]),
    "R's prompt": (f"> sample(1:6,30,replace=TRUE)\n [1] {joined(D6[:25], ' ')}\n[26] {joined(D6[25:], ' ')}", [D6]),
    "a bot that adds": (joined((f"[8:10 PM] Bot: 1d20 ({face}) + 1 = {face + 1}" for face in D20), "\n"), [D20]),
    "labelled lists": (f"Ann = {SUMS[:15]}\nBob = {SUMS[15:]}", [SUMS[:15], SUMS[15:]]),
    "lists on lines": (str(SUMS).replace(", ", ",\n ", 1), [SUMS]),
    "a label and digits": (f"Ann: {joined(D6, '')}", [D6]),
    "a table far down": (
        joined(["Sum", *LONG, "", "Sum;Frequency", *(f"{total};{LONG.count(total)}" for total in range(2, 13))], "\n"),
        [LONG],
    ),
    "a title": (joined(["Maths Homework", *D6], "\n"), [D6]),
}


@pytest.mark.parametrize(("text", "rolled"), TYPED.values(), ids=TYPED)
def test_typed_text(text, rolled):
    assert listed(read(text)) == rolled


def test_a_printed_mapping_is_a_tally():
    assert only(read(str(Counter(totals(100))))).rolls.counts == Counter(totals(100))


OTHER_EXPERIMENTS = {
    "products": [["Die 1", "Die 2", "Answer"], *([a, b, a * b] for a, b in FACES)],
    "differences": [["Red", "Blue", "Result"], *([a, b, abs(a - b)] for a, b in FACES)],
    "dice left": [["Throw", "Dice"], *enumerate([20, 17, 14, 11, 10, 8, 6, 5, 5, 3, 2, 1], 1)],
    "waiting times": [["Trial", "Rolls to get a 6"], *enumerate(D20, 1)],
    "scores": [
        ["Box", "Ann"],
        *zip(["Ones", "Twos", "Threes", "Fours", "Fives", "Sixes"], [3, 8, 3, 12, 15, 12], strict=True),
    ],
}


@pytest.mark.parametrize("name", OTHER_EXPERIMENTS)
def test_another_experiment_is_named(name):
    with pytest.raises((DataError, ChoiceNeededError), match=f"not a log of sums.*{name}"):
        read(OTHER_EXPERIMENTS[name])


def test_flags_beat_headings():
    rows = [["Die 1", "Die 2", "Difference"], *([a, b, abs(a - b)] for a, b in FACES)]
    reading = read(rows, range="C1:C41", dice="d:0,1,2,3,4,5")
    assert listed(reading) == [[abs(a - b) for a, b in FACES]]
    assert [notice.code for notice in reading.warnings] == ["other-experiment"]


def test_a_tens_die_has_ten_faces():
    session = only(read([["d100"], *([10 * (face - 1)] for face in totals(60, 1, 10))]))
    assert str(session.dice) == "1d:0,10,20,30,40,50,60,70,80,90"


def test_a_games_tally_in_each_players_row_is_asked_about():
    games = [Counter(totals(70, seed=seed)) for seed in range(2)]
    rows = [
        [at, name, *(own[total] for total in range(2, 13))]
        for at, own in enumerate(games, 1)
        for name in ("Ann", "Bob", "Cy")
    ]
    reading = first_answer([["Game", "Player", *range(2, 13)], *rows])
    assert [session.rolls.counts for session in reading.sessions] == games


def test_running_tallies_are_asked_about():
    rows = [[n, *(D6[:n].count(face) for face in range(1, 7))] for n in (10, 20, 30)]
    assert only(first_answer([["After", *range(1, 7)], *rows])).rolls.counts == Counter(D6)


def test_thousands_of_students_side_by_side_keep_their_names():
    names = [f"Kid {at}" for at in range(2050)]
    rolls = totals(2050 * 4)
    reading = read([names, *(rolls[at : at + 2050] for at in range(0, len(rolls), 2050))])
    assert [session.name for session in reading.sessions] == names


def test_a_short_list_that_counts_up_by_luck_is_kept():
    lists = [[1, 2, 3] if seed == 9 else totals(3, 1, seed=seed) for seed in range(25)]
    reading = read(turned([[f"Kid {at}", *own] for at, own in enumerate(lists)]), dice="d6")
    assert listed(reading) == lists


def test_names_in_long_runs_do_not_follow_from_the_rolls():
    rolls = {name: totals(200, 1, seed=seed) for seed, name in enumerate(["Ann", "Bob", "Cy"])}
    rows = [[name, at, roll] for name, own in rolls.items() for at, roll in enumerate(own, 1)]
    reading = read([["Disgybl", "Tafliad", "Swm"], *rows])
    assert dict(zip((session.student for session in reading.sessions), listed(reading), strict=True)) == rolls


def test_pairs_before_a_semicolon_stay_whole():
    text = joined(["Dice lab, period 3", "Pair;", *(f"{a}, {b};" for a, b in FACES)], "\n")
    assert listed(read(text)) == [[a + b for a, b in FACES]]


def test_pairs_with_a_few_notes_after_a_semicolon():
    lines = [f"{a}, {b}" + ";fell off the desk" * (at % 10 == 5) for at, (a, b) in enumerate(FACES)]
    assert listed(read(joined(["pair;notes", *lines], "\n"))) == [[a + b for a, b in FACES]]


def test_rolls_with_the_same_remark_are_not_dividers():
    rows = [[f"{total} fell off the desk" if at % 10 == 5 else total] for at, total in enumerate(SUMS)]
    with pytest.raises(DataError, match="fell off the desk"):
        read([["Sum"], *rows], "log.xlsx")


@pytest.mark.parametrize(("heading", "student"), [("Student", "Mark"), ("Remarks", None)])
def test_one_word_down_a_tally_is_a_name_only_if_its_heading_says_so(heading, student):
    rows = [["Sum", "Frequency", heading], *([total, LONG.count(total), "Mark"] for total in range(2, 13))]
    assert only(read(rows)).student == student


def test_first_and_last_names_are_joined():
    rows = [["Lee", "Ann", *D6[:10]], ["Kim", "Ann", *D6[10:20]]]
    assert [own.student for own in read([["Last", "First", *range(1, 11)], *rows]).sessions] == ["Ann Lee", "Ann Kim"]


def test_rows_labelled_with_ranges_are_one_grid():
    rows = [[f"{start + 1}-{start + 10}", *D6[start : start + 10]] for start in (0, 10, 20)]
    assert only(read([[None, *range(1, 11)], *rows])).rolls.counts == Counter(D6)


def test_squares_on_a_board_and_modifiers_are_not_dice():
    squares = [sum(D6[:turn]) for turn in range(31)]
    assert listed(read([["From", "Roll", "To"], *zip(squares, D6, squares[1:], strict=False)])) == [D6]
    bonus = totals(40, 1, 8, seed=3)
    assert listed(read([["d20", "Mod", "Total"], *([a, b, a + b] for a, b in zip(D20, bonus, strict=True))])) == [D20]


def test_one_of_two_columns_can_be_chosen():
    _, answers = asked(turned([["I said", *reversed(D6)], ["It was", *D6]]))
    assert [D6] in map(listed, answers)


def test_a_column_beside_a_grid_is_asked_about():
    grid = [totals(10, seed=seed) for seed in range(6)]
    reading = first_answer(beside(grid, [[count] for count in (3, 4, 2, 5, 7, 3)]))
    assert only(reading).rolls.counts == Counter(total for row in grid for total in row)


def test_a_question_names_its_sheet_and_its_answers_work_there():
    sheets = {"Ann, 7B": turned([["Roll", *D6], ["Guess", *reversed(D6)]]), "Bob": turned([["Roll", *D20]])}
    question, (without, *_) = asked(sheets, "log.xlsx")
    assert 'sheet "Ann, 7B"' in question.question
    assert listed(without) == [D6, D20]
