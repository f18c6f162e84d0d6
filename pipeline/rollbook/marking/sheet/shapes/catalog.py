"""Which sections a worksheet has.

A worksheet is built again to be marked, so an edition that has been released keeps its questions and their names.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from string import ascii_lowercase

from rollbook.dice.trial import Shape
from rollbook.marking.sheet.experiment import Experiment
from rollbook.marking.sheet.paper import Paper
from rollbook.marking.sheet.section import Section, add_part
from rollbook.marking.sheet.shapes import bet, contests, decay, means, race, throw, wait

_BY_SHAPE: dict[Shape, Callable[[Paper, Experiment], Section]] = {
    "throw": throw.section,
    "wait": wait.section,
    "bet": bet.section,
    "race": race.section,
    "decay": decay.section,
}


def sections(paper: Paper, parts: Sequence[Experiment]) -> list[Section]:
    first = parts[0]
    if not (first.lab and first.lab.parts):
        return [_BY_SHAPE[first.dice.shape](paper, first)]
    if means.are_sample_sizes(first.lab.all_dice):
        return [means.section(paper, parts)]
    by_prefix = {f"part{first.lab.all_dice.index(part.dice) + 1}_": part for part in parts}
    own = []
    for letter, (prefix, part) in zip(ascii_lowercase, by_prefix.items(), strict=False):
        own.append(replace(_BY_SHAPE[part.dice.shape](its_paper := Paper(), part), prefix=prefix, letter=letter))
        add_part(paper, its_paper, prefix, part.dice.title, letter)
    return [Section("marking/opening.txt", first, {}), *own, contests.section(paper, by_prefix)]
