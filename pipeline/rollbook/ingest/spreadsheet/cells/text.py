"""What the text of one cell means: a number, faces, tally marks, a date or just words."""

import re
from enum import IntEnum
from math import nan

from rollbook.ingest.spreadsheet.cells.words import MONTHS
from rollbook.words import NUMBER_NAMES


class Kind(IntEnum):
    """Kinds from NUMBER up are values: they may be rolls or counts."""

    EMPTY = 0
    UNSAVED = 1  # a formula with no saved result
    WORD = 2
    LABEL = 3  # words with a colon: "Name: Ann"
    COMMENT = 4
    DATE = 5
    NUMBER = 6
    SEVERAL = 7  # several whole numbers: "3, 4", but also "8/100"
    MARKS = 8
    DATED_PAIR = 9  # "3-4" after a spreadsheet made it a date
    NAMED = 10  # an outcome in words, in a list of a lab's trials: "Red"


TICKS = "xX*#✓✔•●■█"  # tally marks only among others of their kind
OPEN_BIN = re.compile(
    r"[<>≤≥]|[0-9] ?\+|[0-9] ?(?:-|–|to|or|,|&|and) ?[0-9]|\b(?:more|less|fewer|over|under|above|below|least|most|up|"
    r"higher|lower|greater|other|mehr|plus|m[aá]s)\b",
    re.IGNORECASE,
)
_DIGITS = "[0-9]{1,9}"
_MONTH = r"[^\W\d_]{3,9}\.?"
_SHAPES = re.compile(
    rf"""(?P<empty>|NA|N/A|n/a|NaN|nan|null|NULL|None|[-–—.]|_+|-{{3,}}|={{3,}})
    |(?P<grouped>[1-9][0-9]{{0,2}}(?:[,'\u00a0\u202f][0-9]{{3}})+)
    |(?P<number>['\[]?[-+−]?(?:[0-9]{{1,15}}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{{1,2}})?\]?)
    |(?P<decimal>-?[0-9]{{1,15}},(?:0[0-9]*|[2-9][0-9]|[0-9]{{3,}})|0,[0-9]+)
    |(?P<date>(?:[0-9]{{4}}[-/.][0-9]{{1,2}}[-/.][0-9]{{1,2}}|[0-9]{{1,2}}[-/.][0-9]{{1,2}}[-/.][0-9]{{2,4}})(?:,?[T\s].*)?
        |[0-9]{{1,2}}:[0-9]{{2}}(?::[0-9.]+)?\s?(?i:[ap]m)?)
    |(?P<named_date>[0-9]{{1,2}}(?:[-/]|\.\s?|\s){_MONTH}(?:[-/\s][0-9]{{2,4}})?|{_MONTH}[-/\s][0-9]{{1,2}}(?:,?\s[0-9]{{4}})?)
    |(?P<several>[(\[]?\s*{_DIGITS}(?:(?:\s*(?:[-–,;+&/|]|and|und|et|en|y|e(?=\s))\s*|\s+){_DIGITS})+[,;]?\s*[)\]]?)
    |(?P<marks>[|/\\Il1卌𝍸𝍷\u0336\u0338\s]+)
    |(?P<comment>(?:\#(?!\s*(?:of\b|[0-9]+$|[\w/!?]+$))|//).+)
    |(?P<label>(?!Err:)[^:=]{{1,40}}[:=].*)""",
    re.VERBOSE | re.DOTALL,
)
_KINDS = {
    "empty": Kind.EMPTY,
    "date": Kind.DATE,
    "several": Kind.SEVERAL,
    "marks": Kind.MARKS,
    "comment": Kind.COMMENT,
    "label": Kind.LABEL,
}
_NUMBERS = re.compile(_DIGITS)
_PIPS = "⚀⚁⚂⚃⚄⚅"
_NATURAL = re.compile(r"nat(?:ural)?\.? ?([0-9]{1,2})!*", re.IGNORECASE)
_ADDED = r"[0-9]{1,3}(?: ?[+,] ?[0-9]{1,3})+"
_WORKED_SUM = re.compile(rf"\(?({_ADDED})\)? ?= ?([0-9]{{1,4}})|([0-9]{{1,4}}) ?(?:= ?|[(\[])({_ADDED})[)\]]?")
_SLIP = re.compile(r"[0-9OolI?.,'`+*/\\-]{1,4}|[0-9]{1,2}[^\d\s]|#[A-Z/0!?]{3,}|Err:[0-9]+")
_LETTERS = re.compile(r"[^\W\d_]+")


