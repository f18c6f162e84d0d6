"""A sentence claims no more than the rolls show, and agrees with the sentences round it."""

import re
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from rollbook.analysis.theory import theory_of
from rollbook.dice import Dice
from rollbook.labs.catalog import load_lab
from rollbook.labs.games.game import Game, Step
from rollbook.notices import Notice
from rollbook.report.theory import theory_report
from rollbook.rolls import Rolls
from tests.analysis.helpers import REFERENCE
from tests.report.cases import CRAPS, LAB_COUNTS, TWO_DICE, figure, listed, prose_of, report, section, tally, thrown

LOADED_D20 = tally(dict.fromkeys(range(1, 20), 28) | {20: 68}, "d20")


def test_all_sevens_name_the_seven_though_the_faces_are_even():
    text = prose_of(report(Rolls.from_faces(TWO_DICE, [(face, 7 - face) for face in range(1, 7)] * 5)))
    assert "A sum of 7 came up too often: 30 against 5 expected" in text
    assert "Each face of the d6 came up 10 times" in text
    assert "The mean sum was 7, just as in theory." in text


def test_rolls_that_fit_a_false_claim_and_not_fair_dice_are_not_called_too_few():
    assert "Theory and the rolls disagree" in prose_of(report(LOADED_D20, None, ["20=1/10"]))


def with_face_counts(counts):
    """Two dice with these faces between them, shuffled so that the sums look ordinary."""
    faces = [face for face, count in enumerate(counts, 1) for _ in range(count)]
    return Rolls.from_faces(TWO_DICE, np.random.default_rng(1).permutation(faces).reshape(-1, 2))


def test_checks_that_disagree_are_reconciled():
    borderline, uneven = [48, 32, 53, 35, 30, 32], [55, 25, 55, 25, 45, 25]
    assert 0.025 < stats.chisquare(borderline).pvalue < 0.05
    document = report(with_face_counts(borderline))
    assert "no sign of bias" in section(document, "The verdict")
    text = prose_of(report(with_face_counts(uneven), level="advanced"))
    assert "is one of two tests of fairness" in text and "So luck can explain" not in text


def test_the_bias_ruled_out_for_pooled_faces_is_not_claimed_of_each_die():
    assert "no face's chance, averaged over the dice, is more than" in prose_of(report(thrown("10d6", 30)))
    assert "averaged" not in prose_of(report(thrown("d6", 100)))


def test_the_basic_level_keeps_to_plain_words():
    for document in (report(tally(LAB_COUNTS), CRAPS, level="basic"), report(LOADED_D20, level="basic")):
        assert not re.search("exploratory|percentage points|unusual under", prose_of(document))


def test_no_group_is_singled_out_when_none_stands_out():
    assert "furthest" not in section(report(listed([7, 4, 5, 6, 2, 8, 9]), CRAPS), "Analysis")


def test_weldons_report_gives_his_share_of_fives_and_sixes():
    counts = dict(enumerate(REFERENCE["weldon"]["counts_of_fives_or_sixes_0_to_12"]))
    said = "Of all 315,672 dice thrown, 33.77% showed 5 or more, against 33.33% in theory."
    assert said in section(report(tally(counts, "12d6ge5")), "Results")


@pytest.mark.parametrize(("n", "words"), [(3, "only two counts could be tested"), (100, "were counted as one")])
def test_the_methods_say_when_totals_were_joined(n, words):
    assert words in section(report(thrown("10d6", n)), "Materials")


def test_rows_left_out_are_mentioned_once():
    session = {"skipped": 1, "warnings": (Notice("bad-rolls", ("C4",), rolls="1 bad roll"),)}
    assert section(report(listed([7]), session=session), "Materials").count("Left out") == 1


def test_chicago_names_its_winners_and_never_rounds_a_stake():
    game = load_lab("chicago", players=2, per_point="1/3")
    text = prose_of(report(listed([7, 2] + [7] * 20 + [7] * 22), game))
    assert "Player 2 won 1 game outright. One game was tied." in text
    assert "wins $1/3 for each point" in text


def test_a_game_that_pays_along_the_way_is_not_said_to_end_ahead():
    class ThreeRolls(Game):
        def step(self, state, total):
            return Step(state + 1 if state < 3 else None, Fraction(5 if total == 6 else -1))

    game = ThreeRolls(name="three", title="Three rolls", dice=Dice.parse("d6"), start=1)
    assert "ahead" not in prose_of(theory_report(theory_of(game)))
    assert "counts as won if its last roll paid" in prose_of(report(listed([6, 6, 1], "d6"), game))


def test_a_rare_outcomes_running_share_starts_where_its_band_can_be_seen():
    chart = figure(report(listed([20] + [1, 2, 3] * 33, "d20"), None, ["20=1/20"]), "roll by roll from roll 10")
    assert (chart.x[0], chart.series[2].values[0], chart.y_range) == (10, 0.1, None)


@pytest.mark.parametrize(("n", "words"), [(20, "even a large one"), (100, "a fairly large one"), (1000, "a small one")])
def test_no_sign_of_bias_says_what_could_be_missed(n, words):
    assert words in section(report(tally(dict.fromkeys(range(1, 21), n // 20), "d20"), level="basic"), "Abstract")
