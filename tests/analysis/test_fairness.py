from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from rollbook.analysis.evidence import e_value, evidence, highest_e_value
from rollbook.analysis.independence import dependences
from rollbook.analysis.methods.loaded import fit_or_face_p_value
from rollbook.analysis.methods.mean import mean_p_value
from rollbook.analysis.session import analyze_session
from rollbook.dice import Dice
from tests.analysis.helpers import (
    LAB_COUNTS,
    REFERENCE,
    all_tallies,
    close,
    fair_faces,
    fair_totals,
    listed,
    tally,
    with_faces,
)


def kinds(session, **options):
    return [check.kind for check in analyze_session(session, **options).fairness.checks]


def test_the_family_follows_what_is_known():
    assert kinds(listed("d6", [1, 2, 3])) == kinds(tally("2d6", LAB_COUNTS)) == ["totals"]
    assert kinds(tally("10d6", {35: 20})) == ["totals", "mean"]
    assert kinds(with_faces("2d6", fair_faces(20))) == ["totals", "faces"]
    assert kinds(with_faces("d6+d8", fair_faces(20))) == ["totals", "faces", "faces"]
    distinct = kinds(with_faces("2d6", fair_faces(20)), distinct_dice=True)
    assert distinct == ["totals", "faces", "die", "die", "independence"]


def test_the_family_is_adjusted():
    fairness = analyze_session(with_faces("2d6", fair_faces(100, seed=3))).fairness
    assert fairness.p_value == close(2 * min(check.p_value for check in fairness.checks))


def test_a_loaded_face_is_named():
    fairness = analyze_session(tally("d6", [90, 95, 85, 92, 88, 150])).fairness
    assert (fairness.unusual, fairness.basis, [off.row.name for off in fairness.off]) == (True, "faces", ["6"])


def test_no_face_is_named_unless_the_verdict_is_unusual():
    analysis = analyze_session(tally("d6", [28, 15, 15, 14, 14, 14]))
    assert analysis.row(1).p_holm < 0.05
    assert (analysis.fairness.unusual, analysis.fairness.off) == (False, ())


def test_a_face_that_decides_the_verdict_is_named():
    assert [off.row.name for off in analyze_session(tally("d20", [13] + [5] * 11 + [4] * 8)).fairness.off] == ["1"]


def test_the_bias_ruled_out():
    counts = [14, 17, 20, 15, 16, 18]
    ends = [end for count in counts for end in stats.binomtest(count, 100).proportion_ci(1 - 0.05 / 6)]
    assert analyze_session(tally("d6", counts)).fairness.bias_ruled_out == close(max(abs(end - 1 / 6) for end in ends))


@pytest.mark.parametrize(
    ("sides", "case", "chance"), [(6, "d6_one_face_0.2", "1/5"), (20, "d20_one_face_0.075", "3/40")]
)
def test_rolls_needed(sides, case, chance):
    reference = REFERENCE["power"][case]
    detection = analyze_session(tally(f"d{sides}", {1: 100})).fairness.detection
    simulated = reference["n_by_simulation"]
    assert detection.biased_chance == Fraction(chance)
    assert detection.rolls == pytest.approx(simulated["value"], abs=simulated["tolerance"])
    assert detection.more_rolls == detection.rolls - 100
    assert detection.power == pytest.approx(reference["simulated_power_at_100"]["value"], abs=0.005)
    later = analyze_session(tally(f"d{sides}", {1: reference["n"]})).fairness.detection
    assert later.power == pytest.approx(reference["simulated_power_at_n"]["value"], abs=0.004)


def test_the_mean_test_exactly_and_for_many_rolls():
    coins = Dice.parse("30d6ge4").distribution
    assert mean_p_value(coins, {15: 6, 19: 4}) == (close(2 * stats.binom.sf(165, 300, 0.5)), False)
    expected = 2 * stats.binom.cdf(1_498_000, 3_000_000, 0.5)
    assert mean_p_value(coins, {15: 98_000, 14: 2_000})[0] == pytest.approx(expected, rel=1e-4)


def test_the_permutation_test_agrees_with_listing_every_order():
    first, second = np.array([1, 1, 1, 2, 2, 3, 3]), np.array([1, 1, 2, 2, 2, 3, 3])
    orders = np.array(sorted(set(permutations(second))))
    tables = [stats.contingency.crosstab(first, order).count for order in orders]
    statistics = np.array([stats.chi2_contingency(table).statistic for table in tables])
    (found,) = dependences(np.column_stack([first, second]))
    assert found.chi_square == close(statistics[0])
    assert found.p_value == pytest.approx((statistics >= statistics[0] - 1e-9).mean(), abs=0.01)


