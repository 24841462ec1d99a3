"""The first reading of a document, which finds out whom and what it names."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from docglean.document import Document, tables_of, text_of
from docglean.record import Record
from docglean.redact.addresses import find_addresses, labelled_addresses
from docglean.redact.births import find_births, labelled_births
from docglean.redact.captions import labelled_values
from docglean.redact.copies.making import editable_parts
from docglean.redact.editor import Collector
from docglean.redact.identifiers import Identifier, find_numbers, numbers_of_people
from docglean.redact.passwords import find_passwords, passwords_in_columns
from docglean.redact.people.accounts import account_people, mailbox_people
from docglean.redact.people.census import Named
from docglean.redact.people.labels import LONGEST_LABEL, announces_people, labelled_texts, may_announce_people
from docglean.redact.people.listings import listed_people
from docglean.redact.people.monograms import Monograms
from docglean.redact.people.prose import Prose
from docglean.redact.people.signatures import captioned_people, signers
from docglean.redact.people.words import is_rare
from docglean.redact.phones import captioned_phones
from docglean.redact.rules import Rules
from docglean.redact.tokens import key_of, tokens_of
from docglean.redact.usage import Usage
from docglean.redact.vocabulary import is_forename, is_surname

_ACCOUNTS = ("author", "last_modified_by", "manager")
_PROGRAMS = ("creator", "producer", "created", "modified")
_GLUED = re.compile(r"\b[A-Z][a-z]{3,}(?=[A-Z][a-z]{2})")
"""A word that may have lost the space after it."""
_LEADERS = re.compile(r"(?:\.{2,}|_+|(?<=\w\w)\.(?=[A-Z][a-z])|(?<=[a-z]{4})\.(?= [A-Z][\w-]+\.*$))[ .]*", re.MULTILINE)
"""What OCR makes of the dotted line on which a name is typed."""
_BLANKS = re.compile(r"[_…]{2,}[._…]*")
"""The line of a form that is filled in on screen."""
_FEW_CAPITALISED = re.compile(r"[^\W\d]{3,}(?: [^\W\d]+){0,2}")


class Survey(Struct):
    """What one document holds."""

    usage: Usage
    named: Named
    numbers: set[Identifier]
    passwords: set[str]
    addresses: set[str] = set()
    births: set[str] = set()
    unreadable: set[str] = set()
    """The keys of its text that is read otherwise than it is shown."""


def survey(data: bytes, document: Document, record: Record, rules: Rules, model: Path | None = None) -> Survey:
    """Reads every page and every part. With `model`, a pretrained recogniser reads along."""
    shown, more, accounts = _texts(data, document, record)
    # With a gap, lest a folder's name and the file's author seem to be one list of people.
    text = "\n".join([shown, *more, "\n", _as_prose(record.path)])
    # A user name or a file's name in lower case must not make an ordinary word of its owner's name.
    usage = Usage("\n".join([shown, *(line for line in more if line not in accounts)]))
    named = Named(scanned=any(document.page(number).scanned for number in document.numbers))
    if "people" in rules.builtin:
        _find_people(named, text, document, usage, model)
        named.labelled |= account_people(accounts, usage)
    words = {key_of(word) for name in named.labelled | named.in_prose for word in name.words}
    numbers = {*find_numbers(text, rules.all_regions), *numbers_of_people("\n".join([text, record.path]), words)}
    numbers.update(("phones", *phone) for phone in captioned_phones(document, shown, tuple(rules.all_regions)))
    passwords = {*find_passwords(text), *passwords_in_columns(document)} if "passwords" in rules.builtin else set()
    found = Survey(usage, named, {number for number in numbers if number[0] in rules.builtin}, passwords)
    values = set(labelled_values(text, document, record))
    if "addresses" in rules.builtin:
        found.addresses = {*find_addresses(text), *labelled_addresses(values)}
    if "births" in rules.builtin:
        found.births = {*find_births(text), *labelled_births(values)}
    if document.content.format == "pdf":
        from docglean.redact.unreadable import unreadable_phrases

        found.unreadable = unreadable_phrases(data, document)
    return found


def _texts(data: bytes, document: Document, record: Record) -> tuple[str, list[str], set[str]]:
    """The text that is shown, the lines that the file and the record have besides, and the file's user names."""
    shown, collector = document.text(), Collector()
    if parts := editable_parts(data, document.content.format):
        parts.edit(collector)
        collector.texts.update(dict.fromkeys(parts.properties))
    properties = document.content.properties
    others = [
        *collector.texts,
        *(f"{value.label}: {value.text}" for value in record.fields.values() if value.corrected),
        *(text for name, text in properties.items() if name not in _PROGRAMS),
    ]
    seen = set(re.split(r"[\n\t]", shown))
    more = dict.fromkeys(line for text in others for line in text.split("\n") if line.strip() not in seen)
    return shown, list(more), collector.accounts | {properties[name] for name in _ACCOUNTS if name in properties}


def _as_prose(path: str) -> str:
    """A line to each folder, with the spaces and capitals that file names go without."""
    lines = (
        " ".join(part[start:end] for start, end, _ in tokens_of(part)) for part in path.rpartition(".")[0].split("/")
    )
    return "\n".join(line.title() if line.islower() else line for line in lines)


def _find_people(named: Named, text: str, document: Document, usage: Usage, model: Path | None) -> None:
    text = _GLUED.sub(lambda glued: f"{glued[0]} " if is_forename(key_of(glued[0])) else glued[0], text)
    text = _LEADERS.sub(" ", text) if named.scanned else _BLANKS.sub("\t", text)
    prose = Prose(text, usage)
    named.in_prose, named.doubts = prose.names | set(mailbox_people(text)), prose.doubts
    named.guesses = prose.guesses
    if model:
        from docglean.redact.people.recogniser import recognised_names

        named.in_prose |= recognised_names(text, model)
    cells = {(cell, True) for cell in _cells_under(document, announces_people)}
    cells |= {(cell, False) for cell in _cells_under(document, may_announce_people)}
    for listed, is_sure in cells.union(labelled_texts(text)):
        people = listed_people(listed, usage, sure=is_sure)
        named.labelled |= people
        if is_sure and not people and _FEW_CAPITALISED.fullmatch(listed) and _holds_a_strange_word(listed, usage):
            named.doubts.add(listed)
    for number in document.numbers:
        named.labelled.update(signers(text_of(document.page(number).blocks), usage))
    named.labelled.update(captioned_people(text, usage))
    named.monograms = Monograms.of(text)


def _holds_a_strange_word(text: str, usage: Usage) -> bool:
    return text.istitle() and any(is_rare(word, usage) or is_surname(key_of(word)) for word in text.split())


def _cells_under(document: Document, announces: Callable[[str], bool]) -> Iterator[str]:
    """The cells under each table header that passes a test."""
    for table in tables_of(block for number in document.numbers for block in document.page(number).blocks):
        columns: set[int] = set()
        for row in table.rows:
            texts = [(cell.column, text_of(cell.blocks)) for cell in row]
            headers = {column for column, text in texts if len(text) < LONGEST_LABEL and announces(text)}
            # A label in the first column has its value beside it, and other labels below it.
            is_header = len(row) > 2 and all(0 < len(text) < LONGEST_LABEL for _, text in texts)
            if is_header and headers - {0}:
                columns = headers if row is table.rows[0] or len(row) != len(table.rows[0]) else columns
            elif not headers:
                yield from (text for column, text in texts if column in columns)
