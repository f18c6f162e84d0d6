"""The cookie that remembers who has joined on a device, since Safari deletes what scripts store after a week.

It is only ever swapped for a token, by a page of this site. No route changes anything stored on its strength alone.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from flask import Response, request

from rollbook.web.guards import is_https

NAME = "rollbook_seats"
LASTS = timedelta(days=365)
MOST_HELD = 30


@dataclass(frozen=True)
class Held:
    is_own: bool  # the latest to join said that the device is theirs alone
    tokens: tuple[str, ...]  # the latest first

    def with_tokens(self, newer: Sequence[str]) -> "Held":
        tokens = dict.fromkeys(token for token in [*newer, *self.tokens] if re.fullmatch("[0-9a-f]{40,64}", token))
        return Held(self.is_own, tuple(tokens)[:MOST_HELD])

    def kept_by(self, response: Response) -> Response:
        text = ".".join(["own" if self.is_own else "shared", *self.tokens])
        response.set_cookie(NAME, text, LASTS, path="/api/", secure=is_https(), httponly=True, samesite="Strict")
        return response


def read() -> Held:
    kind, *tokens = request.cookies.get(NAME, "").split(".")
    return Held(kind == "own", ()).with_tokens(tokens)
