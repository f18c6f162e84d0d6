"""The lab report's sections, and that each sentence follows from the data."""

import re
import subprocess
import sys
from dataclasses import dataclass
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path

import pytest

from rollbook.analysis.session import analyze_session
from rollbook.document import DataTable, Table
from rollbook.errors import UsageError
from rollbook.labs.games.game import Game, Step
from rollbook.report.lab import lab_report
from rollbook.report.options import ReportOptions
from rollbook.rolls import Rolls, RollSession
from tests.report.cases import (
    AWKWARD,
    CHICAGO,
    CRAPS,
    LAB_COUNTS,
    LUCKY_SEVEN,
    TWO_DICE,
    cells_of,
    figure,
    headings_of,
    listed,
    prose_of,
    report,
    section,
    tally,
    thrown,
)


@pytest.fixture(scope="module")
def lab():
    return report(tally(LAB_COUNTS), CRAPS)


def test_the_sections_come_in_order(lab):
    assert [heading.split(":")[0] for heading in headings_of(lab)] == [
        *("Abstract", "Introduction", "Rules", "Hypothesis", "Materials and methods", "Results", "Analysis"),
        *("Stage 2", "Conclusion", "Appendix"),
    ]
    assert not {"Rules", "Stage 2: making the point"} & set(headings_of(report(tally(LAB_COUNTS))))


def test_figure_1_is_the_sample_space_in_36ths(lab):
    rows = cells_of(figure(lab, "Figure 1"))
    assert rows[6] == ["8", "(2,6) (3,5) (4,4) (5,3) (6,2)", "5", "5/36"]
    assert [row[3] for row in rows[:-1]] == [f"{6 - abs(total - 7)}/36" for total in range(2, 13)]


def test_figure_2_has_counts_expected_counts_and_usual_ranges(lab):
    bars, band, markers = figure(lab, "Figure 2").series
    assert list(bars.values) == list(LAB_COUNTS.values())
    assert markers.values[5] == pytest.approx(100 / 6)
    assert (band.low[5], band.high[5]) == (10, 24)


def test_figure_3_goes_group_by_group_with_subtotals(lab):
    rows = cells_of(figure(lab, "Figure 3"))
    assert " ".join(row[0] for row in rows) == "7 11 Win 2 3 12 Craps 4 5 6 8 9 10 Point All"
    assert rows[2] == ["Win", "8/36", "11/100", "22.2%", "11.0%", "22.2", "11", "−11.2"]
    assert rows[10][:3] == ["8", "5/36", "13/100"]
    assert rows[13][:3] == ["Point", "24/36", "75/100"]


@pytest.mark.parametrize(
    ("heading", "words"),
    [
        ("Results", "most frequent sum was 9, seen 17 times"),
        ("Results", "In theory the most likely sum is 7"),
        ("Results", "9 + 2 = 11, and 11/100"),
        ("Results", "1 + 8 + 5 = 14, and 14/100"),
        ("Results", "13 + 10 + 14 + 13 + 17 + 8 = 75, and 75/100"),
        ("Abstract", "Is a point the most likely first-roll outcome? Theory says yes, and the rolls support that."),
        ("Analysis", "a win came up 11 times, where theory expects 22.2"),
        ("Analysis", "in about 1 of every 44 experiments (p = 0.023). That is only an exploratory hint"),
        ("The verdict", "Theory: true. With fair dice, a point has a probability of 24/36"),
        ("The verdict", "Data: the rolls support it."),
        ("Luck", "1 of every 9 experiments"),
        ("Luck", "(χ² = 15.71, p = 0.107)"),
        ("Stage 2", "P(make 8) = 5/(5 + 6) = 5/11"),
        ("The overall", "110/495 + 134/495 = 244/495"),
        ("Conclusion", "probability of 24/36 (66.7%), and an observed share of 75/100 (75%)"),
        ("Conclusion", "A win came up less often than expected"),
    ],
)
def test_the_street_craps_lab(lab, heading, words):
    assert words in section(lab, heading)


def test_the_grid_and_the_chart_of_outcomes(lab):
    grid = figure(lab, "The grid of sums")
    assert cells_of(grid) == [[str(first), *(str(first + second) for second in range(1, 7))] for first in range(1, 7)]
    assert [cell.shade for cell in grid.rows[5].cells[1:]] == [1, 0, 0, 0, 1, 2]
    chart = figure(lab, "Figure 4")
    assert (chart.x, chart.series[0].values) == (["Win", "Craps", "Point"], [11, 14, 75])
    assert chart.series[2].values == pytest.approx([800 / 36, 400 / 36, 2400 / 36])


