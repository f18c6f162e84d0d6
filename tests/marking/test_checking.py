import csv
import re
import shutil
import zipfile
from datetime import datetime
from functools import cache
from pathlib import Path

import pytest
from openpyxl import Workbook, load_workbook

from rollbook import Rollbook
from rollbook.errors import DataError, RollbookError
from rollbook.render import html
from tests.marking.lab import COUNTS, ROOT, craps_answers, fill, named_cell
from tests.programs import convert_with_libreoffice

ANSWERS = craps_answers()
FULL = len(ANSWERS)
ANN = Path("reports/worksheets/7B - Ann Lee.xlsx")


@pytest.fixture(scope="module")
def handed_out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handed out")
    with Rollbook(folder / "class.db") as book:
        book.create_class("7B", game="craps", n=100)
        book.import_files(ROOT / "data/street-craps.xlsx", classroom="7B", student="Ann Lee")
        book.worksheet("7B", out=folder / "reports")
    return folder


@pytest.fixture
def book(handed_out):
    shutil.copytree(handed_out, ".", dirs_exist_ok=True)
    with Rollbook("class.db") as book:
        yield book


def only_row(marks):
    [row] = marks.to_dict()["marks"]
    return row


@cache
def _blank():
    return load_workbook(ANN)


def address(name):
    return named_cell(_blank(), name).coordinate


@pytest.mark.parametrize("saved_as", ["xlsx", "ods", "xls"])
@pytest.mark.slow
def test_every_form_of_answer_before_and_after_libreoffice(book, tmp_path, saved_as):
    forms = {
        "rolls": "=6*6",
        "pairs_2": -1.1,  # (1,1), where the comma is a decimal point
        "pairs_12": (datetime(2025, 6, 6), "d-mmm"),
        "chance_2": (datetime(1936, 1, 1), "mmm-yy"),
        "chance_3": "0,056",
        "chance_4": (datetime(2025, 12, 1), "d-mmm"),
        "chance_10": (datetime(2025, 1, 12), "d-mmm"),
        "chance_5": (0.111, "0.0%"),
        "chance_6": f"={address('ways_6')}/rb_rolls",
        "chance_7": (0.167, "mmm-yy"),
        "chance_8": "=5/36",
        "theory_6": f"=ROUND(Worksheet!{address('chance_6')},3)",
        "expected_6": (f"={address('theory_6')}*100", "d-mmm"),
        "expected_7": (datetime(2025, 7, 16), "dd. mmm"),
        "difference_7": (-7.7, "d-mmm"),
        "count_group1": f"=SUM({address('count_7')}:{address('count_11')})",
        "theory_verdict": True,
        "undecided_100": "=(25/36)^100",
        "written_1": "=Luck",
    }
    plain = fill(ANN, "in/renamed.xlsx", ANSWERS | forms)
    [saved] = convert_with_libreoffice([plain], saved_as, tmp_path / "saved")
    for path in (plain, saved) if saved_as == "xlsx" else [saved]:
        row = only_row(book.check(path))
        assert (row["student"], row["marks"], row["out_of"], row["unmarked"], row["note"]) == (
            "Ann Lee",
            FULL,
            FULL,
            1,
            "",
        )


def test_words_for_numbers_and_for_no_answer(book):
    words = {"ways_7": "Six", "likeliest": "seven", "data_verdict": "yes", "win": "I don’t know", "rolls": "??"}
    row = only_row(book.check(fill(ANN, "in/a.xlsx", ANSWERS | words)))
    assert (row["marks"], row["unmarked"]) == (FULL - 2, 0)
    percent = [load_workbook("reports/7B gradebook.xlsx", data_only=only)["Marks"]["G2"] for only in (False, True)]
    assert [cell.value for cell in percent] == ["=ROUND(100*E2/F2,1)", 98.3]


def test_only_the_last_attempt_in_teams_is_marked(book):
    for version, answers in [(1, {}), (2, ANSWERS)]:
        Path("in/Ann Lee/Lab").mkdir(parents=True, exist_ok=True)
        fill(ANN, f"in/Ann Lee/Lab/Version {version}/a.xlsx", answers)
    assert only_row(book.check("in"))["marks"] == FULL


