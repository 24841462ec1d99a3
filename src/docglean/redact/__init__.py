"""Finding sensitive text, and replacing it in values and in files."""
