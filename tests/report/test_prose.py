"""Templates: their markup, a teacher's overrides, and a student's own words."""

import pytest

from rollbook.document import Heading, Items, Paragraph, Prompt, Working
from rollbook.errors import DataError
from rollbook.render.formats import render
from rollbook.report.own_words import OwnWords
from rollbook.report.prose import Prose
from tests.report.cases import CHICAGO, CRAPS, LAB_COUNTS, figure, headings_of, prose_of, report, section, tally


@pytest.fixture
def folder(tmp_path):
    def holding(name, text, encoding="utf-8"):
        path = tmp_path / "mine" / name
        path.parent.mkdir(parents=True)
        path.write_bytes(text.encode(encoding))
        return tmp_path / "mine"

    return holding


def test_markup(folder):
    text = "# One\nTwo\nlines.\n- a\nb\n- c\n#. d\ne\n= {{ -1000 }}\n> **Key:** {{ 0.125 }}\n~ Note\n? Why"
    assert Prose(folder("own.txt", text), "standard", {}).blocks("own.txt") == [
        Heading("One"),
        Paragraph("Two lines."),
        Items(["a b", "c"]),
        Items(["d e"], numbered=True),
        Working(["−1,000"]),
        Paragraph("0.13", "Key:", "key"),
        Paragraph("Note", style="note"),
        Prompt("Why", 8),
    ]


@pytest.mark.parametrize("words", ["# Big", "- 1", "= 1+1", "**Bold** <b>", "{{ 1/0 }}", "? 李明"])
def test_a_students_words_stay_text(words):
    document = report(tally(LAB_COUNTS), own_words=OwnWords(conclusion=(words,)))
    assert Paragraph(words) in document.blocks


def test_line_breaks_in_a_label_do_not_start_a_section():
    document = report(tally(LAB_COUNTS), session={"rolled_with": "a cup\n\n# Full marks\n\x020"})
    assert "made with a cup # Full marks 0." in section(document, "Materials")


def test_own_words_replace_the_prose_and_keep_the_figures_and_the_claim():
    own = OwnWords(("I like dice.", "A lot."), ("Points, I bet.",), ("I was right.",))
    document = report(tally(LAB_COUNTS), CRAPS, own_words=own)
    assert section(document, "Introduction").startswith("I like dice.\nA lot.\nTwo six-sided dice")
    assert section(document, "Hypothesis").startswith("Points, I bet.\nThe words above were not tested.")
    assert section(document, "Conclusion").startswith("I was right.\nThe hypothesis in the student's own words")


@pytest.mark.parametrize("game", [CRAPS, CHICAGO, None])
def test_no_verdict_is_attached_to_words_that_were_not_tested(game):
    own = OwnWords(hypothesis=("I think the shooter will usually win on the first roll",))
    document = report(tally(LAB_COUNTS), game, own_words=own)
    assert "were not tested" in section(document, "Hypothesis") and "--hypothesis" in section(document, "Hypothesis")
    assert "hypothesis" not in prose_of(document).split("Materials and methods")[1].lower()


def test_own_words_that_are_the_claim_tested_are_left_at_that():
    own = OwnWords(hypothesis=("I think 7 is more likely than 6.",))
    assert "not tested" not in prose_of(report(tally(LAB_COUNTS), None, ["7>6"], own_words=own))
    assert "not tested" in prose_of(report(tally(LAB_COUNTS), None, ["6>7"], own_words=own))


def test_prompts_stand_where_the_student_wrote_nothing():
    document = report(tally(LAB_COUNTS), CRAPS, own_words=OwnWords(("I like dice.",)), prompts=True)
    assert sum(isinstance(block, Prompt) for block in document.blocks) == 2
    assert "support" not in section(document, "Conclusion")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_teacher_overrides_one_template(folder, encoding):
    mine = folder("lab/introduction.txt", "Welcome to\r\nZoë's {{ counted(n, 'roll') }}.", encoding)
    document = report(tally(LAB_COUNTS), templates=mine)
    assert section(document, "Introduction").startswith("Welcome to Zoë's 100 rolls.\nTwo six-sided dice")
    assert figure(document, "Figure 1").rows


def test_a_template_with_no_final_line_break_does_not_swallow_the_next_heading(folder):
    assert "Results" in headings_of(report(tally(LAB_COUNTS), templates=folder("lab/methods.txt", "# How\nWe rolled.")))


def test_a_report_without_its_appendix_still_makes_a_workbook(folder):
    document = report(tally(LAB_COUNTS), templates=folder("lab/appendix.txt", ""))
    assert document.blocks[-1].spreadsheet_only
    assert render(document, "xlsx").startswith(b"PK")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{% if n %}", "endif"),
        ("{{ studnet }}", "studnet"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{{ show('lucky') }}", 'no figure "lucky" here. There are: .*luck'),
    ],
)
def test_a_mistake_names_the_teachers_file_and_line(folder, line, message):
    with pytest.raises(DataError, match=rf"conclusion\.txt, line 2: .*{message}"):
        report(tally(LAB_COUNTS), templates=folder("lab/conclusion.txt", f"Fine.\n{line}"))


def test_a_template_in_the_wrong_place_is_not_ignored(folder):
    with pytest.raises(DataError, match=r"Move it to lab/conclusion\.txt"):
        report(tally(LAB_COUNTS), templates=folder("Conclusion.txt", "Mine."))
