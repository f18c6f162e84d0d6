"""A dry run shows each sheet with its cells' roles."""

import re
import shutil
from pathlib import Path

import pytest

from rollbook.cli import terminal
from tests.book.files import some_totals, write, write_totals
from tests.cli.running import run, run_json


def rows_of(output):
    """The words of each of a sheet's lines, by its row's number."""
    return {int(found[1]): found[2].split() for found in re.finditer(r"^  (\d+) +(.*)$", output, re.MULTILINE)}


def test_each_cell_is_marked_and_the_legend_explains_just_those_marks():
    write("log.csv", "Roll,Die 1,Die 2,Total\n1,3,4,7\n2,6,6,12\n3,1,2,3\n4,5,1,6\n5,2,2,4\n")
    output = run("import log.csv --dry-run").stdout
    assert rows_of(output)[3][:6] == ["[N]", "2", "[R]", "6", "[R]", "6"]
    assert "[R] roll" in output and "[N] numbering" in output and "[!]" not in output
    assert run_json("import log.csv --dry-run")["sessions"][0]["n"] == 5
    assert not Path("data").exists()


def test_a_bad_cell_far_down_is_shown_with_its_neighbours_and_can_be_mended():
    rolled = some_totals(1, 400)
    write_totals("log.csv", [*rolled[:248], 77, *rolled[249:]])
    rows = rows_of(run("import log.csv --dry-run --dice 2d6", status=1).stdout)
    assert [rows[at] for at in (249, 250, 251)] == [["[R]", str(rolled[247])], ["[!]", "77"], ["[R]", str(rolled[249])]]
    assert {1, 401} < set(rows) and len(rows) < 20
    assert rows_of(run("import log.csv --dry-run --mend A250=7").stdout)[250] == ["[R]", "7"]


def test_every_file_of_a_zip_is_shown_whatever_the_others_hold():
    write("in/Ann Lee.csv", "")
    write_totals("in/Ben Cho.csv", [12, 7, 2])
    result = run(f"import {Path(shutil.make_archive('in', 'zip', 'in')).name} --dry-run", status=1)
    assert rows_of(result.stdout)[2] == ["[R]", "12"]
    assert "Ben Cho.csv (Ben Cho)" in result.stdout and "1 of 2 files read" in result.stdout


@pytest.mark.parametrize("flags", ["--class 7B", "--lab spinner", "--lab own.toml"])
def test_the_marks_follow_the_lab(flags):
    write("own.toml", run("labs spinner").stdout)
    run("class create 7B --lab spinner")
    write("log.csv", "Colour\nRed\nBlue\nRed\nGreen\nRed\n")
    assert rows_of(run(f"import log.csv --dry-run {flags}").stdout)[3] == ["[R]", "Blue"]


def test_the_marks_follow_the_answer_to_a_question(monkeypatch):
    monkeypatch.setattr(terminal, "is_interactive", lambda: True)
    pairs = zip(some_totals(1), some_totals(2), strict=True)
    write("log.csv", "Total,Score\n" + "".join(f"{one},{other}\n" for one, other in pairs))
    asked = run("import log.csv --dry-run", stdin="0\n", status=1).stderr
    answers = re.findall(r"^  ([1-9])\. ", asked, re.MULTILINE)
    widths = set()
    for answer in answers:
        output = run("import log.csv --dry-run", stdin=f"{answer}\n").stdout
        columns = rows_of(output)[2].count("[R]")
        assert sum(map(int, re.findall(r"Read (\d+) rolls", output))) == 30 * columns
        widths.add(columns)
    assert widths == {1, 2}
