import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from rollbook.analysis.session import analyze_session
from rollbook.analysis.study import analyze_sessions
from rollbook.book.studying import Study
from rollbook.classes.sources import Gathered
from rollbook.dice import Dice
from rollbook.errors import RollbookError, UsageError
from rollbook.labs.catalog import load_lab
from rollbook.labs.hypotheses import parse_claim
from tests.analysis.helpers import LAB_COUNTS, close, listed, tally, with_faces

CRAPS, TWO_DICE = load_lab("craps"), Dice.parse("2d6")


def verdict(claim, counts=LAB_COUNTS, dice="2d6", game=CRAPS):
    return analyze_session(tally(dice, counts), game, [claim]).hypotheses[0]


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        (" Fair ", "fair"),
        ("Most likely: Point", "most-likely:point"),
        ("most-likely:07", "most-likely:7"),
        ("win = 8/36", "win=2/9"),
        ("7=0.25", "7=1/4"),
        ("7=12,5 %", "7=1/8"),
    ],
)
def test_ways_to_write_a_claim(typed, canonical):
    assert str(parse_claim(typed, TWO_DICE, CRAPS)) == canonical


@pytest.mark.parametrize(
    "typed", ["", "fare", "most-likely:13", "most-likely:pont", "most-likely:", "7=2", "7=1/0", "7=0", "7=1e-999999999"]
)
def test_a_bad_claim_lists_the_valid_ones(typed):
    with pytest.raises(UsageError, match=r"fair, most-likely:X and X=2/9.*2 to 12.*win, lose, point"):
        parse_claim(typed, TWO_DICE, CRAPS)


def test_a_group_needs_its_game():
    with pytest.raises(UsageError, match="--lab craps"):
        parse_claim("most-likely:point", TWO_DICE)


@given(st.text() | st.from_regex(r"(most-likely:)?(win|-?\d{1,2})(=[\d.]{1,25}(/\d{1,25})?%?)?", fullmatch=True))
def test_any_text_is_refused_or_reads_back(text):
    with contextlib.suppress(UsageError):
        stored = str(parse_claim(text, TWO_DICE, CRAPS))
        try:
            assert str(parse_claim(stored, TWO_DICE, CRAPS)) == stored
        except UsageError:
            pytest.fail(f"{stored} does not read back")


@pytest.mark.parametrize(
    ("claim", "theory", "data"),
    [
        ("most-likely:point", "true", "support"),
        ("most-likely:win", "false", "against"),
        ("most-likely:7", "true", "cannot-tell"),
        ("most-likely:9", "false", "cannot-tell"),
        ("most-likely:2", "false", "against"),
        ("win=2/9", "true", "unusual"),
        ("point=3/4", "false", "consistent"),
        ("8=3/36", "false", "consistent"),
        ("fair", "not-a-theory-question", "consistent"),
    ],
)
def test_verdicts_on_the_labs_rolls(claim, theory, data):
    found = verdict(claim)
    assert (found.theory, found.data, found.true_but_unusual) == (theory, data, claim == "win=2/9")


def test_a_value_is_tested_against_the_claim_and_not_theory():
    assert verdict("point=1/2").p_value == close(2 * stats.binom.sf(74, 100, 0.5))


def test_a_tie_makes_most_likely_false():
    found = verdict("most-likely:10", {10: 30}, "3d6", None)
    assert (found.theory, found.data, [row.name for row in found.tied_with]) == ("false", "support", ["11"])


@pytest.mark.parametrize(
    ("counts", "data"),
    [({1: 5}, "cannot-tell"), ({1: 6}, "support"), ({2: 7}, "cannot-tell"), ({2: 8}, "against")],
)
def test_the_thresholds_of_a_ranking(counts, data):
    # Support needs 2⁻ᵃ ≤ 0.025; against needs 2⁻ᵇ ≤ 0.025/5.
    found = verdict("most-likely:1", counts, "d6", None)
    assert (found.data, found.p_value > 0.05) == (data, data == "cannot-tell")


def statuses(game=CRAPS, claims=(), **facts):
    analysis = analyze_session(tally("2d6", LAB_COUNTS, **facts), game, claims)
    return [(str(each.claim), each.status) for each in analysis.hypotheses]


def test_when_a_hypothesis_was_chosen():
    assert statuses() == [("most-likely:point", "default")]
    assert statuses(None) == statuses(load_lab("chicago")) == [("fair", "default")]
    assert statuses(predictions=("7=1/6",)) == [("7=1/6", "predicted")]
    asked = statuses(claims=["7=6/36", "most-likely:9", "7=1/6"], predictions=("7=1/6",))
    assert asked == [("7=1/6", "predicted"), ("most-likely:9", "exploratory")]


