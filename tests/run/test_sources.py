import os
import sys
from pathlib import Path

import psutil
import pytest

from docglean.errors import DocgleanError
from docglean.operations.harvest import harvest
from docglean.run.sources import Source
from docglean.store import Store
from docglean.store.originals import is_local
from tests.builders.folders import REQUEST, answer, archive, correct, fill, form, records
from tests.builders.pdf import with_attachments

NAMES = [
    "a.docx",
    "B.PDF",
    "scan 2021.05",
    "notes.txt",
    "~$a.docx",
    ".git/c.docx",
    "sub/d.pdf",
    "sub/deep/e.pdf",
    "[x]/f.odt",
]


@pytest.fixture
def folder(tmp_path):
    for name in NAMES:
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_bytes(b"x")
    return tmp_path / "in"


def listed(given):
    return sorted(found.inside for found in Source(given).files())


def test_a_folder_gives_its_documents_and_counts_the_rest(folder):
    source = Source(folder)
    found = sorted(found.inside for found in source.files())
    assert found == ["B.PDF", "[x]/f.odt", "a.docx", "scan 2021.05", "sub/d.pdf", "sub/deep/e.pdf"]
    assert source.passed_over == {".txt": 1}


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("*.docx", ["a.docx"]),
        ("*/*.pdf", ["sub/d.pdf"]),
        ("**/*.pdf", ["sub/d.pdf", "sub/deep/e.pdf"]),
        ("su?/deep/*", ["sub/deep/e.pdf"]),
        ("[x]", ["f.odt"]),
        ("[x]/*.odt", ["f.odt"]),
        ("notes.txt", ["notes.txt"]),
    ],
)
def test_patterns_and_names_choose_files(folder, given, expected):
    assert listed(f"{folder}/{given}") == expected


