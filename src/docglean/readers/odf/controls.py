"""What OpenDocument's form controls show."""

from __future__ import annotations

from docglean.document import TICKED, UNTICKED
from docglean.readers.fields import FormField, check_box, drop_down
from docglean.readers.odf.names import EXTENSION, FIELD, FORM, TEXT
from docglean.readers.package import Element, integer


def form_control(element: Element) -> FormField | None:
    """A control of `office:forms`; None for one that holds no value, such as a button."""
    name, kind = element.get(FORM + "name", ""), str(element.tag).removeprefix(FORM)
    if kind in ("checkbox", "radio"):
        state = element.get(FORM + "current-state") or element.get(FORM + "current-selected")
        state = state or element.get(FORM + "state") or element.get(FORM + "selected")
        sign = TICKED if state in ("checked", "true") else UNTICKED
        return FormField(name, f"{sign} {element.get(FORM + 'label', '')}".strip())
    if kind == "listbox":
        options = [option for option in element if option.get(FORM + "current-selected") == "true"]
        return FormField(name, ", ".join(option.get(FORM + "label") or option.text or "" for option in options))
    if kind == "fixed-text":
        return FormField(name, element.get(FORM + "label", ""))
    if kind in ("text", "textarea", "formatted-text", "number", "date", "time", "combobox"):
        return FormField(name, element.get(FORM + "current-value") or element.get(FORM + "value", ""))
    return None


def field_mark(element: Element) -> FormField | None:
    """One of Word's legacy form fields, as LibreOffice keeps it; None for its other fields."""
    kind, name = element.get(FIELD + "type", ""), element.get(TEXT + "name", "")
    name = "" if name.startswith("__Fieldmark__") else name
    parameters = [(child.get(FIELD + "name"), child.get(FIELD + "value", "")) for child in element]
    if kind.endswith("FORMCHECKBOX"):
        return check_box(name, ("Checkbox_Checked", "true") in parameters)
    if kind.endswith("FORMDROPDOWN"):
        entries = [value for key, value in parameters if key == "Dropdown_ListEntry"]
        return drop_down(name, entries, integer(dict(parameters).get("Dropdown_Selected")))
    return FormField(name) if kind.endswith("FORMTEXT") else None


def inline_control(element: Element) -> FormField | None:
    """A control that holds its own text, if the element is one."""
    tag, get = element.tag, element.get
    if tag == TEXT + "placeholder":
        return FormField(get(TEXT + "description", ""), "")
    if tag in (TEXT + "text-input", TEXT + "drop-down"):
        return FormField(get(TEXT + "description") or get(TEXT + "name", ""))
    if tag != EXTENSION + "content-control":
        return None
    name = get(EXTENSION + "alias") or get(EXTENSION + "tag", "")
    if get(EXTENSION + "checkbox") == "true":
        return check_box(name, get(EXTENSION + "checked") == "true")
    return FormField(name, "" if get(EXTENSION + "showing-place-holder") == "true" else None)
