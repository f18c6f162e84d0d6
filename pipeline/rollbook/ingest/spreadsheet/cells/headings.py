"""What a heading suggests: counts, a name, another experiment, or no rolls at all."""

import re
from collections.abc import Callable, Sequence

from rollbook.ingest.spreadsheet.cells import words
from rollbook.ingest.spreadsheet.cells.words import Words, are_alike, tokens

_PIPS = Words("dots pips spots eyes augen")
_OCCASION = Words("game day period class year month hour")
_NAMES_TOO = Words("chance max min chi day n win")
_THING = words.TESTED | Words(
    "pair pairs plastic metal wood wooden new old test run x v col real simulated virtual physical sorted"
)
_PART_OF_A_TABLE = words.NAMES_A_RESULT | words.INDEX | words.THEORY | words.DERIVED | words.OVERVIEW | words.SHEET
_NOT_A_NAME = _PART_OF_A_TABLE | words.COLOUR | words.GROUP | _THING
_KNOWN = _NOT_A_NAME | words.NOT_ROLLS | words.SUMMARY | words.STUDENT | Words("my your our of the in per")
_NOT_A_STUDENT = words.DIE | words.GROUP | words.RESULT | words.ROLL | words.OTHER | Words("teacher")
_A_WAIT = re.compile(
    r"(?i)\b(rolls|throws|tries|turns|goes|attempts) (to|before|taken|till|required)\b|\b(six|6) came (up )?on\b"
    r"|^(how many |(number|no\.?|#) of )?(goes|tries|attempts)\??$"
)
SOMETHING_ELSE = "their heading suggests something else"


def names_one_throw(headings: Sequence[str]) -> bool:
    """Whether these headings are the dice of one throw, as `Die 1` and `Die 2` are but `Fair die` and `Old die` not."""
    return are_alike(headings) and all(words.DIE(heading) and not re.search(r"\bid\b", heading) for heading in headings)


def says_count(heading: str) -> bool:
    return (words.COUNT(heading) and not _PIPS(heading)) or counts_something(heading)


def counts_something(heading: str) -> bool:
    """`Number of sixes`, or `Count` alone. Unlike `says_count`, it takes no title such as `Roll 50 times`."""
    own = tokens(heading)
    number_of = own[:2] in (("number", "of"), ("no", "of"), ("#", "of"), ("total", "rolls"))
    return (number_of or (len(own) == 1 and words.COUNT(heading))) and not _PIPS(heading)


def suggests_no_rolls(heading: str) -> bool:
    """An occasion, as `Game 2` is, may well head rolls."""
    is_an_occasion = _OCCASION(heading) and len(tokens(heading)) <= 3 and any(map(str.isdigit, tokens(heading)))
    return (words.NOT_ROLLS(heading) and not is_an_occasion) or counts_something(heading)


def other_experiment(text: str) -> str | None:
    """What a heading says was counted, if that is not the sum of some dice."""
    if re.search(r"(?i)\b(dice|number|no\.?|#) left\b", text):
        return words.DECAY
    if _A_WAIT.search(text):
        return words.WAITS
    found = next((what for what, own in words.EXPERIMENTS.items() if own(text)), None)
    return None if found == "marks" and (words.ROLL | words.DIE)(text) else found


def could_be_a_name(heading: str) -> bool:
    """`Chance` or `Sam Day`, which among other names needs no question."""
    own = [word for word in tokens(heading) if word not in _KNOWN.members]
    return any(map(str.isalpha, own)) or (len(tokens(heading)) == 1 and _NAMES_TOO(heading))


def are_people(names: Sequence[str]) -> bool:
    """Whether these headings or sheet names are students, rather than dice, trials or brands."""
    return sum(map(_is_person, names)) >= max(1, 0.66 * len(names))


def _is_person(name: str) -> bool:
    if words.STUDENT(name) and not words.DIE(name):
        return len(tokens(name)) == 2 and len(tokens(name)[1]) <= 3
    if len(tokens(name)) == 1 and (_NAMES_TOO(name) or words.NOT_ROLLS(name)):
        return len(name) > 1 and _NAMES_TOO(name)
    return 1 < len(name) <= 60 and bool(tokens(name)) and not re.search(r"[\d_:?]", name) and not _NOT_A_NAME(name)


def says_student(heading: str) -> bool:
    return words.STUDENT(heading) and not _NOT_A_STUDENT(heading)


def odd_ones(headings: Sequence[str], suggest_rolls: Words, suggest_other: Callable[[str], bool]) -> list[str]:
    """For each of some like lines, why its heading casts doubt on it, or nothing."""
    among_people = len(headings) > 2 and are_people(headings)
    named = [suggest_rolls(heading) and not (suggest_other(heading) or words.TESTED(heading)) for heading in headings]
    doubts = []
    for heading, is_named in zip(headings, named, strict=True):
        if (among_people or (len(headings) > 2 and not any(named))) and could_be_a_name(heading):
            doubts.append("")
        elif suggest_other(heading) or (among_people and words.TOTAL(heading)):
            doubts.append(SOMETHING_ELSE)
        elif any(named) and not is_named and not among_people and not words.TESTED(heading):
            doubts.append(f'only "{headings[named.index(True)][:40]}" is headed as such')
        else:
            doubts.append("")
    return doubts
