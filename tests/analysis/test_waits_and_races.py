import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from rollbook.analysis.session import analyze_session
from rollbook.analysis.study import analyze_sessions
from rollbook.errors import RollbookError, UsageError
from rollbook.labs.catalog import load_lab
from tests.analysis.helpers import close, listed, tally

WAIT, RACE = "until:d6=6", "race:2d6to10"
# Thirty waits have the open bin "10 or more". It holds more of these than any one wait does.
WAITS = [1] * 5 + [2] * 4 + [3] * 3 + [4, 4, 5, 5, 6, 6, 7, 8, 9] + [10, 11, 12, 12, 13, 14, 15, 20, 31]


def verdict(waits, claim):
    return analyze_session(listed(WAIT, waits), None, [claim]).hypotheses[0]


def mean_check(analysis):
    return next(check for check in analysis.fairness.checks if check.kind == "mean")


def test_waits_are_binned_for_the_fit_and_whole_for_the_rest():
    analysis = analyze_session(listed(WAIT, WAITS))
    last, shown = analysis.totals[-1], analysis.to_dict()
    assert (last.label, last.count, last.probability) == ("10 or more", 9, Fraction(5, 6) ** 9)
    assert (shown["counts"]["31"], shown["counts"]["10"], shown["mean"]) == (1, 1, close(np.mean(WAITS)))
    assert analysis.deviation == close(np.std(WAITS, ddof=1))
    assert [row.label for row in analysis.theory.rows] == [row.label for row in analysis.totals]


def test_the_open_bin_is_no_rival():
    analysis = analyze_session(listed(WAIT, WAITS))
    leaders = (*analysis.likeliest, *analysis.most_frequent, analysis.watched, *analysis.theory.likeliest)
    assert ([row.label for row in leaders], analysis.fairness.detection.outcome) == (["1"] * 4, 1)
    first = verdict(WAITS, "most-likely:1")
    assert (first.theory, first.rival.name) == ("true", "2")


def test_a_wait_inside_the_open_bin_is_a_rival_by_itself():
    found = verdict([1] * 10 + [20] * 20, "most-likely:1")
    assert (found.rival.name, found.data) == ("20", "cannot-tell")


@given(st.lists(st.integers(1, 60), min_size=1, max_size=12), st.integers(1, 60))
def test_a_claim_about_any_wait_counts_just_that_wait(waits, wait):
    found = verdict(waits, f"{wait}={Fraction(1, 6)}")
    assert (found.row.count, found.row.probability) == (waits.count(wait), Fraction(5 ** (wait - 1), 6**wait))
    assert verdict(waits, f"most-likely:{wait}").theory == ("true" if wait == 1 else "false")
    assert verdict(waits, f"{wait}>{wait + 1}").theory == "true"


def test_a_wait_too_long_to_claim():
    with pytest.raises(UsageError, match="longest wait"):
        verdict(WAITS, "most-likely:999999")
    assert verdict([999_999, 3], "most-likely:3").data == "cannot-tell"


@pytest.mark.parametrize("waits", [WAITS, [1, 2, 1, 3], [1], [*WAITS[:-1], 300]])
def test_the_mean_wait_is_negative_binomial(waits):
    misses = stats.nbinom(len(waits), 1 / 6)
    tail = min(misses.cdf(sum(waits) - len(waits)), misses.sf(sum(waits) - len(waits) - 1))
    assert mean_check(analyze_session(listed(WAIT, waits))).p_value == close(min(1, 2 * tail))


def test_single_rolls_become_waits_and_an_unfinished_one_still_counts_for_the_mean():
    analysis = analyze_session(listed("d6", [1, 6, 6, 2, 3, 6] + [1] * 60), load_lab("until-six"))
    assert analysis.session.rolls.totals.tolist() == [2, 1, 3]
    assert mean_check(analysis).p_value == close(2 * stats.binom.cdf(3, 66, 1 / 6))
    assert "last 60 rolls" in analysis.warnings[0]
    with pytest.raises(RollbookError, match="no finished race"):
        analyze_session(listed("2d6", [7] * 9), load_lab("horse-race"))


def test_a_pool_of_waits_has_bins_of_its_own():
    study = analyze_sessions([listed(WAIT, WAITS), listed(WAIT, [2, 12, 40])] * 2, None, ["most-likely:20"])
    assert (study.warnings, study.pooled.totals[-1].label) == ((), "15 or more")
    assert study.spread.totals[11].shares == (2 / 30, 1 / 3) * 2
    assert study.spread.watched.shares == (1 / 30, 0) * 2


@pytest.mark.parametrize(("n", "others"), [(3, 5), (90, 5), (300, 4), (5000, 3)])
def test_outsiders_are_pooled_by_the_number_of_races_alone(n, others):
    for winner in (7, 2):
        analysis = analyze_session(tally(RACE, {winner: n}))
        assert analysis.fit.outsiders == (*range(2, others + 1), *range(14 - others, 13))
        assert sum(row.residual**2 for row in analysis.cells) == close(analysis.fit.chi_square)
    assert (analysis.mean, analysis.cells[-1].label) == (None, f"{14 - others} to 12")


def test_named_outsiders_and_even_fields():
    cells = analyze_session(tally("race:spinner:a=9,b=2,c=7,d=1to5", {1: 40})).cells
    assert [row.label for row in cells] == ["A", "B, C or D"]
    assert analyze_session(tally("race:d30to3", {1: 3})).fit.df == 29


def test_rare_sums_are_not_pooled():
    assert analyze_session(tally("2d6", {7: 3})).fit.df == 10


@pytest.mark.parametrize(
    ("dice", "counts", "chance"),
    [("coin", [70, 30], 1 / 2), ("until:2d6=12in24", [70, 30], 1 - (35 / 36) ** 24), ("coin", [5100, 4900], 1 / 2)],
)
def test_two_outcomes_get_an_exact_verdict(dice, counts, chance):
    analysis, n = analyze_session(tally(dice, counts)), sum(counts)
    as_far = abs(np.arange(n + 1) - n * chance) >= abs(counts[0] - n * chance)
    assert analysis.p_value == pytest.approx(stats.binom.pmf(np.arange(n + 1), n, chance)[as_far].sum(), rel=1e-6)
    assert (analysis.fit.method, analysis.hypotheses[0].data) == ("exact", "unusual")


@pytest.mark.parametrize(
    ("dice", "counts", "claim", "shown", "label"),
    [
        ("spinner:odd=3,doubles=1", {1: 9, 2: 1}, "odd>doubles", {"odd": 9, "doubles": 1}, "Odd"),
        ("mean:5d6", {17: 2, 20: 1}, "3.4>4", {"3.4": 2, "4": 1}, "3.4"),
        ("duel:a=d8/b=d6", {1: 3, 3: 1}, "most-likely:a", {"a": 3, "tie": 1}, "A wins"),
        ("until:10d6=22in1000", {1: 3}, "most-likely:win", {"win": 3}, "Win"),
    ],
)
def test_outcomes_keep_their_names(dice, counts, claim, shown, label):
    analysis = analyze_session(tally(dice, counts), None, [claim])
    assert json.loads(json.dumps(analysis.to_dict(), allow_nan=False))["counts"] == shown
    assert (analysis.hypotheses[0].row.label, analysis.hypotheses[0].theory) == (label, "true")
