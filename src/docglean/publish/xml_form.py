"""The XML form of records, which keeps text, lists and tables. `records.xsd` is its schema."""

from __future__ import annotations

from collections.abc import Iterable
from typing import BinaryIO

from lxml import etree

from docglean.publish.publication import Publication
from docglean.publish.values import clean
from docglean.record import Record, Rows, Scalar, Value

Element = etree._Element


def add(parent: Element, tag: str, text: Scalar = None, **attributes: Scalar) -> Element:
    """A new last child. An attribute that is None or empty is left out."""
    child = etree.SubElement(parent, tag, _attributes(attributes))
    child.text = _text(text) or None
    return child


def _text(scalar: Scalar) -> str:
    if isinstance(scalar, str):
        return clean(scalar)
    return "" if scalar is None else str(scalar).lower()


def _attributes(given: dict[str, Scalar]) -> dict[str, str]:
    return {name: text for name, scalar in given.items() if (text := _text(scalar))}


def element(record: Record) -> Element:
    about: dict[str, Scalar] = {"id": record.id, "path": record.path, "status": record.status, "group": record.group}
    root = etree.Element("record", _attributes(about | {"template": record.template, "datestamp": record.datestamp}))
    for name, value in record.fields.items():
        _add_field(root, name, value)
    for name, texts in record.dc.items():
        for text in texts:
            add(root, "dc", text, element=name)
    for tag, texts in (("reason", record.reasons), ("warning", record.warnings)):
        for text in texts:
            add(root, tag, text)
    if record.error:
        add(root, "error", record.error.message, kind=record.error.kind)
    return root


def _add_field(parent: Element, name: str, value: Value) -> None:
    content = value.value
    field = add(
        parent,
        "field",
        name=name,
        label=value.label,
        type=value.type,
        value=None if value.type == "text" or isinstance(content, list | Rows) else content,
        confidence=value.confidence,
        page=value.evidence.page,
        doubt=value.doubt,
        corrected=value.corrected or None,
    )
    if isinstance(content, Rows):
        table = add(field, "table")
        for header, kind in zip(content.columns, content.types or ["text"] * len(content.columns), strict=True):
            add(table, "column", header, type=kind)
        for cells in content.rows:
            row = add(table, "row")
            for header, cell in zip(content.columns, cells, strict=True):
                add(row, "cell", cell, column=header)
    elif isinstance(content, list):
        items = add(field, "list")
        for item in content:
            add(items, "item", item)
    elif content is not None:
        add(field, "text", content if value.type == "text" else value.text)


def tree(records: Iterable[Record], title: str) -> etree._ElementTree:
    """All the records as one document in memory, as XPath and XSLT need them."""
    root = etree.Element("records", title=clean(title))
    root.extend(map(element, records))
    return etree.ElementTree(root)


def write_elements(out: BinaryIO, root: Element, children: Iterable[Element]) -> None:
    """Stream an XML document of an empty root and its children."""
    with etree.xmlfile(out, encoding="UTF-8") as file:
        file.write_declaration()
        with file.element(root.tag, root.attrib, nsmap=root.nsmap):
            file.write("\n")
            for child in children:
                file.write(child, pretty_print=True)
    out.write(b"\n")


def write(publication: Publication, out: BinaryIO) -> None:
    if publication.stylesheet:
        from docglean.publish.xslt import Stylesheet

        out.write(Stylesheet(publication.stylesheet).apply(tree(publication.records(), publication.title)))
    else:
        root = etree.Element("records", title=clean(publication.title))
        write_elements(out, root, map(element, publication.records()))
