from pathlib import Path

import msgspec
import pytest

from docglean.document import Content
from docglean.errors import ReadError
from docglean.readers import is_passed_over, limits, read, reopen
from tests.builders import docx as w
from tests.builders.flowing import fodt, rtf
from tests.builders.pdf import Pdf

SHARED = Path(__file__).resolve().parents[3] / "shared" / "formats"
DOC = (w.SAMPLES / "sample.doc").read_bytes()
DOCX = w.zipped(w.sample())


def nested(depth):
    content = w.paragraph("core")
    for _ in range(depth):
        content = w.table(w.row(w.cell(content)))
    return w.docx(content)


def doc_with_password():
    flags = DOC.index(b"\xec\xa5") + 11
    return DOC[:flags] + bytes([DOC[flags] | 1]) + DOC[flags + 1 :]


REPEATED = '<table:table-row table:number-rows-repeated="99999999"><table:table-cell><text:p>x</text:p>'
BAD_FILES = {
    "nothing": (b"", "empty"),
    "white space": (b" \r\n", "empty"),
    "cut docx": (DOCX[: len(DOCX) // 2], "damaged"),
    "cut doc": (DOC[: len(DOC) // 2], "damaged"),
    "cut rtf": (rtf("Some text")[:-4], "damaged"),
    "cut fodt": (fodt("<text:p>Some text</text:p>")[:-20], "damaged"),
    "doc with password": (doc_with_password(), "encrypted"),
    "odt with password": (w.zipped({"content.xml": b"?", "META-INF/manifest.xml": b"<encryption-data/>"}), "encrypted"),
    "text": (b"Dear all", "unsupported"),
    "web page": (b"<!DOCTYPE html><html></html>", "unsupported"),
    "other xml": (b"<list/>", "unsupported"),
    "archive": (w.zipped({"a.txt": b"a"}), "unsupported"),
    "workbook": (w.zipped({"_rels/.rels": w.parts()["_rels/.rels"].replace(b"word/", b"xl/")}), "unsupported"),
    "deep tables": (nested(limits.MAX_NESTING + 1), "too-large"),
    "deep rtf": (rtf(r"\itap999999 x\par"), "too-large"),
    "repeats": (fodt(f"<table:table>{REPEATED}</table:table-cell></table:table-row></table:table>"), "too-large"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_gets_its_own_kind_of_error(name):
    data, kind = BAD_FILES[name]
    with pytest.raises(ReadError) as caught:
        read(data)
    assert caught.value.kind == kind


def test_embedded_documents_count_towards_the_unpacked_size(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    chunk, link = w.docx(w.paragraph("x" * 60_000)), '<w:altChunk r:id="chunk"/>'
    assert len(read(w.docx(link, chunk=chunk)).text()) == 60_000
    with pytest.raises(ReadError, match="unpacks to more than"):
        read(w.docx(link, link, chunk=chunk))


def test_large_documents_are_within_the_limits():
    assert read(nested(limits.MAX_NESTING)).text() == "core"
    assert len(read(w.docx(w.table(w.row("a", "b") * 20_000))).blocks()[0].rows) == 20_000


def test_an_external_entity_is_not_followed(tmp_path):
    (tmp_path / "other.txt").write_text("outside", encoding="utf-8")
    declaration = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'.encode()
    parts = w.parts(w.paragraph("Inside", "<w:r><w:t>&e;</w:t></w:r>", "<w:r>&e;</w:r>") + "&e;")
    parts["word/document.xml"] = declaration + parts["word/document.xml"]
    for data in (w.zipped(parts), declaration + fodt("<text:p>Inside&e;</text:p>&e;")):
        assert read(data).text() == "Inside"


def test_a_cached_document_loads_its_file_only_for_an_unread_page():
    data, loads = Pdf().text(72, 200, "One").next_page().text(72, 200, "Two").data(), []
    document = read(data)
    document.page(1)
    content = msgspec.msgpack.decode(msgspec.msgpack.encode(document.content), type=Content)
    reopened = reopen(content, lambda: loads.append(1) or data)
    assert (reopened.blocks([1])[0].text, loads) == ("One", [])
    assert (reopened.blocks([2])[0].text, loads) == ("Two", [1])


def test_lock_and_system_files_are_passed_over():
    passed = ["~$port.docx", ".~lock.a.odt#", "in/Thumbs.db", ".DS_Store", "._a.pdf", "~WRL0001.tmp", "__MACOSX"]
    assert [name for name in [*passed, "~draft.docx", "a.DOCX"] if is_passed_over(name)] == passed


@pytest.mark.skipif(not SHARED.exists(), reason="needs the shared files")
def test_word_6_and_a_docx_with_a_password():
    assert read((SHARED / "doc/testWORD6.doc").read_bytes()).text() == "The quick brown fox jumps over the lazy dog"
    with pytest.raises(ReadError) as caught:
        read((SHARED / "docx/testWORD_protected_passtika.docx").read_bytes())
    assert caught.value.kind == "encrypted"
