"""The tables. A change here needs a migration, and `REVISION` must name it."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Connection,
    DateTime,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    PrimaryKeyConstraint,
    String,
    Table,
    Text,
    false,
    true,
)

REVISION = "0003"
VERSION_TABLE = "rollbook_version"
LARGEST_ID = 2**31 - 1

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
    }
)


def now() -> datetime:
    """Times are stored in UTC with no zone, which both databases return unchanged."""
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)


def create_tables(connection: Connection) -> None:
    """Make in an empty database just what the migrations would, without the wait for Alembic to load."""
    version = Table(
        VERSION_TABLE,
        MetaData(),
        Column("version_num", String(32)),
        PrimaryKeyConstraint("version_num", name=f"{VERSION_TABLE}_pkc"),
    )
    metadata.create_all(connection, checkfirst=False)
    version.create(connection)
    connection.execute(version.insert(), {"version_num": REVISION})


def _session_key() -> Column[Any]:
    return Column("session_id", ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True)


classrooms = Table(
    "classrooms",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False, unique=True),  # so that 7b finds 7B
    Column("code", Text, nullable=False, unique=True),
    Column("dice", Text),
    Column("planned_rolls", Integer),
    Column("game", Text),
    Column("has_roster", Boolean, nullable=False, server_default=false()),
    Column("recording_open", Boolean, nullable=False, server_default=true()),
    Column("allows_virtual", Boolean, nullable=False, server_default=false()),
    Column("theory_revealed", Boolean, nullable=False, server_default=false()),
    Column("created_at", DateTime, nullable=False, default=now),
    Column("shown_at", DateTime, nullable=False, default=now),  # when its code was last on the teacher's screen
    Column("level", Text),  # none means standard
    CheckConstraint("name <> ''", "named"),
    CheckConstraint("planned_rolls > 0", "planned_rolls"),
    sqlite_autoincrement=True,
)

students = Table(
    "students",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("classroom_id", ForeignKey("classrooms.id", ondelete="CASCADE"), index=True),
    Column("name", Text, nullable=False),
    Column("school_id", Text),
    Column("pseudonym", Text, nullable=False, unique=True),
    Column("partner_group", Integer),
    CheckConstraint("name <> ''", "named"),
    sqlite_autoincrement=True,
)

sessions = Table(
    "sessions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("classroom_id", ForeignKey("classrooms.id", ondelete="CASCADE"), index=True),
    Column("student_id", ForeignKey("students.id", ondelete="CASCADE"), index=True),
    Column("name", Text, nullable=False),
    Column("dice", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("is_tally", Boolean, nullable=False, server_default=false()),
    Column("ordered", Boolean, nullable=False),
    Column("rolled_with", Text),
    Column("seed", BigInteger),
    Column("planned_rolls", Integer),
    Column("game", Text),
    Column("source", Text),
    Column("source_key", Text, index=True),
    Column("part", Text, nullable=False, server_default=""),
    Column("handed_in_as", Text),  # the student's name as the file gave it
    # What the file held, so that it is still recognised after a roll is corrected here.
    Column("imported_rolls", Integer),
    Column("imported_digest", Text),
    Column("skipped", Integer, nullable=False, server_default="0"),
    Column("warnings", JSON, nullable=False, server_default="[]"),
    Column("recorded_at", DateTime, nullable=False, default=now),
    Column("deleted_at", DateTime),
    Column("replaced_by", ForeignKey("sessions.id", ondelete="SET NULL"), index=True),
    Column("identity", Text),  # of the recording that its file was saved from
    Column("by_student", Boolean, nullable=False, server_default=false()),  # uploaded from their own device
    Column("rolls_at_signal", Integer),  # how many it had when its class's rolls looked least fair on the board
    CheckConstraint("origin IN ('spreadsheet', 'manual', 'virtual', 'browser')", "origin"),
    CheckConstraint("NOT (is_tally AND ordered)", "tally_has_no_order"),
    CheckConstraint("origin <> 'virtual' OR seed IS NOT NULL", "virtual_has_seed"),
    CheckConstraint("planned_rolls > 0", "planned_rolls"),
    CheckConstraint("skipped >= 0", "skipped"),
    sqlite_autoincrement=True,
)

# Two sessions that look alike, and that a teacher has said are different runs. The lower id comes first.
separate_runs = Table(
    "separate_runs",
    metadata,
    _session_key(),
    Column("other_id", ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True),
)

# A position is never used again: a removed roll stays, marked.
rolls = Table(
    "rolls",
    metadata,
    _session_key(),
    Column("position", Integer, primary_key=True),
    Column("total", Integer, nullable=False),
    Column("faces", Text),  # "3 4"
    Column("removed", Boolean, nullable=False, server_default=false()),
    CheckConstraint("position > 0", "position"),
    sqlite_with_rowid=False,
)

# In place of `rolls`, for a long session that has not been changed. Its counts are in `tallies`.
packed_rolls = Table(
    "packed_rolls",
    metadata,
    _session_key(),
    Column("totals", LargeBinary, nullable=False),  # little-endian, 4 bytes each
    Column("faces", LargeBinary),  # little-endian, 2 bytes each, roll by roll
)

tallies = Table(
    "tallies",
    metadata,
    _session_key(),
    Column("total", Integer, primary_key=True),
    Column("times", Integer, nullable=False),
    CheckConstraint("times >= 0", "times"),
)

predictions = Table(
    "predictions",
    metadata,
    _session_key(),
    Column("position", Integer, primary_key=True),
    Column("claim", Text, nullable=False),
    Column("stated_at", DateTime, nullable=False, default=now),
)

corrections = Table(
    "corrections",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("session_id", ForeignKey("sessions.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("field", Text, nullable=False),
    Column("place", Integer),  # a roll's position, or a tally's total
    Column("old", Text),
    Column("new", Text),
    Column("made_at", DateTime, nullable=False, default=now),
    CheckConstraint("field IN ('roll', 'undo', 'count', 'name', 'student', 'class', 'rolled_with')", "field"),
    sqlite_autoincrement=True,
)

# What each worksheet was made from, so that it is marked against those rolls even if they change later.
worksheets = Table(
    "worksheets",
    metadata,
    Column("code", Text, primary_key=True),
    Column("student_id", ForeignKey("students.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("dice", Text, nullable=False),
    Column("game", Text),
    Column("counts", JSON, nullable=False),
    Column("verdict", Text, nullable=False),
    Column("p_value", Double, nullable=False),
    Column("made_at", DateTime, nullable=False, default=now),
    Column("level", Text),  # none on a worksheet from release 1
    Column("wording", JSON),  # each question's number, and the text of those answered in prose, as printed
)

# A filled worksheet. Each version is kept, and a corrected one takes over from the one before.
scripts = Table(
    "scripts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("code", ForeignKey("worksheets.code", ondelete="CASCADE"), nullable=False, index=True),
    Column("topic", Text, nullable=False),  # the game's title, or the dice
    Column("file", Text, nullable=False),
    Column("digest", Text, nullable=False),  # of its answers, so that it is known under any name
    Column("counts_changed", Boolean, nullable=False),
    Column("superseded", Boolean, nullable=False, server_default=false()),
    Column("checked_at", DateTime, nullable=False, default=now),
    sqlite_autoincrement=True,
)

answers = Table(
    "answers",
    metadata,
    Column("script_id", ForeignKey("scripts.id", ondelete="CASCADE"), primary_key=True),
    Column("question", Text, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("label", Text, nullable=False),
    Column("wrote", Text, nullable=False),
    Column("right_answer", Text),  # none for prose
    Column("status", Text, nullable=False),
    Column("hint", Text, nullable=False),
    Column("given", Integer),  # the teacher's mark
    Column("comment", Text, nullable=False, server_default=""),
    CheckConstraint("given >= 0", "given"),
)

# What a question in prose is marked out of, where the teacher has changed it.
prose_questions = Table(
    "prose_questions",
    metadata,
    Column("classroom_id", ForeignKey("classrooms.id", ondelete="CASCADE"), primary_key=True),
    Column("topic", Text, primary_key=True),
    Column("question", Text, primary_key=True),
    Column("out_of", Integer, nullable=False),
    CheckConstraint("out_of >= 0", "out_of"),
)

# Each key that a device has sent, so that sending it again adds nothing.
roll_keys = Table(
    "roll_keys",
    metadata,
    _session_key(),
    Column("key", Text, primary_key=True),
    Column("position", Integer),
    sqlite_with_rowid=False,
)

tokens = Table(
    "tokens",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("role", Text, nullable=False),
    Column("session_id", ForeignKey("sessions.id", ondelete="CASCADE")),
    Column("created_at", DateTime, nullable=False, default=now),
    Column("expires_at", DateTime),
    Index(None, "session_id"),
)
