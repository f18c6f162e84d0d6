"""A teacher may have copied any of release 1's templates, as its manual suggests. Each must still work, and show."""

import re
from functools import cache
from pathlib import Path
from zipfile import ZipFile

import pytest

from rollbook.analysis.theory import theory_of
from rollbook.dice import Dice
from rollbook.document import Chart, Table
from rollbook.report.classroom.class_report import class_reports
from rollbook.report.classroom.hand_ins import HandIns
from rollbook.report.classroom.index import teacher_index
from rollbook.report.comparison import comparison_report
from rollbook.report.lab import lab_report
from rollbook.report.options import ReportOptions
from rollbook.report.prose import RETIRED
from rollbook.report.theory import theory_report
from tests.report.cases import AWKWARD, CHICAGO, CRAPS, LAB_COUNTS, LUCKY_SEVEN, analysed, prose_of, report, tally
from tests.report.classroom.classes import student, study

pytestmark = pytest.mark.slow

with ZipFile(Path(__file__).with_name("release-1-templates.zip")) as archive:
    RELEASE_1 = {name: archive.read(name).decode() for name in archive.namelist()}
MARK = "The teacher was here."


@cache
def studies():
    labs = [analysed(*AWKWARD[case]()) for case in ("craps", "chicago", "own-game-tally", "loaded-d6")]
    labs.append(analysed(AWKWARD["craps"]()[0], None, ("fair", "7>6", "doubles=1/6")))
    return labs, [study(student("Ana", 100), student("Ben", 100), game=game) for game in ("craps", "chicago")]


def documents(folder, level):
    options, (labs, classes) = ReportOptions(level, templates=folder, class_rolls=tally(LAB_COUNTS)), studies()
    yield from (lab_report(each, options) for each in labs)
    yield from (class_reports(each, "8B", options)[0] for each in classes)
    yield comparison_report(classes[0], options)
    yield teacher_index(classes[0], "8B", [], {}, HandIns(), options)
    for subject in (Dice.parse("3d6"), CRAPS, CHICAGO, LUCKY_SEVEN):
        yield theory_report(theory_of(subject), level, folder)


def copied(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{RELEASE_1[name]}\n\n{MARK} ({name})\n", encoding="utf-8")
    return folder


def shown_in(folder, level):
    """The teacher's templates that the reports show. Every figure that they name must be there."""
    found = set()
    for document in documents(folder, level):
        text = prose_of(document)
        labels = [block.label for block in document.blocks if isinstance(block, Table | Chart) and block.label]
        assert set(re.findall(r"Figure \d+", text)) <= set(labels) and len(set(labels)) == len(labels)
        found |= set(re.findall(rf"{MARK} \((.*?)\)", text))
    return found


@pytest.mark.parametrize("level", ["basic", "advanced"])
def test_the_whole_of_release_1_as_a_teachers_folder(tmp_path, level):
    unused = {"games/any/no_replay.txt", *(["lab/statistics.txt"] if level == "basic" else [])}
    assert shown_in(copied(tmp_path, RELEASE_1), level) >= set(RELEASE_1) - unused - {"games/any/replay_in_brief.txt"}


@pytest.mark.parametrize("bit", range(6))
@pytest.mark.parametrize("value", [0, 1])
def test_old_and_new_templates_mix(tmp_path, bit, value):
    """Between them, these halves set each old template beside each other template's new version."""
    names = {name for number, name in enumerate(sorted(RELEASE_1)) if number >> bit & 1 == value}
    assert shown_in(copied(tmp_path, names), "standard") >= {name for name in names if name in SECTIONS}


SECTIONS = {name for name in RELEASE_1 if name.startswith(("lab/", "classroom/"))} - {"lab/statistics.txt"}


def test_a_replaced_section_shows_even_where_rollbooks_own_would_be_silent(tmp_path):
    names = {"lab/luck.txt", "lab/faces.txt", "lab/analysis.txt", "lab/class.txt", "lab/hypothesis.txt"}
    options = ReportOptions("basic", templates=copied(tmp_path, names), class_rolls=tally(LAB_COUNTS))
    assert prose_of(lab_report(studies()[0][1], options)).count(MARK) == len(names)


def test_a_copy_may_include_a_retired_template(tmp_path):
    document = report(tally(LAB_COUNTS), CRAPS, templates=copied(tmp_path, ["games/craps/replay.txt"]))
    assert RETIRED["games/any/no_replay.txt"].strip() in prose_of(document)


def test_an_old_verdict_is_not_put_to_a_new_kind_of_claim(tmp_path):
    folder = copied(tmp_path, ["verdicts/theory.txt", "verdicts/data.txt"])
    assert "any other" not in prose_of(report(tally(LAB_COUNTS), None, ["6>5"], templates=folder))


def test_a_figure_that_only_the_teacher_mentions_is_shown(tmp_path):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab/errors.txt").write_text('See {{ figure("residuals") }}.', encoding="utf-8")
    document = report(tally(LAB_COUNTS), templates=tmp_path)
    (label,) = re.findall(r"See (Figure \d+)\.$", prose_of(document), re.MULTILINE)[-1:]
    assert any(
        block.label == label and block.y_label == "Residual" for block in document.blocks if isinstance(block, Chart)
    )
