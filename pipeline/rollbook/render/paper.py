"""Sizes of paper."""

from dataclasses import dataclass

from rollbook.errors import UsageError


@dataclass(frozen=True)
class Paper:
    width: float  # millimetres
    height: float
    excel_code: int


PAPERS = {"a4": Paper(210, 297, 9), "letter": Paper(215.9, 279.4, 1)}
A4 = PAPERS["a4"]


def paper_named(name: str) -> Paper:
    try:
        return PAPERS[name.strip().lower()]
    except KeyError:
        raise UsageError(f'"{name}" is not a size of paper. Choose a4 or letter.') from None
