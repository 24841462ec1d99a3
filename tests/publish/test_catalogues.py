"""The catalogue formats, read back by pymarc and checked against the official schemas."""

import io
import shutil
import subprocess
import zipfile
from pathlib import Path

import pymarc
import pytest
from lxml import etree

from docglean.errors import TemplateError
from docglean.publish import Publication
from docglean.publish.catalogues import dspace
from tests.builders.records import process, published, record, value

SCHEMAS = Path(__file__).resolve().parents[3] / "shared" / "schemas" / "all.xsd"


def report(path="in/r.pdf", **changes):
    dc = {
        "title": ["The Tides & <Their> Uses", "Les marées"],
        "creator": ["Mesarović, Ana", "Roy, Bo, Jr.", "Harbour Research Institute"],
        "date": ["2019-07"],
        "publisher": ["Example Press"],
        "identifier": ["TR_12"],
        "subject": ["tides", "harbours"],
    }
    made = record(path, "reports", dc=dc | changes)
    made.datestamp = "2024-02-03T04:05:06Z"
    return made


def marc(*records, **options):
    return list(pymarc.MARCReader(published("marc", *records, **options)))


@pytest.mark.skipif(not SCHEMAS.exists(), reason="the official schemas are not at hand")
def test_the_xml_is_valid():
    schema = etree.XMLSchema(etree.parse(SCHEMAS))
    records = [report(), process(), report(title=["a\x00\x1f]]>"], description=["x" * 20_000])]
    schema.assertValid(etree.fromstring(published("marcxml", *records)))
    schema.assertValid(etree.fromstring(published("oai_dc", report(), single=True)))
    schema.assertValid(etree.fromstring(published("oai_dc", *records)))
    schema.assertValid(etree.fromstring(published("oai_dc")))


def test_oai_dc_holds_each_value_once():
    made = report(contributor=["Lee, Kim"])
    made.fields["advisor"] = value(["Lee, Kim"], "names")
    root = etree.fromstring(published("oai_dc", made, process()))
    assert root.xpath("//*[local-name()='title']/text()") == ["The Tides & <Their> Uses", "Les marées", "a.docx"]
    assert root.xpath("//*[local-name()='contributor']/text()") == ["Lee, Kim"]


def test_marc_fields_and_byte_lengths():
    data = published("marc", report())
    (found,) = pymarc.MARCReader(data)
    assert (int(data[:5]), found.leader[9]) == (len(data), "a")
    assert found["008"].data == "240203e201907  xx |||||s|||||||| ||und d"
    assert len(found["008"].data) == 40
    assert [str(field) for field in found.fields[4:]] == [
        r"=042  \\$adc",
        r"=088  \\$aTR_12",
        r"=100  1\$aMesarović, Ana$eauthor",
        r"=245  14$aThe Tides & <Their> Uses",
        r"=246  3\$aLes marées",
        r"=264  \1$bExample Press$c2019",
        r"=653  \\$atides",
        r"=653  \\$aharbours",
        r"=700  1\$aRoy, Bo$cJr.$eauthor",
        r"=710  2\$aHarbour Research Institute$eauthor",
    ]
    (from_xml,) = pymarc.parse_xml_to_array(io.BytesIO(published("marcxml", report())))
    assert from_xml.as_dict()["fields"] == found.as_dict()["fields"]


@pytest.mark.parametrize(
    ("language", "code", "notes"), [("fr", "fre", []), ("en_US", "eng", []), ("Cornish", "und", ["Cornish"])]
)
def test_a_language_is_coded_or_else_noted(language, code, notes):
    (found,) = marc(report(language=[language]))
    assert (found["008"].data[35:38], [field["a"] for field in found.get_fields("546")]) == (code, notes)


