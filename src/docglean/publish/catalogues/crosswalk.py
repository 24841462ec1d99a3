"""The crosswalk: terms, each with the fields that it comes from and its place in every catalogue format."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import asdict, replace

from docglean.errors import TemplateError
from docglean.publish.publication import file_name
from docglean.publish.values import is_empty, one_line, shown
from docglean.record import Record, Rows
from docglean.templates.loading import load_yaml

Target = Literal["dc", "marc", "dspace", "bibtex", "ris"]
ISO_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?")

_ELEMENTS = (
    "title|creator|subject|description|publisher|contributor|date|type|format|identifier|source|language|relation"
    "|coverage|rights"
)
_TARGETS = {
    "dc": (_ELEMENTS, "one of the fifteen Dublin Core elements, such as subject"),
    "marc": (r"(?!00)\d{3} [\d#]{2} \$[a-z\d]( \$[a-z\d] [^$]+)*", 'a data field such as "500 ## $a"'),
    "dspace": (r"[a-zA-Z]+(\.[a-zA-Z]+)?", "an element and maybe a qualifier, such as contributor.author"),
    "bibtex": (r"[a-z]+", "a field such as note"),
    "ris": (r"(?!TY|ER)[A-Z][A-Z\d]", "a tag such as N1"),
}


class Term(Struct, kw_only=True):
    """What is None in a user's file stays as the built-in crosswalk has it."""

    sources: list[str] | None = field(name="from", default=None)
    take: Literal["first", "rest", "all"] | None = None
    unless: list[str] | None = None
    value: str | None = None
    dc: str | None = None
    marc: str | None = None
    dspace: str | None = None
    bibtex: str | None = None
    ris: str | None = None


@dataclass(frozen=True)
class Crosswalk:
    terms: dict[str, Term]

    def values(self, record: Record) -> dict[str, list[str]]:
        """Each term's values. A record without a title goes by its file's name, as every catalogue demands one."""
        found = {name: _values(term, record) for name, term in self.terms.items()}
        found["title"] = found["title"] or [one_line(file_name(record))]
        # DSpace and MARC index a date only in this form; any other would spoil the record.
        found["date"] = [date[0] for text in found["date"] if (date := ISO_DATE.fullmatch(text.partition("T")[0]))]
        for name, term in self.terms.items():
            given = [text for other in term.unless or () for text in found[other]]
            found[name] = [text for text in found[name] if not any(text in other for other in given)]
        return found

    def placed(self, values: dict[str, list[str]], target: Target) -> Iterator[tuple[str, str]]:
        """Each value with its place in a format."""
        for name, texts in values.items():
            if place := getattr(self.terms[name], target):
                yield from ((place, text) for text in texts)


def _values(term: Term, record: Record) -> list[str]:
    for source in term.sources or ():
        if texts := list(dict.fromkeys(filter(None, map(one_line, _source(source, record))))):
            return texts[:1] if term.take == "first" else texts[1:] if term.take == "rest" else texts
    return [one_line(term.value)] if term.value else []


def _source(source: str, record: Record) -> list[str]:
    if source.startswith("dc:"):
        return record.dc.get(source.removeprefix("dc:"), [])
    value = record.fields.get(source)
    if value is None or is_empty(value):
        return []
    content = value.value
    return content if isinstance(content, list) else [value.text if isinstance(content, Rows) else shown(content)]


@cache
def _builtin() -> dict[str, Term]:
    return load_yaml(Path(__file__).with_name("crosswalk.yaml"), dict[str, Term])


def load_crosswalk(path: Path | None = None) -> Crosswalk:
    """The built-in crosswalk, with a user's changes laid over it."""
    terms = dict(_builtin())
    changes = load_yaml(path, dict[str, Term]) if path else {}
    for name, change in changes.items():
        for target, (pattern, example) in _TARGETS.items():
            if (place := getattr(change, target)) and not re.fullmatch(pattern, place):
                raise TemplateError(f'{path}: "{place}" in term "{name}" cannot be its "{target}"; give {example}')
        for other in set(change.unless or ()) - terms.keys() - changes.keys():
            raise TemplateError(f'{path}: "unless" in term "{name}" names "{other}", which is no term')
        if name not in terms and not (change.sources or change.value):
            raise TemplateError(
                f'{path}: the new term "{name}" needs "from" or "value"; built in are {", ".join(terms)}'
            )
        given = {key: setting for key, setting in asdict(change).items() if setting is not None}
        terms[name] = replace(terms.get(name, change), **given)
    return Crosswalk(terms)
