"""Text that was typed or printed line by line, with no separator that cuts it into cells."""

import re
from collections import Counter
from collections.abc import Callable, Sized
from itertools import pairwise

from rollbook.ingest.spreadsheet.cells import Kind
from rollbook.ingest.spreadsheet.cells.text import classify, numbers_in
from rollbook.ingest.spreadsheet.cells.words import DIE, INDEX, OTHER, RESULT, ROLL, STUDENT
from rollbook.ingest.spreadsheet.formats.spaced import cut_at_colons, cut_at_spaces

_SAMPLE = 64_000
_SAMPLE_LINES = 200
_LONGEST_TEXT = 20_000_000
_LONGEST_SENTENCE = 300
_FEWEST_LINES = 4
_MOST_OUTCOMES = 20
_LIST = r"[0-9]+(?:[,; ]++[0-9]+)++[,;.]?"
_CODE = re.compile(r"^(?:[\w.]+ ?(?:=|<-) ?)?(?:c\(|\[)([0-9(\[][-0-9,()\[\]\s]{20,})[)\]] *$", re.MULTILINE)
_LONG_LIST = re.compile(
    r"(?:^([^\W\d][^\n=:<\[(]{0,60}?) ?(?:=|<-|:) ?)?"
    r"(?:c\(|array\(\[|\[|\()\s*((?:-?[0-9]\w*+[,\s]++){6,}+(?:-?[0-9]\w*+)?)\s*[)\]]",
    re.MULTILINE,
)
_ROW_IN_BRACKETS = re.compile(r"^ *[(\[]+ *([0-9]{1,9}(?:[, ]+[0-9]{1,9}){1,5}) *[)\]]+,? *$", re.MULTILINE)
_CONSOLE_START = re.compile(r"^ *\[1\] ", re.MULTILINE)
_CONSOLE_WRAP = re.compile(r"\n *\[[0-9]+\] ")
_BRACKETED = re.compile(r"(?:^|(?<=,)) ?([(\[][0-9]+(?:, ?[0-9]+){1,5}[)\]])(?= ?(?:,|$))", re.MULTILINE)
_RUN_OF_FACES = re.compile(r"^(?:([^\W\d][^:=,\n]{0,60}?)(?: ?[:=,] ?| ))?([1-6]{5,}(?: +[1-6]+)*) *$", re.MULTILINE)
_LABELLED = re.compile(rf"([^\W\d][^,;:]{{0,60}}(?=:)|[0-9]+(?=[.):] ))[.):] *({_LIST})")
_TYPED_PAIR = re.compile(r"[1-6], [1-6]")
_PAIR_AND_REMARK = re.compile(r"^([1-6], ?[1-6])(?: +(?![-+x×*] ?[0-9])([^\d\s,][^\n,]*))? *$", re.MULTILINE)
_DASHED = re.compile(r"^([0-9]+) ?[-–] ?([0-9]+) *$", re.MULTILINE)
_CHAT = re.compile(
    r"(.*?)\b([0-9]*d[0-9]+(?:k[hl][0-9]+)?(?:[-+][0-9]+)?)\b(?:.*= *|[ :]*[(\[]|[ :]+(?=[0-9]+$))([-0-9, +]+)[)\]]?"
)
_CHAT_FACES = re.compile(r"(.*?)\b(([0-9]*)d[0-9]+(?:k[hl][0-9]+)?)(?: ?[-+] ?[0-9]+)? ?[(\[]([0-9, +]+)[)\]]")
_PROSE = re.compile(
    r"^([^\n,]*\b(?:got|were|are|rolled|threw|gave|showed)) ((?:[0-9]+, ?){4,}[0-9]+)(?:,? and ([0-9]+))?\.? *$",
    re.MULTILINE,
)
_MAPPING = re.compile(r"(?m)^(?:[\w =]*\(?\{)?((?:'?[0-9]+'?: ?[0-9]+, ?){3,}'?[0-9]+'?: ?[0-9]+)\}?\)? *$")
_NUMBER = re.compile(r"(?<![\w./+#-])(?<![0-9]:)[0-9]+(?:\.[0-9]+)?%?(?![\w/%]|[.:-][0-9])")
_TABLE_ROW = re.compile(r'[\t;"]|\| ?[0-9]|,\S|,$|^\S+(?: +-?[0-9][0-9.]*%?)+$')
_CLAUSE = re.compile(r"[^\W\d]|[0-9]+[)\]]")  # after a comma; a cell such as "3 red" is not one
_HEADING = DIE | INDEX | OTHER | RESULT | STUDENT
_DATED = re.compile(r"[0-9]+[-/.][0-9]+[-/.][0-9]+[ T]")
_PUNCTUATION = " :=,.()[]->–"


