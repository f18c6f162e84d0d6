"""The signal of bias. Once raised it stays, unless the rolls that raised it are corrected.

No time is stored with a roll, so the class's rolls have no order to replay. Instead each session notes how many rolls
it had when the evidence was strongest, and the evidence is worked out afresh from those rolls as they now stand.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from rollbook.analysis.evidence import HOW_RARE, THRESHOLD, decay_e_value, e_value
from rollbook.dice.decay import Decay
from rollbook.lesson.board.part import Part, Shown
from rollbook.report.terms import Terms
from rollbook.rolls import Rolls

STRONGER = 2  # times, before the note is made again
BEYOND_DOUBT = 1e12


@dataclass(frozen=True)
class Signal:
    shown: Shown
    to_note: dict[int, int]  # each session's number of rolls, if they should be stored


def watch(part: Part, noted: Mapping[int, int], *, done: bool) -> Signal:
    terms, threshold = Terms(part.dice, part.lab), THRESHOLD * len(part.lab.all_dice)
    # Short waits, won bets and quick races end first, so those that have ended are no fair sample until all have.
    is_too_soon = part.dice.step is not None and not done
    now = 0 if is_too_soon else _evidence(part)
    early = [run.first(noted[run.stored.id]) for run in part.recorded if run.stored.id in noted]
    then = _evidence(replace(part, recorded=early)) if early else 0
    is_strongest = now >= threshold and (then < threshold or STRONGER * then <= min(now, BEYOND_DOUBT))
    if raised := max(now, then) >= threshold:
        which = f"These {part.dice.trials} are" if now >= threshold else f"Earlier {part.dice.trials} were"
        text = f"{which} hard to explain with {terms.fair_dice}. {HOW_RARE}"
    elif is_too_soon:
        text = f"Short {part.dice.trials} end first, so the check for bias waits until everyone has finished."
    else:
        text = "No clear sign of bias so far. That does not show that there is none."
    to_note = {run.stored.id: run.n for run in part.recorded} if is_strongest else {}
    return Signal({"raised": raised, "text": text}, to_note)


def _evidence(part: Part) -> float:
    if isinstance(part.dice, Decay):
        return decay_e_value(part.dice, [run.totals for run in part.runs])
    return e_value(Rolls.from_tally(part.dice, part.counts))
