"""Kinds of table and note that real forms and reports have, from the bytes of a PDF."""

from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont

from tests.builders.pdf import Pdf, shown

BOLD = "Helvetica-Bold"
HEADER = ["Code", "Item", "Price", "Total"]
ITEMS = [["01", "Kite string", "3.96", "19.80"], ["02", "Silk", "4.96", "29.80"], ["03", "Glue", "5.96", "39.80"]]


def with_rows(pdf, top, rows, xs=(72, 160, 340, 440), pitch=20, **type_):
    for index, row in enumerate(rows):
        for x, text in zip(xs, row, strict=False):
            pdf.text(x, top + pitch * index, text, **type_)
    return pdf


def test_a_ruled_header_far_above_bold_rows_is_their_header():
    pdf = with_rows(Pdf(), 100, [HEADER], size=11, font=BOLD).line(66, 112, 520, 112)
    assert shown(with_rows(pdf, 147, ITEMS, size=8, font=BOLD).page().blocks) == [[HEADER, *ITEMS]]


def test_a_header_in_one_box_heads_the_rows_under_it():
    pdf = with_rows(Pdf(), 100, [HEADER], font=BOLD).box(66, 86, 520, 108)
    assert shown(with_rows(pdf, 125, ITEMS[:1]).page().blocks) == [[HEADER, ITEMS[0]]]


def test_headings_that_nearly_touch_are_a_header():
    rows = [["Source", "Reference", "Signal"], ["Dark", "23", "30"], ["Red", "2474", "3138"], ["Blue", "3156", "3250"]]
    pdf = with_rows(with_rows(Pdf(), 100, rows[:1], (72, 130, 185)), 114, rows[1:], (72, 140, 190), 12)
    assert shown(pdf.page().blocks) == [rows]


def test_a_bold_header_over_spaced_items_needs_no_figures():
    rows = [["Action", "Owner", "Due"], ["Mend the kite", "Ann Lee", "Soon"], ["Buy string", "Bo Chan", "In May"]]
    pdf = with_rows(with_rows(Pdf(), 100, rows[:1], (72, 250, 400), font=BOLD), 120, rows[1:], (72, 250, 400))
    assert shown(pdf.page().blocks) == [rows]


def test_a_first_row_that_heads_a_group_does_not_swallow_the_others():
    rows = [["Metals", "", "", "3/5/2021", "BC"], ["Lead", "0.5", "5.1", "", ""], ["Tin", "0.2", "2.0", "", ""]]
    header, xs = ["Test", "Percent", "Level", "Done", "Lab"], (72, 200, 300, 400, 500)
    pdf = with_rows(Pdf(), 100, [header], xs, font=BOLD).line(66, 105, 540, 105)
    assert shown(with_rows(pdf, 120, rows, xs, 14).page().blocks) == [[header, *rows]]


def test_a_row_without_its_code_is_no_total():
    rows = [["01", "Silk", "2", "4.96", "9.92"], ["", "Glue", "1", "5.96", "5.96"]]
    header, xs = ["Code", "Item", "Count", "Price", "Total"], (72, 130, 300, 400, 500)
    pdf = with_rows(Pdf(), 100, [header], xs, font=BOLD).line(66, 105, 540, 105)
    assert shown(with_rows(pdf, 120, rows, xs).page().blocks) == [[header, *rows]]


def test_a_small_label_is_apart_from_the_values_on_either_side():
    pdf = Pdf().text(72, 100, "28.02.2017", font="Courier").text(137, 100, "Paid by", 7)
    assert shown(pdf.text(166, 100, "Transfer", font="Courier").page().blocks) == ["28.02.2017", "Paid by", "Transfer"]


def test_the_numbers_of_a_tabbed_list_are_apart_from_its_text():
    items = with_rows(Pdf(), 100, [["1.", "Dig deep"], ["2.", "Plant"]], (72, 90)).text(72, 200, "5. Mai 2020").page()
    assert [(item.number, item.text) for item in items.blocks] == [
        ("1.", "Dig deep"),
        ("2.", "Plant"),
        ("", "5. Mai 2020"),
    ]
    assert [round(box[0]) for box in items.blocks[0].boxes(0, 3)] == [90]


def test_footnotes_go_to_the_margins():
    pdf = Pdf().text(72, 600, "The tide came in twice that day", font="Courier").text(258, 596, "1", 6)
    page = pdf.text(72, 700, "1 By the gauge.", 8).page()
    assert (shown(page.blocks), shown(page.margins)) == (["The tide came in twice that day"], ["1 By the gauge."])


def test_vertical_writing_is_noted_as_unread():
    registerFont(UnicodeCIDFont("HeiseiMin-W3", isVertical=True))
    document = Pdf().text(500, 100, "風が強い日には凧を高く揚げることができます", 12, "HeiseiMin-W3").read()
    document.page(1)
    assert document.unread == ["page 1: its vertical writing is not read in order"]


def test_a_double_spaced_paragraph_goes_on_after_a_first_line_that_ends_a_sentence():
    lines = [
        "We flew four kites over a salt marsh and measured the pull.",
        "The largest rose fastest in the morning, when the air above",
        "the water was still cold.",
    ]
    pdf = with_rows(Pdf(), 100, [[line] for line in lines], (130,), 24, font="Courier")
    assert shown(pdf.page().blocks) == [" ".join(lines)]


def test_a_tall_letterhead_goes_to_the_margins_whole():
    pdf = Pdf()
    for text in ("First page", "Second page"):
        pdf.text(400, 70, "Kiteworks\nSalt Lane 14\nMarrow\nMA1 2RW\nTel 0100").text(72, 200, text).next_page()
    assert shown(pdf.read().blocks()) == ["First page", "Second page"]


def test_a_line_goes_on_until_its_bracket_closes():
    pdf = Pdf().text(72, 100, "None in the union (Kite\nMakers Group)").text(72, 300, "_" * 50)
    assert shown(pdf.page().blocks)[0] == "None in the union (Kite Makers Group)"
