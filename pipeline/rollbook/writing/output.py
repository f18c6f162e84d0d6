"""Files in an output folder: safely named, written whole or not at all, and never over anyone's work.

A hidden ledger in the folder has a fingerprint of each file written, made from its owner and its bytes.
A file is replaced only if its fingerprint is there. The ledger holds no names, and losing it only costs a copy.
"""

import contextlib
import errno
import hashlib
import secrets
import time
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Self

from pathvalidate import sanitize_filename

from rollbook.errors import StorageError

LEDGER = ".rollbook-written"
DRAFT_PREFIX = ".rollbook-draft-"
ABANDONED_AFTER = 600  # seconds; a younger draft may belong to a run that is still going
LONGEST_STEM = 100  # bytes, which leaves room for folders within Windows' 260 characters


class FileInUseError(StorageError):
    """One file cannot be replaced. Others in the folder may still be written."""


def safe_stem(text: str) -> str:
    """Any text as a file name that is neither hidden, nor a flag, nor reserved on any system."""
    visible = "".join(letter if letter.isprintable() else " " for letter in unicodedata.normalize("NFC", text))
    # Windows reserves CON.anything too, and a leading ~$ marks Excel's lock files.
    stem = " ".join(visible.replace(".", " ").split()).lstrip("-~ ")
    return sanitize_filename(stem, "_", "universal", LONGEST_STEM) or "unnamed"


class OutputFolder:
    """Use as a context manager. `notes` tells the user of each file that had to take another name."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.notes: list[str] = []
        self._present: dict[str, str] = {}  # by the name as a case-blind disk sees it
        self._written: set[str] = set()
        self._fingerprints: set[bytes] = set()

    def __enter__(self) -> Self:
        with explained(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            self._present = {_blind(file.name): file.name for file in self.path.iterdir()}
            if LEDGER in self._present:
                self._fingerprints = set((self.path / LEDGER).read_bytes().split())
        return self

    def __exit__(self, *_: object) -> None:
        """Clear away drafts left by a run that was killed outright."""
        for name in self._present.values():
            if name.startswith(DRAFT_PREFIX):
                with contextlib.suppress(OSError):
                    if time.time() - (self.path / name).stat().st_mtime > ABANDONED_AFTER:
                        (self.path / name).unlink()

    def write(self, stem: str, suffix: str, data: bytes | Iterable[bytes], *, owner: str) -> Path:
        """`owner` says what the file is of, so that only a later version of the same thing replaces it."""
        draft = self.path / f"{DRAFT_PREFIX}{secrets.token_hex(8)}"
        stem = safe_stem(stem)
        try:
            with explained(self.path / f"{stem}{suffix}"):
                digest = _digest(owner)
                with draft.open("xb") as file:
                    for part in [data] if isinstance(data, bytes) else data:
                        file.write(part)
                        digest.update(part)
                # The ledger comes first, so that the file is known for ours whenever the run stops.
                with (self.path / LEDGER).open("ab") as ledger:
                    ledger.write(_fingerprint(digest) + b"\n")
                return _put_in_place(draft, self._choose(stem, suffix, owner))
        finally:
            with contextlib.suppress(OSError):
                draft.unlink()

    def _choose(self, stem: str, suffix: str, owner: str) -> Path:
        kept = None
        for copy in count(1):
            name = f"{stem}{suffix}" if copy == 1 else f"{stem} ({copy}){suffix}"
            if _blind(name) in self._written:
                continue
            path = self.path / self._present.get(_blind(name), name)
            if not (path.exists() or path.is_symlink()) or self._is_untouched(path, owner):
                break
            kept = kept or path
        if kept:
            self.notes.append(
                f'Kept "{kept.name}", which was edited or is about other rolls. The new file is "{path.name}".'
            )
        self._written.add(_blind(name))
        return path

    def _is_untouched(self, path: Path, owner: str) -> bool:
        if path.is_symlink() or not path.is_file():
            return False
        try:
            with path.open("rb") as file:
                return _fingerprint(hashlib.file_digest(file, lambda: _digest(owner))) in self._fingerprints
        except PermissionError as error:
            raise _in_use(path) from error


@contextlib.contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write into advice."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            advice = "The disk is full. Free some space, or choose another folder with --out."
        elif isinstance(error, FileExistsError | NotADirectoryError):
            advice = "A file is in the way of that folder. Choose another folder with --out."
        else:
            advice = f"{error.strerror or error}. Choose another folder with --out."
        raise StorageError(f"Cannot write {path}. {advice}") from error


def _put_in_place(draft: Path, path: Path) -> Path:
    try:
        return draft.replace(path)
    except PermissionError as error:
        raise _in_use(path) from error


def _in_use(path: Path) -> FileInUseError:
    return FileInUseError(
        f"Cannot replace {path}. It is read-only, or open in Excel or another program. Close it and try again."
    )


def _digest(owner: str) -> "hashlib._Hash":
    return hashlib.sha256(owner.encode(errors="replace") + b"\0")


def _fingerprint(digest: "hashlib._Hash") -> bytes:
    return digest.hexdigest()[:32].encode()


def _blind(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
