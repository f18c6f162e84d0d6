import random
import threading

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rollbook.errors import StorageError
from rollbook.lesson import access, intake
from rollbook.lesson.entries import parse_entries
from rollbook.lesson.group_commit import GroupCommit

A, B = {"key": "a", "faces": [3, 4]}, {"key": "b", "faces": [6, 6]}


def test_a_key_sent_again_adds_nothing(site):
    ann, ben = site.join("Ann"), site.join("Ben")
    assert ann.roll(A).json == {"n": 1}
    assert ann.roll(A, B, {"key": "b", "total": 2}, {"key": "c", "total": 5}).json == {"n": 3}
    assert ben.roll(B).json == {"n": 1}
    assert ann.rolls == [[3, 4], [6, 6], 5]
    assert site.book.show(1).counts == {5: 1, 7: 1, 12: 1}


def test_an_undone_roll_stays_undone_when_all_is_sent_again(site):
    ann, entries = site.join("Ann"), [A, {"key": "u", "undo": "a"}, B]
    assert [ann.roll(*entries).json, ann.roll(*entries).json] == [{"n": 1}] * 2
    assert ann.roll({"key": "v", "undo": "a"}, {"key": "w", "undo": "never sent"}).json == {"n": 1}
    assert ann.rolls == [[6, 6]]
    assert len(site.book.show(1).corrections) == 1


def test_any_pattern_of_resending_gives_the_same_rolls(site):
    chance, student, entries, standing, acknowledged = random.Random(6), site.join("Ann"), [], [], 0
    for key in map(str, range(120)):
        if standing and chance.random() < 0.3:
            entries.append({"key": key, "undo": standing.pop()["key"]})
        else:
            standing.append({"key": key, "faces": [chance.randint(1, 6), chance.randint(1, 6)]})
            entries.append(standing[-1])
        if chance.random() < 0.3:
            assert student.roll(*entries[chance.randint(0, acknowledged) :]).json == {"n": len(standing)}
            acknowledged = len(entries)
    student.roll(*entries)
    assert student.rolls == [entry["faces"] for entry in standing]


@pytest.mark.parametrize(
    "bad",
    [
        *({"faces": faces} for faces in ([3, 7], [3], [], [1, 2, 3], [True, 2], [1.5, 2], ["1", "2"], [10**30, 1], 7)),
        *({"total": total} for total in (13, 0, True, "7")),
        {"faces": [1, 2], "total": 3},
        {"virtual": True},
        {},
    ],
)
def test_a_bad_roll_is_named_and_its_batch_stores_nothing(sqlite_site, bad):
    ann = sqlite_site.join("Ann")
    refusal = ann.roll(A, {"key": "bad", **bad}, B)
    assert (refusal.status_code, refusal.json["key"]) == (400, "bad")
    assert ann.roll(A, B).json == {"n": 2}


def test_no_body_crashes_the_server(sqlite_site):
    ann = sqlite_site.join("Ann")
    plain = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=4)
    fields = st.sampled_from(
        ["rolls", "key", "faces", "total", "undo", "virtual", "code", "name", "claim", "outcome", "dice"]
    )
    values = st.recursive(
        plain, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(fields, inner), max_leaves=6
    )

    @settings(suppress_health_check=list(HealthCheck), max_examples=40)
    @given(st.dictionaries(fields, values, max_size=3))
    def send(body):
        answers = [ann.send(path, body) for path in ("/api/rolls", "/api/join", "/api/prediction")]
        for answer in [*answers, ann.roll({"key": "k", **body})]:
            assert answer.status_code == 200 or (answer.status_code < 500 and answer.json["error"])

    send()
    for body in (b"", b"\xff", b"[" * 100_000, b"[]", b'{"rolls": [{"key": "\\u0000", "total": 7}]}'):
        assert ann.client.post("/api/rolls", data=body, headers=ann.headers).status_code == 400


def test_limits(sqlite_site, monkeypatch):
    ann = sqlite_site.join("Ann")
    many = [{"key": str(count), "total": 7} for count in range(501)]
    assert "at most 500" in ann.roll(*many).json["error"]
    assert ann.roll({"key": "k" * 101, "total": 7}).status_code == 400
    assert ann.roll({"key": "k" * 250_000, "total": 7}).status_code == 413
    assert ann.send("/api/join", {"name": "k" * 250_000}).status_code == 413
    assert [ann.roll(*many[:500]).json, ann.roll(*many[:500]).json] == [{"n": 500}] * 2
    monkeypatch.setattr(intake, "MOST_RECORDED", 501)
    assert ann.roll(A, B).json["key"] == "b"


def test_closing_holds_new_rolls_and_still_acknowledges_old_ones(site):
    ann = site.join("Ann")
    ann.roll(A)
    site.switch(recording_open=False)
    assert ann.roll(A).json == {"n": 1}
    assert (ann.roll(A, B).status_code, "key" in ann.roll(A, B).json) == (409, False)
    site.switch(recording_open=True)
    assert ann.roll(A, B).json == {"n": 2}


def test_a_removed_session_takes_no_rolls_until_restored(site):
    ann = site.join("Ann")
    site.book.delete(1)
    assert ann.roll(A).status_code == ann.get("/api/rolls").status_code == 409
    site.book.restore(1)
    assert ann.roll(A).json == {"n": 1}


