"""What the user may say about how to read a file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rollbook.dice import Dice
from rollbook.errors import UsageError

LAYOUTS = ("rolls", "columns", "grid", "tally", "pairs")
ORDERS = ("across", "down")

_CORNER = r"\$?([A-Z]{1,5})?\$?([1-9][0-9]{0,7})?"
_RANGE = re.compile(f"{_CORNER}:{_CORNER}")
_NO_END = 10**9
_MEND = re.compile(r"(?:(.+?)!)??\s*\$?([A-Za-z]{1,5})\$?([1-9][0-9]{0,7})\s*=(.*)", re.DOTALL)


class Mend(NamedTuple):
    """Read this cell as `text`, whatever the file has there."""

    sheet: str | None
    row: int
    column: int
    text: str

    @classmethod
    def parse(cls, typed: str) -> "Mend":
        """`C14=7` or `Rolls!C14=7`. With nothing after the sign, the cell is cleared."""
        if not (found := _MEND.fullmatch(typed)):
            raise UsageError(f'Cannot use the mend "{typed[:60]}". Give a cell and its value, as in --mend C14=7.')
        return cls(found[1], int(found[3]), _column_number(found[2].upper()), found[4].strip())

    @property
    def address(self) -> str:
        return f"{column_letters(self.column)}{self.row}"


@dataclass(frozen=True)
class ReadOptions:
    """The reading flags, as typed. `usual_dice` serves where the file does not say and its values allow."""

    dice: str | None = None
    sheet: str | None = None
    range: str | None = None
    layout: str | None = None
    order: str | None = None
    encoding: str | None = None
    skip_bad: bool = False
    lab: str | None = None  # as `Lab.stored` gives it
    usual_dice: str | None = None
    mend: Sequence[str] = ()
    keep: str | None = None  # cells that are rolls, whatever their headings say: "D2:D61,Sheet 2/A:A"
    leave_out: str | None = None  # cells that are not rolls
    read_as: str | None = None  # an answer for each of a lab's lists that does not say what it holds: "2,1" or "left"

    def __post_init__(self) -> None:
        object.__setattr__(self, "mend", (self.mend,) if isinstance(self.mend, str) else tuple(self.mend or ()))
        for typed in self.mend:
            Mend.parse(typed)
        for flag, given, allowed in [("layout", self.layout, LAYOUTS), ("order", self.order, ORDERS)]:
            if given is not None and given not in allowed:
                raise UsageError(f'There is no {flag} "{given}". Pass --{flag} with one of: {", ".join(allowed)}.')
        for notation in filter(None, [self.dice, self.usual_dice]):
            Dice.parse(notation)
        if self.range:
            parse_range(self.range)
        if self.encoding:
            try:
                "a".encode(self.encoding)
            except (LookupError, ValueError):
                raise UsageError(f'There is no encoding "{self.encoding}". Try utf-8, cp1252 or cp1251.') from None


def parse_range(text: str) -> tuple[int, int, int, int]:
    """The top, left, bottom and right of `A1:C101`, `B:D` or `5:104`, counted from 1."""
    found = _RANGE.fullmatch("".join(text.upper().split()))
    if not found or not (found[1] or found[2]) or not (found[3] or found[4]):
        raise UsageError(f'Cannot use the range "{text[:60]}". Give two corners, as in --range A1:C101.')
    top, bottom = sorted([int(found[2] or 1), int(found[4] or _NO_END)])
    left, right = sorted([_column_number(found[1] or "A"), _column_number(found[3]) if found[3] else _NO_END])
    return top, left, bottom, right


def column_letters(number: int) -> str:
    before, last = divmod(number - 1, 26)
    return (column_letters(before) if before else "") + chr(ord("A") + last)


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
