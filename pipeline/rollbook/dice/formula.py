"""How faces make an outcome, written once. numpy, a spreadsheet and a page's script each follow the same formula.

A formula is a whole number, a `Faces`, or a tuple of a name from `FUNCTIONS` and its arguments.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Faces(NamedTuple):
    """The faces of some of a roll's dice, counted from 0. It is the first argument of a function of faces."""

    start: int
    stop: int

    def one(self, place: int) -> "Formula":
        return ("SUM", Faces(self.start + place, self.start + place + 1))


Formula = int | tuple[Any, ...]


class Function(NamedTuple):
    of_arrays: Callable[..., Any]
    in_sheet: Callable[..., str]


def _ranked(name: str) -> Callable[[str, str], str]:
    return lambda cells, kept: "+".join(f"{name}({cells},{rank})" for rank in range(1, int(kept) + 1))


# `web/static/dice.js` has the same functions.
FUNCTIONS = {
    "SUM": Function(lambda f: f.sum(axis=1, dtype=np.int64), lambda cells: f"SUM({cells})" if ":" in cells else cells),
    "PRODUCT": Function(lambda f: f.prod(axis=1, dtype=np.int64), "PRODUCT({})".format),
    "HIGHEST": Function(lambda f, kept: np.sort(f)[:, -kept:].sum(axis=1, dtype=np.int64), _ranked("LARGE")),
    "LOWEST": Function(lambda f, kept: np.sort(f)[:, :kept].sum(axis=1, dtype=np.int64), _ranked("SMALL")),
    "AT_LEAST": Function(lambda f, face: (f >= face).sum(axis=1), 'COUNTIF({},">={}")'.format),
    "SHOWING": Function(lambda f, face: (f == face).sum(axis=1), "COUNTIF({},{})".format),
    "+": Function(np.add, "{}+{}".format),
    "-": Function(np.subtract, lambda first, second: f"{first}-{_bracketed(second)}"),
    "*": Function(np.multiply, lambda first, second: f"{_bracketed(first)}*{_bracketed(second)}"),
    "MOD": Function(np.mod, "MOD({},{})".format),
    "IF_MORE": Function(lambda a, b, yes, no: np.where(a > b, yes, no), "IF({}>{},{},{})".format),
}


def _bracketed(text: str) -> str:
    return f"({text})" if "+" in text or "-" in text else text


def evaluate(formula: Formula, faces: NDArray[np.integer]) -> Any:
    """For each row of faces."""
    if isinstance(formula, int):
        return formula
    if isinstance(formula, Faces):
        return faces[:, formula.start : formula.stop]
    return FUNCTIONS[formula[0]].of_arrays(*(evaluate(part, faces) for part in formula[1:]))


def in_sheet(formula: Formula, cells: Sequence[str]) -> str:
    """`cells` name one row's faces, which stand side by side."""
    if isinstance(formula, int):
        return str(formula)
    if isinstance(formula, Faces):
        return ":".join(dict.fromkeys([cells[formula.start], cells[formula.stop - 1]]))
    return FUNCTIONS[formula[0]].in_sheet(*(in_sheet(part, cells) for part in formula[1:]))


def in_json(formula: Formula) -> object:
    if isinstance(formula, int):
        return formula
    return ["FACES", *formula] if isinstance(formula, Faces) else [formula[0], *map(in_json, formula[1:])]
