"""Scans: image files and the image pages of PDFs, straightened and read by OCR."""

from docglean.readers.scan.images import open_image, read_image, render_image
from docglean.readers.scan.page import Render, find_rules, find_ticks, glance_scan, read_scan, straightened

__all__ = [
    "Render",
    "find_rules",
    "find_ticks",
    "glance_scan",
    "open_image",
    "read_image",
    "read_scan",
    "render_image",
    "straightened",
]
