"""Every lab and notation has a report that reads properly, and says what its lesson teaches."""

import html
import io
import re
from dataclasses import replace
from itertools import pairwise

import docx
import openpyxl
import pytest

from rollbook.analysis.session import analyze_session
from rollbook.dice import Dice
from rollbook.document import Chart, DataTable, Document, Heading, Table
from rollbook.errors import RollbookError
from rollbook.labs.catalog import load_lab
from rollbook.labs.file import parse_lab
from rollbook.render.formats import FORMATS, render
from rollbook.render.values import data_rows, on_page
from rollbook.report.decay import decay_report, decay_summary
from rollbook.report.options import LEVELS, Pool, ReportOptions
from rollbook.report.own_words import OwnWords
from rollbook.report.parts import parts_report, parts_summary
from rollbook.report.terms import hypothesis_choices
from rollbook.rolls import Rolls, RollSession
from tests.render.test_pdf import pages_of
from tests.report.cases import cells_of, figure, listed, prose_of, section, tally
from tests.report.labs import LABS, NOTATION, analyses_of, theory_for, written_up

TEXT_OF = {
    "html": lambda data: html.unescape(re.sub("<[^>]*>", "", data.decode())),
    "docx": lambda data: " ".join(each.text for each in docx.Document(io.BytesIO(data)).paragraphs),
    "pdf": lambda data: " ".join(pages_of(data)),
    "xlsx": lambda data: " ".join(
        cell.value
        for row in openpyxl.load_workbook(io.BytesIO(data))["Report"]
        for cell in row
        if cell.data_type == "s"
    ),
}


def check(document, level="standard"):
    text, blocks = prose_of(document), on_page(document)
    faults = r"\bnan\b|\binf\b|None(?! of)|Fraction|[{}<]\w|\b1 (rolls|times|games|races|waits|throws|dice)\b|\d{12}"
    assert not re.findall(rf"{faults}|[a-z]\.[A-Z]| [,.;)]|\( |  |\*\*|[\x00-\x09]", text), text
    if level == "basic":
        assert not re.findall(r"χ²|\bp [=<>]|p-value|interval|confiden|exploratory|\bln\b", text)
    labels = [block.label for block in blocks if isinstance(block, Table | Chart) and block.label.startswith("Figure")]
    assert set(re.findall(r"Figure \d+[a-f]?", text)) <= set(labels) and len(set(labels)) == len(labels)
    numbers = list(dict.fromkeys(re.search(r"\d+", label)[0] for label in labels))
    assert numbers == [str(number) for number in range(1, len(numbers) + 1)]
    for block, following in pairwise(blocks):
        assert not (isinstance(block, Heading) and isinstance(following, Heading) and following.level <= block.level)


def check_names(document, dice):
    """Whatever a table, an axis or the raw data calls an outcome is a name of one, and never how it is stored."""
    heading = dice.word.capitalize()
    for block in on_page(document):
        shown = []
        if isinstance(block, Table) and block.columns[0].heading == heading:
            shown = [cells[0] for cells, row in zip(cells_of(block), block.rows, strict=True) if row.kind == "ordinary"]
        elif isinstance(block, Chart) and block.x_label == heading and isinstance(block.x[0], str):
            shown = block.x
        elif isinstance(block, DataTable) and heading in data_rows(block)[0]:
            shown = [row[data_rows(block)[0].index(heading)] for row in data_rows(block)[1]]
        for name in set(shown) - {"The others"}:
            first = re.split(r" to | or more|\+| \(", name)[0].replace(",", "")
            assert dice.total_named(first) is not None, (name, block)


@pytest.mark.parametrize("name", [*LABS, *NOTATION])
def test_every_report_reads_properly(name):
    analyses = analyses_of(name)
    for level in LEVELS:
        for document in (written_up(analyses, level), theory_for(name, level)):
            check(document, level if "the theory" not in document.title else "standard")
            if len(analyses) == 1 and analyses[0].dice.shape != "decay":
                check_names(document, analyses[0].session.dice)
    check(theory_for(name, charts=False))
    check(written_up(analyses_of(name, n=1), "advanced"))


