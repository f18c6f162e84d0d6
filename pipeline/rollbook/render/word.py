"""A document for Word, built from Word's own styles so that a student can go on editing it."""

import io
import math
from datetime import UTC, datetime
from html import escape
from typing import NamedTuple

import docx
from docx.document import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from rollbook.document import Block, Chart, DataTable, Document, Heading, Items, Paragraph, Prompt, Table, Working
from rollbook.render.columns import data_widths, fitted, needs_of
from rollbook.render.palette import ACCENT, MUTED, SHADES, TINT
from rollbook.render.paper import A4, Paper
from rollbook.render.values import (
    MOST_ROWS_ON_ONE_PAGE,
    data_rows,
    introductions,
    on_page,
    printable,
    shade_of,
    shown,
    text_columns,
)

TEXT_WIDTH = Mm(166)
TABLE_EM, DATA_EM = 9.3, 7.5  # points
DATA_COLUMNS_ACROSS = 16
CELL_STYLES = {  # size, padding, alignment
    "Table Text": (9, 1.5, WD_ALIGN_PARAGRAPH.LEFT),
    "Table Number": (9, 1.5, WD_ALIGN_PARAGRAPH.RIGHT),
    "Table Square": (9, 5, WD_ALIGN_PARAGRAPH.CENTER),
    "Table Data": (DATA_EM, 0.5, WD_ALIGN_PARAGRAPH.RIGHT),
}
PARAGRAPH_STYLES = {"body": "Normal", "key": "KeyResult", "note": "Note"}


class CellLook(NamedTuple):
    fill: str = "auto"
    font: str = ""


PLAIN, TINTED, STRONG = CellLook(), CellLook(TINT), CellLook(TINT, "<w:b/>")
SHADED = [PLAIN, CellLook(SHADES[1], "<w:b/>"), CellLook(SHADES[2], "<w:i/>")]


def to_docx(document: Document, paper: Paper = A4) -> bytes:
    word = docx.Document()
    _set_up_page(word, paper)
    _add_styles(word)
    about = word.core_properties
    about.title, about.author = printable(document.title)[:255], printable(document.author)[:255]
    about.comments = about.last_modified_by = ""
    about.created = about.modified = datetime.now(UTC)
    _paragraph(word, document.title, "Title")
    if document.byline:
        _paragraph(word, " · ".join(document.byline), "Subtitle")
    blocks = on_page(document)
    sticky = introductions(blocks)
    for at, block in enumerate(blocks):
        _add(word, block, at in sticky)
    file = io.BytesIO()
    word.save(file)
    return file.getvalue()


def _add(word: WordFile, block: Block, sticky: bool) -> None:
    match block:
        case Heading():
            heading = _paragraph(word, block.text, f"Heading{block.level}")
            heading.paragraph_format.page_break_before = block.new_page or None
        case Paragraph():
            paragraph = _paragraph(word, block.text, PARAGRAPH_STYLES[block.style], block.lead)
            paragraph.paragraph_format.keep_with_next = sticky or None
        case Items():
            _items(word, block)
        case Working():
            _paragraph(word, "\n".join(block.lines), "Working")
        case Prompt():
            _paragraph(word, block.text, "Prompt")
            for _ in range(block.lines):
                _paragraph(word, "\t", "Answer")
        case Chart():
            _chart(word, block)
        case Table():
            _table(word, block)
        case DataTable():
            _data(word, block)


def _paragraph(word: WordFile, text: str, style: str, lead: str = "") -> WordParagraph:
    paragraph = word.add_paragraph()
    paragraph._p.style = style  # by id, since python-docx searches every style for a name
    if lead:
        paragraph.add_run(printable(lead) + " ").bold = True
    paragraph.add_run(printable(text))
    return paragraph