@pytest.mark.parametrize("given", ["", "nowhere", "nowhere/*.pdf", "nosuchscheme://x"])
def test_a_missing_source_is_an_error(given):
    with pytest.raises(DocgleanError):
        Source(given)


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes and names that are not UTF-8")
def test_odd_directory_entries_neither_stop_nor_stall_a_harvest(tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    (folder / os.fsdecode(b"caf\xe9.docx")).write_bytes(form(REQUEST, 1))
    (folder / "e\u0301\n.docx").write_bytes(form(REQUEST, 2))
    (folder / "loop").symlink_to(folder)
    (folder / "self.docx").symlink_to(folder / "self.docx")
    os.mkfifo(folder / "pipe.docx")
    harvest(folder, tmp_path / "c", workers=0)
    found = {path: record.error and record.error.kind for path, record in records(tmp_path / "c").items()}
    assert found == {"in/caf\ufffd.docx": None, "in/\u00e9\ufffd.docx": None, "in/self.docx": "unreachable"}
    assert harvest(folder, tmp_path / "c", workers=0).unchanged == 3


def test_a_zip_archive_is_harvested_member_by_member(tmp_path):
    members = {f"2024/{n}::%.docx": form(REQUEST, n) for n in range(4)}
    path, into = tmp_path / "forms.zip", tmp_path / "c"
    path.write_bytes(archive(members | {"__MACOSX/2024/x.docx": b"x", "../up.docx": form(REQUEST, 5)}))
    harvest(path, into, workers=0)
    assert list(records(into)) == [f"forms.zip/{name}" for name in [*members, "up.docx"]]
    record_id = correct(into, "1::%.docx", "fault", "leak")

    path.write_bytes(archive(members | {"2024/1::%.docx": form(REQUEST, 1, Remedy="glue")}))
    summary = harvest(path, into, workers=0)
    assert (summary.changed, summary.deleted, summary.unchanged) == (1, 1, 3)
    with Store.open(into) as store:
        assert store.source_bytes(record_id) == form(REQUEST, 1, Remedy="glue")
        fields = store.record(record_id).fields
    assert (fields["fault"].text, fields["remedy"].text) == ("leak", "glue")

    path.write_bytes(path.read_bytes()[:100])
    summary = harvest(path, into, workers=0)
    assert (summary.deleted, summary.failed) == (0, 1)


def test_folders_of_one_name_are_told_apart_by_their_parents(tmp_path):
    folders = [fill(tmp_path / year / "forms", REQUEST, range(1)) for year in ("2024", "2023")]
    harvest(folders, tmp_path / "c", workers=0)
    assert list(records(tmp_path / "c")) == ["2023/forms/repair-0.docx", "2024/forms/repair-0.docx"]


def test_a_path_gets_the_case_and_unicode_form_that_its_folder_lists(tmp_path, monkeypatch):
    (typed := tmp_path / "r\u00e9ports").mkdir()
    iterdir = Path.iterdir
    # As on macOS, where the typed name opens a folder that is listed otherwise.
    on_disk = tmp_path / "RE\u0301PORTS"
    monkeypatch.setattr(Path, "iterdir", lambda self: [on_disk] if self == tmp_path else iterdir(self))
    assert Source(typed).folder == str(on_disk)


def test_a_pattern_finds_decomposed_names_and_a_drive_is_no_protocol(tmp_path):
    (tmp_path / "re\u0301sume\u0301.pdf").write_bytes(b"x")
    assert len(listed(tmp_path / "r\u00e9sum*.pdf")) == 1
    assert [is_local(given) for given in ("C://reports", r"\\server\share", "s3://reports")] == [True, True, False]


def test_an_archive_from_macos_keeps_its_accents(tmp_path):
    data = archive({"r__sum__.docx": form(REQUEST, 1)}).replace(b"r__sum__", "r\u00e9sum\u00e9".encode())
    (tmp_path / "in.zip").write_bytes(data)
    harvest(tmp_path / "in.zip", tmp_path / "c", workers=0)
    [record] = records(tmp_path / "c").values()
    assert (record.path, record.error) == ("in.zip/r\u00e9sum\u00e9.docx", None)


def test_an_archive_is_not_held_open(tmp_path):
    (tmp_path / "in.zip").write_bytes(archive({f"{n}.docx": form(REQUEST, n) for n in range(3)}))
    assert harvest(tmp_path / "in.zip", tmp_path / "c", workers=0).ok == 3
    assert [file.path for file in psutil.Process().open_files() if file.path.endswith("in.zip")] == []


def test_members_with_one_name_are_each_a_record(tmp_path):
    data = archive({"a.docx": form(REQUEST, 1), "b.docx": form(REQUEST, 2)}).replace(b"b.docx", b"a.docx")
    (tmp_path / "in.zip").write_bytes(data)
    harvest(tmp_path / "in.zip", tmp_path / "c", workers=0)
    faults = {path: record.fields["fault"].text for path, record in records(tmp_path / "c").items()}
    assert faults == {"in.zip/a.docx": answer("Fault", 1), "in.zip/a (2).docx": answer("Fault", 2)}


@pytest.mark.parametrize("zipped", [False, True])
def test_a_portfolio_gives_a_record_for_each_document_in_it(tmp_path, zipped):
    def save(*numbers):
        files = [("a.docx", form(REQUEST, number)) for number in numbers]
        data = with_attachments([*files, ("sums.xlsx", b"x")], portfolio=True)
        path.write_bytes(archive({"all.pdf": data}) if zipped else data)

    path, into = tmp_path / ("in.zip" if zipped else "all.pdf"), tmp_path / "c"
    save(1, 2, 3)
    assert harvest(path, into, workers=0).passed_over == {".xlsx": 1}
    faults = {name.partition("all.pdf/")[2]: record.fields["fault"].text for name, record in records(into).items()}
    assert faults == {"a.docx": answer("Fault", 1), "a (2).docx": answer("Fault", 2), "a (3).docx": answer("Fault", 3)}
    assert harvest(path, into, workers=0).unchanged == 3
    save(1, 5, 3)
    summary = harvest(path, into, workers=0)
    assert (summary.unchanged, len(records(into))) == (2, 3)
    assert answer("Fault", 5) in [record.fields["fault"].text for record in records(into).values()]


def test_the_attachments_of_another_pdf_are_named_in_a_warning(tmp_path):
    (tmp_path / "a.pdf").write_bytes(with_attachments([("terms.docx", form(REQUEST, 1))], portfolio=False))
    harvest(tmp_path / "a.pdf", tmp_path / "c", workers=0)
    [record] = records(tmp_path / "c").values()
    assert record.warnings == ["attached files were not read: terms.docx"]
