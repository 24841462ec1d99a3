"""MARC 21 bibliographic records: their fields, and their form as MARCXML."""

from __future__ import annotations

import re
from typing import BinaryIO

from lxml import etree
from pymarc import Field, Indicators, Subfield

from docglean.extract.types import names_a_body
from docglean.extract.types.languages import marc_language
from docglean.publish.catalogues.crosswalk import Crosswalk, crosswalk_for, is_thesis
from docglean.publish.catalogues.oai_dc import XSI
from docglean.publish.publication import Publication
from docglean.publish.xml_form import Element, add, write_elements
from docglean.record import Record

NAMESPACE = "http://www.loc.gov/MARC21/slim"
SCHEMA = "http://www.loc.gov/standards/marcxml/schema/MARC21slim.xsd"

LEADER = "00000nam a22000003c 4500"
"""A new record of a text, a monograph, in Unicode (09 a), at the abbreviated level (17), without ISBD punctuation."""
_TEXT = "Text"
"""Dublin Core's type for any document."""
_JOINED = ("245", "260", "264", "502")
"""Fields whose terms make one statement, and so one field."""
_ARTICLES = {
    "eng": "the an a",
    "fre": "le la les l' un une",
    "ger": "der die das ein eine",
    "spa": "el la los las un una",
    "por": "o a os as um uma",
    "ita": "il lo la i gli le l' un una",
    "dut": "de het een",
}
"""What filing skips at a title's start. It goes by the language, as one language's article is another's word."""
_OPENING = re.compile(r"""["'(\[“‘]*(\w+['’]|\w+(?= )) *["'(\[“‘]*(?=\w)""")
_MOST_SKIPPED = 9
_DEGREE = "502 ## $b"


def fields_of(record: Record, crosswalk: Crosswalk) -> list[Field]:
    """A record's fields in the order of their tags."""
    values = crosswalk.values(record)
    fields: list[Field] = []
    displayed = values | {"date": [_displayed(record, date) for date in values["date"]]}
    for place, text in crosswalk.placed(displayed, "marc"):
        if place == "003":
            fields.append(Field(place, data=text))
            continue
        head, code, *constants = place.split(" $")
        tag, indicators = head[:3], Indicators(*head[4:].replace("#", " "))
        if tag == "546" and marc_language(text):  # a note is for words; a code goes to 008
            continue
        if (tag, text) == ("655", _TEXT):  # the leader says so
            continue
        subfields = [Subfield(code, text), *(Subfield(constant[0], constant[2:]) for constant in constants)]
        is_joined = tag in _JOINED or (tag, code) == ("540", "u")
        if same := [other for other in fields if is_joined and (other.tag, other.indicators) == (tag, indicators)]:
            same[-1].subfields = sorted([*same[-1].subfields, *subfields], key=lambda subfield: subfield.code)
        else:
            fields.append(_name(subfields) if tag == "700" else Field(tag, indicators, subfields))
    if is_thesis(values) and crosswalk.terms["degree"].marc == _DEGREE:
        _complete_thesis_note(fields, values)
    _choose_main_entry(fields, values)
    for field in fields:
        if field.tag == "245":
            _shape_title(field, _language(values), has_main_entry=any(other.tag[0] == "1" for other in fields))
    stamp = re.sub(r"\D", "", record.datestamp)
    control = [("001", record.id), ("005", f"{stamp}.0"), ("008", _fixed_data(stamp, values))]
    fields.append(Field("042", Indicators(" ", " "), [Subfield("a", "dc")]))
    return sorted([*(Field(tag, data=data) for tag, data in control), *fields], key=lambda field: field.tag)


def _complete_thesis_note(fields: list[Field], values: dict[str, list[str]]) -> None:
    """502 gives the degree, the university and the year; where the degree is unknown, it says so much in words."""
    university, year = "".join(values["publisher"][:1]), "".join(values["date"])[:4]
    if note := next((field for field in fields if field.tag == "502"), None):
        note.subfields += [Subfield(c, text) for c, text in (("c", university), ("d", year)) if text and c not in note]
    else:
        words = ", ".join(filter(None, [values["type"][0], university, year]))
        fields.append(Field("502", Indicators(" ", " "), [Subfield("a", words)]))


