"""Reports are catalogued; forms, invoices and notes keep their own fields."""

import pytest

from docglean.document import Document, Paragraph, Style
from docglean.extract import Extractor
from docglean.extract.sources import NO_REPORT
from docglean.templates.files import parse_template
from tests.builders.covers import PROSE, body, paged, row, sheet

TITLE = "Tides of the Marrow Estuary"
LABELS = {"Task": "Gauges", "Client": "Gust Office", "Contract": "C-0017", "Status": "Issued", "Phase": "Second"}
SERIES = parse_template("fields: {task: Task, client: Client, contract: Contract, status: Status}", "s.yaml", "learned")
CORE = {"title": [TITLE], "creator": ["Lee, Ann", "Haddad, Omar"], "date": ["2019-03"]}


def labelled(top):
    return [row(f"{label}: {text}", top + 24 * at, 10, left=72) for at, (label, text) in enumerate(LABELS.items())]


def core(record):
    return {element: record.dc.get(element) for element in CORE}


def test_an_invoice_is_asked_for_no_title():
    record = Extractor([]).extract(paged(sheet(row("Invoice", 60, 20, bold=True), *labelled(120))), "a.pdf")
    assert (record.status, record.reasons) == ("review", [NO_REPORT])
    assert list(record.fields) == ["task", "client", "contract", "status", "phase"]


def test_a_short_word_note_is_asked_for_no_title():
    note = Document.flowing([Paragraph(f"Chair: Ann Lee\n{PROSE}"), Paragraph(PROSE), Paragraph(f"Tasks: {PROSE}")])
    record = Extractor([]).extract(note, "a.docx")
    assert (record.reasons, list(record.fields)) == ([NO_REPORT], ["chair", "tasks"])


def test_a_long_word_text_without_a_title_page_needs_review():
    text = Document.flowing([Paragraph("Chair: Ann Lee"), *(Paragraph(PROSE * 9) for _ in range(12))])
    assert Extractor([]).extract(text, "a.docx").fields["title"].doubt == "none was found"


@pytest.mark.parametrize("templates", [[], [SERIES]])
def test_a_full_first_page_with_a_byline_opens_a_report(templates):
    head = row(TITLE, 70, 18, bold=True), row("Ann Lee and Omar Haddad", 105), row("March 2019", 135)
    prose = [row(PROSE, 340 + 13 * at, 9, left=72) for at in range(28)]
    record = Extractor(templates).extract(paged(sheet(*head, *labelled(180), *prose), body(), body()), "a.pdf")
    assert (core(record), "task" in record.fields) == (CORE, bool(templates))


@pytest.mark.parametrize("templates", [[], [SERIES]])
def test_a_word_title_page_with_labels_opens_a_report(templates):
    lines = ["Edited by: Ann Lee and Omar Haddad", "March 2019", *(f"{k}: {text}" for k, text in LABELS.items())]
    cover = [Paragraph(TITLE, Style(24, bold=True)), Paragraph(""), *(Paragraph(text, Style(11)) for text in lines)]
    text = [Paragraph(PROSE * 9, Style(10), new_page=not at) for at in range(12)]
    record = Extractor(templates).extract(Document.flowing([*cover, *text]), "a.docx")
    assert (core(record), "task" in record.fields) == (CORE, bool(templates))


def test_a_date_between_title_and_byline_does_not_make_a_form_of_a_bulletin():
    head = [row(TITLE, 70, 22, bold=True, left=72), row("March 2019", 105, left=72)]
    head += [row("Ann Lee and Omar Haddad", 122, left=72), row("Abstract", 320, 10, bold=True, left=72)]
    prose = [row(PROSE, 340 + 13 * at, 9, left=72) for at in range(28)]
    record = Extractor([SERIES]).extract(paged(sheet(*head, *labelled(180), *prose), body(), body()), "a.pdf")
    assert (core(record), record.fields["task"].value) == (CORE, "Gauges")


