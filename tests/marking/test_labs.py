"""Each lab's worksheet, marked against values that were worked out apart from the code under test."""

import json
from dataclasses import fields, replace
from fractions import Fraction

import pytest

from rollbook.dice import Dice
from rollbook.document import Blank, Table
from rollbook.errors import RollbookError
from rollbook.ingest.virtual import roll_virtual
from rollbook.labs.catalog import builtin_labs, load_lab
from rollbook.labs.file import parse_lab
from rollbook.marking.answers.numbers import from_text
from rollbook.marking.answers.workbook import Entry
from rollbook.marking.questions import Earlier
from rollbook.marking.sheet.making import experiment_from
from rollbook.marking.sheet.stored import as_json, from_json
from rollbook.marking.sheet.worksheet import Worksheet
from rollbook.render.formats import render
from rollbook.render.paper import A4
from rollbook.render.terminal import to_text
from rollbook.render.values import shown
from rollbook.rolls import Rolls, RollSession
from tests.marking.lab import OWNER, ROOT, marks

EVENTS = '\n[events.low]\noutcomes = {}\n{}\n[events.high]\noutcomes = "rest"\n{}'
OWN = [
    'trial = "max:d8+d6"\nhypothesis = "high>low"' + EVENTS.format('"1 to 4"', "", ""),
    'trial = "race:2d6to4"' + EVENTS.format('"2 to 6"', "payout = 2", "payout = -1"),
    'trial = "until:d6=6in3"' + EVENTS.format('"win"', "payout = 1", "payout = -1"),
    'trial = "mean:5d6"' + EVENTS.format('"3 or less"', "", ""),
    'trial = ["2d6", "until:coin=heads", "race:d4to3", "until:d8=8in2"]',
    'trial = ["mean:3d20", "mean:30d20"]',
    'trial = ["duel:x=1,2,3/y=2,2,3", "duel:y=2,2,3/z=1,1,9"]',
    *(f'trial = "{each}"' for each in ("coin", "2coins", "mean:10d6", "until:2d6=12", "decay:3coins", "decay:50d20")),
    'trial = "race:spinner:red=3,blue=2to5"',
]
LABS = [*builtin_labs().values(), *(parse_lab(f'name = "Own"\ntrials = 12\n{text}') for text in OWN)]


def sheet_of(lab, level="standard", totals=None):
    lab = load_lab(lab)
    rolls = [Rolls.from_totals(each, totals) if totals else roll_virtual(each, lab.trials, 5) for each in lab.all_dice]
    return Worksheet([experiment_from(RollSession("made", each, "virtual"), lab, level) for each in rolls])


def statuses(sheet, answers):
    marked = marks(answers, sheet)
    return [marked[name].status for name in answers]


@pytest.mark.parametrize("lab", LABS, ids=lambda lab: str(lab.dice)[:20] if lab.text else lab.name)
def test_every_box_is_on_the_sheet_once_and_the_key_earns_its_mark(lab):
    for level in ("basic", "standard", "advanced"):
        sheet = sheet_of(lab, level)
        tables = [block for block in sheet.blank(OWNER).blocks if isinstance(block, Table)]
        boxes = [cell.name for table in tables for row in table.rows for cell in row.cells if isinstance(cell, Blank)]
        assert sorted(boxes) == sorted(sheet.paper.questions)
        assert len(sheet.wording.prompts) == 2
        # Marking starts again from what was stored.
        bare = replace(sheet.parts[0], counts={}, tested=None, left=(), edition=1)
        again = Worksheet(from_json(json.loads(json.dumps(as_json(sheet.parts))), bare))
        key = {name: shown(each.key).replace(" × 10", "*10") for name, each in sheet.paper.questions.items()}
        assert {name: each.wrote for name, each in marks(key, again).items() if each.status != "right"} == {}
        assert "In a spreadsheet" not in to_text(sheet.on_paper(OWNER), 500)
    assert "In a spreadsheet" in to_text(sheet.blank(OWNER), 500)


