"""The questions that go with each game's rules."""

from collections.abc import Callable

from rollbook.document import Table
from rollbook.labs.file import RULES
from rollbook.labs.lab import Lab
from rollbook.marking.sheet.experiment import Experiment
from rollbook.marking.sheet.games import chicago, craps, one_roll
from rollbook.marking.sheet.paper import Paper

_BY_RULES: dict[str, Callable[[Paper, Experiment], dict[str, Table]]] = {
    "craps": craps.tables,
    "chicago": chicago.tables,
    "payouts": one_roll.tables,
}


def game_tables(paper: Paper, experiment: Experiment) -> dict[str, Table]:
    rules = rules_of(experiment.lab)
    return _BY_RULES[rules](paper, experiment) if rules else {}


def rules_of(lab: Lab | None) -> str | None:
    """As a lab file names them. Any other game is its events' payouts."""
    return {kind: name for name, kind in RULES.items()}.get(type(lab.game), "payouts") if lab and lab.game else None
