"""List what a folder holds. A zip is a folder too, and only the file being read is ever unpacked."""

import os
import shutil
import stat
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from rollbook.errors import DataError, Problem

MOST_ZIP_ENTRIES = 10_000
MOST_UNZIPPED_BYTES = 500_000_000  # of spreadsheets

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv", ".txt")
# Not readable, but surely someone's hand-in: listing them gets each a refusal that says how to save it.
_OTHER_SPREADSHEETS = (".numbers", ".xlsb", ".gsheet", ".fods")
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".gdoc", ".jpg", ".jpeg", ".png", ".heic", ".zip")
_WORKBOOK_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml"}
_ZIP_FAULTS = (BadZipFile, EOFError, zlib.error, LZMAError, NotImplementedError, UnicodeDecodeError, OSError)
_UNZIP = "Unzip it, and give Rollbook the folder."
_ENCRYPTED = 0x1


@dataclass(frozen=True)
class Entry:
    """A file, by its `name` within a folder. For a file in a zip, `path` is only for showing."""

    path: Path
    name: PurePosixPath
    zipped: tuple[ZipFile, ZipInfo] | None = None
    fault: Problem | None = None  # why it cannot be opened, which must not stop the rest of the folder
    content: bytes | None = field(default=None, repr=False)  # for a program's table, which is no file at all

    @property
    def is_log(self) -> bool:
        return bool(self.fault) or is_log(self.name)

    @contextmanager
    def opened(self) -> Iterator[Path]:
        """A real file, for as long as the block lasts."""
        if self.fault:
            raise DataError([self.fault])
        if not self.zipped and self.content is None:
            yield self.path
            return
        from pathvalidate import sanitize_filename

        with tempfile.TemporaryDirectory(prefix="rollbook-zip-") as folder:
            file = Path(folder, sanitize_filename(self.name.stem, max_len=200) + self.name.suffix)
            if self.zipped:
                self._unpack(*self.zipped, file)
            else:
                file.write_bytes(self.content or b"")
            yield file

    def _unpack(self, archive: ZipFile, member: ZipInfo, file: Path) -> None:
        if member.flag_bits & _ENCRYPTED:
            raise DataError([Problem("The zip locks this file with a password.", _UNZIP, str(self.path))])
        try:
            with archive.open(member) as packed, file.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)  # zipfile stops at the declared size, which was checked
        except _ZIP_FAULTS as error:
            what = f"This file cannot be taken out of its zip ({getattr(error, 'strerror', None) or error})."
            raise DataError([Problem(what, _UNZIP, str(self.path))]) from None


def is_log(name: PurePosixPath) -> bool:
    return name.suffix.lower() in SUFFIXES + _OTHER_SPREADSHEETS


def is_document(name: PurePosixPath) -> bool:
    """A file that cannot be read, but may be someone's hand-in: a photo of a tally sheet, say."""
    return name.suffix.lower() in _DOCUMENTS


def is_hidden(name: PurePosixPath) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in name.parts)


def is_folder(path: Path) -> bool:
    """Whether this is a folder, or a zip that is not itself a workbook."""
    if os.path.isdir(path):  # noqa: PTH112 (pathlib's raises if the name is too long)
        return True
    if path.suffix.lower() != ".zip":
        return False
    with suppress(*_ZIP_FAULTS), ZipFile(path) as archive:
        return _WORKBOOK_PARTS.isdisjoint(archive.namelist())
    return True  # listing it says what is wrong


def list_folder(folder: Path) -> list[Entry]:
    """The files in a folder and the folders inside it, by name, without lock files and hidden files."""
    entries = _walk(folder) if os.path.isdir(folder) else _unzip(folder)  # noqa: PTH112
    return sorted(entries, key=lambda entry: [(part.casefold(), part) for part in entry.name.parts])


def alone(path: Path) -> Entry:
    """A file that was named by itself. A missing one is left for its reading to refuse."""
    try:
        with suppress(FileNotFoundError, NotADirectoryError):
            path.stat()
    except OSError as error:
        return Entry(path, PurePosixPath(path.name), fault=_unreachable(path, error))
    return Entry(path, PurePosixPath(path.name))


def _walk(top: Path) -> Iterator[Entry]:
    waiting = [PurePosixPath()]
    while waiting:
        name = waiting.pop()
        path = top / name
        try:
            facts = path.lstat() if name.parts else path.stat()
            if name.parts and getattr(facts, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN:
                continue
            if stat.S_ISDIR(facts.st_mode):
                waiting += [name / each.name for each in path.iterdir() if not is_hidden(PurePosixPath(each.name))]
            elif path.is_file():
                yield Entry(path, name)
        except OSError as error:
            yield Entry(path, name, fault=None if is_document(name) else _unreachable(path, error))


def _unreachable(path: Path, error: OSError) -> Problem:
    shown = str(path) if len(str(path)) <= 200 else f"{str(path)[:120]}…{str(path)[-60:]}"
    mend = "Check that you may read it. If its path is long, shorten it, or move the folder nearer the top of the disk."
    return Problem(f"This cannot be opened ({error.strerror}).", mend, shown)


def _unzip(path: Path) -> list[Entry]:
    def refused(what: str, mend: str = _UNZIP) -> list[Entry]:
        return [Entry(path, PurePosixPath(path.name), fault=Problem(what, mend, str(path)))]

    try:
        archive = _open_zip(path)  # it closes with the last of its entries
    except FileNotFoundError:
        return refused("There is no such file.", "Check its name and its folder.")
    except PermissionError as error:
        return refused(f"This file cannot be opened ({error.strerror}).", "Check that you may read it.")
    except _ZIP_FAULTS:
        return refused("This zip is damaged or cut short.", "Download it again.")
    if len(archive.infolist()) > MOST_ZIP_ENTRIES:
        return refused(f"This zip holds more than {MOST_ZIP_ENTRIES:,} files and folders.")
    named = [(name_within(member.filename), member) for member in archive.infolist() if not member.is_dir()]
    named = [(name, member) for name, member in named if name.parts and not is_hidden(name)]
    sizes = [member.file_size for name, member in named if is_log(name)]
    if sum(sizes) > MOST_UNZIPPED_BYTES:
        return refused(f"The spreadsheets in this zip come to more than {MOST_UNZIPPED_BYTES // 10**6} MB.")
    # Compressing the folder `7B` gives `7B.zip` with `7B` inside, which must read as the folder does.
    skip = int(len(sizes) > 1 and all(name.parts[:-1][:1] == (path.stem,) for name, _ in named))
    return [Entry(path / name, PurePosixPath(*name.parts[skip:]), (archive, member)) for name, member in named]


def _open_zip(path: Path) -> ZipFile:
    try:
        return ZipFile(path, metadata_encoding="utf-8")  # macOS writes UTF-8 names, and does not say so
    except UnicodeDecodeError:
        return ZipFile(path)


def name_within(written: str) -> PurePosixPath:
    """A path as a zip or a browser gives it, with no part that leads out of its folder."""
    return PurePosixPath(*(part for part in written.replace("\\", "/").split("/") if part.strip(".")))
