import itertools
import json
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollbook import UsageError
from rollbook.dice import Dice
from rollbook.dice.notation import is_notation

REFERENCE = json.loads((Path(__file__).parents[1] / "reference-values.json").read_text(encoding="utf-8"))

_pools = st.sampled_from(
    ["d6", "2d6", "d10", "2d10", "d100", "dF", "2dF", "3dFkh2", "d:0,0,5", "2d:-2,3", "3d6kl1", "d6ge5", "2dFge0"]
)
notations = st.builds(
    "{}{}".format, st.lists(_pools, min_size=1, max_size=2).map("+".join), st.sampled_from(["", "", "+1", "-1", "-9"])
)


@pytest.mark.parametrize("notation", REFERENCE["distributions"])
def test_distributions_match_the_reference(notation):
    expected, found = REFERENCE["distributions"][notation], Dice.parse(notation).distribution
    assert {str(total): ways for total, ways in found.ways.items()} == expected["ways"]
    assert found.denominator == expected["denominator"]
    assert (str(found.mean), str(found.variance)) == (expected["mean"]["fraction"], expected["variance"]["fraction"])


@pytest.mark.parametrize(
    ("typed", "spelled"),
    [
        ("d20", "1d20"),
        ("d%", "1d100"),
        ("4d6k3", "4d6kh3"),
        ("２Ｄ６−1", "2d6-1"),
        (" 2D6 + 1 ", "2d6+1"),
        ("2d6-1", "2d6-1"),
        ("d6+d6", "2d6"),
        ("d6+d8", "1d6+1d8"),
        ("4df", "4dF"),
        ("4dFge0", "4dFge0"),
        ("2d20KL1", "2d20kl1"),
        ("d:3,1,2", "1d3"),
        ("d:1, 2,2,3,3,4", "1d:1,2,2,3,3,4"),
        ("d:-2,-1", "1d:-2,-1"),
        ("d:1,5-1", "1d:1,5-1"),
        ("d6 - d6", "1d6-1d6"),
        ("d20-d4-d4+1", "1d20-2d4+1"),
        ("d:-1,1-d:-1,1", "1d:-1,1-1d:-1,1"),
        ("4dFeq-1", "4dFeq-1"),
        ("Diff: d6+d6", "diff:2d6"),
        ("mean:d6", "mean:1d6"),
        ("1coin", "coin"),
        ("10 Coins", "10coins"),
        ("spinner:Red = 3, light blue", "spinner:red=3,light blue=1"),
        ("until:d6=6", "until:1d6=6"),
        ("until:coin=H", "until:coin=heads"),
        ("until:2d6=12 in 24", "until:2d6=12in24"),
        ("until:spinner:a,b=3=b", "until:spinner:a=1,b=3=b"),
        ("race:2d6 to 10", "race:2d6to10"),
        ("duel:A=9,2,4/B=d6", "duel:a=2,4,9/b=d6"),
        ("decay:100coins", "decay:100coins"),
    ],
)
def test_spelling(typed, spelled):
    assert str(Dice.parse(typed)) == spelled
    assert Dice.parse(spelled) == Dice.parse(typed)


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "6",
        "d",
        "d1",
        "0d6",
        "2d6 1",
        "2d6+",
        "101d6",
        "d1001",
        "4d6kh5",
        "4d6kh0",
        "d6ge1",
        "d6ge7",
        "d:2,2",
        "100d100",
        "-d4",
        "d٦",
        "d%0",
        "d1²",
        "d:1,99999",
        "50d100kh40",
        "9" * 5000 + "d6",
        "d6+" * 3000 + "d6",
        "3d6eq7",
        "diff:d6",
        "diff:2d6+1",
        "diff:11d6",
        "diff:2d1000",
        "product:5d6",
        "mean:coin",
        "max:d:1,2+d:3,3",
        "coin+d6",
        "101coins",
        "spinner:red",
        "spinner:red,RED",
        "spinner:red=0,blue=1",
        "spinner:red=999,blue=2",
        "spinner:=a,b",
        "spinner:<b>,i",
        "until:d6",
        "until:d6=7",
        "until:d1000=1",
        "until:d6=6in0",
        "until:d2=1in1000",
        "until:until:d6=6=6",
        "race:2d6to1",
        "race:2d6to23",
        "duel:a=1,2/b=3,4",
        "duel:a=d6/tie=d6",
        "duel:a=2d6/b=d6",
        "decay:1001d6",
        "decay:d6",
    ],
)
def test_impossible_dice_are_refused_with_examples(typed):
    with pytest.raises(UsageError, match="Write dice as 2d6"):
        Dice.parse(typed)


