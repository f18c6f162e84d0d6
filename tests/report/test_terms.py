import pytest

from rollbook.dice import Dice
from rollbook.labs.catalog import builtin_labs, load_lab
from rollbook.labs.hypotheses import parse_claim
from rollbook.report.figures.cells import outcomes_listed
from rollbook.report.terms import claim_sentence, hypotheses_to_test, hypothesis_choices

PARTS = [lab.on(dice) for lab in builtin_labs().values() for dice in lab.all_dice]


@pytest.mark.parametrize(
    ("subject", "claim", "sentence"),
    [
        ("coin", "most-likely:heads", "Heads is the most likely side"),
        ("coin", "fair", "The coin is fair"),
        ("10coins", "5>1", "5 heads is more likely than 1 head"),
        ("3d6eq6", "0>2", "No 6s is more likely than two 6s"),
        ("mean:5d6", "3.4=1/10", "The chance of a mean of 3.4 is equal to 1/10"),
        ("spinner", "fair", "Each colour is as likely as its size says"),
        ("spinner", "red>blue", "Red is more likely than Blue"),
        ("difference", "a=1/2", "“Player A wins” is as likely as “Player B wins”"),
        ("product", "even=1/2", "An even product is as likely as an odd product"),
        ("horse-race", "most-likely:7", "Horse 7 is the most likely winner"),
        ("de-mere", "most-likely:lose", "A loss is more likely than not"),
        ("until-six", "most-likely:6", "6 is the most likely wait"),
    ],
)
def test_outcomes_keep_their_names(subject, claim, sentence):
    lab = load_lab(subject) if subject in builtin_labs() else None
    assert claim_sentence(claim, lab.dice if lab else Dice.parse(subject), lab) == sentence


@pytest.mark.parametrize("lab", [lab for lab in PARTS if lab.dice.shape != "decay"], ids=lambda lab: str(lab.dice))
def test_predictions_are_few_and_quote_no_theory(lab):
    choices = hypothesis_choices(lab.dice, lab)
    assert 3 <= len(choices) <= 13 and max(len(sentence) for _, sentence in choices) <= 50
    assert {str(parse_claim(text, lab.dice, lab).value) for text, _ in choices} <= {"None", "1/2"}
    assert hypotheses_to_test(lab.dice, lab)[0][0] == lab.default_claim


def test_predictions_stand_in_the_outcomes_order():
    def offered(name):
        return [
            text.removeprefix("most-likely:") for text, _ in hypothesis_choices(load_lab(name).dice, load_lab(name))
        ]

    assert offered("craps") == ["win", "lose", "point"]
    assert offered("sum") == offered("horse-race") == [str(total) for total in range(2, 13)]
    assert offered("until-six") == list("12345678")


def test_a_long_run_of_means_is_listed_by_its_ends():
    assert outcomes_listed([*range(4, 18), 23, 24], Dice.parse("mean:4d6"), "or") == "1 to 4.25, 5.75 or 6"
