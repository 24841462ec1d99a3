"""The body of several pages as one flow of blocks."""

from docglean.document.blocks import Block


def join_pages(pages: dict[int, list[Block]]) -> list[Block]:
    """The pages' blocks in order. The pages themselves, and their paragraphs, are left as they are."""
    return [block for blocks in pages.values() for block in blocks]
