"""Where files come from, and where the work on them runs."""
