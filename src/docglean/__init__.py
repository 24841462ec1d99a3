"""Turn a folder of documents into a clean table."""

__version__ = "0.1.0"
