"""Start-up beside importing pandas, and what ten times the rolls, students, columns or stored sessions costs."""

import random
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.measure import ROLLBOOK, Measurement, measure, print_table
from rollbook import Rollbook

START_UP_RUNS = 11


def start_up() -> None:
    commands = [[*ROLLBOOK, "--help"], [sys.executable, "-c", "import pandas"]]
    runs = [[measure(command).seconds for command in commands] for _ in range(START_UP_RUNS)]
    ours, theirs = map(statistics.median, zip(*runs, strict=True))
    row = [f"{ours:.3f} s", f"{theirs:.3f} s", f"{ours / theirs:.2f}", "under 0.33"]
    print_table("Start-up", ["`rollbook --help`", "`import pandas`", "Ratio", "Target"], [row])


def write_log(folder: Path, students: int, rolls: int) -> None:
    dice = random.Random(1)
    with (folder / "log.csv").open("w", encoding="utf-8") as log:
        log.write("Student,Die 1,Die 2\n")
        for student in range(students):
            log.writelines(f"Student {student},{dice.randint(1, 6)},{dice.randint(1, 6)}\n" for _ in range(rolls))


def more_rolls(folder: Path, size: int) -> list[str]:
    write_log(folder, 1, size)
    return ["report", "log.csv", "--game", "craps"]


def more_students(folder: Path, size: int) -> list[str]:
    write_log(folder, size, 100)
    return ["report", "log.csv", "--game", "craps"]


def more_columns(folder: Path, size: int) -> list[str]:
    dice = random.Random(1)
    rows = [[f"Student {student}" for student in range(size)]]
    rows += [[str(dice.randint(1, 6) + dice.randint(1, 6)) for _ in range(size)] for _ in range(100)]
    (folder / "log.csv").write_text("".join(",".join(row) + "\n" for row in rows), encoding="utf-8")
    return ["import", "log.csv"]


def more_sessions(folder: Path, size: int) -> list[str]:
    with Rollbook(folder / "data" / "rollbook.db") as book:
        for seed in range(size):
            book.roll(seed=seed, classroom=f"Class {seed // 30}", student=f"Student {seed}")
    return ["list"]


def at_size(prepare: Callable[[Path, int], list[str]], size: int) -> Measurement:
    with tempfile.TemporaryDirectory() as folder:
        return measure([*ROLLBOOK, *prepare(Path(folder), size)], cwd=Path(folder))


def main() -> None:
    start_up()
    shrink = 10 if "--quick" in sys.argv else 1
    rows = []
    for job, prepare, size in [
        ("Import and report: rolls", more_rolls, 100_000 // shrink),
        ("Import and report: students", more_students, 30 // shrink),
        ("Import: students side by side", more_columns, 100 // shrink),
        ("List: stored sessions", more_sessions, 300 // shrink),
    ]:
        small, large = at_size(prepare, size), at_size(prepare, 10 * size)
        seconds = f"{small.seconds:.1f} → {large.seconds:.1f} s ({large.seconds / small.seconds:.1f}×)"
        memory = f"{small.megabytes:.0f} → {large.megabytes:.0f} MB ({large.megabytes / small.megabytes:.1f}×)"
        rows.append([job, f"{size:,} → {10 * size:,}", seconds, memory])
    print_table("Ten times the work", ["Job", "Size", "Time", "Peak memory"], rows)


if __name__ == "__main__":
    main()
