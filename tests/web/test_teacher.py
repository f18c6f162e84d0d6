import pytest

from rollbook.web.wording import for_browser


def test_a_class_is_made_with_its_roster_and_changed(site):
    page = site.teacher.do(
        "/teacher/classes", name="8/C", n="1,000", game="craps", roster=("r.csv", "Name\nAnn Lee\n")
    )["go"]
    site.teacher.do(f"{page}/students", name="Ben Cho", school_id="17")
    site.teacher.do(f"{page}/settings", name="8C", game="none", dice="d20", names="Cy Day\r\n\r\nAnn Lee")
    info = site.book.show_class("8C")
    assert (info.dice, info.n, info.game) == ("1d20", 1000, None)
    assert [student.name for student in info.students] == ["Ann Lee", "Ben Cho", "Cy Day"]


def test_a_game_is_an_upload_and_never_a_path(sqlite_site, request):
    game = sorted((request.config.rootpath / "data" / "games").glob("*.toml"))[0]
    teacher = sqlite_site.teacher
    assert teacher.post("/teacher/classes", name="A", game=str(game)).status_code == 400
    assert teacher.post("/teacher/reports", class_=sqlite_site.code, format="html", game=str(game)).status_code == 400
    assert teacher.post("/teacher/theory", subject=str(game), format="html").status_code == 400
    teacher.do("/teacher/classes", name="A", game_file=(game.name, game.read_bytes()))
    assert sqlite_site.book.show_class("A").game


def test_rolls_are_corrected_removed_and_put_back(site):
    ann = site.join("Ann")
    ann.roll_faces([1, 1], [2, 2], [3, 3])
    site.teacher.do("/teacher/sessions/1/roll", roll="2", to="5 6")
    site.teacher.do("/teacher/sessions/1/roll", roll="1", remove="true")
    assert ann.rolls == [[5, 6], [3, 3]]
    site.teacher.do("/teacher/sessions/1/revert", correction=site.book.show(1).corrections[-1].id)
    assert ann.rolls == [[1, 1], [5, 6], [3, 3]]
    assert ann.get("/api/me").json["corrections"] == 3
    assert "(5,6)" in site.teacher.get("/teacher/sessions/1").text
    assert "`" not in site.teacher.post("/teacher/sessions/1/roll", roll="9", to="7").json["error"]


def test_a_session_is_relabelled_removed_and_restored(site):
    site.book.roll(n=450)
    site.teacher.do("/teacher/sessions/1/labels", name="Blue", student="Ann", classroom="7B", rolled_with="")
    site.teacher.do("/teacher/sessions/1/remove")
    assert "Restore it" in site.teacher.get("/teacher/sessions/1").text
    assert "Removed or replaced (1)" in site.teacher.get(site.class_page).text
    site.teacher.do("/teacher/sessions/1/restore")
    assert [(each.name, each.student) for each in site.book.list_sessions("7B")] == [("Blue", "Ann")]
    assert site.teacher.get("/teacher/sessions/1?page=99").text.count("data-number") == 50


def test_a_tally_is_corrected(site):
    site.teacher.do("/teacher/import", file=("t.csv", "Total,Count\n6,3\n7,2\n"), dice="2d6", layout="tally")
    site.teacher.do("/teacher/sessions/1/count", total="7", count="9")
    assert "7 (now 9)" in site.teacher.get("/teacher/sessions/1").text


def test_students_are_renamed_paired_and_merged(site):
    twice = site.join("annie")
    site.join("Ann"), site.join("Ben")
    site.teacher.do(site.student_page("Ann") + "/rename", name="Ann Lee")
    site.teacher.do(site.student_page("annie") + "/merge", into="id:2")
    site.teacher.do(site.student_page("Ben") + "/partners", partner="id:2")
    assert {each.name: each.partners for each in site.book.show_class("7B").students} == {
        "Ann Lee": ("Ben",),
        "Ben": ("Ann Lee",),
    }
    assert twice.get("/api/me").json["student"] == "Ann Lee"


def test_an_erased_student_leaves_no_trace(site, tmp_path, server_files):
    student = site.join("Quentin Zebedee")
    student.do("/api/upload", file=("Quentin Zebedee.csv", "Die 1,Die 2\n1,2\n3,4\n"))
    site.teacher.download("/teacher/export", class_=site.code)
    page = site.student_page("Quentin Zebedee")
    assert site.teacher.post(f"{page}/erase", confirm="Quentin").status_code == 400
    site.teacher.do(f"{page}/erase", confirm="quentin zebedee")
    assert student.roll().status_code == 401
    assert not list(server_files.iterdir())
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"Zebedee" in path.read_bytes()]
    site.teacher.do(f"{site.class_page}/erase", confirm="7B")
    assert site.teacher.get(site.class_page).status_code == 404


def test_names_stay_text_on_every_page(sqlite_site):
    site, markup = sqlite_site, "\"><i>{{7*7}}'"
    site.join(markup).roll_faces([1, 2])
    site.join("Ben")
    pages = [site.student_page(markup), site.student_page("Ben"), "/teacher/", "/teacher/sessions/1"]
    site.book.edit(1, name=markup, rolled_with=markup)
    site.book.edit_class("7B", new_name=markup)
    for page in [*pages, *(site.class_page + end for end in ("", "/board", "/progress"))]:
        html = site.teacher.get(page).text
        assert "&lt;i&gt;{{7*7}}" in html and "<i>" not in html, page


@pytest.mark.parametrize(
    ("terminal", "browser"),
    [
        ("Correct it, or pass --skip-bad to leave that row out.", "Correct it, or choose “Leave out bad rows”."),
        ("Which dice? Pass --dice 2d6.", "Which dice? Put 2d6 in “Dice”, under “Read it another way”."),
        ("There is no session 3. `rollbook list` shows the sessions and their ids.", "There is no session 3."),
        ("Session 3 was deleted. `rollbook restore 3` brings it back.", "Session 3 was deleted. Restore it first."),
        ("lab--final.xlsx is empty.", "lab--final.xlsx is empty."),
    ],
)
def test_messages_name_controls_and_not_flags(terminal, browser):
    assert for_browser(terminal) == browser
