"""PDF files, through PDFium: plain text at once, layout and OCR page by page."""

from typing import TYPE_CHECKING

from docglean.document import Content, Document, PageSource
from docglean.readers.pdf.attachments import is_portfolio
from docglean.readers.pdf.source import PdfSource

if TYPE_CHECKING:
    from PIL.Image import Image

__all__ = ["open_pdf", "read_pdf", "render_page"]

_NAMED = 5


def read_pdf(data: bytes, *, hidden: bool = False) -> Document:
    """The file as a document of which no page has been read yet."""
    source = PdfSource(data, hidden=hidden)
    content = Content("pdf", source.page_count, paged=True, properties=source.properties())
    if source.attachments:
        note = f"attached files were not read: {', '.join(source.attachments[:_NAMED])}"
        note += f" and {len(source.attachments) - _NAMED} more" * (len(source.attachments) > _NAMED)
        if is_portfolio(data):
            content.unread.append(f"it is a portfolio, whose {note}")
        else:
            content.warnings.append(note)
    if source.is_drawn_by_viewer and source.xfa:
        return Document.flowing(
            source.xfa.blocks(), format="xfa", properties=content.properties, warnings=content.warnings
        )
    if source.is_drawn_by_viewer:
        content.unread.append("its XFA form is damaged, and its answers were not read")
    return Document(content, lambda: source)


def open_pdf(data: bytes) -> PageSource:
    """The file's pages, for a document whose content is partly known."""
    return PdfSource(data)


def render_page(data: bytes, number: int, dpi: float) -> "Image":
    """A page in RGB, upright and cropped, so that a point of its boxes is `dpi / 72` pixels."""
    return PdfSource(data).picture(number, dpi)
