"""A whole school rolling at once, against a server on loopback, with the board open.

Each request carries one roll, as a phone's does, and paced phones ask for their status too. The board is at its
costliest: street craps, with theory and names shown. Afterwards every session is compared, roll by roll, with what
its client was told had been saved. A search by halves then finds the largest crowd that the server keeps up with.
"""

import argparse
import asyncio
import json
import random
import sys
import tempfile
import time
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from math import ceil
from pathlib import Path
from uuid import uuid4

import numpy as np
import psutil

from benchmarks.measure import WORK, print_table
from rollbook import Rollbook
from rollbook.context import Context
from rollbook.lesson.switches import set_switches
from tests import postgres
from tests.web.running import Server

CLIENTS = 300
CROWDS = (400, 500, 750, 1000, 1250, 1500, 1750)
LARGEST_CLASS = 1000
SLOWEST_P95 = 0.1  # seconds
FLAT_OUT_CLIENTS = 40
MOST_ROLLS_EACH = 5000
BOARD_SECONDS = 0.7
STATUS_SECONDS = 15
PATIENCE_SECONDS = 5  # for a server that has fallen behind
HUNG_SECONDS = 120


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
    connection: Connection
    saved: list[list[int]] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)
    lab_key: str = ""

    async def ask(self, path: str, body: object = None) -> dict:
        return await self.connection.ask(path, f"Authorization: Bearer {self.token}", body)

    async def ask_status(self) -> None:
        self.lab_key = (await self.ask(f"/api/me?lab={self.lab_key}"))["lab_key"]

    async def roll(self, start: float, seconds: int, paced: bool) -> None:
        dice = random.Random(self.name)
        first, status_turn = start + dice.random(), dice.randrange(STATUS_SECONDS)
        for count in range(seconds if paced else MOST_ROLLS_EACH):
            # A paced roll is timed from when it was due, so that a stall cannot hide the rolls that it delays.
            due = first + count if paced else time.perf_counter()
            # A server that falls far behind shows in the table, as a low rate and long waits.
            if time.perf_counter() > start + seconds + (PATIENCE_SECONDS if paced else 0):
                break
            if paced:
                await asyncio.sleep(due - time.perf_counter())
            faces = [dice.randint(1, 6), dice.randint(1, 6)]
            await self.ask("/api/rolls", {"rolls": [{"key": dice.randbytes(8).hex(), "faces": faces, "dice": "2d6"}]})
            self.waits.append(time.perf_counter() - due)
            self.saved.append(faces)
            if paced and count % STATUS_SECONDS == status_turn:
                await self.ask_status()
        self.connection.close()


async def board(server: Server, code: str, rolling: asyncio.Future) -> float:
    """Returns the longest time for which the board's count stood still."""
    connection, n, changes = Connection(server.port), 0, [time.perf_counter()]
    while not rolling.done():
        shown = await connection.ask(f"/teacher/classes/{code}/summary?names", f"Cookie: rollbook_teacher={server.key}")
        if shown["n"] != n:
            n = shown["n"]
            changes.append(time.perf_counter())
        await asyncio.wait([rolling], timeout=BOARD_SECONDS)
    connection.close()
    return float(np.diff([*changes, time.perf_counter()]).max())


async def lesson(server: Server, codes: list[str], phones: list[Phone], seconds: int, paced: bool) -> tuple[float, ...]:
    """Returns how long the rolling took, the boards' longest wait between two updates, and the server's CPU time."""
    await asyncio.gather(*(phone.ask_status() for phone in phones))  # a page has loaded before its student rolls
    process = psutil.Process(server.process.pid)
    start, cpu_before = time.perf_counter(), sum(process.cpu_times()[:2])
    rolling = asyncio.gather(*(phone.roll(start, seconds, paced) for phone in phones))
    async with asyncio.timeout(seconds + HUNG_SECONDS):
        gaps = await asyncio.gather(*(board(server, code, rolling) for code in codes))
        await rolling
    return time.perf_counter() - start, max(gaps), sum(process.cpu_times()[:2]) - cpu_before


