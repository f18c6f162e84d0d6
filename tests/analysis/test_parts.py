import json
from dataclasses import replace
from math import sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from rollbook.analysis.methods.binomial import fisher
from rollbook.analysis.screening import screen
from rollbook.analysis.session import analyze_session
from rollbook.analysis.study import analyze_sessions
from rollbook.analysis.theory import theory_of
from rollbook.dice import Dice
from rollbook.errors import RollbookError, UsageError
from rollbook.labs.catalog import load_lab
from tests.analysis.helpers import close, fair_faces, listed, tally

SIZES = (1, 2, 5, 10)
DUEL = load_lab("dice-duel")


def means_class(students):
    return [
        listed(
            f"mean:{size}d6",
            fair_faces(30, size, 20 * each + size).sum(axis=1),
            student=f"S{each}",
            game="sample-means",
        )
        for each in range(students)
        for size in SIZES[::-1]
    ]


def duels(**facts):
    return [tally(str(dice), [25, 15], **facts) for dice in DUEL.all_dice]


@pytest.mark.parametrize("students", [1, 30])
def test_each_sample_size_has_its_own_pool(students):
    sessions = means_class(students)
    study = analyze_sessions(sessions)
    assert (study.pooled, study.warnings, study.lab.name) == (None, (), "sample-means")
    for size, row in zip(SIZES, study.across.to_dict()["parts"], strict=True):
        means = np.concatenate([each.rolls.totals for each in sessions if each.dice.count == size]) / size
        assert (row["n"], row["mean"], row["deviation"]) == (
            30 * students,
            close(means.mean()),
            close(means.std(ddof=1)),
        )
        assert row["theory_deviation"] == close(sqrt(35 / 12 / size))


def test_one_part_alone_is_pooled_as_usual():
    study = analyze_sessions(means_class(2)[::4])
    assert (study.parts, study.across, study.pooled.n, str(study.lab.dice)) == ((), None, 60, "mean:10d6")


def test_a_stray_session_leaves_the_parts_whole():
    study = analyze_sessions([tally("2d6", {7: 3}, "stray"), *means_class(2)])
    assert ([part.pooled.n for part in study.parts], len(study.sessions)) == ([60] * 4, 9)
    assert 'leave out "stray" (2d6)' in study.warnings[0]


def test_other_dice_are_no_part():
    with pytest.raises(RollbookError, match="mean:5d6 or mean:10d6"):
        analyze_session(tally("mean:3d6", {9: 1}), load_lab("sample-means"))


def test_a_hypothesis_goes_to_the_parts_that_it_suits():
    def claims(study):
        return [(str(each.hypotheses[0].claim), each.hypotheses[0].status) for each in study.sessions], study.warnings

    own = ("most-likely:a", "default")
    assert claims(analyze_sessions(duels(), DUEL, ["c>b"])) == ([own, ("c>b", "exploratory"), own], ())
    assert claims(analyze_sessions(duels(predictions=("c>b",)), DUEL)) == ([own, ("c>b", "predicted"), own], ())
    assert claims(analyze_sessions(duels(), DUEL, ["most-likely:a"])) == ([own, ("most-likely:b", "default"), own], ())
    assert "not tested" in analyze_sessions(duels()[:1], DUEL, ["c>b"]).warnings[0]
    with pytest.raises(UsageError):
        analyze_sessions(duels(), DUEL, ["most-likely:d"])


def test_a_lab_without_stakes_has_groups_and_no_game():
    analysis = analyze_session(tally("diff:2d6", [6, 10, 8, 6, 4, 2]), load_lab("difference"))
    assert (analysis.game, [row.label for row in analysis.groups]) == (None, ["Player A wins", "Player B wins"])
    assert analysis.to_dict()["game"]["groups"] == {"a": 24, "b": 12}


def test_a_class_cannot_tell_de_meres_bets_apart():
    lab = load_lab("de-mere")
    study = analyze_sessions(
        [tally(str(dice), [wins, 600 - wins]) for dice, wins in zip(lab.all_dice, (311, 295), strict=True)], lab
    )
    (pair,) = json.loads(json.dumps(study.to_dict(), allow_nan=False))["across_parts"]["pairs"]
    assert pair["p_value"] == close(2 * stats.fisher_exact([[311, 289], [295, 305]], "greater").pvalue)
    # So many games of each do tell them apart four times in five.
    n = pair["trials_apart"]
    first, second = np.random.default_rng(1).binomial(n, [671 / 1296, 1 - (35 / 36) ** 24], (20_000, 2)).T
    assert np.mean(abs(first - second) > 1.96 * sqrt(n / 2)) == pytest.approx(0.8, abs=0.015)


@pytest.mark.parametrize(
    ("dice", "chances"),
    [("until:d6=6in4", [671, 625, 0]), (str(DUEL.dice), [5, 4, 0]), ("duel:a=d8/b=d6", [27, 15, 6])],
)
def test_trials_to_tell_from_an_even_chance(dice, chances):
    n = theory_of(Dice.parse(dice)).trials_from_even
    won, lost, _ = np.random.default_rng(1).multinomial(n, np.array(chances) / sum(chances), 20_000).T
    assert np.mean(abs(won - lost) > 1.96 * np.sqrt(won + lost)) == pytest.approx(0.8, abs=0.025)


def test_equal_chances_can_never_be_told_apart():
    assert [gap.trials is None for gap in theory_of(DUEL).gaps] == [True, False, False]
    assert theory_of(Dice.parse("coin")).trials_from_even is None


@given(st.lists(st.integers(0, 900), min_size=4, max_size=4).filter(lambda cells: sum(cells[:2]) * sum(cells[2:])))
def test_fishers_test(cells):
    tail = min(stats.fisher_exact(np.reshape(cells, (2, 2)), side).pvalue for side in ("less", "greater"))
    assert fisher(cells[0], sum(cells[:2]), cells[2], sum(cells[2:])) == pytest.approx(min(1, 2 * tail), abs=1e-9)


def test_screening_counts_students_and_names_the_part():
    sessions = means_class(6)
    sessions[-2] = replace(sessions[2], student="S5")
    screening = screen(sessions)
    (flag,) = screening.flags
    assert (screening.students, flag.students, screening.warnings) == (6, ("S0", "S5"), ())
    assert flag.reason.startswith("Mean of 2 dice: One by one, 30 of 30 means match")


def test_three_races_are_too_few_to_show_copying():
    screening = screen([listed("race:2d6to10", [7, 7, 8], name) for name in "ABC"])
    assert (screening.flags, len(screening.warnings), "so few races" in screening.warnings[0]) == ((), 1, True)


def test_a_copied_race_shows_in_its_single_rolls():
    session = load_lab("horse-race").trials_of(listed("2d6", fair_faces(60).sum(axis=1)))
    assert [flag.kind for flag in screen([session, replace(session, name="B")]).flags] == ["same-positions"]


def test_copied_waits_show_whatever_their_number():
    waits = np.random.default_rng(1).geometric(1 / 6, 60)
    found = screen([listed("until:d6=6", waits, "A"), listed("until:d6=6", waits[:20], "B")]).flags
    assert [(flag.students, flag.kind) for flag in found] == [(("A", "B"), "same-positions")]
