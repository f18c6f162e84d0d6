from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from rollbook.analysis.replay.craps import CrapsGame
from rollbook.analysis.session import analyze_session
from rollbook.analysis.study import analyze_sessions
from rollbook.labs.catalog import load_lab
from rollbook.labs.games.solver import still_going
from tests.analysis.helpers import LAB_COUNTS, REFERENCE, close, fair_totals, listed, tally

CRAPS = load_lab("craps")
FIELD = load_lab(Path(__file__).parents[2] / "data" / "games" / "field-bet.toml")
ALL_HITS = list(range(2, 13))


def replay(totals, game=CRAPS):
    return analyze_session(listed("2d6", totals), game).replay


def test_craps_by_hand():
    played = replay([7, 12, 4, 11, 2, 4, 8, 6, 7, 11, 9, 5])
    assert (played.won, played.lost, played.unfinished, played.unfinished_point, played.leftover) == (3, 2, 1, 9, 2)
    assert played.first_games[2:4] == (CrapsGame((4, 11, 2, 4), True), CrapsGame((8, 6, 7), False))
    assert [row.count for row in played.come_outs] == [2, 1, 3]
    assert [(each.point, each.made, each.missed) for each in played.points if each.made + each.missed] == [
        (4, 1, 0),
        (8, 0, 1),
    ]
    assert [row.count for row in played.lengths[:4]] == [3, 0, 1, 1]
    assert (played.lengths[0].probability, played.lengths[1].probability) == (Fraction(1, 3), Fraction(244, 1296))
    assert (played.mean_length, played.longest, played.wins.probability) == (2, 4, Fraction(244, 495))
    assert (played.winnings.net, played.winnings.expected) == (1, Fraction(-35, 495))


def test_an_unfinished_game_is_never_a_loss():
    played = replay([4])
    assert (played.won, played.lost, played.unfinished, played.wins, played.mean_length) == (0, 0, 1, None, None)


def test_no_order_no_replay():
    for session in [tally("2d6", LAB_COUNTS), listed("2d6", [7, 7], ordered=False)]:
        assert analyze_session(session, CRAPS).to_dict()["game"]["replay"] is None


def test_replays_of_100_rolls_match_the_reference():
    reference = REFERENCE["craps_replay_100_rolls"]
    played = [replay(fair_totals(100, seed)) for seed in range(400)]
    for name, key in [("games", "expected_finished_games"), ("unfinished", "p_last_game_unfinished")]:
        seen = [getattr(each, name) for each in played]
        assert np.mean(seen) == pytest.approx(reference[key], abs=4 * stats.sem(seen))
    # In the long run, a game is under way in the share of rolls that are not a game's last.
    mean_length = sum(still_going(CRAPS, CRAPS.start, rolls) for rolls in range(70))
    assert 1 - 1 / mean_length == pytest.approx(reference["p_last_game_unfinished"], rel=1e-6)


def test_chicago_goes_round_by_round():
    first_game = np.column_stack([ALL_HITS, [7] * 11]).ravel().tolist()
    played = replay(first_game + [2] * 22 + [5] * 3, load_lab("chicago", players=2))
    assert (played.scores, played.leftover, played.games) == ((77, 7, 2, 2), 3, 2)
    assert (played.wins_by_player, played.ties) == ((1, 0), 1)
    assert [row.count for row in played.rounds] == [3, 1, 1, 1, 1, 2, 1, 1, 1, 1, 1]
    assert [(card.game, card.player, card.net) for card in played.first_cards[:2]] == [(1, 1, 77), (1, 2, -23)]
    assert {row.label: row.count for row in played.score_bands if row.count} == {
        "2 to 5": 2,
        "6 to 10": 1,
        "21 or more": 1,
    }
    assert sum(row.probability for row in played.score_bands) == 1
    assert (played.winnings.net, played.winnings.expected) == (88 - 3 * 30, -92)


def test_too_few_rolls_for_chicago():
    shown = analyze_session(listed("2d6", [7] * 10), load_lab("chicago")).to_dict()["game"]["replay"]
    assert (shown["scores"], shown["leftover"]) == ([], 10)


def test_a_game_of_one_roll():
    played = replay([2, 7, 9, 8, 8], FIELD)
    assert (played.won, played.lost, played.winnings.net, played.winnings.expected) == (2, 3, 0, Fraction(-5, 18))
    assert analyze_session(tally("2d6", LAB_COUNTS), FIELD).winnings.net == 2 * 6 + 48 - 46


def test_across_students_each_counts_once_and_no_game_spans_two():
    runs = [[7, 7, 7, 2, 4], [4, 7], [7, 2], [5]]
    sessions = [listed("2d6", run) for run in runs] + [tally("2d6", LAB_COUNTS)]
    across = analyze_sessions(sessions, CRAPS).class_replay
    assert (across.rates, across.students, across.without_order) == ((0.75, 0, 0.5), 3, 1)
    many = analyze_sessions([listed("2d6", fair_totals(100, seed)) for seed in range(8)], CRAPS).class_replay
    assert many.interval == close(tuple(stats.ttest_1samp(many.rates, 0).confidence_interval()))
