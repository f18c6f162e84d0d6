"""The recorder that is one HTML file, for rooms where phones cannot reach the server."""

import base64
import hashlib
import re
from importlib.resources import files

from rollbook.dice import Dice
from rollbook.lesson.dice_spec import dice_spec
from rollbook.render.templating import fill

# The live recorder's own modules, each after those that it imports.
_MODULES = ["dom", "storage", "dice", "histogram", "pad", "recorder-view", "export", "offline"]
_STYLES = ["base", "record"]


def recorder_page(dice: str, n: int, classroom: str | None) -> bytes:
    """A page that needs no server, and saves a CSV file that imports with no flags."""
    # A page opened from a file cannot import modules, so they are joined into one.
    script = re.sub(r"^(import .*;|export )", "", "\n".join(_static(f"{name}.js") for name in _MODULES), flags=re.M)
    style = "\n".join(_static(f"{name}.css") for name in _STYLES)
    policy = f"default-src 'none'; script-src '{_hash(script)}'; style-src '{_hash(style)}'"
    experiment = {"dice": dice_spec(Dice.parse(dice)), "planned": n, "class": classroom}
    return fill("web/offline.html", None, script=script, style=style, policy=policy, experiment=experiment).encode()


def _static(name: str) -> str:
    return (files("rollbook_templates") / "web" / "static" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
