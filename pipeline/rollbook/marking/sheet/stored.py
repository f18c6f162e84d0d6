"""A worksheet's experiments, as JSON. Releases before the second edition kept only the count of each total."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from rollbook.dice import Dice
from rollbook.marking.sheet.experiment import Experiment, Tested


def as_json(parts: Sequence[Experiment]) -> dict[str, Any]:
    return {
        "edition": parts[0].edition,
        "parts": [
            {
                "dice": str(part.dice),
                "counts": {str(total): count for total, count in part.counts.items()},
                "verdict": part.verdict,
                "p_value": part.p_value,
                "tested": part.tested and asdict(part.tested),
                "left": list(part.left),
            }
            for part in parts
        ],
    }


def from_json(record: Mapping[str, Any], first: Experiment) -> list[Experiment]:
    """`first` has what is kept beside the JSON: the first part's dice and verdict, the lab and the level."""
    parts = []
    for part in record.get("parts") or [{"counts": record}]:
        dice = Dice.parse(part["dice"]) if "dice" in part else first.dice
        parts.append(
            replace(
                first,
                dice=dice,
                lab=first.lab and (first.lab.on(dice) or first.lab),
                counts={int(total): count for total, count in part["counts"].items()},
                verdict=part.get("verdict", first.verdict),
                p_value=part.get("p_value", first.p_value),
                tested=Tested(**part["tested"]) if part.get("tested") else None,
                left=part.get("left", ()),
                edition=record.get("edition", 1),
            )
        )
    return parts