def test_a_subtitle_is_the_remainder_of_the_title():
    (found,) = marc(report(title=["A Tide at 10:30 : Causes: A Survey"]))
    assert str(found["245"]) == "=245  12$aA Tide at 10:30$bCauses: A Survey"
    (found,) = marc(report(title=["Memo: Tides"]))
    assert str(found["245"]) == "=245  10$aMemo: Tides"


def test_a_thesis_without_a_known_degree_is_still_a_thesis():
    made = report(type=["Doctoral Thesis"], date=["2019"])
    (found,) = marc(made)
    assert (found["008"].data[6:15], found["008"].data[24]) == ("s2019    ", "m")
    assert found["502"]["a"] == "Doctoral Thesis, Example Press, 2019"
    assert published("bibtex", made).startswith(b"@phdthesis")


def test_a_bare_record_is_entered_under_its_title():
    (found,) = marc(record("in/x.pdf", date="last week"))
    assert (str(found["245"]), found["008"].data[6:15], found.get("264")) == ("=245  00$ax.pdf", "nuuuuuuuu", None)


def test_missing_titles_and_unread_dates_are_reported():
    notes = []
    marc(record("a.pdf"), record("b.pdf", date="week 3"), report(), record("c.pdf", date="n.d."), notes=notes)
    assert notes == [
        "Has no title, and goes by its file's name: a.pdf and 2 more.",
        "Left out a date that does not read as one: b.pdf.",
    ]


def test_a_long_abstract_goes_on_in_repeated_fields():
    abstract, notes = " ".join(["Größe"] * 4000), []
    (found,) = marc(report(description=[abstract]), notes=notes)
    assert (" ".join(field["a"] for field in found.get_fields("520")), notes) == (abstract, [])


def test_an_oversized_record_is_shortened_aloud_and_spoils_no_other():
    notes = []
    first, second = marc(report(title=["語" * 5000], description=["a\x1e\x1d b " * 50_000]), report(), notes=notes)
    assert int(first.leader[:5]) <= 99_999
    assert (first["245"]["a"][:2], first["700"]["a"], second["088"]["a"]) == ("語語", "Roy, Bo", "TR_12")
    assert notes == ["Shortened to fit binary MARC, as marcxml would not be: in/r.pdf."]


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("in/Étude 1.pdf", "etude_1.pdf"),
        ("..\\..\\contents", "file_contents"),
        ("in/报告.pdf", "file_.pdf"),
        ("..", "file_"),
    ],
)
def test_a_dspace_item(path, name):
    archive = zipfile.ZipFile(io.BytesIO(published("dspace", report(path), load=lambda record: b"%PDF")))
    folders, names = zip(*(entry.split("/") for entry in archive.namelist()), strict=True)
    (folder,) = set(folders)
    assert names == ("dublin_core.xml", name, "contents")
    assert archive.read(f"{folder}/contents") == f"{name}\tbundle:ORIGINAL\n".encode()
    assert archive.read(f"{folder}/{name}") == b"%PDF"
    root = etree.fromstring(archive.read(f"{folder}/dublin_core.xml"))
    assert (root.tag, root.get("schema")) == ("dublin_core", "dc")
    assert [(v.get("element"), v.get("qualifier"), v.text) for v in root][:3] == [
        ("title", "none", "The Tides & <Their> Uses"),
        ("title", "alternative", "Les marées"),
        ("contributor", "author", "Mesarović, Ana"),
    ]


def test_a_large_dspace_upload_is_split(tmp_path, monkeypatch):
    monkeypatch.setattr(dspace, "BATCH_BYTES", 25_000)
    records = [report(f"{n}.pdf") for n in range(3)]
    dspace.write_batches(Publication(lambda: records, load=lambda record: bytes(10_000)), tmp_path / "up.zip")
    assert {path.name: len(zipfile.ZipFile(path).namelist()) for path in tmp_path.iterdir()} == {
        "up.zip": 6,
        "up-2.zip": 3,
    }
    smaller = Publication(lambda: records[:1], load=lambda record: b"")
    dspace.write_batches(smaller, tmp_path / "up.zip")
    assert "up-2.zip is no part of this export" in smaller.notes[0]


