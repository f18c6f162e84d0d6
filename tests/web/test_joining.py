import re
from datetime import timedelta

import pytest

from rollbook.lesson import joining
from rollbook.web.wrong_codes import MOST_A_MINUTE, WrongCodes


def personal_code(site, name):
    return re.search(r"/#(\w+)", site.teacher.do(site.student_page(name) + "/let-in")["html"])[1]


def test_a_code_is_read_as_people_type_it(site):
    student = site.join("  Zoë   Park ", f" {site.code[:3].lower()}-{site.code[3:]} ")
    assert student.get("/api/me").json["student"] == "Zoë Park"


def test_a_classmates_name_does_not_take_over_their_session(site):
    ann = site.join("Ann Lee")
    ann.roll_faces([3, 4])
    site.book.roll(student="Ben Cho", classroom="7B")
    for name in ("Ann Lee", "ann  lee", "Lee, Ann", "Ánn Lee", "Ben Cho"):
        assert site.try_joining(name).status_code == 409, name
    assert site.try_joining("id:1").status_code == 400
    assert ann.rolls == [[3, 4]]
    assert site.join("Cy").rolls == []


def test_a_roster_admits_only_its_names_and_reveals_none(site):
    site.teacher.do(f"{site.class_page}/settings", names="Lee, Ann\nSam Roy\nSam Roy")
    site.book.add_student("7B", "Ben Cho", school_id="4711")
    for name in ("Ann", "Anne Lee", "4711", "id:1"):
        refusal = site.try_joining(name)
        assert refusal.status_code == 400
        assert "Lee" not in refusal.text and "Cho" not in refusal.text
    assert "personal code" in site.try_joining("Sam Roy").json["error"]
    assert site.join("ann lee").get("/api/me").json["student"] == "Ann Lee"


def test_a_join_whose_answer_was_lost_can_be_repeated(site):
    first = site.try_joining("Ann", attempt="a" * 40).json
    assert site.try_joining("Ann", attempt="a" * 40).json == first
    assert site.try_joining("Ann", attempt="b" * 40).status_code == 409


def test_a_personal_code_moves_a_student_to_another_device_once(site):
    old = site.join("Ann Lee")
    old.roll_faces([3, 4])
    code = personal_code(site, "Ann Lee")
    old.roll_faces([1, 1])
    site.switch(recording_open=False)
    assert site.join("", code).rolls == [[3, 4], [1, 1]]
    assert old.roll().status_code == 401
    assert site.try_joining("", code).status_code == 404


def test_a_personal_code_expires(site, monkeypatch):
    site.book.add_student("7B", "Ann Lee")
    monkeypatch.setattr(joining, "PASS_LASTS", timedelta(seconds=-1))
    assert site.try_joining("", personal_code(site, "Ann Lee")).status_code == 404


def test_a_student_let_in_beside_the_teachers_virtual_rolls_gets_a_session_of_their_own(site):
    site.book.roll(student="Ann Lee", classroom="7B")
    ann = site.join("", personal_code(site, "Ann Lee"))
    assert ann.roll({"key": "a", "faces": [1, 2]}).json == {"n": 1}


def test_nobody_joins_a_closed_or_full_class(site, monkeypatch):
    monkeypatch.setattr(joining, "MOST_STUDENTS", 1)
    site.switch(recording_open=False)
    assert "closed" in site.try_joining("Ann").json["error"]
    site.switch(recording_open=True)
    site.join("Ann")
    assert "full" in site.try_joining("Ben").json["error"]


@pytest.mark.parametrize("name", ["", " ", "x" * 101, "\x00", 7, None, ["Ann"]])
def test_bad_names_are_refused(sqlite_site, name):
    assert sqlite_site.try_joining(name).status_code == 400


def test_wrong_codes_stop_guessing_but_not_a_lesson(sqlite_site, monkeypatch):
    site, clock = sqlite_site, [0]
    site.shared.wrong_codes = WrongCodes(lambda: clock[0])
    answers = [site.try_joining("Ann", "WRONG").status_code for _ in range(MOST_A_MINUTE + 1)]
    assert answers == [404] * MOST_A_MINUTE + [429]
    site.join("Ann")
    monkeypatch.setattr(joining, "LESSON_LASTS", timedelta(seconds=-1))  # as if the lesson were long over
    assert site.try_joining("Ben").status_code == 429
    site.join("", personal_code(site, "Ann"))
    clock[0] = 60
    site.join("Ben")


def test_a_doubtful_die_needs_no_class(site):
    link = site.teacher.do("/teacher/doubtful-die", name="Red d20", dice="d20", n="50")["go"]
    owner = site.join("", link.partition("#")[2])
    owner.roll_faces([20], [20], [3])
    (session,) = site.book.list_sessions()
    assert (session.name, session.classroom, session.dice, session.n) == ("Red d20", None, "1d20", 3)
    assert owner.get("/api/me").json["planned"] == 50


def join_on(device, code, name, kind="shared", **more):
    return device.send("/api/join", {"code": code, "name": name, "device": kind, **more})


def test_a_device_carries_on_for_a_name_that_it_has_joined_under_and_no_other(site):
    tablet = site.visitor()
    ann, ben = (join_on(tablet, site.code, name).json for name in ("Ann Lee", "Ben"))
    site.join("Cy")
    site.switch(recording_open=False)
    assert [join_on(tablet, site.code, name).json for name in ("ann  lee", "Ben")] == [ann, ben]
    assert join_on(site.visitor(), site.code, "Ann Lee", held=ann["token"]).json == ann  # with cookies off
    site.switch(recording_open=True)
    assert join_on(tablet, site.code, "Cy").status_code == 409
    assert tablet.send("/api/resume", {"code": site.code}).status_code == 401
    tablet.send("/api/leave", {"forget": ann["token"]})
    assert [join_on(tablet, site.code, name).status_code for name in ("Ann Lee", "Ben")] == [409, 200]


def test_only_a_students_own_phone_resumes_and_its_cookie_alone_does_nothing_more(sqlite_site):
    phone, code = sqlite_site.visitor(), sqlite_site.code
    joined = join_on(phone, code, "Ann", "own")
    assert {"HttpOnly", "SameSite=Strict"} <= set(joined.headers["Set-Cookie"].split("; "))
    assert phone.send("/api/resume", {"code": code.lower()}).json == joined.json | {"is_in_class": True}
    assert phone.send("/api/resume", {"code": sqlite_site.book.create_class("8C").code}).json["is_in_class"] is False
    assert phone.roll({"key": "a", "total": 7}).status_code == phone.get("/api/me").status_code == 401
    phone.send("/api/leave", {})
    assert phone.send("/api/resume", {"code": code}).status_code == 401
    assert "Set-Cookie" not in sqlite_site.try_joining("A script").headers