def test_other_dice_get_a_worksheet_without_the_game_and_all_feedback_prints_from_one_file(book):
    book.roll("d20", n=40, classroom="7B", student="Abe Other", seed=1)
    assert book.worksheet("7B").failures == ()
    names = load_workbook("reports/worksheets/7B - Abe Other.xlsx").defined_names
    assert ("rb_chance_20" in names, "rb_win" in names) == (True, False)
    book.check("reports/worksheets")
    page = Path("reports/7B feedback to print.html").read_text(encoding="utf-8")
    assert re.findall(r"(Abe Other|Ann Lee) ·", page) == ["Abe Other", "Ann Lee"]


def test_wrong_and_unreadable_formulas(book):
    formulas = {
        "theory_7": "=17/100",
        "make_4": (datetime(1936, 3, 1), "mmm-yy"),
        "chance_2": f"={address('chance_3')}",
        "chance_3": f"={address('chance_2')}",
        "chance_4": "=BINOMDIST(1,1,1/12,FALSE)",
        "chance_5": "=SUM(A1:XFD1048576)",
    }
    row = only_row(book.check(fill(ANN, "in/a.xlsx", ANSWERS | formulas)))
    assert (row["marks"], row["unmarked"]) == (FULL - 6, 4)
    to_mark = load_workbook("reports/7B gradebook.xlsx")["To mark"]
    assert (to_mark["D4"].value, to_mark["D4"].data_type) == ("=BINOMDIST(1,1,1/12,FALSE)", "s")


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode("latin-1") for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, change(text).encode("latin-1"))
    return path


def test_saved_values_are_used_but_a_placeholder_zero_is_not(book):
    path = fill(ANN, "in/a.xlsx", ANSWERS | {"rolls": "=COMBIN(9,2)", "ways_7": "=2*3"})
    for formula, value in [("COMBIN(9,2)", 36), ("2*3", 0)]:
        pattern, saved = rf"<f>{re.escape(formula)}</f><v ?(/>|></v>)", f"<f>{formula}</f><v>{value}</v>"
        rewritten(path, lambda text, pattern=pattern, saved=saved: re.sub(pattern, saved, text))
    assert only_row(book.check(path))["marks"] == FULL


def test_inserted_rows(book):
    path = fill(ANN, "in/a.xlsx", ANSWERS)
    workbook = load_workbook(path)
    sheet, at = workbook.active, named_cell(workbook, "chance_7").row
    for merged in list(sheet.merged_cells.ranges):
        sheet.unmerge_cells(str(merged))
    sheet.insert_rows(at, 2)
    workbook.save(path)
    with pytest.raises(RollbookError, match="may have moved"):  # openpyxl leaves the names behind
        book.check(path)

    sheet.title = "Ann's work"
    for name in workbook.defined_names.values():  # a spreadsheet moves them
        column, row = name.value.split("$")[1:]
        name.value = f"'Ann''s work'!${column}${int(row) + 2 * (int(row) >= at)}"
    workbook.defined_names["rb_win"].value = "'Ann''s work'!#REF!"
    workbook.save(path)
    row = only_row(book.check(path))
    assert (row["marks"], row["unmarked"]) == (FULL - 1, 1)


def test_marked_against_the_rolls_it_was_made_from(book):
    path = fill(ANN, "in/a.xlsx", ANSWERS)
    book.edit(1, total=9, count=3)
    book.worksheet("7B")
    assert named_cell(load_workbook(ANN), "count_9").value == 3
    book.delete(1)
    book.rename_student("7B", "Ann Lee", "Ann Li")
    row = only_row(book.check(path))
    assert (row["student"], row["marks"]) == ("Ann Li", FULL)


def test_altering_the_printed_rolls_gains_nothing(book):
    altered = {"count_9": 11, "share_9": 0.11, "difference_9": -0.1}
    row = only_row(book.check(fill(ANN, "in/a.xlsx", ANSWERS | altered)))
    assert row["marks"] == FULL - 2
    assert "counts were changed" in row["note"]


