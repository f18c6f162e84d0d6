"""Every shape of trial, and labs of several parts, through the routes that a phone uses."""

import random
import re

import pytest

from rollbook.dice import Dice
from rollbook.labs.catalog import builtin_labs

MEANS = ["mean:1d6", "mean:2d6", "mean:5d6", "mean:10d6"]


def in_lab(site, lab, **settings):
    site.book.edit_class("7B", lab=lab, **settings)
    return site.join("Ann")


def stored(site):
    listed = site.book.list_sessions("7B")
    return {info.dice: site.book.show(info.id)._rolls.totals.tolist() for info in listed if info.n}


def said(outcome):
    return [" ".join(f"{each['lead']} {each['text']}" for each in part["said"]) for part in outcome["parts"]]


def test_an_outcome_is_taken_by_its_name(sqlite_site):
    ann = in_lab(sqlite_site, "spinner")
    assert ann.roll({"key": "a", "outcome": "Green"}, {"key": "b", "faces": [1]}).json == {"n": 2}
    assert "red, blue or green" in ann.roll({"key": "c", "outcome": "pink"}).json["error"]
    sqlite_site.book.edit_class("7B", lab="sample-means")
    assert ann.roll({"key": "d", "outcome": 3.4, "dice": "MEAN:5d6"}).json == {"n": 1}
    assert stored(sqlite_site) == {"spinner:red=3,blue=2,green=1": [3, 1], "mean:5d6": [17]}


def test_each_entry_of_each_part_is_stored_once_whatever_is_sent_again(site):
    chance, ann = random.Random(3), in_lab(site, "sample-means")
    entries, standing, acknowledged = [], {dice: [] for dice in MEANS}, 0
    for key in map(str, range(80)):
        dice = chance.choice(MEANS)
        if standing[dice] and chance.random() < 0.3:
            entries.append({"key": key, "undo": standing[dice].pop()["key"], "dice": dice})
        else:
            standing[dice].append(
                {"key": key, "total": chance.choice(Dice.parse(dice).distribution.totals), "dice": dice}
            )
            entries.append(standing[dice][-1])
        if chance.random() < 0.3:
            assert ann.roll(*entries[chance.randint(0, acknowledged) :]).json == {"n": len(standing[dice])}
            acknowledged = len(entries)
        if key in ("30", "50"):
            site.book.edit_class("7B", lab="coins" if key == "30" else "sample-means")
            ann.get("/api/me")
    ann.roll(*entries)
    assert stored(site) == {dice: [entry["total"] for entry in listed] for dice, listed in standing.items()}
    assert sorted(info.dice for info in site.book.list_sessions()) == sorted([*MEANS, "10coins"])


def test_a_bad_entry_in_one_part_stores_nothing_in_another(sqlite_site):
    ann = in_lab(sqlite_site, "sample-means")
    refusal = ann.roll({"key": "a", "total": 3, "dice": MEANS[0]}, {"key": "b", "total": 3, "dice": MEANS[3]})
    assert (refusal.json["key"], stored(sqlite_site)) == ("b", {})


def test_a_new_device_goes_on_with_every_part_and_the_old_one_with_none(site):
    old = in_lab(site, "sample-means")
    entries = [{"key": dice, "outcome": "3", "dice": dice} for dice in MEANS]
    old.roll(*entries)
    new = site.join("", re.search(r"/#(\w+)", site.teacher.do(site.student_page("Ann") + "/let-in")["html"])[1])
    new.roll(*entries)
    assert old.roll(entries[2]).status_code == 401
    assert list(stored(site).values()) == [[3], [6], [15], [30]]


def test_a_part_that_is_removed_or_given_away_starts_again_without_its_rolls(site):
    ann, first = in_lab(site, "sample-means"), [{"key": "a", "outcome": "3", "dice": dice} for dice in MEANS[1:3]]
    ann.roll(*first)
    site.book.delete(2)
    site.book.edit(3, student="Ben")
    assert ann.roll(*first, {"key": "b", "outcome": "4", "dice": MEANS[2]}).json == {"n": 1}
    assert {(info.student, info.dice, info.n) for info in site.book.list_sessions() if info.n} == {
        ("Ben", MEANS[2], 1),
        ("Ann", MEANS[2], 1),
    }


def test_each_part_has_a_prediction_that_locks_at_its_own_first_trial(sqlite_site):
    ann, (first, second) = in_lab(sqlite_site, "de-mere"), ("until:1d6=6in4", "until:2d6=12in24")
    ann.roll({"key": "a", "outcome": "win"})
    assert ann.send("/api/prediction", {"claim": "most-likely:win", "dice": first}).status_code == 409
    parts = ann.send("/api/prediction", {"claim": "most-likely:lose", "dice": second}).json["parts"]
    assert [(part["prediction"], part["started"]) for part in parts.values()] == [
        (None, True),
        ("most-likely:lose", False),
    ]


