"""Counts and lists as a sentence says them."""

from collections.abc import Iterable

MOST_LISTED = 12
NUMBER_NAMES = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_SMALL_NUMBERS = ("no", *NUMBER_NAMES[:10])


def spelt(count: int) -> str:
    return _SMALL_NUMBERS[count] if count < len(_SMALL_NUMBERS) else f"{count:,}"


def capital(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def numeral(number: int) -> str:
    return f"{number:,}".replace("-", "−")


def joined(items: Iterable[str], joiner: str = "and") -> str:
    """`2, 3 and 12`. A long list ends `and 40 more`."""
    words = list(items)
    if len(words) > MOST_LISTED:
        words[MOST_LISTED - 2 :] = [f"{len(words) - MOST_LISTED + 2:,} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def describe_values(values: Iterable[int]) -> str:
    """Faces or totals in a few words: `2 to 12`, or `1, 3, 5`."""
    rising = sorted(set(values))
    if len(rising) > 2 and rising[-1] - rising[0] == len(rising) - 1:
        return f"{rising[0]} to {rising[-1]}"
    shown = rising if len(rising) <= MOST_LISTED else [*rising[:6], "...", rising[-1]]
    return ", ".join(map(str, shown))
