"""`docglean read`: what the readers see in files."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from docglean.errors import ReadError

if TYPE_CHECKING:
    from docglean.document import Document, Paragraph

HIDDEN_START, HIDDEN_END = "[hidden: ", "]"
SOME_FAILED = 1


@click.command("read")
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, readable=False))
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", help="json is a line a file.")
@click.option("--hidden", is_flag=True, help="Also show hidden and deleted text, as [hidden: ...].")
def command(files: tuple[str, ...], form: str, hidden: bool) -> None:
    """Show what docglean reads in FILES: the body, then headers, footers and notes."""
    import json

    failed = False
    for name in files:
        try:
            document = _read(name, hidden)
            text = document.text()
        except ReadError as error:
            failed = True
            if form == "json":
                click.echo(json.dumps({"path": name, "error": {"kind": error.kind, "message": error.message}}))
            else:
                click.echo(f"{name}: {error}", err=True)
            continue
        warnings = document.content.warnings
        if form == "json":
            found = {"path": name, "text": text, "tables": _tables(document), "warnings": warnings}
            click.echo(json.dumps(found, ensure_ascii=False))
        else:
            # A document's own control characters must not steer the terminal.
            text = text.translate(dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)]))
            click.echo(f"==> {name} <==\n{text}\n" if len(files) > 1 else text)
            for warning in warnings:
                click.echo(f"{name}: {warning}", err=True)
    if failed:
        raise SystemExit(SOME_FAILED)


def _read(name: str, hidden: bool) -> Document:
    from docglean.readers import read
    from docglean.readers.limits import check_file_size

    try:
        check_file_size(Path(name).stat().st_size)
        document = read(Path(name).read_bytes(), hidden=hidden)
    except OSError as error:
        raise ReadError("unreachable", f"the file cannot be opened ({error.strerror})") from None
    if hidden and not document.paged:
        for paragraph in document.page(1).paragraphs():
            paragraph.text = _marked(paragraph)
    return document


def _marked(paragraph: Paragraph) -> str:
    from itertools import groupby

    starts = [(0, paragraph.style), *paragraph.changes]
    ends = [start for start, _ in paragraph.changes] + [len(paragraph.text)]
    runs = [(style.hidden, paragraph.text[start:end]) for (start, style), end in zip(starts, ends, strict=True)]
    marked = ""
    for is_hidden, alike in groupby(runs, key=lambda run: run[0]):
        text = "".join(text for _, text in alike)
        core = text.strip()
        marked += text.replace(core, HIDDEN_START + core + HIDDEN_END, 1) if is_hidden and core else text
    return marked


def _tables(document: Document) -> list[list[list[str]]]:
    from docglean.document import tables_of

    margins = [block for number in document.numbers for block in document.page(number).margins]
    return [[[cell.text for cell in row] for row in table.rows] for table in tables_of(document.blocks() + margins)]
