import re

import pytest

from rollbook.store import students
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
    assert "(5 6)" in site.teacher.get("/teacher/sessions/1").text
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
    after = site.teacher.post(f"{page}/erase", confirm="quentin zebedee").json["go"]
    assert "The student is erased" in site.teacher.get(after).text
    assert "is erased" not in site.teacher.get(site.class_page).text
    assert student.roll().status_code == 401
    assert not list(server_files.iterdir())
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"Zebedee" in path.read_bytes()]
    after = site.teacher.post(f"{site.class_page}/erase", confirm="7B").json["go"]
    assert "The class is erased" in site.teacher.get(after).text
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


def test_hand_ins_with_no_class_are_given_to_one_in_a_step(site):
    code = site.teacher.do("/teacher/classes", name="8C", dice="2d6", names="Ann Lee\nBen Cho")["go"].split("/")[-1]
    logs = {"Ann Lee.csv": "Total\n7\n8\n", "cho_ben dice lab.csv": "Total\n5\n6\n9\n", "Cy Day.csv": "Total\n4\n"}
    ids = [site.teacher.do("/teacher/import", file=log, dice="2d6")["sessions"][0]["id"] for log in logs.items()]
    for _ in range(2):
        site.teacher.do("/teacher/give", session=ids, class_=code)
    info = site.book.show_class("8C")
    assert {student.name: student.n for student in info.students} == {"Ann Lee": 2, "Ben Cho": 3}
    assert [(item.kind, item.sessions) for item in info.attention] == [("no student", (ids[2],))]
    with site.shared.context.database.reading() as connection:
        assert students.of_class(connection, None) == []
    assert f"{ids[2]}. Cy Day.csv" in site.teacher.get(f"/teacher/classes/{code}").text
    site.teacher.do(f"/teacher/sessions/{ids[2]}/whose", student=f"id:{info.students[0].id}")
    assert {student.name: student.n for student in site.book.show_class("8C").students} == {"Ann Lee": 3, "Ben Cho": 3}


def test_a_class_with_no_roster_is_given_hand_ins_by_their_names_and_keeps_namesakes_apart(site):
    def drop(name, rolls, **path):
        log = (name, "Total\n" + "\n".join(map(str, rolls)))
        return site.teacher.do("/teacher/import", file=log, dice="2d6", **path)["sessions"][0]["id"]

    ids = [drop("Ann Lee - Dice lab.csv", [7]), drop("Book1.csv", [8, 9])]
    for name, rolls in [("leesam_4101_558801_Book1", [2, 3, 4]), ("leesam_4102_558802_Book1", [9, 8, 7, 6])]:
        ids.append(drop(f"{name}.csv", rolls, source=f"{name}.csv", author=name))
    site.teacher.do("/teacher/give", session=ids, class_=site.code)
    info = site.book.show_class("7B")
    assert [(each.name, each.n) for each in info.students] == [("Ann Lee", 1), ("leesam", 3), ("leesam", 4)]
    assert [item.sessions for item in info.attention] == [(ids[1],)]


def test_giving_a_class_other_dice_asks_first_and_moves_nothing_until_then(sqlite_site):
    ids = [sqlite_site.book.roll(dice, seed=1).id for dice in ("2d6", "d20")]
    asked = sqlite_site.teacher.post("/teacher/give", session=ids, class_=sqlite_site.code, ask="true").json
    assert asked["kind"] == "confirm"
    assert "(1d20) will not count" in asked["error"]
    assert "2d6" not in asked["error"]
    assert not sqlite_site.book.list_sessions("7B")


def test_renaming_a_student_to_a_classmates_name_asks_first(sqlite_site):
    for name in ("Ann Lee", "An Lee"):
        sqlite_site.join(name)
    rename = f"{sqlite_site.student_page('An Lee')}/rename"
    assert sqlite_site.teacher.post(rename, name="ann lee", ask="true").json["kind"] == "confirm"
    sqlite_site.teacher.do(rename, name="an lee", ask="true")
    assert {student.name for student in sqlite_site.book.show_class("7B").students} == {"Ann Lee", "an lee"}


def test_the_class_page_leads_with_the_next_thing_to_do(sqlite_site):
    def next_step():
        return re.search("Next: ([^<]*)", sqlite_site.teacher.get(sqlite_site.class_page).text)[1]

    assert next_step() == "collect the rolls"
    sqlite_site.book.roll(classroom="7B", student="Ann", seed=1)
    assert next_step() == "read the reports"
    sqlite_site.join("Ben")
    assert next_step() == "wait for 1 more student"
    sqlite_site.book.roll(classroom="7B", seed=2)
    assert next_step() == "settle 1 doubt"


def test_names_sort_as_people_expect(sqlite_site):
    in_order = ["Dean", "Diaz, Zoe", "eli", "Émile", "Eve", "Øystein", "Table 2", "Table 10", "Zed"]
    for name in sorted(in_order):
        sqlite_site.book.add_student("7B", name)
    assert re.findall(r'students/\d+">([^<]*)', sqlite_site.teacher.get(sqlite_site.class_page).text) == in_order


def test_a_removed_session_shows_on_its_students_page(sqlite_site):
    made = {name: sqlite_site.book.roll(classroom="7B", student=name).id for name in ("Ann", "Ben")}
    for session in made.values():
        sqlite_site.book.delete(session)
    page = sqlite_site.teacher.get(sqlite_site.student_page("Ann")).text
    assert re.findall(r"/sessions/(\d+)", page.partition("Removed")[2]) == [str(made["Ann"])]


def test_there_is_one_sample_class_and_it_says_that_it_is_simulated(sqlite_site):
    assert sqlite_site.teacher.do("/teacher/sample") == sqlite_site.teacher.do("/teacher/sample")
    (sample,) = [info for info in sqlite_site.book.list_classes() if info.name != "7B"]
    assert all("simulated" in each.name.lower() for each in [sample, *sample.students])
    assert {student.status for student in sample.students} == {"done"}
