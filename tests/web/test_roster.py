"""A class's form shows its students, and saves just those."""

import json

from rollbook.ingest.roster import read_roster
from rollbook.web.routes.roster import roster_file


def test_the_preview_shows_every_line_and_stores_nothing(sqlite_site):
    shown = sqlite_site.teacher.do("/teacher/roster", names="Period 3\nAnn List, Ben Grade")
    assert [(line["entry"]["name"], bool(line["left_out_as"])) for line in shown["lines"]] == [
        ("Period 3", True),
        ("Ann List", False),
        ("Ben Grade", False),
    ]
    assert sqlite_site.book.show_class("7B").students == ()
    assert sqlite_site.join("Ann").post("/teacher/roster", names="Ann").status_code == 401


def test_a_file_in_another_alphabet_can_be_shown_rightly(sqlite_site):
    form = {"roster": ("r.csv", "Name\nИван Петров\n".encode("cp1251"))}
    assert sqlite_site.teacher.do("/teacher/roster", **form)["encoding_doubts"]
    shown = sqlite_site.teacher.do("/teacher/roster", **form, roster_encoding="cp1251")
    assert shown["lines"][0]["entry"]["name"] == "Иван Петров"


def test_whatever_is_ticked_is_saved_as_it_was_shown(sqlite_site, tmp_path):
    ticked = [(name, None) for name in ["Period 3", "Lee, Ann", "Name", "NA", '=1;"2"', "Test Student", "Al", "Al"]]
    ticked.append(("Ms Day", "007"))
    sent = [json.dumps({"name": name, "school_id": school_id or ""}) for name, school_id in ticked]
    with sqlite_site.app.test_request_context(method="POST", data={"students": ["", *sent], "names": "Unticked"}):
        assert [(each.name, each.school_id) for each in read_roster(roster_file(tmp_path))] == ticked
