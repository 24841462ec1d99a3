"""Keeping a file that does not belong, such as an invoice among reports, out of a collection."""

from __future__ import annotations

from docglean.errors import CollectionError
from docglean.operations.harvest import refresh
from docglean.operations.history import Step, remember
from docglean.store import Store


def reject(store: Store, record_id: str) -> None:
    """Take a record out of the queue, the search, the exports and the feed. Later harvests keep it out."""
    store.require_original()
    with store.transaction():
        path = store.corrections.extracted(record_id).path
        store.rejections.add(record_id)
        remember(store, Step(f"the rejection of {path}", rejected=[record_id]))


def restore(store: Store, name: str) -> str:
    """Bring back a rejected file, given by its id, its path or the end of that. Returns its path."""
    rejected, typed = store.rejections.paths(), name.replace("\\", "/")
    found = [each for each, path in rejected.items() if typed in (each, path)] or [
        each for each, path in rejected.items() if path.endswith(f"/{typed}") or typed.endswith(f"/{path}")
    ]
    if not found:
        raise CollectionError(f"{store.folder} has no rejected file {name}")
    if len(found) > 1:
        raise CollectionError(f"{name} may be {rejected[found[0]]} or {rejected[found[1]]}; give more of its path")
    store.rejections.remove(found[0])
    refresh(store)
    return rejected[found[0]]
