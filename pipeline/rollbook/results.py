"""What `Rollbook` hands back about stored things."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from rollbook.errors import RollbookError
from rollbook.rolls import NO_FACE, Rolls, RollSession

if TYPE_CHECKING:
    import pandas as pd

    from rollbook.store.sessions import StoredSession

ImportStatus = Literal["added", "unchanged", "extended", "replaced", "read"]
_OUTCOMES = {
    "added": "stored as session {}.",
    "unchanged": "already stored as session {}, so nothing was added.",
    "extended": "new rolls added to session {}.",
    "replaced": "stored as session {}, in place of the earlier version.",
    "read": "read, and not stored.",
}


@dataclass(frozen=True)
class SessionInfo:
    """A session's labels. `id` and `recorded_at` are None if it is not stored."""

    id: int | None
    name: str
    student: str | None
    classroom: str | None
    dice: str
    n: int
    origin: str
    source: str | None
    rolled_with: str | None
    seed: int | None
    recorded_at: datetime | None

    def to_dict(self) -> dict[str, Any]:
        return _as_json(asdict(self))


def info_of(session: "StoredSession | RollSession") -> SessionInfo:
    return SessionInfo(
        session.id,
        session.name,
        session.student,
        session.classroom,
        str(session.dice),
        session.n,
        session.origin,
        session.source,
        session.rolled_with,
        session.seed,
        session.recorded_at and session.recorded_at.replace(tzinfo=UTC),
    )


@dataclass(frozen=True)
class CorrectionInfo:
    """One change to a session. Passing its `id` to `Rollbook.edit` as `revert` puts `old` back."""

    id: int
    what: str
    old: str | None
    new: str | None
    made_at: datetime


@dataclass(frozen=True)
class SessionDetails:
    """A stored session in full."""

    info: SessionInfo
    ordered: bool
    deleted: bool
    predictions: tuple[str, ...]
    warnings: tuple[str, ...]
    corrections: tuple[CorrectionInfo, ...]
    _rolls: Rolls = field(repr=False)

    @property
    def counts(self) -> Mapping[int, int]:
        """How often each total came up."""
        return self._rolls.counts

    @property
    def rolls(self) -> "pd.DataFrame | None":
        """A row for each roll, numbered from 1: each die's face where known, and the total. None for a tally."""
        import pandas as pd

        if self._rolls.totals is None:
            return None
        table = pd.DataFrame(index=pd.RangeIndex(1, self.info.n + 1, name="roll"))
        if self._rolls.faces is not None:
            dice = [f"die_{number}" for number in range(1, self._rolls.dice.count + 1)]
            table = pd.DataFrame(self._rolls.faces, table.index, dice).astype("Int64")
            table = table.mask(table == NO_FACE)
        return table.assign(total=self._rolls.totals.astype(int))

    def to_dict(self) -> dict[str, Any]:
        totals, faces = self._rolls.totals, self._rolls.faces
        return self.info.to_dict() | {
            "ordered": self.ordered,
            "deleted": self.deleted,
            "counts": {str(total): count for total, count in self.counts.items()},
            "totals": None if totals is None else totals.tolist(),
            "faces": None if faces is None else [None if row[0] == NO_FACE else row for row in faces.tolist()],
            "predictions": list(self.predictions),
            "warnings": list(self.warnings),
            "corrections": [_as_json(asdict(correction)) for correction in self.corrections],
        }


@dataclass(frozen=True)
class ImportedSession:
    """A session in a file: what became of it, and how it was read. `status` is "read" in a dry run."""

    info: SessionInfo
    status: ImportStatus
    reading: str
    sheet: str | None
    range: str

    def to_dict(self) -> dict[str, Any]:
        return self.info.to_dict() | {key: getattr(self, key) for key in ("status", "reading", "sheet", "range")}


@dataclass(frozen=True)
class ImportedFile:
    """One file's outcome. A file with an `error` stored nothing."""

    path: Path
    sessions: tuple[ImportedSession, ...] = ()
    warnings: tuple[str, ...] = ()
    error: RollbookError | None = None
    _source: str | None = None  # as the user gave it, which a session that was stored already may not have

    def lines(self) -> list[str]:
        """What was stored, and how it was read, for showing to the user."""
        lines = []
        for session in self.sessions:
            whose = f" ({session.info.student})" if session.info.student else ""
            lines += [
                f"{self._source or session.info.source}{whose}: {_OUTCOMES[session.status].format(session.info.id)}",
                f"  {session.reading}",
            ]
        return [*lines, *(f"Warning: {warning}" for warning in self.warnings)]


@dataclass(frozen=True)
class ImportResult:
    files: tuple[ImportedFile, ...]

    def __repr__(self) -> str:
        return f"<ImportResult: {len(self.files) - len(self.failed):,} of {len(self.files):,} files read>"

    @property
    def sessions(self) -> list[SessionInfo]:
        return [session.info for file in self.files for session in file.sessions]

    @property
    def failed(self) -> list[ImportedFile]:
        return [file for file in self.files if file.error]

    def to_dict(self) -> dict[str, Any]:
        return {
            "sessions": [session.to_dict() for file in self.files for session in file.sessions],
            "failures": [str(file.error) for file in self.failed],
            "warnings": [warning for file in self.files for warning in file.warnings],
        }


@dataclass(frozen=True)
class StudentInfo:
    """A student, and the sessions and rolls that count for them. `status` is "nothing", "too few" or "done"."""

    id: int
    name: str
    school_id: str | None
    pseudonym: str
    partners: tuple[str, ...]
    sessions: tuple[int, ...]
    n: int
    status: Literal["nothing", "too few", "done"]


@dataclass(frozen=True)
class Attention:
    """Something in a class for its teacher to settle.

    Of two `sessions` that "overlap" only the first counts, and of two that are "alike" both do. `Rollbook.choose`
    settles either. `rest` is how many rolls the second has beyond a stretch that they share.
    """

    kind: Literal["overlap", "alike", "no student"]
    sessions: tuple[int, ...]
    text: str
    rest: int = 0


@dataclass(frozen=True)
class ClassInfo:
    """A class: its experiment, the code with which students join, its students, and the level of its reports."""

    name: str
    code: str
    dice: str | None
    n: int | None
    game: str | None
    students: tuple[StudentInfo, ...]
    level: str = "standard"
    attention: tuple[Attention, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def _as_json(values: dict[str, Any]) -> dict[str, Any]:
    return {
        "class" if key == "classroom" else key: value.isoformat() if isinstance(value, datetime) else value
        for key, value in values.items()
    }
