"""The part of the template language that describes a cover's lines."""

from msgspec import Struct


class Condition(Struct, kw_only=True, omit_defaults=True):
    """What a line of a cover must be like."""

    text: list[str] = []
