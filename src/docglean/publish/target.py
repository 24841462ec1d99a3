"""Where an export goes: one file, or a file to each record in a folder or a ZIP archive."""

from __future__ import annotations

import io
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from docglean import disk
from docglean.errors import DocgleanError
from docglean.publish.archive import Files, write_zip
from docglean.publish.formats import Format
from docglean.publish.publication import Publication, safe_stem


def write_stream(publication: Publication, format: Format, out: BinaryIO, each: bool) -> None:
    """With `each`, the stream gets a ZIP archive."""
    if each:
        write_zip(_files(publication, format), out)
    else:
        format.load()(publication, out)
    out.flush()


def write_path(publication: Publication, format: Format, path: Path, each: bool) -> None:
    """The path is replaced only once its successor is complete."""
    zipped = path.suffix.lower() == ".zip"
    # A folder can hold nothing but a file to each record.
    each = each or format.name == "dspace" or path.is_dir() or (publication.template is not None and not path.suffix)
    if zipped and format.name == "dspace":
        from docglean.publish.catalogues import dspace

        dspace.write_batches(publication, path)
    elif zipped or not each:
        disk.write_file(path, partial(write_stream, publication, format, each=zipped))
    elif path.is_file() or path.suffix.lower() == format.suffix:
        raise DocgleanError(f"{path}: a file for each record needs a folder or a .zip file as the output")
    else:
        with disk.new_folder(path) as folder:
            for name, content in _files(publication, format):
                (folder / name).parent.mkdir(exist_ok=True)
                (folder / name).write_bytes(content)


def _files(publication: Publication, format: Format) -> Files:
    """Each record as an export of its own."""
    if format.name == "dspace":
        from docglean.publish.catalogues import dspace

        yield from dspace.files(publication)
        return
    write = format.load()
    for record in publication.records():
        out = io.BytesIO()
        write(replace(publication, records=[record].copy, failures=tuple, single=True), out)
        yield safe_stem(record) + format.suffix, out.getvalue()
