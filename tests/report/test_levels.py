"""Each level keeps to its reader and its length, and all of them conclude alike."""

import re
import subprocess

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from rollbook.analysis.study import analyze_sessions
from rollbook.dice import Dice
from rollbook.document import Chart, Heading, Table
from rollbook.labs.catalog import builtin_labs
from rollbook.render.formats import render
from rollbook.render.paper import paper_named
from rollbook.report.classroom.class_report import class_reports
from rollbook.report.lab import lab_report
from rollbook.report.options import LEVELS, ReportOptions
from rollbook.report.summary import summary
from rollbook.report.terms import hypotheses_to_test
from rollbook.rolls import Rolls, RollSession
from tests.programs import need
from tests.report.cases import (
    AWKWARD,
    CHICAGO,
    CRAPS,
    LAB_COUNTS,
    LUCKY_SEVEN,
    TWO_DICE,
    analysed,
    cells_of,
    prose_of,
    report,
    section,
    tally,
    thrown,
)
from tests.report.labs import analyses_of, written_up

# How the answer reads, for what theory and the rolls each say.
ANSWERS = {
    ("true", "support"): "yes, and the rolls support that",
    ("true", "consistent"): "yes, and the rolls fit that",
    ("true", "against"): "yes, but the rolls point against that",
    ("true", "unusual"): "yes, but the rolls do not fit that",
    ("true", "cannot-tell"): "yes, but the rolls alone cannot tell",
    ("false", "support"): "no, but the rolls suggest yes",
    ("false", "consistent"): "no, but the rolls alone cannot rule it out",
    ("false", "against"): "no, and so do the rolls",
    ("false", "unusual"): "no, and so do the rolls",
    ("false", "cannot-tell"): "no, but the rolls alone cannot tell",
}


def check_wording(document, level, dice):
    text = prose_of(document)
    tables = [block for block in document.blocks if isinstance(block, Table) and not block.spreadsheet_only]
    text += "".join(f"\n{column.heading}" for table in tables for column in table.columns)
    assert not re.search(r"\bprove|dice are fair|die is fair|p = 0\.0+\b|p = 1\.0|\bnan\b|\binf\b|None(?! of)", text)
    assert not re.search(r"\b1 (rolls|times|games)\b|[a-z]\.[A-Z]| [,.;)]|\( |  |\*\*|[\x00-\x09]", text)
    assert not re.search(r"There is no|is unknown|does not say|not a question|standard hypothesis|under it", text)
    other_word = "total" if dice.is_plain_sum else "sum"
    assert not re.search(rf"\b{other_word}s?\b(?! variation)", text, re.IGNORECASE)
    if level == "basic":
        assert not re.search(r"χ²|\bp [=<>]|p-value|interval|confiden|exploratory|percentage points", text)
    for block, following in zip(document.blocks, document.blocks[1:], strict=False):
        assert not (isinstance(block, Heading) and isinstance(following, Heading) and following.level <= block.level)


def check_conclusions(document, analysis, *headings):
    text, unusual = prose_of(document), analysis.fairness.unusual
    assert ("The rolls are unusual" in text, "show no sign of bias" in text) == (unusual, not unusual)
    if "Decision:" in text:
        assert ("is rejected" in text, "is not rejected" in text) == (unusual, not unusual)
    answers = [ANSWERS[each.theory, each.data] for each in analysis.hypotheses if each.row]
    for part in [section(document, heading) for heading in headings] or [text]:
        assert re.findall(r"Theory says ((?:yes|no), .*?)\.", part) == answers
        assert ("The rolls are unusual" in part) == unusual


def check_report(analysis):
    for level in LEVELS:
        document = lab_report(analysis, ReportOptions(level))
        check_wording(document, level, analysis.dice)
        check_conclusions(document, analysis, "Abstract", "Conclusion")
        figures = [block for block in document.blocks if isinstance(block, Table | Chart)]
        labels = [block.label for block in figures if block.label.startswith("Figure")]
        assert labels == [f"Figure {number}" for number in range(1, len(labels) + 1)]
        assert set(re.findall(r"Figure \d+", prose_of(document))) == set(labels)
        assert all(len(block.rows) <= 35 for block in figures if isinstance(block, Table))


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data(case):
    check_report(analysed(*AWKWARD[case]()))


