"""The board's steps, the screens that it must fit, and a script that lists what does not."""

from pathlib import Path

STAGES = ["join", "predict", "roll", "reveal", "why", "compare", "closing"]
SCREENS = [{"width": 1280, "height": 720}, {"width": 1920, "height": 1080}]
LAYOUT_FAULTS = Path(__file__).with_name("layout_faults.js").read_text(encoding="utf-8")
