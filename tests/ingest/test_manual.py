import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollbook import RollbookError
from rollbook.dice import Dice
from rollbook.ingest.manual import how_to_type, parse_roll
from rollbook.rolls import Roll
from tests.dice.test_notation import notations


@pytest.mark.parametrize("typed", ["3 4", "3,4", " 3, 4\r", "3+4", "3-4", "3 - 4", "3\t4", "(3, 4)", "3;4", "３ ４"])
def test_two_faces_as_people_type_them(typed):
    assert parse_roll(typed, Dice.parse("2d6")) == Roll(7, (3, 4))


@pytest.mark.parametrize(
    ("dice", "typed", "roll"),
    [
        ("2d6", "11", Roll(11)),
        ("d20", "20", Roll(20, (20,))),
        ("4d6kh3", "1 6 2 5", Roll(13, (1, 6, 2, 5))),
        ("4dF", "+ - 0 +", Roll(1, (1, -1, 0, 1))),
        ("4dF", "-1 -1 0 1", Roll(-1, (-1, -1, 0, 1))),
        ("4dF", "−3", Roll(-3)),
        ("d6+d8", "6 8", Roll(14, (6, 8))),
        ("2d6", "3 + 4 = 7", Roll(7, (3, 4))),
        ("2d6", "3–4", Roll(7, (3, 4))),
        ("2d6", "٣ ٤", Roll(7, (3, 4))),
        ("4dF", "+,-,0,+", Roll(1, (1, -1, 0, 1))),
        ("d10", "0", Roll(10, (10,))),
        ("2d10", "0 3", Roll(13, (10, 3))),
        ("d100", "00", Roll(100, (100,))),
        ("d:0,1", "0", Roll(0, (0,))),
        ("d10-1", "0", Roll(0)),
        ("dF+1", "0", Roll(0)),
        ("d20+5", "7 = 12", Roll(12, (7,))),
        ("2d6-5", "3 - 4", Roll(2, (3, 4))),
        ("2d6-3", "-1", Roll(-1)),
    ],
)
def test_other_dice(dice, typed, roll):
    assert parse_roll(typed, Dice.parse(dice)) == roll


@pytest.mark.parametrize(
    ("dice", "typed", "reason"),
    [
        ("2d6", "13", "not a possible total"),
        ("2d6", "34", "put a space between them: 3 4"),
        ("2d6", "3+4=8", "make 7, not 8"),
        ("2d6", "3+4=", "is not a roll"),
        ("2d6", "1²", "is not a roll"),
        ("2d6", "\x1b[A5", r'"\?\[A5" is not a roll'),
        ("2d10", "0", "not a possible total"),
        ("4dF", "0-1+1-1", "is not a roll"),
        ("2d6+1", "5+1", "is not a roll"),
        ("2d6", "-7", "not a possible total"),
        ("2d6", "7 1", "7 is not on this die"),
        ("2d6", "1 2 3", "has 2 faces"),
        ("2d6", "seven", "is not a roll"),
        ("2d6", "3.4", "is not a roll"),
        ("d6+d8", "8 6", "8 is not on this die"),
    ],
)
def test_an_impossible_entry_says_why_and_what_to_type(dice, typed, reason):
    with pytest.raises(RollbookError, match=f"{reason}.* Type the"):
        parse_roll(typed, Dice.parse(dice))


@settings(max_examples=300)
@given(st.text("0123456789 ,+-−.x²٣()=", max_size=8) | st.text(max_size=5), st.sampled_from(["2d6", "4dF", "d20"]))
def test_any_text_is_a_possible_roll_or_an_error(typed, notation):
    try:
        roll = parse_roll(typed, Dice.parse(notation))
    except RollbookError:
        return
    assert roll.total in {"2d6": range(2, 13), "4dF": range(-4, 5), "d20": range(1, 21)}[notation]
    assert roll.faces is None or sum(roll.faces) == roll.total


@settings(max_examples=200)
@given(notations, st.data())
def test_any_roll_of_any_dice_reads_back_from_its_text(notation, data):
    dice = Dice.parse(notation)
    roll = Roll.of_faces(dice, [data.draw(st.sampled_from(sides)) for sides in dice.faces])
    again = parse_roll(roll.typed, dice)
    assert again.total == roll.total
    assert again.faces == roll.faces or roll.typed == str(roll.total)
    assert parse_roll(str(roll.total), dice).total == roll.total
    assert parse_roll(how_to_type(dice).rpartition("such as ")[2].rstrip("."), dice).total in dice.distribution.ways
