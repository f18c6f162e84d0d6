import re
import zipfile
from dataclasses import replace
from html import escape, unescape
from pathlib import Path
from urllib.parse import unquote

import openpyxl
import pytest

from rollbook import workers
from rollbook.errors import DataError
from rollbook.render import formats
from rollbook.report.classroom.hand_ins import HandIns
from rollbook.report.options import ReportOptions
from rollbook.writing import output, whole_class
from rollbook.writing import student as student_module
from rollbook.writing.writer import WriteOptions, write_reports
from tests.render.samples import AWKWARD_NAMES, bar_heights, pictures
from tests.render.test_pdf import pages_of
from tests.report.classroom.classes import student, study

OUT = Path("out")
HTML = WriteOptions(["html"])
CLASS = replace(HTML, classroom="8B")
THREE = [student(name, 20, number) for number, name in enumerate(["Anastasia", "Benedict", "Caiomhe"], 1)]


def write(sessions, options=HTML, progress=lambda _: None, game=None):
    return write_reports(study(*sessions, game=game), OUT, options, progress)


def names(paths):
    return [path.relative_to(OUT).as_posix() for path in paths]


def everything_in(path):
    if path.suffix == ".html":
        page = path.read_text(encoding="utf-8")
        return unescape(page + "".join(pictures(page)))
    with zipfile.ZipFile(path) as package:
        return unescape("".join(package.read(part).decode(errors="replace") for part in package.namelist()))


def test_a_session_replaces_its_own_report_and_no_other():
    assert names(write(THREE[:1], WriteOptions()).paths) == ["Anastasia.html", "Anastasia.xlsx"]
    assert names(write(THREE[:1]).paths) == ["Anastasia.html"]
    other = write([student("Anastasia", 30, 9)])
    assert names(other.paths) == ["Anastasia (2).html"]
    assert 'Kept "Anastasia.html"' in other.notes[0]


def test_the_dice_of_one_log_get_one_comparison():
    dice = [replace(each, student=None, student_id=None, source="bag.csv") for each in THREE]
    assert names(write(dice).paths) == ["bag-comparison.html"]
    assert len(write([replace(each, source=None) for each in dice]).paths) == 4


def test_a_class_gets_an_index_that_links_to_everything_and_says_whom_to_chase():
    hand_ins = HandIns(("Dev <D>",), (), (("Benedict", 20),), 100, ("eve.csv, line 3: 13 is not a total.",))
    index, *others = write(THREE, replace(CLASS, hand_ins=hand_ins)).paths
    assert names([index, *others[:4]]) == [
        "8B-index.html",
        "8B-class-report.html",
        "8B-class-report-no-names.html",
        "8B-packet.html",
        "8B-students/Anastasia.html",
    ]
    page = index.read_text(encoding="utf-8")
    assert [OUT / unquote(link) for link in re.findall('<a href="([^"]*)"', page)] == others
    assert all(text in page for text in ["Dev &lt;D&gt;", "Benedict: 20 rolls", "eve.csv, line 3"])
    packet = others[2].read_text(encoding="utf-8")
    assert re.findall(r'class="byline">(\w+)', packet) == ["Anastasia", "Benedict", "Caiomhe"]


def test_a_students_files_hold_the_classs_rolls_and_no_classmates_name():
    written = write(THREE, replace(CLASS, formats=["html", "xlsx", "docx"]), game="craps")
    for path in written.paths:
        text = everything_in(path)
        found = {each.student for each in THREE if each.student in text}
        if path.parent.name == "8B-students":
            assert found == {path.stem}
            assert "60 rolls" in text
        elif "no-names" in path.name:
            assert not found


