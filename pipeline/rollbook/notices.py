"""Warnings as data: a code, the cells concerned and some values. They are worded here, and only here."""

from collections.abc import Mapping
from typing import Any, Self

WORDING = {
    "sentence": "{text}",  # what release 1 stored, and warnings that nothing needs to tell apart
    "all-bad": "Every roll in {cells} was bad, so that session was left out.",
    "bad-rolls": "Left out {rolls} ({cells}).",
    "broken-games": "The rolls from {cells} were read, but do not make one game of craps. Check them.",
    "dated-pairs": "The spreadsheet turned these pairs into dates. The totals are right, but the faces may be swapped.",
    "encoding": "This file does not say its encoding, so it was read as Windows-1252. "
    'If "{name}" is spelled wrongly, save it as CSV UTF-8, or pass its encoding, as in --encoding cp1251.',
    "hidden-rows": "Hidden rows were read too: {cells}. Delete them if they should not count.",
    "hidden-sheet": 'The sheet "{name}" was not read, since it is hidden.',
    "mended": 'Cell {cells} was read as "{new}", though the file has "{old}".',
    "odd-total": "The counts in {cells} add up to {added}, and most others to {usual}. Check that they are rolls.",
    "other-experiment": "{cells} was read as sums of dice, as asked, but it looks like {experiment}.",
    "pasted-twice": "The {rolls} rolls from {cells} appear again from {again}. "
    "All were counted; delete the copy if they were pasted twice.",
    "picked-rolls": '"{heading}" seems to hold only some of the rolls. '
    "Such a choice looks unfair even if the dice are fair.",
    "random": "These rolls come from a formula such as RANDBETWEEN, so they change at each edit. "
    "The saved ones were read. To keep them, copy them and paste as values.",
    "sorted": "These rolls are sorted, so the order in which they were rolled is unknown.",
    "stands-apart": "{cells} stands apart from the rolls above it, but was read as a roll. Check that it is one.",
    "stated-rolls": "{cells} says that there are {said} rolls, but {found} were found.",
    "struck": "What is struck out was not read: {cells}.",
    "tally-disagrees": "The tally in {cells} disagrees with the rolls in {rolls}: "
    "{total} is tallied {tallied} and listed {listed} times. The rolls were used.",
    "wrong-total": "The numbers add up to {added}, but {cells} says {said}.",
    "zero-is-highest": "Each 0 was read as {sides}, as a d{sides} shows it.",
}


class Notice(str):
    """A warning. It is a `str` too, since scripts and overridden templates were promised sentences."""

    code: str
    file: str | None
    sheet: str | None
    cells: tuple[str, ...]
    values: Mapping[str, Any]

    def __new__(
        cls, code: str, cells: tuple[str, ...] = (), file: str | None = None, sheet: str | None = None, **values: Any
    ) -> Self:
        where = ", ".join(filter(None, [file, sheet and f'sheet "{sheet}"']))
        sentence = WORDING[code].format(cells=", ".join(cells), **values)
        notice = super().__new__(cls, f"{where}: {sentence}" if where else sentence)
        notice.code, notice.file, notice.sheet, notice.cells, notice.values = code, file, sheet, tuple(cells), values
        return notice

    def about(self, file: str) -> Self:
        return type(self)(self.code, self.cells, file, self.sheet, **self.values)

    def __getnewargs_ex__(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        return (self.code, self.cells, self.file, self.sheet), dict(self.values)


def to_stored(warning: str) -> str | dict[str, Any]:
    if not isinstance(warning, Notice):
        return warning
    return {
        "code": warning.code,
        "cells": warning.cells,
        "file": warning.file,
        "sheet": warning.sheet,
        **warning.values,
    }


def from_stored(stored: str | dict[str, Any]) -> Notice:
    return Notice("sentence", text=stored) if isinstance(stored, str) else Notice(**stored)