def test_bibtex():
    lines = published("bibtex", report(title=["50% of \\input{x"])).decode().splitlines()
    assert lines[0].startswith("@techreport{mesarovic2019-")
    assert [line.strip() for line in lines[1:7]] == [
        r"title = {{50\% of \textbackslash{}input\textbraceleft{}x}},",
        "author = {Mesarović, Ana and Roy, Jr., Bo and {Harbour Research Institute}},",
        "institution = {Example Press},",
        "year = {2019},",
        "month = jul,",
        r"number = {TR\_12},",
    ]


def test_ris():
    made = report(title=["One\nER  - \nTY  - BOOK"])
    made.fields["degree"] = value("Doctor of Philosophy")
    lines = published("ris", made).decode().split("\r\n")
    assert (lines[0], lines[2], lines[-3]) == ("TY  - THES", "TI  - One ER - TY - BOOK", "ER  - ")
    assert {"AU  - Mesarović, Ana", "PY  - 2019", "DA  - 2019/07//"} <= set(lines)


def test_a_user_changes_the_crosswalk(tmp_path):
    path = tmp_path / "crosswalk.yaml"
    path.write_text(
        'title: {from: name}\nauthor: {from: [owner]}\nnote: {from: code, marc: "500 ## $a"}\nlanguage: {value: eng}\n'
    )
    (found,) = marc(process(), crosswalk=path)
    assert (found["245"]["a"], found["100"]["a"], found["500"]["a"]) == ("Post room", "Müller, Ann", "007")
    assert found["008"].data[35:38] == "eng"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title: {marc: '245a'}", "500 ## "),
        ("title: {form: x}", '"from"'),
        ("titel: {dc: title}", 'did you mean "title"'),
        ("title: {from: name}\nauthors: {from: owner}", ':2: the new term "authors" goes nowhere.*mean "author"'),
        ("author: {from: 'dc:author'}", 'did you mean "creator"'),
    ],
)
def test_a_wrong_crosswalk_is_explained(tmp_path, text, message):
    (tmp_path / "crosswalk.yaml").write_text(text)
    with pytest.raises(TemplateError, match=message):
        marc(report(), crosswalk=tmp_path / "crosswalk.yaml")


def test_a_record_has_a_type_and_the_language_of_its_values(tmp_path):
    text = "Le chat est dans la cour, et les poules sont dans le jardin pour la nuit avec des oies et des canards."
    made = record(plan=text)

    def elements(**options):
        root = etree.fromstring(published("oai_dc", made, **options))
        return root.xpath("//*[local-name()='type' or local-name()='language']/text()")

    assert elements() == ["Text", "fr"]
    assert [(found["008"].data[35:38], found.get_fields("655")) for found in marc(made)] == [("fre", [])]
    (tmp_path / "c.yaml").write_text("type: {from: []}\nlanguage: {from: []}\n", encoding="utf-8")
    assert elements(crosswalk=tmp_path / "c.yaml") == []


@pytest.mark.parametrize("firm", ["Whey & Rennet", "MOONCO", "Ann Okafor"])
def test_a_firm_is_a_corporate_main_entry(firm):
    (found,) = marc(report(creator=[firm]))
    assert (found["110"]["a"], found.get_fields("100")) == (firm, [])


def test_places_are_taken_as_people_type_them(tmp_path):
    typed = 'note: {value: Gift, dc: "dc:Rights", marc: "500\xa0##$a", dspace: dc.description.note, ris: n1}'
    (path := tmp_path / "c.yaml").write_text(typed, encoding="utf-8")
    assert marc(report(), crosswalk=path)[0]["500"]["a"] == "Gift"
    assert b"<dc:rights>Gift<" in published("oai_dc", report(), crosswalk=path)
    assert b"N1  - Gift" in published("ris", report(), crosswalk=path)