def word_text(title, *sections):
    head = [Paragraph(title, Style(28), align="center"), Paragraph("2019-03-04", Style(12), align="center")]
    parts = [(Paragraph(name, Style(16), kind="heading"), Paragraph(PROSE * 20, Style(12))) for name in sections]
    entries = [Paragraph(f"{label}: {text}", Style(12)) for label, text in LABELS.items()]
    return Document.flowing([*head, *(paragraph for part in parts for paragraph in part), *entries])


@pytest.mark.parametrize("templates", [[], [SERIES]])
def test_a_word_report_that_names_nobody_is_catalogued_without_authors(templates):
    record = Extractor(templates).extract(word_text(TITLE, "Introduction", "Gauges", "Tides", "Silt"), "a.docx")
    assert (record.dc["title"], record.dc["date"]) == ([TITLE], ["2019-03-04"])
    assert (record.status, record.fields["authors"].text, record.dc.get("creator")) == ("ok", "", None)
    assert templates or set(record.fields) == {"title", "authors", "date", "language"}


def test_dated_minutes_with_an_introduction_are_no_report():
    minutes = word_text("Harbour Board Minutes", "Introduction", "Gauges", "Tides", "Silt")
    assert list(Extractor([SERIES]).extract(minutes, "a.docx").fields) == ["task", "client", "contract", "status"]


def test_the_sections_of_a_long_text_are_no_fields():
    parts = [
        (Paragraph(name, Style(16), kind="heading"), Paragraph(PROSE * 30)) for name in ("Gauges", "Tides", "Silt")
    ]
    record = Extractor([]).extract(Document.flowing([paragraph for part in parts for paragraph in part]), "a.docx")
    assert list(record.fields) == ["title", "authors", "date"]


def test_a_memorandum_has_its_subject_for_a_title_and_no_fields_from_its_body():
    head = {"To:": "Harbour Board", "From:": "Ann Lee", "Regarding:": TITLE, "Date:": "20 March 2019"}
    rows = [
        row(text, 70 + 24 * at, 11, left=x)
        for at, pair in enumerate(head.items())
        for text, x in zip(pair, (40, 170), strict=True)
    ]
    prose = [row(PROSE, 220 + 13 * at, 9, left=40) for at in range(28)]
    first = sheet(*rows, row("Introduction", 190, 16, bold=True, left=40), *prose)
    record = Extractor([]).extract(paged(first, sheet(*labelled(100)), body()), "a.pdf")
    assert (record.dc["title"], record.dc["creator"], "task" in record.fields) == ([TITLE], ["Lee, Ann"], False)


@pytest.mark.parametrize("more", [1, 2])
def test_a_paper_with_its_authors_side_by_side_is_a_report_however_short(more):
    head = [row(TITLE, 70, 18, bold=True), row("Ann Lee", 105, left=120), row("Omar Haddad", 105, left=420)]
    head += [row("March 2019", 135), row("Abstract", 320, 10, bold=True, left=72)]
    prose = [row(PROSE, 340 + 13 * at, 9, left=72) for at in range(28)]
    record = Extractor([SERIES]).extract(paged(sheet(*head, *labelled(180), *prose), *[body()] * more), "a.pdf")
    assert core(record) == CORE


@pytest.mark.parametrize(("dated", "status"), [(["Date: March 2019"], "ok"), ([], "review")])
def test_a_group_of_memoranda_feeds_the_catalogue_from_its_own_fields(dated, status):
    rules = """fields:
      subject: {label: Subject, confidence: 0.92}
      from: {label: From, type: names, confidence: 0.92}
      date: {label: Date, type: date, confidence: 0.92}"""
    lines = [f"Subject: {TITLE}", "From: Ann Lee and Omar Haddad", *dated]
    memo = paged(sheet(*(row(text, 70 + 24 * at, 10, left=72) for at, text in enumerate(lines))))
    record = Extractor([parse_template(rules, "m.yaml", "learned")]).extract(memo, "a.pdf")
    assert (record.dc["title"], record.dc["creator"], record.status) == (CORE["title"], CORE["creator"], status)
    assert record.fields.keys().isdisjoint(("title", "authors"))


