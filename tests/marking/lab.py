"""The street craps lab as a worksheet, with right answers that owe nothing to the code under test."""

import json
from fractions import Fraction
from itertools import product
from pathlib import Path

from openpyxl import load_workbook

from rollbook.dice import Dice
from rollbook.labs.catalog import load_lab
from rollbook.marking.answers.numbers import from_text
from rollbook.marking.answers.workbook import Entry
from rollbook.marking.script import mark_answers
from rollbook.marking.sheet.experiment import Experiment
from rollbook.marking.sheet.numbering import Wording
from rollbook.marking.sheet.worksheet import Owner, Worksheet

ROOT = Path(__file__).parents[2]
REFERENCE = json.loads((ROOT / "tests/reference-values.json").read_text(encoding="utf-8"))
COUNTS = dict(zip(range(2, 13), [1, 8, 13, 10, 14, 9, 13, 17, 8, 2, 5], strict=True))
PAIRS = {total: [pair for pair in product(range(1, 7), repeat=2) if sum(pair) == total] for total in COUNTS}
GROUPS = {"group1": (7, 11), "group2": (2, 3, 12), "group3": (4, 5, 6, 8, 9, 10)}
OWNER = Owner("CDFHJKMNPR", 1, "Ann Lee", None, "7B")


def worksheet(game="craps", dice="2d6", counts=COUNTS, verdict=None, p_value=0.5, level="standard"):
    verdict = verdict or ("support" if game == "craps" else "consistent")
    return Worksheet([Experiment(Dice.parse(dice), game and load_lab(game), counts, verdict, p_value, level)])


def marks(answers, sheet=None):
    """Mark typed answers, by question."""
    sheet = sheet or worksheet()
    typed = {name: str(answers.get(name, "")) for name in sheet.paper.questions}
    entries = {name: Entry(text, from_text(text)) for name, text in typed.items()}
    return {answer.question: answer for answer in mark_answers(sheet.paper, Wording(), entries)}


def not_right(answers, sheet=None):
    return {name: mark.status for name, mark in marks(answers, sheet).items() if mark.status != "right"}


def beside_theory(key, totals):
    chance, count = Fraction(sum(len(PAIRS[total]) for total in totals), 36), sum(COUNTS[total] for total in totals)
    values = {"theory": chance, "share": Fraction(count, 100), "expected": 100 * chance}
    return {f"{column}_{key}": value for column, value in (values | {"difference": count - 100 * chance}).items()}


def dice_answers():
    answers = {"rolls": 36, "most_rolled": 9, "likeliest": 7}
    for total, pairs in PAIRS.items():
        answers[f"pairs_{total}"] = ", ".join(map(str, pairs))
        answers |= {f"ways_{total}": len(pairs), f"chance_{total}": Fraction(len(pairs), 36)}
        answers |= beside_theory(total, [total])
    return answers | {"theory_verdict": "theory cannot say", "data_verdict": "not unusual"}


def craps_answers():
    answers, craps = dice_answers(), REFERENCE["craps"]
    for (key, totals), name, count in zip(GROUPS.items(), ["win", "lose", "point"], [11, 14, 75], strict=True):
        answers |= beside_theory(key, totals)
        answers |= {f"count_{key}": count, f"group_{key}": Fraction(craps["come_out"][name]["fraction"])}
    for point in GROUPS["group3"]:
        answers[f"make_{point}"] = make = Fraction(craps["make_point"][str(point)]["fraction"])
        answers[f"win_by_{point}"] = make * answers[f"chance_{point}"]
    answers |= {f"undecided_{throws}": Fraction(25, 36) ** throws for throws in (1, 10)}
    return answers | {
        "undecided_100": "(25/36)^100",
        "groups_added": 1,
        "furthest": "Win",
        "theory_verdict": "true",
        "data_verdict": "support it",
        "best_points": "6 and 8",
        "worst_points": "4 and 10",
        "win": Fraction(244, 495),
    }


def chicago_answers():
    answers = dice_answers() | {"gain": "$7", "loss": "$30", "net": "-$23", "per_turn": "−$2.09"}
    for target, pairs in PAIRS.items():
        reference = REFERENCE["chicago"]["rounds"][str(target)]
        answers[f"miss_{target}"] = Fraction(36 - len(pairs), 36)
        for column, key in [("gain", "expected_win"), ("loss", "expected_loss"), ("net", "net")]:
            answers[f"{column}_{target}"] = Fraction(reference[key]["fraction"])
    return answers


def named_cell(workbook, name):
    [(sheet, address)] = workbook.defined_names[f"rb_{name}"].destinations
    return workbook[sheet][address.replace("$", "")]


def fill(blank, path, answers):
    """Fill a worksheet as a program that calculates nothing would. A pair is a value and its number format."""
    workbook = load_workbook(blank)
    for name, answer in answers.items():
        cell = named_cell(workbook, name)
        if isinstance(answer, tuple):
            cell.value, cell.number_format = answer
        else:
            cell.value = str(answer) if isinstance(answer, Fraction) else answer
    Path(path).parent.mkdir(exist_ok=True)
    workbook.save(path)
    return Path(path)
