"""Warnings as data: a code, the cells concerned and some values. They are worded here, and only here."""

from collections.abc import Mapping
from typing import Any, Self

WORDING = {
    "sentence": "{text}",  # what release 1 stored, and warnings that nothing needs to tell apart
    "bad-rolls": "Left out {rolls}: {cells}.",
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