def _language(values: dict[str, list[str]]) -> str:
    return next(filter(None, map(marc_language, values["language"])), "und")


def _name(subfields: list[Subfield]) -> Field:
    """An added entry: a body (710), a person by surname (700 1), or a name in direct order (700 0)."""
    name = subfields[0].value
    if names_a_body(name):
        return Field("710", Indicators("2", " "), subfields)
    parts = name.split(", ")
    if len(parts) == 3:
        subfields = [Subfield("a", ", ".join(parts[:2])), Subfield("c", parts[2]), *subfields[1:]]
    return Field("700", Indicators("1" if len(parts) > 1 else "0", " "), subfields)


def _choose_main_entry(fields: list[Field], values: dict[str, list[str]]) -> None:
    """Make the first author the main entry."""
    names = [field for field in fields if field.tag in ("700", "710")]
    if values["author"] and names and values["author"][0].startswith(names[0].subfields[0].value):
        names[0].tag = "1" + names[0].tag[1:]


def _shape_title(field: Field, language: str, has_main_entry: bool) -> None:
    """Set the indicators of field 245, and move a subtitle to $b. One word, such as "Memo", is no title alone."""
    (code, text), *others = field.subfields
    opening, articles = _OPENING.match(text), _ARTICLES.get("eng" if language == "und" else language, "the").split()
    is_article = opening is not None and opening[1].lower().replace("’", "'") in (*articles, "the")
    skipped = opening.end() if opening and is_article and opening.end() <= _MOST_SKIPPED else 0
    field.indicators = Indicators(str(int(has_main_entry)), str(skipped))
    title, _, subtitle = text.partition(": ")
    if len(title.split()) > 1 and subtitle and code == "a" and "b" not in field:
        field.subfields = [Subfield("a", title.rstrip()), Subfield("b", subtitle), *others]


def _displayed(record: Record, date: str) -> str:
    """A date's year, or what the cataloguer has put in brackets, such as [2009?]."""
    texts = (value.text for value in record.fields.values() if value.corrected and value.value == date)
    return next((text for text in texts if text.startswith("[")), date[:4])


def _fixed_data(stamp: str, values: dict[str, list[str]]) -> str:
    """Field 008 for books. A bar says that no attempt was made to code a position."""
    digits = "".join(values["date"][:1]).replace("-", "")
    # Position 06 tells a detailed date (e) from a single year (s) and an unknown one (n).
    dates = f"{'e' if digits[4:] else 's'}{digits:8}" if digits else "nuuuuuuuu"
    contents = "m   " if is_thesis(values) else "||||"
    return f"{stamp[2:8]}{dates}xx |||||s{contents}|||| ||{_language(values)} d"


def element(record: Record, crosswalk: Crosswalk) -> Element:
    root = _root("record")
    add(root, f"{{{NAMESPACE}}}leader", LEADER)
    for field in fields_of(record, crosswalk):
        if field.control_field:
            add(root, f"{{{NAMESPACE}}}controlfield", field.data).set("tag", field.tag)
        else:
            made = add(root, f"{{{NAMESPACE}}}datafield")
            made.attrib.update({"tag": field.tag, "ind1": field.indicator1, "ind2": field.indicator2})
            for code, text in field.subfields:
                add(made, f"{{{NAMESPACE}}}subfield", text, code=code)
    return root


def _root(name: str) -> Element:
    location = {f"{{{XSI}}}schemaLocation": f"{NAMESPACE} {SCHEMA}"}
    return etree.Element(f"{{{NAMESPACE}}}{name}", location, {None: NAMESPACE, "xsi": XSI})  # type: ignore[dict-item]


def write_xml(publication: Publication, out: BinaryIO) -> None:
    crosswalk = crosswalk_for(publication)
    write_elements(out, _root("collection"), (element(record, crosswalk) for record in publication.records()))
