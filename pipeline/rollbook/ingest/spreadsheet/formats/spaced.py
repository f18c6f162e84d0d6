"""Tables whose cells are set apart by spaces, or by a colon or an equals sign."""

import re
from collections import Counter

_SPACED_NUMBERS = re.compile(r" *[^\s,;|]+(?: [^\W\d][^\s,;|]*)?( +-?[0-9][0-9.]*%?)+ *")
_HEADING = re.compile(r"\S+(?: [0-9]\b)?")  # "Die 1"


def cut_at_spaces(text: str, lines: list[str]) -> str | None:
    """A line of words is cut only if it has as many as the numbers below it."""
    spaced = [line for line in lines if _SPACED_NUMBERS.fullmatch(line)]
    if _numbers(spaced) * 2 <= _numbers(lines):
        return None
    usual = Counter(len(line.split()) for line in spaced)
    width = max(usual, key=lambda cells: cells * usual[cells])
    return "\n".join("\t".join(_cells(line, width)) for line in text.split("\n"))


def cut_at_colons(text: str, lines: list[str]) -> str | None:
    """`Roll 1: 7`, or `3 + 4 = 7`."""
    for mark in ":=":
        ending = [
            line for line in lines if re.fullmatch(f"[^,;|]*{mark} *[0-9]+", line) and not re.search(r"\d:\d\d$", line)
        ]
        if len(ending) > max(2, len(lines) / 2):
            return re.sub(f"(?m){mark}(?=[^{mark}\n]*$)", "\t", text)
    return None


def _numbers(lines: list[str]) -> int:
    """So that titles weigh little."""
    return sum(len(re.findall("[0-9]+", line)) for line in lines)


def _cells(line: str, width: int) -> list[str]:
    cells = line.replace('"', "").split()
    if len(cells) == width or not re.search(r"[^\W\d]", line):
        return cells
    if len(cells) == width - 1 and line.count('"') == 2 * len(cells):
        return ["", *cells]  # R's write.table gives the row names no heading
    if len(headings := _HEADING.findall(line)) == width:
        return headings
    numbers = sum(cell.isdigit() for cell in cells)
    if len(cells) == width + 1 and numbers >= width - 1 > 0:
        return [" ".join(cells[:2]), *cells[2:]]  # a name of two words
    return cells if numbers > max(2, len(cells) / 2) else [line.strip()]
