"""Tables, counts and sessions in place of files, figures, and a database that is not kept."""

import gc
import random
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.stats import binomtest

from rollbook import ChoiceNeededError, DataError, Rollbook, StorageError, UsageError

ROLLS = random.Random(1).choices(range(1, 7), k=60)
SERIES = pd.Series(ROLLS)


@pytest.fixture
def book():
    return Rollbook(":memory:")


@pytest.mark.parametrize(
    "data",
    [
        SERIES,
        SERIES.astype(float).reindex(range(70)),
        SERIES.sample(frac=1, random_state=1),
        SERIES.set_axis(pd.date_range("2020", periods=60)),
        SERIES.value_counts(),
        SERIES.groupby(SERIES).size(),
        SERIES.to_frame(),
        pd.DataFrame({"Roll": range(1, 61), "Result": ROLLS}),
        pd.Series(Counter(ROLLS)).sort_index(),
        Counter(ROLLS),
        SERIES.reindex(range(70)).value_counts(dropna=False),
        pd.DataFrame([Counter(ROLLS)]),
        {"Result": ROLLS},
        {str(face): float(count) for face, count in Counter(ROLLS).items()},
    ],
)
def test_each_shape_of_data_is_analyzed_stored_once_and_reported(book, data):
    (found,) = book.analyze(data, dice="d6").sessions
    assert (found.id, found.counts) == (None, Counter(ROLLS))
    (stored,) = book.import_files(data, dice="d6").sessions
    assert book.show(stored.id).counts == Counter(ROLLS)
    assert book.import_files(data, dice="d6").sessions == book.list_sessions() == [stored]


def test_two_tables_are_two_reports(book):
    (first,), (second,) = (book.report(data, dice="d6", formats="html").paths for data in (SERIES, SERIES[:31:-1]))
    assert first != second
    assert "in a table" in first.read_text(encoding="utf-8")
    assert [each.n for each in book.list_sessions()] == [60, 28]


@pytest.mark.parametrize("seed", range(20))
def test_the_labels_of_filtered_rows_are_never_counted(book, seed):
    luck = random.Random(seed)
    sides = luck.choice([6, 20, 100])
    rolls = pd.Series(luck.choices(range(1, sides + 1), k=luck.choice([8, 30, 150])))
    kept = rolls.sample(frac=0.7, random_state=seed).sort_index()
    try:
        (found,) = book.analyze(kept, dice=f"d{sides}").sessions
    except ChoiceNeededError:
        assert kept.index.min() >= 1 and kept.index.max() <= sides  # they could be a tally's outcomes
        (found,) = book.analyze(kept, dice=f"d{sides}", layout="rolls").sessions
    assert found.counts == Counter(kept)


def test_filtered_rolls_whose_labels_are_faces_are_a_question():
    kept = pd.Series([20, 7, 13, 2, 19, 11, 5, 16, 9, 3, 14, 8, 17, 1, 12, 6, 18, 4, 15, 7]).drop([0, 3, 6, 9])
    with pytest.raises(ChoiceNeededError, match="16 rolls"):
        Rollbook(":memory:").analyze(kept, dice="d20")
    answering = Rollbook(":memory:", ask=lambda question: question.choices[1])
    assert answering.analyze(kept, dice="d20").sessions[0].counts == Counter(kept)


@pytest.mark.parametrize("names", [[3], [1, 2], [2, 5], ["count"]])
def test_a_columns_name_is_no_roll(book, names):
    table = pd.DataFrame(dict(zip(names, [ROLLS, ROLLS[::-1]], strict=False)))
    for data in (table, table.squeeze()):
        assert book.analyze(data, dice=f"{len(names)}d6").sessions[0].counts == Counter(table.sum(axis="columns"))