@pytest.mark.parametrize(
    ("lab", "answers"),
    [
        ("difference", {"ways_1": 10, "group_group1": "2/3", "claim_in_theory": "false"}),
        ("product", {"chance_12": "1/9", "group_group2": "75%", "likeliest": "6 and 12"}),
        ("coins", {"rolls": 1024, "chance_5": "63/256", "claim_in_theory": "true"}),
        ("spinner", {"chance_1": "1/2", "chance_2": "1/3", "chance_3": "1/6", "likeliest": "red"}),
        ("until-six", {"likeliest_wait": 1, "mean_wait": 6, "median_wait": 4, "wait_deviation": 5.48}),
        ("de-mere", {"part1_chance_1": "671/1296", "part2_chance_1": 0.491, "better_bet": "a 6 in 4 rolls", "gap": 3}),
        ("sample-means", {"centre_10": "7/2", "deviation_5": 0.764, "halving": 4, "spread_trend": "gets smaller"}),
        ("decay", {"expected_2": 69.4, "half_life": 3.8, "halved": 4}),
        ("horse-race", {"move_chance_7": "1/6", "many_races": 415, "loses": 0.585, "win_against_move": "higher"}),
        ("chuck-a-luck", {"ways_1": 75, "worth": "-17/216", "gains": "91/216"}),
        ("dice-duel", {"part1_chance_1": "5/9", "part3_chance_2": "5/9", "best_die": "none of them", "beats_1": "C"}),
    ],
)
def test_the_known_values_are_right(lab, answers):
    assert set(statuses(sheet_of(lab, "advanced"), answers)) == {"right"}


@pytest.mark.parametrize(
    ("lab", "question", "answer", "hint"),
    [
        ("until-six", "likeliest_wait", 6, "That is the mean wait"),
        ("until-six", "mean_wait", 5, "only the misses"),
        ("until-six", "chance_3", "125/1296", "one miss fewer"),
        ("decay", "half_life", 4.16, "ln 2 ÷ the chance"),
        ("decay", "half_life", 4.2, "ln 2 ÷ the chance"),
        ("product", "group_group1", "1/3", "equally likely"),
        ("sample-means", "one_list", "yes", "own"),
        ("decay", "expected_3", 50, "fewer are removed each time"),
        ("horse-race", "many_races", 167, "chance of one move"),
        ("sample-means", "deviation_5", 0.342, "divided by the number of dice"),
        ("de-mere", "part1_chance_1", "4/6", "multiplied by 4"),
        ("de-mere", "part2_chance_1", "24/36", "multiplied by 24"),
        ("de-mere", "part2_chance_1", 0.5, "rounded too far"),
        ("difference", "group_group1", "1/2", "equally likely"),
        ("chuck-a-luck", "gains", "1/2", "added each die's chance"),
        ("dice-duel", "best_die", "A", "settles nothing"),
    ],
)
def test_a_lessons_usual_mistake_is_named(lab, question, answer, hint):
    marked = marks({question: answer}, sheet_of(lab))[question]
    assert marked.status == "wrong"
    assert hint in marked.hint


def test_a_decay_is_estimated_from_the_dice_thrown_in_all():
    sheet = sheet_of("decay", totals=[80, 70, 55])  # 45 removed, of 100 + 80 + 70
    answers = {"removed_2": 10, "thrown": 250, "removed": 45, "own_chance": 0.18, "own_half_life": 3.49}
    assert set(statuses(sheet, answers)) == {"right"}
    assert statuses(sheet, {"thrown": 100, "own_chance": 0.45, "own_half_life": 1.16}) == ["wrong", "wrong", "followed"]


@pytest.mark.parametrize("left", [[100, 100], [0]])
def test_a_run_that_gives_no_half_life_is_not_asked_for_one(left):
    assert "own_half_life" not in sheet_of("decay", totals=left).paper.questions


def test_long_waits_share_the_last_row_and_count_in_full_in_the_mean():
    paper = sheet_of("until-six", totals=[1, 7, 40, 2]).paper
    assert (paper.printed["count_7"], paper.answers["own_mean"]) == (2, Fraction(50, 4))


