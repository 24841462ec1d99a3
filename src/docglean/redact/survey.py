"""The first reading of a document, which finds out whom and what it names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from docglean.document import Document, Table, tables_of, text_of
from docglean.record import Record
from docglean.redact.copies.making import editable_parts
from docglean.redact.editor import Collector
from docglean.redact.identifiers import EMAIL, Identifier, find_numbers
from docglean.redact.people import Name
from docglean.redact.prose import Prose
from docglean.redact.roles import LONGEST_LABEL, account_people, announces_people, labelled_texts, listed_people
from docglean.redact.rules import Rules
from docglean.redact.signatures import signers
from docglean.redact.tokens import encodable, key_of, tokens_of
from docglean.redact.vocabulary import Usage, is_everyday, is_forename

_ACCOUNTS = ("author", "last_modified_by", "manager")
_PROGRAMS = ("creator", "producer", "created", "modified")
_GLUED = re.compile(r"\b[A-Z][a-z]{3,}(?=[A-Z][a-z]{2})")
"""A word that may have lost the space after it."""
_LEADERS = re.compile(r"(?:\.{2,}|_+|(?<=\w\w)\.(?=[A-Z][a-z])|(?<=[a-z]{4})\.(?= [A-Z][\w-]+\.*$))[ .]*", re.MULTILINE)
"""What OCR makes of the dotted line on which a name is typed."""
_FEW_CAPITALISED = re.compile(r"[^\W\d]{3,}(?: [^\W\d]+){0,2}")
_MAILBOX = re.compile(r"([^\W\d_]{3,})[._](?:[a-z][._])?([^\W\d_]{2,})\d*@")


class Survey(Struct):
    """What one document names."""

    usage: Usage
    labelled: set[Name]
    """The people after a label or in its properties."""
    in_prose: set[Name]
    numbers: set[Identifier]
    doubts: set[str]
    """Likely names that are not taken for people."""
    scanned: bool


def survey(data: bytes, document: Document, record: Record, rules: Rules, model: Path | None = None) -> Survey:
    """Reads every page and every part. With `model`, a pretrained recogniser reads along."""
    shown = document.text()
    collector = Collector()
    if parts := editable_parts(data, document.content.format):
        parts.edit(collector)
        collector.texts.update(dict.fromkeys(parts.properties))
    properties = document.content.properties
    collector.accounts.update(properties[name] for name in _ACCOUNTS if name in properties)
    corrected = [f"{value.label}: {value.text}" for value in record.fields.values() if value.corrected]
    others = [
        *collector.texts,
        *corrected,
        _as_prose(record.path),
        *(text for name, text in properties.items() if name not in _PROGRAMS),
    ]
    seen = set(re.split(r"[\n\t]", shown))
    more = dict.fromkeys(line for text in others for line in text.split("\n") if line.strip() not in seen)
    text = "\n".join([shown, *more])
    # A user name in lower case must not make an ordinary word of its owner's name.
    usage = Usage("\n".join([shown, *(line for line in more if line not in collector.accounts)]))
    found = Survey(usage, set(), set(), set(), set(), any(document.page(n).scanned for n in document.numbers))
    found.numbers = {number for number in find_numbers(text, rules.all_regions) if number[0] in rules.builtin}
    if "people" in rules.builtin:
        text = _GLUED.sub(lambda glued: f"{glued[0]} " if is_forename(key_of(glued[0])) else glued[0], text)
        text = _LEADERS.sub(" ", text) if found.scanned else text
        prose = Prose(text, usage)
        found.in_prose, found.doubts = prose.names | set(_mailbox_names(text)), prose.doubts
        if model:
            from docglean.redact.recogniser import recognised_names

            found.in_prose |= recognised_names(text, model)
        found.labelled = account_people(collector.accounts, usage)
        for listed, is_sure in {*labelled_texts(text), *((cell, True) for cell in _people_columns(document))}:
            people = listed_people(listed, usage, sure=is_sure)
            found.labelled |= people
            if is_sure and not people and _FEW_CAPITALISED.fullmatch(listed) and listed.istitle():
                found.doubts.add(listed)
        for number in document.numbers:
            found.labelled.update(signers(text_of(document.page(number).blocks), usage))
    return found


def _as_prose(path: str) -> str:
    """A line to each folder, with the spaces and capitals that file names go without."""
    lines = (
        " ".join(part[start:end] for start, end, _ in tokens_of(part)) for part in path.rpartition(".")[0].split("/")
    )
    return "\n".join(line.title() if line.islower() else line for line in lines)


def _mailbox_names(text: str) -> Iterator[Name]:
    """As in ann.lee@example.org."""
    for address in EMAIL.findall(encodable(text)) if "@" in text else ():
        match = _MAILBOX.match(address)
        if match and is_forename(key_of(match[1])) and not any(is_everyday(key_of(word)) for word in match.groups()):
            yield Name(match[2].title(), (match[1].title(),))


def _people_columns(document: Document) -> Iterator[str]:
    """The cells under a header that announces people."""
    for table in tables_of(block for number in document.numbers for block in document.page(number).blocks):
        yield from _under_headers(table)


def _under_headers(table: Table) -> Iterator[str]:
    columns: set[int] = set()
    for row in table.rows:
        texts = [text_of(cell.blocks) for cell in row]
        headers = {
            cell.column
            for cell, text in zip(row, texts, strict=True)
            if len(text) < LONGEST_LABEL and announces_people(text)
        }
        # A label in the first column has its value beside it, and other labels below it.
        if headers - {0} and len(row) > 2 and all(0 < len(text) < LONGEST_LABEL for text in texts):
            columns = headers if row is table.rows[0] or len(row) != len(table.rows[0]) else columns
        elif not headers:
            yield from (text for cell, text in zip(row, texts, strict=True) if cell.column in columns)