def test_with_a_worker_each_report_has_its_own_students_name_and_chart(monkeypatch):
    monkeypatch.setattr(whole_class, "REPORTS_FOR_A_WORKER", 1)
    monkeypatch.setattr(workers, "spare_cores", lambda: 1)
    sessions = [student(name, 30 + at, at + 1) for at, name in enumerate([*AWKWARD_NAMES, "con", "CON"])]
    written = write(sessions, replace(CLASS, formats=["html", "xlsx"]))
    pages = [path for path in written.paths if path.parent.name == "8B-students" and path.suffix == ".html"]
    assert len({path.name.casefold() for path in pages}) == len(sessions)
    for path in pages:
        page = path.read_text(encoding="utf-8")
        session = sessions[int(re.search(r"rolled (\d+) times", page)[1]) - 30]
        counts = list(session.rolls.counts.values())
        assert f'class="byline">{escape(session.student).replace("&#x27;", "&#39;")} · ' in page
        assert bar_heights(pictures(page)[0]) == pytest.approx(counts, abs=0.05)
        book = openpyxl.load_workbook(path.with_suffix(".xlsx"))
        assert (book["Report"]["A2"].data_type, book["Report"]["A2"].value.split(" · ")[0]) == ("s", session.student)
        charted = book["Report"]._charts[0].series[0].val.numRef.numCache.pt
        assert [point.v for point in charted if point.v] == counts


def test_a_class_of_two_is_told_why_reports_leave_out_the_pool():
    written = write(THREE[:2], CLASS)
    assert written.notes == (whole_class.TOO_FEW_TO_SHARE,)
    assert "40 rolls" not in everything_in(written.paths[-1])


def test_a_class_with_one_hand_in_still_gets_its_index():
    assert names(write(THREE[:1], CLASS).paths) == ["8B-index.html", "8B-packet.html", "8B-students/Anastasia.html"]


def test_one_students_trouble_does_not_stop_the_rest(monkeypatch):
    report_on, put_in_place = student_module.report_on, output._put_in_place

    def fail_for_benedict(work, options):
        return 1 / 0 if work[0].session.student == "Benedict" else report_on(work, options)

    def caiomhes_is_open(draft, path):
        if path.stem == "Caiomhe":
            raise output.FileInUseError("Caiomhe.html is open.")
        return put_in_place(draft, path)

    monkeypatch.setattr(student_module, "report_on", fail_for_benedict)
    monkeypatch.setattr(output, "_put_in_place", caiomhes_is_open)
    written = write([*THREE, student("Dev", {}, 4), student("Eve", 20, 5)], CLASS)
    assert names(written.paths[-2:]) == ["8B-students/Anastasia.html", "8B-students/Eve.html"]
    assert [re.search("Dev|Benedict|Caiomhe", failure)[0] for failure in written.failures] == [
        "Dev",
        "Benedict",
        "Caiomhe",
    ]
    assert all(failure in everything_in(written.paths[0]) for failure in written.failures)


def test_a_mistake_in_a_template_is_reported_once(tmp_path):
    (tmp_path / "own/lab").mkdir(parents=True)
    (tmp_path / "own/lab/conclusion.txt").write_text("{{ nonsense }}", encoding="utf-8")
    with pytest.raises(DataError, match=r"conclusion\.txt, line 1"):
        write(THREE, replace(CLASS, report=ReportOptions(templates=tmp_path / "own")))


def test_an_interruption_leaves_only_whole_files_which_the_next_run_replaces():
    def stop_after_two(message):
        if message == "Writing reports: 2 of 3":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write(THREE, CLASS, stop_after_two)
    left = [path for path in OUT.rglob("*") if path.is_file() and path.name != output.LEDGER]
    assert len(left) == 4
    assert all(path.read_text(encoding="utf-8").endswith("</html>") for path in left)
    assert write(THREE, CLASS).notes == ()


def test_a_long_pdf_packet_comes_in_volumes_that_hold_everyone_once_at_their_level(monkeypatch):
    monkeypatch.setattr(formats, "MOST_DOCUMENTS_IN_A_PDF", 2)
    index, *others = write(THREE, replace(CLASS, formats=["pdf"], report=ReportOptions("basic")), game="craps").paths
    packets = [path for path in others if "packet" in path.name]
    assert names(packets) == ["8B-packet 1 of 2.pdf", "8B-packet 2 of 2.pdf"]
    pages = [page for path in packets for page in pages_of(path.read_bytes())]
    assert pages == [page for path in others[-3:] for page in pages_of(path.read_bytes())]
    assert "χ²" not in "".join(pages)
    assert [OUT / unquote(link) for link in re.findall('<a href="([^"]*)"', index.read_text("utf-8"))] == others
