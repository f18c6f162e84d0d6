"""How many honest classes get a flag, and how much of each kind of made-up or copied data is caught."""

import argparse
import time
from dataclasses import replace

import numpy as np

from benchmarks.lab_trials import STUDENTS, class_of
from benchmarks.measure import print_table
from rollbook.analysis.methods.chance import chances_of
from rollbook.analysis.screening import screen
from rollbook.dice import Dice
from rollbook.labs.catalog import builtin_labs
from rollbook.rolls import Rolls, RollSession

SEED = 2026
ROLLS = 100
TWO_DICE = Dice.parse("2d6")
SUSPECT = "suspect"

generator = np.random.default_rng(SEED)


def honest(n=ROLLS, dice=TWO_DICE):
    return generator.choice(dice.distribution.totals, n, p=chances_of(dice.distribution.weights))


def session(totals, dice=TWO_DICE, name="honest"):
    return RollSession(name, Rolls.from_totals(dice, totals), "virtual")


def edited(totals, edits):
    """So many rolls, anywhere in the list, are rolled again."""
    changed = totals.copy()
    changed[generator.choice(len(totals), edits, replace=False)] = honest(edits)
    return changed


def with_run(source, length):
    totals = honest()
    taken, put = generator.integers(ROLLS - length + 1, size=2)
    totals[put : put + length] = source[taken : taken + length]
    return totals


def perfect(edits):
    distribution = TWO_DICE.distribution
    counts = np.diff(np.rint(ROLLS * chances_of(distribution.weights).cumsum()), prepend=0).astype(int)
    return edited(generator.permutation(np.repeat(distribution.totals, counts)), edits)


def shy_of_repeats(kept):
    """A total that repeats the one before is written down only this share of the time."""
    totals = honest(2 * ROLLS)
    return totals[(np.diff(totals, prepend=0) != 0) | (generator.random(len(totals)) < kept)][:ROLLS]


# Each makes one student's rolls, given a classmate's.
KINDS = {
    "Copied whole": lambda source: source,
    "Copied, with half rolled again": lambda source: edited(source, 50),
    "Copied backwards": lambda source: source[::-1],
    "Copied and shuffled": generator.permutation,
    "A run of 20 copied": lambda source: with_run(source, 20),
    "A run of 10 copied": lambda source: with_run(source, 10),
    "Copied, shuffled and 5 rolled again": lambda source: edited(generator.permutation(source), 5),
    "Counts taken from theory": lambda _: perfect(0),
    "Counts taken from theory, 10 rolled again": lambda _: perfect(10),
    "Every total equally likely": lambda _: generator.integers(2, 13, ROLLS),
    "All sevens": lambda _: np.full(ROLLS, 7),
    "Only 6, 7 and 8": lambda _: generator.integers(6, 9, ROLLS),
    "20 rolls pasted five times": lambda _: np.tile(honest(20), 5),
    "Thirty 12s put in": lambda _: generator.permutation([*honest(ROLLS - 30), *[12] * 30]),
    "No repeats": lambda _: shy_of_repeats(0),
    "A quarter of the usual repeats": lambda _: shy_of_repeats(0.25),
    "Made by software": lambda _: honest(),
}


def honest_row(notation, students, rate, classes):
    dice, flagged, start = Dice.parse(notation), 0, time.process_time()
    for _ in range(classes):
        flagged += bool(screen([session(honest(dice=dice), dice) for _ in range(students)], rate).flags)
    each = (time.process_time() - start) / classes
    return [notation, students, f"{rate:.0%}", f"{classes:,}", f"{flagged / classes:.1%}", f"{1000 * each:,.0f}"]


def lab_row(generator, lab, as_rolls, classes):
    flagged = caught = 0
    for index in range(classes):
        sessions = class_of(generator, lab, as_rolls)
        flagged += bool(screen(sessions).flags)
        if index % 10 == 0:
            parts = len(lab.all_dice)
            sessions[-parts:] = [replace(each, name=SUSPECT, student_id=STUDENTS) for each in sessions[:parts]]
            caught += any(SUSPECT in flag.students for flag in screen(sessions).flags)
    name = f"{lab.name}, as single rolls" if as_rolls else lab.name
    return [name, f"{flagged / classes:.1%}", f"{caught} of {len(range(0, classes, 10))}"]


def print_labs(classes):
    generator = np.random.default_rng(SEED)
    cases = [(lab, False) for lab in builtin_labs().values() if lab.dice != TWO_DICE]
    cases += [(lab, True) for lab, _ in cases if lab.dice.step]
    print_table(
        f"Screening each lab, {classes} classes of {STUDENTS} a row",
        ["Lab", "Honest classes with any flag", "A whole copy caught"],
        (lab_row(generator, *case, classes) for case in cases),
    )


def is_caught(make):
    others = [honest() for _ in range(STUDENTS - 1)]
    screening = screen([*map(session, others), session(make(others[0]), name=SUSPECT)])
    return any(SUSPECT in flag.students for flag in screening.flags)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a twentieth of the classes")
    parser.add_argument("--labs", action="store_true", help="only the table with a row for each lab")
    options = parser.parse_args()
    classes = 40 if options.quick else 800
    if not options.labs:
        print_dice(classes)
    print_labs(classes // 2)


def print_dice(classes):
    cases = [(notation, STUDENTS, 0.05, classes) for notation in ("2d6", "d6", "d20")]
    cases += [("2d6", STUDENTS, 0.01, classes), ("2d6", 150, 0.05, classes // 10)]
    print_table(
        f"Screening honest classes, {ROLLS} rolls each",
        ["Dice", "Students", "Rate allowed", "Classes", "Classes with any flag", "CPU ms a class"],
        (honest_row(*case) for case in cases),
    )
    trials = classes // 8
    print_table(
        f"Screening one student among {STUDENTS}, {ROLLS} rolls of 2d6, {trials} classes a row",
        ["The student's rolls", "Caught"],
        ([kind, f"{np.mean([is_caught(make) for _ in range(trials)]):.0%}"] for kind, make in KINDS.items()),
    )


if __name__ == "__main__":
    main()
