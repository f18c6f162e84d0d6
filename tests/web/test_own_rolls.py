"""A student's phone, uploads and saved files together make one count."""

import pytest

from tests.book.files import some_totals, totals_of

RUN = some_totals(1, 60)
HEAD = "Session,Session name,Student,Dice,Rolled with,Order,Count,Total,Die 1,Die 2"


def tap(phone, start, stop):
    assert phone.roll(*({"key": f"k{at}", "total": RUN[at]} for at in range(start, stop))).status_code == 200


def saved(phone, totals, keyed=True):
    """What the page saves, or without keys what release 1's did."""
    label = f"seat-{phone.get('/api/me').json['seat']}" if keyed else 1
    rows = [
        f"{label},recorded 2d6,Ann,2d6,,as rolled,1,{total},," + f",key-k{at}" * keyed
        for at, total in enumerate(totals)
    ]
    return "Ann rolls.csv", "\n".join([HEAD + ",Roll key" * keyed, *rows])


def log(totals, name="log.csv", top=""):
    return name, top + "Total\n" + "\n".join(map(str, totals))


def counted(site, phone):
    """What the phone, the class page and the board agree on."""
    site.shared.boards.forget()
    (n,) = {
        phone.get("/api/me").json["counted"],
        site.book.show_class("7B").students[0].n,
        site.teacher.get(f"{site.class_page}/summary").json["n"],
    }
    return n


@pytest.mark.parametrize("keyed", [True, False])
def test_uploading_an_earlier_save_adds_nothing(site, keyed):
    ann = site.join("Ann")
    tap(ann, 0, 30)
    file = saved(ann, RUN[:30], keyed)
    tap(ann, 30, 40)
    assert ann.do("/api/upload", file=file)["sessions"][0]["outcome"].startswith("Already stored")
    assert (counted(site, ann), site.book.show_class("7B").attention) == (40, ())


def test_a_saved_file_brings_unsent_rolls_once_and_no_undone_ones(site):
    ann = site.join("Ann")
    tap(ann, 0, 3)
    ann.roll({"key": "u", "undo": "k2"})
    site.teacher.do("/teacher/import", class_=site.code, file=saved(ann, RUN[:5]))
    tap(ann, 3, 6)  # the phone is back, and sends its queue
    assert (counted(site, ann), totals_of(site.book, 1)) == (5, RUN[:2] + RUN[3:6])


def test_a_prediction_goes_with_rolls_that_are_uploaded(sqlite_site):
    ann = sqlite_site.join("Ann")
    ann.send("/api/prediction", {"claim": "most-likely:11"})
    ann.do("/api/upload", file=log(RUN[:30]))
    assert counted(sqlite_site, ann) == 30
    for subject in ({"classroom": "7B"}, {}):
        analysis = sqlite_site.book.analyze(*([] if subject else [2]), **subject).to_dict()
        assert [each["claim"] for each in analysis["sessions"][0]["hypotheses"]] == ["most-likely:11"]
    sentence = ann.get("/api/me").json["parts"]["2d6"]["predicted"]
    assert sentence.lower().rstrip(".") in ann.download("/api/report", format="html")[1].decode().lower()


def test_a_phone_stays_its_students_when_its_session_is_moved(site):
    ann = site.join("Ann")
    tap(ann, 0, 8)
    site.book.edit(1, student="Ben")
    tap(ann, 8, 10)
    assert ann.get("/api/me").json["student"] == "Ann"
    assert {(info.student, info.n) for info in site.book.list_sessions()} == {("Ben", 8), ("Ann", 2)}


def test_a_student_who_replaces_their_recording_goes_on(site):
    ann = site.join("Ann")
    ann.send("/api/prediction", {"claim": "most-likely:11"})
    tap(ann, 0, 30)
    mended = saved(ann, [2, *RUN[1:30]])
    ann.do(
        "/api/upload",
        file=mended,
        **dict.fromkeys(ann.do("/api/upload", file=mended)["choices"][0]["options"], "true"),
    )
    tap(ann, 29, 35)  # with one whose answer was lost
    assert (counted(site, ann), ann.get("/api/me").json["parts"]["2d6"]["prediction"]) == (35, "most-likely:11")
    assert ann.download("/api/report", format="html")[0].endswith(".html")


