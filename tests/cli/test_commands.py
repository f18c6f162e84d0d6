import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from rollbook.cli import main
from rollbook.cli.terminal import Terminal
from tests.book.files import some_totals, write, write_totals
from tests.cli.running import COMMAND, run, run_json

LAB = Path(__file__).parents[2] / "data" / "street-craps.xlsx"


def all_commands(group=main, path="rollbook"):
    for name, command in group.commands.items():
        yield f"{path} {name}", command
        if isinstance(command, click.Group):
            yield from all_commands(command, f"{path} {name}")


@pytest.mark.parametrize("name", dict(all_commands()))
def test_each_commands_help_has_an_example_of_it(name):
    assert name in run(f"{name.removeprefix('rollbook ')} --help").stdout.partition("Example")[2]


def test_the_lab_from_workbook_to_json_and_reports():
    shutil.copy(LAB, ".")
    (session,) = run_json("analyze street-craps.xlsx --game craps")["sessions"]
    assert not Path("data").exists()
    assert (session["id"], session["name"], session["n"]) == (None, "street-craps", 100)
    assert (session["game"]["groups"], session["game"]["replay"]) == ({"win": 11, "lose": 14, "point": 75}, None)
    assert session["fit"]["p_value"] == pytest.approx(0.10721566685565165)
    assert {"claim": "most-likely:point", "theory": "true", "data": "support"}.items() <= session["hypotheses"][
        0
    ].items()
    for _ in range(2):
        files = run_json("report street-craps.xlsx --game craps")["files"]
        assert [Path(file).name for file in files] == ["street-craps.html", "street-craps.xlsx"]
    page = Path(files[0]).read_text(encoding="utf-8")
    assert all(figure in page for figure in ["11/100", "14/100", "75/100", "15.71", "0.107", "244/495"])


def test_every_stored_job_on_each_database(db, monkeypatch):
    monkeypatch.setenv("ROLLBOOK_DB", db)
    assert run_json("class create 7B -n 30 --game craps")["code"]
    for name in "AB":
        write_totals(f"in/Student {name}.csv", some_totals(name))
    assert [(s["id"], s["student"], s["n"]) for s in run_json("import in --class 7B")["sessions"]] == [
        (1, "Student A", 30),
        (2, "Student B", 30),
    ]
    for line in ["roll --class 7B --student C", "edit 1 --roll 1 --to '1 1'", "delete 2", "restore 2", "show 1"]:
        run(line)
    for line in ["screen --class 7B", "export --class 7B --to all.csv", "erase --class 7B --student C --yes"]:
        run(line)
    assert run_json("analyze --class 7B")["pooled"]["n"] == 60
    assert "Student B" in run("list").stdout


@pytest.mark.parametrize(
    ("line", "status", "says"),
    [
        ("roll 2x6", 2, "Write dice as"),
        ("roll -n 0", 2, "from 1 to"),
        ("roll --hypothesis most-likely:13", 2, "most-likely"),
        ("analyze", 2, "Name a session"),
        ("analyze missing.csv", 1, "missing.csv"),
        ("analyze 4", 1, "no database"),
        ("report log.csv --format rtf", 2, "html"),
        ("import log.csv --replace --new", 2, "not both"),
        ("erase --class 7B", 1, "--yes"),
        ("theory poker", 2, "craps"),
        ("theory 2d6 --point 8", 2, "for craps"),
        ("report log.csv --hypothesis zzz", 2, "not a hypothesis"),
        ("class edit 7B", 2, "Say what to change"),
        ("roll --db rolls.xlsx", 2, "ends in .db"),
        ("report log.csv --dice d4", 1, "Nothing was imported"),
        ("export log.csv --to log.csv/copy.csv", 1, "cannot be written"),
        pytest.param("analyze " + "x" * 300, 1, "xxx", id="a name too long"),
    ],
)
def test_a_mistake_gets_a_message_and_stores_nothing(line, status, says):
    write_totals("log.csv", some_totals(1))
    result = run(f"{line} --json", status=status)
    assert (result.stdout, says in result.stderr) == ("", True)
    assert not Path("data").exists()


def test_a_folder_with_a_bad_file_exits_1_and_lists_each_outcome():
    write_totals("in/good.csv", some_totals(1))
    write("in/bad.csv", "nothing here")
    shown = run("import in", status=1).stdout
    assert "stored as session 1" in shown
    assert "bad.csv: NOT imported" in shown


