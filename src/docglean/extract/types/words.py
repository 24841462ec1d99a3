"""The word lists that lie beside this module, loaded at first use."""

from functools import cache
from pathlib import Path


def listed(name: str) -> list[str]:
    """The words of a list, without its comment lines."""
    text = Path(__file__).with_name(f"{name}.txt").read_text("utf-8")
    return " ".join(line for line in text.split("\n") if not line.startswith("#")).split()


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(listed(name))
