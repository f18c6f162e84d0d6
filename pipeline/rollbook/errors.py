"""What can go wrong, said so that the user can mend it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

MOST_PROBLEMS_SHOWN = 50


class RollbookError(Exception):
    """The base of every error that Rollbook raises. Its message is fit to show to a user."""


class UsageError(RollbookError):
    """The request itself is wrong, whatever the data: bad dice notation, say."""


class StorageError(RollbookError):
    """A database or an output file cannot be opened or written."""


@dataclass(frozen=True)
class Problem:
    """One fault in the user's data: where it is, what it is, and how to mend it."""

    what: str
    mend: str
    file: str | None = None
    sheet: str | None = None
    place: str | None = None  # "cell C14", "line 101" or "key groups.win"

    def __str__(self) -> str:
        where = ", ".join(filter(None, [self.file, self.sheet and f'sheet "{self.sheet}"', self.place]))
        return f"{where}: {self.what} {self.mend}" if where else f"{self.what} {self.mend}"


class DataError(RollbookError):
    """Every problem found in one input. `unlisted` counts further ones that were not collected.

    It is `skippable` if all of them are bad rolls, which `skip_bad` would leave out.
    """

    def __init__(self, problems: Sequence[Problem], unlisted: int = 0, skippable: bool = False) -> None:
        super().__init__(problems, unlisted, skippable)
        self.skippable = skippable
        self.problems = tuple(problems)
        self.unlisted = unlisted

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[:MOST_PROBLEMS_SHOWN]]
        more = len(self.problems) - len(lines) + self.unlisted
        return "\n".join([*lines, f"... and {more:,} more."] if more else lines)


@dataclass(frozen=True)
class Choice:
    """One answer to a question. `options` holds the keyword arguments that give it."""

    label: str
    options: Mapping[str, str | bool] = field(default_factory=dict)

    @property
    def flags(self) -> str:
        """The same answer as it is typed on the command line."""
        return " ".join(_flag(name, value) for name, value in self.options.items())


class ChoiceNeededError(RollbookError):
    """More than one course fits, and Rollbook does not guess. Call again with one choice's options."""

    def __init__(self, question: str, choices: Sequence[Choice]) -> None:
        super().__init__(question, choices)
        self.question = question
        self.choices = tuple(choices)

    def __str__(self) -> str:
        return "\n".join([self.question, *(f"  {choice.label}: pass {choice.flags}" for choice in self.choices)])


def _flag(name: str, value: str | bool) -> str:
    flag = "--" + name.replace("_", "-")
    if isinstance(value, bool):
        return flag
    plain = all(letter.isalnum() or letter in ":,+-._" for letter in value)
    return f"{flag} {value}" if plain else f'{flag} "{value}"'
