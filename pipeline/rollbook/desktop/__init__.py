"""`rollbook app`: the web app for one person's computer, started with no terminal."""

from rollbook.desktop.start import main, run

__all__ = ["main", "run"]
