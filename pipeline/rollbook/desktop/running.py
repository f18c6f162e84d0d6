"""The app while it runs: its two doors, its backups and its end."""

import contextlib
import logging
import os
import signal
import threading
import time
from collections.abc import Callable
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from rollbook.desktop.folder import DataFolder
from rollbook.errors import RollbookError, StorageError, UsageError
from rollbook.lesson import access
from rollbook.store import dated_copies
from rollbook.web.addresses import Addresses, network_addresses

if TYPE_CHECKING:
    from rollbook.desktop.phones import Phones
    from rollbook.web.services import Services

LOOPBACK = "127.0.0.1"
LONGEST_START = 120  # seconds that a second start waits for the first

Show = Callable[[str, str], None]  # hears the teacher's link, and a few words about it


def open_or_serve(folder: DataFolder, show: Show) -> None:
    deadline = time.monotonic() + LONGEST_START
    while time.monotonic() < deadline:
        with folder.lock() as is_ours:
            if is_ours:
                return _serve(folder, show)
        if (process := folder.noted().get("process")) and psutil.pid_exists(process):
            with contextlib.suppress(FileNotFoundError):
                if link := folder.link.read_text(encoding="utf-8"):
                    return show(link, "Rollbook was running already.")
        time.sleep(0.2)  # the other is starting, or quitting
    raise RollbookError("Another copy of Rollbook is running, but does not answer. Restart the computer to end it.")


def _serve(folder: DataFolder, show: Show) -> None:
    folder.link.unlink(missing_ok=True)  # left by one that was killed
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.closing(App(folder)) as app, contextlib.suppress(KeyboardInterrupt):
        about = f"Your data is in {folder.path}\nTo stop, press Quit on the page, or Ctrl-C here."
        # Some browsers do not return until they are closed.
        threading.Thread(target=show, args=(app.link, about), daemon=True).start()
        while not app.quitting.wait(1):  # on Windows, Ctrl-C does not end an endless wait
            app.back_up_daily()


class App:
    def __init__(self, folder: DataFolder) -> None:
        # Not at the top: a second start needs none of these, and they are slow to import.
        from rollbook.desktop.listening import Listener, free_socket
        from rollbook.desktop.routes import routes
        from rollbook.web.app import create_app

        self.folder = folder
        self.phones: Phones | None = None
        self.backup_trouble = ""
        self.quitting = threading.Event()
        self._changing = threading.RLock()
        self._next_backup_check = 0.0
        with contextlib.ExitStack() as undo:
            listening = undo.enter_context(free_socket(LOOPBACK, folder.noted().get("port", 0)))
            self._own_addresses = Addresses(LOOPBACK, listening.getsockname()[1])
            self.shared = undo.enter_context(contextlib.closing(self._new_services()))
            key = self._first_key()
            self.web = create_app(self.shared, routes)
            self.web.extensions["desktop"] = self.web.jinja_env.globals["desktop"] = self
            self._listener = Listener(self.web, listening)
            undo.pop_all()
        folder.note(process=os.getpid(), port=self._own_addresses.port)
        self.publish(key)

    def publish(self, key: str) -> None:
        """For a second start to open."""
        self.link = f"{self._own_addresses.for_teacher}/teacher?key={key}"
        self.folder.link.write_text(self.link, encoding="utf-8")

    def _new_services(self) -> "Services":
        from rollbook.web.services import Services

        return Services(self.folder.database, self._own_addresses)

    def _first_key(self) -> str:
        from rollbook.web.wording import for_browser

        try:
            return access.new_teacher_key(self.shared.context, cancel_others=True)
        except StorageError as error:
            way_back = (
                f"\nTo use a backup, move {self.folder.database.name} out of that folder and start Rollbook "
                "again. The backups are under “Your data”."
            )
            raise StorageError(for_browser(error) + (way_back if self.backups else "")) from error

    def close(self) -> None:
        self.folder.note(process=0)
        with contextlib.suppress(OSError):  # on Windows, a second start may be reading it
            self.folder.link.unlink()
        self.let_phones_join(on=False)
        self._listener.close()
        self._try_backing_up()
        self.shared.close()

    def let_phones_join(self, *, on: bool) -> None:
        from rollbook.desktop.phones import USUAL_PORT, Phones

        with self._changing:
            if on and not self.phones:
                self.phones = Phones(self.web, self.folder.noted().get("phones_port", USUAL_PORT))
                self.folder.note(phones_port=self.phones.port)
                self.shared.addresses = self.phones.addresses()
            elif self.phones and not on:
                self.phones.close()
                self.phones, self.shared.addresses = None, self._own_addresses

    @property
    def networks(self) -> list[str]:
        return [address for address in network_addresses() if address != LOOPBACK]

    def show_students(self, address: str) -> None:
        """Of a computer's several addresses, the one to put on the board."""
        with self._changing:
            if not self.phones or address not in self.networks:
                raise UsageError("This computer no longer has that address. Reload the page.")
            self.shared.addresses = self.phones.addresses(address)

    @property
    def backups(self) -> dict[datetime, Path]:
        return dated_copies.listed(self.folder.database)

    is_before_restore = staticmethod(dated_copies.is_before_restore)

    def back_up(self) -> None:
        with self._changing:
            self._keep_copy()
            dated_copies.thin_out(self.folder.database)
            self.backup_trouble = ""

    def _keep_copy(self, *, before_restore: bool = False) -> None:
        """An empty book is not worth one, and its copies would push out those that are."""
        book = self.shared.book
        if book.list_sessions() or book.list_classes() or book.list_sessions(deleted=True):
            dated_copies.keep(self.folder.database, datetime.now(), before_restore=before_restore)

    def back_up_daily(self) -> None:
        if time.monotonic() >= self._next_backup_check:
            self._next_backup_check = time.monotonic() + 60
            if date.today() not in {made.date() for made in self.backups}:
                self._try_backing_up()

    def _try_backing_up(self) -> None:
        try:
            self.back_up()
        except RollbookError as error:
            logging.getLogger(__name__).error("%s", error)
            self.backup_trouble = str(error)

    def backup_named(self, name: str) -> Path:
        if copy := next((path for path in self.backups.values() if path.name == name), None):
            return copy
        raise UsageError("That backup is no longer there. Reload the page.")

    def restore(self, copy: Path) -> None:
        """What is there now becomes a backup first, so this can be undone."""
        with self._changing:
            self._keep_copy(before_restore=True)
            self.let_phones_join(on=False)
            self.shared.close()  # it remembers rolls and seats by ids that are about to mean others
            try:
                dated_copies.put_back(copy, self.folder.database)
            finally:
                self.shared = self.web.extensions["rollbook"] = self._new_services()
