"""Every format gives the same grid, and a file that is damaged or too large gets a clear refusal."""

import csv
import datetime
import io
import random
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from rollbook.errors import DataError
from rollbook.ingest.spreadsheet.cells.text import Kind
from rollbook.ingest.spreadsheet.formats import delimited, files, large_xlsx, sheets
from rollbook.ingest.spreadsheet.formats.files import read_grids
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.ingest.spreadsheet.reader import read_log
from rollbook.workbooks import ods, xls, xlsx
from tests.ingest.spreadsheet.sheets import beside, listed, only, read, throws, write
from tests.programs import convert_with_libreoffice

FACES = throws(60)
TOTALS = [a + b for a, b in FACES]
LOG = [["Zoë's dice, day 1"], [], ["Student", "Die 1", "Die 2", "Total"], *(["Zoë", a, b, a + b] for a, b in FACES)]
SHEET = "xl/worksheets/sheet1.xml"


def assert_is_the_log(reading):
    session = only(reading)
    assert (session.student, session.rolls.faces.tolist(), reading.descriptions[0].range) == ("Zoë", FACES, "B4:D63")


def shown(path, **options):
    """The text of each cell of the first sheet, by its row and column."""
    grid = read_grids(path, ReadOptions(**options))[0]
    cells = grid.cells()
    rows, columns = grid.rows.tolist(), grid.columns.tolist()
    texts = {(row, column): cells[r, c].raw_text for r, row in enumerate(rows) for c, column in enumerate(columns)}
    return {place: text for place, text in texts.items() if text}


def edited(path, change, part=SHEET):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    changed = change(parts[part].decode())
    assert changed.encode() != parts[part]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {**parts, part: changed}.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("suffix", [".xlsx", ".xlsm", ".xls", ".ods"])
def test_workbooks_are_known_by_content(suffix):
    assert_is_the_log(read(write(LOG, "log" + suffix).rename("log.csv")))


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_in_any_locale(separator, encoding):
    assert_is_the_log(read(write(LOG, "log.txt", separator, encoding)))


@pytest.mark.parametrize("style", [{"lineterminator": "\r"}, {"lineterminator": "\n"}, {"quoting": csv.QUOTE_ALL}])
def test_line_ends_and_quoting(style, monkeypatch):
    monkeypatch.setattr(delimited, "_CHUNK", 50)
    assert_is_the_log(read(write([["Dice"], *LOG[1:]], **style)))


@pytest.mark.parametrize(
    ("name", "encoding"), [("Émile", "cp1252"), ("Émile", "utf-8"), ("Aa¢呀", "utf-8"), ("Иван", "utf-8")]
)
def test_text_that_is_mostly_digits_and_points(name, encoding):
    rows = [[f"{total}.0"] * 8 for total in TOTALS[:20]]
    names = ["Ann", name, "Bob", "Cy", "Dev", "Eli", "Fay", "Gus"]
    reading = read(write([names, *rows], separator="\t", encoding=encoding))
    assert [session.student for session in reading.sessions] == names


def test_another_code_page_takes_the_flag():
    path = write([["Name", "Total"], *(["Иван", total] for total in TOTALS)], encoding="cp1251")
    assert only(read(path, encoding="cp1251")).student == "Иван"
    assert read(path, encoding="cp1251").warnings == ()
    (warning,) = read(path).warnings
    assert '"Èâàí" is spelled wrongly' in warning
    with pytest.raises(DataError, match="not utf-8 text"):
        read(path, encoding="utf-8")


def test_an_unclosed_quotation_mark_does_not_swallow_rows():
    with pytest.raises(DataError, match="line 3 is never closed"):
        read('Total,Notes\n7,\n8,"fell\n9,\n5,\n')


@pytest.mark.slow
def test_files_that_libreoffice_saved(tmp_path):
    rows = [LOG[0], [], LOG[2], *([*row[:3], f"=B{at}+C{at}"] for at, row in enumerate(LOG[3:], 4))]
    source = write([[(c, "") if str(c)[0] == "=" else c for c in row] for row in rows], "log.xlsx")
    edited(source, lambda xml: xml.replace('<row r="9"', '<row r="9" hidden="1"'))
    for suffix in ("ods", "xlsx"):
        reading = read(convert_with_libreoffice([source], suffix, tmp_path / "saved")[0])
        assert_is_the_log(reading)
        assert "Hidden rows were read too: 9." in reading.warnings[0]


