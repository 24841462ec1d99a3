import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docglean.extract.types import find_dates, typed


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *[(text, 1234.5) for text in ("1,234.50", "1.234,50 €", "1\u202f234,5", "CHF 1'234.50", "US$ 1234.5")],
        *[(text, -1234.5) for text in ("−1234,5", "(1,234.50)", "-$1,234.50")],
        ("$1,234", 1234),
        ("1.234.567", 1234567),
        ("12,34,567", 1234567),
        ("0.125", 0.125),
        ("0", 0),
        *[(text, None) for text in ("340²", "10⁶", "€1.659")],
        *[(text, None) for text in ("0017", "1,234", "1.2.3", "12 34", "+15550100123", "1" * 16, "3 days", "(3)", "")],
    ],
)
def test_numbers(text, number):
    assert typed(text, "number") == number


def test_the_decimal_mark_settles_a_number():
    assert typed("1,234", "number", decimal=".") == 1234
    assert typed("1,234", "number", decimal=",") == 1.234


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        *[(text, True) for text in ("Yes", "oui", "Sí", "是", "☒", "☒ Yes ☐ No", "No ☐ Yes ☒")],
        *[(text, False) for text in ("No.", "nein", "☐", "☐ Yes\n☒ No")],
        *[(text, None) for text in ("☐ Yes ☐ No", "☒ Yes ☒ No", "☒ Low ☐ High", "Yes, but later", "")],
    ],
)
def test_yes_and_no(text, answer):
    assert typed(text, "boolean") is answer


def test_lists():
    assert typed("wings, swept; drag", "list") == ["wings, swept", "drag"]
    assert typed("• one, two\n\n• three", "list") == ["one, two", "three"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*"0129 ,.-/()年月十元²٣x☒\nA", "May", "Jr", "Lee", "Dr", "2021", "de"])).map("".join))
def test_any_text_gives_its_type_or_nothing(text):
    for kind, result in [("date", str), ("number", int | float), ("boolean", bool), ("names", list)]:
        assert isinstance(typed(text, kind), result | None)
    assert all(0 <= start < end <= len(text) for start, end, _ in find_dates(text, years=True))
