"""Content controls and legacy form fields."""

from __future__ import annotations

import re

from msgspec import Struct

from docglean.document import TICKED, UNTICKED
from docglean.readers.docx.binding import bound_text
from docglean.readers.docx.folding import raw_text
from docglean.readers.docx.names import OFF, VAL, W, is_on, value_of
from docglean.readers.docx.parts import Parts
from docglean.readers.fields import FormField, check_box, drop_down
from docglean.readers.package import Element, integer, local_name

# These wrap a part of the document, such as a cover page, and hold no value of their own.
_WRAPPERS = frozenset(
    {"docPartObj", "docPartList", "group", "repeatingSection", "repeatingSectionItem", "citation", "bibliography"}
)

_STOCK_PROMPT = re.compile(r"\s*(Click (or tap )?(here )?to enter (text|a date)|Choose an item)\.\s*")


def is_stock_prompt(text: str) -> bool:
    """Formatting a placeholder makes Word take it for a value, though nobody has filled it in."""
    return bool(_STOCK_PROMPT.fullmatch(text))


class ContentControl(Struct):
    content: Element | None = None
    name: str = ""
    is_field: bool = True
    shows: str | None = None
    """What stands in place of the content: nothing for a placeholder, or a check box's sign."""
    current: str = ""
    """The text that replaces that of the content, in its formatting."""


def content_control(element: Element, parts: Parts) -> ContentControl:
    """From `w:sdt`."""
    control = ContentControl(next(element.iterchildren(W + "sdtContent"), None))
    settings = {local_name(child): child for holder in element.iterchildren(W + "sdtPr") for child in holder}
    titles = (settings[name].get(VAL) for name in ("alias", "tag") if name in settings)
    control.name = next(filter(None, titles), "")
    # Google Docs wraps every suggestion and comment in a control with such a tag.
    control.is_field = _WRAPPERS.isdisjoint(settings) and not control.name.startswith("goog_rdk")
    if "checkbox" in settings:
        states = [next(iter(state.values()), "1") for state in settings["checkbox"].iterchildren("{*}checked")]
        control.shows = TICKED if states and states[0] not in OFF else UNTICKED
    elif control.is_field and "showingPlcHdr" in settings and settings["showingPlcHdr"].get(VAL) not in OFF:
        if "temporary" in settings and _is_label(control):
            control.is_field = False
        else:
            control.shows = ""
    if control.is_field and "dataBinding" in settings:
        _update(control, bound_text(settings, parts.stores))
    return control


def _update(control: ContentControl, text: str | None) -> None:
    saved = "" if control.content is None else raw_text(control.content)
    if text is None or (control.shows is None and "".join(text.split()) == "".join(saved.split())):
        return
    if text and control.shows is None and saved.strip():
        control.current = text
    else:
        control.shows = text


def _is_label(control: ContentControl) -> bool:
    """Word's own templates print their labels as placeholders too.

    A label's control is titled "Location:", and a prompt's "Enter location:".
    """
    text = "" if control.content is None else raw_text(control.content).strip()
    titled = control.name.endswith((":", "：")) and control.name[:2].lower() == text[:2].lower()
    return titled or text.endswith((":", "："))


def form_field(element: Element) -> FormField:
    """From `w:ffData`."""
    name = value_of(element, "name") or ""
    for box in element.iterchildren(W + "checkBox"):
        return check_box(name, is_on(box, "default" if value_of(box, "checked") is None else "checked"))
    for menu in element.iterchildren(W + "ddList"):
        entries = [entry.get(VAL, "") for entry in menu.iterchildren(W + "listEntry")]
        return drop_down(name, entries, integer(value_of(menu, "result") or value_of(menu, "default")))
    return FormField(name)