MIXED = [
    [1, -2, 2.5, 1e-7, 123456789012, "007", " a & <b> ", "Zoë 🎲", "_x0041_"],
    [None, datetime.date(2024, 3, 4), True, ("=1+1", 2), ('="a"&"<"', "a<"), None, 0],
    *([None] * 30 + [number] for number in range(200)),
]
SPELLINGS = {
    "as written": None,
    "wrong dimension": lambda xml: re.sub('<dimension ref="[^"]*"', '<dimension ref="A1:B2"', xml),
    "wrong dimension, unusual": lambda xml: re.sub('ref="A1:[^"]*"', "ref='A1:B2'", xml).replace('t="s"', "t='s'"),
    "indented": lambda xml: xml.replace("><c ", ">\n  <c ").replace("<v>", "\n <v>").replace("</v>", "</v>\n"),
    "prefixed": lambda xml: re.sub("<(/?)(?=[a-z])", r"<\1x:", xml).replace('xmlns="', 'xmlns:x="'),
    "attributes reordered": lambda xml: re.sub('<c (r="[^"]*") (t="s")', r"<c \2 \1", xml),
    "single quotes": lambda xml: xml.replace('t="s"', "t='s'"),
    "commented": lambda xml: xml.replace("</row>", '</row><!-- <c r="A9"><v>1</v></c> -->'),
}


@pytest.fixture(params=["ordinary", "large"])
def either_size(request, monkeypatch):
    if request.param == "large":
        monkeypatch.setattr(sheets, "LARGE_XLSX", 0)


@pytest.mark.parametrize("change", SPELLINGS.values(), ids=SPELLINGS)
def test_xlsx_cells_agree_with_calamine(change, either_size, monkeypatch):
    monkeypatch.setattr(large_xlsx, "_CHUNK", 1000)
    path = write(MIXED, "log.xlsx")
    rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python(skip_empty_area=False)
    expected = {
        (r, c): f"{value:.15g}" if isinstance(value, float) else str(value).replace("True", "TRUE")
        for r, row in enumerate(rows, 1)
        for c, value in enumerate(row, 1)
        if value != ""
    }
    assert shown(edited(path, change) if change else path) == expected


def test_a_stray_far_cell_changes_nothing():
    stray = '<row r="1048576"><c r="XFD1048576"><v>3</v></c></row></sheetData>'
    reading = read(edited(write(LOG, "log.xlsx"), lambda xml: xml.replace("</sheetData>", stray)))
    assert_is_the_log(reading)
    assert "XFD1048576" in reading.descriptions[0].left_out
    assert_is_the_log(read(beside(LOG, [["x"]], gap=250, down=60_000), "log.xls"))


def test_a_stray_far_cell_in_ods_changes_nothing():
    stray = (
        '<table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row><table:table-row>'
        '<table:table-cell table:number-columns-repeated="1000"/>'
        '<table:table-cell office:value-type="float" office:value="1"/></table:table-row></table:table>'
    )
    path = edited(write(LOG, "log.ods"), lambda xml: xml.replace("</table:table>", stray), "content.xml")
    assert shown(path) == shown(write(LOG, "plain.ods")) | {(1_000_064, 1001): "1"}


