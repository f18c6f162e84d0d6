"""Which trials count in a lab with several parts, with repeated rolls, or with dice that run out."""

import numpy as np
import pytest

from rollbook.classes import lookup, sources
from rollbook.classes.counting import overlap, runs
from rollbook.classes.counting.count import ClassCount
from rollbook.dice import Dice
from rollbook.ingest.virtual import roll_virtual
from rollbook.rolls import Rolls


def typed(book, student, dice, entries):
    recording = book.record(dice, classroom="7B", student=student)
    for entry in entries:
        recording.add(entry)
    return recording


def counted(book):
    with book._context.database.reading() as connection:
        count = ClassCount(connection, lookup.find_classroom(connection, "7B"))
        return count, list(runs.by_student(connection, count, runs.of_class(connection, count)))


def test_a_student_is_done_when_every_part_is(book):
    book.create_class("7B", lab="de-mere", n=2)
    typed(book, "A", "until:d6=6in4", "wlwl")
    typed(book, "B", "until:2d6=12in24", "lw")
    typed(book, "B", "d6", [1, 6, 1, 2, 3, 4, 5])  # a win, a loss, and one roll of a third game
    book.roll("d20", 5, classroom="7B", student="B")
    count, each = counted(book)
    assert [(count.n(student), count.is_done(student)) for student in count.students] == [(4, False), (4, True)]
    assert [[stored.id for stored in pool] for pool in count.pools.values()] == [[1, 3], [2]]
    assert [(one.student, one.id, one.n, one.unfinished) for one in each] == [
        ("A", 1, 4, 0),
        ("B", 3, 2, 1),
        ("B", 2, 2, 0),
    ]
    assert [run.id for run in sources.load_class(book._context, "7B") if run.not_pooled == "other dice"] == [4]


def test_a_race_does_not_go_on_from_one_run_into_the_next(book):
    book.create_class("7B", lab="horse-race", dice="race:2d6to2", n=2)
    first = typed(book, "A", "2d6", [7, 5, 7, 6])
    typed(book, "A", "2d6", [6, 8, 9, 8, 4])
    count, (session,) = counted(book)
    assert (session.rolls.totals.tolist(), session.unfinished, session.recorded.n) == ([7, 8], 2, 9)
    assert count.is_done(count.students[0])
    assert not first.is_done
    first.add(6)
    assert first.is_done


def test_an_export_keeps_the_single_rolls(book, tmp_path):
    book.roll("2d6", 150, lab="horse-race", seed=1)
    (again,) = book.import_files(book.export(1, to=tmp_path / "out.csv"), classroom="other").sessions
    assert book.show(again.id).to_dict()["faces"] == book.show(1).to_dict()["faces"]


def test_waits_handed_in_as_rolls_and_as_waits_count_once(book):
    book.create_class("7B", lab="until-six")
    book.roll("d6", 150, seed=1, classroom="7B", student="A")
    waits = [len(misses) + 1 for misses in "".join(map(str, book.show(1).rolls["total"])).split("6")[:-1]]
    typed(book, "A", None, waits)
    count, _ = counted(book)
    assert (count.n(count.students[0]), list(count.repeats)) == (len(waits), [2])


def test_a_decay_with_no_dice_left_is_done(book):
    book.create_class("7B", lab="decay", dice="decay:5d6")
    typed(book, "A", None, [4, 1, 0])
    typed(book, "B", None, [4, 2, 1])
    count, _ = counted(book)
    assert list(map(count.is_done, count.students)) == [True, False]


@pytest.mark.parametrize(
    ("notation", "n"),
    [
        ("coin", 10),
        ("until:d6=6in4", 20),
        ("until:d6=6in30", 40),
        ("race:2d6to10", 3),
        ("until:d6=6", 30),
        ("decay:100d6", 15),
        ("decay:100d6", 60),
        ("decay:4d6", 60),
    ],
)
def test_honest_runs_are_not_taken_for_copies(notation, n):
    honest = [roll_virtual(Dice.parse(notation), n, seed) for seed in range(30)]
    found = [overlap.between(first, second) for at, first in enumerate(honest) for second in honest[:at]]
    assert not any(each and each.sure for each in found)


def test_a_decay_handed_in_again_is_noticed():
    run = roll_virtual(Dice.parse("decay:100d6"), 15, 1)
    assert overlap.between(run, Rolls.from_totals(run.dice, run.totals[:10])) == overlap.Overlap("whole", 10)
    mended = run.totals - np.eye(15, dtype=int)[0]
    assert overlap.between(run, Rolls.from_totals(run.dice, mended)) == overlap.Overlap("edited", 14)
