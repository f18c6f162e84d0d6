import errno
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pathvalidate import is_valid_filename

from rollbook.errors import StorageError
from rollbook.writing.output import DRAFT_PREFIX, LEDGER, FileInUseError, OutputFolder, safe_stem
from tests.render.samples import AWKWARD_NAMES

OUT = Path("out")


def write(data, owner="Ana's rolls", stem="Ana"):
    with OutputFolder(OUT) as folder:
        return folder.write(stem, ".html", data, owner=owner), folder.notes


def contents():
    return {path.name: path.read_bytes() for path in OUT.iterdir() if path.name != LEDGER}


def test_an_untouched_file_is_replaced_by_its_owner():
    write(b"old")
    assert write(b"new") == (OUT / "Ana.html", [])
    assert contents() == {"Ana.html": b"new"}


def test_an_edited_file_is_kept_and_later_runs_reuse_one_copy():
    write(b"old")[0].write_bytes(b"edited")
    write(b"new")
    _, notes = write(b"newer")
    assert contents() == {"Ana.html": b"edited", "Ana (2).html": b"newer"}
    assert notes == ['Kept "Ana.html", which was edited or is about other rolls. The new file is "Ana (2).html".']


@pytest.mark.parametrize("stem", ["Zoë", "ZOË", "Zoe\u0308"])
def test_another_owners_file_is_kept_however_the_disk_compares_names(stem):
    write(b"first", stem="Zoë")
    assert write(b"second", "other rolls", stem)[0].name.endswith(" (2).html")
    assert contents()["Zoë.html"] == b"first"


def test_a_file_is_kept_when_the_ledger_is_lost_or_damaged():
    write(b"old")
    (OUT / LEDGER).write_bytes(b"\xff\x00 rubbish")
    write(b"new")
    assert contents() == {"Ana.html": b"old", "Ana (2).html": b"new"}


def test_awkward_names_give_distinct_files_inside_the_folder():
    names = [*AWKWARD_NAMES, "con", "a/b", "a\\b", "", "..", "é" * 300, "é" * 301]
    with OutputFolder(OUT) as folder:
        paths = [folder.write(name, ".html", name.encode(), owner="one owner") for name in names]
    assert {path.parent for path in paths} == {OUT}
    assert len({path.name.casefold() for path in paths}) == len(names)
    assert [path.read_text(encoding="utf-8") for path in paths] == names
    assert {"李明.html", "Zoë O'Neil.html"} <= set(contents())


@given(st.text() | st.sampled_from(["NUL.txt", "com1", " aux ", "~$x", "-rf", ".hidden", "a" * 99 + " b", "\ud800"]))
def test_any_text_gives_a_name_that_every_system_takes(text):
    name = safe_stem(text) + ".xlsx"
    assert is_valid_filename(name, "universal")
    assert not name.startswith((".", "-", "~$"))


@pytest.mark.parametrize(
    ("stop", "raised", "message"),
    [(KeyboardInterrupt(), KeyboardInterrupt, None), (OSError(errno.ENOSPC, "full"), StorageError, "The disk is full")],
)
def test_a_write_that_stops_halfway_leaves_the_old_file_and_nothing_else(stop, raised, message):
    def halves():
        yield b"half"
        raise stop

    write(b"old")
    with pytest.raises(raised, match=message):
        write(halves())
    assert contents() == {"Ana.html": b"old"}
    assert write(b"new")[0].name == "Ana.html"


def test_a_file_open_in_excel_is_named(monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    write(b"old")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(FileInUseError, match=r"Ana\.html.*open in Excel"):
        write(b"new")
    assert contents() == {"Ana.html": b"old"}


def test_a_file_in_the_folders_place_is_named():
    OUT.write_bytes(b"")
    with pytest.raises(StorageError, match="A file is in the way"):
        write(b"new")


def test_only_old_drafts_are_cleared_away():
    OUT.mkdir()
    for name in "old", "young":
        (OUT / f"{DRAFT_PREFIX}{name}").write_bytes(b"")
    os.utime(OUT / f"{DRAFT_PREFIX}old", (0, 0))
    write(b"new")
    assert set(contents()) == {"Ana.html", f"{DRAFT_PREFIX}young"}
