"""The students on a class's form: shown before they are saved, and then saved as they were shown."""

import csv
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from flask import Blueprint, request

from rollbook.classes import names
from rollbook.errors import UsageError
from rollbook.ingest.roster import ClassList, RosterEntry, read_class_list, read_typed
from rollbook.results import StudentInfo
from rollbook.web import forms
from rollbook.web.jobs import FOLDER_PREFIX

routes = Blueprint("roster", __name__)


@routes.post("/roster")
def preview() -> dict[str, object]:
    request.max_content_length = forms.LARGEST_STUDENT_UPLOAD
    with tempfile.TemporaryDirectory(prefix=FOLDER_PREFIX) as folder:
        found = _class_list(Path(folder))
    return asdict(found) | {"encoding_doubts": bool(found.encoding_doubts)}  # the page has a control for it


@routes.app_template_global()
def as_pasted(students: Sequence[StudentInfo]) -> str:
    """A class's students, as the form's list takes them."""
    if any(student.school_id for student in students):
        return "Name\tID\n" + "\n".join(f"{each.name}\t{each.school_id or ''}" for each in names.in_order(students))
    return "\n".join(student.name for student in names.in_order(students))


def roster_file(folder: Path) -> Path | None:
    """The form's students, in a file that can be read only one way. None if it gives none."""
    if "students" in request.form:
        students = [_ticked(sent) for sent in request.form.getlist("students") if sent]
    else:
        students = _class_list(folder).students
    if not students:
        return None
    path = folder / "the list of students.csv"
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        file.write("sep=,\r\n")
        rows = [[each.name, "", each.school_id or "", "student"] for each in students]
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([["First name", "Last name", "ID", "Role"], *rows])
    return path


def _ticked(sent: str) -> RosterEntry:
    student = forms.parse_object(sent.encode())
    school_id = names.one_line(forms.json_text(student, "school_id"))
    return RosterEntry(names.tidy(forms.json_text(student, "name")), school_id or None)


def _class_list(folder: Path) -> ClassList:
    typed = request.form.get("names", "")
    commas = forms.ticked("commas_separate") if forms.text("commas_separate") else None
    surname_first = forms.ticked("surname_first")
    if forms.uploaded("roster"):
        if typed.strip():
            raise UsageError("Give the students as typed names or as a file, not both.")
        file, encoding = forms.save_one_upload("roster", folder), forms.text("roster_encoding") or None
        return read_class_list(file, encoding, commas_separate=commas, surname_first=surname_first)
    found = read_typed(typed, commas_separate=commas, surname_first=surname_first)
    if typed.strip() and not found.lines:
        raise UsageError("There are no names in the list of students. Put a name on each line.")
    return found
