"""Cleansed copies of documents: edited in their own format where that is safe, and otherwise made anew."""
