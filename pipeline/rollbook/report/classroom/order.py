"""The order in which a class is listed."""

import re
import unicodedata


def in_name_order(name: str) -> str:
    """A key that sorts Student 2 before Student 10, and Émile beside Emma."""
    plain = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    return re.sub(r"\d+", lambda number: number[0].zfill(12), plain.casefold())
