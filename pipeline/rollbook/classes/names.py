"""Tidying and comparing the names that people type."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Protocol, TypeVar

from rollbook.errors import UsageError

LONGEST_NAME = 100
LONGEST_NOTE = 200
_ALIKE = 0.8
_SHORTEST_JOINED = 6
_SUFFIXES = ("jr", "sr", "ii", "iii", "iv")

# Pasted names carry these. A joiner is kept inside a word, where Persian and Indian scripts need it.
_INVISIBLE = re.compile(
    r"[\u00ad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff]|(?<!\S)[\u200c\u200d]+|[\u200c\u200d]+(?!\S)"
)
# Letters that Unicode does not split into a base and an accent.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i"})


class Listed(Protocol):
    """A student on a roster."""

    @property
    def id(self) -> int: ...
    @property
    def name(self) -> str: ...
    @property
    def school_id(self) -> str | None: ...


Named = TypeVar("Named", bound=Listed)


def in_order(students: Iterable[Named]) -> list[Named]:
    return sorted(students, key=lambda student: sort_key(student.name))


def sort_key(name: str) -> tuple[tuple[str, ...], str]:
    """As people expect: É beside E, de Vries beside Dean, and Table 2 before Table 10."""
    padded = re.sub("[0-9]+", lambda digits: digits[0].zfill(12), name.replace(",", " "))
    return words(padded), name


def told_apart(student: Listed, classmates: Iterable[Listed]) -> str:
    """A student's name, with an id if a classmate shares it."""
    if any(other.name == student.name and other.id != student.id for other in classmates):
        return f"{student.name} ({student.school_id or f'id:{student.id}'})"
    return student.name


def tidy(text: str, what: str = "A name", longest: int = LONGEST_NAME) -> str:
    """One line of printable text, as it is stored."""
    name = one_line(text)
    if len(name) > longest or all(unicodedata.category(letter) in ("Cf", "Zs") for letter in name):
        raise UsageError(f"{what} must have from 1 to {longest} characters.")
    return name


def tidy_note(text: str | None) -> str | None:
    return tidy(text, "What was rolled", LONGEST_NOTE) if text and text.strip() else None


def one_line(text: str) -> str:
    printable = "".join(" " if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in text)
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", printable)).split())


@lru_cache(maxsize=4096)  # a roster is indexed afresh for each file
def words(name: str) -> tuple[str, ...]:
    """A name without its case, accents or punctuation, and with "Last, First" turned round."""
    last, _, first = name.partition(",")
    letters = unicodedata.normalize("NFKD", f"{first} {last}".casefold()).translate(_PLAIN_LETTERS)
    # Only the marks of alphabets like the Latin one: in other scripts a mark makes another letter.
    bare = re.sub("[\u0300-\u036f\u200c\u200d'’`]", "", letters)
    spaced = "".join(" " if unicodedata.category(letter)[0] == "P" else letter for letter in bare)
    return tuple(spaced.split()) or (name,)


def words_in_file_name(name: str) -> tuple[str, ...]:
    """Also splits `AnnLee2` into its words."""
    return words(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)", " ", name.replace(",", " ")))


def all_words(file_name: str) -> set[str]:
    """`McDonald` is both one word and two."""
    return {*words(file_name), *words_in_file_name(file_name)}


def stands_in(listed: tuple[str, ...], written: Collection[str]) -> bool:
    """Whether a whole name is among some words, or is one of them, as in `annlee` and `leeann`."""
    if len(listed) == 1:  # a lone word may be anyone's first name, but a whole Chinese or Korean name is one word
        return listed[0] in written and unicodedata.east_asian_width(listed[0][0]) == "W"
    # A short name run together, such as `anna` for An Na, may be a part of someone else's.
    may_be_joined = len(written) == 1 or len("".join(listed)) >= _SHORTEST_JOINED
    joined = _run_together(listed) if may_be_joined else []
    return all(word in written for word in listed) or any(each in written for each in joined)


def _run_together(name: tuple[str, ...]) -> list[str]:
    """From each of its words round. A suffix may stay last, as Canvas makes `kingmartinjr` of "King, Martin, Jr."."""
    bare = tuple(word for word in name if word not in _SUFFIXES)
    suffix = "".join(word for word in name if word in _SUFFIXES)
    return [
        "".join(each[at:] + each[:at]) + end for each, end in {(name, ""), (bare, suffix)} for at in range(len(each))
    ]


def is_short_for(written: tuple[str, ...], listed: tuple[str, ...]) -> bool:
    """Whether each word written begins a word of the name, as in `Chris` and `Chris Q`."""
    return all(any(word.startswith(start) for word in listed) for start in written)


def resembles(written: tuple[str, ...], listed: tuple[str, ...]) -> bool:
    """Whether a teacher would wonder if these are one person."""
    if any(len(word) > 1 and word in listed for word in written):
        return True
    joined = "".join(written)
    if len(joined) > 2 and (joined == listed[0][0] + listed[-1] or any(word.startswith(joined) for word in listed)):
        return True
    surname_first = "".join(listed[-1:] + listed[:-1])
    return max(likeness(written, listed), SequenceMatcher(None, joined, surname_first).ratio()) >= _ALIKE


def likeness(written: tuple[str, ...], listed: tuple[str, ...]) -> float:
    return SequenceMatcher(None, "".join(sorted(written)), "".join(sorted(listed))).ratio()
