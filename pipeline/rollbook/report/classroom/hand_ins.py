"""What the teacher needs to chase."""

from dataclasses import dataclass


@dataclass(frozen=True)
class HandIns:
    missing: tuple[str, ...] = ()  # students who handed in nothing
    unread: tuple[str, ...] = ()  # students with no rolls, whose file could not be read
    too_few: tuple[tuple[str, int], ...] = ()  # each student's name and number of rolls
    planned_rolls: int | None = None
    failures: tuple[str, ...] = ()  # why each file could not be read
    overlaps: tuple[str, ...] = ()  # sessions that wait on the teacher's choice
    twins: tuple[tuple[str, ...], ...] = ()  # groups who are not partners, but have the same trials
