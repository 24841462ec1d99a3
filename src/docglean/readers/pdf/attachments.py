"""The files that a PDF carries. In a portfolio they are the documents, and the page is only a notice."""

from contextlib import closing
from functools import cache
from typing import Any

import pypdfium2
import pypdfium2.raw as raw

from docglean.readers.limits import check_file_size
from docglean.readers.pdf import engine


@cache
def _features() -> set[int]:
    """Where PDFium notes the features that it meets on opening a file. It has no other way to tell a portfolio."""
    met: set[int] = set()
    handler = pypdfium2.PdfUnspHandler.SINGLETON or pypdfium2.PdfUnspHandler()
    if pypdfium2.PdfUnspHandler.SINGLETON is None:
        handler.setup(add_default=False)
    handler.handlers["docglean"] = met.add
    return met


def attachment_names(document: Any) -> list[str]:
    return [document.get_attachment(index).get_name() for index in range(document.count_attachments())]


def is_portfolio(data: bytes) -> bool:
    with engine.LOCK:
        _features().clear()
        engine.open_document(data).close()
        return raw.FPDF_UNSP_DOC_PORTABLECOLLECTION in _features()


def attached_files(data: bytes) -> list[tuple[str, bytes]]:
    """Each file's name and content, which is empty if it cannot be unpacked."""
    files, size = [], 0
    with engine.LOCK, closing(engine.open_document(data)) as document:
        for index, name in enumerate(attachment_names(document)):
            try:
                content = bytes(document.get_attachment(index).get_data())
            except pypdfium2.PdfiumError:
                content = b""
            check_file_size(size := size + len(content))
            files.append((name, content))
    return files
