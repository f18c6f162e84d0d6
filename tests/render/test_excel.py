import io
import zipfile
from fractions import Fraction

import numpy as np
import openpyxl
import pytest

from rollbook.document import Bars, Blank, Cell, Chart, Column, Document, Number, Paragraph, Ratio, Row, Table
from rollbook.render.excel.styles import stored
from rollbook.render.formats import render
from tests.programs import convert_with_libreoffice
from tests.render.samples import AWKWARD_NAMES, bar_chart, log, survey, tally


def opened(document, **options):
    return openpyxl.load_workbook(io.BytesIO(render(document, "xlsx")), **options)


def texts(sheet):
    return [value for row in sheet.values for value in row if isinstance(value, str)]


def figure_1(book):
    """Days and share, for two, three and four cups and for all."""
    rows = list(book["Report"].values)
    top = next(at for at, row in enumerate(rows) if row[:2] == ("Cups", "Days"))
    return [row[1:3] for row in rows[top + 1 : top + 5]]


def test_formulas_carry_their_values_for_previews():
    assert figure_1(opened(survey(), data_only=True)) == [(2, 0.25), (4, 0.5), (2, 0.25), (8, 1)]
    assert figure_1(opened(survey()))[0][0].startswith("=COUNTIF(Data!$D$2:$D$9,A")


def test_libreoffice_gets_the_same_values_and_follows_a_changed_record(tmp_path):
    book = opened(survey())  # openpyxl saves no values, so LibreOffice has to work them out
    book.save("same.xlsx")
    book["Data"]["B2"] = 2  # the first day: 1 + 1 cups becomes 2 + 1
    book.save("changed.xlsx")
    converted = convert_with_libreoffice(["same.xlsx", "changed.xlsx"], "xlsx", tmp_path / "recalculated")
    same, changed = (openpyxl.load_workbook(path, data_only=True) for path in converted)
    assert figure_1(same) == [(2, 0.25), (4, 0.5), (2, 0.25), (8, 1)]
    assert figure_1(changed) == [(1, 0.125), (5, 0.625), (2, 0.25), (8, 1)]


def test_a_record_with_a_missing_part_keeps_its_value():
    rows = list(opened(survey())["Data"].values)
    assert rows[1] == (1, 1, 1, "=B2+C2")
    assert rows[4] == (4, None, None, 4)


def test_a_native_chart_follows_its_table_and_has_a_text_alternative():
    sheet = opened(survey())["Report"]
    cells = sheet._charts[0].series[0].val.numRef.f.removeprefix("Report!").replace("$", "")
    assert [cell.value[:8] for (cell,) in sheet[cells]] == ["=COUNTIF"] * 3
    drawing = zipfile.ZipFile(io.BytesIO(render(survey(), "xlsx"))).read("xl/drawings/drawing1.xml")
    assert b'descr="Three cups is the most common."' in drawing


def test_whatever_cannot_update_says_so():
    notes = " ".join(texts(opened(survey())["Report"]))
    assert "Sentences, captions and lines of working do not update" in notes
    assert "In this table, these do not update when the data change: Guess." in notes
    assert "In this chart, these do not update when the data change: Usual range." in notes
    assert notes.count("This chart does not update") == 2


def test_a_fraction_over_a_fixed_number_turns_to_a_decimal_if_that_number_changes():
    (rules,) = opened(survey())["Report"].conditional_formatting
    assert next(iter(rules.sqref)).size == {"columns": 1, "rows": 4}
    assert "*8-ROUND(" in rules.rules[0].formula[0]


def test_names_stay_text():
    names = [*AWKWARD_NAMES, "{=1+1}", "http://example.invalid", "<r>&</r>", "=Data!$A$1"]
    table = Table([Column("Name")], [Row([name]) for name in names])
    chart = Chart(names, [Bars("Data!$A$1", range(len(names)))], "x", "y", "alt")
    book = opened(Document("=2+2", [table, chart, log()]))
    for sheet in book["Report"], book["Chart numbers"]:
        assert set(names) <= {text.rstrip() for text in texts(sheet)}
        assert not [cell for row in sheet.rows for cell in row if cell.data_type == "f" or cell.hyperlink]
    assert book["Report"]._charts[0].series[0].tx.strRef is None