def test_the_advanced_level_is_what_a_statistics_course_asks_for():
    document = report(tally(LAB_COUNTS), CRAPS, level="advanced")
    terms = cells_of(figure(document, "terms of χ²"))
    assert (terms[5], terms[-1][-1]) == (["7", "9", "16.67", "−7.67", "3.527"], "15.710")
    said = ("H₀: every sum", "Hₐ: at least one", "2 of the 11 are smaller", "11 − 1 = 10", "curve: p = 0.108")
    for words in (*said, "Exact: p = 0.107", "H₀ is not rejected", "(25/36)¹⁰ ≈ 0.0261"):
        assert words in prose_of(document)


@pytest.mark.parametrize("case", ["d100", "wide-tally"])
def test_the_terms_of_chi_square_add_up_when_there_are_many(case):
    *terms, whole = (
        float(row[-1]) for row in cells_of(figure(report(*AWKWARD[case](), level="advanced"), "terms of χ²"))
    )
    assert sum(terms) == pytest.approx(whole, abs=0.02)


def test_a_prediction_does_not_hide_a_sign_of_bias():
    rolls = tally(dict.fromkeys(range(1, 12), 3) | dict.fromkeys(range(12, 20), 2) | {20: 11}, "d20")
    abstract = section(report(rolls, None, ["20 is the most likely"]), "Abstract")
    assert "Is 20 the most likely face?" in abstract and "That is a sign of bias." in abstract


def test_several_runs_are_named_with_their_virtual_rolls():
    runs = tuple(RollSession("run", thrown("2d6", n), origin) for n, origin in [(30, "manual"), (70, "virtual")])
    methods = section(report(thrown("2d6", 100), session={"runs": runs}), "Materials")
    assert "two runs, of 30 and 70 rolls. Rollbook's virtual dice gave 70 of the rolls." in methods


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("one-roll", "The one roll gave a sum of 8."),
        ("one-roll", "1 roll is too few to catch even a large one"),
        ("ten-rolls", "Theory: false. With fair dice, a sum of 6 has a probability of 5/36 (13.9%), but 7 has 6/36"),
        ("ties", "The most frequent sums were 6 and 8, each seen twice"),
        ("ties", "Theory says no, but the rolls alone cannot rule it out."),
        ("sevens", "All 50 rolls gave a sum of 7."),
        ("sevens", "Theory says yes, but the rolls point against that."),
        ("sevens", "Theory and the rolls disagree. Fresh rolls would show whether that was luck."),
        ("sevens", "Theory says no, but the rolls suggest yes."),
        ("perfect", "The counts match theory exactly"),
        ("even-d6", "Every face came up equally often: 5 times."),
        ("d20", "a tie with 19 others"),
        ("loaded-d6", "The face 6 came up too often: 160 against 100 expected, or 26.7% against 16.7%"),
        ("100d6", "There are 501 possible sums"),
        ("chicago-tally", "gives −$23.06 a game"),
        ("own-game-tally", "give a loss of 49. Theory expects a loss of 11.11"),
    ],
)
def test_sentences_follow_the_data(case, words):
    assert words in prose_of(report(*AWKWARD[case]()))


def test_a_total_that_never_came_up_keeps_its_row():
    document = report(tally(LAB_COUNTS | {11: 0}))
    assert cells_of(figure(document, "Figure 3"))[9][:3] == ["11", "2/36", "0/98"]


def test_a_craps_replay_keeps_the_unfinished_game_apart():
    document = report(listed([7, 2, 4, 9, 4, 6, 7, 8, 5]), CRAPS, level="advanced")
    replay = section(document, "Replay")
    assert "4 finished games: 2 won and 2 lost" in replay
    assert "unfinished, with a point of 8" in replay
    assert "5 real first rolls: 1 win, 1 craps and 3 points" in replay
    assert cells_of(figure(document, "made or missed"))[2][:4] == ["6", "1", "0", "1"]


def test_a_chicago_replay_gives_each_score_card():
    document = report(listed([2, 7, 7, 7, 7, 7, 7, 7, 7, 7, 12, 5]), CHICAGO)
    assert "make 1 game, with 1 roll left over. The player ended with a loss of $3." in section(document, "Results")
    assert cells_of(figure(document, "as the rolls played it"))[0][2:] == ["2, 7 and 12", "21", "−$3.00"]


def test_a_teachers_game_is_written_up_from_its_groups():
    text = prose_of(report(listed([7, 2, 5, 5]), LUCKY_SEVEN))
    assert "4 × 6/36 + 0 × 2/36 + (−1) × 28/36 = −1/9" in text
    assert "the rolls give a gain of 2" in text


