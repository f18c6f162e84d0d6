import json
import random
import time
from collections import Counter

import pytest
from sqlalchemy import event

from rollbook.labs.catalog import builtin_labs
from rollbook.lesson.board import summarise
from tests.web import simulated


def summary(site, query="", code=None):
    site.shared.boards.forget()
    response = site.teacher.get(f"/teacher/classes/{code or site.code}/summary{query}")
    assert response.status_code == 200, response.text
    return response


def part(site):
    (only,) = summary(site).json["parts"]
    return only


def revealed(site, lab, **more):
    site.code = simulated.play(site.book, lab, lab=lab, **more)
    site.class_page = f"/teacher/classes/{site.code}"
    site.switch(theory_revealed=True)
    return summary(site).json


def played(site, lab, *runs, **settings):
    """A class in which each student has one run of these outcomes."""
    site.code = site.book.create_class(lab, lab=lab, **settings).code
    site.class_page = f"/teacher/classes/{site.code}"
    for number, run in enumerate(runs):
        site.join(f"Student {number}").roll(*({"key": str(key), "total": total} for key, total in enumerate(run)))
    site.switch(theory_revealed=True)
    return part(site)


def test_the_board_pools_what_the_class_report_pools(site, tmp_path):
    site.join("Ann Lee").roll_faces(*[[3, 4]] * 10, [1, 1])
    site.join("Ben Cho").roll_faces([6, 6], [1, 2])
    site.join("Cy Day").roll_faces([6, 6], [2, 1])
    site.book.set_partners("7B", "Ben Cho", "Cy Day")
    site.book.edit(1, roll=11, remove=True)
    site.book.add_student("7B", "Absent Abe")
    site.book.roll("d20", student="Other Dice", classroom="7B")
    site.book.delete(site.book.roll(student="Removed", classroom="7B").id)
    (tmp_path / "tally.csv").write_text("Total,Count\n2,0\n5,3\n7,2\n", encoding="utf-8")
    site.book.import_files(tmp_path / "tally.csv", classroom="7B", student="Tally", layout="tally")
    site.switch(theory_revealed=True)
    shown = summary(site).json
    (bars,) = shown["parts"]
    counts = +Counter(dict(zip(map(int, bars["labels"]), bars["ours"]["values"], strict=True)))
    assert counts == {3: 1, 5: 3, 7: 12, 12: 1} == site.book.analyze(classroom="7B").pooled.counts
    assert [shown[key] for key in ("n", "students", "joined", "finished")] == [17, 7, 4, 1]
    assert shown["progress"] == pytest.approx((10 + 2 + 2 + 5) / 40)
    assert bars["closing"]["ours"][-1] == [17, pytest.approx(12 / 17, abs=1e-5)]


def test_theory_and_names_are_not_sent_until_asked_for(site):
    site.join("Ann Lee").roll_faces(*[[3, 4]] * 36)
    site.book.add_student("7B", "Absent Abe")
    assert not any(word in summary(site).text for word in ("expected", "chance", "grid", "Ann"))
    assert "Ann" not in site.teacher.get(f"{site.class_page}/board").text
    names = [(each["name"], each["n"], each["joined"]) for each in summary(site, "?names").json["names"]]
    assert sorted(names) == [("Absent Abe", 0, False), ("Ann Lee", 36, True)]
    site.switch(theory_revealed=True)
    assert part(site)["ours"]["theory"]["expected"] == pytest.approx([1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1])


@pytest.mark.parametrize("lab", builtin_labs())
def test_every_lab_has_theory_before_the_first_roll_and_keeps_its_parts_apart(sqlite_site, lab):
    shown = revealed(sqlite_site, lab, joined=2, share=0)
    assert shown["n"] == 0 and len(shown["parts"]) == len(builtin_labs()[lab].all_dice)
    for each in shown["parts"]:
        theory = each["ours"]["theory"]
        assert len(theory["expected"]) == len(each["labels"]) == len(each["colours"]) and each["why"]["lines"]
        assert sum(theory.get("chances", [1])) == pytest.approx(1)
    json.dumps(shown, allow_nan=False)


