import json
from itertools import combinations_with_replacement
from math import log

import numpy as np
import pytest
from scipy import stats

from rollbook.analysis.methods.dwindling import same_start_chance, too_smooth
from rollbook.analysis.screening import screen
from rollbook.analysis.session import analyze_session
from rollbook.analysis.study import analyze_sessions
from rollbook.dice import Dice
from rollbook.errors import RollbookError, UsageError
from rollbook.labs.hypotheses import parse_claim
from tests.analysis.helpers import close, listed, tally

DECAY = "decay:100d6"
LEFT = [80, 71, 55, 49, 38]


def every_run(start, throws, chance):
    runs = np.array(list(combinations_with_replacement(range(start, -1, -1), throws)))
    before = np.column_stack([np.full(len(runs), start), runs[:, :-1]])
    return runs, before, stats.binom.pmf(runs, before, 1 - chance).prod(axis=1)


def test_one_run():
    analysis, test = analyze_session(listed(DECAY, LEFT)), stats.binomtest(62, 355, 1 / 6)
    assert (analysis.removed.count, analysis.removed.n, analysis.halved_at) == (62, 355, 4)
    assert analysis.p_value == close(2 * stats.binom.sf(61, 355, 1 / 6))
    assert analysis.half_life == close(log(2) / log(355 / 293))
    assert analysis.half_life_interval == close([log(0.5) / log(1 - end) for end in test.proportion_ci()[::-1]])
    for throw, row in enumerate(analysis.throws, 1):
        assert row.expected == close(100 * (5 / 6) ** throw)
        assert row.usual == stats.binom.interval(0.95, 100, (5 / 6) ** throw)
    assert analysis.table["removed"].tolist() == [20, 9, 16, 6, 11]


def test_runs_pool_by_throw_and_an_empty_tray_stays_empty():
    runs = [[7, 6, 6, 2], [9, 8], [3, 0]]
    study = analyze_sessions([listed("decay:10d6", run) for run in runs])
    assert [(row.start, row.thrown, row.left) for row in study.pooled.throws] == [
        (30, 30, 19),
        (30, 19, 14),
        (20, 6, 6),
        (20, 6, 2),
    ]
    assert (study.pooled.removed.count, study.pooled.removed.n, study.warnings) == (20, 61, ())
    assert json.loads(json.dumps(study.to_dict(), allow_nan=False))["pooled"]["decay"]["runs"] == 3


@pytest.mark.parametrize(("left", "half_life", "is_open"), [([5, 5], None, True), ([0], 0, False)])
def test_none_removed_or_all(left, half_life, is_open):
    shown = analyze_session(listed("decay:5d6", left)).to_dict()["decay"]
    assert (shown["half_life"], shown["half_life_interval"][1] is None) == (half_life, is_open)


@pytest.mark.parametrize(
    ("session", "words"),
    [
        (listed(DECAY, [80, 70, 75]), "Throw 3 is impossible. Only 70 were left"),
        (listed(DECAY, [8, 0, 0]), "No dice were left"),
        (tally(DECAY, {80: 1, 70: 1}), "A tally does not show the order"),
    ],
)
def test_an_impossible_order(session, words):
    with pytest.raises(RollbookError, match=words):
        analyze_session(session)
    assert words in screen([session, listed(DECAY, LEFT)]).warnings[0]


def test_a_first_throw_that_looks_like_the_start_is_pointed_out():
    assert "starting number" in analyze_session(listed(DECAY, [100, *LEFT])).warnings[0]
    assert analyze_session(listed("decay:5d6", [5, 4])).warnings == ()


@pytest.mark.parametrize(
    ("typed", "claim", "theory", "data"),
    [
        ("half-life=3", "half-life=3", "false", "consistent"),
        ("The half life is 3.8 throws", "half-life=3.8", "true", "consistent"),
        ("halflife = 4,16", "half-life=4.16", "false", "consistent"),
        ("half-life=4", "half-life=4", "true", "consistent"),
        ("half-life=6", "half-life=6", "false", "unusual"),
        ("removed=1/6", "removed=1/6", "true", "consistent"),
    ],
)
def test_claims(typed, claim, theory, data):
    (verdict,) = analyze_session(listed(DECAY, LEFT), None, [typed]).hypotheses
    assert (str(verdict.claim), verdict.theory, verdict.data) == (claim, theory, data)


@pytest.mark.parametrize(
    ("claim", "dice"),
    [("most-likely:83", DECAY), ("half-life=0", DECAY), ("half-life=soon", DECAY), ("half-life=3", "d6")],
)
def test_claims_that_make_no_sense(claim, dice):
    with pytest.raises(UsageError):
        parse_claim(claim, Dice.parse(dice))


def test_false_alarms_over_every_possible_run():
    runs, _, chances = every_run(9, 3, 1 / 2)
    unusual = [analyze_session(listed("decay:9coins", run[: np.count_nonzero(run) + 1])).unusual for run in runs]
    assert 0.01 < chances[unusual].sum() <= 0.05


def test_screening_chances_agree_with_listing_every_run():
    dice, (runs, before, chances) = Dice.parse("decay:12d6"), every_run(12, 3, 1 / 6)
    assert same_start_chance(dice, 3) == close((chances**2).sum())
    strays = ((before - runs - before / 6) ** 2 / (np.maximum(before, 1) * 5 / 36)).sum(axis=1)
    own = strays[(runs == [10, 9, 7]).all(axis=1)]
    assert too_smooth(dice, np.array([10, 9, 7])) == pytest.approx(chances[strays <= own + 1e-9].sum(), abs=0.004)


def test_screening_a_class():
    lives = np.random.default_rng(1).geometric(1 / 6, (28, 100, 1))
    runs = (lives > np.arange(1, 16)).sum(axis=1)
    honest = [listed(DECAY, run, str(index)) for index, run in enumerate(runs)]
    assert (screen(honest).flags, screen(honest).warnings) == ((), ())
    curve = np.rint(100 * (5 / 6) ** np.arange(1, 16))
    found = screen([*honest, listed(DECAY, curve, "A"), listed(DECAY, runs[0][:9], "B")]).flags
    assert [(flag.students, flag.kind) for flag in found] == [(("A",), "too-close"), (("0", "B"), "same-positions")]