def test_one_refusal_does_not_spoil_its_group(site):
    ann, ben = (site.try_joining(name).json["token"] for name in ("Ann", "Ben"))
    sent = [(ann, [A]), (ben, [A, {"key": "x", "total": 1}]), ("wrong", [A]), (ann, [A, B]), (ben, [B])]
    batches = [intake.Batch(access.digest(token), parse_entries(entries)) for token, entries in sent]
    outcomes = site.shared.intake._commit(batches)
    assert [isinstance(outcome, int) for outcome in outcomes] == [True, False, False, True, True]
    assert [site.visitor(token).rolls for token in (ann, ben)] == [[[3, 4], [6, 6]], [[6, 6]]]


def test_a_failed_commit_is_not_acknowledged(site, monkeypatch):
    def fail(*_):
        raise StorageError("/secret/place is full")

    ann = site.join("Ann")
    with monkeypatch.context() as patched:
        patched.setattr(intake.keyed_rolls, "add_keys", fail)
        refusal = ann.roll(A)
    assert refusal.status_code == 503 and "secret" not in refusal.text
    assert ann.roll(B).json == {"n": 1}


def test_requests_that_wait_together_share_a_commit():
    groups, busy, release = [], threading.Event(), threading.Event()

    def commit(items):
        busy.set()
        release.wait()
        groups.append(sorted(items))
        return [item * 10 for item in items]

    commits, results = GroupCommit(commit), {}
    threads = [threading.Thread(target=lambda n=n: results.update({n: commits.submit(n)})) for n in range(4)]
    for thread in threads:
        thread.start()
        busy.wait()
    while commits._waiting.qsize() < 3:
        release.wait(0.001)
    assert not results
    release.set()
    for thread in threads:
        thread.join()
    commits.close()
    assert (groups, results) == ([[0], [1, 2, 3]], {0: 0, 1: 10, 2: 20, 3: 30})


def test_a_prediction_may_arrive_late_or_twice_but_not_change_while_theory_is_shown(site):
    ann = site.join("Ann")
    site.switch(theory_revealed=True)
    claims = ["most-likely:12", "most-likely:12", "most-likely:7", ""]
    assert [ann.send("/api/prediction", {"claim": claim}).status_code for claim in claims] == [200, 200, 409, 409]
    assert ann.get("/api/me").json["parts"]["2d6"]["prediction"] == "most-likely:12"


def test_a_prediction_locks_at_the_first_roll_even_if_that_is_undone(site):
    site.book.edit_class("7B", game="craps")
    ann = site.join("Ann")
    assert ann.send("/api/prediction", {"claim": "most-likely:13"}).status_code == 400
    for claim in ("fair", "most-likely:win"):
        assert ann.send("/api/prediction", {"claim": claim}).json["parts"]["2d6"]["prediction"] == claim
    ann.roll(A, {"key": "u", "undo": "a"})
    assert ann.send("/api/prediction", {"claim": ""}).status_code == 409
    ann.roll(B)
    (verdict,) = site.book.analyze(1).sessions[0].to_dict()["hypotheses"]
    assert (verdict["claim"], verdict["status"]) == ("most-likely:win", "predicted")


def test_virtual_rolls_are_labelled_and_follow_from_their_seed(site):
    site.switch(allows_virtual=True)
    ann, throws = site.join("Ann"), [{"key": str(count), "virtual": True} for count in range(12)]
    ann.roll(A, {"key": "u", "undo": "a"})
    ann.roll(*throws[:5])
    assert ann.roll(*throws).json == {"n": 12}
    assert ann.roll(B).status_code == ann.roll({"key": "v", "undo": "11"}).status_code == 400
    info = site.book.show(1).info
    again = site.book.roll("2d6", 12, seed=info.seed)
    assert info.origin == "virtual"
    assert ann.rolls == site.book.show(again.id).to_dict()["faces"]


def test_real_and_virtual_rolls_never_mix(site):
    site.switch(allows_virtual=True)
    ann, throw = site.join("Ann"), {"key": "v", "virtual": True}
    assert [ann.roll(*entries).json["key"] for entries in ([A, throw], [throw, A])] == ["v", "a"]
    assert site.book.show(1).info.origin == "browser"


def test_new_dice_reach_every_phone(site):
    ann, ben, cy = site.join("Ann"), site.join("Ben"), site.join("Cy")
    ann.roll(A)
    ben.send("/api/prediction", {"claim": "most-likely:7"})
    site.book.edit_class("7B", dice="d4")
    assert (list(ann.get("/api/me").json["parts"]), ann.rolls, site.book.show(1).info.n) == (["1d4"], [], 1)
    assert ben.get("/api/me").json["parts"]["1d4"]["prediction"] is None
    assert cy.roll({"key": "a", "faces": [4]}).json == {"n": 1}


def test_a_full_batch_is_stored_in_order_and_a_roll_undone_twice_counts_once(site):
    ann, faces = site.join("Ann"), [[1 + count % 6, 1 + count // 6 % 6] for count in range(500)]
    assert ann.roll(*({"key": f"k{count}", "faces": roll} for count, roll in enumerate(faces))).json == {"n": 500}
    site.book.edit(1, roll=1, remove=True)
    undos = [{"key": "a", "undo": "k0"}, {"key": "b", "undo": "k499"}, {"key": "c", "undo": "k499"}]
    assert ann.roll(*undos).json == {"n": 498}
    assert ann.rolls == faces[1:-1]