def test_a_slip_in_one_part_is_followed_through_to_the_comparison_and_no_further():
    answers = {"part2_hit": "1/11", "part2_miss": "10/11", "part2_chance_2": 0.102, "part2_chance_1": 0.898}
    answers |= {"better_bet": "A double 6 in 24 rolls", "part1_miss": "10/11"}
    assert statuses(sheet_of("de-mere"), answers) == ["wrong", *["followed"] * 4, "wrong"]


def test_a_races_chance_may_be_used_as_printed_or_in_full():
    sheet = sheet_of("horse-race", "advanced")
    for answers in ([415, "585/1000", 0.342], [414.7, 0.5853, 0.3426]):
        assert statuses(sheet, dict(zip(["many_races", "loses", "loses_twice"], answers, strict=True))) == ["right"] * 3
    assert sheet.paper.questions["loses"].key == "0.585"


def test_each_parts_figures_have_labels_of_their_own():
    blocks = sheet_of("de-mere").blank(OWNER).blocks
    assert [block.label for block in blocks if getattr(block, "label", "")] == ["Figure 1a", "Figure 1b"]
    assert any(getattr(block, "text", "").startswith("Complete Figure 1b.") for block in blocks)


def test_an_event_of_one_outcome_is_not_asked_for_again():
    sheet = sheet_of("chuck-a-luck")
    assert "group_1" not in sheet.paper.questions
    assert statuses(sheet, {"chance_1": "1/2", "worth_1": "1/2"}) == ["wrong", "followed"]


def test_each_part_has_cells_and_charts_of_its_own_in_a_workbook():
    assert render(sheet_of("dice-duel").blank(OWNER), "xlsx", None, A4).startswith(b"PK")


def test_an_older_template_gains_the_section_on_a_labs_hypothesis():
    sheet = Worksheet(sheet_of("difference").parts, ROOT / "tests/marking/release_1")
    assert 'The probability of "Player A wins" is 1/2' in to_text(sheet.blank(OWNER), 500)


def test_a_game_with_new_rules_gets_a_worksheet_on_its_dice():
    chicago = sheet_of("chicago").parts[0]
    game = type("NewGame", (type(chicago.lab),), {"rules": "new"})
    lab = game(**{field.name: getattr(chicago.lab, field.name) for field in fields(chicago.lab)})
    text = to_text(Worksheet([replace(chicago, lab=lab)]).blank(OWNER), 500)
    assert ("Complete Figure 3" in text, "What the game is worth" in text) == (True, False)


def test_a_race_with_too_many_horses_is_refused():
    with pytest.raises(RollbookError, match="more than 21 horses"):
        experiment_from(
            RollSession("made", Rolls.from_totals(Dice.parse("race:d30to2"), [4]), "virtual"), None, "basic"
        )


@pytest.mark.parametrize(
    ("lab", "name", "written", "status"),
    [
        ("decay", "half_life", "ln2/ln1.2 throws", "right"),
        ("decay", "half_life", "6 × ln 2", "wrong"),
        ("decay", "halved", "5 throws", "wrong"),
        ("horse-race", "likeliest", "Horse 7", "right"),
        ("horse-race", "likeliest", "Horse 6", "wrong"),
        ("horse-race", "win_against_move", "It is higher", "right"),
        ("sample-means", "deviation_5", "1.708/√5", "right"),
        ("sample-means", "spread_trend", "It decreases.", "right"),
        ("sample-means", "spread_trend", "same", "wrong"),
        ("sample-means", "spread_trend", "it does not get smaller", "unmarked"),
        ("sample-means", "narrowest", "10", "right"),
        ("sample-means", "narrowest", "1", "wrong"),
    ],
)
def test_answers_with_units_and_in_a_students_words(lab, name, written, status):
    question, sheet = sheet_of(lab).paper.questions[name], sheet_of(lab).paper
    earlier = Earlier(dict(sheet.answers), dict(sheet.answers))
    assert question.judge(Entry(written, from_text(written)), earlier).status == status


def test_feedback_names_a_parts_figure_as_the_worksheet_does():
    assert "Figure 1b:" in sheet_of("de-mere").paper.questions["part2_share_1"].label
