from fractions import Fraction

import pytest

from rollbook.document import Blank, Table
from rollbook.render.terminal import to_text
from rollbook.render.values import value_of
from tests.marking.lab import (
    OWNER,
    PAIRS,
    ROOT,
    chicago_answers,
    craps_answers,
    dice_answers,
    marks,
    not_right,
    worksheet,
)

FIELD_BET = next((ROOT / "data/games").glob("field*.toml"))


def rounded(answers, figures):
    return {
        name: f"{float(each):.{figures}g}" if isinstance(each, Fraction) else each for name, each in answers.items()
    }


@pytest.mark.parametrize(
    ("game", "answers"), [("craps", craps_answers()), ("chicago", chicago_answers()), (None, dice_answers())]
)
def test_right_answers_earn_every_mark(game, answers):
    sheet = worksheet(game)
    assert set(answers) == set(sheet.paper.questions)
    assert not_right(answers, sheet) == {}
    assert not_right(rounded(answers, 4), sheet) == {}


def test_a_teachers_game():
    # 2 ways pay 2, 14 pay 1 and 20 lose 1; the lab's rolls have 6, 48 and 46 of them.
    answers = {"worth_group1": "4/36", "worth_group2": "14/36", "worth_group3": "-20/36", "worth": "-0.0556"}
    answers |= {"won_group1": 12, "won_group2": 48, "won_group3": -46, "won": 14, "favours": "The other side"}
    marked = marks(answers, worksheet(FIELD_BET))
    assert {marked[name].status for name in answers} == {"right"}
    assert marks({"favours": "the player"}, worksheet(FIELD_BET))["favours"].status == "wrong"


@pytest.mark.parametrize(
    ("game", "name", "written", "comment"),
    [
        ("craps", "theory_8", "3/36", "one order only"),
        ("craps", "chance_8", "3/36", "one order only"),
        ("craps", "theory_verdict", "proved wrong", "cannot change what theory says"),
        ("craps", "data_verdict", "point against it", '75 for "Point" and 14 for "Craps"'),
        ("craps", "group_group3", "75%", "how often it came up in your rolls"),
        ("craps", "theory_group3", "0.75", "how often it came up in your rolls"),
        ("craps", "furthest", "Point", "Ignore minus signs"),
        ("chicago", "rolls", "6 × 6 = 12", "You added the numbers of sides"),
        ("chicago", "loss_6", "93/96", "the bottom should be 36"),
        ("craps", "theory_7", "17/100", "Figure 1"),
        ("craps", "chance_7", "1/11", "equally likely"),
        ("craps", "chance_7", "16.7", "without its % sign"),
        ("craps", "chance_7", "0.167%", "100 times too small"),
        ("craps", "chance_7", "36/6", "upside down"),
        ("craps", "chance_7", "0.2", "rounded too far"),
        ("craps", "difference_9", "-5.9", "the sign"),
        ("craps", "share_9", "4/36", "theory's probability"),
        ("craps", "make_8", "5/36", "a single roll"),
        ("craps", "win", "2/9", "first roll alone"),
        ("craps", "undecided_100", "0", "not 0"),
        ("craps", "pairs_4", "(1,3) (2,2)", "Order matters"),
        ("craps", "pairs_4", "1-3, 3-1, 2-2, 2-2", "listed a roll twice"),
        ("craps", "most_rolled", "7", "what theory expects"),
        ("craps", "likeliest", "9", "what you rolled most"),
        ("craps", "likeliest", "7 or 9", "largest probability"),
    ],
)
def test_a_mistake_costs_one_mark_and_is_named(game, name, written, comment):
    answers = (craps_answers() if game == "craps" else chicago_answers()) | {name: written}
    assert not_right(answers, worksheet(game)) == {name: "wrong"}
    assert comment in marks(answers, worksheet(game))[name].hint


def test_the_parts_that_the_lab_left_out_earn_nothing():
    left_out = ["win", "groups_added", "make_8", "undecided_10", "undecided_100"]
    assert not_right(craps_answers() | dict.fromkeys(left_out, "")) == dict.fromkeys(left_out, "blank")


def test_a_slip_carried_through_costs_one_mark():
    carried = {"ways_8": 3, "chance_8": "3/36", "theory_8": "0.083", "expected_8": "8.3", "difference_8": "4.7"}
    carried |= {"theory_group3": "22/36", "expected_group3": "61.1", "difference_group3": "13.9", "furthest": "Point"}
    carried |= {"group_group3": "11/18", "groups_added": "34/36", "make_8": "1/3", "win_by_8": "1/36"}
    carried |= {"win": "0.458", "undecided_1": "3/4", "undecided_10": "0.0563", "undecided_100": "0.75^100"}
    expected = dict.fromkeys(carried, "followed") | {"pairs_8": "wrong"}
    assert not_right(craps_answers() | carried | {"pairs_8": "(2,6) (3,5) (4,4)"}) == expected


