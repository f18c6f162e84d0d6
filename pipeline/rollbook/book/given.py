"""What a program may give in place of a file or an id: a table, a mapping of counts, or a session."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from rollbook.book.findings import AnalysisResult, SessionResult
from rollbook.classes import sources
from rollbook.classes.hand_ins import HandIn, from_program
from rollbook.context import Context
from rollbook.dice import Dice
from rollbook.errors import UsageError
from rollbook.ingest.spreadsheet.options import ReadOptions
from rollbook.labs.catalog import lab_from_stored
from rollbook.results import ImportResult, SessionDetails, SessionInfo, info_of
from rollbook.rolls import RollSession


@runtime_checkable
class Table(Protocol):
    """A DataFrame or a Series, known without importing pandas."""

    @property
    def to_csv(self) -> Any: ...


@runtime_checkable
class HasInfo(Protocol):
    """`SessionDetails`, or a `Recording`."""

    @property
    def info(self) -> SessionInfo: ...


Session = SessionInfo | SessionResult | HasInfo
Data = Table | Mapping[Any, Any] | Session | ImportResult | AnalysisResult
Source = int | str | Path | Data | Sequence[Session]

_unchanging = attrgetter("recorded_at", "dice", "origin", "source", "seed")


def is_data(value: object) -> bool:
    return isinstance(value, Table | Mapping | ImportResult | AnalysisResult) or is_session(value)


def is_session(value: object) -> bool:
    return isinstance(value, SessionInfo | SessionResult | HasInfo) and not isinstance(value, Table)


def as_sources(
    context: Context, given: Iterable[Source], reading: ReadOptions, classroom: str | None
) -> list[sources.Source]:
    """Ids of this database's sessions, and files."""
    found = list(_one_by_one(given))
    tables = [at for at, each in enumerate(found) if isinstance(each, Table | Mapping)]
    for number, at in enumerate(tables, 1):
        from rollbook.ingest.table_counts import Counting
        from rollbook.ingest.tables import as_csv

        name = f"table {number}" if len(tables) > 1 else "table"
        counting = Counting(name, _trials(context, reading, classroom), reading.layout, context.choose)
        found[at] = from_program(name, as_csv(found[at], counting))
    return [_session(context, each) if is_session(each) else each for each in found]


def as_files(
    context: Context, given: Iterable[Source], reading: ReadOptions, classroom: str | None
) -> list[str | Path | HandIn]:
    """For an import, to which a stored session is the same as its export."""
    found = as_sources(context, given, reading, classroom)
    return [_exported(*sources.load(context, [each])) if isinstance(each, int) else each for each in found]


def _trials(context: Context, reading: ReadOptions, class_name: str | None) -> Sequence[Dice]:
    dice, lab = reading.dice, reading.lab
    if class_name and not (dice or lab):
        from rollbook.classes.lookup import peek_classroom

        if classroom := peek_classroom(context.database, class_name):
            lab = classroom.game
            dice = None if lab and lab_from_stored(lab).parts else classroom.dice
    return [Dice.parse(dice)] if dice else lab_from_stored(lab).all_dice if lab else []


def _one_by_one(given: Iterable[Source]) -> Iterator[Any]:
    for each in given:
        if isinstance(each, ImportResult | AnalysisResult):
            yield from each.sessions
        else:
            yield from each if isinstance(each, list | tuple) else [each]


def _session(context: Context, given: Session) -> int | HandIn:
    own: RollSession | None = None
    if isinstance(given, SessionResult):
        own = sources.as_recorded(given._analysis.session)
        info = info_of(own)
    else:
        info = given.info if isinstance(given, HasInfo) else given
    stored = sources.stored_info(context, info.id) if info.id else None
    if info.id and stored and _unchanging(stored) == _unchanging(info):  # every database has a session 1
        return info.id
    if isinstance(given, SessionDetails):
        own = RollSession(info.name, given._rolls, "spreadsheet", student=info.student, rolled_with=info.rolled_with)
    if own is None:
        way = f"Give what its own Rollbook's show({info.id}) returns." if info.id else "Give its file."
        raise UsageError(f'The session "{info.name}" is not stored in {context.database}. {way}')
    return _exported(own)


def _exported(session: RollSession) -> HandIn:
    from rollbook.ingest.own_files.export import export_as_csv

    return from_program("session", export_as_csv([sources.as_recorded(session)]))
