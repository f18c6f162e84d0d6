"""Tell a tally from a numbered list of rolls. Both can begin 1, 2, 3 with numbers beside them."""

from enum import IntEnum

import numpy as np

from rollbook.ingest.spreadsheet.cells.grid import Floats
from rollbook.ingest.spreadsheet.cells.text import Kind
from rollbook.ingest.spreadsheet.common_dice import USUAL_SIDES, parse_dice, share_possible
from rollbook.ingest.spreadsheet.draft import Hints
from rollbook.ingest.spreadsheet.layouts.tally_line import Counts
from rollbook.ingest.spreadsheet.series import share
from rollbook.ingest.spreadsheet.words import (
    DIE,
    GROUP,
    INDEX,
    OBSERVED,
    OTHER,
    RESULT,
    STUDENT,
    THEORY,
    Words,
    says_count,
)

_ORDINAL = Words("trial trials attempt try turn round # index id versuch essai intento row target need aim goal")
_LEVEL = Words("level")  # what statistics programs call an outcome
_LARGEST_USUAL_ROLL = 20
_MOST_OUTCOMES_UNSAID = 40  # a longer run of numbers is a numbering, unless a heading says otherwise


class Evidence(IntEnum):
    POSSIBLE = 0  # a list, unless the user insists
    OPEN = 1  # either: ask
    LIKELY = 2
    CERTAIN = 3
    NEVER_ENOUGH = 4


def weigh(outcomes: Floats, heading: str, wording: str, lines: list[Counts], hints: Hints) -> Evidence:
    """`wording` is what stands around each outcome's number, as `number of` does in `Number of 2s`."""
    numbers = [line for line in lines if len(line.series.whole) * 2 >= len(outcomes) and line.looks_like_counts]
    said = any(map(_says_tally, lines)) or says_count(wording)
    if wording in INDEX.members and outcomes.min() == 1 and not said and not any(map(_is_large, numbers)):
        return Evidence.POSSIBLE
    if (STUDENT | GROUP | OTHER)(heading) and not (RESULT | DIE)(heading) and not (said and _LEVEL(heading)):
        return Evidence.POSSIBLE
    if len(numbers) > 2 and all(line.values.sum() <= 1 for line in numbers[:20]):
        return Evidence.POSSIBLE  # a row for each roll, with a 1 under the face that came up
    if outcomes.min() in (0, 1):
        return _weigh_from_one(outcomes, heading, numbers, said, hints)
    if said:
        return Evidence.CERTAIN if len(outcomes) > 2 or not DIE(heading) else Evidence.POSSIBLE
    steps = np.diff(outcomes)
    in_order = (steps > 0).all() or (steps < 0).all()
    complete = np.ptp(outcomes) + 1 == len(set(outcomes))
    theory = any(THEORY(line.heading) for line in lines)
    possible = share_possible(outcomes, hints.dice) > 0.9 if hints.dice else outcomes.min() <= 5
    if not possible or _ORDINAL(heading) or len(outcomes) > _MOST_OUTCOMES_UNSAID or _has_faces(numbers):
        return Evidence.POSSIBLE
    if _may_be_chicago(outcomes, numbers):
        return Evidence.OPEN
    if not (in_order or theory or RESULT(heading)) and (len(numbers) > 2 or len(set(outcomes)) < len(outcomes)):
        return Evidence.POSSIBLE  # ten rolls may nearly all differ by luck
    if (in_order and len(outcomes) >= 7) or (complete and len(outcomes) >= 8) or (theory and len(outcomes) >= 4):
        return Evidence.CERTAIN if outcomes.max() <= 24 or not complete or hints.dice else Evidence.OPEN
    if in_order and len(outcomes) >= 4 and numbers:
        return Evidence.LIKELY if RESULT(heading) or _is_large(numbers[0]) else Evidence.OPEN
    return Evidence.POSSIBLE


def _may_be_chicago(outcomes: Floats, numbers: list[Counts]) -> bool:
    """Rounds 2 to 12, each beside a total of two dice. In a tally, 6 to 8 would stand well above the ends."""
    if outcomes.tolist() != [*range(2, 13)] or not numbers or any(len(line.values) != 11 for line in numbers):
        return False
    values = np.array([line.values for line in numbers])
    could_be_rolls = values.min() >= 2 and values.max() <= 12
    return bool(could_be_rolls and values[:, 4:7].mean() < 1.6 * values[:, [0, 1, 9, 10]].mean())


