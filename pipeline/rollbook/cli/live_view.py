"""The screen that `record` redraws after each roll."""

from collections.abc import Iterator
from math import ceil

from rich.console import Console

from rollbook.analysis.evidence import evidence
from rollbook.dice import Dice
from rollbook.errors import RollbookError
from rollbook.ingest.manual import how_to_type, printable
from rollbook.lesson.recording import Recording
from rollbook.rolls import Rolls

_LINES_AROUND_BARS = 11
_FEWEST_BARS = 11
_LATEST_SHOWN = 5


class LiveView:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._dice = Dice.parse(recording.dice)
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        self._said = ""
        self._entries: list[str] = []  # a refusal stays in sight, for someone who typed on without looking
        self._stored_at: list[int] = []  # which of the entries are rolls

    def prompt(self) -> str:
        self.draw()
        return self._console.input(f"Roll {self._recording.n + 1}> ")

    def stored(self, typed: str, total: int) -> None:
        shown = printable(typed)
        self._said = (
            f"Stored roll {self._recording.n}: {shown}{'' if shown == str(total) else f', a total of {total}'}."
        )
        self._stored_at.append(len(self._entries))
        self._entries.append(printable(typed, 12))

    def undone(self, total: int) -> None:
        self._said = f"Took back roll {self._recording.n + 1}, a total of {total}."
        if self._stored_at:
            self._entries[self._stored_at.pop()] += " (undone)"

    def refused(self, typed: str, error: RollbookError) -> None:
        why = "An arrow key or the like got in. Check Num Lock, and type it again." if "\x1b" in typed else error
        self._said = f"NOT stored: {why}"
        self._entries.append(f"{printable(typed, 12)} (NOT stored)")
        self._console.bell()  # someone watching the dice will not see the message

    def draw(self) -> None:
        recording, console = self._recording, self._console
        console.clear()
        console.print(
            f"Session {recording.id}: {recording.n} of {recording.planned} rolls of {self._dice}", style="bold"
        )
        console.print("\n".join(["", *self._bars(), ""]))
        if recording.n:
            console.print(evidence(Rolls.from_tally(self._dice, recording.counts)).sentence)
        console.print(f"{how_to_type(self._dice)} u undoes, q stops.", style="dim")
        if self._entries:
            console.print("Latest: " + " | ".join(self._entries[-_LATEST_SHOWN:]))
        console.print(self._said, style="bold")

    def _bars(self) -> Iterator[str]:
        """A bar for each total: in two columns, and then in groups, if the window is too short."""
        totals, counts = self._dice.distribution.totals, self._recording.counts
        room = max(self._console.height - _LINES_AROUND_BARS, _FEWEST_BARS)
        size = ceil(len(totals) / (2 * room))
        groups = [totals[start : start + size] for start in range(0, len(totals), size)]
        labels = [str(group[0]) if len(group) == 1 else f"{group[0]} to {group[-1]}" for group in groups]
        heights = [sum(counts.get(total, 0) for total in group) for group in groups]
        columns = ceil(len(groups) / room)
        width, label_width = self._console.width // columns - 1, max(map(len, labels))
        scale = min(1, max(width - label_width - 10, 1) / max(*heights, 1))
        bars = [
            f"{label:>{label_width}} │{'█' * ceil(height * scale)} {height or ''}".ljust(width)
            for label, height in zip(labels, heights, strict=True)
        ]
        rows = ceil(len(bars) / columns)
        return ("".join(bars[row::rows]).rstrip() for row in range(rows))