def test_no_answer_is_in_the_students_files(book):
    workbook = load_workbook(ANN)
    assert {sheet.sheet_state for sheet in workbook} == {"visible"}
    assert {named_cell(workbook, name).value for name in ANSWERS} == {None}
    assert {named_cell(workbook, name).number_format for name in ANSWERS} == {"General"}
    numbers = [cell.value for row in workbook.active for cell in row if isinstance(cell.value, int | float)]
    assert sorted(numbers) == sorted(COUNTS.values())
    assert [count for _, count, *_ in list(workbook["Workings"].values)[1:12]] == list(COUNTS.values())
    with zipfile.ZipFile(ANN) as archive:
        inside = "".join(archive.read(name).decode() for name in archive.namelist() if "theme" not in name)
    page = re.sub('base64,[^"]+', "", ANN.with_suffix(".html").read_text(encoding="utf-8"))
    assert not re.findall(r"\d/36|244/495|0\.4929|0\.1666|<f>", inside + page)
    assert "244/495" in Path("reports/key/7B key.html").read_text(encoding="utf-8")


def test_making_worksheets_again_changes_nothing(book):
    code, files = named_cell(load_workbook(ANN), "code").value, sorted(ANN.parent.iterdir())
    book.worksheet("7B")
    assert (named_cell(load_workbook(ANN), "code").value, sorted(ANN.parent.iterdir())) == (code, files)


def test_bad_files_do_not_stop_the_rest(book):
    good = fill(ANN, "in/good.xlsx", ANSWERS)
    fill(ANN, "in/other database.xlsx", {"code": "XXXXXXXXXX"})
    Path("in/cut short.xlsx").write_bytes(good.read_bytes()[:3000])
    Path("in/empty.xlsx").touch()
    Path("in/~$good.xlsx").touch()
    Workbook().save("in/no worksheet.xlsx")
    rewritten(shutil.copy(good, "in/huge.xlsx"), lambda text: text.replace("<sheetData>", "<sheetData>" + " " * 11**7))
    marks = book.check("in", good, "absent.xlsx", out="in")
    assert only_row(marks)["marks"] == FULL
    causes = [
        "damaged",
        "damaged",
        "far more",
        "not one of Rollbook's",
        "no worksheet with the code",
        "cannot be opened",
    ]
    assert all(cause in failure for cause, failure in zip(causes, marks.failures, strict=True))
    assert len(book.check("in", out="in").failures) == 5  # the gradebook is passed over


def test_two_files_from_one_student_are_both_shown_and_flagged(book):
    fill(ANN, "in/ann.xlsx", ANSWERS)
    fill(ANN, "in/bo.xlsx", {})
    marks = book.check("in")
    assert marks.table["marks"].tolist() == [FULL, 0]
    assert all("ann.xlsx, bo.xlsx" in warning for warning in marks.warnings)
    assert len(marks.warnings) == len(list(Path("reports/feedback").glob("*.html"))) == 2