def test_dice_left_never_rise_and_end_at_none(site):
    ann = in_lab(site, "decay")
    assert ann.roll({"key": "a", "total": 80}, {"key": "b", "total": 81}).json["key"] == "b"
    ann.roll({"key": "a", "total": 80}, {"key": "b", "total": 7})
    assert "Only 7 were left" in ann.roll({"key": "c", "total": 70}).json["error"]
    assert ann.roll({"key": "u", "undo": "b"}, {"key": "c", "total": 70}, {"key": "d", "total": 0}).json == {"n": 3}
    assert ann.roll({"key": "e", "total": 0}).json["key"] == "e"
    assert stored(site) == {"decay:100d6": [80, 70, 0]}


def test_a_race_is_recorded_roll_by_roll_or_by_its_winner(site):
    ann = in_lab(site, "horse-race")
    ann.send("/api/prediction", {"claim": "most-likely:4"})
    ann.roll(*({"key": f"k{at}", "faces": [1, 3]} for at in range(12)), {"key": "u", "undo": "k11"})
    assert ann.send("/api/prediction", {"claim": ""}).status_code == 409
    ann.roll({"key": "w", "outcome": "7"})
    assert stored(site) == {"race:2d6to10": [7], "2d6": [4] * 11}
    assert site.book.show_class("7B").students[0].n == 2
    assert said(ann.do("/api/result"))[0].startswith("Your prediction was not right.")


@pytest.mark.parametrize("lab", builtin_labs())
def test_every_lab_can_be_thrown_virtually_as_its_seed_says_and_has_a_result(sqlite_site, lab):
    sqlite_site.switch(allows_virtual=True)
    ann = in_lab(sqlite_site, lab)
    status = ann.get("/api/me?lab=").json
    assert "lab" not in ann.get(f"/api/me?lab={status['lab_key']}").json
    for part in status["lab"]["parts"]:
        for claim, _ in part["claims"][:1]:
            assert ann.send("/api/prediction", {"claim": claim, "dice": part["notation"]}).status_code == 200
        throws = [{"key": str(at), "virtual": True, "dice": part["notation"]} for at in range(4)]
        assert ann.roll(*throws).json == {"n": 4}
    outcome = ann.do("/api/result")
    assert ["Your prediction" in text for text in said(outcome)] == [
        bool(each["claims"]) for each in status["lab"]["parts"]
    ]
    info = next(info for info in sqlite_site.book.list_sessions() if info.n)
    again = sqlite_site.book.roll(info.dice, 4, seed=info.seed)
    assert sqlite_site.book.show(again.id)._rolls.totals.tolist() == stored(sqlite_site)[info.dice]


@pytest.mark.parametrize(
    ("counts", "verdict"), [([8, 8, 8, 8, 8, 32], "unusual"), ([12, 11, 12, 11, 11, 15], "no sign")]
)
def test_a_doubtful_dies_verdict_names_the_face(sqlite_site, counts, verdict):
    owner = sqlite_site.join("", sqlite_site.teacher.do("/teacher/doubtful-die", dice="d6", n="72")["go"].split("#")[1])
    owner.roll_faces(*([face] for face, count in enumerate(counts, 1) for _ in range(count)))
    outcome = owner.do("/api/result")
    assert verdict in said(outcome)[0] and "the face 6" in said(outcome)[0].lower()
    assert (outcome["parts"][0]["chart"]["counts"], outcome["parts"][0]["chart"]["expected"]) == (counts, [12] * 6)


def test_a_verdict_after_extra_rolls_warns_of_choosing_when_to_stop(sqlite_site):
    owner = sqlite_site.join("", sqlite_site.teacher.do("/teacher/doubtful-die", dice="d6", n="20")["go"].split("#")[1])
    owner.roll_faces(*[[6]] * 20)
    assert "when to stop" not in said(owner.do("/api/result"))[0]
    owner.roll_faces([6])
    assert "the plan was 20 rolls" in said(sqlite_site.teacher.do("/teacher/sessions/1/verdict"))[0]


@pytest.mark.parametrize(
    ("lab", "entry", "answer"),
    [
        ("horse-race", {"outcome": "6"}, "41.5%"),
        ("chuck-a-luck", {"faces": [6, 1, 2]}, "17/216"),
        ("chicago", {"faces": [1, 1]}, "expected net winnings"),
    ],
)
def test_the_finish_answers_the_labs_question_with_no_prediction(sqlite_site, lab, entry, answer):
    ann = in_lab(sqlite_site, lab)
    ann.roll({"key": "a", **entry})
    assert answer in said(ann.do("/api/result"))[0]


def test_a_lab_of_several_parts_has_one_answer_and_one_report_to_read(sqlite_site):
    ann = in_lab(sqlite_site, "de-mere")
    ann.roll(*({"key": dice, "outcome": "win", "dice": dice} for dice in ("until:1d6=6in4", "until:2d6=12in24")))
    answer = " ".join(f"{each['lead']} {each['text']}" for each in ann.do("/api/result")["said"])
    assert "51.8%" in answer and "49.1%" in answer and "no sign of bias" in answer
    ((_, page),) = ann.do("/api/report", format="html", to_read="true")["pages"]
    assert "which is the better bet?" in page
