"""Results as plain JSON values. Scripts rely on every key here."""

from collections.abc import Sequence
from typing import Any

from rollbook.analysis.fairness import Fairness
from rollbook.analysis.fit import Fit
from rollbook.analysis.outcomes import OutcomeRow
from rollbook.analysis.replay.chicago import ChicagoReplay
from rollbook.analysis.replay.games import GameReplay
from rollbook.analysis.verdicts import Verdict
from rollbook.labs.games.game import Game

Record = dict[str, Any]

OUTCOME_COLUMNS = ("count", "expected", "proportion", "probability", "residual", "low", "high", "p_value", "p_holm")


def outcome(row: OutcomeRow) -> Record:
    values = (row.count, row.expected, row.proportion, row.ways / row.denominator, row.residual, *row.interval)
    return dict(zip(OUTCOME_COLUMNS, (*values, row.p_value, row.p_holm), strict=True))


def fit(fit: Fit) -> Record:
    record = _pick(fit, "chi_square", "df", "p_value", "p_textbook", "method", "p_is_bound", "w", "total_variation")
    return record | {
        "tails": list(fit.tails) if fit.tails else None,
        "simulation": dict(vars(fit.simulation)) if fit.simulation else None,
    }


def fairness(fairness: Fairness) -> Record:
    detection = fairness.detection
    return {
        "verdict": "unusual" if fairness.unusual else "consistent",
        **_pick(fairness, "p_value", "basis", "bias_ruled_out"),
        "tests": [_pick(check, "kind", "label", "p_value", "p_holm") for check in fairness.checks],
        "off": [{"die": off.die, "outcome": off.row.values[0]} | outcome(off.row) for off in fairness.off],
        "rolls_needed": {
            "outcome": detection.outcome,
            "chance": str(detection.biased_chance),
            "rolls": detection.rolls,
        },
    }


def verdict(verdict: Verdict) -> Record:
    return {"claim": str(verdict.claim)} | _pick(verdict, "theory", "data", "status", "p_value")


def game(
    game: Game, groups: Sequence[OutcomeRow], group_fit: Fit | None, replayed: GameReplay | ChicagoReplay | None
) -> Record:
    return {
        "name": game.name,
        "groups": {row.name: row.count for row in groups},
        "fit": fit(group_fit) if group_fit else None,
        "replay": _replay(replayed) if replayed else None,
    }


def _replay(replay: GameReplay | ChicagoReplay) -> Record:
    record = _pick(replay, "games", "leftover") | {"net": str(replay.winnings.net)}
    if isinstance(replay, ChicagoReplay):
        return record | {"scores": list(replay.scores)} | _pick(replay, "players", "ties")
    return record | _pick(replay, "won", "lost") | {"unfinished": int(replay.leftover > 0)}


def _pick(result: object, *names: str) -> Record:
    return {name: getattr(result, name) for name in names}