def word_prose(*head, parts=("Introduction", "Approach", "Results", "History")):
    blocks = [Paragraph(TITLE, Style(18, bold=True)), *head, Paragraph(PROSE * 9, Style(11))]
    for part in parts:
        blocks += [Paragraph(part, Style(14, bold=True), "heading"), *(Paragraph(PROSE * 9, Style(11)) for _ in "abc")]
    return Document.flowing(blocks)


@pytest.mark.parametrize("head", [[Paragraph("Quorra Vetzik", Style(14))], []])
def test_a_word_report_of_a_group_is_catalogued_without_a_known_forename_or_a_date(head):
    series = parse_template("fields: {a: Introduction, b: Approach, c: Results, d: History}", "s.yaml", "learned")
    record = Extractor([series]).extract(word_prose(*head), "a.docx")
    assert (record.group, record.dc["title"], record.status) == ("s", [TITLE], "review")


def test_long_word_prose_with_labels_in_its_body_is_no_form():
    text = [*word_prose(parts=("Purpose", "Approach", "Results", "History")).page(1).blocks]
    document = Document.flowing([*text, *(Paragraph(f"{label}: {answer}") for label, answer in LABELS.items())])
    assert Extractor([]).extract(document, "a.docx").status == "review"


def test_a_word_form_with_a_caption_and_contents_is_no_report():
    parts = ["Reporter", "Source", "Method", "Coverage", "Unit", "Calendar", "Quality", "References"]
    head = [Paragraph("Contents", Style(14)), *(Paragraph(f"{part}\t{at}") for at, part in enumerate(parts, 2))]
    series = parse_template("fields: {a: Reporter, b: Source, c: Method, d: Coverage}", "s.yaml", "learned")
    record = Extractor([series]).extract(word_prose(*head, parts=parts), "a.docx")
    assert (record.group, "title" in record.fields) == ("s", False)


@pytest.mark.parametrize("byline", [["Quorra Vetzik", "March 2019"], ["Quorra Vetzik\nMarch 2019"]])
def test_a_centred_name_and_a_date_open_a_word_report_without_the_usual_headings(byline):
    head = [Paragraph(text, Style(18 if text == TITLE else 12), align="center") for text in (TITLE, *byline)]
    document = Document.flowing([*head, *(Paragraph(PROSE * 9, Style(11)) for _ in range(12))])
    assert core(Extractor([]).extract(document, "a.docx")) == CORE | {"creator": ["Vetzik, Quorra"]}


def test_a_short_word_report_of_three_pages_is_asked_for_its_authors():
    cover = [Paragraph(TITLE, Style(24, bold=True)), Paragraph("March 2019", Style(12))]
    rest = [Paragraph("Contents", Style(14), new_page=True), Paragraph(PROSE, Style(10), new_page=True)]
    rest += [Paragraph(f"{label}: {text}", Style(10)) for label, text in LABELS.items()]
    record = Extractor([SERIES]).extract(Document.flowing([*cover, *rest]), "a.docx")
    assert (record.dc["title"], record.fields["authors"].doubt) == ([TITLE], "none was found")


def test_a_word_form_with_a_cover_and_an_abstract_is_no_report():
    rest = [Paragraph("Abstract", Style(14), new_page=True), Paragraph(PROSE, Style(10), new_page=True)]
    rest += [Paragraph(f"{label}: {text}", Style(10)) for label, text in LABELS.items()]
    head = [Paragraph("Tide Gauge Checklist Form", Style(24, bold=True)), Paragraph("For all stations", Style(11))]
    assert "authors" not in Extractor([SERIES]).extract(Document.flowing([*head, *rest]), "a.docx").fields