def test_craps_has_its_events_in_their_colours_and_the_grid(sqlite_site):
    (craps,) = revealed(sqlite_site, "craps", joined=1)["parts"]
    events, colours = craps["events"], dict(zip(craps["labels"], craps["colours"], strict=True))
    assert events["labels"] == ["Win", "Craps", "Point"]
    assert events["theory"]["chances"] == pytest.approx([8 / 36, 4 / 36, 24 / 36])
    assert (events["theory"]["low"][0], events["theory"]["high"][0]) == (14, 31)  # scipy's binom.ppf
    assert events["colours"] == [colours["11"], colours["12"], colours["4"]] and len(set(events["colours"])) == 3
    assert [[label for label, _ in row] for row in craps["why"]["grid"]["cells"]] == [
        [str(down + across) for across in range(1, 7)] for down in range(1, 7)
    ]


@pytest.mark.parametrize(
    ("lab", "said"),
    [("craps", "49.3% of games are won"), ("chicago", "loses 23 a game"), ("chuck-a-luck", "loses 0.0787 a game")],
)
def test_the_reason_ends_with_who_gains(sqlite_site, lab, said):
    """244/495, 7 − 10 × 3, and 17/216."""
    assert said in revealed(sqlite_site, lab, joined=1, share=0)["parts"][0]["why"]["lines"][-1]


def test_parts_are_never_pooled(sqlite_site):
    shown = revealed(sqlite_site, "sample-means", joined=2)
    assert [each["ours"]["n"] for each in shown["parts"]] == [60] * 4
    assert shown["parts"][2]["figures"][1]["theory"] == "0.76"
    assert len({tuple(each["span"]) for each in shown["parts"]}) == 1


def test_long_waits_share_the_last_bar_but_count_in_full_in_the_mean(sqlite_site):
    waits = played(sqlite_site, "until-six", [1, 1, 17, 81])
    assert (waits["labels"][-1], waits["ours"]["values"][0], waits["ours"]["values"][-1]) == ("17+", 2, 2)
    assert waits["ours"]["theory"]["chances"][-1] == pytest.approx((5 / 6) ** 16)
    assert waits["figures"] == [{"label": "Mean wait", "ours": "25.00", "theory": "6.00"}]


def test_the_decay_curve_is_of_the_runs_that_have_got_so_far(sqlite_site):
    decay = played(sqlite_site, "decay", [80, 70, 60], [90], [0])
    assert decay["ours"]["values"] == pytest.approx([100, 170 / 3, 35, 30])
    assert decay["ours"]["theory"]["expected"][2] == pytest.approx(100 * 25 / 36)
    assert decay["figures"][0] | {"label": ""} == {"label": "", "ours": "1.71", "theory": "3.80"}  # 150 of 450 went
    assert summary(sqlite_site).json["finished"] == 1


def test_a_race_is_shown_as_it_is_run(sqlite_site):
    site = sqlite_site
    ann = site.join("Ann")
    ann.roll_faces([1, 1], *[[3, 4]] * 10)
    site.book.edit_class("7B", lab="horse-race")
    assert part(site)["track"]["values"] == [1, 0, 0, 0, 0, 10, 0, 0, 0, 0, 0]
    ann.roll({"key": "next", "faces": [6, 6], "dice": "2d6"})
    race = part(site)
    assert (race["track"]["values"], race["ours"]["values"]) == ([0] * 10 + [1], [0] * 5 + [1] + [0] * 5)


def test_the_data_give_no_verdict_while_rolls_are_coming(site):
    def verdicts():
        rows = [each for each in part(site)["predictions"] if each["students"]]
        return [(each["students"], *(each.get(whose, {}).get("code") for whose in ("theory", "data"))) for each in rows]

    phones = [site.join(name) for name in ("Ann", "Ben", "Cy")]
    for phone, claim in zip(phones, ("most-likely:7", "most-likely:12", "most-likely:12"), strict=True):
        assert phone.send("/api/prediction", {"claim": claim}).status_code == 200
    phones[0].roll_faces(*[[6, 6]] * 20)
    assert verdicts() == [(1, None, None), (2, None, None)]
    site.switch(theory_revealed=True)
    assert verdicts() == [(1, "true", None), (2, "false", None)]
    site.switch(recording_open=False)
    assert verdicts() == [(1, "true", "against"), (2, "false", "support")]
    assert "p_value" not in summary(site).text


