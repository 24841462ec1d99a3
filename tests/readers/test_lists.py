import pytest

from docglean.readers.lists import Counters, Level, ListDefinition, spell


@pytest.mark.parametrize(
    ("number", "format", "printed"),
    [
        (1994, "upperRoman", "MCMXCIV"),
        (28, "lowerLetter", "bb"),
        (112, "ordinal", "112th"),
        (3, "decimalZero", "03"),
        (21, "chineseCounting", "二十一"),
        (2, "ordinalText", "Second"),
        (21, "decimalEnclosedCircle", "21"),
        (10**9, "lowerLetter", "1000000000"),
    ],
)
def test_number_formats(number, format, printed):
    assert spell(number, format) == printed


def test_legal_numbering_and_a_level_that_never_restarts():
    levels = {0: Level("upperRoman", "%1"), 1: Level("decimal", "%1.%2", legal=True, restart_after=0)}
    counters, definition = Counters(), ListDefinition(1, levels)
    assert [counters.next(definition, depth) for depth in (0, 1, 0, 1)] == ["I", "1.1", "II", "2.2"]