def _weigh_from_one(outcomes: Floats, heading: str, numbers: list[Counts], said: bool, hints: Hints) -> Evidence:
    size = len(outcomes)
    complete = np.ptp(outcomes) + 1 == size
    in_order = bool((np.diff(outcomes) > 0).all() or (np.diff(outcomes) < 0).all())
    die_sized = outcomes.min() == 1 and outcomes.max() in USUAL_SIDES[:-1]
    if hints.dice:
        die_sized = share_possible(outcomes, hints.dice) == 1 and size * 2 > len(hints.dice.distribution.totals)
    if size > 12 and _has_faces(numbers):
        return Evidence.POSSIBLE
    if said:
        ordinal = _ORDINAL(heading) and not says_count(heading)  # "# of 1s" is not
        if ordinal or (INDEX(heading) and complete and size > _LARGEST_USUAL_ROLL and not die_sized):
            return Evidence.OPEN if die_sized and not _has_faces(numbers) else Evidence.POSSIBLE
        only_observed = len(numbers) == 1 and OBSERVED(numbers[0].heading) and not says_count(numbers[0].heading)
        like_rolls = only_observed and size > 6 and numbers[0].values.min() > 0 and not _is_large(numbers[0])
        return Evidence.OPEN if like_rolls and INDEX(heading) else Evidence.CERTAIN
    if not numbers or size < 4 or size > _MOST_OUTCOMES_UNSAID or _ORDINAL(heading) or _has_faces(numbers):
        return Evidence.POSSIBLE
    if not in_order and not (complete and np.median(numbers[0].series.whole) > 12):
        return Evidence.OPEN if complete and size >= 6 and len(numbers) == 1 else Evidence.POSSIBLE
    named = parse_dice(heading)
    if (RESULT(heading) and not INDEX(heading)) or (named and named.count == 1 and len(named.faces[0]) == size):
        return Evidence.LIKELY
    return _weigh_values(numbers, size, INDEX(heading), die_sized, hints)


def _weigh_values(numbers: list[Counts], size: int, numbered: bool, die_sized: bool, hints: Hints) -> Evidence:
    """The outcomes could be a numbering, so ask whether what stands beside them could be rolls."""
    first = numbers[0].series.whole
    named_rolls = any((RESULT | DIE)(line.heading) for line in numbers)
    if _is_large(numbers[0]) and not (hints.dice and share_possible(first, hints.dice) > 0.9):
        spread_like_rolls = first.max() <= 100 and size > 6 and first.min() * 3 < first.max()
        if (named_rolls and size > 6 and spread_like_rolls) or (first.max() <= 100 and not die_sized and numbered):
            return Evidence.POSSIBLE
        return Evidence.OPEN if spread_like_rolls else Evidence.LIKELY
    if not die_sized:
        return Evidence.POSSIBLE
    same_sums = len(numbers) > 1 and len({line.series.whole.sum() for line in numbers}) == 1
    if same_sums and (len(numbers) > 2 or first.sum() % 10 == 0):
        different = len({line.values.tobytes() for line in numbers})
        return Evidence.LIKELY if size <= 6 or (first == 0).any() or different > 2 else Evidence.OPEN
    if np.count_nonzero(first == 0) > 1 or (hints.dice and share_possible(first, hints.dice) < 0.7):
        return Evidence.OPEN if named_rolls and size > 6 else Evidence.LIKELY
    if size <= 6:
        plain_rolls = first.min() > 0 and first.max() <= (12 if named_rolls else 6 if numbered else 0)
        past_d20 = sum(np.count_nonzero(line.series.whole > _LARGEST_USUAL_ROLL) for line in numbers) > 1
        if past_d20 or (first.min() > 6 and first.max() > 12 and not RESULT(numbers[0].heading)):
            return Evidence.LIKELY
        return Evidence.POSSIBLE if plain_rolls else Evidence.OPEN
    return Evidence.POSSIBLE if numbered or named_rolls or len(numbers) > 2 else Evidence.OPEN


def _says_tally(line: Counts) -> bool:
    cells = line.series.cells
    if share(cells.is_a(Kind.MARKS)) > 0.3 and not line.looks_like_words:
        return True
    if line.is_fractions:
        return True
    running = len(line.series.whole) > 3 and (np.diff(line.series.whole) == 1).all()
    observed = OBSERVED(line.heading) and not (RESULT | INDEX | DIE)(line.heading) and line.heading.lower() != "rolled"
    return (says_count(line.heading) or observed) and not running and not line.looks_like_words


def _is_large(line: Counts) -> bool:
    return bool(np.median(line.series.whole) > _LARGEST_USUAL_ROLL)


def _has_faces(numbers: list[Counts]) -> bool:
    """Two small columns and their sum, or two columns headed as dice."""
    if sum(DIE(line.heading) and share(line.series.whole <= 6) > 0.9 for line in numbers) >= 2:
        return True
    if len(numbers) < 3:
        return False
    first, second, third = (line.series.values for line in numbers[:3])
    return share((first + second == third) & (np.minimum(first, second) >= 1) & (np.maximum(first, second) <= 6)) > 0.8
