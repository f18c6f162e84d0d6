"""One page of a session's rolls, since a session may have millions."""

from dataclasses import dataclass

from rollbook.classes import lookup
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.ingest.manual import faces_shown
from rollbook.labs.catalog import lab_from_stored
from rollbook.labs.lab import Lab
from rollbook.results import SessionDetails
from rollbook.rolls import NO_FACE, Rolls

ROLLS_A_PAGE = 200
MOST_THROWS_CHARTED = 100


@dataclass(frozen=True)
class Page:
    dice: Dice
    lab: Lab | None
    planned: int | None
    number: int
    pages: int
    rolls: list[tuple[int, str, str]] | None  # each roll's number, faces and outcome; None for a tally
    counts: dict[int, int]  # of every possible total
    bars: list[tuple[str, int]]


def page_of(context: Context, details: SessionDetails, number: int) -> Page:
    stored, dice = details._rolls, details._rolls.dice
    with context.database.reading() as connection:
        session = lookup.find_session(connection, details.info.id or 0, deleted_too=True)
    lab = lab_from_stored(session.game).on(dice) if session.game else None
    counts = dict(sorted((dict.fromkeys(dice.distribution.totals, 0) | dict(stored.counts)).items()))
    pages = 1 if stored.totals is None else max(1, -(-stored.n // ROLLS_A_PAGE))
    number = min(max(number, 1), pages)
    return Page(dice, lab, session.planned_rolls, number, pages, _listed(stored, number), counts, _bars(stored))


def _listed(stored: Rolls, page: int) -> list[tuple[int, str, str]] | None:
    if stored.totals is None:
        return None
    rolls = []
    for index in range((page - 1) * ROLLS_A_PAGE, min(page * ROLLS_A_PAGE, stored.n)):
        faces = [] if stored.faces is None or stored.dice.count == 1 else stored.faces[index].tolist()
        named = "" if not faces or NO_FACE in faces else faces_shown(tuple(faces), stored.dice)
        rolls.append((index + 1, named, stored.dice.label(int(stored.totals[index]))))
    return rolls


def _bars(stored: Rolls) -> list[tuple[str, int]]:
    """How often each outcome came up or, for a decay, what each throw left."""
    if stored.dice.shape == "decay" and stored.totals is not None:
        return [(str(throw), left) for throw, left in enumerate(stored.totals[:MOST_THROWS_CHARTED].tolist(), 1)]
    binned = stored.binned(max(stored.n, 100))
    return [(binned.dice.label(total), binned.counts.get(total, 0)) for total in binned.dice.distribution.totals]
