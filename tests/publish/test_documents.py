"""HTML, Markdown, DOCX and PDF, and the filling of a user's Word file."""

import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import docx
import pypdfium2
import pytest
import typst
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsdecls, qn
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree, html
from markdown_it import MarkdownIt
from reportlab.pdfbase.pdfmetrics import stringWidth

from docglean.errors import TemplateError
from docglean.publish.documents import pdf
from docglean.publish.documents.word_xml import parsed
from docglean.readers.pdf.engine import LOCK
from docglean.record import Rows
from tests.builders import docx as w
from tests.builders.records import process, published, record, value

MARKUP = '<b>x</b> &amp; *y* [z](u) #read("a") $a$ {{ 7*7 }} {_{ | `c`'


def page(format, *records, **options):
    text = published(format, *records, **options).decode()
    return html.document_fromstring(MarkdownIt().enable("table").render(text) if format == "markdown" else text)


def word(*records, **options):
    return docx.Document(io.BytesIO(published("docx", *records, **options)))


def pdf_pages(*records, **options):
    return [p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(published("pdf", *records, **options))]


def table_texts(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


def items(document):
    return [paragraph.text for paragraph in document.paragraphs if paragraph._p.xpath("w:pPr/w:numPr")]


@pytest.mark.parametrize("format", ["html", "markdown"])
def test_lists_and_tables_are_real(format):
    root = page(format, process(notes="Do this:\n1. Open\n2. Close\n• Rest\na\tb\nc\td"))
    assert root.xpath("//ul/li/text()") == ["Letters", "Parcels", "Rest"]
    assert root.xpath("//ol/li/text()") == ["Open", "Close"]
    assert root.xpath("(//table)[2]//tr[td][1]/td/text()") == ["1", "Sort the post", "2021-06-01"]
    assert root.xpath("(//table)[3]//td/text()") == ["a", "b", "c", "d"]


@pytest.mark.parametrize("format", ["html", "markdown"])
@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text(alphabet="ab1 .)<>&;#*_`[]()!|\\-+=~:/", min_size=1, max_size=12) | st.just(MARKUP))
def test_text_is_never_markup(format, text):
    text = " ".join(text.split()) or "a"
    root = page(format, record(a=["x", text], b=Rows(["h"], [[text]])))
    for element in (root.xpath("//li")[-1], root.xpath("//td")[-1]):
        assert (element.text, len(element)) == (text, 0)


def test_docx_has_headings_lists_and_tables():
    document = word(process(title="Sorting"), process("in/b.docx", name=MARKUP + "\x00"), title="Processes")
    headings = [p.text for p in document.paragraphs if p.style.name in ("Title", "Heading 1")]
    assert headings == ["Processes", "Sorting", "b.docx"]
    assert items(document) == ["Letters", "Parcels"] * 2
    assert table_texts(document.tables[1])[:2] == [["", "Action", "Due"], ["1", "Sort the post", "2021-06-01"]]
    assert table_texts(document.tables[2])[0] == ["Name", MARKUP]


@pytest.mark.parametrize("place", ["own", "page", "cell"])
def test_a_wide_table_is_set_smaller_and_split_so_that_its_words_stay_whole(tmp_path, place):
    header = ["No", *(f"Delivered{n}" for n in range(69))]
    made, template = record(wide=Rows(header, [["7", *["CRATES"] * 69]])), docx.Document()
    (template.add_table(1, 2).cell(0, 1) if place == "cell" else template).add_paragraph("{{ wide }}")
    template.save(tmp_path / "t.docx")
    document = word(made, template=None if place == "own" else tmp_path / "t.docx")
    tables = (document.tables[0].cell(0, 1) if place == "cell" else document).tables
    assert {table.cell(1, 0).text for table in tables} == {"7"}
    assert [text for table in tables for text in table_texts(table)[0][1:]] == header[1:]
    for table in tables:
        assert sum(column.width.pt for column in table.columns) < (220 if place == "cell" else 475)
        for cell in table.rows[0].cells:
            assert (
                stringWidth(cell.text, "Helvetica-Bold", cell.paragraphs[0].runs[0].font.size.pt) < cell.width.pt - 10
            )
    assert {*header} <= {*" ".join(pdf_pages(made)).split()}


def test_pdf_has_a_page_to_each_record_and_no_markup(monkeypatch):
    monkeypatch.setattr(pdf, "RECORDS_AT_ONCE", 2)
    pages = pdf_pages(process(), process(name=value("x", doubt="odd")), record(note=MARKUP), title="Processes")
    assert "Owner Müller, Ann; Roy, Bo" in pages[0]
    assert "1 Sort the post 2021-06-01" in pages[0]
    assert "x to check" in pages[1]
    assert MARKUP in pages[2]
    assert pages[2].endswith("Processes · 3")


def test_a_digest_runs_on():
    assert len(pdf_pages(record(a="x"), record(a="y"), digest=True)) == 1


@pytest.fixture
def template(tmp_path):
    def make(*lines, change=lambda document: None):
        document = docx.Document()
        for line in lines:
            document.add_paragraph(line)
        change(document)
        document.save(tmp_path / "form.docx")
        return tmp_path / "form.docx"

    return make


def test_a_template_gets_real_lists_and_tables(template):
    def change(document):
        split = document.add_paragraph("By {{ ow")
        split.add_run("ner }}, {{ approved }} ({{ approved.value }})")
        document.sections[0].header.paragraphs[0].text = "{{ record.file }}"
        document.core_properties.title = "{{ code }}"

    path = template("{{ process_name }}!", "{{ inputs }}", "Steps: {{ steps }}", change=change)
    filled = word(process(name=value(MARKUP, label="Process name")), template=path)
    texts = [f"{MARKUP}!", "Letters", "Parcels", "Steps: ", "", "By Müller, Ann; Roy, Bo, 3 May 2021 (2021-05-03)"]
    assert [p.text for p in filled.paragraphs] == texts
    assert items(filled) == ["Letters", "Parcels"]
    assert table_texts(filled.tables[0])[2] == ["2", "File it", ""]
    assert (filled.sections[0].header.paragraphs[0].text, filled.core_properties.title) == ("a.docx", "007")


