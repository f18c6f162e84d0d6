"""The recorder that is one HTML file, for rooms where phones cannot reach the server."""

import base64
import hashlib
import re
from importlib.resources import files

from rollbook.dice import Dice
from rollbook.labs.lab import Lab
from rollbook.lesson.dice_spec import lab_spec
from rollbook.lesson.plan import Plan
from rollbook.render.templating import fill

_STYLES = ["base", "record"]


def recorder_page(dice: str, n: int, classroom: str | None, lab: Lab | None = None) -> bytes:
    """A page that needs no server, and saves a CSV file that imports with no flags."""
    # A page opened from a file cannot import modules, so they are joined into one.
    script = re.sub(r"^(import .*;|export )", "", "\n".join(_modules("offline.js").values()), flags=re.M)
    style = "\n".join(_static(f"{name}.css") for name in _STYLES)
    policy = f"default-src 'none'; script-src '{_hash(script)}'; style-src '{_hash(style)}'"
    experiment = {"lab": lab_spec(Plan.of(Dice.parse(dice), lab)), "planned": n, "class": classroom}
    return fill("web/offline.html", None, script=script, style=style, policy=policy, experiment=experiment).encode()


def _modules(name: str) -> dict[str, str]:
    """A module's text, after that of all it imports."""
    text, found = _static(name), dict[str, str]()
    for imported in re.findall(r'^import .* from "\./(.*)";', text, flags=re.M):
        found |= _modules(imported)
    return found | {name: text}


def _static(name: str) -> str:
    return (files("rollbook_templates") / "web" / "static" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