def _items(word: WordFile, block: Items) -> None:
    paragraphs = [_paragraph(word, item, "ListNumber" if block.numbered else "ListBullet") for item in block.items]
    if block.numbered:
        # Without a numbering of its own, each list would count on from the one before.
        numbering = word.part.numbering_part.element
        shared = numbering.num_having_numId(word.styles["List Number"].element.pPr.numPr.numId.val)
        own = numbering.add_num(shared.abstractNumId.val)
        own.add_lvlOverride(ilvl=0).add_startOverride(1)
        for paragraph in paragraphs:
            paragraph._p.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = own.numId


def _caption(word: WordFile, figure: Table | DataTable | Chart) -> None:
    if figure.label or figure.caption:
        _paragraph(word, figure.caption, "Caption", figure.label and figure.label + ".")
    elif word.element.body[-2].tag == qn("w:tbl"):
        _paragraph(word, "", "Gap")  # tables that touch would be joined


def _chart(word: WordFile, chart: Chart) -> None:
    from rollbook.render.charts.picture import png

    _caption(word, chart)
    # LibreOffice keeps a caption on the same page as a table, but not as a bare picture.
    holder = word.add_table(1, 1)
    holder.rows[0]._tr.get_or_add_trPr().append(_element("w:cantSplit"))
    paragraph = holder.cell(0, 0).paragraphs[0]
    paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
    picture = paragraph.add_run().add_picture(io.BytesIO(png(chart)), width=Mm(155))
    picture._inline.docPr.set("descr", printable(chart.alt))


def _table(word: WordFile, table: Table) -> None:
    _caption(word, table)
    styles = ["TableSquare" if table.grid else "TableText" if words else "TableNumber" for words in text_columns(table)]
    rows = [[shown(cell) for cell in row.cells] for row in table.rows]
    looks = [
        [
            STRONG if row.kind != "ordinary" or (table.grid and not at) else SHADED[shade_of(cell)]
            for at, cell in enumerate(row.cells)
        ]
        for row in table.rows
    ]
    widths = fitted(table, needs_of(table, rows), TEXT_WIDTH.pt / TABLE_EM)
    _grid(word, [column.heading for column in table.columns], rows, looks, styles, [TABLE_EM * each for each in widths])
    _paragraph(word, table.note, "Note" if table.note else "Gap")


