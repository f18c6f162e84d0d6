"""Which write-up a game gets."""

from rollbook.labs.games.chicago import Chicago
from rollbook.labs.games.craps import Craps
from rollbook.labs.lab import Lab
from rollbook.report.games import any_game, chicago, craps
from rollbook.report.games.write_up import WriteUp

_OWN_WRITE_UPS: dict[type, WriteUp] = {Craps: craps.WRITE_UP, Chicago: chicago.WRITE_UP}


def write_up_of(lab: Lab | None) -> WriteUp:
    return _OWN_WRITE_UPS.get(type(lab), any_game.WRITE_UP)


def has_own_write_up(lab: Lab | None) -> bool:
    return type(lab) in _OWN_WRITE_UPS
