"""The API takes what a notebook hands it, and names what it cannot take."""

import inspect
from pathlib import Path
from typing import Optional  # noqa: F401 (an annotation below names it)

import numpy as np
import pandas as pd
import pytest

from rollbook import Rollbook, UsageError
from rollbook.book.arguments import checked, converter
from rollbook.book.rollbook import ReadFlags
from tests.book.files import some_totals, totals_of, write_totals


@pytest.fixture
def book(sqlite_db):
    with Rollbook(sqlite_db) as opened:
        yield opened


def test_numbers_from_a_table_are_plain_numbers(book):
    plain = book.roll("d6", 10, seed=3)
    from_numpy = book.roll("d6", 1e1, seed=np.int64(3))
    assert (type(from_numpy.seed), totals_of(book, from_numpy.id)) == (int, totals_of(book, plain.id))
    ids = pd.DataFrame(book.list_sessions())["id"].to_numpy()
    assert book.show(ids[0]).info == plain
    assert book.analyze(*ids, distinct_dice=np.False_).pooled.n == 20
    assert book.edit(ids[1], roll=np.int32(1), remove=True).n == 9
    assert book.record().add(np.array([3.0, 4.0])) == 7


@pytest.mark.parametrize(
    ("method", "arguments", "says"),
    [
        ("roll", {"seed": 1.5}, "`seed` must be a whole number, not 1.5"),
        ("roll", {"seed": 2.0**60}, "`seed` must be a whole number"),
        ("roll", {"n": "10"}, "`n` must be a whole number"),
        ("roll", {"n": True}, "`n` must be a whole number"),
        ("roll", {"dice": 6}, "`dice` must be text"),
        ("roll", {"student": float("nan")}, "`student` must be text, not nan"),
        ("roll", {"hypotheses": [3]}, "`hypotheses` must be text"),
        ("show", {"session": None}, "`session` must be a whole number"),
        ("backup", {"to": None}, "`to` must be a path"),
        ("template", {"out": "a\0b"}, "`out` must be a path"),
        ("import_files", {"sheet": 1}, "`sheet` must be text"),
        ("import_files", {"replace": "no"}, "`replace` must be True or False"),
        ("write_theory", {"theory": "craps"}, "what `theory` returned"),
    ],
)
def test_a_wrong_kind_of_value_is_named_and_stores_nothing(book, method, arguments, says):
    with pytest.raises(UsageError, match=says):
        getattr(book, method)(**arguments)
    assert list(Path().iterdir()) == []


def test_a_list_of_sources_and_a_misspelt_argument(book):
    with pytest.raises(UsageError, match=r"put \* in front"):
        book.analyze([1, 2])
    with pytest.raises(TypeError, match="'hypothesis'"):
        book.analyze(1, hypothesis="fair")


def test_a_path_may_start_at_home(book, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    write_totals("home/log.csv", some_totals(1))
    assert book.export("~/log.csv", to="~/copy.csv") == tmp_path / "home" / "copy.csv"
    assert sorted(path.name for path in Path("home").iterdir()) == ["copy.csv", "log.csv"]


def test_every_parameter_has_a_check():
    methods = [method for name, method in inspect.getmembers(Rollbook, inspect.isfunction) if name[0] != "_"]
    for owner in [ReadFlags, Rollbook.__init__, *methods]:
        for name in owner.__annotations__.keys() - {"return", "reading"}:
            assert callable(converter(inspect.unwrap(owner), name)[0])


@pytest.mark.parametrize("spelling", ["str | Path | None", "None | Path | str", "Optional[Path | str]", Path | str])
def test_a_check_follows_the_type_and_not_its_spelling(spelling):
    @checked(dict)
    class Api:
        def save(self, to: spelling):
            return to

    assert Api().save("a") == "a"
    with pytest.raises(UsageError, match="must be a path"):
        Api().save(3)


def test_a_type_with_no_check_is_an_error():
    @checked(dict)
    class Api:
        def save(self, to: bytes):
            return to

    with pytest.raises(TypeError, match="no check for `to"):
        Api().save(b"a")


def test_a_notebook_shows_a_results_table_and_names_stay_text(book):
    session = book.edit(book.roll("d6", 30, seed=1).id, name="<b>red</b>")
    analysis = book.analyze(session.id)
    for result, column in [(analysis, "p_holm"), (analysis.sessions[0], "residual"), (book.theory("d6"), "at_least")]:
        assert f"<th>{column}</th>" in result._repr_html_()
        assert "<b>" not in result._repr_html_()


def test_an_import_is_shown_in_one_line(book):
    files = [write_totals("good.csv", some_totals("good")), "missing.csv"]
    assert repr(book.import_files(*files, on_error=lambda error: None)) == "<ImportResult: 1 of 2 files read>"
