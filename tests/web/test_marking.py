"""Marks that are kept: late and corrected worksheets, and the teacher's own marking."""

import html
import io
import random
import re
import zipfile
from pathlib import Path

import pytest
from openpyxl import load_workbook

from rollbook.errors import RollbookError
from tests.marking.lab import fill

BOXES = 4 * 6 + 3  # for each face, its ways, probability, expected count and difference; and three questions
NAMES = ("Ann Lee", "Ben Cho", "Cy Diaz")


class Marking:
    """The class 7B, with a short worksheet each."""

    def __init__(self, site):
        self.site, self.book, self.teacher, self.page = site, site.book, site.teacher, f"{site.class_page}/marks"
        self.book.edit_class("7B", dice="d6", level="basic")
        for seed, name in enumerate(NAMES):
            self.book.roll(student=name, classroom="7B", seed=seed)
        self.book.worksheet("7B", formats="xlsx")

    def filled(self, student, path, **answers):
        return fill(f"reports/worksheets/7B - {student}.xlsx", path, answers)

    def cards(self, name="written_1", topic="1d6"):
        """Each script's id on a question's page, by student."""
        text = self.teacher.get(f"{self.page}/question", query_string={"topic": topic, "name": name}).text
        return {name: int(script) for script, name in re.findall(r'(?s)data-script="(\d+)".*?<h2.*?>(.*?)<', text)}

    def give(self, student, given, question="written_1", **more):
        body = {"question": question, "given": given, **more}
        return self.teacher.send(f"{self.page}/{self.cards(question)[student]}/answer", body)

    def rows(self, *keys, marks=None):
        rows = (marks or self.book.gradebook("7B")).to_dict()["marks"]
        return [tuple(row[key] for key in keys) if len(keys) > 1 else row[keys[0]] for row in rows]

    def feedback(self, student):
        page = Path(f"reports/feedback/7B - {student}.html").read_text(encoding="utf-8")
        return " ".join(html.unescape(re.sub("<.*?>", " ", page.partition("<article")[2])).split())


@pytest.fixture
def marking(site):
    """Ann has one box right and Ben two. Cy is late."""
    made = Marking(site)
    made.filled("Ann Lee", "in/ann.xlsx", rolls=6, written_1="Luck.", written_2="I rolled with Ben Cho.")
    made.filled("Ben Cho", "in/ben.xlsx", rolls=6, ways_1=1, ways_2="just the one", written_1="Magic.")
    made.book.check("in")
    return made


def test_a_late_worksheet_joins_the_gradebook_from_a_zip(marking):
    assert marking.rows("marks", "out_of", "unmarked") == [(1, BOXES, 2), (2, BOXES, 2), (None, None, None)]
    late = marking.filled("Cy Diaz", "late/cy.xlsx", rolls=6, ways_1=1, ways_2=1)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.write(late, "Cy Diaz/sheet.xlsx")
        archive.writestr("Cy Diaz/damaged.xlsx", "PK")
    outcome = marking.teacher.do(f"{marking.page}/check", file=("hand-ins.zip", packed.getvalue()))
    assert "1 file could not be marked" in outcome["message"]
    assert [note.split(":")[0] for note in outcome["notes"]] == ["Cy Diaz/damaged.xlsx"]
    assert marking.rows("student", "marks") == list(zip(NAMES, [1, 2, 3], strict=True))
    assert sorted(path.name for path in Path("reports").glob("*gradebook*")) == [
        "7B gradebook.csv",
        "7B gradebook.xlsx",
    ]


def test_the_teachers_marks_survive_a_second_check_and_reach_the_gradebook_and_feedback(marking):
    marking.teacher.do(f"{marking.page}/out-of", topic="1d6", name="written_1", out_of="3")
    assert marking.rows("out_of")[:2] == [BOXES, BOXES]  # until one is marked
    assert marking.give("Ann Lee", 3, comment="=Well <b>put</b>").status_code == 200
    marking.give("Ben Cho", 1, "ways_2")
    marks = marking.book.check("in")
    assert marking.rows("marks", "out_of", "unmarked", "note", marks=marks)[:2] == [
        (4, BOXES + 3, 1, ""),
        (3, BOXES + 3, 1, ""),
    ]
    assert "Luck. 3 out of 3. =Well <b>put</b>" in marking.feedback("Ann Lee")
    assert f"3 out of {BOXES + 3}. Your teacher may add up to 3 more marks." in marking.feedback("Ben Cho")
    written = list(load_workbook("reports/7B gradebook.xlsx", data_only=True)["Written answers"].values)
    assert [row[2:6] for row in written[1:3]] == [("Luck.", 3, 3, "=Well <b>put</b>"), ("Magic.", None, 3, "")]
    _, content = marking.teacher.download(f"{marking.page}/download", format="pdf", paper="letter")
    assert {"7B gradebook.xlsx", "7B feedback to print.pdf"} < set(zipfile.ZipFile(io.BytesIO(content)).namelist())

    assert (
        "more than 2" in marking.teacher.post(f"{marking.page}/out-of", topic="1d6", name="written_1", out_of="2").text
    )
    marking.give("Ann Lee", None)
    assert marking.rows("marks", "out_of")[0] == (1, BOXES)


