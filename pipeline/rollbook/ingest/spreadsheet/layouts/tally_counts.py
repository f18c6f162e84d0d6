"""Pick out the counts that were observed from the lines beside a tally's outcomes."""

from collections import Counter
from dataclasses import replace

import numpy as np

from rollbook.dice import Dice
from rollbook.ingest.spreadsheet.cells.grid import Floats
from rollbook.ingest.spreadsheet.draft import Draft, Hints
from rollbook.ingest.spreadsheet.layouts.tally_arithmetic import not_worked_out
from rollbook.ingest.spreadsheet.layouts.tally_line import Counts
from rollbook.ingest.spreadsheet.series import Series, is_whole
from rollbook.ingest.spreadsheet.words import (
    DERIVED,
    OBSERVED,
    STAKES,
    THEORY,
    TOTAL,
    Words,
    are_people,
    says_count,
    stem,
    tokens,
)

_FORESEEN = Words("expected theory theoretical predicted")
_SO_FAR = Words("after nach apres")
_EVERYONE = TOTAL | Words("class combined pooled everyone all klasse classe clase")


def observed_counts(
    outcomes: Floats, lines: list[Counts], hints: Hints
) -> tuple[list[Counts], tuple[str, ...], tuple[str, ...]]:
    """The lines that are sessions, what was left out, and warnings."""
    filled = [line for line in lines if line.series.cells.is_filled.any()]
    kept = [line for line in filled if line.looks_like_counts and line.values.any()]
    kept = [line for line in kept if not _says_theory(line) or _is_a_student(outcomes, line, hints.dice)]
    if not (hints.insist and hints.layout == "tally"):
        kept = [line for line in kept if not _is_theory(outcomes, line, hints.dice, lines=len(kept))]
    kept = not_worked_out(outcomes, kept, [line for line in filled if line not in kept])
    numbers = [line for line in kept if not line.is_marks]
    warnings: tuple[str, ...] = ()
    marks = next((line for line in kept if line.is_marks), None)
    if marks and len(kept) == 2 and len(numbers) == 1 and not _is_counted_up(marks, filled):
        if np.isnan(numbers[0].series.values[marks.values > 0]).any():
            numbers = [marks]  # the counts were never finished
        elif (marks.values != numbers[0].values).any():
            warnings = (f"The tally marks in {marks.place} do not match the counts beside them, which were used.",)
        kept = numbers
    said = [line for line in kept if OBSERVED(line.heading)] or [line for line in kept if says_count(line.heading)]
    if said and not any(line.of_student for line in kept) and (len(said) == 1 or len(said) * 2 >= len(kept)):
        kept = said
    if len(kept) > 1 and all(_SO_FAR(line.heading) for line in kept[:-1]) and _grow(kept):
        kept = kept[-1:]
    elif len(kept) == 2 and _EVERYONE(kept[1].heading) and _grow(kept):
        warnings += (f"The counts in {kept[1]} may include those in {kept[0]}. If so, pick one with --range.",)
    else:
        warnings += _unlike_the_rest(kept)
    warnings += tuple(
        f"The counts in {line} only rise. Check that they are not running totals."
        for line in kept
        if _only_rises(outcomes, line)
    )
    kept = kept or _from_shares(filled, hints.stated_rolls)
    return kept, tuple(str(line) for line in filled if line.position not in [one.position for one in kept]), warnings


def is_titled_theory(draft: Draft, dice: Dice | None) -> bool:
    """Under the title `Expected`, even a line headed `Count` is theory, if its numbers are."""
    titled = any(map(_FORESEEN, draft.titles)) and not any(map(OBSERVED, draft.titles))
    if not (titled and draft.totals and draft.counts):
        return False
    return _is_theory(draft.totals.values, Counts(draft.counts, "", 0), dice, lines=2)


def _is_counted_up(marks: Counts, lines: list[Counts]) -> bool:
    return any(not line.is_marks and (line.values == marks.values).all() for line in lines)


