from difflib import SequenceMatcher
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from rollbook.analysis.methods.copied import Runs, same_tally_chance
from rollbook.analysis.methods.invented import too_few_repeats, too_few_totals, too_flat
from rollbook.analysis.screening import screen
from rollbook.dice import Dice
from rollbook.errors import RollbookError, UsageError
from tests.analysis.helpers import all_tallies, close, fair_totals, listed, tally

LOPSIDED = Dice.parse("d:1,2,2,3,3,3").distribution
CHANCES = np.array([1, 2, 3]) / 6
ORIGINAL = fair_totals(100, seed=100)


def flags(*extra, **options):
    honest = [listed("2d6", fair_totals(100, seed), f"honest {seed}") for seed in range(28)]
    return [(flag.students, flag.kind) for flag in screen([*honest, *extra], **options).flags]


def test_an_honest_class_gets_no_flag():
    assert flags() == flags(rate=0.01) == []


@pytest.mark.parametrize(
    ("copy", "kind"),
    [
        (ORIGINAL, "same-positions"),
        (np.where(np.arange(100) % 2, ORIGINAL, fair_totals(100, 101)), "same-positions"),
        (ORIGINAL[::-1], "shared-run"),
        (np.concatenate([fair_totals(70, 101), ORIGINAL[10:30]]), "shared-run"),
        (np.random.default_rng(1).permutation(ORIGINAL), "same-tally"),
    ],
)
def test_copies(copy, kind):
    assert flags(listed("2d6", ORIGINAL, "A"), listed("2d6", copy, "B")) == [(("A", "B"), kind)]


def test_partners_and_one_students_own_sessions_are_exempt():
    assert flags(*[listed("2d6", ORIGINAL, partner_group=4)] * 2) == []
    assert flags(*[listed("2d6", ORIGINAL, student_id=4)] * 2) == []


def test_invented_rolls():
    assert flags(tally("2d6", [3, 6, 8, 11, 14, 16, 14, 11, 8, 6, 3], "A")) == [(("A",), "too-close")]
    assert flags(tally("2d6", [9] * 10 + [10], "A")) == [(("A",), "too-flat")]
    longer = fair_totals(130, seed=102)
    assert flags(listed("2d6", longer[np.diff(longer, prepend=0) != 0][:100], "A")) == [(("A",), "few-repeats")]


def test_poor_fit_alone_is_not_suspicious():
    assert flags(tally("2d6", [1, 3, 5, 8, 10, 45, 10, 9, 5, 3, 1])) == []


def test_sorted_logs_get_no_order_tests():
    sessions = [listed("2d6", np.sort(fair_totals(100, seed)), name) for seed, name in [(1, "A"), (2, "B")]]
    screening = screen(sessions)
    assert (screening.flags, '"A", "B"' in screening.warnings[0]) == ((), True)


def test_what_the_teacher_sees():
    screening = screen([listed("2d6", ORIGINAL, student=name) for name in "AB"] + [tally("2d6", {}, "C")])
    (flag,) = screening.to_dict()["flags"]
    assert (flag["students"], "100 of 100 sums match" in flag["reason"]) == (["A", "B"], True)
    assert "not proof" in screening.caveat
    assert (screening.table.index.tolist(), screening.warnings) == (["A and B"], ('"C" has no rolls yet.',))
    with pytest.raises(UsageError):
        screen([tally("2d6", {7: 1})], rate=0.5)
    with pytest.raises(RollbookError, match="no rolls"):
        screen([])


def test_tiny_sessions_match_by_chance():
    assert screen([listed("2d6", [7, 5, 8])] * 2 + [listed("2d6", [7])] * 2).flags == ()


def test_repeats_agree_with_listing_every_run():
    runs = np.array(list(product(range(3), repeat=8)))
    chances, repeats = CHANCES[runs].prod(axis=1), (np.diff(runs) == 0).sum(axis=1)
    for most in range(3):
        assert too_few_repeats(LOPSIDED, 8, most) == close(chances[repeats <= most].sum())


