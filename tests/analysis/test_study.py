import json
import pickle

import numpy as np
import pytest
from scipy import stats

from rollbook.analysis.session import analyze_session
from rollbook.analysis.study import analyze_sessions
from rollbook.errors import RollbookError, UsageError
from rollbook.labs.catalog import load_lab
from tests.analysis.helpers import LAB_COUNTS, close, fair_totals, listed, tally

CRAPS = load_lab("craps")
LAB = tally("2d6", LAB_COUNTS, name="street-craps")


def test_the_json_of_the_lab():
    shown = json.loads(json.dumps(analyze_sessions([LAB], CRAPS).to_dict()))
    (session,) = shown["sessions"]
    assert (shown["pooled"], shown["warnings"]) == (None, [])
    assert session.items() >= {"id": None, "name": "street-craps", "student": None, "dice": "2d6", "n": 100}.items()
    assert (session["counts"]["9"], round(session["fit"]["p_value"], 5)) == (17, 0.10722)
    assert (
        session["hypotheses"][0].items() >= {"claim": "most-likely:point", "theory": "true", "data": "support"}.items()
    )
    assert session["game"].items() >= {"groups": {"win": 11, "lose": 14, "point": 75}, "replay": None}.items()


def test_tables():
    analysis = analyze_sessions([LAB], CRAPS)
    (session,) = analysis.sessions
    assert session.table["count"].to_dict() == dict(zip(range(2, 13), LAB_COUNTS, strict=True))
    assert session.group_table.loc["win", "expected"] == close(200 / 9)
    assert session.face_table.empty
    assert analysis.table.loc["street-craps", "chi_square"] == close(15.71)


def test_results_cross_to_a_worker_process():
    analysis = analyze_sessions([LAB, listed("2d6", fair_totals(100))], CRAPS)
    shown = analysis.to_dict()
    assert pickle.loads(pickle.dumps(analysis)).to_dict() == shown


def test_the_pool_has_no_order():
    pooled = analyze_sessions([listed("2d6", [7, 8]), listed("2d6", [7])], CRAPS).pooled
    assert (pooled.rolls.counts, pooled.replay, pooled.running) == ({7: 2, 8: 1}, None, None)


def test_different_dice_are_never_pooled():
    odd = tally("d20", {7: 5}, name="odd")
    assert analyze_sessions([LAB, odd]).pooled is None
    analysis = analyze_sessions([odd, LAB, LAB])
    assert (analysis.pooled.n, len(analysis.sessions)) == (200, 3)
    assert '"odd" (1d20)' in analysis.warnings[0]


def test_the_pool_leaves_out_repeats_and_keeps_equal_tallies():
    analysis = analyze_sessions([LAB, tally("2d6", LAB_COUNTS), tally("2d6", LAB_COUNTS, not_pooled="repeat")])
    assert (analysis.pooled.n, len(analysis.sessions), "counts them once" in analysis.warnings[0]) == (200, 3, True)


def test_the_pool_is_of_the_classs_dice_even_if_most_rolled_others():
    others = [tally("d20", {7: 5}, not_pooled="other dice") for _ in range(3)]
    assert analyze_sessions([*others, LAB, tally("2d6", {7: 3})]).pooled.n == 103


@pytest.mark.parametrize(
    ("session", "message"), [(tally("2d6", {}), "no rolls"), (tally("d20", {7: 1}), "played with 2d6, but .* 1d20")]
)
def test_a_session_that_cannot_be_analysed(session, message):
    with pytest.raises(RollbookError, match=message):
        analyze_session(session, CRAPS)
    with pytest.raises(RollbookError, match=message):
        analyze_sessions([session], CRAPS)
    among_others = analyze_sessions([session, LAB], CRAPS)
    assert (len(among_others.sessions), among_others.left_out[0][0], len(among_others.warnings)) == (1, session, 1)


def test_a_mistyped_claim_is_wrong_usage_even_after_an_empty_session():
    with pytest.raises(UsageError):
        analyze_sessions([tally("2d6", {}), LAB], None, ["fare"])


def test_several_dice_are_adjusted_for_their_number():
    even, doubtful, loaded = [5] * 6, [2, 3, 4, 4, 5, 12], [1, 1, 1, 1, 1, 25]
    comparison = analyze_sessions([tally("d6", counts) for counts in [even, doubtful, loaded, even]]).comparison
    assert [row.unusual for row in comparison.rows] == [False, False, True, False]
    assert comparison.rows[1].p_holm == close(3 * comparison.rows[1].p_value)
    assert (comparison.unusual, comparison.unusual_alone, comparison.rows[2].furthest.name) == (1, 2, "6")


def test_the_spread_of_a_class():
    runs = np.array([fair_totals(100, seed) for seed in range(29)] + [[7] * 100])
    analysis = analyze_sessions([listed("2d6", run) for run in runs], CRAPS)
    spread, points = analysis.spread, np.isin(runs, [4, 5, 6, 8, 9, 10]).mean(axis=1)
    assert (spread.watched.pooled.name, spread.watched.shares, spread.watched.lowest) == ("point", close(points), 0)
    assert (spread.watched.deviation, spread.watched.deviation_fair) == close((stats.tstd(points), (2 / 900) ** 0.5))
    low, high = stats.binom.interval(0.95, 100, 2 / 3)
    assert spread.watched.outside_usual == ((points < low / 100) | (points > high / 100)).sum()
    assert (spread.expected_unusual, spread.usual_unusual) == (1.5, (0, 4))
    assert 1 <= spread.unusual <= 5
    second = spread.growth[1]
    shares = np.bincount(runs[:2].ravel(), minlength=13)[2:] / 200
    assert (second.n, second.proportion) == (200, close(points[:2].mean()))
    assert second.total_variation == close(abs(shares - (6 - abs(np.arange(2, 13) - 7)) / 36).sum() / 2)
