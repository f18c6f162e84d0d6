"""Make a simulated class, to try Rollbook on. No real student or die had any part in it.

python data/make_simulated_class.py hand-ins DIR             a roster, and logs in mixed layouts
python data/make_simulated_class.py answers WORKSHEETS DIR   the worksheets filled in, with typical slips
python data/make_simulated_class.py rolls LAB CLASS          a class of 30, with virtual rolls of any lab

The last two use the database that `rollbook` does, or --db.
"""

import argparse
import csv
import random
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from io import BytesIO
from pathlib import Path

from openpyxl import Workbook, load_workbook

from rollbook import Rollbook
from rollbook.dice import Dice
from rollbook.document import defined_name
from rollbook.marking.logs.excel_log import excel_log
from rollbook.marking.questions import Calculation, Selection
from rollbook.marking.rounding import TENTHS
from rollbook.marking.sheet.numbering import WRITTEN
from rollbook.marking.sheet.worksheet import CODE
from rollbook.store import worksheets as stored_worksheets
from rollbook.writing.worksheets import worksheet_of

SEED = 7
DICE = Dice.parse("2d6")
ROLLS = 100
TOO_FEW = 60
FIRST_NAMES = ["Ada", "Ben", "Chloé", "Dev", "Esi", "Finn", "Gita", "Hugo", "Iris", "Jun", "Kofi", "Lena"]
STUDENTS = [f"{name} Simulated" for name in FIRST_NAMES]
PROSE = [
    [
        "luck moves each count, and more rolls would bring the shares closer to theory.",
        "because it is random.",
        "my dice must be wrong, or the counts would match.",
    ],
    ["my rolls look much as theory says. I may have written a roll down twice.", "I was lucky.", None],
]


def hand_ins(folder):
    """The last student hands in nothing, and the one before stops early."""
    (folder / "hand-ins").mkdir(parents=True, exist_ok=True)
    roster = [[f"S{number:03}", "Simulated", name] for number, name in enumerate(FIRST_NAMES, 1)]
    save(folder / "roster.csv", [["Student ID", "Last name", "First name"], *roster])
    chance = random.Random(SEED)
    layouts = [filled_template, faces_and_totals, totals_only, tally, grid, pairs_with_semicolons]
    for number, student in enumerate(STUDENTS[:-1]):
        n = TOO_FEW if student == STUDENTS[-2] else ROLLS
        rolls = [(chance.randint(1, 6), chance.randint(1, 6)) for _ in range(n)]
        layouts[number % len(layouts)](folder / "hand-ins" / student, rolls)


def filled_template(path, rolls):
    workbook = load_workbook(BytesIO(excel_log(DICE, ROLLS, None)))
    sheet = workbook.active
    row_of = {cell.value: cell.row for cell in sheet["A"]}
    sheet.cell(row_of["Name:"], 2, path.name)
    sheet.cell(row_of["Rolled with:"], 2, "simulated dice")
    for number, faces in enumerate(rolls, 1):
        for column, face in enumerate(faces, 2):
            sheet.cell(row_of[number], column, face)
    workbook.save(path.with_suffix(".xlsx"))


def faces_and_totals(path, rolls):
    rows = [[number, *faces, sum(faces)] for number, faces in enumerate(rolls, 1)]
    save(path.with_suffix(".csv"), [["Roll", "Die 1", "Die 2", "Sum"], *rows])


def totals_only(path, rolls):
    save(path.with_suffix(".txt"), [[sum(faces)] for faces in rolls])


def tally(path, rolls):
    counts = Counter(map(sum, rolls))
    rows = [[total, counts[total]] for total in DICE.distribution.totals]
    save(path.with_suffix(".xlsx"), [["Simulated dice lab"], [], ["Sum", "Frequency"], *rows])


def grid(path, rolls):
    totals = list(map(sum, rolls))
    save(path.with_suffix(".xlsx"), [totals[start : start + 10] for start in range(0, len(totals), 10)])