def test_a_prediction_about_another_game_is_set_aside_with_a_warning():
    session = tally("2d6", LAB_COUNTS, predictions=("most-likely:win",), game="craps")
    assert analyze_session(session).hypotheses[0].status == "predicted"
    other = analyze_session(session, load_lab("chicago"))
    assert (other.hypotheses[0].status, "most-likely:win" in other.warnings[0]) == ("default", True)


def test_a_group_can_be_called_by_its_label():
    assert str(parse_claim("most-likely:Craps", TWO_DICE, CRAPS)) == "most-likely:lose"


@pytest.mark.parametrize(("game", "text"), [(None, "zzz"), ("craps", "most-likely:13")])
def test_a_mistyped_claim_is_refused_before_any_rolls_are_read(game, text):
    with pytest.raises(UsageError, match="The valid hypotheses are fair"):
        Study.of(game, (text,), 1, None, None, False)


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("The dice are fair.", "fair"),
        ("I think that this die is fair", "fair"),
        ("7 > 6", "7>6"),
        ("6<7", "7>6"),
        ("A point is more likely than a win", "point>win"),
        ("7 is the most likely", "most-likely:7"),
        ("Doubles = 1/6", "doubles=1/6"),
        ("P(double) = 1 in 6", "doubles=1/6"),
        ("evens=50%", "even=1/2"),
        ("doubles>7", "doubles>7"),
    ],
)
def test_everyday_claims(typed, canonical):
    assert str(parse_claim(typed, TWO_DICE, CRAPS)) == canonical


@pytest.mark.parametrize(
    ("typed", "dice", "why"),
    [
        ("the dice are not fair", "2d6", "not a hypothesis"),
        ("7 is not the most likely", "2d6", "not a hypothesis"),
        ("7>=6", "2d6", "not a hypothesis"),
        ("7>6>5", "2d6", "not a hypothesis"),
        ("7>7", "2d6", "one roll can give both"),
        ("even>6", "2d6", "one roll can give both"),
        ("doubles=1/6", "3d6", "need two dice"),
        ("odd=1/2", "d:2,4,6", "chance plays no part"),
    ],
)
def test_a_claim_that_would_be_misread_is_refused(typed, dice, why):
    with pytest.raises(UsageError, match=why):
        parse_claim(typed, Dice.parse(dice))


def test_one_outcome_against_another_ignores_the_rest():
    found = verdict("7>6", {6: 5, 7: 16, 8: 60})
    assert (found.theory, found.data) == ("true", "support")
    assert found.p_value == close(stats.binomtest(16, 21).pvalue)
    assert [verdict(claim, {6: 5, 7: 16}).theory for claim in ("6>7", "6>8", "6>5")] == ["false", "false", "true"]
    assert verdict("6>7", {6: 5, 7: 16}).data == "against"


def test_even_and_doubles_are_counted():
    even = verdict("even=1/2")
    assert (even.theory, even.row.count) == ("true", 1 + 13 + 14 + 13 + 8 + 5)
    analysis = analyze_session(with_faces("d4+d6", [[1, 1], [1, 3], [4, 4], [2, 6]]), None, ["doubles=1/6"])
    (doubles,) = analysis.hypotheses
    assert (doubles.theory, doubles.row.count, doubles.row.ways) == ("true", 2, 4)


def test_doubles_are_never_guessed_from_sums():
    sums, faces = tally("2d6", LAB_COUNTS), with_faces("2d6", [[1, 1]])
    with pytest.raises(RollbookError, match="both faces"):
        analyze_sessions([sums], None, ["doubles=1/6"])
    study = analyze_sessions([sums, faces], None, ["doubles=1/6"])
    assert [str(each.hypotheses[0].claim) for each in study.sessions] == ["fair", "doubles=1/6"]
    assert 'doubles=1/6 was not tested for "tally"' in study.warnings[0]


def test_players_apply_to_a_session_stored_as_chicago():
    study = Study.of(None, (), 2, None, None, False)
    assert study.analyze(Gathered((listed("2d6", [7] * 44, game="chicago"),))).sessions[0].replay.games == 2
    for game in (None, "craps"):
        with pytest.raises(UsageError, match="for Chicago"):
            study.analyze(Gathered((listed("2d6", [7], game=game),)))
