"""A collection that an earlier version made opens whole, and can be worked on."""

import io
import json
import sqlite3
import zipfile
from contextlib import closing

import pytest

import docglean
from docglean.operations.checking import check
from docglean.store import Store
from tests.builders.versions import DELETED, SOURCE, VERSIONS, sources


@pytest.fixture(params=sorted(VERSIONS.glob("*.zip")), ids=lambda path: path.stem)
def collection(request, tmp_path):
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(tmp_path)
    return docglean.Collection(tmp_path)


def within(old, new):
    """Whether the new form has all of the old. A later version may add keys."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(key in new and within(old[key], new[key]) for key in old)
    return old == new


def test_a_correction_that_outlived_a_change_of_its_file_still_holds(tmp_path):
    with zipfile.ZipFile(VERSIONS / "0.2.0.zip") as archive:
        archive.extractall(tmp_path)
    with closing(sqlite3.connect(tmp_path / "docglean.db")) as db, db:
        assert db.execute("UPDATE corrections SET digest = 'of an earlier version'").rowcount == 2
    with sources():
        collection = docglean.harvest(SOURCE, tmp_path, workers=0)
        collection.accept("request-1.docx", False)  # which lays the corrections over the record afresh
    month = collection.record("request-1.docx").fields["month"]
    assert (month.text, month.corrected, month.evidence.spans) == ("January", True, [])


def test_this_version_has_left_a_collection():
    assert (VERSIONS / f"{docglean.__version__}.zip").is_file()


def test_every_record_is_as_it_was(collection):
    collection.export("jsonl", out := io.BytesIO())
    then, now = (
        list(map(json.loads, data.splitlines()))
        for data in ((collection.folder / "records.jsonl").read_bytes(), out.getvalue())
    )
    assert len(then) == 18
    assert [old["path"] for old, new in zip(then, now, strict=True) if not within(old, new)] == []
    assert {record["status"] for record in now} == {"ok", "review", "failed"}


def test_its_files_are_read_and_it_answers(collection):
    right, faults = check(collection.folder)
    assert (len(right), faults) == (7, [])
    with Store.open(collection) as store:
        assert store.settings.repository_name == "Bibliothèque imaginaire"
    assert [hit.record.path for hit in collection.search("gorge").hits] == ["examples/change-requests/request-2.docx"]
    assert list(collection.query("SELECT count(*) AS size, max(cost) AS most FROM requests")) == [
        {"size": 6, "most": 18750}
    ]
    collection.export("oai_dc", out := io.BytesIO())
    assert out.getvalue().count(b"<dc:rights>Fictional</dc:rights>") == 17


def test_a_harvest_keeps_what_the_user_did_and_the_last_step_can_be_undone(collection):
    ids = {record.path: record.id for record in collection}
    with Store.open(collection) as store:
        (tombstone,) = (id for (id,) in store.db.execute("SELECT id FROM records WHERE deleted"))
    with sources():
        docglean.harvest(SOURCE, collection, workers=0)
        assert {record.path: record.id for record in collection} == ids | {f"examples/{DELETED}": tombstone}
        assert collection.record("request-2.docx").fields["site"].text == "Cheddar Gorge"
        assert collection.record("request-3.docx").fields["month"].text == "February"
        assert collection.record("request-4.docx").status == "ok"
        assert (collection.record("request-8.docx").group, collection.record("request-8.docx").status) == (
            "urgent",
            "review",
        )
        collection.undo()
    assert collection.record("request-2.docx").fields["site"].text == "Curd Crater"