@pytest.mark.parametrize("each", [12, 90])
@pytest.mark.parametrize(
    "counted",
    [
        lambda rolls: rolls.groupby("student").face.value_counts(),
        lambda rolls: rolls.value_counts(),
        lambda rolls: rolls.value_counts().reset_index(),
        lambda rolls: rolls.value_counts().reset_index(name="freq")[["freq", "face", "student"]],
        lambda rolls: rolls.value_counts().reset_index().assign(share=lambda it: it["count"] / len(rolls)),
        lambda rolls: rolls.assign(id=1).groupby(["student", "face"]).count().reset_index(),
        lambda rolls: rolls.groupby(["student", "face"]).size(),
        lambda rolls: rolls.astype("category").groupby(["face", "student"], observed=False).size(),
        lambda rolls: rolls.groupby(["student", "face"]).size().reset_index(),
        lambda rolls: rolls.groupby(["student", "face"]).size().reset_index(name="n"),
        lambda rolls: rolls.groupby(["student", "face"], as_index=False).size(),
    ],
)
def test_grouped_counts_are_each_students_and_never_taken_for_rolls(book, counted, each):
    faces = random.Random(each).choices(range(1, 7), k=2 * each)
    data = counted(pd.DataFrame({"student": ["Ann", "Bo"] * each, "face": faces}))
    try:
        found = book.analyze(data, dice="d6")
    except ChoiceNeededError:
        assert each == 12  # every count could be a face
        found = book.analyze(data, dice="d6", layout="tally")
    assert {it.student: it.counts for it in found.sessions} == {"Ann": Counter(faces[::2]), "Bo": Counter(faces[1::2])}


@pytest.mark.parametrize("each", [6, 30])
def test_shuffled_rows_are_put_back_in_the_order_of_their_trials(book, each):
    rolls = pd.DataFrame({"student": ["Ann", "Bo"] * each, "trial": sorted([*range(1, each + 1)] * 2)})
    shuffled = rolls.assign(face=ROLLS[: 2 * each]).sample(frac=1, random_state=1)
    ann, bo = book.import_files(shuffled, dice="d6").sessions
    assert (ann.student, ann.n, bo.n) == ("Ann", each, each)
    assert book.show(ann.id).rolls["total"].tolist() == ROLLS[: 2 * each : 2]


def test_counts_of_pairs_of_faces_are_totalled(book):
    rolls = pd.DataFrame({"student": "Ann", "red": ROLLS[:30], "blue": ROLLS[30:]})
    for data in (rolls.value_counts(), rolls[["red", "blue"]].value_counts()):
        assert book.analyze(data, dice="2d6").sessions[0].counts == Counter(rolls.red + rolls.blue)


def test_a_series_that_is_either_rolls_or_counts_is_a_question(book):
    with pytest.raises(ChoiceNeededError, match="tally"):
        book.analyze(pd.Series({0: 4, 1: 5, 2: 3, 3: 2, 4: 2, 5: 1}), lab="difference")


@pytest.mark.parametrize(
    ("counts", "how", "expected"),
    [
        ({6: 4}, {"dice": "d6"}, {6: 4}),
        ({"H": 6, "Tails": 4}, {"dice": "coin"}, {"heads": 6, "tails": 4}),
        ({3.4: 5, 4: 1}, {"dice": "mean:5d6"}, {3.4: 5, 4: 1}),
        ({7: 3, 2: 0}, {"lab": "craps"}, {7: 3}),
    ],
)
def test_counts_keep_their_outcomes(book, counts, how, expected):
    assert book.analyze(counts, **how).sessions[0].counts == expected


def test_counts_take_their_dice_from_the_class(book):
    book.create_class("7B", lab="spinner")
    (stored,) = book.import_files({"red": 9, "blue": 4}, classroom="7B", student="Sample Student").sessions
    assert (stored.n, stored.student, book.show_class("7B").students[0].n) == (13, "Sample Student", 13)


