"""What a device sends: rolls, undos and throws of virtual dice, each under a key of its own."""

from dataclasses import dataclass
from functools import lru_cache

from rollbook.dice import Dice
from rollbook.errors import UsageError
from rollbook.lesson.refusals import BadEntryError

MOST_IN_BATCH = 500
LONGEST_KEY = 100
_LARGEST_NUMBER = 10**9
_KINDS = ("faces", "total", "outcome", "undo", "virtual")


@dataclass(frozen=True)
class Entry:
    """Exactly one of `faces`, `total`, `outcome`, `undo` and `virtual` is set."""

    key: str
    faces: tuple[int, ...] | None = None
    total: int | None = None
    outcome: str | None = None  # as it is shown: "red", "3.4"
    undo: str | None = None  # the key of the roll to take back
    virtual: bool = False
    dice: str | None = None  # names the part of the lab that it belongs to


def parse_entries(sent: object) -> list[Entry]:
    if not isinstance(sent, list) or not all(isinstance(item, dict) for item in sent):
        raise UsageError('Send a list of rolls, such as {"rolls": [{"key": "a1", "faces": [3, 4]}]}.')
    if len(sent) > MOST_IN_BATCH:
        raise UsageError(f"Send at most {MOST_IN_BATCH} rolls at a time.")
    return [_parse_entry(item) for item in sent]


def _parse_entry(item: dict[str, object]) -> Entry:
    key = _parse_key(item.get("key"))
    try:
        dice = _notation(str(item["dice"])) if item.get("dice") else None
    except UsageError as error:
        raise BadEntryError(str(error), key) from None
    match {kind: item[kind] for kind in _KINDS if item.get(kind) is not None}:
        case {"faces": list(faces), **rest} if not rest and all(map(_is_whole, faces)):
            return Entry(key, faces=tuple(faces), dice=dice)
        case {"total": int(total), **rest} if not rest and _is_whole(total):
            return Entry(key, total=total, dice=dice)
        case {"outcome": str() | int() | float() as outcome, **rest} if not rest and len(str(outcome)) <= LONGEST_KEY:
            return Entry(key, outcome=str(outcome), dice=dice)
        case {"undo": target, **rest} if not rest:
            return Entry(key, undo=_parse_key(target), dice=dice)
        case {"virtual": True, **rest} if not rest:
            return Entry(key, virtual=True, dice=dice)
    raise BadEntryError('A roll needs one of "faces", a list of whole numbers; a whole "total"; or an "outcome".', key)


@lru_cache(maxsize=256)
def _notation(typed: str) -> str:
    return str(Dice.parse(typed))


def _parse_key(key: object) -> str:
    if not (isinstance(key, str) and 0 < len(key) <= LONGEST_KEY and key.isprintable()):
        raise UsageError(f'Each roll needs a "key" of its own: text of 1 to {LONGEST_KEY} printable characters.')
    return key


def _is_whole(number: object) -> bool:
    return type(number) is int and abs(number) < _LARGEST_NUMBER  # True is an int, but no face
