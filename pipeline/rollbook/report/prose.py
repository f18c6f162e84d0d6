"""Prose templates: Jinja2 text with a little markup, turned into a document's blocks.

A line that starts with a mark opens a block, and the lines below it carry that block on, up to an empty line:

    # Heading       ## Subheading       - list item       = line of working
    > key result    ~ small note        ? question with space to write
    #. numbered step                    **Opening words** of a paragraph

`{{ show("luck") }}` on a line of its own places a figure, and `{{ figure("luck") }}` gives its label.
`rollbook:` before a template's name passes over a teacher's version of it.
Only the template's own text is markup. Whatever `{{ }}` puts in stays text.
"""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from inspect import getmembers
from itertools import count, groupby
from pathlib import Path

import jinja2

from rollbook.document import Block, Chart, Heading, Items, Paragraph, Prompt, Ratio, Table, Working
from rollbook.errors import DataError, Problem
from rollbook.render.templating import environment, mistakes_in
from rollbook.render.values import shown
from rollbook.report import arithmetic, dice_words, wording
from rollbook.report.options import Level

# A figure is a block, or a chart with the table that it is drawn from in a spreadsheet.
Figure = Block | tuple[Chart, Table]
Figures = Mapping[str, Callable[..., Figure]]

FIGURES_1_TO_3 = ("sample_space", "observed", "side_by_side")
WRITING_LINES = 8
# Rollbook no longer uses these, but a teacher's copy of an earlier template may still include them.
RETIRED = {"games/any/no_replay.txt": "A replay needs the order of the rolls.\n"}

_TEXT = "\x01"  # goes before whatever a template puts in, so that it never starts a line
_FIGURE = "\x02"
_CONTROLS = re.compile(r"[\x00-\x1f\x7f]+")
_MARK = re.compile(rf"(##|#\.|[#\-=>~?]) |({_FIGURE})|(?=\*\*)")
_LEAD = re.compile(r"\*\*(.+?)\*\* ?")


@dataclass(frozen=True)
class _Placed:
    index: int


class Prose:
    """The prose of one document. The figures in `first` take the first numbers, and the rest go by first mention."""

    def __init__(
        self, folder: Path | None, level: Level, figures: Figures, *, first: Sequence[str] = (), **facts: object
    ) -> None:
        self._folder = folder
        self._figures = figures
        self._first = {name: number for number, name in enumerate(first, 1)}
        self._numbers = count(len(first) + 1)
        self._built: dict[tuple[Hashable, ...], tuple[Block, ...]] = {}
        self._placed: list[tuple[Hashable, ...]] = []
        self._facts = {
            "basic": level == "basic",
            "advanced": level == "advanced",
            "aside": lambda *statistics: "" if level == "basic" else f" ({', '.join(statistics)})",
            "figure": self._label,
            "show": self._place,
            **facts,
        }

    def blocks(self, template: str, **facts: object) -> list[Block]:
        templates = _prose_environment(self._folder)
        with mistakes_in(template, self._folder):
            text = templates.get_template(template).render(self._facts | facts)
        blocks: list[Block] = []
        for mark, run in groupby(_marked(text), key=lambda marked: marked[0]):
            texts = [text for _, text in run]
            if mark == _FIGURE:
                blocks += [block for index in texts for block in self._built[self._placed[int(index)]]]
            elif mark in ("-", "#.", "="):
                lines = [_plain(text) for text in texts]
                blocks.append(Working(lines) if mark == "=" else Items(lines, numbered=mark == "#."))
            else:
                blocks += [_block(mark, text) for text in texts if _plain(text)]
        return blocks

    def has_shown(self, name: str) -> bool:
        return (name,) in self._placed

    def has_mentioned(self, name: str, *details: Hashable) -> bool:
        return (name, *details) in self._built

    def only_mentioned(self) -> list[Block]:
        """Figures that a teacher's template refers to, and no section shows."""
        return [block for key, blocks in self._built.items() if key not in self._placed for block in blocks]

    def _label(self, name: str, *details: Hashable) -> str:
        if name not in self._figures:
            raise jinja2.TemplateError(f'There is no figure "{name}" here. There are: {", ".join(self._figures)}')
        if (name, *details) not in self._built:
            figure = self._figures[name](*details)
            first, *workings = figure if isinstance(figure, tuple) else (figure,)
            if isinstance(first, Table | Chart) and first.caption and not first.label:
                first = replace(first, label=f"Figure {self._first.get(name) or next(self._numbers)}")
            self._built[name, *details] = (first, *workings)
        return getattr(self._built[name, *details][0], "label", "")

    def _place(self, name: str, *details: Hashable) -> _Placed | str:
        self._label(name, *details)
        if (name, *details) in self._placed:
            return ""  # a teacher's section and one of Rollbook's may both ask for it
        self._placed.append((name, *details))
        return _Placed(len(self._placed) - 1)


