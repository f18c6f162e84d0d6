"""What `check` and `gradebook` hand back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import pandas as pd

GRADEBOOK = "gradebook"  # a cell of this name tells a gradebook from a worksheet


class GradebookRow(NamedTuple):
    student: str
    school_id: str | None
    classroom: str
    file: str | None = None
    marks: int | None = None
    out_of: int | None = None
    percent: float | None = None
    unmarked: int | None = None  # answers left for the teacher
    note: str = ""
    worksheet: str | None = None  # its lab, or its dice


_KEYS = ["class" if name == "classroom" else name for name in GradebookRow._fields]


def as_table(rows: Sequence[GradebookRow]) -> "pd.DataFrame":
    import pandas as pd

    numbers = {"marks": "Int64", "out_of": "Int64", "unmarked": "Int64", "percent": "Float64"}
    return pd.DataFrame(rows, columns=_KEYS).astype(numbers)


@dataclass(frozen=True)
class Marks:
    """A class's marks, from every worksheet checked so far.

    `paths` are the gradebook and feedback pages that were written. `failures` says why each file that could not be
    marked was left out, and `warnings` says what the teacher should look at.
    """

    paths: tuple[Path, ...]
    failures: tuple[str, ...]
    warnings: tuple[str, ...]
    _rows: Sequence[GradebookRow] = field(repr=False)

    @property
    def notes(self) -> tuple[str, ...]:
        """The warnings, under the name that `Written` gives them."""
        return self.warnings

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each worksheet, and one with no marks for each student who has not handed one in."""
        return as_table(self._rows)

    def to_dict(self) -> dict[str, Any]:
        return {
            "marks": [dict(zip(_KEYS, row, strict=True)) for row in self._rows],
            "files": [str(path) for path in self.paths],
            "failures": list(self.failures),
            "warnings": list(self.warnings),
        }