@pytest.mark.parametrize(
    ("file", "asked"),
    [
        (log(RUN, top="Name:,Ben Cho\n"), "another student's name"),
        (log(RUN, "Ben Cho rolls.csv"), "another student's name"),
        (("d20.csv", f"{HEAD}\n1,mine,,d20,,as rolled,1,20,,"), "your class rolls 2d6"),
    ],
)
def test_a_file_with_a_classmates_name_or_other_dice_is_a_question(sqlite_site, file, asked):
    ann, _ = sqlite_site.join("Ann"), sqlite_site.join("Ben Cho")
    outcome = ann.do("/api/upload", file=file)
    assert (asked in outcome["question"], len(sqlite_site.book.list_sessions())) == (True, 2)
    assert ann.do("/api/upload", file=file, **outcome["choices"][0]["options"])["sessions"][0]["id"] == 3
    assert sqlite_site.book.show(3).info.student == "Ann"


def test_a_student_cannot_take_a_classmates_hand_in(sqlite_site):
    ann, ben = sqlite_site.join("Ann"), sqlite_site.join("Ben")
    ann.do("/api/upload", file=log(RUN))
    ben.do("/api/upload", file=log(RUN), replace="true")
    assert ben.send("/api/withdraw", {"session": 3}).status_code == 404
    assert [each.n for each in sqlite_site.book.show_class("7B").students] == [60, 60]


def test_an_upload_can_be_withdrawn_but_not_to_predict_afterwards(site):
    ann = site.join("Ann")
    ann.do("/api/upload", file=log(RUN))
    site.teacher.do("/teacher/import", class_=site.code, student="Ann", file=log(some_totals(2), "by hand.csv"))
    assert [each["can_withdraw"] for each in ann.get("/api/me").json["other_sessions"]] == [True, False]
    assert [ann.send("/api/withdraw", {"session": each}).status_code for each in (2, 2, 3, 1)] == [200, 200, 404, 404]
    assert counted(site, ann) == 30
    site.book.delete(3)
    assert ann.send("/api/prediction", {"claim": "fair"}).status_code == 409


def test_new_dice_are_confirmed_and_followed_and_can_be_changed_back(site):
    ann = site.join("Ann")
    tap(ann, 0, 30)
    refusal = site.teacher.post(f"{site.class_page}/settings", dice="d20", ask="true").json
    assert (refusal["kind"], "Ann will go from 30 to 0 rolls" in refusal["error"], counted(site, ann)) == (
        "confirm",
        True,
        30,
    )
    site.teacher.do(f"{site.class_page}/settings", dice="d20")
    assert ann.roll({"key": "unsent", "total": 7, "dice": "2d6"}).json == {"n": 31}
    assert (list(ann.get("/api/me").json["parts"]), counted(site, ann)) == (["1d20"], 0)
    assert ann.roll(*({"key": key, "total": 7, "dice": "2d6"} for key in ("unsent", "late"))).json == {"n": 32}
    assert ann.roll({"key": "never", "total": 7, "dice": "1d8"}).json["key"] == "never"
    assert ann.roll({"key": "new", "total": 20, "dice": "1d20"}).json == {"n": 1}
    site.teacher.do(f"{site.class_page}/settings", dice="2d6")
    assert (counted(site, ann), len(ann.rolls)) == (32, 32)


def test_the_teacher_chooses_on_the_class_page(site):
    for name in ("Ann", "Anne"):
        site.teacher.do("/teacher/import", class_=site.code, file=log(RUN, f"{name}.csv"))
    site.teacher.do(site.student_page("Anne") + "/merge", into="Ann")
    for page in (site.class_page, "/teacher/sessions/1"):
        assert 'action="/teacher/sessions/2/choose"' in site.teacher.get(page).text
    site.teacher.do("/teacher/sessions/2/choose", other="1", keep="second")
    assert "Needs attention" not in site.teacher.get(site.class_page).text
    assert [each.id for each in site.book.list_sessions()] == [1]
