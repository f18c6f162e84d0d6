"""One page of a session's rolls, since a session may have millions."""

from dataclasses import dataclass

from rollbook.dice import Dice
from rollbook.results import SessionDetails
from rollbook.rolls import NO_FACE

ROLLS_A_PAGE = 200


@dataclass(frozen=True)
class Page:
    number: int
    pages: int
    rolls: list[tuple[int, str, int]] | None  # each roll's number, faces and total; None for a tally
    counts: dict[int, int]  # of every possible total


def page_of(details: SessionDetails, number: int) -> Page:
    stored = details._rolls
    counts = {total: details.counts.get(total, 0) for total in Dice.parse(details.info.dice).distribution.totals}
    if stored.totals is None:
        return Page(1, 1, None, counts)
    pages = max(1, -(-stored.n // ROLLS_A_PAGE))
    number = min(max(number, 1), pages)
    rolls = []
    for index in range((number - 1) * ROLLS_A_PAGE, min(number * ROLLS_A_PAGE, stored.n)):
        faces = [] if stored.faces is None or stored.dice.count == 1 else stored.faces[index].tolist()
        rolls.append((index + 1, "" if NO_FACE in faces else " ".join(map(str, faces)), int(stored.totals[index])))
    return Page(number, pages, rolls, counts)
