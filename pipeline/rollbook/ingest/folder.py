"""Find the logs in a folder."""

import stat
from pathlib import Path

from rollbook.errors import DataError, Problem

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv", ".txt")
# Not readable, but surely someone's hand-in: listing them gets each a refusal that says how to save it.
_OTHER_SPREADSHEETS = (".numbers", ".xlsb", ".gsheet", ".fods")
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".gdoc", ".jpg", ".jpeg", ".png", ".heic", ".zip")


def find_logs(folder: Path) -> list[Path]:
    """The spreadsheets in a folder and the folders inside it, by name, without lock files and hidden files."""
    return _find(folder, SUFFIXES + _OTHER_SPREADSHEETS)


def find_documents(folder: Path) -> list[Path]:
    """Files that cannot be read, but may be someone's hand-in: a photo of a tally sheet, say."""
    return _find(folder, _DOCUMENTS)


def _find(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    try:
        entries = sorted(folder.iterdir(), key=lambda entry: (entry.name.casefold(), entry.name))
    except OSError as error:
        what = f"This folder cannot be opened ({error.strerror})."
        raise DataError([Problem(what, "Check its name and that you may read it.", str(folder))]) from None
    logs = []
    for entry in entries:
        if _is_hidden(entry):
            continue
        if entry.suffix.lower() in suffixes and entry.is_file():
            logs.append(entry)
        elif entry.is_dir() and not entry.is_symlink():
            logs += _find(entry, suffixes)
    return logs


def _is_hidden(entry: Path) -> bool:
    windows_attributes = getattr(entry.lstat(), "st_file_attributes", 0)
    return entry.name.startswith((".", "~$", "__MACOSX")) or bool(windows_attributes & stat.FILE_ATTRIBUTE_HIDDEN)
