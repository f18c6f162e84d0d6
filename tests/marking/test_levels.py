import re
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest
from scipy.stats import chisquare

from rollbook.marking.sheet.worksheet import Worksheet
from rollbook.render.terminal import to_text
from tests.marking.lab import COUNTS, OWNER, PAIRS, ROOT, chicago_answers, craps_answers, marks, not_right, worksheet

GAMES = ["craps", "chicago", ROOT / "data/games/field-bet.toml", None]
EXPECTED = {total: Fraction(100 * len(pairs), 36) for total, pairs in PAIRS.items()}


def to_places(value, places):
    return (Decimal(value.numerator) / value.denominator).quantize(Decimal(10) ** -places, ROUND_HALF_UP)


def numbers_in(document):
    return [int(number) for number in re.findall(r"(?m)^\W*(\d+)\. [A-Z]", to_text(document, 500))]


@pytest.mark.parametrize("game", GAMES, ids=str)
@pytest.mark.parametrize("level", ["basic", "standard", "advanced"])
def test_questions_are_numbered_in_order_and_the_key_agrees(game, level):
    sheet = worksheet(game, level=level)
    numbers = numbers_in(sheet.blank(OWNER))
    assert numbers == list(range(1, max(sheet.wording.numbers.values()) + 1))
    assert numbers_in(sheet.key(OWNER)) == numbers[:-2]  # it has no prose
    assert ("χ²" in to_text(sheet.blank(OWNER), 500)) == (level == "advanced")


def test_the_key_keeps_its_numbers_when_a_template_opens_with_prose(tmp_path):
    text = (ROOT / "templates/rollbook_templates/marking/worksheet.txt").read_text(encoding="utf-8")
    (tmp_path / "marking").mkdir()
    (tmp_path / "marking/worksheet.txt").write_text(
        "{% if not is_key %}\n? Guess first.\n\n{% endif %}\n" + text, "utf-8"
    )
    assert numbers_in(Worksheet(worksheet().parts, tmp_path).key(OWNER))[:2] == [2, 3]


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_basic_has_no_statistics_even_in_its_hints(game):
    sheet = worksheet(game, level="basic")
    said = [
        to_text(sheet.blank(OWNER), 500),
        to_text(sheet.key(OWNER), 500),
        *(a.hint for a in marks({}, sheet).values()),
    ]
    assert not re.findall(r"χ|%|p-value|confiden|significan|unusual", " ".join(said))


@pytest.mark.parametrize(("game", "answers"), [("craps", craps_answers()), ("chicago", chicago_answers())])
def test_basic_done_as_it_asks_earns_every_mark(game, answers):
    answers = answers | {"group_most_rolled": "Point", "always_expected": "No"}
    for pattern, places in [("expected_|difference_", 1), ("(gain|loss|net)_", 2)]:
        answers |= {name: to_places(each, places) for name, each in answers.items() if re.match(pattern, name)}
    sheet = worksheet(game, level="basic")
    assert not_right(answers, sheet) == {}
    assert len(sheet.paper.questions) < len(worksheet(game).paper.questions) - 20


@pytest.mark.parametrize("from_rounded", [False, True])
def test_the_chi_square_test_by_hand(from_rounded):
    expected = {total: Fraction(to_places(each, 1)) if from_rounded else each for total, each in EXPECTED.items()}
    terms = {f"term_{total}": to_places((COUNTS[total] - each) ** 2 / each, 2) for total, each in expected.items()}
    answers = craps_answers() | terms | {"chi_square": sum(terms.values())}
    answers |= {f"expected_{total}": each for total, each in expected.items() if not from_rounded}
    answers |= {f"expected_{total}": to_places(each, 1) for total, each in expected.items() if from_rounded}
    answers |= {"df": 10, "above_critical": "no", "condition": "no"}
    sheet = worksheet(level="advanced")
    assert not_right(answers, sheet) == {}
    statistic = chisquare(list(COUNTS.values()), [float(each) for each in EXPECTED.values()]).statistic
    assert float(sheet.paper.answers["chi_square"]) == pytest.approx(statistic)
    assert "18.31 for df = 10" in to_text(sheet.blank(OWNER), 500)


def test_a_loaded_die_is_above_the_critical_value():
    sheet = worksheet(None, "d6", {1: 5, 2: 5, 3: 5, 4: 5, 5: 10, 6: 30}, "unusual", level="advanced")
    answers = {"chi_square": 50, "df": 5, "above_critical": "yes", "condition": "yes"}  # 4 × 2.5 + 0 + 40
    assert {marks(answers, sheet)[name].status for name in answers} == {"right"}
    assert "Divide by E" in marks({"term_6": "400/30"}, sheet)["term_6"].hint
    assert "not the rolls" in marks({"df": 59}, sheet)["df"].hint
