"""Seeded answers of every kind, on worksheets for many dice."""

import random
from collections import Counter
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context

import pytest

from rollbook.dice import Dice
from rollbook.marking.answers.saved import Cell, Place, Saved
from rollbook.marking.answers.workbook import entries_of
from rollbook.marking.questions import Calculation
from rollbook.marking.script import mark_answers
from rollbook.marking.sheet.numbering import Wording
from tests.marking.lab import worksheet

PIECES = [*"0123456789/%.,=()^*-+ e:;!'#$²½٣", "1e308", "9" * 150, "^999", "A1", "A2:A9", "SUM(", "six", "nan"]
ODD_VALUES = [-1, 1e300, 1e-320, float("inf"), float("nan"), True, time(1, 5), timedelta(hours=25), datetime.max]


@pytest.fixture(
    params=[("craps", "2d6", 100), ("chicago", "2d6", 7), (None, "4dF", 12345), (None, "3d6", 360), (None, "d100", 50)],
    ids=str,
)
def sheet(request):
    game, dice, n = request.param
    totals = [int(total) for total in Dice.parse(dice).distribution.totals]
    return worksheet(game, dice, dict(Counter(random.Random(n).choices(totals, k=n))))


def statuses(sheet, answers):
    cells = {
        Place("s", row, 1): answer if isinstance(answer, Cell) else Cell(answer, "", str(answer).startswith("="))
        for row, answer in enumerate(answers.values(), 1)
    }
    saved = Saved(cells, {}, {f"rb_{name}": f"s!A{row}" for row, name in enumerate(answers, 1)})
    marks = mark_answers(sheet.paper, Wording(), entries_of(saved))
    return {mark.question: mark.status for mark in marks if mark.question in answers}


def calculations(sheet):
    return {name: each for name, each in sheet.paper.questions.items() if isinstance(each, Calculation)}


def forms(value, is_chance):
    top, bottom = value.as_integer_ratio()
    if bottom == 1:
        return [top, f" {top} ", f"{top:,}", f"={top}", f"{2 * top}/2"]
    rounded = Context(3, ROUND_HALF_UP).divide(top, bottom)
    found = [float(value), float(rounded), f"≈ {rounded}", str(rounded).replace(".", ",")]
    if bottom < 10**20:
        found += [f"{3 * top} / {3 * bottom}", f"={top}/{bottom}", f"{top}/{bottom} ({rounded})"]
    if is_chance:
        found += [f"{rounded * 100}%", Cell(float(rounded), "0.0%")]
    if is_chance and top <= 12 and 31 < bottom < 100:
        found.append(Cell(datetime(1900 + bottom, top, 1), "mmm-yy"))
    if is_chance and bottom <= 12:
        found += [Cell(datetime(2025, *day), "d-mmm") for day in [(top, bottom), (bottom, top)]]
    return found


def test_a_right_answer_is_right_in_any_form(sheet):
    chance = random.Random(1)
    for _ in range(4):
        answers = {
            name: chance.choice(forms(each.answer, each.scale.is_chance)) for name, each in calculations(sheet).items()
        }
        assert {name: answers[name] for name, status in statuses(sheet, answers).items() if status != "right"} == {}


def test_a_miscounted_probability_is_wrong_in_any_form(sheet):
    for name, each in calculations(sheet).items():
        if name.startswith("chance_"):
            miscounted = (each.answer * each.scale.out_of + 1) / each.scale.out_of
            answer = random.Random(name).choice(forms(miscounted, is_chance=True))
            assert statuses(sheet, {name: answer}) == {name: "wrong"}, answer


def test_nonsense_is_marked_and_earns_next_to_nothing(sheet):
    chance = random.Random(2)

    def nonsense():
        typed = "".join(chance.choices(PIECES, k=chance.randint(1, 6)))
        return chance.choice([typed, f"={typed}", Cell(chance.choice(ODD_VALUES), chance.choice(["h:mm", "d-mmm"]))])

    found = statuses(sheet, {name: nonsense() for name in sheet.paper.questions})
    assert len(found) == len(sheet.paper.questions)
    assert sum(status in ("right", "followed") for status in found.values()) <= len(found) / 20
