"""Small files on which extractors are known to fail their users, taken all the way from bytes to values."""

import pytest
from reportlab.lib.utils import ImageReader

import docglean
from docglean.extract import Extractor
from docglean.readers.pdf import render_page
from docglean.store import Store
from docglean.templates.files import parse_template
from tests.builders import docx as w
from tests.builders.pdf import HEIGHT, WIDTH, Pdf

MENU = '<w:listEntry w:val="Low"/><w:listEntry w:val="High"/>'
TEMPLATE = parse_template("fields: {owner: Owner, town: Town, risk: Risk, budget: Budget, title: Title}", "form.yaml")


def values(data, *templates):
    record = Extractor(list(templates)).extract(
        docglean.read(data), "a", force=templates[0].name if templates else None
    )
    return {name: value.value for name, value in record.fields.items()}


def menu(choice):
    return w.paragraph("Risk: ", w.field("FORMDROPDOWN", form=f"<w:ddList>{choice}{MENU}</w:ddList>"))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        pytest.param(
            w.table(w.row("Owner", w.control(w.cell("Ann Lee"))), w.row("Town", "Marrow")),
            {"owner": "Ann Lee", "town": "Marrow"},
            id="a cell in a control",
        ),
        pytest.param(w.paragraph("Owner: ", w.control(w.run("Ann Lee"))), {"owner": "Ann Lee"}, id="a filled control"),
        pytest.param(
            w.paragraph("Owner: ", w.control(w.run("Ann Lee"), "<w:showingPlcHdr/>")),
            {"owner": None},
            id="a placeholder",
        ),
        pytest.param(menu('<w:result w:val="1"/>'), {"risk": "High"}, id="a drop-down with a choice"),
        pytest.param(menu(""), {"risk": "Low"}, id="a drop-down without one"),
        pytest.param(
            w.table(w.row(w.cell("Owner", '<w:gridSpan w:val="2"/>'), "Ann Lee"), columns=3),
            {"owner": "Ann Lee"},
            id="a label over two columns",
        ),
        pytest.param(
            w.paragraph("Budget: ", w.deleted("100"), f"<w:ins {w.CHANGE}>{w.run('200')}</w:ins>"),
            {"budget": "200"},
            id="a tracked change",
        ),
    ],
)
def test_a_word_file_gives_the_values_that_word_shows(body, expected):
    assert values(w.docx(body), TEMPLATE) == expected


def test_a_checked_legacy_box_is_a_ticked_option():
    def box(state):
        return w.field("FORMCHECKBOX", form=f"<w:checkBox>{state}</w:checkBox>")

    body = w.paragraph("Risk: ", box(""), " Low ", box("<w:checked/>"), " High")
    template = parse_template("fields: {risk: {label: Risk, options: [Low, High]}}", "form.yaml")
    assert values(w.docx(body), template) == {"risk": "High"}


def test_a_cover_page_in_a_control_gives_its_title():
    centred = '<w:jc w:val="center"/>'
    cover = [
        w.paragraph(w.run(text, f'<w:sz w:val="{size}"/>'), properties=centred)
        for text, size in [("Tides of the Marrow Estuary", 52), ("by Ann Lee", 28), ("March 2019", 24)]
    ]
    page_break = w.paragraph('<w:r><w:br w:type="page"/></w:r>')
    data = w.docx(w.control("".join(cover) + page_break, "<w:docPartObj/>"), w.paragraph("The tide comes in twice."))
    assert values(data)["title"] == "Tides of the Marrow Estuary"


def test_a_title_that_exists_only_in_a_widget_is_a_value():
    pdf = Pdf().text(72, 100, "Title:")
    pdf.canvas.acroForm.textfield(name="f1", value="Harbour Survey", x=150, y=HEIGHT - 105, width=200, height=16)
    assert values(pdf.data(), TEMPLATE) == {"title": "Harbour Survey"}


def report(title):
    return (
        Pdf()
        .text(120, 220, title, 24, "Helvetica-Bold")
        .text(260, 320, "by Ann Lee", 14)
        .text(265, 480, "Jul 2019", 14)
    )


def scanned(pdf, pages=1):
    """The first page as a picture, followed by pictures of running text."""
    body = Pdf().text(72, 90, "\n".join(["The tide comes in twice a day, and the gauges record its height."] * 40), 12)
    first, other = (ImageReader(render_page(each.data(), 1, 150).convert("L")) for each in (pdf, body))
    scan = Pdf()
    for number in range(pages):
        scan.canvas.drawImage(other if number else first, 0, 0, WIDTH, HEIGHT)
        scan.next_page()
    return scan.data()


def test_a_scan_among_text_files_is_read_in_the_same_run_and_only_at_its_ends(tmp_path):
    (sources := tmp_path / "in").mkdir()
    (sources / "digital.pdf").write_bytes(report("Winds of the Marrow Estuary").data())
    (sources / "scan.pdf").write_bytes(scanned(report("Tides of the Marrow Estuary"), pages=100))
    collection = docglean.harvest(sources, tmp_path / "collection", workers=0)
    assert [(record.dc["title"], record.dc["creator"], record.dc["date"]) for record in collection] == [
        ([f"{word} of the Marrow Estuary"], ["Lee, Ann"], ["2019-07"]) for word in ("Winds", "Tides")
    ]
    with Store.open(collection) as store, store.document(collection.record("scan.pdf").id) as document:
        assert 1 in document.content.pages
        assert [number for number in (*document.content.pages, *document.content.glances) if 5 < number < 96] == []
