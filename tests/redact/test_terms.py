import openpyxl
import pytest

from docglean.redact.terms import Term, listed_terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tulipworks\nMossgate\n", [["Tulipworks"], ["Mossgate"]]),
        ("Client\nTulipworks, Ltd\n", [["Tulipworks", "Tulipworks, Ltd"]]),
        ("Client\nCurd, Whey\n", [["Curd, Whey"]]),
        ("```csv\nClient\nTulipworks,old\n```\n", [["Tulipworks", "Tulipworks, old"]]),
        ("Mossgate\nCurd, Whey & Co\n", [["Mossgate"], ["Curd, Whey & Co"]]),
        ("Tulipworks, TW\nMoss,Fern & Co\n", [["Tulipworks", "TW"], ["Moss", "Fern & Co"]]),
        ("Spring release\nTerm,Alias\nTulipworks,TW\nTerm,Alias\n", [["Tulipworks", "TW"]]),
        ("Spring release\n\nTerm\nTulipworks\n", [["Tulipworks"]]),
        ("List for the spring\nTerm\nTulipworks\n", [["Tulipworks"]]),
        ("Ashgrove\nClient\nTulipworks\n", [["Ashgrove"], ["Tulipworks"]]),
    ],
)
def test_a_list_as_people_type_it(tmp_path, text, expected):
    (tmp_path / "terms.csv").write_text(text, encoding="utf-8")
    assert [term.text for term in listed_terms(tmp_path / "terms.csv").terms] == expected


def test_a_workbook_with_replacements_and_notes(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Spring release"], ["Term", "Alias", "Notes", "Replace"], ["Tulipworks", "TW", "old client", "A"]):
        book.active.append(row)
    book.save(tmp_path / "terms.xlsx")
    assert listed_terms(tmp_path / "terms.xlsx").terms == [Term(text=["Tulipworks", "TW"], replace="A")]


def test_every_column_is_hidden_or_named(tmp_path):
    rows = "No,Vendor,Short name,Trading as,Notes\n1,Tulipworks Ltd,TW,Moon Bulbs,old client\n"
    (tmp_path / "terms.csv").write_text(rows, encoding="utf-8")
    listed = listed_terms(tmp_path / "terms.csv")
    assert listed.terms == [Term(text=["Tulipworks Ltd", "TW", "Moon Bulbs"])]
    assert listed.notes == [
        'terms.csv: the cells under "No" are not hidden',
        'terms.csv: the cells under "Trading as" are hidden too',
        'terms.csv: the cells under "Notes" are not hidden',
    ]
