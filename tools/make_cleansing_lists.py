"""Write the dictionary and the surnames that cleansing ships with.

    python tools/make_cleansing_lists.py /usr/share/dict/american-english

The dictionary is the lower-case part of SCOWL, as Debian's wamerican has it. Surnames are those of Faker's locales.
"""

import gzip
import importlib
import pkgutil
import sys
from pathlib import Path

import faker.providers.person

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


def surnames() -> set[str]:
    names: set[str] = set()
    for module in pkgutil.iter_modules(faker.providers.person.__path__):
        provider = importlib.import_module(f"faker.providers.person.{module.name}").Provider
        for attribute in ("last_names", "last_names_male", "last_names_female", "last_romanized_names"):
            listed = getattr(provider, attribute, ())
            names |= set() if isinstance(listed, property) else {key_of(name) for name in listed if " " not in name}
    return {name for name in names if name.isascii() and name.isalpha() and len(name) > 1}


def write(name: str, notice: str, words: set[str]) -> None:
    (FOLDER / f"{name}.txt.gz").write_bytes(gzip.compress((notice + "\n".join(sorted(words))).encode(), mtime=0))


if __name__ == "__main__":
    entries = Path(sys.argv[1]).read_text("utf-8").split()
    write("dictionary", SCOWL_NOTICE, {key_of(word) for word in entries if word.islower() and word.isalpha()})
    write("surnames", FAKER_NOTICE, surnames())
