"""Simple Dublin Core, in the container that OAI-PMH defines."""

from typing import BinaryIO

from lxml import etree

from docglean.publish.catalogues.crosswalk import Crosswalk, load_crosswalk
from docglean.publish.publication import Publication
from docglean.publish.xml_form import Element, add, write_elements
from docglean.record import Record

NAMESPACE = "http://www.openarchives.org/OAI/2.0/oai_dc/"
SCHEMA = "http://www.openarchives.org/OAI/2.0/oai_dc.xsd"
XSI = "http://www.w3.org/2001/XMLSchema-instance"
_DC = "http://purl.org/dc/elements/1.1/"


def element(record: Record, crosswalk: Crosswalk) -> Element:
    root = etree.Element(f"{{{NAMESPACE}}}dc", nsmap={"oai_dc": NAMESPACE, "dc": _DC, "xsi": XSI})
    root.set(f"{{{XSI}}}schemaLocation", f"{NAMESPACE} {SCHEMA}")
    for name, text in dict.fromkeys(crosswalk.placed(crosswalk.values(record), "dc")):
        add(root, f"{{{_DC}}}{name}", text)
    return root


def write(publication: Publication, out: BinaryIO) -> None:
    """The schema has no container for several records, so they stand in a plain `records`."""
    crosswalk = load_crosswalk(publication.crosswalk)
    elements = (element(record, crosswalk) for record in publication.records())
    if publication.single:
        out.write(etree.tostring(next(elements), encoding="UTF-8", xml_declaration=True, pretty_print=True))
    else:
        write_elements(out, etree.Element("records"), elements)
