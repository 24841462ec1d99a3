"""Whether a group is learned by its fields, and whether its documents get a title, authors and a date."""

from docglean import learn
from docglean.extract import Extractor
from docglean.templates.files import parse_template, with_builtins
from tests.builders.covers import PROSE, Scanner, body, paged, report_cover, row, sheet

WORDS = ["Amber", "Birch", "Cedar", "Delta", "Ember"]
SECTIONS = ["Scope of Work", "Gauges Used", "Faults Found", "Repairs Made", "Advice Given"]


def sections(names, word):
    rows = []
    for at, name in enumerate(names):
        rows.append(row(name, 72 + 130 * at, 16, bold=True, left=72))
        rows += [row(f"{word} {at} {PROSE}", 102 + 130 * at + 13 * line, 9, left=72) for line in range(5)]
    return sheet(*rows)


def report(word, names, **cover):
    return paged(report_cover(f"Tides of the {word} Estuary", **cover), body(), sections(names, word), body())


def records(documents):
    template = learn.learn(documents, ())
    extractor = Extractor(with_builtins([template]))
    return template, [extractor.extract(document, "a.pdf", force=template.name) for document in documents]


def test_reports_with_common_sections_get_their_fields_and_their_covers():
    template, found = records([report(word, SECTIONS) for word in WORDS])
    assert template.cover == ["title", "authors", "date"]
    assert found[1].dc["title"] == ["Tides of the Birch Estuary"]
    assert found[1].fields["faults_found"].text.startswith("Birch 2 The gauges")


def test_reports_with_sections_of_their_own_get_a_cover_template():
    template = learn.learn([report(word, [f"{word} {name}" for name in SECTIONS]) for word in WORDS], ())
    assert template.match.page == "cover"


def test_a_series_without_bylines_is_not_asked_for_authors():
    template, found = records([report(word, SECTIONS, authors="") for word in WORDS])
    assert template.cover == ["title", "date"]
    assert ("creator" in found[0].dc, found[0].fields["authors"].doubt) == (False, "")


def test_scanned_reports_are_judged_by_their_covers_alone():
    scanners = [Scanner([report_cover(f"Tides of the {word} Estuary"), *[body(True)] * 3]) for word in WORDS]
    assert learn.learn([scanner.document for scanner in scanners], ()).match.page == "cover"
    assert {number for scanner in scanners for number in scanner.read} == {1}


def test_a_form_that_a_built_in_template_fits_is_learned_and_gets_no_cover_fields():
    def declaration(word):
        head = [row("Declaration", 70, 24, bold=True), row("A thesis submitted for the degree of", 120)]
        labels = ["Student", "School", "Subject area", "Tutor", "Term", "Place"]
        filled = [row(f"{label}: {word} {at}", 250 + 30 * at, left=72) for at, label in enumerate(labels)]
        return paged(sheet(*head, row("Master of Science", 150), *filled))

    documents = [declaration(word) for word in WORDS]
    assert Extractor(with_builtins([])).extract(documents[0], "a.pdf").group == "thesis"
    template, found = records(documents)
    assert (template.cover, found[0].fields["tutor"].text) == ([], "Amber 3")
    assert found[0].fields.keys() <= template.fields.keys()
    assert Extractor(with_builtins([template])).extract(declaration("Fjord"), "a.pdf").group == template.name


def test_a_labelled_field_keeps_its_name_beside_the_covers_even_where_it_is_absent():
    template = parse_template("cover: [title, authors, date]\nfields: {date: Visited}", "s.yaml", "learned")
    for visit, text in ([row("Visited: at dawn", 72, left=72)], "at dawn"), ([], None):
        document = paged(report_cover(), body(), sheet(*visit, row(PROSE, 400, 9, left=72)))
        record = Extractor([template]).extract(document, "a.pdf", force="s")
        assert (record.fields["catalogue_date"].value, record.dc["date"]) == ("2019-03", ["2019-03"])
        assert record.fields["date"].text.startswith(text) if text else "date" not in record.fields