@lru_cache(maxsize=8)
def _prose_environment(folder: Path | None) -> jinja2.Environment:
    usual, own = environment(folder), environment().loader
    assert usual.loader and own
    loader = jinja2.ChoiceLoader(
        [jinja2.PrefixLoader({"rollbook": own}, ":"), usual.loader, jinja2.DictLoader(RETIRED)]
    )
    prose = usual.overlay(loader=loader, finalize=_as_text, keep_trailing_newline=True)
    if folder:
        _refuse_misplaced(folder)
    helpers = {
        name: helper
        for module in (wording, arithmetic, dice_words)
        for name, helper in getmembers(module, callable)
        if not name.startswith("_") and helper.__module__.startswith("rollbook.")
    }
    prose.globals = {**prose.globals, **helpers, "Fraction": Fraction}
    return prose


def _refuse_misplaced(folder: Path) -> None:
    """A template outside its subfolder would be passed over without a word."""
    names = environment().list_templates(extensions=["txt"])
    problems = []
    for path in sorted(folder.glob("*.txt")):
        if homes := [name for name in names if name.endswith("/" + path.name.lower())]:
            homes.sort(key=lambda name: not name.startswith("lab/"))  # the likeliest first
            what = "Rollbook does not look for this template here."
            problems.append(Problem(what, f"Move it to {wording.listed(homes, 'or')} in that folder.", str(path)))
    if problems:
        raise DataError(problems)


def _as_text(value: object) -> str:
    if isinstance(value, str) and value.isprintable():
        return _marked_as_text(value)
    if isinstance(value, _Placed):
        return f"\n\n{_FIGURE}{value.index}\n\n"
    if isinstance(value, float):
        value = wording.decimal(value, 2)
    elif isinstance(value, int | Fraction | Ratio):
        value = shown(value)
    return _marked_as_text(_CONTROLS.sub(lambda found: " " if found[0].strip(_TEXT) else "", str(value)))


def _marked_as_text(text: str) -> str:
    return _TEXT + text.replace("*", "*" + _TEXT)  # so that its own stars end no bold words


def _marked(text: str) -> Iterator[tuple[str, str]]:
    """Each block's mark, and its lines joined."""
    mark, lines = "", list[str]()
    for line in map(str.strip, [*text.split("\n"), ""]):
        found = _MARK.match(line)
        if lines and (found or not line or mark in ("#", "##")):
            yield mark, " ".join(lines)
            mark, lines = "", []
        if found:
            mark, line = found[1] or found[2] or "", line[found.end() :]
        if line:
            lines.append(line)


def _plain(text: str) -> str:
    return " ".join(text.replace(_TEXT, "").split())


def _block(mark: str, text: str) -> Block:
    if mark in ("#", "##"):
        return Heading(_plain(text), 1 if mark == "#" else 2)
    if mark == "?":
        return Prompt(_plain(text), WRITING_LINES)
    lead = _LEAD.match(text)
    return Paragraph(
        _plain(text[lead.end() :] if lead else text),
        _plain(lead[1]) if lead else "",
        "key" if mark == ">" else "note" if mark == "~" else "body",
    )
