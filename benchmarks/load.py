"""A whole school rolling at once, against a server on loopback, with the board open.

Each request carries one roll, as a phone's does, and paced phones ask for their status too.
Afterwards every session is compared, roll by roll, with what its
client was told had been saved.
"""

import argparse
import asyncio
import json
import random
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil

from benchmarks.measure import WORK, print_table
from rollbook import Rollbook
from tests import postgres
from tests.web.running import Server

CLIENTS = 300
FLAT_OUT_CLIENTS = 40
MOST_ROLLS_EACH = 5000
BOARD_SECONDS = 0.7
STATUS_SECONDS = 15
PATIENCE_SECONDS = 60


class Connection:
    """Just enough HTTP, kept alive, so that the clients take little of the CPU that they share with the server."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def ask(self, path: str, header: str, body: object = None) -> dict:
        self.streams = self.streams or await asyncio.open_connection("127.0.0.1", self.port)
        reader, writer = self.streams
        sent = json.dumps(body) if body else ""
        start = f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\n{header}\r\n"
        writer.write(f"{start}Content-Type: application/json\r\nContent-Length: {len(sent)}\r\n\r\n{sent}".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        answer = await reader.readexactly(int(head.lower().partition(b"content-length:")[2].split()[0]))
        if not head.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(f"{path} was refused: {answer.decode()}")
        return json.loads(answer)

    def close(self) -> None:
        if self.streams:
            self.streams[1].close()


@dataclass
class Phone:
    name: str
    token: str
    saved: list[list[int]] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)

    async def roll(self, port: int, start: float, seconds: int, paced: bool) -> None:
        connection, dice = Connection(port), random.Random(self.name)
        first = start + dice.random()
        for count in range(seconds if paced else MOST_ROLLS_EACH):
            # A paced roll is timed from when it was due, so that a stall cannot hide the rolls that it delays.
            due = first + count if paced else time.perf_counter()
            # A server that falls far behind shows in the table, as a low rate and long waits.
            if time.perf_counter() > start + seconds + (PATIENCE_SECONDS if paced else 0):
                break
            if paced:
                await asyncio.sleep(due - time.perf_counter())
            faces = [dice.randint(1, 6), dice.randint(1, 6)]
            body = {"rolls": [{"key": str(count), "faces": faces}]}
            await connection.ask("/api/rolls", f"Authorization: Bearer {self.token}", body)
            self.waits.append(time.perf_counter() - due)
            self.saved.append(faces)
        connection.close()

    async def watch(self, port: int, start: float, seconds: int) -> None:
        """Ask what counts, as the page does while its student is busy tapping."""
        connection = Connection(port)
        for due in np.arange(random.Random(self.token).random() * STATUS_SECONDS, seconds, STATUS_SECONDS):
            await asyncio.sleep(start + due - time.perf_counter())
            await connection.ask("/api/me", f"Authorization: Bearer {self.token}")
        connection.close()


async def lesson(server: Server, code: str, phones: list[Phone], seconds: int, paced: bool) -> tuple[float, float]:
    """Returns how long the rolling took, and the board's longest wait between two updates."""
    start = time.perf_counter()
    watching = [phone.watch(server.port, start, seconds) for phone in phones if paced]
    rolling = asyncio.gather(*(phone.roll(server.port, start, seconds, paced) for phone in phones), *watching)
    board, updates = Connection(server.port), [start]
    async with asyncio.timeout(seconds + 2 * PATIENCE_SECONDS):
        while not rolling.done():
            await board.ask(f"/teacher/classes/{code}/summary", f"Cookie: rollbook_teacher={server.key}")
            updates.append(time.perf_counter())
            await asyncio.wait([rolling], timeout=BOARD_SECONDS)
        await rolling
    board.close()
    return time.perf_counter() - start, float(np.diff(updates).max())


def run(db: str, server: Server, clients: int, seconds: int, paced: bool) -> list[str]:
    load = f"{clients} clients, " + ("a roll a second" if paced else "flat out")
    with Rollbook(db) as book:
        code = book.create_class(load, dice="2d6", n=100).code
        phones = [Phone(name, server.join(code, name)) for name in (f"Student {n}" for n in range(clients))]
        process = psutil.Process(server.process.pid)
        cpu_before = sum(process.cpu_times()[:2])
        took, board_gap = asyncio.run(lesson(server, code, phones, seconds, paced))
        cpu = sum(process.cpu_times()[:2]) - cpu_before
        stored = {info.student: book.show(info.id).to_dict()["faces"] or [] for info in book.list_sessions(load)}
    if stored != {phone.name: phone.saved for phone in phones}:
        sys.exit(f"{load}: the stored rolls are not those that were acknowledged.")
    waits = [wait for phone in phones for wait in phone.waits]
    return [
        load,
        f"{len(waits) / took:,.0f}",
        *(f"{1000 * wait:,.0f}" for wait in np.percentile(waits, [50, 95, 99])),
        f"{board_gap:.1f}",
        f"{sum(map(len, stored.values())):,} of {len(waits):,}",
        f"{1000 * cpu / len(waits):.2f}",
        f"{process.memory_info().rss / 1e6:.0f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    seconds = 5 if parser.parse_args().quick else 30
    WORK.mkdir(exist_ok=True)
    rows = []
    with ExitStack() as stack:
        databases = {"SQLite": str(Path(stack.enter_context(tempfile.TemporaryDirectory(dir=WORK)), "load.db"))}
        if postgres.programs_folder():
            databases["PostgreSQL"] = stack.enter_context(postgres.server())
        else:
            print("PostgreSQL is not installed, so it is left out.", file=sys.stderr)
        for kind, db in databases.items():
            with Server(db) as server:
                rows.append([kind, *run(db, server, CLIENTS, seconds, paced=True)])
                rows.append([kind, *run(db, server, FLAT_OUT_CLIENTS, seconds // 2, paced=False)])
    header = ["Database", "Load", "Rolls/s", "p50 ms", "p95 ms", "p99 ms", "Longest board gap, s", "Rolls stored"]
    print_table("Recording under load", [*header, "Server CPU ms/roll", "Server MB"], rows)


if __name__ == "__main__":
    main()