def test_feedback_and_gradebook_keep_text_as_text(book):
    book.rename_student("7B", "Ann Lee", "=1+1")
    book.add_student("7B", "李明", school_id="007")
    answers = ANSWERS | {"theory_8": "3/36", "expected_8": 8.3, "win": None, "written_1": "<b>Luck</b>"}
    marks = book.check(fill(ANN, "in/a.xlsx", answers))
    assert marks.warnings == ("No worksheet was marked for 李明.",)
    with Path("reports/7B gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["Student"], row["Marks"]) for row in csv.DictReader(file)]
    assert rows == [("'=1+1", str(FULL - 2)), ("李明", "")]
    sheet = load_workbook("reports/7B gradebook.xlsx")["Marks"]
    assert [(sheet[at].value, sheet[at].data_type) for at in ("A2", "B3")] == [("=1+1", "s"), ("007", "s")]
    page = marks.paths[-1].read_text(encoding="utf-8")
    for words in [
        f"{FULL - 2} out of {FULL}",
        "one order only",
        "expected count of 8",
        "&lt;b&gt;Luck",
        "Not marked yet",
    ]:
        assert words in page
    assert "李明" not in page


def test_who_gets_a_worksheet(book):
    for name in ("Bo", "Cy", "Di", "Ed", "Ed"):
        book.add_student("7B", name)
    book.set_partners("7B", "Ann Lee", "Bo")
    book.roll("20d6", student="Di", classroom="7B", game="")  # too many ways to fall
    for student, n in [("id:5", 10), ("id:6", 20), ("id:6", 30)]:
        book.roll(n=n, student=student, classroom="7B")
    written = book.worksheet("7B", out="again")
    sheets = {path.stem: load_workbook(path) for path in written.paths if path.suffix == ".xlsx"}
    rolls = {stem: sum(named_cell(sheet, f"count_{total}").value for total in COUNTS) for stem, sheet in sheets.items()}
    assert rolls == {"7B - Ann Lee": 100, "7B - Bo": 100, "7B - Ed (id 5)": 10, "7B - Ed (id 6)": 50}
    assert [failure[:20] for failure in written.failures] == ["No worksheet for Di."]
    assert "No worksheet for Cy, who has no rolls yet." in written.notes


def test_a_worksheet_has_the_rolls_that_count_and_says_what_is_in_doubt(book):
    book.add_student("7B", "A Lee")
    book.import_files(shutil.copy(ROOT / "data/street-craps.xlsx", "copy.xlsx"), classroom="7B", student="A Lee")
    book.merge_students("7B", "A Lee", "Ann Lee")
    book.roll("d20", n=20, classroom="7B", student="Ann Lee", game="")
    notes = book.worksheet("7B").notes
    assert [named_cell(load_workbook(ANN), f"count_{total}").value for total in COUNTS] == list(COUNTS.values())
    assert "have the same tally" in notes[0]


def test_pdf_for_worksheets_keys_feedback_and_the_tally_sheet(book):
    paths = [*book.worksheet("7B", formats="pdf", out="pdf").paths, *book.template(formats="pdf", out="pdf").paths]
    paths += book.check(ANN, formats="pdf", paper="letter", out="pdf").paths
    assert {path.relative_to("pdf").as_posix() for path in paths if path.read_bytes().startswith(b"%PDF")} == {
        "worksheets/7B - Ann Lee.pdf",
        "key/7B worksheets to print.pdf",
        "key/7B key.pdf",
        "2d6 tally sheet.pdf",
        "7B feedback to print.pdf",
        "feedback/7B - Ann Lee.pdf",
    }
    assert re.search(rb"/MediaBox ?\[0 0 612 792\]", paths[-1].read_bytes())


def test_each_feedback_page_is_laid_out_once(book, monkeypatch):
    laid_out, article = [], html.article
    monkeypatch.setattr(html, "article", lambda *given: laid_out.append(given) or article(*given))
    book.check(ANN)
    assert len(laid_out) == 1


def test_a_teachers_template_may_add_prose_but_not_drop_questions(book):
    own = Path("own/marking/worksheet.txt")
    own.parent.mkdir(parents=True)
    text = (ROOT / "templates/rollbook_templates/marking/worksheet.txt").read_text(encoding="utf-8")
    own.write_text(text + "\n? Would you play?\n", encoding="utf-8")
    book.worksheet("7B", templates="own")
    assert only_row(book.check(fill(ANN, "in/a.xlsx", {"written_3": "No."})))["unmarked"] == 1

    shutil.copytree("own", "other")
    text = (ROOT / "templates/rollbook_templates/marking/results.txt").read_text(encoding="utf-8")
    Path("other/marking/results.txt").write_text(text.replace('{{ show("groups") }}', ""), encoding="utf-8")
    with pytest.raises(DataError, match='show\\("groups"\\)'):
        book.worksheet("7B", templates="other")


def test_an_erased_students_worksheet_is_forgotten(book):
    book.erase(classroom="7B", student="Ann Lee")
    with pytest.raises(RollbookError, match="no worksheet with the code"):
        book.check(ANN)
