"""Keep what this release stores, all of it simulated: `python -m tests.promises.make_release 1.0`.

Run it once for each release that changes a stored format. Never make an earlier release's folder again.
"""

import contextlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

from openpyxl import load_workbook

from rollbook import Rollbook
from rollbook.classes import marks
from rollbook.classes.lookup import find_classroom
from rollbook.context import Context
from rollbook.lesson import access, joining
from rollbook.web.addresses import Addresses
from rollbook.web.app import create_app
from rollbook.web.services import Services

RELEASES = Path(__file__).parent / "releases"
GAME = Path(__file__).parents[2] / "data" / "games" / "field-bet.toml"
LOGS = {
    "roster.csv": "Name,Student ID\nAda Simulated,101\nZoë Simulated,102\n李 Simulated,103\nBen Simulated,104\n",
    "listed.csv": "Name: Ada Simulated\nDie 1,Die 2,Total\n3,4,7\n6,6,12\n1,4,5\n2,2,9\n5,3,8\n1,2,3\n",
    "long.csv": "Die 1,Die 2\n" + "1,2\n6,4\n3,5\n" * 3334,
    "tally.csv": "Face,Count\n1,9\n2,14\n3,0\n4,11\n5,8\n6,12\n",
    "grid.csv": "7,9,6,7,4,8\n4,11,8,5,7,7\n2,6,10,8,9,3\n5,7,12,6,8,7\n",
}
LAB_TRIALS = [
    ("difference", "diff:2d6", ["6 1", "2 2", "3"]),
    ("product", "product:2d6", ["6 2", "36"]),
    ("coins", "10coins", ["4", "10"]),
    ("spinner", "spinner:red=3,blue=2,green=1", ["green", "red", "blue", "red"]),
    ("until-six", "until:d6=6", ["1", "40", "4"]),
    ("sample-means", "mean:2d6", ["3.5", "1"]),
    ("sample-means", "mean:5d6", ["3.4"]),
    ("decay", "decay:100d6", ["84", "70", "57"]),
    ("de-mere", "until:d6=6in4", ["win", "lose"]),
    ("horse-race", "race:2d6to10", ["7", "12"]),
    ("dice-duel", "duel:a=2,2,4,4,9,9/b=1,1,6,6,8,8", ["9 8", "b"]),
    ("chuck-a-luck", "3d6eq6", ["6 6 1", "0"]),
    (str(GAME.parents[1] / "labs" / "larger-die.toml"), "max:d8+d6", ["8 2", "1 4"]),
]


def store_sessions(book: Rollbook) -> None:
    for name, text in LOGS.items():
        Path(name).write_text(text, encoding="utf-8")
    book.create_class("7B", n=6, game="craps", roster="roster.csv")
    book.create_class("Club", game=str(GAME))
    book.set_partners("7B", "Ada Simulated", "Ben Simulated")
    book.import_files("listed.csv", classroom="7B", skip_bad=True, rolled_with="red dice")
    book.edit(1, roll=2, to="5 6")
    book.import_files("tally.csv")
    book.edit(2, total=3, count=6)
    book.edit(2, name="Blue die")
    book.roll(n=6, seed=7, classroom="7B", student="Zoë Simulated", hypotheses=["win=2/9", "fair"])
    typed = book.record(n=10, classroom="Club", student="=1+1")
    for roll in ("3 4", "2", "6 6", "9", "1 5"):
        typed.add(roll)
    typed.undo()
    book.edit(4, roll=2, remove=True)
    book.import_files("grid.csv")
    book.import_files("grid.csv", order="across", replace=True)
    book.delete(book.roll("4dF", 3, seed=1).id)


def record_in_a_browser(book: Rollbook) -> dict[str, str]:
    with contextlib.closing(Services(book.location, Addresses())) as shared:
        client, code = create_app(shared).test_client(), book.show_class("7B").code
        token = client.post("/api/join", json={"code": code, "name": "李 Simulated"}).json["token"]
        rolls = [{"key": "a", "faces": [2, 5]}, {"key": "b", "total": 4}, {"key": "c", "undo": "b"}]
        client.post("/api/rolls", json={"rolls": rolls}, headers={"Authorization": f"Bearer {token}"})
        access.new_teacher_key(shared.context)
        joining.pass_for_session(shared.context, 4)
    return {"code": code, "token": token}


def fill(blank: Path, cells: dict[str, object], to: Path) -> None:
    workbook = load_workbook(blank)
    for name, value in cells.items():
        ((sheet, address),) = workbook.defined_names[f"rb_{name}"].destinations
        workbook[sheet][address] = value
    workbook.save(to)


def mark_a_written_answer(book: Rollbook) -> None:
    with contextlib.closing(Context(book.location)) as context, context.database.changing() as connection:
        classroom = find_classroom(connection, "7B")
        (script,) = marks.markbook(connection, classroom).scripts
        question = next(answer.question for answer in script.answers if answer.is_prose)
        marks.set_maximum(connection, classroom, script.topic, question, 4)
        marks.give(connection, classroom, script.id, question, given=3, comment="Say why.")


def store_labs(release: Path) -> None:
    """A database of its own, so that the sessions in `stored.db` have the same ids in every release."""
    with Rollbook("labs.db") as book:
        for lab, dice, typed in LAB_TRIALS:
            classroom = Path(lab).stem
            if classroom not in [each.name for each in book.list_classes()]:
                book.create_class(classroom, lab=lab)
            recording = book.record(dice, classroom=classroom, student="Ada Simulated")
            for trial in typed:
                recording.add(trial)
        (sheet,) = [path for path in book.worksheet("until-six").paths if path.match("worksheets/*Ada*.xlsx")]
        fill(
            sheet,
            {"hit": "1/6", "chance_2": "5/36", "mean_wait": 6, "likeliest_wait": 6},
            release / "labs-worksheet.xlsx",
        )
        book.export(*book.list_sessions(), to=release / "labs-export.csv")
        book.backup(release / "labs.db")


def main() -> None:
    (release := RELEASES / sys.argv[1]).mkdir(parents=True)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), Rollbook("stored.db") as book:
        store_sessions(book)
        (release / "lesson.json").write_text(json.dumps(record_in_a_browser(book)) + "\n", encoding="utf-8")
        book.import_files("long.csv")
        (sheet,) = [path for path in book.worksheet("7B").paths if path.match("worksheets/*Ada*.xlsx")]
        fill(sheet, {"rolls": 36, "chance_7": "1/6", "chance_8": "3/36"}, release / "worksheet.xlsx")
        book.check(release / "worksheet.xlsx")
        mark_a_written_answer(book)
        book.choose(2, 6, both=True)
        book.export(1, 2, 4, to=release / "export.csv")
        shutil.copy("listed.csv", release)
        book.backup(release / "stored.db")
        store_labs(release)


if __name__ == "__main__":
    main()
