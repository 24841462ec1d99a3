import copy

from tests.builders.pdf import Pdf, shown

XS = [72, 300, 540]
HEAD, ONE, TWO = ["Port", "Cargo"], ["Westry", "Lamps"], ["Eastholm", "Wicks"]


def two_pages(first, second, xs=XS):
    return Pdf().table(XS, 600, first).next_page().table(xs, 120, second)


def test_a_table_crosses_pages_without_its_repeated_header_and_the_pages_stay_as_they_are():
    document = two_pages([HEAD, ONE], [HEAD, TWO]).text(72, 300, "After").read()
    before = copy.deepcopy([document.page(1), document.page(2)])
    assert shown(document.blocks()) == [[HEAD, ONE, TWO], "After"]
    assert [document.page(1), document.page(2)] == before
    assert document.blocks()[0].rows[2][0].blocks[0].page == 2


def test_a_row_that_the_page_cuts_is_made_whole():
    document = two_pages([HEAD, ONE], [["", "Oil"], TWO]).read()
    assert shown(document.blocks()) == [[HEAD, ["Westry", "Lamps\nOil"], TWO]]


def test_tables_with_other_columns_stay_apart():
    assert shown(two_pages([HEAD, ONE], [TWO], [72, 200, 540]).read().blocks()) == [[HEAD, ONE], [TWO]]


def test_tables_stay_apart_across_a_page_that_is_not_asked_for():
    document = two_pages([HEAD], [ONE]).next_page().table(XS, 120, [TWO]).read()
    assert shown(document.blocks([1, 3])) == [[HEAD], [TWO]]
