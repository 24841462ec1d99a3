"""The spelling in which a user typed a field's name, such as "CAS Number" for `cas_number`."""

import json
import sqlite3

from docglean.store.database import get_meta, set_meta, transaction
from docglean.text import slug, squeeze

_KEY = "headings"


def typed_headings(db: sqlite3.Connection) -> dict[str, str]:
    """The typed spellings, by field name."""
    headings: dict[str, str] = json.loads(get_meta(db, _KEY, "{}"))
    return headings


def keep_heading(db: sqlite3.Connection, name: str, typed: str) -> None:
    """Remember how a name was typed, unless that was the name itself or says something else."""
    if typed != name and slug(typed, "_") == name:
        with transaction(db):
            set_meta(db, _KEY, json.dumps(typed_headings(db) | {name: squeeze(typed)}))
