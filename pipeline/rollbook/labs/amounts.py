"""Exact numbers as people type them."""

import re
from decimal import Decimal
from fractions import Fraction

LARGEST_AMOUNT = 1_000_000_000

# Fraction() alone would take 1e999999999, and spend minutes on it.
_NUMBER = re.compile(r"[+-]?(\d{1,20}(\.\d{0,20})?|\.\d{1,20}|\d{1,99}/0{0,9}[1-9]\d{0,99})", re.ASCII)


def exact_number(value: object) -> Fraction | None:
    """The value of 3, 0.5 or 7/2, given as a number or as text. None for anything else."""
    if isinstance(value, float):
        value = format(Decimal(str(value)), "f")  # 1e-05 in full
    text = re.sub(r"\s*/\s*", "/", str(value).strip()).replace("−", "-")
    if not _NUMBER.fullmatch(text):
        return None
    number = Fraction(text)
    return number if abs(number) <= LARGEST_AMOUNT else None
