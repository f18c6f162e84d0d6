"""Bring a database up to this release's schema."""

import sqlite3
import threading
from contextlib import closing
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine, StaticPool, create_engine

from rollbook.store import engines, old_copies
from rollbook.store.schema import REVISION, VERSION_TABLE

_one_at_a_time = threading.Lock()  # Alembic keeps the running migration in module globals


def is_known(revision: str) -> bool:
    return any(script.revision == revision for script in ScriptDirectory.from_config(_config()).walk_revisions())


def to_latest(connection: Connection) -> None:
    """In the caller's transaction, so a kill undoes all of it. Another program may have got there first."""
    stored = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE}).get_current_revision()
    file = connection.engine.url.database if connection.dialect.name == "sqlite" else None
    if file and stored not in (None, REVISION):
        old_copies.keep(Path(file))
    config = _config()
    config.attributes["connection"] = connection
    with _one_at_a_time:
        command.upgrade(config, "head")


def latest_in_memory(read_only: Engine) -> Engine:
    """An SQLite file that cannot be written, such as a backup on a shelf, is read through a migrated copy."""
    copy = sqlite3.connect(":memory:", check_same_thread=False)
    with closing(read_only.raw_connection()) as source:
        source.backup(copy)
    with create_engine("sqlite://", creator=lambda: copy, poolclass=StaticPool).begin() as connection:
        to_latest(connection)
    return engines.open_in_memory(copy)


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", "rollbook.store:migrations")
    return config