def thesis():
    identifiers = ["TR_12", "ISBN 978-0-306-40615-7", "ISSN 1234-5679", "https://doi.org/10.5555/tide_14"]
    made = report(identifier=identifiers, rights=["CC BY-SA 4.0"], format=["24 pages"], relation=["Tide Series 3"])
    made.dc |= {"title": ["L'estuaire"], "language": ["fr"], "contributor": ["Gust Office"]}
    named = {"publication_place": "Lyon", "edition": "2e édition", "series": "Tide Series 3", "degree": "Docteur"}
    made.fields |= {name: value(text) for name, text in named.items()}
    return made


def test_the_imprint_has_its_places_in_marc():
    (found,) = marc(thesis())
    assert [str(field) for field in found.fields if field.tag[0] in "0245" and field.tag not in "001 005 008"] == [
        "=003  docglean",
        r"=020  \\$a9780306406157",
        r"=022  \\$a1234-5679",
        r"=024  7\$a10.5555/tide_14$2doi",
        r"=042  \\$adc",
        r"=088  \\$aTR_12",
        "=245  12$aL'estuaire",
        r"=250  \\$a2e édition",
        r"=264  \1$aLyon$bExample Press$c2019",
        r"=490  0\$aTide Series 3",
        r"=502  \\$bDocteur$cExample Press$d2019",
        r"=540  \\$aCC BY-SA 4.0$uhttps://creativecommons.org/licenses/by-sa/4.0/",
    ]


def test_marc_lint_finds_only_the_omitted_punctuation(tmp_path):
    if not shutil.which("marclint"):
        pytest.skip("MARC::Lint is not installed")
    (path := tmp_path / "all.mrc").write_bytes(published("marc", thesis(), report(), process()))
    said = subprocess.run(["marclint", "--nostats", path], capture_output=True, check=True).stdout.decode("latin-1")
    assert {line for line in said.splitlines() if line[3:4] == ":"} == {"245: Must end with . (period)."}


def test_a_doi_is_a_doi_everywhere():
    bibtex, ris = (published(name, thesis()).decode() for name in ("bibtex", "ris"))
    assert bibtex.startswith("@phdthesis")
    assert {"doi = {10.5555/tide_14},", r"number = {TR\_12},"} <= {line.strip() for line in bibtex.splitlines()}
    assert "DO  - 10.5555/tide_14" in ris.splitlines()
    assert "Gust Office" not in ris
    archive = zipfile.ZipFile(io.BytesIO(published("dspace", thesis(), load=lambda record: b"", notes=(notes := []))))
    assert etree.fromstring(archive.read(archive.namelist()[0])).xpath("*[@qualifier='doi']/text()") == [
        "10.5555/tide_14"
    ]
    assert notes == []


@pytest.mark.parametrize("lacking", ["creator", "publisher", "date"])
def test_bibtex_has_no_type_whose_required_fields_are_missing(lacking):
    assert published("bibtex", report(**{lacking: []})).startswith(b"@misc")


def test_another_dspace_schema_has_its_own_file_and_a_warning(tmp_path):
    (path := tmp_path / "c.yaml").write_text(
        "a: {value: Gift, dspace: local.note}\nb: {value: X, dspace: dc.title.short}"
    )
    data = published("dspace", report(), load=lambda record: b"", crosswalk=path, notes=(notes := []))
    archive = zipfile.ZipFile(io.BytesIO(data))
    assert [name.split("/")[1] for name in archive.namelist()[:2]] == ["dublin_core.xml", "metadata_local.xml"]
    root = etree.fromstring(archive.read(archive.namelist()[1]))
    assert (root.get("schema"), dict(root[0].attrib)) == ("local", {"element": "note", "qualifier": "none"})
    assert [note.split()[0] for note in notes] == ["local.note", "dc.title.short"]
