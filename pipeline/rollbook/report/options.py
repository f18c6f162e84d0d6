"""What the reader of a report can choose."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from rollbook.errors import UsageError
from rollbook.report.own_words import OwnWords
from rollbook.rolls import Rolls

Level = Literal["basic", "standard", "advanced"]
LEVELS: tuple[Level, ...] = get_args(Level)


@dataclass(frozen=True)
class Pool:
    """Whose trials a class's report is about."""

    classroom: str | None
    students: int


@dataclass(frozen=True)
class ReportOptions:
    level: Level = "standard"
    own_words: OwnWords = field(default_factory=OwnWords)
    prompts: bool = False  # leave a question and writing space wherever `own_words` has nothing
    templates: Path | None = None  # a teacher's folder, searched before Rollbook's own templates
    class_rolls: Rolls | None = None  # the whole class's, to set beside the student's; only the counts are used

    def __post_init__(self) -> None:
        if self.level not in LEVELS:
            raise UsageError(f'There is no level "{self.level}". Choose one of {", ".join(LEVELS)}.')
