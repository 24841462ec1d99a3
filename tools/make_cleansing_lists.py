"""Write the dictionaries, surnames and places that cleansing ships with.

    python tools/make_cleansing_lists.py /usr/share/dict/american-english

The dictionary is the lower-case part of SCOWL, as Debian's wamerican has it. Surnames are those of Faker's locales.
The words of other languages are the commonest of pyspellchecker's. Places are the Unicode CLDR's, through Babel.
"""

import gzip
import importlib
import pkgutil
import sys
from pathlib import Path

import faker.providers.person
from babel import Locale
from spellchecker import SpellChecker

from docglean.extract.types.words import words
from docglean.redact.tokens import key_of

FOLDER = Path(__file__).resolve().parents[1] / "src/docglean/redact/lists"
SCOWL_NOTICE = """\
# From SCOWL. Copyright 2000-2011 by Kevin Atkinson.
# Permission to use, copy, modify, distribute and sell these word lists, the associated scripts, the output created from
# the scripts, and its documentation for any purpose is hereby granted without fee, provided that the above copyright
# notice appears in all copies and that both that copyright notice and this permission notice appear in supporting
# documentation. Kevin Atkinson makes no representations about the suitability of this array for any purpose. It is
# provided "as is" without express or implied warranty.
"""
FAKER_NOTICE = "# From Faker's locales. Copyright (c) 2012 Daniele Faraglia, MIT licence.\n"
FOREIGN_NOTICE = "# From pyspellchecker. Copyright (c) 2018-2021 Tyler Barrus, MIT licence.\n"
CLDR_NOTICE = "# From the Unicode CLDR. Copyright (c) Unicode, Inc., Unicode licence.\n"
LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")
COMMONEST = 15_000


def foreign_words() -> set[str]:
    found = set()
    for language in LANGUAGES:
        counts = SpellChecker(language=language).word_frequency.dictionary
        found |= {key_of(word) for word, _ in counts.most_common(COMMONEST) if word.isalpha() and len(word) > 3}
    return found - surnames() - words("forenames")


def given_names(dictionary: set[str]) -> set[str]:
    """Those that the value types leave out: other scripts, and a long English list that holds words as well."""
    names = listed("first_names", "first_names_male", "first_names_female")
    return (
        {name for name in names if len(name) > 2}
        - dictionary
        - words("forenames")
        - set(filter(str.isascii, surnames()))
    )


def places() -> set[str]:
    names = {name for language in ("en", *LANGUAGES, "vi") for name in Locale(language).territories.values()}
    names |= {zone.rpartition("/")[2] for zone in Locale("de").time_zones}
    return {key_of(name) for name in names}


def listed(*attributes: str) -> set[str]:
    """The names of one word in some of each locale's lists, in the scripts that have capitals."""
    names: set[str] = set()
    for module in pkgutil.iter_modules(faker.providers.person.__path__):
        provider = importlib.import_module(f"faker.providers.person.{module.name}").Provider
        for attribute in attributes:
            found = getattr(provider, attribute, ())
            names |= set() if isinstance(found, property) else {key_of(name) for name in found if " " not in name}
    return {name for name in names if name.isalpha() and name.islower() and len(name) > 1}


def surnames() -> set[str]:
    return listed("last_names", "last_names_male", "last_names_female", "last_romanized_names")


def write(name: str, notice: str, words: set[str]) -> None:
    (FOLDER / f"{name}.txt.gz").write_bytes(gzip.compress((notice + "\n".join(sorted(words))).encode(), mtime=0))


if __name__ == "__main__":
    entries = Path(sys.argv[1]).read_text("utf-8").split()
    english = {key_of(word) for word in entries if word.islower() and word.isalpha()}
    write("dictionary", SCOWL_NOTICE, english)
    write("forenames", FAKER_NOTICE, given_names(english) - foreign_words())
    write("surnames", FAKER_NOTICE, surnames())
    write("foreign", FOREIGN_NOTICE, foreign_words())
    write("places", CLDR_NOTICE, places())