def test_a_wrong_step_from_a_wrong_value_earns_nothing():
    slips = {"theory_8": "3/36", "expected_8": "9.3", "difference_8": "3.7"}
    assert not_right(craps_answers() | slips) == {
        "theory_8": "wrong",
        "expected_8": "wrong",
        "difference_8": "followed",
    }


def test_working_from_rounded_values_is_right():
    assert not_right(craps_answers() | {"theory_7": "0.17", "expected_7": "17", "difference_7": "-8"}) == {}


def test_the_observed_share_is_never_credited_as_the_probability():
    twice = {"theory_group3": "75%", "group_group3": "75%"}
    assert not_right(craps_answers() | twice) == dict.fromkeys(twice, "wrong")


def test_a_probability_over_one_does_not_follow():
    answers = {"rolls": 12, "chance_7": "6/12", "theory_group3": "24/12"} | {
        f"chance_{point}": f"{len(PAIRS[point])}/12" for point in (4, 5, 6, 8, 9, 10)
    }
    marked = marks(answers)
    assert (marked["chance_7"].status, marked["theory_group3"].status) == ("followed", "wrong")


@pytest.mark.parametrize("game", ["craps", "chicago", FIELD_BET])
def test_a_sheet_of_zeros_earns_nothing(game):
    sheet = worksheet(game)
    assert [name for name, mark in marks(dict.fromkeys(sheet.paper.questions, 0), sheet).items() if mark.earned] == []


@pytest.mark.parametrize(
    ("name", "written", "status"),
    [
        ("pairs_3", "2+1=3 and 1+2=3", "right"),
        ("pairs_3", "{(1, 2), (2, 1)}", "right"),
        ("pairs_3", "12 21", "right"),
        ("pairs_3", "one and two", "unmarked"),
        ("theory_verdict", "TRUE.", "right"),
        ("theory_verdict", "not true", "wrong"),
        ("theory_verdict", "true, I think", "unmarked"),
        ("data_verdict", "Can’t tell", "wrong"),
        ("best_points", "6 & 8", "right"),
        ("best_points", "8, 6", "right"),
        ("best_points", "4 and 10", "wrong"),
        ("most_rolled", "13", "wrong"),
        ("chance_7", "one sixth", "unmarked"),
    ],
)
def test_words_and_lists(name, written, status):
    assert marks({name: written})[name].status == status


def test_any_of_the_totals_that_tie_will_do():
    sheet = worksheet(None, "4dF", {-1: 3, 1: 3, 0: 1})
    statuses = [marks({"most_rolled": text}, sheet)["most_rolled"].status for text in ["-1", "1", "−1 and 1", "0"]]
    assert statuses == ["right", "right", "right", "wrong"]


def test_a_loss_may_have_a_minus_sign():
    assert not_right(chicago_answers() | {"loss_6": "-93/36", "loss": "-30"}, worksheet("chicago")) == {}


@pytest.mark.parametrize(
    ("dice", "total", "name", "chance"),
    [
        ("d20", 20, "chance_20", "0.05"),
        ("d100", 3, "chance_1", "0.1"),
        ("3d6", 10, "chance_10", "27/216"),
        ("4dF", -4, "chance_minus4", "1/81"),
        ("2d20kh1", 20, "chance_20", "39/400"),
        ("12d6ge5", 12, "chance_12", "1/531441"),
        ("d6+d8", 2, "chance_2", "1/48"),
        ("2d6+1", 8, "chance_8", "1/6"),
        ("d:1,2,2,3,3,4", 2, "chance_2", "1/3"),
        ("10d6", 35, "chance_35", "(4395456+4325310)/6^10"),
    ],
)
def test_other_dice(dice, total, name, chance):
    sheet = worksheet(None, dice, {total: 1})
    assert marks({name: chance}, sheet)[name].status == "right"
    tables = [block for block in sheet.blank(OWNER).blocks if isinstance(block, Table)]
    cells = [value_of(cell) for table in tables for row in table.rows for cell in row.cells]
    assert sorted(cell.name for cell in cells if isinstance(cell, Blank)) == sorted(sheet.paper.questions)
    assert sum(sheet.paper.printed.values()) == 1


def test_the_key_has_the_answers():
    key = to_text(worksheet().key(OWNER), 200)
    assert all(answer in key for answer in ["5/36", "24/36", "244/495", "support it", "−11.2", "1.46 × 10⁻¹⁶"])


@pytest.mark.parametrize(
    ("verdict", "p_value", "words"),
    [("support", 0.0499, "about 5.0%"), ("cannot-tell", 0.0501, "just over 5%"), ("cannot-tell", 0.04, "about 8%")],
)
def test_the_chance_that_is_printed_leads_to_the_verdict(verdict, p_value, words):
    assert words in to_text(worksheet(verdict=verdict, p_value=p_value).blank(OWNER), 500)
