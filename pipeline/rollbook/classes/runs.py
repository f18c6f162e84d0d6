"""The old home of `counting.runs`."""

from rollbook.classes.counting.runs import by_student, of_class, of_student

__all__ = ["by_student", "of_class", "of_student"]
