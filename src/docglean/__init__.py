"""Turn a folder of documents into a clean table."""
