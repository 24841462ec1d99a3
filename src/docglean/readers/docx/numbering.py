"""The numbering part: the definitions of lists."""

from __future__ import annotations

from functools import lru_cache

from docglean.readers.docx.names import OFF, VAL, W, transitional, value_of, values_of
from docglean.readers.lists import LEVELS, Level, ListDefinition
from docglean.readers.package import integer, parse_xml


class Numbering:
    """A document's lists, each read when it is first used."""

    def __init__(self, part: bytes | None) -> None:
        root = parse_xml(transitional(part or b"<none/>"))
        self._abstract = {e.get(W + "abstractNumId"): e for e in root.iterchildren(W + "abstractNum")}
        self._lists = {integer(e.get(W + "numId")): e for e in root.iterchildren(W + "num")}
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
        elements = {integer(level.get(W + "ilvl")): level for level in abstract.iterchildren(W + "lvl")}
        restarts = {}
        for override in element.iterchildren(W + "lvlOverride"):
            depth = integer(override.get(W + "ilvl"))
            for level in override.iterchildren(W + "lvl"):
                elements[depth] = level
            if start := value_of(override, "startOverride"):
                restarts[depth] = integer(start)
        levels, depths = {}, {}
        for depth in elements.keys() & range(LEVELS):
            values = values_of(elements[depth])
            if "numFmt" not in values:  # a custom format stands in an mc:AlternateContent, before its fallback
                for format in elements[depth].iter(W + "numFmt"):
                    values["numFmt"] = format.get(VAL, "")
            levels[depth] = Level(
                values.get("numFmt", "decimal"),
                values.get("lvlText", ""),
                restarts.get(depth, integer(values.get("start"))),
                values.get("isLgl", "0") not in OFF,
                integer(values.get("lvlRestart"), LEVELS),
            )
            if "pStyle" in values:
                depths[values["pStyle"]] = depth
        return ListDefinition(abstract.get(W + "abstractNumId"), levels, restarts), depths


numbering_in = lru_cache(maxsize=32)(Numbering)
