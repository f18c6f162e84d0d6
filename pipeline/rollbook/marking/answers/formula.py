"""Arithmetic on a typed sum, or on a formula that was saved without its value. Nothing is run as code."""

import re
from collections import deque
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from math import floor, log, sqrt

from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError

LONGEST_FORMULA = 500
MOST_BITS = 10_000  # in a numerator or denominator

Cells = Sequence[Fraction | None]  # None for an empty cell
LookUp = Callable[[str], Cells]

_NUMBER = re.compile(r"(\d+\.?\d*|\.\d+)(E[+-]?\d{1,3})?", re.ASCII | re.IGNORECASE)


class UnreadableError(Exception):
    """This cannot be worked out, so a person must look at it."""


def nearest(value: Fraction, unit: Fraction) -> Fraction:
    """To the nearest `unit`, with halves away from zero, as at school."""
    return floor(abs(value) / unit + Fraction(1, 2)) * (unit if value > 0 else -unit)


def _size(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1 or abs(exponent) * _size(base) > MOST_BITS:
        raise UnreadableError
    return base**exponent.numerator


def _sum(*values: Fraction) -> Fraction:
    return reduce(lambda so_far, value: _one([so_far + value]), values, Fraction(0))


def _product(*values: Fraction) -> Fraction:
    return reduce(lambda so_far, value: _one([so_far * value]), values)


def _round(value: Fraction, places: Fraction) -> Fraction:
    return nearest(value, _power(Fraction(10), -places))


def _rounded(function: Callable[..., float]) -> Callable[..., Fraction]:
    """Roots and logarithms cannot be exact. They are kept to a spreadsheet's precision, so that LOG(8, 2) is 3."""
    return lambda *values: Fraction(f"{function(*values):.15g}")


# From the loosest binding to the tightest. As in a spreadsheet, all work from left to right.
_OPERATORS: tuple[dict[str, Callable[[Fraction, Fraction], Fraction]], ...] = (
    {"+": Fraction.__add__, "-": Fraction.__sub__},
    {"*": Fraction.__mul__, "/": Fraction.__truediv__},
    {"^": _power},
)
_FUNCTIONS: dict[str, Callable[..., Fraction]] = {
    "SUM(": _sum,
    "PRODUCT(": _product,
    "AVERAGE(": lambda *values: _sum(*values) / len(values),
    "MAX(": lambda *values: max(values),
    "MIN(": lambda *values: min(values),
    "ABS(": abs,
    "POWER(": _power,
    "ROUND(": _round,
    "SQRT(": _rounded(sqrt),
    "LN(": _rounded(lambda value: log(value)),
    "LOG(": _rounded(lambda value, base=10: log(value, base)),
}


def _no_cells(_reference: str) -> Cells:
    raise UnreadableError


def evaluate(formula: str, look_up: LookUp = _no_cells) -> Fraction:
    """The value of a formula, given without its `=`. `look_up` gives the cells that a reference names."""
    if len(formula) > LONGEST_FORMULA:
        raise UnreadableError
    try:
        tokens = deque(token for token in Tokenizer(f"={formula}").items if token.type != Token.WSPACE)
        value = _one(_Parser(tokens, look_up).expression())
    except (TokenizerError, LookupError, ArithmeticError, TypeError, ValueError, RecursionError):
        raise UnreadableError from None
    if tokens:
        raise UnreadableError
    return value


def _one(cells: Cells) -> Fraction:
    if len(cells) != 1 or _size(value := cells[0] or Fraction(0)) > MOST_BITS:
        raise UnreadableError
    return value


class _Parser:
    def __init__(self, tokens: deque[Token], look_up: LookUp) -> None:
        self._tokens = tokens
        self._look_up = look_up

    def expression(self, level: int = 0) -> Cells:
        if level == len(_OPERATORS):
            return self._signed()
        left = self.expression(level + 1)
        while operator := self._take(*_OPERATORS[level]):
            left = [_OPERATORS[level][operator](_one(left), _one(self.expression(level + 1)))]
        return left

    def _signed(self) -> Cells:
        if sign := self._take("+", "-"):
            return [_one(self._signed()) * (-1 if sign == "-" else 1)]
        cells = self._operand()
        return [_one(cells) / 100] if self._take("%") else cells

    def _operand(self) -> Cells:
        token = self._tokens.popleft()
        if _NUMBER.fullmatch(token.value):
            return [Fraction(token.value)]
        if token.subtype == Token.RANGE:
            return self._look_up(token.value)
        if token.subtype != Token.OPEN:
            raise UnreadableError
        cells = list(self.expression())
        while self._take(","):
            cells += self.expression()
        if not self._take(")"):
            raise UnreadableError
        if token.type == Token.PAREN:
            return cells
        return [_FUNCTIONS[token.value.upper()](*(cell for cell in cells if cell is not None))]

    def _take(self, *wanted: str) -> str | None:
        return self._tokens.popleft().value if self._tokens and self._tokens[0].value in wanted else None
