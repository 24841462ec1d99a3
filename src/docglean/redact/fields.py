"""The values of fields that the rules take out."""

from __future__ import annotations

from collections.abc import Iterator

from docglean.record import Record, Rows, Value
from docglean.redact.finder import Literal
from docglean.redact.key import Key
from docglean.redact.rules import Fields
from docglean.redact.terms import without_legal_form
from docglean.redact.tokens import key_of, tokens_of
from docglean.redact.vocabulary import in_dictionary

_SHORTEST_TELLING, _SHORTEST_RARE = 12, 5
"""Characters of a removed value from which it is hidden in other documents too; fewer will do if it is no word."""


def new_text(name: str, value: Value, fields: Fields, key: Key) -> str:
    """What stands for the value of a field that is dropped or replaced."""
    return fields.replace.get(name) or key.token("Value", key_of(without_legal_form(value.text) or value.text))


def removed_values(record: Record, fields: Fields, key: Key) -> Iterator[tuple[str, Literal, bool]]:
    """The key of each line or cell that the rules take out, what it becomes, and whether that is so everywhere."""
    for name, value in record.fields.items():
        if name in fields.drop or name in fields.replace:
            literal = Literal(f"field {name}", new_text(name, value, fields, key))
            content = value.value
            headers = content.columns if isinstance(content, Rows) else []
            lines = [cell for line in value.text.split("\n") for cell in line.split("\t") if cell not in headers]
            for line in (*lines, *(content if isinstance(content, list) else ())):
                if phrase := key_of(line):
                    is_rare = any(word.isalpha() and not in_dictionary(word) for _, _, word in tokens_of(line))
                    yield phrase, literal, len(phrase) >= (_SHORTEST_RARE if is_rare else _SHORTEST_TELLING)