def _is_a_student(outcomes: Floats, line: Counts, dice: Dice | None) -> bool:
    """Among students, a word for theory may be a name, as Chance is, unless its line is theory too."""
    return line.of_student and not _is_theory(outcomes, replace(line, of_student=False), dice, lines=2)


def _unlike_the_rest(lines: list[Counts]) -> tuple[str, ...]:
    """A warning where neither headings nor totals show that the lines are sessions of one experiment."""
    if len(lines) < 2 or len({stem(line.heading) for line in lines}) == 1:
        return ()
    totals = [line.values.sum() for line in lines]
    usual = Counter(totals).most_common(1)[0][0]
    if totals.count(usual) * 2 > len(lines):
        odd = [line for line, total in zip(lines, totals, strict=True) if abs(total - usual) > 0.2 * usual]
    else:
        odd = lines[1:] if len(lines) <= 3 and not lines[0].of_student else []
    if not odd:
        return ()
    like = lines[totals.index(usual)]
    return (
        f"The counts in {odd[0]} add up to {odd[0].values.sum():,.0f}, and those in {like} to {usual:,.0f}. "
        "Each was read as a session. If one is not a count of rolls, delete it.",
    )


def _only_rises(outcomes: Floats, line: Counts) -> bool:
    """A tally that was sorted by its counts rises too, but then its outcomes do not."""
    in_order = np.isfinite(outcomes).all() and (np.diff(outcomes) > 0).all()
    return bool(in_order and len(np.unique(line.values)) > 7 and (np.diff(line.values) >= 0).all())


def _grow(lines: list[Counts]) -> bool:
    """Whether each line could hold all the rolls of the one before it."""
    return bool((np.diff([line.values for line in lines], axis=0) >= 0).all())


def _says_theory(line: Counts) -> bool:
    if line.is_fractions:  # students call 8/100 a probability; its numbers show whether it is theory
        return THEORY(" ".join(word for word in tokens(line.heading) if word not in ("probability", "chance")))
    if line.series.cells[0].text.endswith("%)"):  # "12 (24%)" under "Count (%)"
        return THEORY(line.heading)
    words = tokens(line.heading)
    return (THEORY | DERIVED | STAKES)(line.heading) or {"o", "e"} <= set(words) or words == ("e",)


def _is_theory(outcomes: Floats, line: Counts, dice: Dice | None, *, lines: int) -> bool:
    """Counts exactly as theory has them. Under a heading that claims them as rolls, they are left for screening."""
    known = is_whole(outcomes)
    if OBSERVED(line.heading) or line.of_student or line.is_marks or known.sum() < 4:
        return False
    low, high = int(outcomes[known].min()), int(outcomes[known].max())
    if dice is None and 2 <= low <= 10 and high % low == 0 and high <= 20 * low and high > low:
        dice = Dice.parse(f"{low}d{high // low}")
    ways = np.array([dice.distribution.ways.get(int(total), 0) if dice else 1 for total in outcomes[known]], float)
    counts = line.values[known]
    if not ways.any() or np.abs(counts - ways / ways.sum() * counts.sum()).max() > 0.6:
        return False
    if (counts == ways).all() or line.is_fractions:
        return True
    # Any word that the reader does not know may be a name, but the second of two lines is far more often "Expected".
    claimed = says_count(line.heading) or (lines != 2 and are_people([line.heading]))
    return counts.sum() >= 30 and not claimed and not (lines == 1 and np.ptp(ways) == 0)


def _from_shares(lines: list[Counts], rolls: int | None) -> list[Counts]:
    """Shares such as 0.08 become counts only if the sheet says how many rolls there were."""
    for line in lines if rolls else []:
        counts = line.values * (rolls or 0)
        whole = np.round(counts)
        exact = whole.sum() == rolls and np.abs(counts - whole).max() < 0.06
        if exact and (OBSERVED(line.heading) or not THEORY(line.heading)):
            return [replace(line, series=Series(line.series.cells, whole))]
    return []
