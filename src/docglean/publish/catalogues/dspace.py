"""DSpace Simple Archive Format: a folder to each item, with its metadata and its file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import BinaryIO

from lxml import etree

from docglean import disk
from docglean.errors import ReadError
from docglean.publish.archive import Files, write_zip
from docglean.publish.catalogues.crosswalk import Crosswalk, crosswalk_for
from docglean.publish.publication import Publication, file_name, safe_stem
from docglean.publish.xml_form import add
from docglean.record import Record
from docglean.text import fold

BATCH_BYTES = 500_000_000
"""DSpace refuses an upload of more than 512 MB by default."""
_LONGEST_NAME = 80
_REGISTRY = {
    "contributor": "advisor author editor illustrator other",
    "coverage": "spatial temporal",
    "creator": "",
    "date": "accessioned available copyright created issued submitted",
    "description": "abstract provenance sponsorship statementofresponsibility tableofcontents uri",
    "format": "extent medium mimetype",
    "identifier": "citation doi govdoc isbn ismn issn other scopus sici uri",
    "language": "iso",
    "publisher": "",
    "relation": "haspart isbasedon isformatof ispartof ispartofseries isreferencedby isreplacedby isversionof "
    "hasversion replaces requires uri",
    "rights": "uri",
    "source": "uri",
    "subject": "classification ddc lcc lcsh mesh other",
    "title": "alternative",
    "type": "",
}
"""The qualifiers of each element in DSpace's `dublin-core-types.xml`."""

Item = list[tuple[str, bytes]]


def _items(publication: Publication) -> Iterator[Item]:
    crosswalk = crosswalk_for(publication)
    for place in filter(None, (term.dspace for term in crosswalk.terms.values())):
        schema, element, qualifier = _field(place)
        if schema != "dc" or qualifier not in ("none", *_REGISTRY.get(element, "").split()):
            name = ".".join([schema, element, qualifier]).removesuffix(".none")
            publication.note(f"{name} is not in DSpace's default registry. The import stops if yours lacks it.")
    for record in publication.records():
        # The importer's map file ends a name at a space, and is read in the server's own encoding.
        folder = safe_stem(record, ascii=True)
        item = [(f"{folder}/{name}", content) for name, content in _metadata(record, crosswalk)]
        contents = ""
        try:
            item.append((f"{folder}/{_bitstream_name(record)}", publication.load(record)))
            contents = f"{_bitstream_name(record)}\tbundle:ORIGINAL\n"
        except ReadError as error:
            publication.note_record(f"Written without its file ({error})", record)
        yield [*item, (f"{folder}/contents", contents.encode())]


def _field(place: str) -> tuple[str, str, str]:
    """The schema, element and qualifier of `title.alternative`, `dc.title` or `local.note`."""
    parts = place.split(".")
    schema, element, qualifier, *_ = [*["dc"] * (parts[0] in _REGISTRY or len(parts) == 1), *parts, "none"]
    return schema, element, qualifier


def _metadata(record: Record, crosswalk: Crosswalk) -> Files:
    """A file for each schema."""
    roots = {"dc": etree.Element("dublin_core", schema="dc")}
    for place, text in crosswalk.placed(crosswalk.values(record), "dspace"):
        schema, element, qualifier = _field(place)
        root = roots.setdefault(schema, etree.Element("dublin_core", schema=schema))
        add(root, "dcvalue", text, element=element, qualifier=qualifier)
    for schema, root in roots.items():
        name = "dublin_core.xml" if schema == "dc" else f"metadata_{schema}.xml"
        yield name, etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _bitstream_name(record: Record) -> str:
    """The file's name in ASCII. It is none that the importer reads for itself, nor a device's on Windows."""
    name = file_name(record)
    name = re.sub(r"[^A-Za-z0-9._-]+", "_", name if name.isascii() else fold(name))[-_LONGEST_NAME:].rstrip(".")
    reserved = (
        r"[._-]|$|(contents|collections|handle|relationships|dublin_core|con|prn|aux|nul|com\d|lpt\d)\b|metadata_"
    )
    return f"file_{name.lstrip('_')}" if re.match(reserved, name, re.IGNORECASE) else name


def files(publication: Publication) -> Files:
    return chain.from_iterable(_items(publication))


def write(publication: Publication, out: BinaryIO) -> None:
    write_zip(files(publication), out)


def write_batches(publication: Publication, path: Path) -> None:
    """Write ZIP files that DSpace accepts as uploads: `name.zip`, then `name-2.zip` and so on."""
    number, size = 1, 0

    def batch_of(item: Item) -> int:
        nonlocal number, size
        more = sum(len(content) for _, content in item)
        number, size = (number + 1, more) if size and size + more > BATCH_BYTES else (number, size + more)
        return number

    def batches() -> Iterator[tuple[Path, disk.Write]]:
        for batch, items in groupby(_items(publication), batch_of):
            yield _batch_path(path, batch), partial(write_zip, chain.from_iterable(items))
        if not size:
            yield path, partial(write_zip, ())

    disk.write_files(batches())
    if number > 1:
        publication.note(f"To suit DSpace's upload limit, the items go on as far as {_batch_path(path, number).name}.")
    if (stale := _batch_path(path, number + 1)).exists():
        publication.note(f"{stale} is no part of this export; importing it too may double some items.")


def _batch_path(path: Path, number: int) -> Path:
    return path if number == 1 else path.with_stem(f"{path.stem}-{number}")