def test_a_template_can_loop_over_rows_and_records(template):
    def change(document):
        rows = ["{%tr for r in records %}", "{%tr for s in r.steps %}", "{{ r.code }} {{ s.action }}"]
        table = document.add_table(0, 1)
        for text in [*rows, "{%tr endfor %}", "{%tr endfor %}"]:
            table.add_row().cells[0].text = text

    (table,) = word(process(), process(code="8"), template=template(change=change)).tables
    assert table_texts(table) == [["007 Sort the post"], ["007 File it"], ["8 Sort the post"], ["8 File it"]]


def test_content_controls_are_filled_for_each_record(template):
    def change(document):
        control = "<w:sdt><w:sdtPr><w:alias w:val='Code'/><w:showingPlcHdr/></w:sdtPr>{}</w:sdt>"
        content = "<w:sdtContent><w:r><w:t>Click here</w:t></w:r></w:sdtContent>"
        document.paragraphs[0]._p.extend(parsed(control.format(content)))

    filled = word(process(), process(code="8"), template=template("Code: ", change=change))
    assert [p.text for p in filled.paragraphs if p.text] == ["Code: 007", "Code: 8"]


def test_each_record_has_its_own_footnotes_and_bookmarks(tmp_path):
    mark = '<w:bookmarkStart w:id="0" w:name="top"/><w:bookmarkEnd w:id="0"/>'
    link = f'<w:hyperlink w:anchor="top">{w.run("Up")}</w:hyperlink><w:r><w:footnoteReference w:id="2"/></w:r>'
    document = docx.Document()
    document.element.body.insert(0, parsed(f"<w:p>{mark}{link}</w:p>")[0])
    notes = (
        f'<w:footnote w:type="separator" w:id="0"/><w:footnote w:id="2">{w.paragraph("Code {{ code }}")}</w:footnote>'
    )
    blob = f"<w:footnotes {nsdecls('w')}>{notes}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, blob, document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(tmp_path / "form.docx")

    filled = word(process(), process(code="8"), template=tmp_path / "form.docx")
    notes = etree.fromstring(filled.part.part_related_by(RELATIONSHIP_TYPE.FOOTNOTES).blob)
    texts = {note.get(qn("w:id")): "".join(note.itertext()) for note in notes}
    found = filled.element.xpath
    assert [texts[number] for number in found("//w:footnoteReference/@w:id")] == ["Code 007", "Code 8"]
    assert found("//w:bookmarkStart/@w:name") == found("//w:hyperlink/@w:anchor") == ["top", "top_2"]
    assert found("//w:bookmarkStart/@w:id") == found("//w:bookmarkEnd/@w:id")
    assert len(set(found("//w:bookmarkStart/@w:id"))) == 2


def test_a_long_pdf_waits_for_a_page_that_is_being_rendered(monkeypatch):
    monkeypatch.setattr(pdf, "RECORDS_AT_ONCE", 1)
    opened, open_pdf = [], pypdfium2.PdfDocument

    def noting(data):
        with ThreadPoolExecutor(1) as other:
            opened.append(
                other.submit(lambda: LOCK.acquire(blocking=False) and (LOCK.release() or "unlocked")).result()
            )
        return open_pdf(data)

    monkeypatch.setattr(pypdfium2, "PdfDocument", noting)
    assert len(open_pdf(published("pdf", process(), process(code="8")))) == 2
    assert opened == [False, False]


@pytest.mark.parametrize(("text", "is_noted"), [("Zoë — “Ж”", False), ("水", True)])
def test_a_pdf_says_when_no_font_has_a_character(monkeypatch, text, is_noted):
    monkeypatch.setattr(pdf, "_fonts", lambda: typst.Fonts(include_system_fonts=False))
    published("pdf", process(code=text), notes=(notes := []))
    assert ["empty boxes" in note for note in notes] == [True] * is_noted


def test_a_dotx_is_filled(template, tmp_path):
    with zipfile.ZipFile(template("{{ Code }}{{ kode }}")) as source, zipfile.ZipFile(tmp_path / "t.dotx", "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(b"document.main+xml", b"template.main+xml"))
    assert word(process(), template=tmp_path / "t.dotx").paragraphs[0].text == "007"


def test_names_are_filled_in_as_printed(template):
    made = process(owner=value(["Müller, Ann", "Roy, Bo"], "names", text="Ann Müller,\nBo Roy"))
    filled = word(made, template=template('By {{ owner }} ({{ owner|join("; ") }})'))
    assert filled.paragraphs[0].text == "By Ann Müller, Bo Roy (Müller, Ann; Roy, Bo)"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{{ code.__class__.mro() }}", "unsafe"),
        ("{{ inputs.clear() }}", "unsafe"),
        ("{{ 9 ** 9 ** 9 }}", "multiply only numbers"),
        ("{% include 'form.docx' %}", "no loader"),
        ("{% if %}", "Expected an expression"),
    ],
)
def test_a_template_can_run_no_code(template, line, cause):
    with pytest.raises(TemplateError, match=rf"form\.docx: cannot be filled: .*{cause}"):
        word(process(), template=template(line))


def test_a_template_must_be_a_word_file(tmp_path):
    (tmp_path / "form.doc").write_bytes(b"old")
    with pytest.raises(TemplateError, match=r"save it as \.docx"):
        word(process(), template=tmp_path / "form.doc")
