"""Virtual dice for a whole lab: a seed for each part, and games played to their end."""

import hashlib

from rollbook.errors import UsageError
from rollbook.ingest.virtual import roll_virtual
from rollbook.labs.catalog import lab_from_stored
from rollbook.rolls import MOST_FACES, MOST_ROLLS, Rolls

MOST_GAMES = 100_000


def part_seed(seed: int, part: int) -> int:
    """The first part has the seed given. Counting on from it would give two students' parts the same faces."""
    return int.from_bytes(hashlib.shake_256(f"rollbook:{seed}:{part}".encode()).digest(8)) % 10**9 if part else seed


def roll_games(stored_lab: str | None, games: int, seed: int) -> Rolls:
    """The seed's rolls, up to the one that ends the last game."""
    game = lab_from_stored(stored_lab).game if stored_lab else None
    if not game:
        raise UsageError("--games is for a lab with stakes, such as --lab craps. For any other, give -n.")
    if not 1 <= games <= MOST_GAMES:
        raise UsageError(f"--games must be from 1 to {MOST_GAMES:,}.")
    most = min(MOST_ROLLS, MOST_FACES // max(game.dice.count, 1))
    state, left, played = game.start, games, 0
    while played < most:
        totals = roll_virtual(game.dice, min(most, max(games, 4 * played)), seed).totals
        assert totals is not None
        for total in totals[played:].tolist():
            state, played = game.step(state, total).state, played + 1
            if state is None:
                state, left = game.start, left - 1
            if not left:
                return roll_virtual(game.dice, played, seed)
    raise UsageError(f"{games:,} games take more than the {most:,} rolls that a session holds. Play fewer.")