@pytest.mark.parametrize("name", [name for name in LABS if name not in ("craps", "chicago", "fair-die")])
def test_the_question_is_asked_and_answered_whatever_was_predicted(name):
    lab = LABS[name]
    for claim, _ in hypothesis_choices(lab.dice, lab)[::3]:
        document = written_up(analyses_of(name, claims=[claim]), "basic")
        check(document, "basic")
        assert all(step in section(document, "Materials") for step in lab.instructions)
        if "question" in (lab.text or "question"):
            assert document.title == lab.question
        if lab.question:
            assert document.title in section(document, "Abstract") and document.title in section(document, "Conclusion")


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("difference", ["not equal", "(6 + 10 + 8)/36 = 24/36 = 2/3"]),
        ("product", ["an even product has 27/36 (75%)"]),
        ("coins", ["10! ÷ (5! × 5!) = 252", "63/256"]),
        ("spinner", ["1/2 for Red, 1/3 for Blue and 1/6 for Green"]),
        ("until-six", ["the wait is 6 rolls", "likeliest wait is 1", "median wait is 4", "(5/6)ᵏ⁻¹ × 1/6", "or more"]),
        (
            "de-mere",
            [
                "“A 6 in 4 rolls” is the better bet",
                "a double 6 in 24",
                "671/1296",
                "1 − (35/36)²⁴ ≈ 0.4914",
                "games of each",
            ],
        ),
        ("sample-means", ["√(35/12 ÷ 5) ≈ 0.76", "same centre, 3.5"]),
        ("decay", ["ln 2 ÷ ln(6/5) ≈ 3.80", "6 ln 2 ≈ 4.16"]),
        ("horse-race", ["41.5% of the races", "16.7% of the moves"]),
        ("chuck-a-luck", ["= −17/216"]),
        ("dice-duel", ["A beats B 5/9", "B beats C 5/9", "C beats A 5/9", "in a ring"]),
        (
            "larger",
            ["Which outcome is likeliest?", "“Win” has 32/48"],
        ),  # both dice stay under 5 in 4 × 4 of the 48 ways
    ],
)
def test_the_working_is_shown(name, facts):
    for document in (written_up(analyses_of(name)), theory_for(name)):
        assert [fact for fact in facts if fact not in prose_of(document)] == []


@pytest.mark.parametrize("level", LEVELS)
def test_a_lab_with_stakes_has_figures_1_to_3_and_says_no_line_twice(level):
    session = RollSession("lab", tally({0: 58, 1: 25, 2: 16, 3: 1}, "3d6eq6"), "manual")
    check(document := written_up([analyze_session(session, LABS["chuck-a-luck"])], level), level)
    assert list(figure(document, "Figure 2").series[0].values) == [58, 25, 16, 1]
    assert [cells[:3] for cells in cells_of(figure(document, "Figure 3"))] == [
        ["0 (No match)", "125/216", "58/100"],
        ["1 (One match)", "75/216", "25/100"],
        ["2 (Two matches)", "15/216", "16/100"],
        ["3 (Three matches)", "1/216", "1/100"],
        ["All", "216/216", "100/100"],
    ]


def test_a_false_chance_is_set_beside_the_count_that_it_would_give():
    session = RollSession("lab", tally({1: 17, 2: 43}, "product:2d6"), "manual")
    abstract = section(written_up([analyze_session(session, LABS["product"])]), "Abstract")
    assert "17 times. A chance of 1/2 would give about 30, and theory expects 15." in abstract


@pytest.mark.parametrize("name", ["spinner", "coins", "coin", "prize-wheel", "until:coin=heads", "decay:20coins"])
def test_no_dice_are_rolled_where_there_are_none(name):
    analyses = analyses_of(name)
    documents = [*(written_up(analyses, level) for level in LEVELS), theory_for(name)]
    assert not re.findall(r".{30}\b(?:dice|die|roll(?!book)\w*)\b", "\n".join(map(prose_of, documents)), re.IGNORECASE)


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("spinner", {1: 5, 2: 5, 3: 50}),
        ("until-six", {1: 2, 40: 20, 300: 1}),
        ("horse-race", {2: 9, 12: 8}),
        ("coins", {9: 30, 10: 10}),
    ],
)
def test_a_biased_tally(name, counts):
    lab = LABS[name]
    analysis = analyze_session(RollSession("lab", tally(counts, str(lab.dice)), "manual"), lab)
    for level in LEVELS:
        check(document := written_up([analysis], level), level)
        check_names(document, lab.dice)
        assert f"The {lab.dice.trials} are unusual" in section(document, "Conclusion")


