"""Catalogue metadata: documentation forms, what the front pages add, and the cover as their check."""
