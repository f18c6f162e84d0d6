"""The old home of `counting.attention`."""

from rollbook.classes.counting.attention import needed

__all__ = ["needed"]
