"""Outcomes and payouts as teachers type them, put as a lab file has them."""

import re

from rollbook.dice import Dice
from rollbook.labs.file import THE_REST

_NUMBER = r"(-?\d{1,9}(?:\.\d{1,9})?)"
_BETWEEN = re.compile(r"\s*(?:[,;]|\b(?:and|or)\b(?! (?:more|less|fewer)))\s*|(?<=\d) (?=\d)")
_THE_REST = re.compile(rf"(the )?{THE_REST}|(any|every)thing else|otherwise", re.IGNORECASE)
_RANGES = {
    rf"{_NUMBER} ?[-–] ?{_NUMBER}": r"\1 to \2",
    rf"{_NUMBER} ?\+": r"\1 or more",
    rf"(?:at least |>= ?|≥ ?){_NUMBER}": r"\1 or more",
    rf"(?:at most |up to |<= ?|≤ ?){_NUMBER}": r"\1 or less",
}
_BEYOND = re.compile(r"(?:(?P<over>more than |over |> ?)|less than |under |< ?)(?P<limit>-?\d{1,9})", re.IGNORECASE)


def outcomes(typed: str, dice: Dice) -> str | list[int | str]:
    if _THE_REST.fullmatch(typed):
        return THE_REST
    return [_number_or_text(_as_range(each, dice)) for each in _BETWEEN.split(typed) if each]


def payout(typed: str) -> int | str:
    return _number_or_text(re.sub(r"[$£€] ?| (?=[$£€])", "", typed))


def _as_range(typed: str, dice: Dice) -> str:
    if dice.names:  # a sector may be called 1-3
        return typed
    if dice.is_whole and (found := _BEYOND.fullmatch(typed)):
        limit = int(found["limit"])
        return f"{limit + 1} or more" if found["over"] else f"{limit - 1} or less"
    for pattern, written in _RANGES.items():
        if found := re.fullmatch(pattern, typed, re.IGNORECASE):
            return found.expand(written)
    return typed


def _number_or_text(typed: str) -> int | str:
    return int(typed) if re.fullmatch("-?[0-9]{1,9}", typed) else typed
