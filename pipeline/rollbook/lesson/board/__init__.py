"""What the projector shows. It never holds a p-value, which would mislead those who watch it change."""

from rollbook.lesson.board.boards import Boards
from rollbook.lesson.board.summary import summarise

__all__ = ["Boards", "summarise"]
