"""What `Rollbook` hands back about stored things."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from rollbook.dice import Dice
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


Outcome = int | float | str


def outcome_of(dice: Dice, total: int) -> Outcome:
    """As a program gets it: 7, 3.4 or "heads"."""
    return dice.key(total) if dice.names else dice.value(total)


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
    def counts(self) -> Mapping[Outcome, int]:
        """How often each outcome came up."""
        return {outcome_of(self._rolls.dice, total): count for total, count in self._rolls.counts.items()}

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
            if names := self._rolls.dice.thrown[0].names:
                table = table.astype(object).replace(dict(enumerate(names, 1)))
        return table.assign(total=self._outcomes() or self._rolls.totals.astype(int))

    def _outcomes(self) -> list[Outcome] | None:
        dice, totals = self._rolls.dice, self._rolls.totals
        shown = {total: outcome_of(dice, total) for total in self._rolls.counts}
        return None if totals is None else [shown[total] for total in totals.tolist()]

    def _faces(self) -> list[Any] | None:
        if self._rolls.faces is None:
            return None
        rows, die = self._rolls.faces.tolist(), self._rolls.dice.thrown[0]
        return [None if row[0] == NO_FACE else list(map(die.name, row)) if die.names else row for row in rows]

    def to_dict(self) -> dict[str, Any]:
        return self.info.to_dict() | {
            "ordered": self.ordered,
            "deleted": self.deleted,
            "counts": {str(total): count for total, count in self.counts.items()},
            "totals": self._outcomes(),
            "faces": self._faces(),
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
    """A student, and the sessions and rolls that count for them. `status` is "nothing", "too few" or "done".

    `parts` has their number of trials for each of the class's parts, and `n` is those added up.
    """

    id: int
    name: str
    school_id: str | None
    pseudonym: str
    partners: tuple[str, ...]
    sessions: tuple[int, ...]
    n: int
    status: Literal["nothing", "too few", "done"]
    parts: Mapping[str, int] = field(default_factory=dict, hash=False)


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
    """A class: its experiment, the code with which students join, its students, and the level of its reports.

    Each student makes `n` trials of each of `parts`. `dice` is the first of those.
    """

    name: str
    code: str
    dice: str | None
    n: int | None
    game: str | None
    students: tuple[StudentInfo, ...]
    level: str = "standard"
    attention: tuple[Attention, ...] = ()
    parts: tuple[str, ...] = ()

    @property
    def lab(self) -> str | None:
        """The lab's name. `game` is the same."""
        return self.game

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"lab": self.lab}


@dataclass(frozen=True)
class LabInfo:
    """A built-in lab. Each student makes `n` trials of each of `parts`. `text` is its file, to copy and change."""

    name: str
    title: str
    question: str
    ages: str
    equipment: str
    parts: tuple[str, ...]
    n: int
    text: str = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def _as_json(values: dict[str, Any]) -> dict[str, Any]:
    return {
        "class" if key == "classroom" else key: value.isoformat() if isinstance(value, datetime) else value
        for key, value in values.items()
    }
