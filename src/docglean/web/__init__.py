"""The review pages, the search site and the OAI-PMH provider of a collection."""

from docglean.web.app import create_app
from docglean.web.guard import Access

__all__ = ["Access", "create_app"]