def test_a_new_game_needs_nothing_in_the_report_package():
    @dataclass(frozen=True, kw_only=True)
    class TwoTries(Game):
        def step(self, state, total):
            if total == 7:
                return Step(None, Fraction(2))
            return Step("again") if state == self.start else Step(None, Fraction(-1))

    game = TwoTries(name="tries", title="Two tries", dice=TWO_DICE, description="Roll a 7 in two tries.")
    text = prose_of(report(listed([7, 3, 4, 5]), game))
    assert "Roll a 7 in two tries." in text
    assert "ahead with a chance of 11/36" in text
    assert "2 finished games: 1 won and 1 lost" in text


@pytest.mark.parametrize(
    ("session", "said", "unsaid"),
    [
        ({"source": "lab.xlsx"}, "in the file lab.xlsx", "virtual"),
        ({}, "recorded, in order, in a table", "seed"),
        ({"origin": "virtual", "seed": 1234567}, "with the seed 1234567.", "does not say"),
        ({"origin": "manual", "rolled_with": "an online roller"}, "made with an online roller.", "does not say"),
        ({"skipped": 2}, "Left out: 2 rows", "Corrections"),
        ({"corrections": 1}, "1 roll was changed", "Left out"),
        ({"planned_rolls": 50}, "rolled 3 times. The plan was for 50 rolls.", "Left out"),
        ({"warnings": ("Rows 3 to 5 are hidden.",)}, "Caution: Rows 3 to 5 are hidden.", "Left out"),
    ],
)
def test_the_methods_are_true_to_the_session(session, said, unsaid):
    methods = section(report(listed([7, 8, 9]), session=session), "Materials")
    assert said in methods
    assert unsaid not in methods


def test_a_spreadsheets_date_is_that_of_its_import():
    session = {"student": "Ann", "classroom": "8B", "recorded_at": datetime(2030, 3, 4, 11, tzinfo=UTC)}
    assert re.fullmatch(
        r"Ann 8B Rolls imported [345] March 2030", " ".join(report(listed([7]), session=session).byline)
    )


@pytest.mark.parametrize(
    ("claims", "predictions", "words"),
    [((), ("7=1/6",), "was stored before the first roll"), (("7=1/6",), (), "exploratory")],
)
def test_the_report_says_when_the_hypothesis_was_chosen(claims, predictions, words):
    assert words in section(report(listed([7]), None, claims, {"predictions": predictions}), "Hypothesis")


def test_rolls_in_no_known_order_get_no_running_picture_or_replay():
    document = report(Rolls.from_faces(TWO_DICE, [(1, 2), (3, 4), (1, 2)], ordered=False), CRAPS)
    assert "roll by roll" not in prose_of(document)
    assert "Played in order" not in prose_of(document)


@pytest.mark.parametrize(("n", "kind"), [(10_000, DataTable), (10_001, Table)])
def test_past_ten_thousand_rolls_the_appendix_is_the_tally(n, kind):
    assert isinstance(report(thrown("d2", n)).blocks[-1], kind)


def test_the_class_stands_beside_the_student_only_with_the_same_dice():
    document = report(listed([7, 7, 8, 2]), class_rolls=tally(LAB_COUNTS), level="advanced")
    assert "made up 9% of those and 50% of these, against 16.7%" in section(document, "Beside")
    own, pool, _ = figure(document, "whole class").series
    assert (own.values[6], pool.values[6]) == (0.25, 0.13)
    assert "class" not in prose_of(report(listed([7]), class_rolls=tally({7: 5}, "3d6")))


def test_an_unknown_level_is_refused():
    with pytest.raises(UsageError, match="basic, standard, advanced"):
        ReportOptions("expert")


def test_a_report_is_built_without_pandas_or_matplotlib():
    script = (
        "import sys; from tests.report.cases import *; report(listed([7, 8]), CRAPS);"
        "print(sorted({'pandas', 'matplotlib', 'scipy.stats'} & set(sys.modules)))"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert run.stdout.strip() == "[]", run.stderr


def test_unusual_virtual_dice_are_put_down_to_luck_and_physical_ones_are_not():
    rolls = listed([7] * 20)
    assert "the cause was luck" in section(report(rolls, session={"origin": "virtual", "seed": 1}), "Conclusion")
    assert "Roll the dice again" in section(report(rolls, session={"origin": "manual"}), "Conclusion")


def test_dice_that_can_be_told_apart_are_named():
    faces = [(6, second) for second in range(1, 7)] * 5 + [(1, 2), (2, 1)]
    analysis = analyze_session(RollSession("lab", Rolls.from_faces(TWO_DICE, faces), "manual"), distinct_dice=True)
    assert "The face 6 of die 1 came up too often: 30 against 5.3" in prose_of(lab_report(analysis, ReportOptions()))