def test_repeats_in_a_long_session():
    expected = stats.binom.cdf(165_500, 999_999, 1 / 6)
    assert too_few_repeats(Dice.parse("d6").distribution, 10**6, 165_500) == pytest.approx(expected, rel=0.02)


def test_tally_tests_agree_with_listing_every_tally():
    tallies = np.array(all_tallies(12, 3))
    chances, flatness = stats.multinomial.pmf(tallies, 12, CHANCES), -tallies @ np.log(3 * CHANCES)
    assert same_tally_chance(LOPSIDED, 12) == close((chances**2).sum())
    tail = chances[flatness >= -np.log(3 * CHANCES) @ [5, 4, 3] - 1e-9].sum()
    assert too_flat(LOPSIDED, {1: 5, 2: 4, 3: 3}, level=0.01) == pytest.approx(tail, abs=0.0007)


@given(*[st.lists(st.integers(-1, 1), min_size=1, max_size=25)] * 2)
def test_the_longest_shared_run(first, second):
    expected = max(SequenceMatcher(None, first, way).find_longest_match().size for way in (second, second[::-1]))
    assert Runs(np.array(first, dtype=np.int32)).longest_shared(Runs(np.array(second, dtype=np.int32))) == expected


@pytest.mark.parametrize(
    ("totals", "kind", "words"),
    [
        ([7] * 100, "few-totals", "only 1 of the 11 sums (7)"),
        (np.random.default_rng(1).integers(6, 9, 100), "few-totals", "only 3 of the 11 sums (6 to 8)"),
        ([12] * 30, "few-totals", "only 1 of the 11 sums (12)"),
        (
            np.tile([7, 4, 9, 6, 8, 2, 7, 10, 5, 8, 8, 11, 3, 6, 7, 9, 12, 5, 6, 7], 5),
            "pasted",
            "40 sums in a row come twice",
        ),
        (
            np.random.default_rng(1).permutation([12] * 30 + [*ORIGINAL[ORIGINAL < 12][:70]]),
            "rare-total",
            "12 came up 30",
        ),
    ],
)
def test_blatant_logs_are_caught_and_called_what_they_are(totals, kind, words):
    assert flags(listed("2d6", totals, "A")) == [(("A",), kind)]
    assert words in screen([listed("2d6", totals)]).flags[0].reason


def test_copiers_are_one_group_even_when_linked_in_a_chain():
    other = fair_totals(100, 103)
    logs = {"A": ORIGINAL, "B": other, "C": np.concatenate([ORIGINAL[:50], other[50:]]), "D": ORIGINAL}
    logs |= {"E": fair_totals(100, 104), "F": fair_totals(100, 104)}
    found = screen([listed("2d6", log, student=name, student_id=ord(name) - 64) for name, log in logs.items()]).flags
    assert [("".join(flag.students), flag.student_ids, flag.shared) for flag in found] == [
        ("ABCD", (1, 2, 3, 4), True),
        ("EF", (5, 6), True),
    ]


def test_the_bound_on_few_totals_holds_for_every_run():
    runs = np.array(list(product(range(3), repeat=8)))
    chances, different = CHANCES[runs].prod(axis=1), np.array([len(set(run)) for run in runs])
    assert all(chances[different <= most].sum() <= too_few_totals(LOPSIDED, 8, most) + 1e-12 for most in (1, 2, 3))


@given(st.text("12", min_size=1, max_size=20))
def test_the_longest_recurring_run(rolls):
    runs = [
        rolls[start:stop]
        for stop in range(len(rolls))
        for start in range(stop + 1)
        if rolls[start:stop] in rolls[stop:]
    ]
    assert Runs(np.array(list(map(int, rolls)), dtype=np.int32)).longest_recurring() == max(map(len, runs))
