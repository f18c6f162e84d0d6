"""Which rolls count, and the changes that bear on it. Start at `count`."""

from rollbook.classes.counting.count import ClassCount

__all__ = ["ClassCount"]