def test_a_changed_answer_loses_its_mark_aloud_and_the_rest_keep_theirs(marking):
    marking.give("Ann Lee", 2)
    marking.give("Ann Lee", 1, "written_2")
    old = marking.cards()["Ann Lee"]
    fill("in/ann.xlsx", "again/ann 2.xlsx", {"written_1": "Fate.", "ways_1": 1})
    marks = marking.book.check("again")
    assert marking.rows("file", "marks", "unmarked", marks=marks)[0] == ("ann 2.xlsx", 2 + 1, 1)
    assert "from 1 to 2. Your marking of 1 changed answer no longer counts." in marks.warnings[0]
    assert "marked again" in marks.warnings[1]
    assert "“Luck.”" in marking.teacher.get(f"{marking.page}/question?topic=1d6&name=written_1").text
    stale = marking.teacher.send(f"{marking.page}/{old}/answer", {"question": "written_1", "given": 2})
    assert "has changed" in stale.json["error"]

    marks = marking.book.check("in")  # the first pile, with the old version in it
    assert marking.rows("file", marks=marks)[0] == "ann 2.xlsx" and "has been replaced" in marks.warnings[0]
    assert marking.rows("file", "marks", "note", marks=marking.book.check("in/ann.xlsx"))[0] == ("ann.xlsx", 4, "")


def test_the_blank_worksheets_do_not_replace_filled_ones(marking):
    marks = marking.book.check("reports/worksheets")
    assert marking.rows("marks", marks=marks) == [1, 2, 0]
    assert sum("is blank" in warning for warning in marks.warnings) == 2
    marking.teacher.do(f"{marking.page}/{marking.cards()['Cy Diaz']}/take-out")
    assert marking.rows("marks") == [1, 2, None]


def test_rename_merge_and_partners(marking):
    marking.give("Ben Cho", 2)
    ann = marking.cards()["Ann Lee"]
    marking.book.set_partners("7B", "Ben Cho", "Cy Diaz")
    assert "see Ben Cho" in marking.rows("note")[2]
    marking.book.set_partners("7B", "Cy Diaz")
    marking.book.merge_students("7B", "Ben Cho", "Ann Lee")
    marking.book.rename_student("7B", "Ann Lee", "Al Lee")
    assert marking.rows("student", "marks") == [("Al Lee", 1), ("Al Lee", 4), ("Cy Diaz", None)]
    assert "Choose which counts" in marking.teacher.get(marking.page).text
    marking.teacher.do(f"{marking.page}/{ann}/choose")
    assert marking.rows("marks") == [1, None]
    marking.teacher.do(f"{marking.page}/{ann}/take-out")
    assert marking.rows("marks") == [4, None]


def test_erasing_a_student_takes_their_marks_and_their_name_in_a_classmates_answer(marking):
    marking.give("Ann Lee", 1, "written_2", comment="So Ben Cho says.")
    marking.book.erase(classroom="7B", student="Ben Cho")
    marks = marking.book.check("in")
    assert marking.rows("student", "marks", marks=marks) == [("Ann Lee", 2), ("Cy Diaz", None)]
    assert "I rolled with (erased). 1 out of 2. So (erased) says." in marking.feedback("Ann Lee")


def test_pseudonyms(marking):
    marking.book.set_partners("7B", "Ben Cho", "Cy Diaz")
    workbook, table = marking.book.gradebook("7B", pseudonyms=True, out="hidden").paths
    pages = [marking.page, f"{marking.page}/question?topic=1d6&name=written_1&"]
    shown = [marking.teacher.get(page + ("" if "?" in page else "?") + "names=hidden").text for page in pages]
    shown += [table.read_text(encoding="utf-8"), str([list(sheet.values) for sheet in load_workbook(workbook)])]
    assert all("Student " in text and not re.search(r"\b(ann|ben|cy)\b", text, re.IGNORECASE) for text in shown)


def test_a_second_worksheet_has_rows_of_its_own(marking):
    marking.book.edit_class("7B", dice="2d6", game="chicago")
    marking.book.roll(student="Ann Lee", classroom="7B", seed=1)
    marking.book.worksheet("7B", formats="xlsx")
    marks = marking.book.check(marking.filled("Ann Lee", "next/ann.xlsx", rolls=36, ways_2=1, ways_3=2))
    assert marking.rows("worksheet", "marks", marks=marks)[0] == ("Chicago", 3)
    assert marking.rows("worksheet", "marks")[:2] == [("1d6", 1), ("Chicago", 3)]


def test_what_is_refused(marking):
    for given in (3, -1, 1.5, True, "1"):
        assert "from 0 to 2" in marking.give("Ann Lee", given).json["error"]
    assert "from 0 to 1" in marking.give("Ann Lee", 2, "rolls").json["error"]
    assert "at most 1,000" in marking.give("Ann Lee", 1, comment="x" * 1001).json["error"]
    other, script = marking.book.create_class("8C").code, marking.cards()["Ann Lee"]
    for path in (f"/teacher/classes/{other}/marks/{script}", f"{marking.page}/{10**30}"):
        assert marking.teacher.post(f"{path}/take-out").status_code == 400
    assert marking.teacher.get(f"{marking.page}/question?name=none").status_code == 404
    assert marking.site.visitor().get(marking.page).status_code == 401
    assert marking.rows("marks", "out_of")[0] == (1, BOXES)
    with pytest.raises(RollbookError, match="no marks yet"):
        marking.book.gradebook("8C")


def test_in_any_order_a_mark_stays_with_the_words_that_it_was_given_for(marking):
    chance, texts, given = random.Random(3), ["Luck.", "Fate.", "Chance."], {}
    for at, text in enumerate(texts * 2):
        fill("in/ann.xlsx", f"v{at}/ann.xlsx", {"written_1": text, "ways_1": 1 if at > 2 else None})
    for _ in range(12):
        at = chance.randrange(6)
        marking.book.check(f"v{at}/ann.xlsx")
        text = texts[at % 3]
        if chance.random() < 0.6:
            given[text] = chance.choice([0, 1, 2, None])
            marking.give("Ann Lee", given[text])
        assert marking.rows("marks")[:2] == [1 + (at > 2) + (given.get(text) or 0), 2]
