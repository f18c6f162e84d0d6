import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from rollbook.analysis.fit import fair_total_variation, fit_cells
from rollbook.analysis.methods import binomial, exact
from rollbook.analysis.methods.chance import chi_square_null, simulated_chi_square
from rollbook.analysis.session import analyze_session
from rollbook.dice import Dice
from rollbook.labs.catalog import load_lab
from tests.analysis.helpers import LAB_COUNTS, REFERENCE, all_tallies, close, tally

SUMS, GROUPS = REFERENCE["observed_100_sums"], REFERENCE["observed_come_out_groups"]
TWO_DICE = (1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6)


@pytest.fixture(scope="module")
def lab():
    return analyze_session(tally("2d6", LAB_COUNTS), load_lab("craps"))


@pytest.mark.parametrize(("part", "reference"), [("fit", SUMS), ("group_fit", GROUPS)])
def test_the_labs_fit(lab, part, reference):
    fit = getattr(lab, part)
    assert (fit.method, fit.df, fit.p_is_bound) == ("exact", reference["pearson"]["df"], False)
    assert fit.chi_square == close(reference["pearson"]["statistic"])
    assert fit.p_textbook == close(reference["pearson"]["p"])
    assert fit.p_value == close(reference["exact"]["pearson_ordering"])
    assert fit.w == close(reference["effect"]["cohens_w"])
    assert fit.total_variation == close(reference["effect"]["total_variation"])


def test_the_labs_other_figures(lab):
    assert lab.fit.p_as_close == close(SUMS["exact"]["pearson_lower_tail"])
    assert (round(lab.fit.w_fair, 1), round(lab.fit.total_variation_fair, 2)) == (0.3, 0.12)
    assert [(row.name, row.count) for row in lab.most_frequent] == [("9", 17)]
    assert [row.name for row in lab.likeliest] == ["7"]
    assert [value for row in lab.groups for value in row.values] == [7, 11, 2, 3, 12, 4, 5, 6, 8, 9, 10]
    assert [(row.ways, row.denominator) for row in (lab.row(8), lab.groups[2])] == [(5, 36), (24, 36)]
    assert round(lab.groups[0].expected, 1) == 22.2
    assert sum(row.residual**2 for row in lab.totals) == close(15.71)
    assert (lab.furthest.name, lab.furthest.difference) == ("7", close(9 - 100 / 6))


def assert_matches(row, reference):
    assert row.count == reference["count"]
    assert list(row.interval) == close(reference["clopper_pearson"])
    assert list(row.wilson) == close(reference["wilson"])
    assert row.p_value == close(reference["p_central"])


def test_the_labs_rows(lab):
    for row in lab.totals + lab.groups:
        reference = (SUMS["per_sum"] | GROUPS["per_group"])[row.name]
        assert_matches(row, reference)
        assert row.p_holm == close(reference["p_central_holm"])


def test_counts_of_none_and_all():
    analysis = analyze_session(tally("2d6", {2: 100}))
    reference = REFERENCE["small_cases"]["boundary_counts_of_100_vs_1_36"]
    assert_matches(analysis.row(2), reference["100"])
    assert_matches(analysis.row(12), reference["0"])
    assert (analysis.fit.method, analysis.fit.p_is_bound) == ("bound", True)
    assert 0 < analysis.fit.p_value < 1e-5


@pytest.mark.parametrize(("dice", "case"), [("2d6", "2d6_n20"), ("d6", "d6_n30")])
def test_small_cases(dice, case):
    reference = REFERENCE["small_cases"][case]
    assert analyze_session(tally(dice, reference["counts"])).fit.p_value == close(reference["pearson_ordering"])


def test_other_groupings():
    fit = fit_cells([3, 3, 4, 5, 6, 5, 4, 3, 3], [9, 13, 10, 14, 9, 13, 17, 8, 7])
    reference = SUMS["pearson_pooled_2_3_and_11_12"]
    assert (fit.chi_square, fit.p_textbook) == close((reference["statistic"], reference["p"]))


def test_weldons_dice_are_biased():
    reference = REFERENCE["weldon"]
    counts, weights = reference["counts_of_fives_or_sixes_0_to_12"], Dice.parse("12d6ge5").distribution.weights
    analysis = analyze_session(tally("12d6ge5", counts))
    pooled = fit_cells([*weights[:10], sum(weights[10:])], [*counts[:10], sum(counts[10:])])
    for fit, expected in [(analysis.fit, reference["unpooled"]), (pooled, reference["pooled_10_or_more"])]:
        assert (fit.chi_square, fit.df, fit.p_textbook) == close((expected["statistic"], expected["df"], expected["p"]))
    assert analysis.hypotheses[0].data == "unusual"
    assert (analysis.n, analysis.mean / 12) == (reference["n"], close(reference["pooled_with_fitted_p"]["p_hat"]))
    assert (analysis.fit.method, analysis.fit.simulation.samples) == ("monte-carlo", 99_999)
    assert analysis.fit.simulation.numpy_version == np.__version__


@given(st.lists(st.tuples(st.integers(1, 7), st.integers(0, 4)), min_size=2, max_size=4))
def test_the_exact_test_agrees_with_listing_every_tally(cells):
    weights, counts = zip(*cells, strict=True)
    counts = (counts[0] + 1, *counts[1:])
    tallies = all_tallies(sum(counts), len(counts))
    chances = stats.multinomial.pmf(tallies, sum(counts), np.array(weights) / sum(weights))
    distances = np.array([sum(Fraction(c * c, w) for c, w in zip(each, weights, strict=True)) for each in tallies])
    observed = distances[tallies.index(counts)]
    fit = fit_cells(weights, counts)
    if fit.method == "exact":
        assert fit.p_value == pytest.approx(chances[distances >= observed].sum(), abs=1e-10)
        assert fit.p_as_close == pytest.approx(chances[distances <= observed].sum(), abs=1e-10)
    else:
        assert fit.chi_square > 70


