"""Numbers and amounts of money, in either decimal convention."""

import re
import unicodedata
from typing import Literal

DecimalMark = Literal[".", ","]

MOST_DIGITS = 15
"""A spreadsheet rounds longer numbers, which are identifiers anyway."""

_CURRENCY = (
    r"(?:[A-Z]{1,2})?\$|[€£¥₹₽₩₺₪₫฿元円원]|(?i:euros?|dollars?|kr\.?|zł|kč|rs\.?|руб\.?)|Ft|Fr\."
    r"|USD|EUR|GBP|CHF|JPY|CNY|RMB|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|INR|BRL|MXN|ZAR|RUB|TRY|KRW|SGD|HKD"
)
_POINT_CURRENCIES = ("$", "US$", "£", "¥", "₹", "USD", "GBP")
"""After these, "1,234" is whole. Other money may have three decimal places, as fuel has at €1.659 or 1,659 €."""
_AMOUNT = re.compile(
    rf"(?P<sign>[-+]?)(?:(?P<before>{_CURRENCY}) ?(?P<late_sign>-?))?"
    rf"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?:[.,]--?)? ?(?P<after>{_CURRENCY})?",
    re.ASCII,
)
_WHOLE = r"(?P<whole>0?|[1-9]\d*|[1-9]\d{{0,2}}(?P<gap>[{0}' ])\d{{3}}(?:(?P=gap)\d{{3}})*{1})"
_INDIAN_GROUPS = r"|[1-9]\d?(?:,\d\d)+,\d{3}"
_DIGITS = {
    ".": re.compile(_WHOLE.format(",", _INDIAN_GROUPS) + r"(?:\.(?P<fraction>\d+))?"),
    ",": re.compile(_WHOLE.format(".", "") + r"(?:,(?P<fraction>\d+))?"),
}
_SIGNS = str.maketrans("−–’٫٬٠١٢٣٤٥٦٧٨٩", "--'.,0123456789")
_GAPS = str.maketrans("", "", ".,' ")
_LONGEST = 40
RAISED_DIGIT = re.compile("[⁰¹²³⁴-⁹₀-₉]")
"""A power or a footnote's mark, which normalising would make a digit of the number."""


def parse_number(text: str, decimal: DecimalMark | None = None) -> int | float | None:
    """The number, or None for other text, an identifier such as 0017, or "1,234" with no `decimal` to settle it."""
    readings = number_readings(text)
    if decimal:
        return readings.get(decimal)
    values = set(readings.values())
    return values.pop() if len(values) == 1 else None


def number_readings(text: str) -> dict[DecimalMark, int | float]:
    """What the text means under each decimal mark with which it can be read."""
    found = _amount(text)
    if not found:
        return {}
    negative = found["sign"] == "-" or bool(found["late_sign"])
    readings: dict[DecimalMark, int | float] = {}
    marks: tuple[DecimalMark, ...] = (".", ",")
    for mark in marks:
        if parts := _DIGITS[mark].fullmatch(found["digits"]):
            whole, fraction = parts["whole"].translate(_GAPS), parts["fraction"] or ""
            is_telephone = found["sign"] == "+" and len(whole) > 7 and not fraction
            if len(whole) <= MOST_DIGITS and not is_telephone:
                value = float(f"{whole}.{fraction}") if fraction else int(whole)
                readings[mark] = -value if negative else value
    if len(readings) == 2 and found["before"] in _POINT_CURRENCIES and "," in found["digits"]:
        del readings[","]
    return readings


def currency_of(text: str) -> str:
    """The currency sign or code of an amount, if it has one."""
    found = _amount(text)
    return (found["before"] or found["after"] or "") if found else ""


def _amount(text: str) -> re.Match[str] | None:
    if len(text) > _LONGEST or RAISED_DIGIT.search(text):
        return None
    text = (text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_SIGNS)).strip()
    if text.startswith("(") and text.endswith(")") and not text[1:-1].isdigit():
        text = f"-{text[1:-1]}"  # an accountant's negative, while "(3)" numbers an item
    return _AMOUNT.fullmatch(text)