def test_an_ods_cell_repeated_without_end_is_refused_at_once():
    flood = (
        '<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="1000" '
        'office:value-type="float" office:value="1"/></table:table-row></table:table>'
    )
    with pytest.raises(DataError, match="more than 8,000,000 cells"):
        read(edited(write(LOG, "log.ods"), lambda xml: xml.replace("</table:table>", flood), "content.xml"))


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_a_file_cut_short_is_refused(suffix):
    whole = write(LOG, "log" + suffix).read_bytes()
    for size in (9, 600, len(whole) // 2):
        Path("cut").write_bytes(whole[:size])
        with pytest.raises(DataError, match="damaged or cut short"):
            read(Path("cut"))


def test_a_sheet_cut_short_loses_no_rows_silently(either_size):
    with pytest.raises(DataError, match="damaged or cut short"):
        read(edited(write(LOG, "log.xlsx"), lambda xml: xml[: xml.index('<row r="40"')]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\n\n,,\n", "holds no rolls"),
        (bytes(range(256)) * 9, "not a spreadsheet"),
        (b"<!DOCTYPE html><td>7</td>", "web page"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (b"7\n" * 2_100_001, "more than 2,100,000 rows"),
        (b"7," * 2_100_001, "more than 2,100,000 columns"),
        (b"7,7\n" * 20_000 + b"7," * 20_000, "more than 40,000,000 cells"),
    ],
    ids=range(8),
)
def test_what_is_not_a_log_is_refused(content, message):
    Path("log.xlsx").write_bytes(content)
    with pytest.raises(DataError, match=f"log.xlsx: .*{message}"):
        read(Path("log.xlsx"))


@pytest.mark.parametrize(
    ("limit", "unit"),
    [("MOST_FILE_BYTES", "bytes"), ("MOST_UNPACKED_BYTES", "bytes when unpacked"), ("MOST_SHEETS", "sheets")],
)
def test_limits(limit, unit, monkeypatch):
    monkeypatch.setattr(files if limit == "MOST_FILE_BYTES" else sheets, limit, 1)
    with pytest.raises(DataError, match=f"more than 1 {unit},"):
        read({"A": LOG, "B": LOG}, "log.xlsx")


def test_a_sheet_that_seems_too_long_is_measured_before_its_cells_are_read(monkeypatch):
    monkeypatch.setattr(sheets, "LARGE_XLSX", 0)
    monkeypatch.setattr(large_xlsx, "MOST_ROWS", 10)
    monkeypatch.delattr(large_xlsx, "_Chunk")
    with pytest.raises(DataError, match="more than 10 rows"):
        read(LOG, "log.xlsx")


def test_a_missing_file_or_sheet():
    with pytest.raises(DataError, match="no such file"):
        read(Path("nowhere.csv"))
    with pytest.raises(DataError, match='one of: "Sheet1"'):
        read(LOG, "log.xlsx", sheet="Rolls")


def test_long_files_report_progress():
    told = []
    reading = read_log(write("Total\n" + "".join(f"{total}\n" for total in TOTALS) * 2000), ReadOptions(), told.append)
    assert listed(reading) == [TOTALS * 2000]
    assert re.fullmatch("Reading log.csv: 1[0-2][0-9],[0-9]{3} rows", *told)


def as_table(rows):
    return {(r, c): str(text) for r, row in enumerate(rows, 1) for c, text in enumerate(row, 1) if text != ""}


TYPED = ["", "0", "7", "01", "00", "1.000", "5.6", "3.", "+4", "1e3", "NA", "123456789", "Zoë Simulated", 'a "b"']


@given(
    rows=st.lists(st.lists(st.sampled_from([*TYPED, "a,b;c|d", "two\nlines"]), max_size=6), min_size=1, max_size=8),
    separator=st.sampled_from(",;\t|"),
    chunk=st.sampled_from([3, 7, 1000]),
)
def test_ragged_text_gives_every_cell_as_it_was_typed(rows, separator, chunk):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_CHUNK", chunk)
        assert shown(write(f"sep={separator}\n{text.getvalue()}")) == as_table([[], *rows])


BODIES = {
    "faces in a cell": [["Roll", "Dice"], *([at, f"{a},{b}"] for at, (a, b) in enumerate(FACES, 1))],
    "no heading": [[at, f"{a}, {b}"] for at, (a, b) in enumerate(FACES, 1)],
    "four faces in a cell": [["Roll", "Dice"], *([at, f"{a},{b},{b},1"] for at, (a, b) in enumerate(FACES, 1))],
    "decimal commas": [["Sum", "Count", "Share"], *([total, 9, f"0,{total}"] for total in range(2, 13))],
    "tally marks": [["Face", "Tally"], *([face, "|||| |||| ||"] for face in range(1, 7))],
    "surnames first": [["Student", "Total"], *(["O'Neil, D'Arcy", total] for total in TOTALS)],
    "ragged": [TOTALS[: 3 + at % 5] for at in range(9)],
}


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
@pytest.mark.parametrize("separator", ",;\t")
def test_the_separator_is_found_below_titles_and_among_other_marks(body, separator):
    text = write(body, separator=separator).read_text()
    cells = shown(write("Dice lab, period 3; 2024\n# a | b\n" + text))
    assert {place: text for place, text in cells.items() if place[0] > 2} == as_table([[], [], *body])


@pytest.mark.parametrize("cells", [["Total", *TOTALS], ["Tally", "||", "|", "||||", "|||"]])
def test_one_column_stays_one(cells):
    assert shown(write("\n".join(map(str, cells)))) == as_table([cell] for cell in cells)


def test_a_million_values_on_one_line():
    (grid,) = read_grids(write("7,12," * 500_000), ReadOptions())
    assert grid.numbers.tolist() == [[7, 12] * 500_000]


@pytest.mark.parametrize("text", ['Name,Total\nAnn,7\n",8\n",9\n', 'Total,Name\n7,Ann\n8,"\n9,"\n'])
def test_ditto_marks_do_not_swallow_rows(text):
    with pytest.raises(DataError, match="line 3 is never closed"):
        shown(write(text))


STYLES = [{}, {"font_strikeout": True}, *({"num_format": code} for code in (58, "d-mmm", "h:mm", "[h]:mm", '0 "days"'))]


def random_workbook(seed):
    pick = random.Random(seed)
    with xlsxwriter.Workbook("log.xlsx", {"date_1904": seed % 3 == 0, "constant_memory": seed % 2}) as book:
        styles, sheet = [book.add_format(style) for style in STYLES], book.add_worksheet()
        for row in sorted(pick.sample(range(60), 30)):
            sheet.set_row(row, options={"hidden": pick.random() < 0.2})
            for column in sorted(pick.sample(range(40), 5)):
                value = pick.choice([0, 7, -2, 0.25, 1.5, 45_355, 45_355.5, True, "007", " <Zoë> & \n", "#N/A"])
                if pick.random() < 0.3:
                    formula = "=RANDARRAY(1)" if pick.random() < 0.02 else "=1+1"
                    sheet.write_formula(row, column, formula, pick.choice(styles), pick.choice([value, ""]))
                else:
                    sheet.write(row, column, value, pick.choice(styles))
    with zipfile.ZipFile("log.xlsx") as saved, zipfile.ZipFile("lines.xlsx", "w") as copy:
        for name in saved.namelist():  # with the line ends of either system
            copy.writestr(name, re.sub(rb"\r?\n", b"\r\n" if seed % 4 < 2 else b"\n", saved.read(name)))
    return Path("lines.xlsx")


@pytest.mark.parametrize("seed", range(12))
def test_the_scanner_agrees_with_openpyxl(seed, monkeypatch):
    def everything():
        (grid,) = read_grids(path, ReadOptions())
        arrays = [grid.rows, grid.columns, grid.kinds, grid.numbers, grid.formulas, grid.struck]
        return shown(path), grid.hidden_rows, grid.random, *arrays

    path = random_workbook(seed)
    with monkeypatch.context() as without:
        without.delattr(large_xlsx.Scanner, "scan")
        expected = everything()
    monkeypatch.setattr(sheets, "LARGE_XLSX", 0)
    monkeypatch.setattr(large_xlsx, "_CHUNK", 2000)
    monkeypatch.delattr(xlsx, "load_workbook")
    np.testing.assert_equal(everything(), expected)


def marked_up():
    with xlsxwriter.Workbook("marked.xlsx") as book:
        sheet, struck = book.add_worksheet(), book.add_format({"font_strikeout": True})
        sheet.write_column("A1", [7, 8, 8, "x"])
        sheet.write("A3", 8, struck)
        sheet.set_column("B:B", None, struck)
        sheet.write_column("B1", [5, 5])
        sheet.write_formula("C1", "=1/0", None, "#DIV/0!")
        sheet.write("C2", 7, book.add_format({"num_format": "d-mmm"}))
        sheet.write("C3", 45_355, book.add_format({"num_format": "d-mmm"}))
        sheet.write("C4", 0.4375, book.add_format({"num_format": "h:mm"}))
    return Path("marked.xlsx")


def assert_is_marked_up(path):
    (grid,) = read_grids(path, ReadOptions())
    assert shown(path) == as_table([[7, 5, "#DIV/0!"], [8, 5, 7], [8, "", "2024-03-04"], ["x", "", "10:30:00"]])
    assert np.argwhere(grid.struck).tolist() == [[0, 1], [1, 1], [2, 0]]
    assert grid.kinds[:, 2].tolist() == [Kind.WORD, Kind.NUMBER, Kind.DATE, Kind.DATE]


@pytest.mark.parametrize("suffix", ["ods", "xls"])
def test_errors_strikes_and_dates_as_libreoffice_saves_them(suffix, tmp_path):
    assert_is_marked_up(convert_with_libreoffice([marked_up()], suffix, tmp_path / "saved")[0])


PACKAGINGS = {
    "usual": {},
    "no xl folder": {"xl/": ""},
    "no xl folder, unusual": {"xl/": "", 't="s"': "t='s'"},
    "strict": {"schemas.openxmlformats.org/spreadsheetml/2006": "purl.oclc.org/ooxml/spreadsheetml"},
    "a style that openpyxl refuses": {'<family val="2"/>': '<family val="34"/>'},
}


@pytest.mark.parametrize("changes", PACKAGINGS.values(), ids=PACKAGINGS)
def test_errors_strikes_and_dates_in_xlsx_from_any_program(changes, either_size):
    with zipfile.ZipFile(marked_up()) as usual, zipfile.ZipFile("log.xlsx", "w") as changed:
        for name in usual.namelist():
            text = usual.read(name).decode()
            for old, new in changes.items():
                name, text = name.replace(old, new), text.replace(old, new)
            changed.writestr(name, text)
    assert_is_marked_up(Path("log.xlsx"))


def test_rows_out_of_order_are_all_read():
    path = write([[1], [2], [3]], "log.xlsx")
    edited(path, lambda xml: re.sub('(<row r="1".*?</row>)(.*</row>)', r"\2\1", xml))
    assert shown(path) == as_table([[1], [2], [3]])


@pytest.mark.parametrize(("formula", "rolls"), [("=RANDARRAY(2,1,1,6,TRUE)", True), ('=OPERAND("RAND")', False)])
def test_an_array_formula_that_rolls_again(formula, rolls, either_size):
    with xlsxwriter.Workbook("log.xlsx") as book:
        book.add_worksheet().write_dynamic_array_formula("A1:A2", formula, None, 3)
    assert read_grids(Path("log.xlsx"), ReadOptions())[0].random is rolls


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_a_bug_is_not_blamed_on_the_file(suffix, either_size, monkeypatch):
    def bug(*_, **__):
        raise KeyError("a bug")

    for module in (ods, xls, xlsx, large_xlsx):
        monkeypatch.setattr(module, "as_shown", bug)
    with pytest.raises(KeyError, match="a bug"):
        shown(write([[datetime.date(2024, 3, 4)]], "log" + suffix))


TRIES = 60


def spoiled(content, pick):
    places = [found.span() for found in re.finditer(rb'(?<==")[^"]*|(?<=>)[^<]+|<[^>]*>|\s[\w:]+="[^"]*"', content)]
    start, end = pick.choice(places)
    return content[:start] + pick.choice([b"", b"x", b"-1", b"0", b"1e999", b"nan", b"9" * 30, b"\xff"]) + content[end:]


@pytest.mark.parametrize("suffix", [".xlsx", ".ods", ".xls"])
def test_damage_anywhere_gives_cells_or_a_refusal(suffix, either_size):
    pick, path, refused = random.Random(1), Path("spoiled"), 0
    whole = marked_up() if suffix == ".xlsx" else write([*LOG[:5], [datetime.date(2024, 3, 4)]], "log" + suffix)
    for _ in range(TRIES):
        if suffix == ".xls":
            content = bytearray(whole.read_bytes())
            for at in pick.sample(range(8, 2500), 3):
                content[at] = pick.randrange(256)
            path.write_bytes(content)
        else:
            with zipfile.ZipFile(whole) as archive, zipfile.ZipFile(path, "w") as copy:
                hit = pick.choice([name for name in archive.namelist() if re.search("rels|content|xl/[sw]", name)])
                for name in archive.namelist():
                    copy.writestr(name, spoiled(archive.read(name), pick) if name == hit else archive.read(name))
        try:
            read_grids(path, ReadOptions())
        except DataError:
            refused += 1
    assert 0 < refused < TRIES
