"""Reports for every student, in HTML and Excel and then in PDF, beside a script that uses pandas and pyplot."""

import argparse
import shutil
import sys
from pathlib import Path

import numpy as np

from benchmarks.measure import BASELINES, ROLLBOOK, WORK, Measurement, measure, print_table

ROLLS_EACH = 100
TARGETS = {1: "0.67×", 30: "3×", 300: "8×"}


def class_log(students: int) -> Path:
    faces = np.random.default_rng(students).integers(1, 7, (students * ROLLS_EACH, 2))
    lines = [f"Student {at // ROLLS_EACH + 1:03},{first},{second}" for at, (first, second) in enumerate(faces)]
    path = WORK / f"class-of-{students}.csv"
    path.write_text("\n".join(["student,die1,die2", *lines, ""]), encoding="utf-8")
    return path


def write_reports(log: Path, students: int, formats: list[str], folder: Path) -> Measurement:
    """The time includes importing the log into a new database, the class report, the packet and the index."""
    flags = ["--game", "craps", "--format", ",".join(formats), "--db", folder / "class.db", "--out", folder]
    measured = measure([*ROLLBOOK, "report", log, *flags])
    for format in formats:
        if (found := len(list(folder.rglob(f"Student *.{format}")))) != students:
            sys.exit(f"Expected {students} {format} files for students, but found {found}.")
    return measured


def compare(students: int) -> list[str]:
    log, folder = class_log(students), WORK / "reports"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    ours = write_reports(log, students, ["html", "xlsx"], folder / "usual")
    theirs = measure([sys.executable, BASELINES / "reports_with_pyplot.py", log, folder / "baseline"])
    pdf = write_reports(log, students, ["pdf"], folder / "pdf")
    shutil.rmtree(folder)

    def cost(run: Measurement) -> str:
        return f"{run.seconds:.1f} s, {run.megabytes:.0f} MB"

    def speed(run: Measurement) -> str:
        return f"{theirs.seconds / run.seconds:.2f}×"

    return [f"{students:,}", cost(theirs), cost(ours), speed(ours), TARGETS[students], cost(pdf), speed(pdf)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out the class of 300")
    sizes = [1, 30] if parser.parse_args().quick else list(TARGETS)
    WORK.mkdir(exist_ok=True)
    header = ["Students", "Baseline", "HTML and Excel", "Speed", "Target", "PDF", "Speed"]
    print_table("Craps reports, 100 rolls each", header, map(compare, sizes))


if __name__ == "__main__":
    main()
