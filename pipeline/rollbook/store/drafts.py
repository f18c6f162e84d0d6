"""Write a copy of the data so that it is whole or absent, and clear away what a killed run left."""

import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from rollbook.errors import StorageError

_DRAFT = re.compile(r"rollbook-unfinished-([0-9]{1,9})-[0-9a-f]{8}|\.rollbook-[0-9a-f]{8}")  # release 1 hid its drafts
_ABANDONED_AFTER = 24 * 3600  # seconds; by then its process's number may be another's


@contextmanager
def whole_or_absent(path: Path) -> Iterator[Path]:
    """A place to write, which becomes `path` only once it is complete. Errors name `path`, and never that place."""
    clear_abandoned(path.parent)
    # Not tempfile's folder: on Windows, a file made there stays private to its owner after it is moved out.
    draft = path.parent / f"rollbook-unfinished-{os.getpid()}-{secrets.token_hex(4)}" / path.name
    try:
        draft.parent.mkdir(parents=True)
        yield draft
        draft.replace(path)
    except OSError as error:
        advice = "Close it if it is open, or choose" if isinstance(error, PermissionError) else "Choose"
        raise StorageError(f"{path} cannot be written: {error.strerror}. {advice} another place.") from error
    except StorageError as error:
        raise StorageError(str(error).replace(str(draft), str(path))) from error
    finally:
        shutil.rmtree(draft.parent, ignore_errors=True)


def clear_abandoned(folder: Path) -> None:
    for draft in folder.glob("*rollbook-*"):
        with suppress(OSError):
            if found := _DRAFT.fullmatch(draft.name):
                has_died = found[1] and not psutil.pid_exists(int(found[1]))
                if has_died or time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
                    shutil.rmtree(draft)
