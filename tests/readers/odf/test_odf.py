import pytest

from docglean.document import Style
from tests.builders.flowing import body, controls, fodt, shown

STYLES = """
<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="a" style:num-suffix=")"/>
</text:list-style><text:outline-style><text:outline-level-style text:level="1" style:num-format="I"/>
</text:outline-style><style:style style:name="Big" style:family="paragraph">
<style:text-properties fo:font-size="150%" fo:font-weight="700"/></style:style>"""
ITEM = "<text:list text:style-name='L' {}><text:list-item {}><text:p>x</text:p></text:list-item></text:list>"
SERIAL = f"<table:table-cell>{ITEM.format('', '').replace('>x<', '><')}</table:table-cell>"
CELL = "<table:table-cell table:number-columns-repeated='2'><text:p>x</text:p></table:table-cell>"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<text:p> a\n <text:span> b</text:span><text:s text:c='2'/>c<text:tab/>d</text:p>", ["a b  c\td"]),
        ("<text:p>a<office:annotation><text:p>why</text:p></office:annotation>b</text:p>", ["ab"]),
        ("<text:section text:display='none'><text:p>a</text:p></text:section>", []),
        ("<text:h text:outline-level='1'>a</text:h>" * 2, ["I a", "II a"]),
        (ITEM.format("", "") * 2 + ITEM.format("text:continue-numbering='true'", ""), ["a) x", "a) x", "b) x"]),
        (ITEM.format("", "text:start-value='4'"), ["d) x"]),
        (f"<table:table><table:table-row>{CELL}</table:table-row></table:table>", [[["x", "x"]]]),
        (f"<table:table><table:table-row>{SERIAL}{CELL}</table:table-row></table:table>", [[["a)", "x", "x"]]]),
    ],
)
def test_text_reads_as_it_is_shown(source, expected):
    assert shown(body(fodt(source, STYLES))) == expected


def test_a_size_may_be_a_share_of_the_parents():
    assert body(fodt("<text:p text:style-name='Big'>a</text:p>", STYLES))[0].style == Style(18, bold=True)


def test_form_controls_and_placeholders():
    form = "<form:form><form:checkbox form:id='c' form:name='Urgent' form:current-state='checked'/></form:form>"
    prompt = "<text:placeholder text:description='Owner'>&lt;name&gt;</text:placeholder>"
    (found,) = body(
        fodt(f"<office:forms>{form}</office:forms><text:p><draw:control draw:control='c'/>{prompt}</text:p>")
    )
    assert controls(found) == [("Urgent", "☒"), ("Owner", "")]
