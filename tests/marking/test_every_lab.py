"""Every lab the whole way: from phones to the class report, screening, worksheets, marks and the gradebook.

For a bigger class, set ROLLBOOK_CLASS_SIZE.
"""

import csv
import html
import os
import random
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import pytest
from openpyxl import load_workbook

from rollbook import Rollbook
from rollbook.labs.catalog import builtin_labs, load_lab
from rollbook.web.addresses import Addresses
from rollbook.web.app import create_app
from rollbook.web.services import Services
from tests.marking.by_hand import LABS, answers_for
from tests.marking.lab import ROOT, named_cell

pytestmark = pytest.mark.slow

NAMES = [f"Student {number:02}" for number in range(1, 1 + int(os.environ.get("ROLLBOOK_CLASS_SIZE", "2")))]
LUCK = re.compile(r"as far from theory as yours is (?:about|less than|more than) ([\d.]+)%")


@pytest.fixture(scope="module")
def app():
    return create_app(None)


def record(app, lab, source):
    """Each student's outcomes, by part. The last student makes fewer trials, and skips a second part."""
    chance, plan, done = random.Random(lab), load_lab(source), {name: {} for name in NAMES}
    with closing(Services("class.db", Addresses(), lambda: ThreadPoolExecutor(1))) as services:
        app.extensions["rollbook"], phone = services, app.test_client()
        code = services.book.create_class("8B", lab=source).code
        for name in NAMES:
            token = phone.post("/api/join", json={"code": code, "name": name}).json["token"]
            for at, (part, dice) in enumerate(zip(LABS[lab], plan.all_dice, strict=True)):
                if (name, at) != (NAMES[-1], 1):
                    entries, done[name][at] = part.trials(chance, plan.trials - (name == NAMES[-1]))
                    rolls = [each | {"key": f"{at}-{key}", "dice": str(dice)} for key, each in enumerate(entries)]
                    sent = phone.post("/api/rolls", json={"rolls": rolls}, headers={"Authorization": f"Bearer {token}"})
                    assert sent.status_code == 200, sent.text
    return done


def text_of(path):
    """With a bar on each side of a table's cells."""
    cells = re.sub(r"\s*(?:</?t[dhr]\b[^>]*>\s*)+", "|", path.read_text(encoding="utf-8"))
    return html.unescape(re.sub("<[^>]+>", "", cells))


def fill(blank, answers):
    """Whether the trials are unusual is read from the chance that the sheet prints."""
    workbook = load_workbook(blank)
    if luck := LUCK.search(" ".join(str(cell) for row in workbook.active.values for cell in row)):
        answers = {"data_verdict": "unusual" if float(luck[1]) <= 5 else "not unusual"} | answers
    for name, answer in answers.items():
        if f"rb_{name}" in workbook.defined_names and (cell := named_cell(workbook, name)).value is None:
            is_long = isinstance(answer, float) or (isinstance(answer, Fraction) and answer.denominator > 10**5)
            cell.value = float(f"{float(answer):.4g}") if is_long else str(answer)
    workbook.save(Path("filled", blank.name))


def test_no_built_in_lab_is_left_out():
    assert set(LABS) == {*builtin_labs(), "larger-die"}


@pytest.mark.parametrize("lab", LABS)
def test_a_class_goes_from_phones_to_full_marks(app, lab):
    source = lab if lab in builtin_labs() else ROOT / f"data/labs/{lab}.toml"
    done = record(app, lab, source)
    Path("filled").mkdir()
    with Rollbook("class.db") as book:
        reports = book.report(classroom="8B", formats=["html"])
        screening = book.screen(classroom="8B")
        sheets = book.worksheet("8B", formats=["xlsx"])
        for name in NAMES:
            fill(Path(f"reports/worksheets/8B - {name}.xlsx"), answers_for(lab, done[name]))
        marks = book.check("filled")
    assert (reports.failures, sheets.failures, marks.failures, marks.warnings) == ((),) * 4

    assert repr(screening).startswith(f"<Screening of {len(NAMES)}:")
    assert [flag for flag in screening.to_dict()["flags"] if len(flag["students"]) > 1] == []  # nobody copied

    assert [path.stem for path in reports.paths[4:]] == NAMES
    named, nameless = map(text_of, reports.paths[1:3])
    assert (NAMES[-1] in named, NAMES[-1] in nameless) == (True, False)
    assert f" {len(NAMES)} students" in nameless
    figures = re.findall(r"^\W*(Figure \d+[a-z]?)\. ", named, re.MULTILINE)
    assert len(set(figures)) == len(figures) > 3
    for at, part in enumerate(LABS[lab]):
        pooled = part.pooled([own[at] for own in done.values() if at in own])
        assert [each for each in pooled if each not in nameless] == []

    feedback = text_of(Path("reports/8B feedback to print.html"))
    assert re.findall("(?:To put right|Right method|Left blank|Not marked yet)(?s:.{300})", feedback) == []
    with marks.paths[1].open(encoding="utf-8-sig") as file:
        assert [(row["Student"], float(row["Percent"])) for row in csv.DictReader(file)] == [(n, 100) for n in NAMES]
