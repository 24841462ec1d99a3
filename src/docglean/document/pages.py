"""The document: pages of blocks, read only when they are asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Protocol

from msgspec import Struct

from docglean.document.blocks import Block, Paragraph, paragraphs_of, text_of
from docglean.document.flow import join_pages

END_PAGES = 5
"""Covers and forms stand within this many pages of a document's start or end."""


class Page(Struct, array_like=True):
    """One page in reading order. A flowing document is a single page of no size."""

    blocks: list[Block]
    margins: list[Block] = []
    """Headers, footers and notes, which are no part of the body."""
    width: float = 0.0
    height: float = 0.0
    scanned: bool = False
    """The text came from OCR, ours or the file's own, and may hold misread characters."""

    def paragraphs(self) -> list[Paragraph]:
        """The body's paragraphs, then the margins'."""
        return paragraphs_of([*self.blocks, *self.margins])


class Glance(Struct, array_like=True):
    """What a page shows at little cost, to decide whether it is worth reading."""

    text: str
    """The page's plain text; of a page that needs OCR, only the top lines of a likely form, or nothing."""
    needs_ocr: bool = False
    looks_like_form: bool = False
    """A page that needs OCR is ruled into boxes."""
    line_count: int = 0
    """About how many lines of print a page that needs OCR holds."""


class PageSource(Protocol):
    """An open paged file. Pages count from 1."""

    def glance(self, number: int) -> Glance: ...

    def page(self, number: int) -> Page: ...


class Content(Struct):
    """All that has been read of a document so far, as plain data that can be cached."""

    format: str
    page_count: int = 1
    paged: bool = False
    pages: dict[int, Page] = {}
    glances: dict[int, Glance] = {}
    properties: dict[str, str] = {}
    """The file's own metadata, under lower-case names such as `title`, `author` and `last_modified_by`."""
    warnings: list[str] = []


class Document:
    """One file as a reader sees it."""

    def __init__(self, content: Content, open_source: Callable[[], PageSource] | None = None) -> None:
        """`open_source` is called at most once, when a page is wanted that `content` lacks."""
        self.content = content
        self._open_source = open_source
        self._source: PageSource | None = None

    @classmethod
    def flowing(
        cls,
        blocks: list[Block],
        margins: list[Block] | None = None,
        *,
        format: str = "docx",
        properties: dict[str, str] | None = None,
        warnings: list[str] | None = None,
    ) -> Document:
        """A document without pages, such as a Word file."""
        page = _addressed(Page(blocks, margins or []), 1)
        return cls(Content(format, pages={1: page}, properties=properties or {}, warnings=warnings or []))

    @classmethod
    def of_pages(cls, pages: list[Page], *, format: str = "pdf") -> Document:
        """A paged document whose pages are all at hand."""
        numbered = {number: _addressed(page, number) for number, page in enumerate(pages, 1)}
        return cls(Content(format, len(pages), paged=True, pages=numbered))

    @property
    def paged(self) -> bool:
        return self.content.paged

    @property
    def numbers(self) -> range:
        """The numbers of all pages."""
        return range(1, self.content.page_count + 1)

    @property
    def end_numbers(self) -> list[int]:
        """The numbers of the first and last pages, by which a document is judged."""
        return sorted({*self.numbers[:END_PAGES], *self.numbers[-END_PAGES:]})

    def glance(self, number: int) -> Glance:
        """A cheap look at a page. It is the same whether or not the page has been read."""
        glances = self.content.glances
        if number not in glances:
            if self.paged and self._open_source:
                glances[number] = self._opened().glance(number)
            else:
                return Glance(self._text_of_page(number))
        return glances[number]

    def page(self, number: int) -> Page:
        """A page with its layout, by OCR if need be."""
        pages = self.content.pages
        if number not in pages:
            pages[number] = _addressed(self._opened().page(number), number)
        return pages[number]

    def blocks(self, numbers: Iterable[int] | None = None) -> list[Block]:
        """The body of the given pages, or of all, with tables that cross pages made whole."""
        return join_pages({n: self.page(n).blocks for n in (self.numbers if numbers is None else numbers)})

    def text(self) -> str:
        """The whole body, then headers, footers and notes. This reads every page."""
        margins = dict.fromkeys(text_of([block]) for n in self.numbers for block in self.page(n).margins)
        return "\n".join(filter(None, [text_of(self.blocks()), *margins]))

    def text_read(self) -> str:
        """The text of the pages that have been read or glanced at, at no further cost."""
        pages, glances = self.content.pages, self.content.glances
        return "\n".join(self._text_of_page(n) if n in pages else glances[n].text for n in sorted({*pages, *glances}))

    def _text_of_page(self, number: int) -> str:
        page = self.page(number)
        return text_of([*page.blocks, *page.margins])

    def _opened(self) -> PageSource:
        if self._source is None:
            if self._open_source is None:
                raise LookupError("the page has not been read, and the document has no source to read it from")
            self._source = self._open_source()
        return self._source


def _addressed(page: Page, number: int) -> Page:
    for index, paragraph in enumerate(page.paragraphs()):
        paragraph.page, paragraph.index = number, index
    return page
