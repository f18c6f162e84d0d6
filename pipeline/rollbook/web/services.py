"""What the routes of one app share."""

from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path

from flask import current_app

from rollbook.book.rollbook import Rollbook
from rollbook.context import Context
from rollbook.lesson.board import Boards
from rollbook.lesson.intake import Intake
from rollbook.web.addresses import Addresses
from rollbook.web.asking import confirm
from rollbook.web.jobs import Jobs, worker_processes
from rollbook.web.wrong_codes import WrongCodes


class Services:
    """Nothing here is needed by another server process, or after a restart."""

    def __init__(
        self, location: str | Path, addresses: Addresses, workers: Callable[[], Executor] = worker_processes
    ) -> None:
        self.addresses = addresses
        self.context = Context(location)
        self.book = Rollbook(self.context.location, confirm=confirm)
        self.intake = Intake(self.context)
        self.boards = Boards(self.context)
        self.jobs = Jobs(self.context.location, workers)
        self.wrong_codes = WrongCodes()

    def close(self) -> None:
        for part in (self.jobs, self.intake, self.context, self.book):
            part.close()


def services() -> Services:
    shared: Services = current_app.extensions["rollbook"]
    return shared
