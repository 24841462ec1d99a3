"""Controls that are bound to XML data. Word shows the data, and not the text that was saved in the control."""

import re

from lxml import etree

from docglean.document import TICKED, UNTICKED
from docglean.readers.docx.names import W
from docglean.readers.package import Element

_PREFIX = re.compile(r"""xmlns:([\w.-]+)\s*=\s*['"]([^'"]+)['"]""")
_PLAIN_PATH = re.compile(r"(?:/@?[\w.:-]+(?:\[\d+\])?)+")
"""As Word writes them. Other XPath could take any time."""
_DAY = re.compile(r"\d{4}-\d\d-\d\d(?=T|$)")

Stores = list[tuple[str, Element]]
"""The root of each data part, with its id in capitals if it has one."""


def bound_text(settings: dict[str, Element], stores: Stores) -> str | None:
    """What a control with these settings shows; None if it is not bound to text, or the saved text is current."""
    binding = settings["dataBinding"]
    stored = None if "picture" in settings or binding.tag != W + "dataBinding" else _stored(binding, stores)
    if not stored:
        return stored
    if "checkbox" in settings:
        return TICKED if stored in ("true", "1") else UNTICKED
    if "date" in settings:
        day = _DAY.match(stored)
        if day:
            return None if settings["date"].get(W + "fullDate", "").startswith(day[0]) else day[0]
    entries = (entry for name in ("dropDownList", "comboBox") for entry in settings.get(name, ()))
    return next((e.get(W + "displayText", stored) for e in entries if e.get(W + "value") == stored), stored)


def _stored(binding: Element, stores: Stores) -> str | None:
    path, wanted = binding.get(W + "xpath", "").strip(), binding.get(W + "storeItemID", "").upper()
    if not _PLAIN_PATH.fullmatch(path):
        return None
    prefixes = dict(_PREFIX.findall(binding.get(W + "prefixMappings", "")))
    # ECMA-376 17.5.2.6: without the part that is named, the first that has the path is used.
    for root in [root for name, root in stores if name == wanted] or [root for _, root in stores]:
        try:
            if root.xpath(f"boolean({path})", namespaces=prefixes):
                text = str(root.xpath(f"string({path})", namespaces=prefixes)).strip()
                return None if text.startswith("<?xml") else text  # formatted text is kept as a whole document
        except (etree.XPathError, ValueError):
            return None
    return None
