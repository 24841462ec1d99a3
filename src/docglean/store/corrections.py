"""What people have said about records: corrected values, and acceptance."""

import json
import sqlite3
from collections.abc import Container, Iterator
from contextlib import contextmanager

import msgspec
from msgspec.structs import replace

from docglean.errors import CollectionError
from docglean.record import Evidence, Record, Value
from docglean.store import writing
from docglean.store.database import transaction
from docglean.store.overlay import Correction, fingerprint, overlay
from docglean.text import letters


class Corrections:
    """A collection's corrections. They belong to a record's id, so they follow its document wherever it is moved."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def of(self, record_id: str) -> dict[str, Correction]:
        """A record's corrections by field, outdated ones too."""
        return writing.corrections_of(self._db, json.dumps([record_id])).get(record_id, {})

    def in_group(self, group: str | None) -> dict[str, dict[str, Value]]:
        """The corrected values that a group's records show, by id and field."""
        return {
            record_id: {field: each.as_value() for field, each in corrections.items() if not each.is_outdated}
            for record_id, corrections in self._where("NOT deleted AND group_name IS ?", group).items()
        }

    def _where(self, condition: str, *parameters: object) -> dict[str, dict[str, Correction]]:
        query = f"SELECT json_group_array(id) FROM corrections CROSS JOIN records USING (id) WHERE {condition}"
        return writing.corrections_of(self._db, self._db.execute(query, parameters).fetchone()[0])

    def extracted(self, record_id: str) -> Record:
        """A record as it was extracted, without corrections."""
        if (record := self._extracted(record_id)) is None:
            raise CollectionError(f"the collection has no record {record_id}")
        return record

    def _extracted(self, record_id: str) -> Record | None:
        query = "SELECT coalesce(extracted, data) FROM records WHERE id = ? AND NOT deleted"
        return next((writing.decode_record(data) for (data,) in self._db.execute(query, (record_id,))), None)

    def set(self, record_id: str, field: str, value: Value) -> Correction | None:
        """Correct a field, or add one; an accepted record stays so. Returns the correction that this replaces.

        A Correction is put back for the version that it was made for, even while its file is away.
        """
        with self._changing(record_id) as extracted:
            if isinstance(value, Correction):
                digest, value = value.digest, value.as_value()
            elif (record := self.extracted(record_id)).error:
                raise CollectionError(f"{record.path} could not be read, so it has no values to correct")
            else:
                digest = self._db.execute("SELECT max(digest) FROM files WHERE id = ?", (record_id,)).fetchone()[0]
            before, seen = self.of(record_id).get(field), extracted and self._fingerprint(extracted)
            self._put(record_id, field, replace(value, corrected=True, confidence=1.0, doubt=""), digest)
            if extracted and seen:
                self._carry_acceptance(extracted, seen)
        return before

    def _put(self, record_id: str, field: str, value: Value, digest: str | None) -> None:
        self._db.execute(
            "INSERT INTO corrections VALUES (?, ?, ?, ?) ON CONFLICT (id, field) DO UPDATE SET value = ?3, digest = ?4",
            (record_id, field, msgspec.json.encode(value).decode(), digest),
        )

    def remove(self, record_id: str, field: str) -> None:
        """Bring back the extracted value."""
        with self._changing(record_id):
            self._db.execute("DELETE FROM corrections WHERE id = ? AND field = ?", (record_id, field))

    def copy(self, record_id: str, heir: str) -> None:
        """Give a document the corrections and the acceptance of another, where it has none of its own."""
        for table, columns in (("corrections", "field, value, digest"), ("acceptances", "fingerprint")):
            query = f"INSERT OR IGNORE INTO {table} SELECT ?, {columns} FROM {table} WHERE id = ?"
            self._db.execute(query, (heir, record_id))

    def carry(self, record_id: str, digests: tuple[str, str], texts: tuple[str, str], changed: Container[str]) -> None:
        """Let corrections hold for a revision, given the old and new version, and the fields that differ in them.

        One is left behind, and so outdated, if its field has changed or its text is no longer printed.
        """
        old_text, new_text = map(letters, texts)
        for field, correction in self.of(record_id).items():
            own = letters(correction.text)
            is_lost = own not in new_text and (own in old_text or correction.evidence.spans)
            if correction.digest == digests[0] != digests[1] and field not in changed and not is_lost:
                # Its place in the old file says nothing about the new one.
                value = replace(correction.as_value(), evidence=Evidence(correction.evidence.rule))
                self._put(record_id, field, value, digests[1])

    def rename(self, group: str | None, field: str, name: str | None) -> list[tuple[str, str, Correction | None]]:
        """Give a group's corrections of a field to the field's new name; None drops them.

        Returns the id and field of each that has changed, with what it was.
        """
        replaced = []
        with transaction(self._db):
            for record_id, values in self._where("group_name IS ?", group).items():
                if field in values and name != field:
                    if name is not None:
                        replaced.append((record_id, name, self.set(record_id, name, values[field])))
                    self.remove(record_id, field)
                    replaced.append((record_id, field, values[field]))
        return replaced

    def acceptance(self, record_id: str) -> str:
        """The fingerprints with which a record counts as accepted; empty if there are none."""
        query = "SELECT fingerprint FROM acceptances WHERE id = ?"
        return next((str(found) for (found,) in self._db.execute(query, (record_id,))), "")

    def accept(self, record_id: str, accepted: bool | str = True) -> None:
        """Make a record `ok` for as long as its values stay as they are now, or take that back.

        An earlier `acceptance` is put back for the values that it was given for.
        """
        with self._changing(record_id) as extracted:
            if not accepted:
                self._db.execute("DELETE FROM acceptances WHERE id = ?", (record_id,))
            elif seen := accepted if isinstance(accepted, str) else extracted and self._fingerprint(extracted):
                self._db.execute("INSERT OR REPLACE INTO acceptances VALUES (?, ?)", (record_id, seen))

    def renew(self, earlier: Record) -> None:
        """If a record was accepted as it was earlier, accept it as it is now too."""
        with self._changing(earlier.id):
            self._carry_acceptance(self.extracted(earlier.id), fingerprint(earlier))

    def rewrite(self, record_id: str) -> None:
        """Make a record show what has been copied to it."""
        if extracted := self._extracted(record_id):
            writing.write(self._db, [(extracted, None)])

    def _carry_acceptance(self, extracted: Record, seen: str) -> None:
        """The earlier fingerprints stay, so that the record is still accepted when a change is undone."""
        self._db.execute(
            "UPDATE acceptances SET fingerprint = fingerprint || ' ' || ?3"
            " WHERE id = ?1 AND instr(fingerprint, ?2) AND NOT instr(fingerprint, ?3)",
            (extracted.id, seen, self._fingerprint(extracted)),
        )

    def _fingerprint(self, extracted: Record) -> str:
        return fingerprint(overlay(extracted, self.of(extracted.id), None))

    @contextmanager
    def _changing(self, record_id: str) -> Iterator[Record | None]:
        with transaction(self._db):
            yield self._extracted(record_id)
            self.rewrite(record_id)
