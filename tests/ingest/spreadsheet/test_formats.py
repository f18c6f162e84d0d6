"""Every format gives the same grid, and a file that is damaged or too large gets a clear refusal."""

import csv
import datetime
import re
import zipfile
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from rollbook.errors import DataError
from rollbook.ingest.spreadsheet.formats import delimited, files, large_xlsx, sheets
from rollbook.ingest.spreadsheet.formats.files import read_grids
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.ingest.spreadsheet.reader import read_log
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
    assert "XFD1048576" in reading.warnings[0]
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
