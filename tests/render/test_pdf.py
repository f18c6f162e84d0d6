"""PDFs are read back with poppler, which shares no code with Typst."""

import re
import subprocess
from functools import partial
from unittest import mock

import numpy as np
import pytest
import typst

from rollbook.document import Blank, Column, Document, Heading, Items, Paragraph, Prompt, Row, Table, Working
from rollbook.errors import DataError, UsageError
from rollbook.render.formats import render
from rollbook.render.paper import paper_named
from tests.programs import need
from tests.render.samples import AWKWARD_NAMES, bar_chart, log, packet, survey

NAMES = ["Zoë Nguyễn", "Дмитрий", "Ελένη", "محمد", "שרה"]
IN_OTHER_SCRIPTS = ["李明", "さくら", "김민준", "प्रिया", "রহিম", "கவி", "สมชาย", "ሰላም"]


def poppler(program, pdf, *flags):
    command = [need("poppler", program), *flags, "-", *(["-"] if program == "pdftotext" else [])]
    return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()


def pages_of(pdf):
    return [" ".join(page.split()) for page in poppler("pdftotext", pdf, "-layout").split("\f")[:-1]]


def strictly(document):
    """PDF/UA has Typst refuse a letter that no font has, a picture with no text alternative, or a skipped level."""
    with mock.patch.object(typst, "compile", partial(typst.compile, pdf_standards="ua-1")):
        return render(document, "pdf")


def test_every_kind_of_block_is_set_and_tagged():
    pdf = strictly(survey())
    text = " ".join(pages_of(pdf))
    for expected in ["Cups of tea", "2. Count the cups.", "3 4 4/8 50.0% 3.5", "−$2.09", "6/8 = 3/4", "Day Morning"]:
        assert expected in text
    structure = poppler("pdfinfo", pdf, "-struct")
    assert {"H1", "H2", "P", "L", "Table", "TH", "TD", "Figure"} <= set(re.findall(r"^ *(\w+)", structure, re.M))
    assert b"Three cups is the most common." in pdf
    assert re.search(r"Title: +Cups of tea\n.*Author: +A. Student", poppler("pdfinfo", pdf), re.S)


def test_names_in_common_scripts_need_no_font_of_the_computers():
    document = Document("Names", [Paragraph(name) for name in NAMES], NAMES[:4])
    with mock.patch.object(typst, "Fonts", partial(typst.Fonts, include_system_fonts=False)):
        from rollbook.render.pdf import typeset

        with mock.patch.object(typeset, "_fonts", typeset._fonts.__wrapped__):
            (text,) = pages_of(strictly(document))
    assert set("".join(NAMES)) <= set(text)


def test_other_scripts_use_the_computers_fonts():
    listing = [need("fontconfig", "fc-list")]
    if not all(subprocess.check_output([*listing, f":charset={ord(name[0]):x}"]) for name in IN_OTHER_SCRIPTS):
        pytest.skip("This computer lacks a font for one of these scripts.")
    (text,) = pages_of(strictly(Document("Names", [Paragraph(name) for name in IN_OTHER_SCRIPTS])))
    assert set("".join(IN_OTHER_SCRIPTS)) <= set(text)


@pytest.mark.parametrize("text", [*AWKWARD_NAMES[:5], '#read("pyproject.toml")', "*a* _b_ @c // d ]", "a--b \\ 'c'"])
def test_text_stays_text(text):
    table = Table([Column(text)], [Row([text])], text, note=text)
    blocks = [
        Heading(text),
        Paragraph(text),
        Items([text]),
        Working([text]),
        Prompt(text),
        table,
        bar_chart(label=text),
    ]
    (page,) = pages_of(render(Document(text, blocks, [text]), "pdf"))
    assert page.count(text) == 13


@pytest.mark.parametrize(("paper", "size"), [("A4", "595.276 x 841.89"), ("letter", "612 x 792")])
def test_paper(paper, size):
    assert size in poppler("pdfinfo", render(Document("Empty", []), "pdf", paper=paper_named(paper)))


def test_an_unknown_paper_is_refused():
    with pytest.raises(UsageError, match="a4 or letter"):
        paper_named("A3")


def test_a_packet_starts_each_document_on_its_own_page_1():
    documents = [Document("Log", [Paragraph("Some"), Heading("More", new_page=True)], [name]) for name in ("Al", "Bo")]
    assert pages_of(packet(documents, "pdf")) == [
        "Log Al Some Al 1",
        "More Al 2",
        "Log Bo Some Bo 1",
        "More Bo 2",
    ]


def test_nothing_runs_off_the_page():
    digits = "1234567890" * 30
    wide = Table([Column("Heading")] * 16, [Row([123456] * 15 + [Blank("box")])])
    tall = Table([Column("Row"), Column("Chance")], [Row([at, digits if at == 3 else "end"]) for at in range(150)])
    pdf = render(Document("Edges", [Paragraph(digits), Working([digits]), wide, tall]), "pdf")
    boxes = poppler("pdftotext", pdf, "-bbox")
    assert max(map(float, re.findall(r'xMax="([\d.]+)', boxes))) < 595 - 50
    assert (boxes.count(">123,456<"), boxes.count(">end<")) == (15, 149)


def test_a_teachers_template_is_used_and_its_mistakes_are_named(tmp_path):
    (tmp_path / "pdf").mkdir()
    template = tmp_path / "pdf" / "document.typ"
    (tmp_path / "name.txt").write_text("Our school", encoding="utf-8")
    template.write_text('#read("/name.txt"): #json(bytes(sys.inputs.about)).title', encoding="utf-8")
    assert pages_of(render(survey(), "pdf", tmp_path)) == ["Our school: Cups of tea"]
    template.write_text("#nonsense", encoding="utf-8")
    with pytest.raises(DataError, match=r"(?s)document.typ.*nonsense"):
        render(survey(), "pdf", tmp_path)


def test_a_question_stays_on_the_page_of_its_table():
    table = Table([Column("Answers")], [Row([Blank(f"box{at}")]) for at in range(12)])
    pages = pages_of(render(Document("Sheet", [Prompt("Think.", 24), Paragraph("Fill this in.", "2."), table]), "pdf"))
    assert pages[1].startswith("2. Fill this in. Answers")


def test_two_figures_share_a_row_only_if_they_fit():
    def tops(words):
        tables = [Table([Column(side)], [Row([words])], beside=True) for side in ("Left", "Right")]
        boxes = poppler("pdftotext", render(Document("Pair", tables), "pdf"), "-bbox")
        return re.findall(r'yMin="([\d.]+)"[^>]*>(?:Left|Right)<', boxes)

    assert [len(set(tops(words))) for words in ("Short", "A long line of words. " * 4)] == [1, 2]


@pytest.mark.parametrize("days", [90, 600])
def test_every_record_is_listed_on_one_line(days):
    parts = np.where(np.arange(days) % 25 < 2, -1, np.arange(days) % 2 + 1)
    text = " ".join(pages_of(render(Document("Log", [log(parts, parts, np.arange(days) + 7000)]), "pdf")))
    for day, part in enumerate(parts):
        assert (f" {day + 1} {part} {part} {day + 7000} " if part > 0 else f" {day + 1} {day + 7000} ") in text