def with_separators(text: str) -> tuple[str, str | None]:
    """The text with its cells marked, and the mark. None leaves the separator still to be found."""
    if "\t" in text[:_SAMPLE]:
        return text, None
    cuts: list[Callable[[str, list[str]], str | None]] = [cut_at_colons, cut_at_spaces]
    if len(text) <= _LONGEST_TEXT and '"' not in text[:_SAMPLE]:
        text = _without_wording(text)
        if lists := _cut_long_lists(text):
            return lists, "\t"
        lines = _sample(text)
        rows = [found[1] for line in lines if (found := _ROW_IN_BRACKETS.fullmatch(line))]
        if _most(rows, lines):
            are_faces = max(numbers_in(" ".join(rows))) <= 6 or max(map(len, map(numbers_in, rows))) == 2
            return _ROW_IN_BRACKETS.sub(lambda row: re.sub("[, ]+", "," if are_faces else "\t", row[1]), text), "\t"
        if _CODE.search(text, 0, _SAMPLE):
            text = _CODE.sub(lambda found: " ".join(found[1].split()), text)
            lines = _sample(text)
        if len(_BRACKETED.findall("\n".join(lines))) >= max(_FEWEST_LINES, len(lines) / 2):
            return _BRACKETED.sub(r'"\1"', text), ","
        cuts[:0] = [_keep_pairs_whole, _cut_runs_of_faces, _cut_at_dashes, _cut_after_labels, _cut_chat, _cut_sentences]
    lines = _sample(text)
    return next(((cells, "\t") for cut in cuts if lines and (cells := cut(text, lines))), (text, None))


def _without_wording(text: str) -> str:
    """R's console, `I got 3, 5, 2 and 4.` and `{1: 10, 2: 9}`, each put as a plain list or tally."""
    if _CONSOLE_START.search(text, 0, _SAMPLE):
        text = _CONSOLE_WRAP.sub(" ", _CONSOLE_START.sub("", re.sub(r"(?m)^> .*", "", text)))
    if len(text) > _SAMPLE:
        return text
    text = _PROSE.sub(lambda found: ", ".join(filter(None, ["Rolls", found[2], found[3]])), text)
    return _MAPPING.sub(
        lambda found: "Value,Count\n" + re.sub(", ?", "\n", found[1]).replace("'", "").replace(":", ","), text
    )


def _sample(text: str) -> list[str]:
    return [line.strip() for line in text[:_SAMPLE].split("\n")[:_SAMPLE_LINES] if re.search("[0-9]", line)]


def _cut_long_lists(text: str) -> str | None:
    """Lists in brackets, as programs print them. Each gets a row, with any label before it."""
    if sum(len(found[0]) for found in _LONG_LIST.finditer(text, 0, _SAMPLE)) * 2 < len(text[:_SAMPLE].strip()):
        return None

    def row(found: re.Match[str]) -> str:
        return "\n" + "\t".join([*filter(None, [found[1]]), *re.split(r"[,\s]+", found[2].strip(", \n"))]) + "\n"

    rows = _LONG_LIST.sub(row, text).split("\n")
    return "\n".join(line for line in rows if line.strip("[](), "))


