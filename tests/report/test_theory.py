import re
from collections import Counter
from itertools import product

import pytest

from rollbook.analysis.theory import theory_of
from rollbook.dice import Dice
from rollbook.document import Table
from rollbook.labs.catalog import load_lab
from rollbook.report.counting import counting_example
from rollbook.report.theory import theory_report
from tests.report.cases import CHICAGO, CRAPS, LUCKY_SEVEN, cells_of, figure, prose_of, section

POWERS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


def written(subject, level="standard", **options):
    return theory_report(theory_of(Dice.parse(subject) if isinstance(subject, str) else subject, **options), level)


def evaluated(arithmetic):
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda found: "**" + found[0].translate(POWERS), arithmetic)
    text = re.sub(r"(?<![\d*])(\d+/\d+)(?!\d)", r"(\1)", text.replace(",", ""))
    return eval(text.replace("−", "-").replace("×", "*").replace("÷", "/"))


def test_the_craps_exercise():
    document = written(CRAPS)
    pairs = [cell for row in cells_of(figure(document, "ordered pairs")) for cell in row[1:]]
    assert pairs == [f"({first},{second})" for first, second in product(range(1, 7), repeat=2)]
    assert cells_of(figure(document, "Each sum's pairs"))[2] == ["4", "{(1,3), (2,2), (3,1)}", "3/36", "1/12"]
    events = [row[-1] for row in cells_of(figure(document, "first throw"))]
    assert events == ["2/9", "1/9", "1/12", "1/9", "5/36", "5/36", "1/9", "1/12", "1"]
    assert "(8 + 4 + 3 + 4 + 5 + 5 + 4 + 3)/36 = 36/36 = 1" in section(document, "(c)")
    assert "are 6 and 8, with a chance of 5/11 (45.5%). The worst are 4 and 10, with 1/3" in section(document, "(d)")
    assert "(25/36)¹⁰ ≈ 0.0261" in section(document, "(e)")
    assert "(25/36)¹⁰⁰ ≈ 1.46 × 10⁻¹⁶" in section(document, "(e)")
    assert "= 7/495 ≈ 1.41%" in section(document, "The house edge")
    assert "= 557/165 ≈ 3.38 rolls" in section(document, "The mean length")


def test_no_decision_for_another_point():
    part = section(written(CRAPS, point=4, throws=(2, 1000)), "(e) No decision, with a point of 4")
    assert "(27/36)² ≈ 0.563" in part
    assert "1.15 × 10⁻¹²⁵" in part


def test_the_chicago_exercise():
    document = written(CHICAGO)
    assert cells_of(figure(document, "hitting and missing"))[4][2:] == ["5", "5/36", "31/36"]
    rounds = cells_of(figure(document, "each round is worth"))
    assert rounds[4][1:5] == ["6", "30/36", "93/36", "−63/36"]
    assert rounds[-1][2:5] == ["7", "30", "−23"]
    for words in ("6 × 6 = 36", "−23/11 ≈ −$2.09", "7 ÷ 10 = 7/10 = $0.70"):
        assert words in prose_of(document)


def test_chicago_follows_the_stakes():
    assert "leaves $4 a game" in prose_of(written(load_lab("chicago", per_point=2, penalty=1)))
    assert "breaks even" in prose_of(written(load_lab("chicago", penalty="0.7")))


@pytest.mark.parametrize(
    "subject",
    [
        *(CRAPS, CHICAGO, load_lab("chicago", per_point="1/3", penalty="2.5"), LUCKY_SEVEN),
        *("d6", "2d6", "3d4-2", "4dF", "d6+d8", "3d4kh2", "2d20kl1", "12d6ge5", "100d6", "d:1,2,2,3"),
    ],
    ids=lambda subject: getattr(subject, "name", subject),
)
def test_every_equals_sign_in_the_working_holds(subject):
    checked = 0
    for line in prose_of(written(subject)).split("\n"):
        sides = [side.replace("$", "").strip() for side in line.split("≈")[0].split(" = ")]
        values = [evaluated(side) for side in sides if re.fullmatch(r"[\d⁰¹²³⁴⁵⁶⁷⁸⁹ +−×÷/().,]+", side)]
        assert values == pytest.approx(values[:1] * len(values)), line
        checked += len(values) > 1
    assert checked >= 3


@pytest.mark.parametrize(
    "notation", ["3d6", "d4+2d6-1", "5d4ge3+1", "3d6kh1", "3d:1,1,2,5kl1", "4d6kh3", "4d:1,2,2,3kl2"]
)
def test_the_worked_count_agrees_with_listing_every_roll(notation):
    dice = Dice.parse(notation)
    ways = Counter(dice.totals_of(list(product(*dice.faces))).tolist())
    example = counting_example(dice)
    assert evaluated(example.arithmetic) == ways[example.total]


def test_at_least_and_at_most():
    row = cells_of(figure(written("2d6"), "or more"))[8]
    assert row == ["10", "3", "1/12", "8.33%", "1/6", "16.67%", "11/12", "91.67%"]


def test_many_totals_go_in_ranges_unless_the_level_is_advanced():
    assert max(len(block.rows) for block in written("100d6").blocks if isinstance(block, Table)) <= 26
    rows = cells_of(figure(written("100d6", "advanced"), "or more"))
    assert len(rows) == 501
    assert rows[0] == ["100", "< 0.000001%", "100.00%", "< 0.000001%"]


@pytest.mark.parametrize("subject", [Dice.parse("2d6"), CHICAGO], ids=["dice", "chicago"])
def test_without_charts_every_figure_mentioned_is_a_table(subject):
    document = theory_report(theory_of(subject), charts=False)
    tables = {block.label for block in document.blocks if isinstance(block, Table) and not block.grid}
    assert set(re.findall(r"Figure \d+", prose_of(document))) == tables
