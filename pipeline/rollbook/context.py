"""What every job needs: the database, and a way to talk to the user."""

import os.path
import shutil
import tempfile
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rollbook.errors import Choice, ChoiceNeededError

if TYPE_CHECKING:
    from rollbook.store.database import Database

DEFAULT_DATABASE = Path("data", "rollbook.db")
IN_MEMORY = (":memory:", "sqlite:///:memory:")
DATABASE_VARIABLE = "ROLLBOOK_DB"

Ask = Callable[[ChoiceNeededError], Choice | None]
Confirm = Callable[[str], bool]
Tell = Callable[[str], None]


def say_nothing(_message: str) -> None:
    """The listener for callers who gave none."""


@dataclass
class Context:
    location: str | Path = field(repr=False)  # may hold a password
    ask: Ask | None = None
    notify: Tell = say_nothing
    progress: Tell = say_nothing
    confirm: Confirm | None = None  # set when a person is there to be asked
    by_student: bool = False  # that person is a student, who may touch only their own rolls
    memo: dict[object, Any] = field(default_factory=dict, repr=False)  # see classes/counting/comparing.py

    def __post_init__(self) -> None:
        # Earlier releases made a file of this name, which must still open.
        if str(self.location) in IN_MEMORY and not os.path.isfile(IN_MEMORY[0]):  # noqa: PTH113
            # SQLite's own cannot be shared with workers, nor read while it is written.
            self.location = Path(tempfile.mkdtemp(prefix="rollbook-"), "temporary.db")
            weakref.finalize(self, _discard, self.database, self.location.parent)

    @cached_property
    def database(self) -> "Database":
        from rollbook.store.database import Database  # jobs that store nothing never load SQLAlchemy

        return Database(self.location)

    def choose(self, question: ChoiceNeededError) -> Choice:
        """Put the question to the user, or raise it if nobody answers."""
        choice = self.ask(question) if self.ask else None
        if choice is None:
            raise question
        return choice

    def close(self) -> None:
        if "database" in self.__dict__:
            self.database.close()


def _discard(database: "Database", folder: Path) -> None:
    database.close()
    shutil.rmtree(folder, ignore_errors=True)