@st.composite
def experiments(draw):
    """Two students' rolls, fair or loaded, with any hypothesis that a page offers."""
    notation, game = draw(
        st.sampled_from([("2d6", CRAPS), ("2d6", CHICAGO), ("2d6", LUCKY_SEVEN), ("2d6", None), ("d8", None)])
    )
    dice, generator = Dice.parse(notation), np.random.default_rng(draw(st.integers(0, 1000)))
    sides = [*dice.faces[0], *[dice.faces[0][-1]] * draw(st.sampled_from([0, 1, 4]))]
    n, as_tally = draw(st.sampled_from([2, 40])), draw(st.booleans())
    rolled = [Rolls.from_faces(dice, generator.choice(sides, (n, dice.count))) for _ in "AB"]
    offered = [text for text, _ in hypotheses_to_test(dice, game) if not (as_tally and "doubles" in text)]
    sessions = [
        RollSession(name, tally(rolls.counts, notation) if as_tally else rolls, "manual", student=name)
        for name, rolls in zip("AB", rolled, strict=True)
    ]
    return sessions, game, draw(st.lists(st.sampled_from(offered), max_size=2))


@settings(max_examples=20, derandomize=True, deadline=None, phases=[Phase.generate])
@given(experiments())
def test_every_level_and_report_concludes_alike(experiment):
    sessions, game, claims = experiment
    alone, together = analyze_sessions(sessions[:1], game, claims), analyze_sessions(sessions, game, claims)
    check_report(alone.sessions[0])
    for level in LEVELS:
        in_terminal, of_class = summary(alone, level), class_reports(together, "8B", ReportOptions(level))[0]
        check_conclusions(in_terminal, alone.sessions[0])
        check_conclusions(of_class, together.pooled, "Summary")
        for document in (in_terminal, of_class):
            check_wording(document, level, sessions[0].dice)


def in_pdf(document):
    """Each page's text, on Letter, which is the shorter paper."""
    need("poppler", "pdftotext")
    pdf = render(document, "pdf", None, paper_named("letter"))
    return (
        subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True)
        .stdout.decode()
        .split("\f")[:-1]
    )


LOADED = Rolls.from_faces(TWO_DICE, np.random.default_rng(1).choice([1, 2, 3, 4, 5, 6, 6, 6], (100, 2)))
STUDENT = {"student": "Ann Lee", "classroom": "8B", "source": "Ann Lee.xlsx"}


@pytest.mark.parametrize("rolls", [tally(LAB_COUNTS), thrown("2d6", 100), LOADED])
@pytest.mark.parametrize(("level", "most_pages", "most_words"), [("basic", 3, 900), ("standard", 5, 1500)])
def test_the_length_of_a_craps_report(rolls, level, most_pages, most_words):
    pages = in_pdf(report(rolls, CRAPS, session=STUDENT, level=level, class_rolls=thrown("2d6", 1000)))
    text = " ".join(pages)
    assert len(pages) <= most_pages
    assert len((text if rolls.totals is None else text.split("Appendix")[0]).split()) <= most_words


@pytest.mark.parametrize("name", [name for name in builtin_labs() if name not in ("craps", "chicago")])
@pytest.mark.parametrize(("level", "most_pages", "most_words"), [("basic", 3, 900), ("standard", 5, 1500)])
def test_every_lab_keeps_to_that_length(name, level, most_pages, most_words):
    pages = in_pdf(written_up(analyses_of(name), level))
    assert len(pages) <= most_pages
    assert len(" ".join(pages).split("Appendix")[0].split()) <= most_words


def test_chicago_opens_with_its_winnings():
    pages = in_pdf(report(thrown("2d6", 100), CHICAGO, level="advanced"))
    assert len(pages) <= 5 and "−$23" in pages[0] and "Hits and misses" in pages[0]


def test_one_die_opens_with_its_verdict():
    document = report(tally(dict.fromkeys(range(1, 12), 3) | dict.fromkeys(range(12, 20), 2) | {20: 11}, "d20"))
    assert len(in_pdf(document)) <= 3
    assert section(document, "Abstract").startswith(
        "The rolls are unusual for a fair die. The face 20 came up 11 times"
    )
    assert (
        sum(row.count("1/20") for block in document.blocks if isinstance(block, Table) for row in cells_of(block)) == 1
    )
