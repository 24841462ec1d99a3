"""CSV: one row a record, for spreadsheets and data frames alike."""

import codecs
import csv
import re
from typing import BinaryIO

from docglean.publish.publication import Publication
from docglean.publish.survey import FIXED, Survey
from docglean.publish.values import clean, flat
from docglean.record import Scalar

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|\t")
_HARMLESS = re.compile(r"[-+]?[\d.,]*%?")


def cell(content: Scalar) -> Scalar:
    """Content that a spreadsheet will not run. CSV has no types, so only an apostrophe can stop a formula."""
    if not isinstance(content, str):
        return content
    text = clean(content)
    return "'" + text if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def write(publication: Publication, out: BinaryIO) -> None:
    survey = Survey.of(publication.records())
    names = survey.flat_names()
    places = {name: place for place, name in enumerate(names, len(FIXED))}
    # Without the byte-order mark, Excel reads a double-clicked file in the system's code page.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(out))
    writer.writerow(map(cell, [*FIXED, *names.values(), *(f"dc_{element}" for element in survey.elements)]))
    blanks = [None] * len(names)
    for record in publication.records():
        row = [cell(record.path), cell(record.group), record.status, *blanks]
        for name, value in record.fields.items():
            if name in places:
                row[places[name]] = cell(flat(value))
        writer.writerow(row + [cell("; ".join(record.dc.get(element, ()))) for element in survey.elements])