@pytest.mark.parametrize(
    ("dice", "claim", "said"),
    [("3d6", "10", "Joint first"), ("3d6", "9", "False"), ("d6", "3", "False (equally likely)"), ("2d6", "7", "True")],
)
def test_a_prediction_that_ties_is_told_so(sqlite_site, dice, claim, said):
    site = sqlite_site
    site.book.edit_class("7B", dice=dice)
    assert site.join("Ann").send("/api/prediction", {"claim": f"most-likely:{claim}"}).status_code == 200
    site.switch(theory_revealed=True)
    assert [each["theory"]["text"] for each in part(site)["predictions"] if each["students"]] == [said]


def test_a_signal_stays_until_the_rolls_that_raised_it_are_corrected(site):
    def signal():
        return summarise(site.shared.context, site.code)["parts"][0]["signal"]  # as a server that has just started

    site.join("Ann").roll_faces(*[[6, 6]] * 5)
    assert signal()["raised"] and signal()["text"].startswith("These rolls")
    every_way = [[first, second] for first in range(1, 7) for second in range(1, 7)]
    site.join("Ben").roll_faces(*every_way * 10)
    assert signal()["raised"] and signal()["text"].startswith("Earlier rolls")
    for _ in range(4):
        site.book.edit(1, roll=1, remove=True)
    assert not signal()["raised"]


def test_the_short_waits_that_end_first_raise_no_signal(sqlite_site):
    assert not played(sqlite_site, "until-six", *[[1]] * 8)["signal"]["raised"]
    sqlite_site.switch(recording_open=False)
    assert part(sqlite_site)["signal"]["raised"]


def test_what_is_kept_between_summaries_never_differs_from_a_fresh_reading(site):
    choose, phones = random.Random(1), [site.join(name) for name in ("Ann", "Ben")]
    site.switch(theory_revealed=True)
    for step in range(30):
        who, kind = choose.randrange(2), choose.choice(["roll", "roll", "undo", "correct"])
        roll = {"key": str(step), "total": choose.randint(2, 12)}
        undo = [{"key": f"u{step}", "undo": str(choose.randint(0, step))}] if kind == "undo" else []
        phones[who].roll(roll, *undo)
        if kind == "correct":
            site.book.edit(who + 1, roll=1, to=str(choose.randint(2, 12)))
        assert summary(site).json == json.loads(json.dumps(summarise(site.shared.context, site.code)))


def test_only_new_rolls_are_read(sqlite_site):
    site, asked = sqlite_site, []
    ann, ben = site.join("Ann"), site.join("Ben")
    ann.roll_faces(*[[1, 2]] * 3)
    ben.roll_faces([5, 6])
    summary(site)
    ann.roll_faces([3, 3])
    with site.shared.context.database.reading() as connection:
        engine = connection.engine
    event.listen(engine, "before_cursor_execute", lambda *call: asked.append(call[2:4]))
    assert summary(site).json["n"] == 5
    assert [values for query, values in asked if "rolls.total" in query] == [(1, 3)]


def test_the_summary_is_kept_for_half_a_second(sqlite_site, monkeypatch):
    clock, ann = [0.0], sqlite_site.join("Ann")
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(time, "thread_time", lambda: 0)
    seen = []
    for clock[0] in (0.0, 0.4, 0.6):
        ann.roll_faces([1, 1])
        seen.append(sqlite_site.shared.boards.summary(sqlite_site.code)["n"])
    assert seen == [1, 1, 3]


def test_a_long_address_breaks_between_its_parts(sqlite_site):
    page = sqlite_site.teacher.get(f"{sqlite_site.class_page}/board").text
    assert "https://<wbr>dice<wbr>.school<wbr>.test" in page


def test_latecomers_are_not_sent_to_an_address_that_no_phone_can_reach(site):
    line = site.teacher.get(f"{site.class_page}/board").text.partition('id="latecomers"')[2].partition("</p>")[0]
    assert "Phones cannot connect yet. The code is <b" in line and "127.0.0.1" not in line
