"""Time `rollbook import` beside the usual pandas script, and count how many random logs need no flag."""

import argparse
import contextlib
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import xlsxwriter

from benchmarks.measure import BASELINES, ROLLBOOK, WORK, Measurement, measure, print_table
from tests.ingest.spreadsheet.random_logs import try_one

HEADINGS = ["Roll", "Die 1", "Die 2", "Total"]
CASES = [(100_000, "xlsx"), (1_000_000, "xlsx"), (1_000_000, "csv")]
QUICK_CASES = [(10_000, "xlsx"), (100_000, "csv")]
RUNS = 3  # the best is kept; a command that takes longer than SLOW_SECONDS runs once
SLOW_SECONDS = 10
FIRST_UNTESTED_SEED = 9_100_000


def make_log(rows: int, suffix: str) -> Path:
    path = WORK / f"rolls-{rows}.{suffix}"
    if path.exists():
        return path
    WORK.mkdir(exist_ok=True)
    faces = np.random.default_rng(1).integers(1, 7, (rows, 2))
    table = np.column_stack([np.arange(1, rows + 1), faces, faces.sum(axis=1)])
    unfinished = path.with_suffix(".part")
    if suffix == "csv":
        np.savetxt(unfinished, table, fmt="%d", delimiter=",", header=",".join(HEADINGS), comments="")
    else:
        with xlsxwriter.Workbook(unfinished, {"constant_memory": True}) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate([HEADINGS, *table.tolist()]):
                sheet.write_row(number, 0, row)
    return unfinished.rename(path)


def best(command: list[str | Path]) -> Measurement:
    """Each run gets a new database, as the last argument."""
    runs: list[Measurement] = []
    while len(runs) < RUNS and not (runs and runs[0].seconds > SLOW_SECONDS):
        with tempfile.TemporaryDirectory() as folder:
            runs.append(measure([*command, Path(folder, "rolls.db")]))
    return min(runs, key=lambda run: run.seconds)


def compare(rows: int, suffix: str) -> list[str]:
    log = make_log(rows, suffix)
    ours = best([*ROLLBOOK, "import", log, "--db"])
    theirs = best([sys.executable, BASELINES / "import_with_pandas.py", log])
    return [
        f"{rows:,} {suffix} rows",
        f"{theirs.seconds:.1f} s, {theirs.megabytes:.0f} MB",
        f"{ours.seconds:.1f} s, {ours.megabytes:.0f} MB",
        f"{theirs.seconds / ours.seconds:.1f}×",
        f"{ours.megabytes / theirs.megabytes:.2f}",
    ]


def count_outcomes(logs: int) -> list[str]:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        outcomes = Counter(try_one(FIRST_UNTESTED_SEED + seed)[1].split()[0] for seed in range(logs))
    return [f"{logs:,}", *(f"{outcomes[kind] / logs:.1%}" for kind in ("right", "asked", "refused", "misread"))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="use small files")
    quick = parser.parse_args().quick
    header = ["Import", "pandas script", "Rollbook", "Speed", "Memory ratio"]
    print_table("Importing", header, (compare(*case) for case in (QUICK_CASES if quick else CASES)))
    header = ["Logs", "Right with no flag", "Asked", "Refused", "Misread"]
    print_table("Generated logs in random layouts", header, [count_outcomes(100 if quick else 1000)])


if __name__ == "__main__":
    main()