def test_a_classs_waits_are_shown_one_by_one_in_the_bins_that_were_tested():
    document = written_up(analyses_of("until-six", n=900))
    *rows, _ = cells_of(figure(document, "Figure 3"))
    assert [row[0] for row in rows] == [*map(str, range(1, 20)), "20 or more"]
    expected = [900 * (5 / 6) ** (wait - 1) / (6 if wait < 20 else 1) for wait in range(1, 21)]
    chi_square = sum((int(row[4]) - each) ** 2 / each for row, each in zip(rows, expected, strict=True))
    assert f"= {chi_square:.2f}," in prose_of(document)


def test_a_lab_files_text_stays_text_in_every_format():
    question, label, step = "# <b>a</b> **b** $c$ {{ 7*7 }} {total} #panic()?", "=2*3 {count} <u>", "=SUM(A1) & `d`"
    lab = parse_lab(f"""
        name = "=1+1"
        question = '{question}'
        instructions = ['{step}']
        trial = "d4"
        events.one = {{label = '{label}', outcomes = [1], payout = 2}}
        events.other = {{outcomes = "rest", payout = -1}}
    """)
    document = written_up([analyze_session(RollSession("lab", listed([1, 2, 4], "d4"), "manual"), lab)])
    assert question in section(document, "Conclusion")
    for format, read in TEXT_OF.items():
        text = " ".join(read(render(document, format)).split())
        assert [each for each in (question, label, step, "=1+1") if each not in text] == [], format


def test_races_are_worked_out_from_rolls():
    session = RollSession("lab", listed([7] * 10 + [6, 8] * 9 + [8] + [5] * 4), "manual")
    document = written_up([analyze_session(session, LABS["horse-race"])])
    methods = section(document, "Materials")
    assert "rolled 33 times" in methods and "make 2 races" in methods and "last 4 rolls" in methods
    assert data_rows(document.blocks[-1])[1] == [("1", "7"), ("2", "8")]


def decay_of(*runs):
    rolls = Rolls.joined([listed(run, "decay:100d6") for run in runs])
    return analyze_session(RollSession("lab", rolls, "manual"), LABS["decay"])


def test_the_half_life_comes_from_all_the_dice_thrown():
    document = written_up([decay_of([80, 70, 50])])
    assert "50 ÷ 250 = 20%" in prose_of(document) and "These throws give 3.11" in section(document, "Conclusion")
    assert cells_of(figure(document, "Figure 3"))[1] == ["2", "80", "10", "70", "69.4", "+0.6"]


@pytest.mark.parametrize("runs", [[[100, 100]], [[0]], [[80, 70, 50], [85]], [[50, 0], [90, 80, 70]]])
def test_awkward_decays(runs):
    analysis = decay_of(*runs)
    for level in LEVELS:
        check(written_up([analysis], level), level)
        check(Document("", decay_summary(analysis, level)), level)
    of_class = decay_report(analysis, ReportOptions(), pool=Pool("8B", 2))
    assert render(of_class, "xlsx") and not any(isinstance(block, DataTable) for block in of_class.blocks)


def test_the_nearest_whole_half_life_is_not_called_wrong():
    assert "true, to the nearest throw" in prose_of(written_up(analyses_of("decay", claims=["half-life=4"])))
    assert "Theory says no" in prose_of(written_up(analyses_of("decay", claims=["half-life=3"])))


@pytest.mark.parametrize("name", [name for name, lab in LABS.items() if lab.parts])
def test_parts_in_any_order_some_missing_or_a_whole_class(name):
    analyses, options = analyses_of(name), ReportOptions(own_words=OwnWords(hypothesis=("The first.",)), prompts=True)
    assert prose_of(parts_report(analyses[::-1], options)) == prose_of(parts_report(analyses, options))
    check(partial := parts_report(analyses[1:], options))
    assert "Not done:" in section(partial, "Abstract") and "were not tested" in prose_of(partial)
    check(written_up(analyses[:1]))
    check(Document("", parts_summary(analyses, "standard")))
    check(of_class := parts_report(analyses, ReportOptions(), pool=Pool("8B", 30)))
    assert "Ana" not in of_class.byline and not any(isinstance(block, DataTable) for block in of_class.blocks)
    assert render(of_class, "xlsx")
    with pytest.raises(RollbookError, match="one session for each"):
        parts_report([analyses[0], replace(analyses[0])], options)


