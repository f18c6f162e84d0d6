"""A Windows of its own under Wine, whose browser only notes what it was asked to open."""

import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from tests import programs

PATIENCE = 280  # seconds; it ends a hang
# Wine 8 lacks the one function that Typst needs from this library. Windows 10 has it.
_MISSING_LIBRARY = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


class Wine:
    def __init__(self, folder):
        self.folder, self.drive = folder, folder / "prefix" / "drive_c"
        self._opened = folder / "opened.txt"
        self._environment = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ} | {
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree=;mshtml=;winemenubuilder.exe=",
        }

    def set_up(self):
        self.run("wineboot", "--init")
        (self.folder / "missing.def").write_text(_MISSING_LIBRARY)
        library = self.drive / "windows" / "system32" / "bcryptprimitives.dll"
        linking = [programs.need("binutils", "ld"), "-m", "i386pep", "--shared", "-e", "0", "-o", library]
        subprocess.run([*linking, self.folder / "missing.def"], check=True)
        browser = self.folder / "browser"
        browser.write_text(f'#!/bin/sh\necho "$1" > "{self._opened}.new" && mv "{self._opened}.new" "{self._opened}"\n')
        browser.chmod(0o755)
        self.run("reg", "add", r"HKCU\Software\Wine\WineBrowser", "/v", "Browsers", "/d", browser, "/f")

    def start(self, *command):
        """Python under Wine needs pipes for all three streams."""
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        wine = programs.need("Wine", "wine")
        return subprocess.Popen([wine, *map(str, command)], env=self._environment, cwd=self.folder, **pipes)

    def run(self, *command, status=0):
        with self.start(*command) as process:
            process.wait(PATIENCE)
            for stream in (process.stdout, process.stderr):
                os.set_blocking(stream.fileno(), False)  # Wine's services keep them open
            assert process.returncode == status, process.stderr.read()
            return (process.stdout.read() or b"").decode(errors="replace")

    def opened(self):
        """The next address that a program opens."""
        wait_for(self._opened.exists)
        address = self._opened.read_text().strip()
        self._opened.unlink()
        return address

    def path(self, path):
        return "C:\\" + "\\".join(path.relative_to(self.drive).parts)

    def server(self, flag):
        return subprocess.run([programs.need("Wine", "wineserver"), flag], env=self._environment, check=False)


def wait_for(is_so):
    deadline = time.monotonic() + PATIENCE
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@contextmanager
def fresh_wine(folder: Path):
    wine = Wine(folder)
    (folder / "prefix").mkdir()
    wine.server("--persistent")
    try:
        wine.set_up()
        yield wine
    finally:
        wine.server("--kill")  # ends the programs of this prefix alone