def test_a_number_that_is_both_an_id_and_a_path_is_refused():
    write_totals("1/log.csv", some_totals(1))
    assert run_json("analyze 1")["sessions"][0]["n"] == 30
    run("roll")
    assert "./1" in run("analyze 1", status=2).stderr
    assert run_json("analyze ./1")["sessions"][0]["n"] == 30


def test_an_export_never_replaces_a_log_unasked():
    log = write_totals("log.csv", some_totals(1))
    before = log.read_bytes()
    assert "--overwrite" in run("export log.csv --to log.csv", status=1).stderr
    assert log.read_bytes() == before


def test_help_loads_no_heavy_library():
    code = "import sys, rollbook.cli; print({'numpy', 'sqlalchemy', 'rich', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_output_survives_a_windows_code_page():
    command = [*COMMAND, "roll", "--student", "李明"]
    assert "李明" in subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}).decode()


def test_output_that_cannot_be_written_gets_a_message(monkeypatch):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Terminal, "result", full_disk)
    assert "Error: No space left on device" in run("list", status=1).stderr


def test_naming_the_default_formats_writes_theory_too():
    assert [Path(file).suffix for file in run_json("theory d4 --format html,xlsx")["files"]] == [".html", ".xlsx"]


def test_version():
    assert run("--version").stdout.startswith("rollbook, version 1.")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ana", "plain,analyze"),
        ("report --game cr", "plain,craps"),
        ("theory my-ga", "file,my-ga"),
        ("report --format d", "plain,docx"),
    ],
)
def test_shell_completion(typed, offered, monkeypatch):
    monkeypatch.setenv("_ROLLBOOK_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"rollbook {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert run("").stdout.strip() == offered


def test_a_change_to_a_student_is_told_in_one_line():
    run("class create 7B")
    for line, said in [
        ("add Ann", "Added Ann."),
        ("add Bo", "Added Bo."),
        ("rename Bo Bob", "Renamed Bo to Bob."),
        ("partners Ann Bob", "Ann and Bob are partners."),
        ("merge Bob Ann", "Merged Bob into Ann."),
    ]:
        assert run(f"student {line} --class 7B").stdout == f"{said}\n"


def test_wildcards_that_the_shell_left_are_expanded_and_brackets_are_not():
    for name in ("log1", "log[1]"):
        write_totals(f"{name}.csv", some_totals(name))
    for typed, read in [("*.csv", ["log1", "log[1]"]), ("log[1].csv", ["log[1]"]), ("log[1].*", ["log[1]"])]:
        assert [session["name"] for session in run_json(f"analyze {typed}")["sessions"]] == read


def test_an_export_names_the_empty_session_that_it_leaves_out():
    run("roll")
    run("record --hypothesis fair", stdin="")
    assert "Session 2 has no rolls" in run("export 1 2 --to both.csv").stderr


def test_check_lists_only_the_worksheets_that_it_marked():
    for name in ("Ann", "Bob"):
        run(f"roll --class 7B --student {name} --game craps --seed 1")
    (anns,) = [file for file in run_json("worksheet --class 7B")["files"] if file.endswith("Ann.xlsx")]
    table = run(f"check '{anns}'").stdout.partition("\n\n")[0]
    assert [line.split()[0] for line in table.splitlines()] == ["Student", "Ann"]


@pytest.mark.parametrize("command", ["roll d20 -n 1", "record d20 -n 1"])
def test_a_finished_session_says_what_to_run_next(command):
    steps = [line.partition("with: rollbook ")[2] for line in run(command, stdin="7\n").stderr.splitlines()]
    assert steps == ["analyze 1", "report 1"]


def test_someone_who_asks_for_word_is_told_its_format():
    run("roll")
    assert "docx (Word)" in run("report 1 --format word", status=2).stderr


def test_a_teacher_is_told_how_many_files_were_read_and_where_to_look():
    for name in ("Ann", "Bob"):
        write_totals(f"in/{name}.csv", some_totals(name))
    write("in/Cy.csv", "Roll,Total\n")
    said = run("report in --class 7B --format html --out out", status=1).stderr
    assert "2 of 3 files read." in said
    assert f"Open {Path('out/7B-index.html')} first." in said
    assert f"Your key is in {Path('out/key')}." in run("worksheet --class 7B --out out").stderr
    assert any(Path("out/key").iterdir())
