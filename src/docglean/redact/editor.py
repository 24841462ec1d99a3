"""What is done with each text of a document: it is collected for the survey, or cleansed and accounted for."""

from __future__ import annotations

from collections import Counter
from typing import Literal, Protocol

from msgspec import Struct

from docglean.redact.finder import Context, Finder
from docglean.redact.hits import Hit, replaced
from docglean.redact.key import as_identifier
from docglean.text import squeeze

Role = Literal["prose", "path", "name", "account", "setting"]
"""A text is for people to read, or is a path, or names a bookmark or a user, or is for a program to read."""

_CONTEXT = 40


class Editor(Protocol):
    def hits(self, text: str, role: Role = "prose") -> list[Hit]:
        """What to replace in a text."""


class Replacement(Struct):
    """One replacement in its context."""

    rule: str
    before: str
    text: str
    after: str
    replacement: str


class Collector:
    """Replaces nothing, and keeps what it is shown."""

    def __init__(self) -> None:
        self.texts: dict[str, None] = {}
        self.accounts: set[str] = set()

    def hits(self, text: str, role: Role = "prose") -> list[Hit]:
        if role == "account":
            self.accounts.add(text)
        elif role != "setting":
            self.texts[text] = None
        return []


class Cleanser:
    """Finds what is to be hidden in one document or record, and notes it."""

    def __init__(self, finder: Finder, context: Context) -> None:
        self.finder, self.context = finder, context
        self.replacements: list[Replacement] = []

    def hits(self, text: str, role: Role = "prose") -> list[Hit]:
        hits = self.unnoted(text, role)
        for hit in hits:
            before, after = text[max(hit.start - _CONTEXT, 0) : hit.start], text[hit.end : hit.end + _CONTEXT]
            around = squeeze(f"{before}|")[:-1], squeeze(f"|{after}")[1:]
            self.replacements.append(
                Replacement(hit.rule, around[0], text[hit.start : hit.end], around[1], hit.replacement)
            )
        if role in ("path", "name", "setting"):
            return [Hit(hit.start, hit.end, hit.rule, as_identifier(hit.replacement)) for hit in hits]
        return hits

    def unnoted(self, text: str, role: Role = "prose") -> list[Hit]:
        """The hits in a text that is only another view of one that is counted."""
        if role == "account":
            return self.finder.account(text, self.context)
        return self.finder.find(text, self.context, is_name=role in ("path", "name"), is_prose=role != "setting")

    def leaks(self, text: str, role: Role = "prose") -> list[Hit]:
        """The hits that a cleansed text must not have, whatever stands around them."""
        return self.finder.leaks(text, self.context, is_prose=role != "setting")

    def quiet(self) -> Cleanser:
        """One that finds the same, and whose replacements are not counted here."""
        return Cleanser(self.finder, self.context)

    def counts(self) -> dict[str, int]:
        return dict(Counter(replacement.rule for replacement in self.replacements))


def edited(editor: Editor, text: str, role: Role = "prose") -> str:
    """The text with the editor's replacements."""
    return replaced(text, editor.hits(text, role)) if text else text