def test_simulation_agrees_with_the_reference_and_never_changes():
    reference = SUMS["monte_carlo"]
    first = simulated_chi_square(TWO_DICE, 100).at_least(15.71)
    assert first == pytest.approx(reference["p"], abs=4 * np.hypot(reference["se"], 0.00098))
    simulated_chi_square.cache_clear()
    assert simulated_chi_square(TWO_DICE, 100).at_least(15.71) == first
    groups, reference = simulated_chi_square((1, 2, 6), 100).at_least(7.46), GROUPS["monte_carlo"]
    assert groups == pytest.approx(reference["p"], abs=4 * np.hypot(reference["se"], 0.00047))


def test_simulating_few_rolls_of_many_sides():
    # Three rolls of a d100: χ² passes 98 unless all three differ.
    assert simulated_chi_square((1,) * 100, 3).at_least(98) == pytest.approx(1 - 0.99 * 0.98, abs=0.002)


def test_simulation_takes_over_past_the_work_limit():
    assert chi_square_null(TWO_DICE, 130).simulation is None
    assert chi_square_null(TWO_DICE, 135).simulation is not None


def test_a_loose_bound_gives_way_to_simulation():
    fit = analyze_session(tally("3d6", {18: 1})).fit
    assert (fit.method, fit.p_value) == ("monte-carlo", pytest.approx(2 / 216, abs=0.0013))


def test_thin_tails_are_pooled_by_n_alone():
    ways = Dice.parse("10d6").distribution
    low = next(top for top in ways.totals if 100 * ways.probability(*range(top + 1)) >= 5)
    for counts in [{35: 100}, {10: 50, 60: 50}]:
        fit = analyze_session(tally("10d6", counts)).fit
        assert (fit.tails, fit.df) == ((low, 70 - low), 70 - 2 * low)


@pytest.mark.parametrize(
    ("dice", "n"),
    [("d2", 1), ("2d6", 1), ("2d6", 10**9), ("d1000", 1), ("100d6", 1), ("100d6", 9), ("100d1000ge1000", 10**9)],
)
def test_extreme_sessions_give_finite_results_and_no_p_of_zero(dice, n):
    analysis = analyze_session(tally(dice, {Dice.parse(dice).distribution.totals[-1]: n}))
    json.dumps(analysis.to_dict(), allow_nan=False)
    assert min(analysis.fit.p_value, analysis.fit.p_textbook, analysis.fairness.p_value) > 0
    assert min(row.p_value for row in analysis.totals) > 0
    assert sum(analysis.luck.shares) + analysis.luck.beyond == pytest.approx(1)
    assert len(analysis.bins) <= 25
    assert (sum(row.count for row in analysis.bins), sum(row.probability for row in analysis.bins)) == (n, 1)


def test_the_luck_picture_follows_the_chi_square_curve(lab):
    assert lab.luck.shares == pytest.approx(np.diff(stats.chi2.cdf(lab.luck.edges, 10)), abs=0.003)


@given(st.integers(1, 300) | st.integers(1, 10**9), st.floats(1e-9, 1 - 1e-9) | st.floats(1e-4, 0.02))
def test_the_usual_range(n, chance):
    low, high = binomial.usual_range(n, chance)
    dice = stats.binom(n, chance)
    assert dice.cdf(low - 1) <= 0.025 <= dice.cdf(low) + 1e-9
    assert dice.cdf(high - 1) <= 0.975 <= dice.cdf(high) + 1e-9


@pytest.mark.parametrize("n", [1, 7, 36, 100])
def test_the_fair_total_variation(n):
    chances, counts = np.array(TWO_DICE) / 36, np.arange(n + 1)
    by_summing = sum(stats.binom.pmf(counts, n, chance) @ abs(counts / n - chance) for chance in chances) / 2
    assert fair_total_variation(n, chances) == close(by_summing)


def test_holm_never_ranks_a_larger_p_as_stronger():
    assert binomial.holm([0.04, 0.01, 0.012, 0.9]).tolist() == close([0.08, 0.04, 0.04, 0.9])


@pytest.mark.parametrize("rest", [10**9, 10**17, 10**23])
def test_an_outcome_of_vanishing_chance(rest):
    assert fit_cells([1, rest], [0, 30]).p_value == pytest.approx(1)
    assert fit_cells([1, rest], [1, 29]).p_value <= 1e-5


def test_very_wide_tables_take_fewer_samples():
    counts = np.random.default_rng(1).multinomial(5000, [1 / 250] * 250).tolist()
    fit = fit_cells([1] * 250, counts)
    assert fit.simulation.samples == 9_999
    assert fit.p_value == pytest.approx(stats.chisquare(counts).pvalue, abs=0.02)


def test_the_exact_table_of_fate_dice_agrees_with_simulation():
    weights, n = (1, 1, 4, 4, 10, 10, 16, 16, 19), 24
    values, chances = exact.chi_square_chances(weights, n, 70)
    simulated = simulated_chi_square(weights, n)
    for cut in (3, 8, 15, 40):
        assert chances[values < cut - 1e-9].sum() == pytest.approx(1 - simulated.at_least(cut), abs=0.005)
