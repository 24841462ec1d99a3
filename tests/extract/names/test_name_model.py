import random

import pytest

from docglean.extract.names import classify, classify_all


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("person", ["Ann B. Lee", "Lee, Ann", "Tavik Orsunbay", "Иван Петров", "王小雨", "JOÃO PEREIRA"]),
        ("body", ["Morgan Stanley", "TU Eindhoven", "Fabrikam, Inc.", "Université de Lyon", "Ministry of Health"]),
        ("place", ["Redmond", "San Juan", "Frankfurt", "Hampton, Virginia", "Baker Street"]),
        ("role", ["Project Manager", "Geschäftsführer", "Chef de projet"]),
        ("none", ["Final Report", "Not Applicable", "会议记录", "", ",", "word " * 40]),
    ],
)
def test_kinds(kind, texts):
    assert [reading.kind for reading in classify_all(texts)] == [kind] * len(texts)


@pytest.mark.parametrize(
    ("name", "surname"),
    [("J.K. van der Berg", "van der Berg"), ("Marta García López", "García López"), ("Wang Haitao", "Wang")],
)
def test_surnames(name, surname):
    assert " ".join(classify(name).surname) == surname


def test_any_text_has_probabilities_that_add_up():
    chance = random.Random(5)
    pieces = ["Ann", "de", "A.", ",", " ", " ", "-", "王", "\ud835", "7", "\n", "ß", "."]
    texts = ["".join(chance.choices(pieces, k=chance.randrange(8))) for _ in range(500)]
    assert [sum(reading[:5]) for reading in classify_all(texts)] == pytest.approx([1] * 500, abs=1e-4)
