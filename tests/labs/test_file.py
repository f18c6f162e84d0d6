import contextlib
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollbook.dice import Dice
from rollbook.errors import DataError
from rollbook.labs.catalog import builtin_texts, load_lab
from rollbook.labs.file import parse_lab


def lab_of(trial, outcomes):
    return parse_lab(f'name = "A"\ntrial = "{trial}"\nevents.win.outcomes = {outcomes}\nevents.lose.outcomes = "rest"')


@pytest.mark.parametrize(
    ("trial", "outcomes", "chance"),
    [
        ("max:d8+d6", '"5 or more"', Fraction(48 - 4 * 4, 48)),
        ("2d6", '["3 or less", 7, "11 to 12"]', Fraction(3 + 6 + 3, 36)),
        ("d6-d6", '"0 or less"', Fraction(21, 36)),
        ("d6-d6", '"-5 to -4"', Fraction(3, 36)),
        ("mean:2d6", '[1.5, "5.2 or more"]', Fraction(2 + 3, 36)),
        ("product:2d6", '"Odd"', Fraction(1, 4)),
        ("spinner:red=3,blue=2,green=1", '["Red", "green"]', Fraction(4, 6)),
    ],
)
def test_outcomes_as_a_teacher_writes_them(trial, outcomes, chance):
    lab = lab_of(trial, outcomes)
    assert lab.dice.distribution.probability(*lab.groups[0].totals) == chance
    assert lab.game is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('trial = ["2d6", "d6+d6"]', "listed twice"),
        ('trial = ["d6", "decay:9d6"]', "cannot be one of several"),
        ('trial = ["d2", "d3", "d4", "d5", "d6", "d7", "d8"]', "up to 6"),
        ('trial = "d6"\ndice = "d8"', "key dice: A lab has no such key"),
        ('trial = "d6"\ntrials = 0', "key trials"),
        ('trial = "d6"\ntrials = "40"', "with no quotes"),
        ("trial = “d6”", "curly quotes"),
        ('trial = "until:d6>=5"', "write until:d6ge5=1"),
        ('trial = "d6"\nhypothesis = "most-likely:7"', "key hypothesis"),
        ('trial = ["d6", "d8"]\nhypothesis = ["fair"]', "one for each"),
        ('trial = "d6"\nrules = "craps"', "key rules"),
        ('trial = "2d6"\nrules = "os.system"', "key rules"),
        ('trial = "until:d6=6"\nevents.a.outcomes = 1\nevents.b.outcomes = "rest"', "until:d6=6in4"),
        ('trial = "coin"\nevents.tails.outcomes = "heads"\nevents.b.outcomes = "rest"', "has this name"),
        ('trial = "d6"\nevents.a = {outcomes = 1, payout = 1}\nevents.b.outcomes = "rest"', "events.b.payout"),
        (f'trial = "d6"\ninstructions = {["Roll."] * 13}', "at most 12"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(DataError, match=message):
        parse_lab(f'name = "A"\n{text}')


VALUES = [
    "0",
    "1.5",
    "true",
    "[]",
    "[[1]]",
    "{}",
    '"rest"',
    '"odd"',
    '"1 or more"',
    '"coin"',
    '["d6", "d8"]',
    '"craps"',
]


@settings(max_examples=300)
@given(st.sampled_from(list(builtin_texts())), st.data())
def test_any_damage_gives_a_whole_lab_or_a_clear_error(name, data):
    lines = builtin_texts()[name].splitlines()
    at = data.draw(st.integers(0, len(lines) - 1))
    other = st.sampled_from("\n".join(builtin_texts().values()).splitlines())
    lines[at] = data.draw(st.sampled_from(VALUES).map(f"{lines[at].split('=')[0]} = ".__add__) | other | st.text())
    with contextlib.suppress(DataError):
        lab = parse_lab("\n".join(lines))
        grouped = sorted(total for group in lab.groups for total in group.totals)
        assert grouped in ([], list(lab.dice.distribution.totals)) and lab.on(lab.dice) == lab


@pytest.mark.parametrize(
    ("name", "dice", "becomes"),
    [
        ("fair-die", "d20", "1d20"),
        ("fair-die", "2d6", None),
        ("sum", "d6+d8", "1d6+1d8"),
        ("sum", "4d6kh3", None),
        ("coins", "20coins", "20coins"),
        ("coins", "3d6eq6", None),
        ("craps", "2d8", None),
        ("difference", "diff:2d8", None),
        ("horse-race", "2d6", "race:2d6to10"),
        ("horse-race", "race:2d6to5", "race:2d6to5"),
        ("de-mere", "2d6", "until:2d6=12in24"),
        ("sample-means", "mean:5d6", "mean:5d6"),
        ("sample-means", "mean:3d6", None),
    ],
)
def test_a_lab_on_other_dice(name, dice, becomes):
    part = load_lab(name).on(Dice.parse(dice))
    assert (part and str(part.dice)) == becomes


@pytest.mark.parametrize(
    ("name", "dice", "stale"),
    [("coins", "20coins", "ten"), ("until-six", "until:2d6=7", "six "), ("horse-race", "race:2d6to5", "10")],
)
def test_changed_numbers_leave_no_stale_words(name, dice, stale):
    lab = load_lab(name).on(Dice.parse(dice))
    assert stale not in " ".join([lab.title, lab.question, lab.equipment, *lab.instructions, ""])
