import re
from datetime import timedelta

import pytest

from rollbook.lesson import access

PUBLIC = {"GET /", "GET /record", "GET /static/base.css", "GET /teacher", "POST /api/join"}
PUBLIC |= {"GET /report-frame", "POST /api/leave"}


def every_route(site):
    """Taken from the app, so that a route added later is tested too."""
    values = {"code": site.code, "student_id": 1, "session_id": 1, "script_id": 1, "filename": "base.css"}
    values["what"] = "reports"
    routes = {"POST /api/rolls"}
    for rule in site.app.url_map.iter_rules():
        path = re.sub(r"<(?:[^:>]+:)?(\w+)>", lambda found: str(values[found[1]]), rule.rule)
        routes |= {f"{method} {path}" for method in rule.methods - {"HEAD", "OPTIONS"}}
    return sorted(routes)


def status(visitor, route):
    method, path = route.split()
    with visitor.get(path) if method == "GET" else visitor.send(path, {"rolls": []}) as response:
        response.get_data()
        return response.status_code


def test_each_route_refuses_each_role_that_it_is_not_for(site):
    student = site.join("Ann Lee")
    token = student.headers["Authorization"].split()[1]
    personal = re.search(r"/#(\w+)", site.teacher.do(site.student_page("Ann Lee") + "/let-in")["html"])[1]
    strangers = [site.visitor(secret) for secret in (None, "wrong", site.code, personal, access.digest(token))]
    for visitor, secret in zip([student, *strangers[1:]], [token, "wrong", site.code, personal, ""], strict=True):
        visitor.client.set_cookie("rollbook_teacher", secret or access.digest(site.key), path="/teacher")
    teacher_with_bearer = site.visitor(site.key)
    routes = [route for route in every_route(site) if route not in PUBLIC]
    assert len(routes) > 35
    for route in routes:
        outsiders = [*strangers, teacher_with_bearer, student if " /teacher/" in route else site.teacher]
        assert {status(visitor, route) for visitor in outsiders} == {401}, route


def test_each_route_admits_its_own_role(site):
    student = site.join("Ann Lee")
    student.client.set_cookie("rollbook_seats", "own." + student.headers["Authorization"].split()[1], path="/api/")
    # Sent with no fields, so a POST may be refused as incomplete, but never as forbidden, and it never crashes.
    for route in every_route(site):
        if not route.endswith(("/sign-out", "/new-link")):
            visitor = site.visitor() if route in PUBLIC else site.teacher if " /teacher/" in route else student
            allowed = {200, 302} if route.startswith("GET") else {200, 400, 404, 409}
            allowed |= {404} if route.endswith("/marks/question") else set()  # no question is named
            assert status(visitor, route) in allowed, route


@pytest.mark.parametrize("sent", [None, "wrong", "é"])
def test_every_teacher_post_needs_the_csrf_token(sqlite_site, sent):
    sqlite_site.teacher.headers = {"X-CSRF-Token": sent} if sent else {}
    posts = [route for route in every_route(sqlite_site) if route.startswith("POST /teacher/")]
    assert {status(sqlite_site.teacher, route) for route in posts} == {403}


def test_every_route_checks_host_and_origin(sqlite_site):
    for route in every_route(sqlite_site):
        sqlite_site.teacher.headers.update(Host="elsewhere.test")
        assert status(sqlite_site.teacher, route) == 400, route
        sqlite_site.teacher.headers.update(Host="localhost", Origin="http://elsewhere.test")
        assert route.startswith("GET") or status(sqlite_site.teacher, route) == 403, route


@pytest.mark.parametrize("host", ["localhost:8000", "192.168.1.20:8000", "[::1]:8000", "Dice.School.test"])
def test_hosts_that_are_answered(sqlite_site, host):
    assert sqlite_site.visitor().get("/", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("origin", ["http://localhost", "https://dice.school.test"])
def test_own_origins_are_accepted(sqlite_site, origin):
    student = sqlite_site.join("Ann")
    student.headers["Origin"] = origin
    assert student.roll().json == {"n": 0}


def test_every_answer_has_a_strict_policy(sqlite_site):
    student = sqlite_site.join("Ann")
    for response in (student.get("/"), student.get("/missing"), student.roll(), student.roll({})):
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert response.headers["Cache-Control"] == "no-store"


def test_the_link_becomes_a_cookie_that_is_secure_behind_https(sqlite_site):
    link = f"/teacher?key={sqlite_site.key}"
    local = sqlite_site.visitor().get(link)
    assert local.location == "/teacher/"
    assert "HttpOnly" in local.headers["Set-Cookie"] and "Secure" not in local.headers["Set-Cookie"]
    assert "Secure" in sqlite_site.visitor().get(link, headers={"Host": "dice.school.test"}).headers["Set-Cookie"]
    assert sqlite_site.visitor().get("/teacher?key=wrong").status_code == 401


def test_a_new_link_cancels_the_old_and_signing_out_drops_the_cookie(site):
    new_key = site.teacher.do("/teacher/new-link")["message"].rpartition("=")[2]
    assert site.visitor().get(f"/teacher?key={site.key}").status_code == 401
    assert site.visitor().get(f"/teacher?key={new_key}").status_code == 302
    site.teacher.headers["X-CSRF-Token"] = re.search(r'"csrf" content="(\w+)', site.teacher.get("/teacher/").text)[1]
    site.teacher.do("/teacher/sign-out")
    assert site.teacher.get("/teacher/").status_code == 401


def test_a_link_expires(site, monkeypatch):
    monkeypatch.setattr(access, "TEACHER_KEY_LASTS", timedelta(seconds=-1))
    assert site.visitor().get(f"/teacher?key={access.new_teacher_key(site.shared.context)}").status_code == 401


def test_no_secret_is_stored(sqlite_site, tmp_path):
    token = sqlite_site.try_joining("Ann Lee").json["token"]
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("rollbook.db*"))
    assert b"Ann Lee" in stored
    assert token.encode() not in stored and sqlite_site.key.encode() not in stored
