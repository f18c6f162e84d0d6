"""The questions that go with each game's rules."""

from collections.abc import Callable

from rollbook.document import Table
from rollbook.marking.sheet.experiment import Experiment
from rollbook.marking.sheet.games import chicago, craps, one_roll
from rollbook.marking.sheet.paper import Paper

_BY_RULES: dict[str, Callable[[Paper, Experiment], dict[str, Table]]] = {
    "craps": craps.tables,
    "chicago": chicago.tables,
    "payouts": one_roll.tables,
}


def game_tables(paper: Paper, experiment: Experiment) -> dict[str, Table]:
    """A game with no questions of its own is asked only about its dice."""
    game = experiment.lab.game if experiment.lab else None
    return _BY_RULES[game.rules](paper, experiment) if game and game.rules in _BY_RULES else {}
