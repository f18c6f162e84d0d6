"""Blank logs to hand out, worksheets, and marks."""

from rollbook.writing.checking import check_worksheets
from rollbook.writing.gradebooks import write_gradebook
from rollbook.writing.logs import write_templates
from rollbook.writing.worksheets import write_worksheets

__all__ = ["check_worksheets", "write_gradebook", "write_templates", "write_worksheets"]