def classify(text: str) -> tuple[Kind, float]:
    """A text's kind, and its value if it is a number."""
    text = text.strip().strip("\u200b\ufeff")
    if not text[:1].isalpha() or text.startswith(("nat", "Nat", "NAT")):  # spares a long column of notes
        if (number := _number_in_other_signs(text)) is not None:
            return Kind.NUMBER, number
        if _worked_sum(text) or _pictured(text):
            return Kind.SEVERAL, nan
    found = _SHAPES.fullmatch(text)
    shape = found.lastgroup if found else None
    if shape == "grouped":
        return Kind.NUMBER, float("".join(_NUMBERS.findall(text)))
    if shape in ("number", "decimal"):
        return Kind.NUMBER, float(text.strip("'[]").replace("−", "-").replace(",", "."))
    if shape == "named_date":
        return (Kind.DATE if _month_in(text) else Kind.WORD), nan
    return _KINDS.get(shape or "", Kind.WORD), nan


def is_slip(text: str) -> bool:
    """Whether words were meant for a number: `1O`, `7?`, `seven` or `#REF!`."""
    return bool(_SLIP.fullmatch(text) and not text.isalpha()) or text.casefold() in NUMBER_NAMES


def numbers_in(text: str) -> list[int]:
    return [int(digits) for digits in _NUMBERS.findall(text)]


def faces_in(text: str) -> list[int]:
    """The numbers in a cell, without the total if it is written as `3 + 4 = 7` or `7 (3, 4)`."""
    return _worked_sum(text) or _pictured(text) or numbers_in(text)


def _worked_sum(text: str) -> list[int] | None:
    """None unless it adds up, so that a wrong sum is a bad cell."""
    if not (found := _WORKED_SUM.fullmatch(text)):
        return None
    faces = numbers_in(found[1] or found[4])
    return faces if sum(faces) == int(found[2] or found[3]) else None


def _pictured(text: str) -> list[int]:
    return [] if text.strip(_PIPS + " ") else [_PIPS.index(face) + 1 for face in text.replace(" ", "")]


def _number_in_other_signs(text: str) -> int | None:
    """Digits of any script, a picture of a face, or a gamer's `nat 20`."""
    if text.isdecimal() and len(text) < 10:
        return int(text)
    if len(text) == 1 and text in _PIPS:
        return _PIPS.index(text) + 1
    return int(found[1]) if (found := _NATURAL.fullmatch(text)) else None


def count_marks(text: str) -> int:
    """`|||| ||` is 6, and `卌 ||` is 7."""
    return sum(5 if mark in "卌𝍸" else mark in "|/\\Il1𝍷" + TICKS for mark in text)


def pair_in_date(text: str) -> tuple[int, int] | None:
    """The two numbers that were typed to get this date, or None if it has a time of day."""
    numbers = numbers_in(text)
    if ":" in text and (len(numbers) < 5 or any(numbers[3:])):
        return None
    if month := _month_in(text):
        return month, numbers[0]
    return (numbers[1], numbers[2]) if numbers[0] > 31 else (numbers[0], numbers[1])


def _month_in(text: str) -> int | None:
    letters = _LETTERS.search(text)
    return MONTHS.get(letters[0].lower()) if letters else None
