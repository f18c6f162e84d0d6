"""What can be wrong with a file as a whole. Any other error is a bug, and is never blamed on the file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")
SAVE_AGAIN = "Open it in the program that made it, and save or download it as xlsx or CSV."
OTHER_KIND = ("Rollbook cannot read this kind of file.", SAVE_AGAIN)
LOCKED = ("This workbook is locked with a password.", "Open it, and save a copy with no password.")


class UnreadableError(Exception):
    """The file as a whole cannot be read. It is caught where the file's name is known."""

    def __init__(self, what: str, mend: str) -> None:
        super().__init__(what, mend)
        self.what, self.mend = what, mend


class DamagedError(UnreadableError):
    def __init__(self, *_: object) -> None:
        super().__init__("This file is damaged or cut short.", "Get a fresh copy, or open it and save it again.")


def check_limit(amount: int, most: int, unit: str) -> None:
    if amount > most:
        raise UnreadableError(
            f"This file has more than {most:,} {unit}, the most that Rollbook reads.",
            "Delete what is not rolls, or split it into smaller files.",
        )


@contextmanager
def library_call(fault: type[DamagedError] = DamagedError) -> Iterator[None]:
    """On a damaged file, zip, XML and workbook libraries raise errors of every kind. Put only their calls in here."""
    try:
        yield
    except (MemoryError, ImportError):
        raise
    except Exception as error:
        raise fault from error


def from_library(items: Iterator[T]) -> Iterator[T]:
    with library_call():
        yield from items


def parsed(convert: Callable[[Any], T], written: object) -> T:
    """A value that the format requires to be there, and well formed."""
    try:
        return convert(written)
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        raise DamagedError from error
