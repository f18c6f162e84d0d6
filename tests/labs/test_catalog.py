import contextlib
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollbook.errors import DataError, UsageError
from rollbook.labs.catalog import builtin_labs, lab_from_stored, load_lab
from rollbook.labs.file import parse_lab
from rollbook.labs.games.solver import solve
from rollbook.labs.hypotheses import parse_claim

EXAMPLE = Path(__file__).parents[2] / "data" / "games" / "field-bet.toml"
TEXT = EXAMPLE.read_text(encoding="utf-8")


def test_the_example():
    game = load_lab(str(EXAMPLE))
    assert [(group.name, group.label) for group in game.groups] == [
        ("double", "Double win"),
        ("win", "Win"),
        ("lose", "Lose"),
    ]
    assert game.groups[2].totals == (5, 6, 7, 8)
    assert (solve(game).win, solve(game).net) == (Fraction(16, 36), Fraction(2 * 2 + 14 - 20, 36))


def test_every_game_comes_back_from_storage():
    assert load_lab(" Craps") is builtin_labs()["craps"]
    for game in [*builtin_labs().values(), load_lab(EXAMPLE)]:
        assert lab_from_stored(game.stored) == game


@pytest.mark.parametrize(("old", "new"), [("\n", "\r\n"), ("\n", "\r"), ('"rest"', '"Rest"'), ("The", "👩\u200d🏫")])
def test_a_file_as_people_save_it(old, new):
    Path("game.toml").write_bytes(TEXT.replace(old, new).encode("utf-8-sig"))
    assert load_lab("game.toml").groups == load_lab(EXAMPLE).groups


@pytest.mark.parametrize(("typed", "payout"), [("0.1", "1/10"), ('"7/2"', "7/2"), ("0", "0"), ("0.00001", "1/100000")])
def test_payouts_are_exact(typed, payout):
    assert parse_lab(TEXT.replace("payout = 2", f"payout = {typed}")).groups[0].payout == Fraction(payout)


def test_a_group_is_named_in_a_hypothesis_in_any_case():
    game = parse_lab(TEXT.replace("groups.double", 'groups."Große Zahl"'))
    assert str(parse_claim("most-likely:große zahl", game.dice, game)) == "most-likely:Große Zahl"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"2d6"', '"2x6"', "key dice: Cannot use"),
        ('dice = "2d6"', "", "key trial: The lab does not name"),
        ("name =", "nmae =", "key nmae: .*\nkey name: This key is missing"),
        ("[2, 12]", "[2, 13]", "key groups.double.totals: 13 is not a possible total"),
        ("[2, 12]", "[2, 3]", "key groups.win.totals: 3 is already in the event double"),
        ("[2, 12]", "[true]", "key groups.double.totals"),
        ('"rest"', "[5, 6]", "key groups: No event has 7, 8"),
        ("payout = 2", 'payout = "two"', "key groups.double.payout"),
        ("payout = 2", "payout = nan", "key groups.double.payout"),
        ("payout = 2", "payout = true", "key groups.double.payout"),
        ("payout = 2", 'payout = "1 + 1"', "key groups.double.payout"),
        ("groups.double", "groups.7", "key groups.7"),
        ("groups.double", 'groups."½x"', "key groups.½x: An event cannot have this name"),
        ("groups.double", "groups.WIN", "key groups.win: Another event"),
        ("payout = 2", "payout 2", "not a TOML.*line 10"),
    ],
)
def test_a_mistake_is_named_by_its_key(old, new, message):
    with pytest.raises(DataError, match=message):
        parse_lab(TEXT.replace(old, new))


VALUES = ["1", "-1.5", "inf", '"rest"', '""', "[]", "[[2]]", "[7]", "{}", "{a = 1}", "true", "2020-01-01", "9" * 5000]


@given(st.integers(0, len(TEXT.splitlines()) - 1), st.sampled_from(VALUES) | st.text(), st.booleans())
def test_any_damage_gives_a_whole_game_or_a_clear_error(line, value, keep_key):
    lines = TEXT.splitlines()
    lines[line] = f"{lines[line].split('=')[0].strip('[]')} = {value}" if keep_key else value
    with contextlib.suppress(DataError):
        game = parse_lab("\n".join(lines))
        assert sorted(total for group in game.groups for total in group.totals) == list(range(2, 13))


@pytest.mark.parametrize("content", [b"\xff\xfe\x00", b"#" * 100_001, b"", b"a = " + b"[" * 5000], ids=len)
def test_a_file_that_is_no_game(content):
    Path("game.toml").write_bytes(content)
    with pytest.raises(DataError, match=r"game\.toml"):
        load_lab("game.toml")


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        ("crapz", {}, "craps, .*chicago"),
        (".", {}, "Cannot find"),
        ("my.toml", {}, 'There is no file "my.toml"'),
        ("craps", {"players": 2}, "are for Chicago"),
        ("chicago", {"players": 0}, "--players"),
        ("chicago", {"penalty": "-3"}, "--penalty"),
        ("chicago", {"per_point": "1e999999999"}, "--per-point"),
    ],
)
def test_wrong_usage(spec, options, message):
    with pytest.raises(UsageError, match=message):
        load_lab(spec, **options)


def test_each_duel_says_which_dice_to_roll():
    said = [dice.instruction for dice in load_lab("dice-duel").all_dice]
    assert said == ["Roll dice A and B", "Roll dice B and C", "Roll dice A and C"]