def test_a_blank_is_empty_and_can_be_found_by_name():
    table = Table([Column("Question"), Column("Answer")], [Row(["True?", Blank("verdict", ("yes", "no"))])])
    book = opened(Document("Sheet", [table]))
    ((sheet, address),) = book.defined_names["rb_verdict"].destinations
    cell = book[sheet][address.replace("$", "")]
    assert (cell.value, cell.offset(0, -1).value) == (None, "True?")
    assert cell.number_format == "General"
    assert book[sheet].data_validations.dataValidation[0].formula1 == '"yes,no"'


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (Ratio(9, 36), (0.25, "?/36")),
        (Fraction(244, 495), (244 / 495, "?/495")),
        (Ratio(1, 26306), (1 / 26306, "0.00E+00")),
        (Number(-2.5, 2, signed=True), (-2.5, "+#,##0.00;-#,##0.00;#,##0.00")),
        (10**20 + 1, ("100,000,000,000,000,000,001", "")),
    ],
)
def test_a_value_is_a_number_unless_excel_would_lose_digits(value, expected):
    assert stored(value) == expected


def test_long_text_gets_rows_that_are_tall_enough_and_loses_nothing():
    words = "The quick brown fox jumps over the lazy dog. " * 200
    sheet = opened(Document("Title", [Paragraph(words)]))["Report"]
    heights = [sheet.row_dimensions[row].height for row in range(2, sheet.max_row + 1)]
    assert " ".join(texts(sheet)[1:]) == words.strip()
    assert max(heights) <= 409
    assert sum(heights) >= len(words) / 115 * 12.5  # Arial 10 gives at most 115 letters a line, at 12.5 points


def test_a_page_never_starts_inside_a_figure():
    sheet = opened(Document("Title", [tally(), *[bar_chart()] * 7, log()]))["Report"]
    starts = [sheet.cell(page_break.id + 1, 1).value for page_break in sheet.row_breaks.brk]
    assert len(starts) >= 3
    assert set(starts) == {"Figure 2. Days as bars"}


def test_data_is_written_whole():
    cups = np.arange(100, 130)
    book = opened(Document("Title", [tally(), bar_chart(), log(cups - 1, cups * 0 + 1, cups)]), data_only=True)
    assert [row[3] for row in book["Data"].values] == ["Cups", *cups]
    assert figure_1(book)[0] == (2, 0.25)


def test_a_formula_that_names_nothing_is_an_error():
    with pytest.raises(ValueError, match=r"nothing called \{tally.days\}"):
        render(Document("Title", [Table([Column("A")], [Row([Cell(1, "SUM({tally.days})")])])]), "xlsx")


def test_spare_columns_go_to_a_wide_blank_or_to_capitals():
    def merged(cell):
        sheet = opened(Document("Title", [Table([Column("A"), Column("B")], [Row([1, cell])])]))["Report"]
        return [cells.size["columns"] for cells in sheet.merged_cells.ranges if cells.min_row == 3]

    assert (merged(Blank("pairs", wide=True)), merged("KNWXRMPXTM"), merged(Blank("count"))) == ([4], [2], [])


def test_theory_is_a_line_over_numbered_bars_and_a_bar_beside_named_ones():
    def kinds(x):
        (chart,) = opened(Document("Title", [tally(), bar_chart(x=x), log()]))["Report"]._charts
        return {plot.tagname: [series.tx.v for series in plot.series] for plot in chart._charts}

    assert kinds(["2", "3", "4"]) == {"barChart": ["Days"], "lineChart": ["Guess", "Usual range", "Usual range"]}
    assert kinds(["Few", "Some", "Many"]) == {"barChart": ["Days", "Guess"], "lineChart": ["Usual range"] * 2}
