"""The page scores and reads a roll as Python does."""

import json
import random
from contextlib import suppress
from itertools import product

import pytest

from rollbook.dice import Dice
from rollbook.dice.formula import FUNCTIONS
from rollbook.dice.rules import rules_written
from rollbook.errors import RollbookError
from rollbook.ingest.manual import parse_roll
from rollbook.lesson.dice_spec import dice_spec


@pytest.fixture
def page(room):
    page = room.device({})
    page.goto(room.url + "/static/icon.svg")
    return page


def on_page(page, function, dice, inputs):
    script = """async (sent) => {
        const [name, dice, inputs] = JSON.parse(sent), module = await import("/static/dice.js");
        return inputs.map((each) => module[name](dice, each)?.total ?? null);
    }"""
    return page.evaluate(script, json.dumps([function, dice_spec(Dice.parse(dice)), inputs]))


def test_every_rule_scores_as_in_python(page):
    chance = random.Random(1)
    notations = [f"{rule}:{dice}" for rule in rules_written("prefix") for dice in ("3d6", "d8+dF")]
    notations += [
        f"{dice}{rule}{limit}" for rule in rules_written("suffix") for dice, limit in [("5d12", 3), ("4dF", 1)]
    ]
    notations += ["2d6+1", "d6-d6", "d8+4d6kh3-2", "coin", "10coins", "spinner:a=1,b=2", "duel:a=1,2,3/b=2,2,4"]
    tested = {pool.rule for notation in notations for pool in Dice.parse(notation).pools}
    assert tested >= {*rules_written("otherwise")}
    for notation in notations:
        dice = Dice.parse(notation)
        rolls = [[chance.choice(sides) for sides in dice.faces] for _ in range(60)]
        assert on_page(page, "rollOfFaces", notation, rolls) == dice.totals_of(rolls).tolist(), notation


def test_the_page_has_every_function_that_a_new_rule_may_use(page):
    script = "async (names) => { const { evaluate } = await import('/static/dice.js'); "
    script += "names.forEach((name) => evaluate([name, ['FACES', 0, 2], 1], [1, 2])); "
    script += "return [evaluate(['MOD', -7, 3], []), evaluate(['*', -7, 3], [])]; }"
    assert page.evaluate(script, list(FUNCTIONS)) == [2, -21]


def test_what_is_typed(page):
    cases = {
        "4d6kh3": {"1 6 2 5": 13},
        "2d20kl1": {"19,3": 3},
        "3d6ge5": {"5-4-6": 2},
        "2d6+1": {"3+4": 8, "5+1": None},
        "4dF": {"-1 −1 0 1": -1, "+ - 0 +": 1, "1-1 0 0": None},
        "d6+d8": {"2 8": 10, "8 2": None},
        "2d6": {"13": None, "": None, "3+4=7": 7, "3+4=8": None},
        "2d10": {"0 3": 13},
        "d100": {"00": 100, "0": None},
        "mean:5d6": {"3.4": 17, "3,4": 17, "3": 15, "3.5": None, "1 2 3 4 6": 16, "17": None},
        "mean:3d6": {"3.33": 10, "3.7": 11},
        "mean:2d6": {"3.5": 7, "3,5": None, "3 5": 8, "3,4": 7},  # 3,5 could be either
        "coin": {"H": 1, " tails ": 2, "1": None, "x": None},
        "3coins": {"2": 2, "HTH": 2, "HT": None, "4": None},
        "until:d6=6": {"57": 57, "0": None, "2.5": None},
        "until:d6=6in4": {"w": 1, "Lose": 2, "1": None},
        "duel:a=2,4/b=1,6": {"4 1": 1, "B wins": 2, "1 4": None},
        "decay:100d6": {"0": 0, "101": None},
    }
    for dice, typed in cases.items():
        assert dict(zip(typed, on_page(page, "parseRoll", dice, list(typed)), strict=True)) == typed, dice


def test_the_page_reads_a_typed_roll_as_the_terminal_does(page):
    words, between = ["", "0", "00", "1", "-1", "3", "10", "+", "-"], [" ", "", "-", "+", ",", "=", " -"]
    typed = sorted({"".join(parts) for parts in product(words, between, words)} | {"(3, 1)", "３ １", "3 1=4", "1=1=1"})
    for dice in ("d6", "d6+1", "2d6", "2d6+1", "2d6-1", "d10", "2d10kh1", "d100", "dF", "2dF", "d6+dF", "d6ge3"):
        in_terminal = dict.fromkeys(typed)
        for text in typed:
            with suppress(RollbookError):
                in_terminal[text] = parse_roll(text, Dice.parse(dice)).total
        assert dict(zip(typed, on_page(page, "parseRoll", dice, typed), strict=True)) == in_terminal, dice
