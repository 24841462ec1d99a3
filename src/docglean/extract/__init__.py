"""From a document and templates to a record."""
