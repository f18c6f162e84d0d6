import base64
import io
import json
import os
import threading
import time
import zipfile
from contextlib import closing

import pytest

from rollbook import Rollbook
from rollbook.lesson import joining
from rollbook.web import forms, jobs, work, work_import
from rollbook.web.routes import marking

LOG = "Roll,Die 1,Die 2\n1,3,4\n2,6,6\n3,1,2\n"


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_an_import_shows_the_cells_that_were_read(site):
    outcome = site.teacher.do("/teacher/import", class_=site.code, several="true", file=("Ann Lee.csv", LOG))
    assert outcome["sessions"][0]["outcome"] == "Stored for Ann Lee."
    (sheet,) = outcome["sheets"]
    assert sheet["cells"][1] == ["1", "3", "4"]
    meaning = {each["role"]: each["name"] for each in outcome["legend"]}
    assert [[meaning[role] for role in row[1:]] for row in sheet["roles"]] == [["text"] * 2, *[["roll"] * 2] * 3]


def zip_of(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return "download.zip", packed.getvalue()


def test_a_zip_or_folder_in_the_browser_names_the_students_that_the_command_line_does(sqlite_site):
    files = {"Ann Lee/Book1.csv": LOG, "late/Ben Cho.csv": LOG, "late/Cy Day.csv": LOG, "Di/a.jpg": "", ".x.csv": ""}
    zipped = sqlite_site.teacher.do("/teacher/pile", file=zip_of(files))
    dropped = sqlite_site.teacher.do("/teacher/pile", title="7B", paths="\r\n".join(f"/{name}" for name in files))
    assert zipped["notes"] == dropped["notes"] == ["Not spreadsheets, so not read: Di/a.jpg."]
    assert [(file["at"], file["author"]) for file in dropped["files"]] == [
        (0, "Ann Lee"),
        (1, "Ben Cho"),
        (2, "Cy Day"),
    ]
    for file in zipped["files"]:
        sent = (file["source"], base64.b64decode(file.pop("base64")))
        sqlite_site.teacher.do("/teacher/import", class_=sqlite_site.code, file=sent, **file)
    assert [(each.student, each.source) for each in sqlite_site.book.list_sessions()] == [
        ("Ann Lee", "Ann Lee/Book1.csv"),
        ("Ben Cho", "late/Ben Cho.csv"),
        ("Cy Day", "late/Cy Day.csv"),
    ]


def test_zips_that_are_refused(sqlite_site, monkeypatch):
    teacher, two = sqlite_site.teacher, zip_of({"a.csv": LOG, "b.csv": LOG})
    assert teacher.do("/teacher/pile", file=("cut.zip", "PK"))["error"].startswith("cut.zip: This zip is damaged")
    assert teacher.do("/teacher/pile", file=zip_of({"a.jpg": ""}))["error"].startswith("download.zip holds no")
    monkeypatch.setattr(work_import, "MOST_PILE_BYTES", 2 * len(LOG) - 1)
    assert "Unzip it" in teacher.do("/teacher/pile", file=two)["error"]
    assert "Unzip it" in sqlite_site.join("Ann").do("/api/upload", file=two)["problem"]


def test_questions_are_settled_by_sending_a_choice_back(site):
    site.teacher.do(f"{site.class_page}/settings", names="Ann Lee\nBen Cho")
    form = {"class_": site.code, "file": ("Anne Lee.csv", LOG)}
    who = site.teacher.do("/teacher/import", **form)
    assert not site.book.list_sessions() and who["sheets"]
    site.teacher.do("/teacher/import", **form, **who["choices"][0]["options"])
    form["file"] = ("Anne Lee.csv", LOG.replace("3,4", "5,4"))
    assert site.teacher.do("/teacher/import", **form)["choices"][0]["options"] == {"replace": True}
    site.teacher.do("/teacher/import", **form, replace="true")
    assert [(each.id, each.student) for each in site.book.list_sessions()] == [(2, "Ann Lee")]


@pytest.mark.parametrize("name", ["../../up.csv", "..\\up.csv", "/etc/up.csv", "CON.csv", "é" * 300 + ".csv", ".a.csv"])
def test_a_files_name_is_never_a_path(sqlite_site, tmp_path, name):
    assert "sessions" in sqlite_site.teacher.do("/teacher/import", file=(name, LOG))
    assert not list(tmp_path.rglob("*.csv"))


@pytest.mark.parametrize("several", ["true", "false"])
@pytest.mark.parametrize("name", ["photo.png", "empty.xlsx", ".."])
def test_a_file_that_is_no_log_is_named_without_the_servers_paths(sqlite_site, name, several):
    outcome = sqlite_site.teacher.do(
        "/teacher/import", class_=sqlite_site.code, several=several, file=(name, b"\x89PNG\0")
    )
    assert outcome["problem"].startswith(name.strip(".") or "file")
    assert "rollbook-job" not in outcome["problem"]


def test_a_file_read_for_the_wrong_lab_says_so_and_choices_are_in_words(sqlite_site):
    teacher = sqlite_site.teacher
    assert "for the lab “The spinner”" in teacher.do("/teacher/import", lab="spinner", file=("a.csv", LOG))["problem"]
    assert "lab" not in teacher.do("/teacher/import", lab="craps", file=("a.csv", LOG + "4,9,1\n"))["problem"]
    (choice,) = teacher.do("/teacher/import", file=("a.csv", "Colour\n" + "red\nblue\ngreen\n" * 9))["choices"]
    assert choice["label"].endswith("27 spins of a spinner (red 3, blue 2, green 1)")
    teacher.do("/teacher/import", file=("a.csv", "Colour\n" + "red\nblue\ngreen\n" * 9), **choice["options"])
    assert "<td>A spinner (red 3, blue 2, green 1)</td>" in teacher.get("/teacher/").text


def test_bad_rows_are_left_out_by_sending_the_choice_back(sqlite_site):
    form = {"class_": sqlite_site.code, "file": ("Ann.csv", LOG + "4,9,1\n")}
    (choice,) = sqlite_site.teacher.do("/teacher/import", **form)["choices"]
    assert choice == {"label": "Leave out bad rows", "options": {"skip_bad": True}}
    sqlite_site.teacher.do("/teacher/import", **form, skip_bad="true")
    assert sqlite_site.book.show(1).counts == {3: 1, 7: 1, 12: 1}


def test_the_largest_class_can_be_marked_at_once(sqlite_site, monkeypatch):
    monkeypatch.setattr(marking, "_check", lambda *_, paths, classroom: {"n": len(paths)})
    check = f"{sqlite_site.class_page}/marks/check"
    files = [(f"{count}.xlsx", "PK") for count in range(forms.MOST_PARTS + 1)]
    with_a_late_copy = joining.MOST_STUDENTS + 1
    assert sqlite_site.teacher.do(check, file=files[:with_a_late_copy]) == {"n": with_a_late_copy}
    assert sqlite_site.teacher.post(check, file=files).json["error"].endswith("The limit is 2,000 files.")


def test_a_students_upload_is_theirs_whatever_it_claims(site):
    ann, _ = site.join("Ann Lee"), site.join("Ben Cho")
    claims = ["Ann Lee=id:2", "id:1=id:2", "Ben Cho.csv=id:2"]
    ann.do("/api/upload", file=("Ben Cho.csv", "Name:,Ben Cho\n" + LOG), student="Ben Cho", match=claims)
    assert {each.name: each.n for each in site.book.show_class("7B").students} == {"Ann Lee": 3, "Ben Cho": 0}
    assert ann.send("/api/prediction", {"claim": "fair"}).status_code == 409
    site.switch(recording_open=False)
    assert ann.post("/api/upload", file=("more.csv", LOG)).status_code == 409


def test_a_students_uploads_are_limited(sqlite_site, server_files):
    ann = sqlite_site.join("Ann")
    assert ann.post("/api/upload", file=("big.csv", b"7\n" * 2_500_001)).status_code == 413
    huge = ann.do("/api/upload", file=("t.csv", "Total,Count\n6,100000\n7,2\n"), layout="tally")
    assert "100,000 rolls" in huge["problem"]
    assert sum(each.n for each in sqlite_site.book.list_sessions()) == 0
    assert not list(server_files.iterdir())


def test_a_student_downloads_their_own_report_and_no_other(site):
    ann, ben = site.join("Ann Lee"), site.join("Ben Cho")
    ben.roll_faces([1, 1], [2, 2])
    assert ann.post("/api/report", format="html").status_code == 409
    ann.roll_faces([3, 4], [5, 6])
    _, report = ann.download(
        "/api/report", format="html", session="1", student="Ben Cho", conclusion="Mine <own> words"
    )
    assert b"Ann Lee" in report and b"Mine &lt;own&gt; words" in report and b"Ben Cho" not in report


def test_the_teachers_downloads(sqlite_site, tmp_path):
    site, teacher = sqlite_site, sqlite_site.teacher
    rolls = [[1 + count % 6, 1 + count * count % 5] for count in range(40)]
    for name in ("Ann Lee", "Ben Cho"):
        site.join(name).roll_faces(*rolls)
    name, reports = teacher.download("/teacher/reports", class_=site.code, format="html")
    assert name == "7B reports.zip" and any(b"Ben Cho" in page for page in unzipped(reports).values())
    assert b"Ann Lee" not in teacher.download("/teacher/export", class_=site.code, pseudonyms="on")[1]
    assert teacher.download("/teacher/export", session="1", format="csv")[1].count(b"Ann Lee") == 40
    assert b"244/495" in teacher.download("/teacher/theory", subject="Craps", format="html")[1].replace(b" ", b"")
    assert any(
        b"Save my rolls" in log
        for log in unzipped(teacher.download("/teacher/blank-logs", class_=site.code)[1]).values()
    )
    assert "Ann Lee and Ben Cho" in [row[0] for row in teacher.do("/teacher/screen", class_=site.code)["table"]["rows"]]
    sheets = unzipped(teacher.download("/teacher/worksheets", class_=site.code)[1])
    filled = [
        ("same name.xlsx", content)
        for path, content in sheets.items()
        if path.startswith("worksheets/") and path.endswith("xlsx")
    ]
    assert len(filled) == 2
    assert teacher.do(f"{site.class_page}/marks/check", file=filled)["message"] == "The marks are kept."


def test_a_backup_is_a_database(site, tmp_path):
    site.join("Ann").roll_faces([1, 2])
    (tmp_path / "copy.db").write_bytes(site.teacher.download("/teacher/backup")[1])
    with Rollbook(tmp_path / "copy.db") as copy:
        assert copy.show(1).counts == {3: 1}


def test_long_work_shows_progress_and_holds_up_neither_rolls_nor_the_teacher(
    sqlite_site, monkeypatch, server_files, request
):
    site, release = sqlite_site, threading.Event()
    request.addfinalizer(release.set)

    def slow(book, _folder, **_options):
        book._context.progress("Half way")
        release.wait()
        return {"message": "Done"}

    monkeypatch.setattr(work, "write_files", slow)
    ann = site.join("Ann")
    ann.roll_faces([1, 2])

    def start(visitor, path):
        return visitor.client.post(path, data={"format": "html"}, headers=visitor.headers)

    waiting = [start(ann, "/api/report")]
    assert any(b"Half way" in line for line in waiting[0].response)
    assert ann.post("/api/report", format="html").status_code == 429
    assert ann.roll({"key": "more", "total": 7}).json == {"n": 2}
    waiting.append(start(site.teacher, "/teacher/blank-logs"))
    assert waiting[-1].status_code == 200
    for response in reversed(waiting):  # the browsers leave
        response.close()
    release.set()
    (ben := site.join("Ben")).roll_faces([1, 2])
    assert ben.do("/api/report", format="html") == {"message": "Done"}
    site.shared.jobs.close()
    assert not list(server_files.iterdir())


def test_folders_left_by_a_killed_server_are_swept(server_files):
    for name in ("rollbook-job-old", "rollbook-job-live", "unrelated"):
        (server_files / name).mkdir()
        if name != "rollbook-job-live":
            os.utime(server_files / name, (0, time.time() - 61))
    jobs.sweep()
    assert {path.name for path in server_files.iterdir()} == {"rollbook-job-live", "unrelated"}


def crash(_book, _folder):
    os._exit(1)


def survive(_book, _folder):
    return {"message": os.getpid()}


def test_a_job_that_brings_its_worker_down_does_not_stop_the_next(sqlite_db, server_files):
    with closing(jobs.Jobs(sqlite_db, jobs.worker_processes)) as pool:
        outcomes = []
        for task in (crash, survive):
            with pool.start("teacher", lambda _folder, task=task: task) as response:
                outcomes.append(json.loads(response.get_data().splitlines()[-1]))
    assert "Something went wrong" in outcomes[0]["error"]
    assert outcomes[1]["message"] != os.getpid()
