"""Messages are written for the command line. A browser has controls where a terminal has flags."""

import re
from collections.abc import Callable

UNEXPECTED = "Something went wrong in Rollbook. The window that runs the server shows what."
NO_STORAGE = "The server cannot reach its database just now. Try again in a moment."

_WHERE = "under “Read it another way”"
_PHRASES: dict[str, str | Callable[[re.Match[str]], str]] = {
    "`rollbook restore \\d+` brings it back": "Restore it first",
    r"[Aa]dd --game \"\" to drop the game": "Choose “No game” to use other dice",
    r"(?:(?<=\. )|^)[^.`]*`rollbook [^`]*`[^.]*\.": "",  # a sentence that sends the reader to a command
    r"(?<=[Pp]ass )--skip-bad(?: to leave [^.]*out)?": "“Leave out bad rows”",
    r"Pass the --db that made it, and check": "Check",
    r"with --range(?:, --layout and --dice)?": "with “Select the rolls”",
    r"(?:name|pass) its encoding, as in --encoding (\w+)": rf"give its “Encoding”, such as \1, {_WHERE}",
    r"\b([Pp])ass --sheet with one of": rf"\1ut one of these in “Sheet”, {_WHERE}",
    r"\b([Pp])ass --(sheet|dice|layout|order) (?!with\b|to\b|or\b|and\b)([\w+]+)": lambda found: (
        f"{found[1]}ut {found[3]} in “{found[2].capitalize()}”, {_WHERE},"
    ),
    r"(?<=as in )--[a-z-]+ ": "",
    r"\b[Pp]ass(?= --| “)": lambda found: "Choose" if found[0][0] == "P" else "choose",
    r"--skip-bad": "“Leave out bad rows”",
    # What stands in quotation marks is the user's own text.
    r'"[^"\n]*"|(?<![\w-])--([a-z][a-z-]+)': lambda found: (
        f"“{found[1].replace('-', ' ').capitalize()}”" if found[1] else found[0]
    ),
    r"”,([.,])": r"”\1",
}


def for_browser(message: object) -> str:
    text = str(message)
    for pattern, replacement in _PHRASES.items():
        text = re.sub(pattern, replacement, text)
    return text.strip()