def _data(word: WordFile, data: DataTable) -> None:
    """Strips side by side, each read downwards."""
    _caption(word, data)
    headings, rows = data_rows(data)
    strips = max(1, min(DATA_COLUMNS_ACROSS // max(len(headings), len(data.columns)), math.ceil(len(rows) / 10)))
    length = math.ceil(len(rows) / strips)
    widths = [DATA_EM * (width + 1.6) for width in data_widths(headings, rows)] * strips
    rows += [("",) * len(headings)] * (length * strips - len(rows))
    packed = [[cell for row in rows[at::length] for cell in row] for at in range(length)]
    looks = [TINTED, *[PLAIN] * (len(headings) - 1)] * strips
    _grid(word, headings * strips, packed, [looks] * length, ["TableData"] * len(widths), widths)
    _paragraph(word, "", "Gap")


def _grid(
    word: WordFile,
    headings: list[str],
    rows: list[list[str]],
    looks: list[list[CellLook]],
    styles: list[str],
    widths: list[float],
) -> None:
    grid = word.add_table(0, len(headings))
    grid._tbl.tblStyle_val = "TableGrid"
    grid.autofit = False
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Pt(width * min(1, TEXT_WIDTH.pt / sum(widths)))
    # Rows are parsed from XML, since python-docx would take many seconds over 10,000 records.
    flow = '<w:keepNext w:val="0"/>' if len(rows) > MOST_ROWS_ON_ONE_PAGE else ""
    xml = [_row_xml(headings, [STRONG] * len(headings), styles, "", "<w:tblHeader/>")] if any(headings) else []
    xml += [_row_xml(texts, each, styles, flow, "") for texts, each in zip(rows, looks, strict=True)]
    grid._tbl.extend(map(parse_xml, xml))


def _row_xml(texts: list[str], looks: list[CellLook], styles: list[str], flow: str, role: str) -> str:
    cells = "".join(
        f'<w:tc><w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="{look.fill.lstrip("#")}"/></w:tcPr>'
        f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{flow}</w:pPr>'
        f"<w:r><w:rPr>{look.font}</w:rPr><w:t>{escape(printable(text))}</w:t></w:r></w:p></w:tc>"
        for text, look, style in zip(texts, looks, styles, strict=True)
    )
    return f"<w:tr {nsdecls('w')}><w:trPr><w:cantSplit/>{role}</w:trPr>{cells}</w:tr>"


def _set_up_page(word: WordFile, paper: Paper) -> None:
    page = word.sections[0]
    page.page_width, page.page_height = Mm(paper.width), Mm(paper.height)
    page.left_margin = page.right_margin = Mm((paper.width - TEXT_WIDTH.mm) / 2)
    page.top_margin = page.bottom_margin = Mm(20)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(_element("w:fldSimple", instr="PAGE"))
    for language in word.styles.element.iter(qn("w:lang")):
        language.set(qn("w:val"), "en-GB")


def _add_styles(word: WordFile) -> None:
    normal = word.styles["Normal"]
    normal.paragraph_format.line_spacing = 1.05
    normal.font.name, normal.font.size, normal.paragraph_format.space_after = "Arial", Pt(10.5), Pt(7)
    for name, size in [("Title", 22), ("Subtitle", 11), ("Heading 1", 14), ("Heading 2", 11.5), ("Caption", 9.5)]:
        style = word.styles[name]
        style.element.get_or_add_rPr()._remove_rFonts()  # the theme's font would win over ours
        style.font.name, style.font.size, style.font.italic = "Arial", Pt(size), False
        style.font.color.rgb = RGBColor.from_string((MUTED if name == "Subtitle" else ACCENT)[1:])
        style.paragraph_format.keep_with_next, style.paragraph_format.space_after = True, Pt(5)
    word.styles["Heading 1"].paragraph_format.space_before = Pt(14)
    word.styles["Caption"].font.bold = False
    for border in word.styles["Table Grid"].element.xpath(".//w:tblBorders/*"):
        border.set(qn("w:color"), "9AA2AB")
    word.styles["Caption"].paragraph_format.space_before = Pt(8)

    names = ["Key Result", "Note", "Working", "Prompt", "Answer", "Gap", *CELL_STYLES]
    key, note, working, prompt, answer, gap, *cells = added = [
        word.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH) for name in names
    ]
    for style in added:
        style.base_style = normal
    key.paragraph_format.keep_together = True
    key.element.get_or_add_pPr().append(_element("w:shd", val="clear", color="auto", fill=TINT[1:]))
    note.font.size, note.font.color.rgb = Pt(8.5), RGBColor.from_string(MUTED[1:])
    gap.font.size, gap.paragraph_format.space_after = Pt(2), Pt(5)
    note.paragraph_format.space_before = Pt(3)
    working.paragraph_format.left_indent, working.paragraph_format.keep_together = Mm(8), True
    prompt.font.italic = prompt.paragraph_format.keep_with_next = True
    answer.paragraph_format.tab_stops.add_tab_stop(TEXT_WIDTH, WD_TAB_ALIGNMENT.RIGHT, WD_TAB_LEADER.LINES)
    for style, (size, padding, side) in zip(cells, CELL_STYLES.values(), strict=True):
        style.font.size, layout = Pt(size), style.paragraph_format
        layout.space_before = layout.space_after = Pt(padding)
        layout.line_spacing, layout.keep_with_next = 1, True
        layout.alignment = side


def _element(tag: str, **attributes: str) -> BaseOxmlElement:
    element: BaseOxmlElement = OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()})
    return element