def _most(found: Sized, lines: list[str]) -> bool:
    return len(found) >= max(_FEWEST_LINES, 0.7 * len(lines))


def _keep_pairs_whole(text: str, lines: list[str]) -> str | None:
    """`3, 4` on each line, with remarks or under one short heading, is one column."""
    remarked = [found for line in lines if (found := _PAIR_AND_REMARK.fullmatch(line))]
    if _most(remarked, lines) and any(found[2] for found in remarked):
        return _PAIR_AND_REMARK.sub(r"\1\t\2", text)
    pairs = [line for line in lines if _TYPED_PAIR.fullmatch(line)]
    if not _most(pairs, lines):
        return None
    above = _line_above(text, pairs[0])
    is_heading = above and not re.search(r"[,|0-9]", above) and (";" in above or len(above.split()) <= 2)
    return text.replace(";", "\t") if is_heading else None


def _cut_runs_of_faces(text: str, lines: list[str]) -> str | None:
    """`3162554`, as dice are written down for a password or a wallet."""
    runs = [line for line in lines if _RUN_OF_FACES.fullmatch(line)]
    if len(runs) * 2 < len(lines) or sum(len(numbers_in(" ".join(line))) for line in runs) < 16:
        return None
    labelled = _RUN_OF_FACES.sub(lambda run: "\t".join([*filter(None, [run[1]]), *run[2].replace(" ", "")]), text)
    return re.sub(r"(?m)^[1-6]{2,4}$", lambda short: "\t".join(short[0]), labelled)  # the last line may be short


def _cut_at_dashes(text: str, lines: list[str]) -> str | None:
    """`2 - 5`, `3 - 8`, `4 - 9` count up, so they are not pairs of faces."""
    firsts = [int(found[1]) for line in lines if len(line) < 20 and (found := _DASHED.fullmatch(line))]
    steps = [after - before for before, after in pairwise(firsts)]
    counts_up = len(firsts) >= max(5, 0.7 * len(lines)) and min(steps) > 0
    return _DASHED.sub(r"\1\t\2", text) if counts_up else None


