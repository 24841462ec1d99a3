"""Writers: records in, spreadsheets, XML, documents and catalogue formats out."""

from docglean.publish.formats import FORMATS, Format, choose_format
from docglean.publish.publication import Publication

__all__ = ["FORMATS", "Format", "Publication", "choose_format"]