def pairs_with_semicolons(path, rolls):
    save(path.with_suffix(".csv"), [["Red die", "Blue die"], *rolls], delimiter=";")


def save(path, rows, delimiter=","):
    if path.suffix == ".xlsx":
        workbook = Workbook()
        for row in rows:
            workbook.active.append(row)
        workbook.save(path)
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(rows)


def rolls(book, lab, classroom, students=30):
    book.create_class(classroom, lab=lab)
    for number in range(students):
        lap, name = divmod(number, len(FIRST_NAMES))
        student = f"{FIRST_NAMES[name]} {'ABCDEFGHIJ'[lap]} Simulated"
        book.roll_parts(classroom=classroom, student=student, seed=100 * number + SEED)


def answers(book, worksheets, folder):
    folder.mkdir(parents=True, exist_ok=True)
    filled = 0
    for path in sorted(worksheets.rglob("[!~.]*.xlsx")):
        workbook = load_workbook(path)
        cells = named_cells(workbook)
        if CODE in cells and folder.resolve() not in path.resolve().parents:
            fill(cells, paper_of(book, cells[CODE].value), random.Random(SEED + filled))
            workbook.save(folder / path.name)
            filled += 1
    if not filled:
        raise SystemExit(f"There are no worksheets in {worksheets}. Make them with `rollbook worksheet`.")


def named_cells(workbook):
    return {
        name.removeprefix(defined_name("")): workbook[sheet][address.replace("$", "")]
        for name, defined in workbook.defined_names.items()
        for sheet, address in defined.destinations
    }


def paper_of(book, code):
    with book._context.database.reading() as connection:
        stored = stored_worksheets.get(connection, code)
    if stored is None:
        raise SystemExit(f"This database has no worksheet with the code {code}. Pass the --db that made it.")
    return worksheet_of(stored).paper


def fill(cells, paper, chance):
    """Work down the sheet, slipping now and then, and carrying each slip into the steps that follow."""
    carelessness, style = chance.choice([0, 0.03, 0.06, 0.15]), chance.choice(["fraction", "decimal", "formula"])
    values = dict(paper.answers)
    for name, question in paper.questions.items():
        slips = chance.random() < carelessness
        if isinstance(question, Calculation):
            with suppress(ArithmeticError, ValueError):  # nothing follows from some slips
                values[name] = question.rules[0](values) if question.rules else question.answer
            if slips:
                values[name] = Fraction(chance.choice(question.slips).value) if question.slips else -values[name]
            cells[name].value = written(values[name], question.scale, style)
        elif isinstance(question, Selection):
            cells[name].value = chance.choice(question.choices if slips else question.right)
        elif not slips:
            cells[name].value = question.key
    for number, choices in enumerate(PROSE, 1):
        if (cell := cells.get(f"{WRITTEN}{number}")) and (text := chance.choice(choices)):
            cell.value = f"Simulated answer: {text}"


def written(value, scale, style):
    if value.denominator == 1:
        return int(value)
    if scale == TENTHS:
        return round(float(value), 1)
    if style == "decimal" or value.denominator > 10_000:
        return float(f"{float(value):.4g}")
    return f"={value}" if style == "formula" else str(value)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    jobs = parser.add_subparsers(dest="job", required=True)
    jobs.add_parser("hand-ins").add_argument("folder", type=Path)
    answering = jobs.add_parser("answers")
    answering.add_argument("worksheets", type=Path)
    answering.add_argument("folder", type=Path)
    rolling = jobs.add_parser("rolls")
    rolling.add_argument("lab")
    rolling.add_argument("classroom")
    for job in (answering, rolling):
        job.add_argument("--db")
    arguments = parser.parse_args()
    if arguments.job == "hand-ins":
        hand_ins(arguments.folder)
        return
    with Rollbook(arguments.db) as book:
        if arguments.job == "rolls":
            rolls(book, arguments.lab, arguments.classroom)
        else:
            answers(book, arguments.worksheets, arguments.folder)


if __name__ == "__main__":
    main()
