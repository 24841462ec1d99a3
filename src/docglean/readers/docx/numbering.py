"""The numbering part: the definitions of lists."""

from __future__ import annotations

from functools import lru_cache

from docglean.readers.docx.names import VAL, W, is_on, transitional, value_of
from docglean.readers.lists import LEVELS, Level, ListDefinition
from docglean.readers.package import Element, integer, parse_xml


class Numbering:
    """A document's lists, each read when it is first used."""

    def __init__(self, part: bytes | None) -> None:
        children = list(parse_xml(transitional(part))) if part else []
        self._abstract = {e.get(W + "abstractNumId"): e for e in children if e.tag == W + "abstractNum"}
        self._lists = {integer(e.get(W + "numId")): e for e in children if e.tag == W + "num"}
        self._read: dict[int, tuple[ListDefinition | None, dict[str, int]]] = {}

    def find(self, number: int, depth: int | None, style: str) -> tuple[ListDefinition | None, int]:
        """A list, and a paragraph's depth in it: its own, else that of the level which names its style."""
        if number not in self._read:
            self._read[number] = self._definition(number)
        definition, depths = self._read[number]
        return definition, depths.get(style, 0) if depth is None else depth

    def _definition(self, number: int) -> tuple[ListDefinition | None, dict[str, int]]:
        element = self._lists.get(number)
        abstract = None if element is None else self._abstract.get(value_of(element, "abstractNumId"))
        if element is None or abstract is None:
            return None, {}
        if link := value_of(abstract, "numStyleLink"):
            abstract = next((e for e in self._abstract.values() if value_of(e, "styleLink") == link), abstract)
        levels = {integer(level.get(W + "ilvl")): level for level in abstract.iterchildren(W + "lvl")}
        restarts = {}
        for override in element.iterchildren(W + "lvlOverride"):
            depth = integer(override.get(W + "ilvl"))
            levels |= dict.fromkeys([depth], level) if (level := override.find(W + "lvl")) is not None else {}
            if start := value_of(override, "startOverride"):
                restarts[depth] = integer(start)
        read = {depth: _level(level, restarts.get(depth)) for depth, level in levels.items() if 0 <= depth < LEVELS}
        depths = {style: depth for depth, level in levels.items() if (style := value_of(level, "pStyle"))}
        return ListDefinition(abstract.get(W + "abstractNumId"), read, restarts), depths


def _level(element: Element, start: int | None) -> Level:
    # A custom format comes first in an mc:AlternateContent, and its fallback last.
    formats = [format.get(VAL, "") for format in element.iter(W + "numFmt")]
    return Level(
        formats[-1] if formats else "decimal",
        value_of(element, "lvlText") or "",
        integer(value_of(element, "start")) if start is None else start,
        is_on(element, "isLgl"),
        integer(value_of(element, "lvlRestart"), LEVELS),
    )


numbering_in = lru_cache(maxsize=32)(Numbering)