_pieces = st.sampled_from([*"dddf%:,,+- k=/", "kh", "kl", "ge", "eq", "0", "1", "2", "6", "20", "100", "1000", "10001"])
_starts = st.sampled_from(
    ["", "", "diff:", "product:", "mean:", "max:", "min:", "until:", "race:", "decay:", "duel:a="]
)
_ends = st.sampled_from(["", "", "=6", "=2in3", "=h", "to3", "to99", "/b=d6", "coins", "spinner:a,b=2", "spinner:ß,İ"])


@settings(max_examples=600)
@given(_starts, st.lists(_pieces | notations, max_size=4).map("".join) | st.text(max_size=6), _ends)
def test_any_text_is_dice_or_a_usage_error(start, middle, end):
    try:
        dice = Dice.parse(start + middle + end)
    except UsageError:
        return
    assert Dice.parse(str(dice)) == dice and is_notation(str(dice))
    if sum(map(len, dice.faces)) < 300:
        totals = dice.distribution.totals
        assert len(totals) > 1
        assert [dice.total_named(dice.key(total)) for total in totals] == list(totals)


@pytest.mark.parametrize("name", ["coins", "decay", "spinner", "difference", "dice-duel", "de-mere", "data/lab.toml"])
def test_a_labs_name_is_no_notation(name):
    assert not is_notation(name)


@pytest.mark.parametrize("typed", ["d:-10000,10000", "100d1000kh1", "decay:1000d20", "race:2d6to22", "until:2d20=40"])
def test_dice_at_the_limits_have_a_theory(typed):
    assert len(Dice.parse(typed).distribution.totals) > 1


@given(
    faces=st.lists(st.integers(-3, 7), min_size=2, max_size=5).filter(lambda faces: len(set(faces)) > 1),
    count=st.integers(1, 4),
    keep=st.integers(1, 4),
    rule=st.sampled_from(["", "kh", "kl", "ge"]),
    modifier=st.integers(-3, 3),
)
def test_theory_and_totals_agree_with_brute_force(faces, count, keep, rule, modifier):
    keep = min(keep, count)
    suffix, score = {
        "": ("", sum),
        "kh": (f"kh{keep}", lambda roll: sum(sorted(roll)[-keep:])),
        "kl": (f"kl{keep}", lambda roll: sum(sorted(roll)[:keep])),
        "ge": (f"ge{max(faces)}", lambda roll: roll.count(max(faces))),
    }[rule]
    dice = Dice.parse(f"{count}d:{','.join(map(str, faces))}{suffix}{modifier:+}")
    rolls = list(itertools.product(faces, repeat=count))
    totals = [score(roll) + modifier for roll in rolls]
    assert dice.distribution.ways == Counter(totals)
    assert dice.totals_of(rolls).tolist() == totals


def test_many_dice_match_their_closed_forms():
    hundred = Dice.parse("100d6").distribution
    assert (hundred.denominator, hundred.mean, hundred.variance) == (6**100, 350, Fraction(3500, 12))
    fewer_than_three_twenties = 19**20 + 20 * 19**19 + 190 * 19**18
    assert Dice.parse("20d20kh3").distribution.ways[60] == 20**20 - fewer_than_three_twenties
