"""The part of the template language that describes a cover's lines."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct, field

Region = Literal["page", "top-third", "top-half", "middle", "bottom-half", "bottom-third"]
Form = Literal["name", "date", "month", "identifier", "organisation", "words"]
Change = Literal["size", "larger", "weight", "case", "align", "style"]
Role = Literal["title", "author", "date", "identifier", "publisher", "advisor"]
Stop = Literal["style-change", "gap", "end"]
"""Short forms of the commonest ends of a value: another size, weight or case; a blank line; the page's end."""


class Condition(Struct, kw_only=True, omit_defaults=True):
    """What a line of a cover must be like. Every key that is given must hold."""

    text: list[str] = []
    """The line holds one of these. Spacing and punctuation never count."""
    begins: list[str] = []
    equals: list[str] = []
    match_case: bool = False
    typos: int = 0
    """How many wrong characters `text`, `begins` and `equals` forgive."""
    pattern: str = ""
    like: Form | None = None
    """`month`: it begins with a month. `words`: it is ordinary wording, not a code or the noise of a scan."""
    unlike: Form | None = None
    role: Role | None = None
    """The general cover model takes the line for this."""

    min_size: float | None = None
    """In points."""
    max_size: float | None = None
    largest: Region | None = None
    """Of the lines in this region that meet the other keys, none has larger type."""
    bold: bool | None = None
    italic: bool | None = None
    case: Literal["upper", "title", "sentence"] | None = None
    align: Literal["left", "center", "right"] | None = None
    width: Literal["long", "short"] | None = None
    """Whether the line is wider than half the page."""
    min_words: int | None = None
    max_words: int | None = None
    min_length: int | None = None
    max_length: int | None = None

    line: int | None = None
    """The line's place in reading order from 1, or from the end if negative."""
    place: Region | None = None
    min_top: float | None = None
    """From 0 at the top of the page to 1 at its foot."""
    max_top: float | None = None
    column: Literal["left", "center", "right"] | None = None
    """The third of the page that holds the line's middle."""
    gap: float | None = None
    """The space above the line would hold at least this many lines."""
    change: list[Change] = []
    """The line differs in one of these from the line before it. `style` is size, weight or case."""
    by: float | None = None
    """With a change of size, the least difference in points."""

    after: str = ""
    """The line comes after the value of this field."""
    before: str = ""
    within: str = ""
    """The line is one of those of this field."""
    previous: Condition | None = None
    """The line before it in reading order is like this."""
    next: Condition | None = None
    below: Condition | None = None
    """The line stands below some line like this."""
    above: Condition | None = None
    left_of: Condition | None = None
    right_of: Condition | None = None
    adjacent: bool = False
    """With `below`, `above`, `left_of` or `right_of`: no other block stands between the two."""

    any: list[Condition] = []
    all: list[Condition] = []
    not_: Condition | None = field(default=None, name="not")
