import json
from fractions import Fraction
from itertools import product

import pytest

from rollbook.analysis.theory import theory_of
from rollbook.dice import Dice
from rollbook.errors import UsageError
from rollbook.labs.catalog import load_lab
from tests.analysis.helpers import REFERENCE, close, exact

CRAPS, CHICAGO = REFERENCE["craps"], REFERENCE["chicago"]


@pytest.mark.parametrize("dice", REFERENCE["distributions"])
def test_distributions(dice):
    theory, reference = theory_of(Dice.parse(dice)), REFERENCE["distributions"][dice]
    assert {str(row.total): row.ways for row in theory.rows} == reference["ways"]
    assert theory.facts == {"mean": exact(reference["mean"]), "variance": exact(reference["variance"])}
    for row in theory.rows:
        above = sum(ways for total, ways in reference["ways"].items() if int(total) >= row.total)
        below = sum(ways for total, ways in reference["ways"].items() if int(total) <= row.total)
        assert (row.at_least * row.denominator, row.at_most * reference["denominator"]) == (above, below)


def test_the_sample_space():
    rolls = theory_of(Dice.parse("2d6")).rolls_by_total
    assert sorted(roll for each in rolls.values() for roll in each) == list(product(range(1, 7), repeat=2))
    assert rolls[8] == ((2, 6), (3, 5), (4, 4), (5, 3), (6, 2))
    assert theory_of(Dice.parse("100d6")).rolls_by_total is None


def test_the_craps_exercise():
    theory = theory_of(load_lab("craps"))
    craps = theory.craps
    assert all(group.probability == exact(CRAPS["come_out"][group.name]) for group in theory.groups)
    assert [event.ways for event in craps.first_throw] == [8, 4, 3, 4, 5, 5, 4, 3]
    assert [each.make for each in craps.points] == [exact(CRAPS["make_point"][str(p)]) for p in (4, 5, 6, 8, 9, 10)]
    assert (craps.best_points, craps.worst_points) == ((6, 8), (4, 10))
    assert craps.points[0].mean_throws == Fraction(36, 9)
    ten, hundred = craps.no_decision
    assert (ten.per_throw, ten.chance) == (Fraction(25, 36), exact(CRAPS["no_decision_given_point_8"]["10"]))
    assert float(hundred.chance) == close(CRAPS["no_decision_given_point_8"]["100"]["value"])
    assert craps.win == exact(CRAPS["win"]) == Fraction(2, 9) + sum(each.contribution for each in craps.points)
    assert craps.win_given_point == exact(CRAPS["win_given_point"])
    assert craps.house_edge == exact(CRAPS["house_edge_pass"])
    assert craps.rolls_per_game == exact(CRAPS["rolls_per_game"]["mean"])
    assert theory.solution.rolls_variance == close(CRAPS["rolls_per_game"]["variance"])


def test_any_point_and_number_of_throws():
    theory = theory_of(load_lab("craps"), point=4, throws=[1000])
    assert theory.to_dict()["no_decision"] == [{"point": 4, "throws": 1000, "chance": str(Fraction(3, 4) ** 1000)}]
    with pytest.raises(UsageError, match="4, 5, 6, 8, 9, 10"):
        theory_of(load_lab("craps"), point=7)
    with pytest.raises(UsageError, match="1 to 1,000"):
        theory_of(load_lab("craps"), throws=[10**9])


def test_chicago():
    chicago = theory_of(load_lab("chicago")).chicago
    for each, name in product(chicago.rounds, ["expected_win", "expected_loss", "net"]):
        assert getattr(each, name) == exact(CHICAGO["rounds"][str(each.target)][name])
    for name in ["expected_win", "expected_loss", "net", "net_per_turn", "net_variance", "fair_penalty"]:
        assert getattr(chicago, name) == exact(CHICAGO["totals"][name])
    assert chicago.chance_of_profit == close(CHICAGO["totals"]["p_net_positive"])
    score = chicago.score
    expected = [exact(CHICAGO["score"][name]) for name in ("mean", "variance", "p_zero")]
    assert [score.mean, score.variance, score.probability(0)] == expected
    assert [contest.players for contest in chicago.contests] == [2, 3, 4]
    for contest in chicago.contests:
        assert [contest.win, contest.tie, contest.in_tie] == close([*CHICAGO["players"][str(contest.players)].values()])


def test_chicago_at_other_stakes():
    theory = theory_of(load_lab("chicago", per_point="2", penalty=0.5, players=100))
    assert (theory.facts["net"], theory.facts["fair_penalty"]) == (2 * 7 - 10 / 2, Fraction(14, 10))
    assert list(json.loads(json.dumps(theory.to_dict()))["players"]) == ["2", "3", "4", "100"]
    assert theory_of(load_lab("chicago", penalty="7/10")).facts["net"] == 0


def test_json_and_table():
    theory = theory_of(load_lab("craps"))
    shown = theory.to_dict()
    assert shown["distribution"]["7"] == "1/6"
    assert shown["facts"].items() >= {"win": "244/495", "house_edge": "7/495", "rolls_per_game": "557/165"}.items()
    chicago = theory_of(load_lab("chicago")).to_dict()["facts"]
    assert chicago.items() >= {"net": "-23", "net_per_turn": "-23/11", "fair_penalty": "7/10"}.items()
    assert theory.table.loc[11].tolist() == [2, Fraction(1, 18), Fraction(1, 12), Fraction(35, 36)]


def test_ways_too_large_for_a_float_stay_exact():
    assert theory_of(Dice.parse("100d1000ge1000")).table.loc[0, "ways"] == 999**100
