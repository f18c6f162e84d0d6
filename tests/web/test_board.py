from rollbook.lesson import board


def summary(site, query=""):
    site.shared.boards.forget()
    return site.teacher.get(f"{site.class_page}/summary{query}")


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
    shown = summary(site).json
    counts = {total: count for total, count in zip(shown["totals"], shown["counts"], strict=True) if count}
    assert counts == {3: 1, 5: 3, 7: 12, 12: 1} == site.book.analyze(classroom="7B").pooled.counts
    assert [shown[key] for key in ("n", "students", "joined", "finished")] == [17, 7, 4, 1]
    assert shown["progress"] == (10 + 2 + 2 + 5) / 40


def test_theory_and_names_are_not_sent_until_asked_for(site):
    site.join("Ann Lee").roll_faces(*[[3, 4]] * 36)
    assert summary(site).json["theory"] is None
    assert "Ann" not in summary(site).text + site.teacher.get(f"{site.class_page}/board").text
    assert summary(site, "?names").json["names"] == [{"name": "Ann Lee", "n": 36}]
    site.switch(theory_revealed=True)
    theory = summary(site).json["theory"]
    assert theory["expected"] == [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]
    assert "hard to explain" in theory["sentence"] and "p =" not in theory["sentence"]


def test_the_summary_is_kept_for_half_a_second(sqlite_site, monkeypatch):
    clock, ann = [0.0], sqlite_site.join("Ann")
    monkeypatch.setattr(board.time, "monotonic", lambda: clock[0])
    seen = []
    for clock[0] in (0.0, 0.4, 0.6):
        ann.roll_faces([1, 1])
        seen.append(sqlite_site.shared.boards.summary(sqlite_site.code)["n"])
    assert seen == [1, 1, 3]


def test_a_long_address_breaks_between_its_parts(sqlite_site):
    page = sqlite_site.teacher.get(f"{sqlite_site.class_page}/board").text
    assert "https://<wbr>dice<wbr>.school<wbr>.test" in page
