"""The filters that search and every export share, checked against a collection."""

from __future__ import annotations

import difflib
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from docglean.errors import CollectionError
from docglean.store import Store
from docglean.store.search_text import KINDS
from docglean.text import letters

Place = str | os.PathLike[str]
Names = str | Sequence[str]
"""One name or several."""

NO_GROUP = "none"
STATUSES = ("ok", "review", "failed")


class Choice(NamedTuple):
    """What is left empty restricts nothing."""

    groups: list[str | None]
    statuses: list[str]
    fields: list[str]
    kinds: list[str]


@contextmanager
def snapshot(collection: Place) -> Iterator[Store]:
    """A collection as it stands now, whatever a harvest writes meanwhile."""
    with Store.open(collection, readonly=True) as store:
        store.db.execute("BEGIN")
        yield store


def choose(
    store: Store, groups: str | Sequence[str | None] = (), statuses: Names = (), fields: Names = (), kinds: Names = ()
) -> Choice:
    """The user's filters under their exact names. A misspelt one is an error, and not an empty result."""
    known = store.groups() if groups or fields else []
    names = [group.name for group in known if group.name]
    chosen = [
        None if name is None or (name == NO_GROUP and name not in names) else _one_of("group", name, names)
        for name in ([groups] if isinstance(groups, str) else groups)
    ]
    columns = [column for group in known if not chosen or group.name in chosen for column in group.columns]
    field_names = []
    for name in _listed(fields):
        # A field may be called by its label too.
        found = [column.name for column in columns if column.name == name] or [
            column.name
            for column in columns
            if letters(name) and letters(name) in map(letters, (column.name, column.label))
        ]
        field_names += found or [_one_of("field", name, [column.name for column in columns])]
    return Choice(
        chosen,
        [_one_of("status", name, STATUSES) for name in _listed(statuses)],
        list(dict.fromkeys(field_names)),
        [_one_of("kind of content", name, KINDS) for name in _listed(kinds)],
    )


def _listed(names: Names) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _one_of(what: str, name: str, known: Iterable[str]) -> str:
    names = list(dict.fromkeys(known))
    if name in names:
        return name
    close = difflib.get_close_matches(name.lower(), names, 1)
    hint = f'did you mean "{close[0]}"?' if close else f"there are: {', '.join(names[:20]) or 'none'}"
    raise CollectionError(f'the collection has no {what} "{name}"; {hint}')
