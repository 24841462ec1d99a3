"""Which fields a user means by a name or a label."""

from collections.abc import Mapping

from docglean.text import letters


def fields_meant(typed: str, labels: Mapping[str, str]) -> list[str]:
    """The fields that have this name or, failing that, this label, whatever the case and punctuation."""
    if typed in labels:
        return [typed]
    if not (key := letters(typed)):
        return []
    by_name = [name for name in labels if letters(name) == key]
    return by_name or [name for name, label in labels.items() if letters(label) == key]