def run(db: str, server: Server, clients: int, seconds: int, paced: bool) -> tuple[list[str], float]:
    """Returns a row of the table, and the p95."""
    load = f"{clients:,} clients, " + ("a roll a second" if paced else "flat out")
    with Rollbook(db) as book, closing(Context(db)) as context:
        classes = [f"{load} {uuid4().hex[:8]}" for _ in range(ceil(clients / LARGEST_CLASS))]
        codes = [book.create_class(name, lab="craps", n=MOST_ROLLS_EACH).code for name in classes]
        names = [f"Student {number}" for number in range(clients)]
        phones = [
            Phone(name, server.join(codes[at % len(codes)], name), Connection(server.port))
            for at, name in enumerate(names)
        ]
        for code in codes:
            set_switches(context, code, {"theory_revealed": True})
            server.call(f"/teacher/classes/{code}/summary", teacher_key=server.key)
        took, board_gap, cpu = asyncio.run(lesson(server, codes, phones, seconds, paced))
        sessions = [info for name in classes for info in book.list_sessions(name)]
        stored = {info.student: book.show(info.id).to_dict()["faces"] or [] for info in sessions}
    if stored != {phone.name: phone.saved for phone in phones}:
        sys.exit(f"{load}: the stored rolls are not those that were acknowledged.")
    waits = [wait for phone in phones for wait in phone.waits]
    row = [
        load,
        f"{len(waits) / took:,.0f}",
        *(f"{1000 * wait:,.0f}" for wait in np.percentile(waits, [50, 95, 99])),
        f"{board_gap:.1f}",
        f"{sum(map(len, stored.values())):,} of {len(waits):,}",
        f"{1000 * cpu / len(waits):.2f}",
        f"{psutil.Process(server.process.pid).memory_info().rss / 1e6:.0f}",
    ]
    return row, float(np.percentile(waits, 95))


def most_held(db: str, server: Server, seconds: int, crowds: Sequence[int]) -> tuple[list[list[str]], str]:
    """Returns a row for each crowd that was tried, and the largest that the server held."""
    rows = {}

    def is_too_many(clients: int) -> bool:
        rows[clients], p95 = run(db, server, clients, seconds, paced=True)
        return p95 >= SLOWEST_P95

    held = bisect_left(crowds, True, key=is_too_many)
    found = f"{crowds[held - 1]:,}" if held else f"fewer than {crowds[0]:,}"
    return [rows[clients] for clients in sorted(rows)], found + " or more" * (held == len(crowds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--crowds", type=int, nargs="+", help="the numbers of phones to search among")
    parser.add_argument("--search", choices=["SQLite", "PostgreSQL"], default="SQLite", help="where to search")
    options = parser.parse_args()
    seconds = 4 if options.quick else 20
    crowds = sorted(options.crowds or ((500,) if options.quick else CROWDS))
    allow_open_files()
    WORK.mkdir(exist_ok=True)
    rows, held = [], []
    with ExitStack() as stack:
        databases = {"SQLite": str(Path(stack.enter_context(tempfile.TemporaryDirectory(dir=WORK)), "load.db"))}
        if postgres.programs_folder():
            databases["PostgreSQL"] = stack.enter_context(postgres.server())
        else:
            print("PostgreSQL is not installed, so it is left out.", file=sys.stderr)
        for kind, db in databases.items():
            with Server(db) as server:
                rows.append([kind, *run(db, server, CLIENTS, seconds, paced=True)[0]])
                rows.append([kind, *run(db, server, FLAT_OUT_CLIENTS, seconds // 2, paced=False)[0]])
                if kind == options.search:
                    tried, most = most_held(db, server, seconds, crowds)
                    rows += [[kind, *row] for row in tried]
                    held.append([kind, most])
    header = ["Database", "Load", "Rolls/s", "p50 ms", "p95 ms", "p99 ms", "Longest board gap, s", "Rolls stored"]
    print_table("Recording under load", [*header, "Server CPU ms/roll", "Server MB"], rows)
    title = f"The most phones at a roll a second, with p95 under {1000 * SLOWEST_P95:.0f} ms"
    print_table(title, ["Database", "Phones"], held)


def allow_open_files() -> None:
    """Each client holds a connection, and the usual limit is 1,024."""
    if sys.platform == "linux":
        process = psutil.Process()
        most = process.rlimit(psutil.RLIMIT_NOFILE)[1]
        process.rlimit(psutil.RLIMIT_NOFILE, (most, most))


if __name__ == "__main__":
    main()
