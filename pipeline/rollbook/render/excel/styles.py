"""How cells look, and how a value is stored so that Excel shows it as the page does."""

from fractions import Fraction
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.format import Format

from rollbook.document import Blank, Number, Percent, Ratio, Value
from rollbook.render.palette import ACCENT, INK, INPUT, MUTED, RULE, SHADES, TINT
from rollbook.render.values import shown

FONT = {"font_name": "Arial", "font_size": 10}
LARGEST_EXACT_NUMBER = 10**15  # Excel keeps 15 digits
LARGEST_SHOWN_DENOMINATOR = 9999

TEXT = {"text_wrap": True, "valign": "top"}
LOOKS: dict[str, dict[str, Any]] = {
    "title": {**TEXT, "bold": True, "font_size": 18},
    "byline": {**TEXT, "font_color": MUTED},
    "heading1": {"text_wrap": True, "bold": True, "font_size": 13, "font_color": ACCENT},
    "heading2": {"text_wrap": True, "bold": True, "font_size": 11},
    "body": TEXT,
    "key": {"text_wrap": True, "valign": "vcenter", "bg_color": TINT},
    "note": {**TEXT, "font_size": 9, "font_color": MUTED},
    "indented": {**TEXT, "align": "left", "indent": 1},
    "prompt": {**TEXT, "italic": True},
    "answer": {**TEXT, "bg_color": INPUT, "border": 1, "border_color": RULE},
    "caption": {"text_wrap": True, "bold": True, "font_color": ACCENT},
    "column": {"text_wrap": True, "bold": True, "font_size": 9, "top": 1, "bottom": 1, "border_color": INK},
    "ordinary": {"valign": "vcenter", "bottom": 1, "bottom_color": RULE},
    "subtotal": {"valign": "vcenter", "bottom": 1, "bottom_color": RULE, "bold": True, "bg_color": TINT},
    "total": {"valign": "vcenter", "top": 1, "bottom": 1, "bold": True},
    "input": {"bg_color": INPUT},
    "blank": {"bg_color": INPUT, "border": 1, "border_color": MUTED, "bottom_color": MUTED},
    "left": {"align": "left", "indent": 1},
    "right": {"align": "right"},
    "square": {"align": "center", "valign": "vcenter", "border": 1, "border_color": RULE},
    "edge": {"bold": True, "bg_color": TINT},
    "shade1": {"bg_color": SHADES[1], "bold": True},
    "shade2": {"bg_color": SHADES[2], "italic": True},
    "words": {"text_wrap": True},
    "number": {"shrink": True},  # never ####
}
BORDERLESS = {name for name, look in LOOKS.items() if not {"border", "bottom"} & look.keys()}


class Styles:
    """One format for each mix of looks."""

    def __init__(self, workbook: Workbook) -> None:
        self._workbook = workbook
        self._made: dict[tuple[str, str], Format] = {}

    def get(self, looks: str, number_format: str = "") -> Format:
        """`looks` are keys of `LOOKS`, with spaces between."""
        if (looks, number_format) not in self._made:
            properties = {name: value for look in looks.split() for name, value in LOOKS[look].items()}
            self._made[looks, number_format] = self._workbook.add_format(
                properties | {"num_format": number_format or "General"}
            )
        return self._made[looks, number_format]


def stored(value: Value) -> tuple[float | str, str]:
    """The cell's content and its number format. A number that Excel cannot hold is kept as text."""
    match value:
        case str():
            return value, ""
        case int() if abs(value) < LARGEST_EXACT_NUMBER:
            return value, "#,##0"
        case Number() if -LARGEST_EXACT_NUMBER < value.value < LARGEST_EXACT_NUMBER:
            unit = "".join("\\" + letter for letter in value.unit)
            return float(value.value), _signed(f"{unit}#,##0{_decimals(value.digits)}", value.signed)
        case Percent():
            return float(value.value), _signed(f"0{_decimals(value.digits)}%", value.signed)
        case Fraction() if value.denominator == 1:
            return stored(value.numerator)
        case Ratio() | Fraction() if value.denominator:
            share = value.numerator / value.denominator
            if value.denominator <= LARGEST_SHOWN_DENOMINATOR:
                return share, f"?/{value.denominator}"
            return share, "0.00E+00" if 0 < abs(share) < 1e-4 else "0.000000"
        case Blank():
            return "", ""
        case _:
            return shown(value), ""


def _decimals(digits: int) -> str:
    return "." + "0" * digits if digits else ""


def _signed(pattern: str, signed: bool) -> str:
    return f"+{pattern};-{pattern};{pattern}" if signed else pattern
