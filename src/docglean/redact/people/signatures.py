"""People who sign a document: a name by itself under a place and date or closing words, or over its caption."""

from __future__ import annotations

import re
from collections.abc import Iterator

from docglean.extract.names.features import PARTICLES
from docglean.extract.types import looks_like_organisation
from docglean.extract.types.dates import looks_like_date
from docglean.redact.captions import captioned_lines
from docglean.redact.people.labels import announces_people
from docglean.redact.people.listings import credited_person, listed_people
from docglean.redact.people.names import MOST_WORDS, NAME_WORD, Name
from docglean.redact.tokens import is_unspaced, key_of
from docglean.redact.usage import Usage
from docglean.redact.vocabulary import (
    cues,
    in_dictionary,
    is_common_name,
    is_everyday,
    is_forename,
    is_place,
    is_surname,
)

_LINES_BELOW = 3
"""A firm and a post may stand above the name."""
_LONGEST_LINE = 70
_LONGEST_ACRONYM = 3
_PLACE_AND_DATE = re.compile(
    r"[^\W\d_][^\d,:]{1,40}, ?(?:[^\W\d]+\.? )?\d{1,2}(?:\D{1,16}|\D{1,8}\d{1,2}\D{1,6})\d{4}\.?"
)
"""By shape alone, since the month may be in any language."""
_NAME_CAPTION = re.compile(r"\b(?:name|nom|nome|nombre|naam|signature|unterschrift|firma|assinatura)\b", re.IGNORECASE)
_SIGNS = re.compile(r"^/s/|[()_]|\.{3,}")


def signers(page: str, usage: Usage) -> Iterator[Name]:
    """Those who sign on a page."""
    lines = [line.strip() for line in page.split("\n") if key_of(line[:_LONGEST_LINE])]
    for at, line in enumerate(lines):
        cells = [cell.strip() for cell in line.split("\t") if len(cell) < _LONGEST_LINE]
        closes = any(key_of(cell) in cues("closings") for cell in cells)
        if closes or any(_PLACE_AND_DATE.fullmatch(cell) and not looks_like_date(cell) for cell in cells):
            # At the top of a page a place and date head a letter, and a lone word under them is its subject.
            yield from _first_names(lines[at + 1 : at + 1 + _LINES_BELOW], usage, closes or 2 * at >= len(lines))


def captioned_people(text: str, usage: Usage) -> Iterator[Name]:
    """Those who stand over a caption such as "Printed name"."""
    for line, captions, below in captioned_lines(text):
        if _NAME_CAPTION.search(captions) and not listed_people(below, usage, sure=True):
            # A lone word over a lone "Name" is as likely to be a heading.
            yield from (name for name in listed_people(line, usage, sure=True) if name.given or not below)


def _first_names(lines: list[str], usage: Usage, is_end: bool) -> Iterator[Name]:
    for line in lines:
        entries = [_SIGNS.sub(" ", cell).partition(",")[0].strip() for cell in line.split("\t")]
        entries = [entry for entry in entries if entry and not _is_firm_or_post(entry)]
        if entries:
            yield from filter(None, (_signer(entry, usage, is_end) for entry in entries))
            return


def _is_firm_or_post(entry: str) -> bool:
    is_titled = any(is_forename(key_of(word)) for word in entry.split())
    return (
        looks_like_organisation(entry)
        or key_of(entry) in cues("closings")
        or (announces_people(entry) and not is_titled)
    )


def _signer(entry: str, usage: Usage, is_end: bool) -> Name | None:
    spelt = NAME_WORD.findall(entry)
    if not 0 < len(spelt) <= MOST_WORDS or NAME_WORD.sub("", entry).strip(". \xa0") or is_unspaced(entry):
        return None
    if any(word.islower() and word not in PARTICLES for word in spelt) or is_place(key_of(entry)):
        return None
    keys = [key_of(word) for word in spelt if len(word) > 1]
    if any(is_everyday(key) and not is_surname(key) for key in keys) or cues("not_people").issuperset(keys):
        return None
    is_listed = any(map(is_common_name, keys))
    if not is_listed and (not is_end or all(map(usage.has_lower, keys))):
        return None
    if len(spelt) > 1:
        return credited_person(entry)
    is_stamp = in_dictionary(keys[0]) and keys[0].endswith("ed")  # "APPROVED"
    return Name.of(entry) if is_listed or (len(keys[0]) > _LONGEST_ACRONYM and not is_stamp) else None
