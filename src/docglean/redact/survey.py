"""The first reading of a document, which finds out whom and what it names."""

from __future__ import annotations

import re
from statistics import median_high

from msgspec import Struct

from docglean.document import Document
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
from docglean.redact.people.columns import people_without_capitals
from docglean.redact.people.monograms import Monograms
from docglean.redact.people.names import Name
from docglean.redact.people.tagger import LIKELY, POSSIBLE, SURE, tag
from docglean.redact.phones import captioned_phones
from docglean.redact.rules import Rules
from docglean.redact.tokens import key_of, tokens_of
from docglean.redact.usage import Usage
from docglean.redact.vocabulary import is_anyones, is_forename, printed_cues

_ACCOUNTS = ("author", "last_modified_by", "manager")
_PROGRAMS = ("creator", "producer", "created", "modified")
_BEFORE_LEGAL_FORM = re.compile(rf"\b(\w+),? (?i:{'|'.join(printed_cues('legal_forms'))})\b")
_GLUED = re.compile(r"\b[A-Z][a-z]{3,}(?=[A-Z][a-z]{2})")
"""A word that may have lost the space after it."""
_LEADERS = re.compile(r"(?:\.{2,}|_+|(?<=\w\w)\.(?=[A-Z][a-z])|(?<=[a-z]{4})\.(?= [A-Z][\w-]+\.*$))[ .]*", re.MULTILINE)
"""What OCR makes of the dotted line on which a name is typed."""
_BLANKS = re.compile(r"[_…]{2,}[._…]*")
"""The line of a form that is filled in on screen."""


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


def survey(data: bytes, document: Document, record: Record, rules: Rules) -> Survey:
    """Reads every page and every part."""
    shown, more, accounts = _texts(data, document, record)
    # With a gap, lest a folder's name and the file's author seem to be one list of people.
    text = "\n".join([shown, *more, "\n", _as_prose(record.path, shown)])
    # A user name or a file's name in lower case must not make an ordinary word of its owner's name.
    usage = Usage("\n".join([shown, *(line for line in more if line not in accounts)]))
    named = Named(scanned=any(document.page(number).scanned for number in document.numbers), group=record.group)
    values = set(labelled_values(text, document, record))
    if "people" in rules.builtin:
        named.announced = set(people_without_capitals(values))
        _find_people(named, text, usage)
        named.sure |= account_people(accounts)
    words = {key_of(word) for name in named.sure | named.likely | named.announced for word in name.words}
    numbers = {*find_numbers(text, rules.all_regions), *numbers_of_people("\n".join([text, record.path]), words)}
    numbers.update(("phones", *phone) for phone in captioned_phones(document, shown, tuple(rules.all_regions)))
    passwords = {*find_passwords(text), *passwords_in_columns(document)} if "passwords" in rules.builtin else set()
    found = Survey(usage, named, {number for number in numbers if number[0] in rules.builtin}, passwords)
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


def _as_prose(path: str, text: str) -> str:
    """A line to each folder, with the spaces and capitals that file names go without.

    A word that the text shows to be a firm's is left out, or it would make a name with a forename beside it.
    """
    firms = set(map(key_of, _BEFORE_LEGAL_FORM.findall(text)))
    lines = (
        " ".join(
            "/" if key in firms and not is_anyones(key) else part[start:end] for start, end, key in tokens_of(part)
        )
        for part in path.rpartition(".")[0].split("/")
    )
    return "\n".join(line.title() if line.islower() else line for line in lines)


def _find_people(named: Named, text: str, usage: Usage) -> None:
    text = _GLUED.sub(lambda glued: f"{glued[0]} " if is_forename(key_of(glued[0])) else glued[0], text)
    text = _LEADERS.sub(" ", text) if named.scanned else _BLANKS.sub("\t", text)
    tagged = tag(text)
    usage.note_chances(tagged.words)
    named.never_names = {key for key, chances in tagged.words.items() if max(chances) < POSSIBLE}
    named.seldom_names = {key for key, chances in tagged.words.items() if median_high(chances) < LIKELY}
    for printed, chance in tagged.names.items():
        if POSSIBLE <= chance < LIKELY:
            named.doubts.add(printed)
        elif chance >= LIKELY and (name := Name.of(printed)):
            (named.sure if chance >= SURE else named.likely).add(name)
    named.sure.update(mailbox_people(text))
    named.monograms = Monograms.of(text)
