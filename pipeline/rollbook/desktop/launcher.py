"""Something to double-click on macOS and Linux. On Windows, the installer makes it."""

import plistlib
import re
import shlex
import sys
from importlib.resources import files
from pathlib import Path

import platformdirs

from rollbook.errors import UsageError

_ARGUMENTS = "-P -m rollbook.desktop"  # -P: import nothing from the folder in which it starts


def make_launcher(system: str = sys.platform, python: str = sys.executable) -> Path:
    if system == "win32":
        raise UsageError("On Windows, Rollbook's installer puts it in the Start menu.")
    return _mac_bundle(python) if system == "darwin" else _desktop_entry(python)


def _mac_bundle(python: str) -> Path:
    bundle = Path.home() / "Applications" / "Rollbook.app"
    script = bundle / "Contents" / "MacOS" / "Rollbook"
    script.parent.mkdir(parents=True, exist_ok=True)
    # In the background, since macOS does not start a bundle again while its program runs.
    script.write_text(f"#!/bin/sh\nnohup {shlex.quote(python)} {_ARGUMENTS} >/dev/null 2>&1 &\n", encoding="utf-8")
    script.chmod(0o755)
    about = {"CFBundleName": "Rollbook", "CFBundleExecutable": script.name, "CFBundlePackageType": "APPL"}
    (bundle / "Contents" / "Info.plist").write_bytes(plistlib.dumps(about | {"CFBundleIdentifier": "local.rollbook"}))
    return bundle


def _desktop_entry(python: str) -> Path:
    entry = platformdirs.user_data_path() / "applications" / "rollbook.desktop"
    entry.parent.mkdir(parents=True, exist_ok=True)
    # The format escapes twice: once for the quotation marks, and once for any value.
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", python).replace("\\", "\\\\").replace("%", "%%")
    lines = [
        "[Desktop Entry]",
        "Type=Application",
        "Name=Rollbook",
        "Comment=Run a dice experiment and write it up",
        f'Exec="{quoted}" {_ARGUMENTS}',
        f"Icon={files('rollbook_templates') / 'web' / 'static' / 'icon.svg'}",
        "Categories=Education;Math;",
    ]
    entry.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return entry
