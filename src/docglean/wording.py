"""The phrases that messages are made of."""

from collections.abc import Iterable

MOST_CHOICES = 20


def counted(count: int, noun: str) -> str:
    """A number with its noun, such as "1 record" or "1,200 records"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def shortened(text: str, length: int) -> str:
    """The text in at most so many characters, with an ellipsis if it was cut."""
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def suggestion(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """The end of a message about an unknown word: the nearest known one, or `otherwise`, or else all of them."""
    from difflib import get_close_matches

    by_lower = {name.lower(): name for name in known}
    if near := get_close_matches(word.lower(), by_lower, 1):
        return f'did you mean "{by_lower[near[0]]}"?'
    names = list(by_lower.values())
    more = ", ..." if len(names) > MOST_CHOICES else ""
    return otherwise or (f"choose from {', '.join(names[:MOST_CHOICES])}{more}" if names else "there are none")