def test_dice_that_follow_each_other_are_caught_only_when_told_apart():
    first = np.tile(np.arange(1, 7), 4)
    session = with_faces("2d6", np.column_stack([first, np.array([0, 2, 5, 6, 1, 4, 3])[first]]))
    assert analyze_session(session, distinct_dice=True).fairness.checks[-1].p_holm < 0.001
    assert "independence" not in kinds(session)


def test_faces_written_in_order_of_size_are_not_held_against_the_dice():
    analysis = analyze_session(with_faces("2d6", np.sort(fair_faces(100))), distinct_dice=True)
    assert (analysis.pairs.looks_sorted, analysis.fairness.unusual) == (True, False)
    assert "order of size" in analysis.warnings[0]


def test_faces_and_pairs():
    analysis = analyze_session(with_faces("d4+d6", [[1, 6], [1, 6], [4, 2]]))
    assert [(table.die, [row.count for row in table.rows]) for table in analysis.faces] == [
        ("d4", [2, 0, 0, 1]),
        ("d6", [0, 1, 0, 0, 0, 2]),
    ]
    assert (analysis.pairs.counts[0][5], analysis.pairs.counts[3][1], analysis.pairs.expected[0][0]) == (2, 1, 3 / 24)
    assert analysis.face_table.loc[("d6", 6), "count"] == 2


def test_the_running_share_and_its_band():
    totals = fair_totals(50_000)
    running = analyze_session(listed("2d6", totals)).running
    assert (running.outcome.name, running.rolls[0], running.rolls[-1]) == ("7", 1, 50_000)
    assert len(running.rolls) <= 120
    n = running.rolls[60]
    assert running.proportions[60] == (totals[:n] == 7).mean()
    assert (running.low[60] * n, running.high[60] * n) == close(stats.binom.interval(0.95, n, 1 / 6))
    assert analyze_session(listed("2d6", totals[:9], ordered=False)).running is None


def test_the_e_value():
    assert e_value(tally("2d6", LAB_COUNTS).rolls) == close(REFERENCE["observed_100_sums"]["e_value"]["mean"])
    assert e_value(tally("2d6", {}).rolls) == 1
    assert 1e299 < e_value(tally("2d6", {2: 10**9}).rolls) < float("inf")


def test_a_signal_stays_once_raised():
    totals = [6] * 6 + [1, 2, 3, 4, 5] * 6
    rolls = listed("d6", totals).rolls
    assert highest_e_value(rolls) == close(max(e_value(listed("d6", totals[:n]).rolls) for n in range(1, 37)))
    assert (e_value(rolls) < 1, evidence(rolls).signal) == (True, True)
    assert "Earlier" in evidence(rolls).sentence
    assert (evidence(rolls, monitors=30).threshold, evidence(rolls, monitors=30).signal) == (600, False)


def test_a_total_is_named_when_no_face_is_off():
    sevens = [[face, 7 - face] for face in range(1, 7)] * 5
    assert [(off.die, off.row.name) for off in analyze_session(with_faces("2d6", sevens)).fairness.off] == [(None, "7")]


def test_rolls_needed_for_many_dice_suit_the_face_that_is_hardest_to_catch():
    # A middle face hardly moves the mean, so the other tests of the family give no help.
    n = analyze_session(with_faces("10d6", fair_faces(50, 10))).fairness.detection.rolls
    tallies = np.random.default_rng(1).multinomial(10 * n, [0.16, 0.16, 0.2, 0.16, 0.16, 0.16], 20_000)
    assert (stats.chisquare(tallies, axis=1).pvalue <= 0.05 / 3).mean() == pytest.approx(0.8, abs=0.015)


def test_one_loaded_face_is_caught_where_chi_square_misses_it():
    analysis = analyze_session(tally("d20", [3] * 11 + [2] * 8 + [11]))
    assert not analysis.fit.unusual
    any_face = 20 * stats.binom.sf(10, 60, 1 / 20)  # about 1 in 290; the second test can at most double it
    assert any_face < analysis.fairness.p_value < 2 * any_face
    assert [off.row.name for off in analysis.fairness.off] == ["20"]


def test_the_test_of_one_loaded_face_keeps_its_error_rate_for_unequal_faces():
    weights = [2, 1, 1, 3, 1, 1, 1]
    tallies = np.array(all_tallies(6, 7))
    chances = stats.multinomial.pmf(tallies, 6, np.array(weights) / 10)
    p_values = np.array([fit_or_face_p_value(weights, counts)[0] for counts in tallies.tolist()])
    for level in (0.01, 0.05, 0.2):
        assert level / 2 < chances[p_values <= level].sum() <= level * 1.03


def test_a_gross_load_is_not_held_to_the_simulations_reach():
    fairness = analyze_session(tally("d20", {20: 400})).fairness
    assert (0 < fairness.p_value < 1e-100, fairness.p_is_bound) == (True, True)