@pytest.mark.parametrize(
    ("data", "how", "says"),
    [
        ({1: 3, 3: 5}, {}, "Name the dice"),
        ({3: 5}, {"lab": "sample-means"}, "Name the dice"),
        ({80: 1}, {"lab": "decay"}, "dice left"),
        ({7: 3}, {"dice": "d6"}, "7 is not a possible"),
        ({1: 0.5}, {"dice": "d6"}, "count of 1 is 0.5"),
        ({1: float("nan")}, {"dice": "d6"}, "count of 1 is nan"),
        ({1: [2, 3], 2: 4}, {"dice": "d6"}, "give a DataFrame"),
        ({1: 0}, {"dice": "d6"}, "no rolls"),
        (pd.Series([1, 2, 9, 3]), {"dice": "d6"}, "9 is not a possible"),
        (pd.DataFrame(), {}, "0 cells"),
        ([1, 2], {}, "pandas.Series"),
        (SERIES.groupby(SERIES), {}, "not its groups"),
    ],
)
def test_bad_data_is_named_and_stores_nothing(book, data, how, says):
    with pytest.raises((UsageError, DataError), match=says):
        book.import_files(data, **how)
    assert not Path(book.location).exists()


def test_the_sessions_that_methods_return_are_sources(book):
    rolled = book.roll("d6", 30, seed=1)
    recording = book.record("d6")
    recording.add(4)
    for given in (rolled, book.show(rolled.id), book.analyze(rolled.id), book.analyze(rolled.id).sessions[0]):
        assert [each.id for each in book.analyze(given).sessions] == [rolled.id]
    with pytest.raises(UsageError, match="session's id"):
        book.show(rolled)
    assert book.analyze(recording).sessions[0].counts == {4: 1}
    assert book.analyze(book.list_sessions()).pooled.n == 31
    assert book.analyze(book.import_files(SERIES, dice="d6")).sessions[0].n == 60


def test_another_databases_session_is_never_taken_for_this_ones(book):
    other = Rollbook(":memory:")
    ours, theirs = book.roll("d6", 30, seed=1), other.roll("d20", 40, seed=2)
    assert ours.id == theirs.id
    with pytest.raises(UsageError, match=r"not stored in .* show\(1\)"):
        book.analyze(theirs)
    (copied,) = book.import_files(other.show(theirs.id)).sessions
    assert book.show(copied.id).rolls.equals(other.show(theirs.id).rolls)


def test_p_value_and_figure_show_the_counts(book):
    (found,) = book.analyze({"heads": 30, "tails": 10}, dice="coin").sessions
    assert found.p_value == pytest.approx(binomtest(30, 40).pvalue)
    figure = found.plot()
    assert isinstance(figure, Figure)
    assert [bar.get_height() for bar in figure.axes[0].containers[0]] == [30, 10]
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_every_lab_has_a_figure(book):
    for lab in book.labs():
        (axes,) = book.analyze(book.roll(lab=lab.name, seed=1)).sessions[0].plot().axes
        assert axes.has_data() and axes.get_xlabel()


def test_a_database_in_memory_is_its_own_and_leaves_nothing():
    book = Rollbook(":memory:")
    book.roll()
    folder = Path(book.location).parent
    with pytest.raises(StorageError, match="no database"):
        Rollbook(":memory:").show(1)
    del book
    gc.collect()
    assert (folder.exists(), list(Path().iterdir())) == (False, [])


def test_the_same_rolls_given_twice_bring_a_warning(book):
    for name, rolls in {"a": ROLLS, "b": ROLLS, "c": ROLLS[::-1]}.items():
        pd.DataFrame({"Result": rolls}).to_csv(f"{name}.csv", index=False)
    assert not book.analyze("a.csv", "c.csv").warnings
    assert "have the same results" in book.analyze(SERIES, SERIES.copy()).warnings[0]
    (warning,) = book.analyze("a.csv", "b.csv", "c.csv").warnings
    assert warning.startswith("“a” and “b” have the same results")


def test_a_report_of_two_sessions_with_the_same_rolls_opens_with_a_caution(book):
    ids = [book.roll("1d6", n=60, seed=1).id for _ in range(2)]
    (warning,) = book.report(*ids, out="out").notes
    assert "have the same results" in warning
    assert warning in Path("out/comparison.html").read_text(encoding="utf-8")
