"""How long a teacher and a classmate wait for a download while one student's uploads keep the server busy."""

import hmac
import http.client
import json
import tempfile
import time
from pathlib import Path

import numpy as np
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from benchmarks.measure import print_table
from rollbook import Rollbook
from tests.web.running import Server

UPLOADS = 6
SECONDS_TO_SETTLE = 2


def slow_file() -> bytes:
    """Just under a student's limit of 5 MB, in the layout that is slowest to read."""
    faces = np.random.default_rng(1).integers(1, 7, (210_000, 2))
    rows = [f"Roll {at}: {first} + {second} = {first + second}" for at, (first, second) in enumerate(faces, 1)]
    return "\n".join(rows).encode()


def send(server: Server, path: str, headers: dict[str, str], **form: object) -> http.client.HTTPConnection:
    boundary, body = encode_multipart(form)
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=600)
    connection.request("POST", path, body, headers | {"Content-Type": f"multipart/form-data; boundary={boundary}"})
    return connection


def wait_for(server: Server, path: str, headers: dict[str, str], **form: object) -> str:
    start = time.perf_counter()
    connection = send(server, path, headers, **form)
    outcome = json.loads(connection.getresponse().read().splitlines()[-1])
    connection.close()
    return f"{time.perf_counter() - start:.1f} s" if "file" in outcome else "refused"


def scene(folder: Path, uploads: int, *, leaves: bool) -> list[str]:
    with Rollbook(folder / "class.db") as book:
        code = book.create_class("8B").code
    with Server(folder / "class.db") as server:
        tokens = [server.join(code, name) for name in ("Uploader", "Classmate")]
        server.call("/api/rolls", {"rolls": [{"key": "1", "faces": [3, 4]}]}, tokens[1])
        uploader, classmate = ({"Authorization": f"Bearer {token}"} for token in tokens)
        csrf = hmac.new(server.key.encode(), b"csrf", "sha256").hexdigest()
        teacher = {"Cookie": f"rollbook_teacher={server.key}", "X-CSRF-Token": csrf}
        downloads = [("/teacher/export", teacher, {"class": code}), ("/api/report", classmate, {"format": "html"})]
        for path, headers, form in downloads:
            wait_for(server, path, headers, **form)  # the workers start
        (folder / "log.csv").write_bytes(slow_file())
        connections = []
        for _ in range(uploads):
            with (folder / "log.csv").open("rb") as file:
                connections.append(send(server, "/api/upload", uploader, file=FileStorage(file, "log.csv")))
        time.sleep(SECONDS_TO_SETTLE)
        for connection in connections if leaves else []:
            connection.close()
        waits = [wait_for(server, path, headers, **form) for path, headers, form in downloads]
        for connection in connections:
            connection.close()
        return waits


def main() -> None:
    rows = []
    for name, uploads, leaves in [("None", 0, False), ("Waits for them", UPLOADS, False), ("Leaves", UPLOADS, True)]:
        with tempfile.TemporaryDirectory() as folder:
            rows.append([name, *scene(Path(folder), uploads, leaves=leaves)])
    header = ["The uploader", "Teacher's export", "Then a classmate's report"]
    print_table(f"Waiting behind {UPLOADS} uploads of 5 MB by one student", header, rows)


if __name__ == "__main__":
    main()