def _cut_after_labels(text: str, lines: list[str]) -> str | None:
    """`Roll 1: 3, 4`, or `Ann: 7, 9, 6`, which may run on below. Commas alone would leave a roll in the label."""
    lists = [numbers_in(found[2]) for line in lines if (found := _LABELLED.fullmatch(line))]
    throws = _most(lists, lines) and max(map(len, lists)) <= 3
    if not throws and sum(len(own) for own in lists if len(own) >= 5) * 10 < len(numbers_in(" ".join(lines))) + 40:
        return None
    faces = all(1 <= value <= 6 for own in lists for value in own)
    in_one_cell = throws and (faces or len(lists) > _MOST_OUTCOMES or ROLL(lines[len(lines) // 2]))  # else a tally?
    rows: list[list[str]] = []
    running: list[str] = []
    for line in map(str.strip, text.split("\n")):
        if found := _LABELLED.fullmatch(line):
            running = [found[1], *([found[2]] if in_one_cell else re.findall("[0-9]+", found[2]))]
            rows.append(running)
        elif running and not throws and re.fullmatch("[0-9][0-9,;. ]*", line):
            running += re.findall("[0-9]+", line)
            rows.append([])
        elif "," in line and len(numbers_in(line)) > 3 and not throws:  # a list with a slip in it
            rows.append(running := re.split(" *[:,] *", line))
        else:
            rows.append([line])
            running = []
    return "\n".join(map("\t".join, rows))


def _cut_chat(text: str, lines: list[str]) -> str | None:
    """A dice bot's `Ann: rolling 1d20 (14) = 14`. The dice get a cell, since they may differ from line to line."""
    if not _most([line for line in lines if len(line) < _LONGEST_SENTENCE and _CHAT.fullmatch(line)], lines):
        return None
    return "\n".join("\t".join(_chat_cells(line[:_LONGEST_SENTENCE].strip()) or [line]) for line in text.split("\n"))


def _chat_cells(line: str) -> tuple[str, ...]:
    """The faces if they are shown, since the total may have a modifier in it."""
    shown = _CHAT_FACES.match(line.replace("*", ""))
    if shown and len(numbers_in(shown[4])) == int(shown[3] or 1):
        return shown[1], shown[2], shown[4]
    chat = _CHAT.fullmatch(re.sub(r"(d[0-9]+) ?([-+]) ?(?=[0-9])", r"\1\2", line))
    return chat.groups() if chat else ()


def _cut_sentences(text: str, lines: list[str]) -> str | None:
    """Lines that are worded alike, as `You rolled a 3 and a 4` are: each number that varies gets a cell."""
    sentences = [line for line in lines if _is_sentence(line)]
    if not _most(sentences, lines):
        return None
    if _has_headings(text, sentences[0]):
        return None if ", " in sentences[0] else _cut_words(text, len(sentences[0].split()))
    leads = {lead for lead, times in Counter(map(_lead, sentences)).items() if times > 1}
    numbers = [_NUMBER.findall(line) for line in sentences if _lead(line) in leads]
    usual = Counter(map(len, numbers)).most_common(1)[0][0] if numbers else 0
    alike = [found for found in numbers if len(found) == usual]
    if not _most(alike, lines):
        return None
    fixed = {place for place, values in enumerate(zip(*alike, strict=True)) if len(set(values)) == 1}  # "Die 1"
    rows = [
        _pieces(line, usual, fixed) if _NUMBER.search(line) and _lead(line) in leads else [line]
        for line in map(str.strip, text.split("\n"))
    ]
    used = {place for row in rows if len(row) > 1 for place, piece in enumerate(row) if piece}
    return "\n".join("\t".join(piece for at, piece in enumerate(row) if at in used or len(row) == 1) for row in rows)


def _cut_words(text: str, width: int) -> str:
    lines = ((line, line.split()) for line in text.split("\n"))
    return "\n".join("\t".join(cells) if len(cells) >= width - 1 else line for line, cells in lines)


def _is_sentence(line: str) -> bool:
    if len(line) > _LONGEST_SENTENCE or _TABLE_ROW.search(line):
        return False
    if classify(line)[0] == Kind.DATE and not _DATED.match(line):  # "4 Mar"
        return False
    pieces = line.split(", ")
    return any(
        classify(piece)[0] < Kind.NUMBER and _NUMBER.search(piece) and (len(pieces) == 1 or _CLAUSE.match(piece))
        for piece in pieces[1:] or pieces
    )


def _has_headings(text: str, first: str) -> bool:
    above = _line_above(text, first)
    if ", " in first:
        return ", " in above
    return len(above.split()) == len(first.split()) > 2 and all(map(_HEADING, above.split()))


def _line_above(text: str, line: str) -> str:
    return text[: text.index(line)].strip().rpartition("\n")[2]


def _lead(line: str) -> str:
    """The word before the first number, which tells the rolls from a title."""
    words = re.findall(r"[^\W\d]+", _NUMBER.split(line, maxsplit=1)[0])
    return words[-1] if words else ""


def _pieces(line: str, usual: int, fixed: set[int]) -> list[str]:
    """Words and numbers in turn. With a number too many or too few, none can be placed, so each is a bad cell."""
    if len(_NUMBER.findall(line)) != usual:
        return ["", "_".join(line.split())] * (usual - len(fixed))
    pieces, start = [], 0
    for place, number in enumerate(_NUMBER.finditer(line)):
        if place not in fixed:
            pieces += [line[start : number.start()].strip(_PUNCTUATION), number[0]]
            start = number.end()
    return [*pieces, line[start:].strip(_PUNCTUATION)]
