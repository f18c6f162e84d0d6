"""What a student records: each part of a lab, in a session of its own."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from rollbook.dice import Dice
from rollbook.labs.catalog import lab_from_stored
from rollbook.labs.lab import Lab


@dataclass(frozen=True)
class Plan:
    lab: Lab | None
    parts: tuple[Dice, ...]

    @classmethod
    def of(cls, dice: Dice, lab: Lab | None) -> "Plan":
        lab = lab and lab.on(dice)
        return cls(lab, lab.all_dice if lab else (dice,))

    def step_of(self, part: Dice) -> Dice | None:
        """The throw whose every roll may be recorded for a race. Without a lab, nothing would count those as races."""
        counted_as = self.lab.on(part.step) if self.lab and part.step and part.shape == "race" else None
        return part.step if counted_as and counted_as.dice == part else None

    @cached_property
    def recorded(self) -> dict[str, tuple[str, ...]]:
        """For each part, the dice of the sessions that hold it."""
        return {str(part): tuple(str(dice) for dice in (part, self.step_of(part)) if dice) for part in self.parts}

    @cached_property
    def part_of(self) -> dict[str, str]:
        return {dice: part for part, held_as in self.recorded.items() for dice in held_as}


@lru_cache(maxsize=256)
def plan_of(dice: str, stored_lab: str | None) -> Plan:
    return Plan.of(Dice.parse(dice), lab_from_stored(stored_lab) if stored_lab else None)