def test_sample_means_share_an_axis_and_keep_their_own_counts():
    charts = [block for block in written_up(analyses_of("sample-means")).blocks if getattr(block, "low", False)]
    assert len({chart.x_range for chart in charts}) == 1
    assert [sum(chart.series[0].values) for chart in charts] == [30] * 4


@pytest.mark.parametrize("name", ["dice-duel", "decay", "sample-means"])
def test_every_format(name):
    document = written_up(analyses_of(name))
    assert all(render(document, format) for format in FORMATS)


def of_tallies(name, *tallies):
    lab = LABS[name]
    return [
        analyze_session(
            RollSession("lab", tally({dice.total_named(key): n for key, n in counts.items()}, str(dice)), "manual"), lab
        )
        for dice, counts in zip(lab.all_dice, tallies, strict=True)
    ]


@pytest.mark.parametrize(("wins", "is_against"), [((42, 114), True), ((114, 42), False)])
def test_a_gap_between_bets_that_is_the_wrong_way_round_is_not_given_as_support(wins, is_against):
    text = section(written_up(of_tallies("de-mere", *({"win": n, "lose": 160 - n} for n in wins))), "Abstract")
    assert ("go against theory" in text, "between two equal bets" in text) == (is_against, not is_against)


def test_wins_by_the_slowest_horse_are_not_put_down_to_luck():
    races = of_tallies("horse-race", {"2": 1, "5": 1, "6": 5, "7": 10, "8": 5, "9": 2})  # 24 × 0.000006 expected
    text = section(written_up(races), "Results")
    assert "can happen by luck" not in text and "as far out as for horse 2" in text


def test_parts_of_dice_and_of_coins_each_keep_their_own_words():
    parts = [replace(each, session=replace(each.session, origin="virtual")) for each in analyses_of("two-waits")]
    text = prose_of(written_up(parts))
    assert re.search("a 6: .*virtual dice.*\n.*heads: .*virtual coins", text) and "fair dice and coins" in text


def test_each_mean_is_given_with_its_part():
    first, _, third, _ = analyses_of("sample-means")
    means = f"With 1 and 5 dice in this experiment, the means were {first.mean:.2f} and {third.mean:.2f}."
    assert means in prose_of(written_up([first, third]))
    assert re.search(r"were [\d.]+ \(2d6\), [\d.]+ \(1d12\) and", prose_of(written_up(analyses_of("three-sums"))))


def test_a_wait_for_a_high_face_is_named_for_the_faces():
    assert "Each roll gives 5 or more with a chance of 1/3" in prose_of(theory_for("until:d6ge5=1"))


def test_every_face_of_a_d20_can_be_predicted():
    offered = [text for text, _ in hypothesis_choices(Dice.parse("d20"), None)]
    assert offered == ["fair", *(f"most-likely:{face}" for face in range(1, 21))]


@pytest.mark.parametrize(("counts", "is_far"), [([1, 3, 3, 7, 8, 8], True), ([4, 5, 5, 4, 6, 6], False)])
def test_a_sample_mean_far_from_theory_is_remarked_on_though_the_verdict_passes(counts, is_far):
    # The mean of 30 rolls has a standard error of 0.312, so 4.4 is 2.9 of them from 3.5, and 3.7 is 0.6.
    lab = load_lab("sample-means")
    records = [dict(enumerate(counts, 1)), {total: 6 - abs(7 - total) for total in range(2, 13)}]
    parts = [
        analyze_session(RollSession(name="log", rolls=Rolls.from_tally(dice, own), origin="spreadsheet"), lab.on(dice))
        for dice, own in zip(lab.all_dice, records, strict=False)
    ]
    document = parts_report(parts, ReportOptions())
    check(document)
    text = prose_of(document)
    assert ("as far from theory as 4.40" in text) == is_far
    assert ("no sign of bias" in text) != is_far
