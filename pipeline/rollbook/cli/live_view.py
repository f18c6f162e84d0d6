"""The screen that `record` redraws after each roll."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil

from rich.console import Console

from rollbook.analysis.evidence import evidence
from rollbook.dice.decay import Decay
from rollbook.errors import RollbookError
from rollbook.ingest.manual import how_to_type, printable
from rollbook.lesson.recording import Recording
from rollbook.results import Outcome
from rollbook.rolls import Rolls
from rollbook.words import capital

_LINES_AROUND_BARS = 11
_FEWEST_BARS = 11
_LATEST_SHOWN = 5

Bar = tuple[str, int, str]  # its label, its length, and the words at its end


class LiveView:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        self._said = ""
        self._entries: list[str] = []  # a refusal stays in sight, for someone who typed on without looking
        self._stored_at: list[int] = []  # which of the entries are rolls

    def show(self, recording: Recording) -> None:
        """Turn to this part of the lab."""
        if recording is not self._recording:
            self._recording = recording
            self._said = f"NEW PART. {recording._dice.title}: {recording._dice.instruction}."
            self._console.bell()

    def prompt(self) -> str:
        self.draw()
        return self._console.input(f"{capital(self._recording._dice.trial)} {self._recording.n + 1}> ")

    def stored(self, typed: str, outcome: Outcome) -> None:
        shown, recording = printable(typed), self._recording
        said = shown if shown == str(outcome) else f"{shown}, {self._named(outcome)}"
        self._said = f"Stored {recording._dice.trial} {recording.n}: {said}."
        self._stored_at.append(len(self._entries))
        self._entries.append(printable(typed, 12))

    def undone(self, outcome: Outcome) -> None:
        self._said = f"Took back {self._recording._dice.trial} {self._recording.n + 1}, {self._named(outcome)}."
        if self._stored_at:
            self._entries[self._stored_at.pop()] += " (undone)"

    def refused(self, typed: str, error: RollbookError) -> None:
        why = "An arrow key or the like got in. Check Num Lock, and type it again." if "\x1b" in typed else error
        self._said = f"NOT stored: {why}"
        self._entries.append(f"{printable(typed, 12)} (NOT stored)")
        self._console.bell()  # someone watching the dice will not see the message

    def _named(self, outcome: Outcome) -> str:
        """`Red`, `a total of 7`, `number of heads 6`."""
        dice = self._recording._dice
        if isinstance(outcome, str):
            return dict(dice.names.values())[outcome]
        word = dice.typed_word
        return f"{word} {outcome}" if dice.shape == "race" or " " in word else f"a {word} of {outcome}"

    def draw(self) -> None:
        recording, console = self._recording, self._console
        dice, trial = recording._dice, recording._trial
        console.clear()
        console.print(f"Session {recording.id}: {recording._progress()} of {trial}", style="bold")
        if isinstance(dice, Decay):
            bars, notes = self._dice_left(dice), []
        else:
            trials = recording._trials()
            bars = self._counts(trials.binned(recording.planned))
            notes = [evidence(trials.binned(recording.planned)).sentence] if trials.n else []
            notes += self._under_way() if trial != dice else []
        console.print("\n".join(["", *self._drawn(bars), "", *notes]))
        undo, stop = (word if dice.total_named(word[0]) is not None else word[0] for word in ("undo", "quit"))
        more = ", > moves on to the next part" if recording._later else ""
        console.print(f"{how_to_type(dice)} {undo} undoes, {stop} stops{more}.", style="dim")
        if self._entries:
            console.print("Latest: " + " | ".join(self._entries[-_LATEST_SHOWN:]))
        console.print(self._said, style="bold")

    @property
    def _room(self) -> int:
        return max(self._console.height - _LINES_AROUND_BARS, _FEWEST_BARS)

    def _counts(self, rolls: Rolls) -> list[Bar]:
        """A bar for each outcome, or for groups of them if even two columns are too short."""
        dice, totals = rolls.dice, rolls.dice.distribution.totals
        size = ceil(len(totals) / (2 * self._room))
        bars = []
        for group in (totals[start : start + size] for start in range(0, len(totals), size)):
            first, last = dice.label(group[0]), dice.label(group[-1])
            count = sum(rolls.counts.get(total, 0) for total in group)
            bars.append((first if len(group) == 1 else f"{first} to {last}", count, str(count or "")))
        return bars

    def _dice_left(self, dice: Decay) -> list[Bar]:
        left = [dice.start, *self._recording._recorded().runs[0].tolist()]
        bars = [
            (str(throw or "start"), count, f"{count} (theory {dice.start * float(1 - dice.chance) ** throw:.1f})")
            for throw, count in enumerate(left)
        ]
        return bars[-self._room :]

    def _under_way(self) -> list[str]:
        """Where single rolls are typed, how far the race, wait or bet has got."""
        recorded, trial = self._recording._recorded(), self._recording._trial
        trials, made = recorded.as_trials(trial)
        if not made:
            return (
                [f"{capital(trial.trial)} {trials.n} is over: {trial.label(trials.runs[0][-1])}."] if trials.n else []
            )
        moves = Counter(recorded.runs[0][-made:].tolist()).most_common(3) if trial.shape == "race" else []
        leaders = ", ".join(f"{trial.label(horse)} has made {count}" for horse, count in moves)
        return [f"{capital(trial.trial)} {trials.n + 1} is at {recorded.dice.trial} {made}{leaders and ': '}{leaders}."]

    def _drawn(self, bars: Sequence[Bar]) -> Iterator[str]:
        labels, heights, ends = zip(*bars, strict=True)
        columns = ceil(len(bars) / self._room)
        width, label_width = self._console.width // columns - 1, max(map(len, labels))
        scale = min(1, max(width - label_width - max(*map(len, ends), 6) - 4, 1) / max(*heights, 1))
        lines = [f"{label:>{label_width}} │{'█' * ceil(size * scale)} {end}".ljust(width) for label, size, end in bars]
        rows = ceil(len(lines) / columns)
        return ("".join(lines[row::rows]).rstrip() for row in range(rows))
