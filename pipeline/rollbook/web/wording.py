"""Messages are written for the command line. A page has controls where a terminal has flags.

A flag that has a control is named as that control. Advice that needs any other flag, or a command, is left out, so a
new message can lose a hint here but never shows a flag.
"""

import re
from collections.abc import Callable

from rollbook.dice import Dice
from rollbook.dice.notation import EXAMPLES
from rollbook.errors import UsageError

UNEXPECTED = "Something went wrong in Rollbook. Try again. If it happens again, Rollbook's log says why."
NO_STORAGE = "Rollbook cannot reach its data just now. Try again in a moment."
NOT_HERE = "That cannot be done from this page."

_WHERE = "under “Read it another way”"
_CONTROLS = {
    "skip-bad": "Leave out bad rows",
    "range": "Select the rolls",
    "encoding": "Alphabet",
    "per-point": "Per point",
    "game": "Lab",
    **{
        flag: flag.capitalize() for flag in ("dice", "sheet", "layout", "order", "lab", "student", "players", "penalty")
    },
}
_PHRASES: dict[str, str | Callable[[re.Match[str]], str]] = {
    re.escape(EXAMPLES): "Two six-sided dice are 2d6, one with 20 sides is d20, and a d8 with a d6 is d8+d6.",
    r"`rollbook restore \d+` brings it back": "Restore it first",
    r"[Aa]dd --(?:game|lab) \"\" to drop (?:it|the \w+)": "Choose “Change the lab” to use other dice",
    r"the one that it printed, or set --public-url": "the one on the teacher's screen",
    r"Pass the --db that made it, and check": "Check",
    r", or (?:choose|name) another(?: \w+)? with --(?:db|out)": "",
    r"run: rollbook erase --finish": "choose “Finish erasing”, under “Your data”.",
    r"This file does not say its encoding, so it was read as Windows-1252": "This was read as Western European text",
    r"(?:name|pass) its encoding, as in --encoding \w+": f"choose its “Alphabet”, {_WHERE}",
    r"(?<=[Pp]ass )--skip-bad to leave [^.]*out": "--skip-bad",
    r"There is no encoding .*": "Choose an “Alphabet” from the list.",
    r" \(put that in quotes in a terminal\)": "",
    r"with --range(?:,? (?:and )?--\w+)*": "with --range",
    r"\b([Pp])ass --sheet with one of": rf"\1ut one of these in “Sheet”, {_WHERE}",
    r"\b([Pp])ass --(sheet|dice|layout|order) (?!with\b|to\b|or\b|and\b)([\w+:]+)": lambda found: (
        f"{found[1]}ut {found[3]} in “{_CONTROLS[found[2]]}”, {_WHERE},"
    ),
    r"(?:(?<=as in )|(?<=such as ))--[a-z-]+ |(?<=laid out as )--layout ": "",
    r"\b[Pp]ass(?= --)": lambda found: "Choose" if found[0][0] == "P" else "choose",
    r"”,([.,])": r"”\1",
}
# What stands in quotation marks is the user's own text, and so is a file's name.
_TOKEN = re.compile(r'"[^"\n]*"|(?P<command>`rollbook )|(?<![^\s(])--(?P<flag>[a-z][a-z-]*)(?![\w-]|\.\w)')
_SENTENCE = re.compile(r'(?:"[^"\n]*"|[^\n])+?(?:[.?](?: +|$)|$)', re.MULTILINE)
# Such as 2d6 and 4d6kh3 are how people write dice. The rest is Rollbook's own, and stays only as something to type.
_NOTATION = re.compile(
    r'"[^"\n]*"|(?:as in|such as|\b[Pp]ut) \S+|(?<![^\s(])(?P<notation>'
    r"(?:[a-z]+|\d*d):(?:[^\W\d][\w -]{0,24}=|[\w+=/-]|[,:.](?=[\w-]))+|(?:\d+coins|\d+d\d+(?:eq|ge|le)\d+)(?!\.?\w))"
)


def for_browser(message: object) -> str:
    text = str(message)
    for pattern, replacement in _PHRASES.items():
        text = re.sub(pattern, replacement, text)
    return dice_in_words(_SENTENCE.sub(_with_controls, text).strip()) or (text and NOT_HERE)


def dice_in_words(text: str) -> str:
    return _NOTATION.sub(lambda found: _in_words(found[0]) if found["notation"] else found[0], text)


def _in_words(notation: str) -> str:
    try:
        dice = Dice.parse(notation)
    except UsageError:
        return notation
    kind, _, rest = str(dice).partition(":")
    if kind == "spinner":  # with its sizes, which tell it from another of the same colours
        return f"a spinner ({rest.replace('=', ' ').replace(',', ', ')})"
    if kind == "duel":
        return dice.title
    if dice.title != str(dice):
        return f"{dice.materials} ({dice.title[0].lower()}{dice.title[1:]})"
    return dice.materials if dice.is_plain_sum or kind.endswith("coins") else f"{dice.materials} ({dice.word})"


def without_place(message: object, database: str) -> str:
    """A page does not say where the server's database is."""
    text = str(message).replace(f" at {database}", "")
    return re.sub(rf"{re.escape(database)}(?!\w)", lambda _: "Rollbook's database", text)


def _with_controls(sentence: re.Match[str]) -> str:
    if any(
        each["command"] or (each["flag"] and each["flag"] not in _CONTROLS) for each in _TOKEN.finditer(sentence[0])
    ):
        return ""
    return _TOKEN.sub(lambda each: f"“{_CONTROLS[each['flag']]}”" if each["flag"] else each[0], sentence[0])
