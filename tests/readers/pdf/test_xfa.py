import docglean
from tests.builders.pdf import notice_with, shown


def caption(text):
    return f"<caption><value><text>{text}</text></value></caption>"


def draw(text, place=""):
    return f"<draw {place}><value><text>{text}</text></value></draw>"


def xdp(template, data):
    return (
        '<xdp:xdp xmlns:xdp="http://ns.adobe.com/xdp/"><template xmlns="http://www.xfa.org/schema/xfa-template/3.3/">'
        f'<subform name="form" layout="tb">{template}</subform></template>'
        f'<xfa:datasets xmlns:xfa="http://www.xfa.org/schema/xfa-data/1.0/"><xfa:data><form>{data}</form></xfa:data>'
        "</xfa:datasets></xdp:xdp>"
    ).encode()


def dynamic(packet):
    return notice_with("/NeedsRendering true/AcroForm<</Fields[]/XFA 6 0 R>>", packet)


def test_a_dynamic_form_gives_its_captions_and_answers():
    option = "<field><ui><checkButton/></ui>{}<items><text>{}</text></items></field>"
    template = (
        draw("Kite Permit")
        + f'<field name="No">{caption("Permit")}</field>'
        + '<subform><field name="Site" x="40mm" y="10mm"/>'
        + draw("Site", 'x="0mm" y="10mm"')
        + f'</subform><field name="Fee">{caption("Fee")}<bind match="dataRef" ref="$record.bill.sum"/></field>'
        + f'<field name="Night">{caption("At night")}<ui><checkButton/></ui><items><text>Y</text></items></field>'
        + f'<field name="Size">{caption("Size")}<items><text>Large</text></items><items save="1"><text>L</text></items>'
        + '</field><exclGroup name="Wind">'
        + option.format(caption("Calm"), 1)
        + option.format(caption("Gale"), 2)
        + f'</exclGroup><field name="Print">{caption("Print")}<ui><button/></ui></field>'
        + f'<field name="Other" presence="hidden">{caption("Other")}</field>'
        + f'<subform layout="table"><subform layout="row">{draw("Kite")}{draw("Span")}{draw("Lines")}</subform>'
        + '<subform name="row" layout="row"><occur max="-1"/><field name="k"/><field name="s"/><field name="n"/>'
        + "</subform></subform>"
    )
    data = (
        "<No>KP-1</No><Site>Salt Marsh</Site><bill><sum>145.00</sum></bill><Night>Y</Night><Size>L</Size><Wind>2</Wind>"
        "<row><k>Box</k><s>2</s><n>1</n></row><row><k>Delta</k><s/><n>2</n></row><Remark>Late</Remark>"
    )
    assert shown(docglean.read(dynamic(xdp(template, data))).blocks()) == [
        "Kite Permit",
        [
            ["Permit", "KP-1"],
            ["Site", "Salt Marsh"],
            ["Fee", "145.00"],
            ["At night", "☒"],
            ["Size", "Large"],
            ["Wind", "☐ Calm ☒ Gale"],
        ],
        [["Kite", "Span", "Lines"], ["Box", "2", "1"], ["Delta", "", "2"]],
        [["Remark", "Late"]],
    ]


def test_an_empty_field_of_a_static_form_shows_the_forms_answer():
    widget = "<</Type/Annot/Subtype/Widget/FT/Tx/T(form[0].#subform[0].Site[0])/Rect[200 695 400 712]>>"
    packet = xdp('<subform><field name="Site"/></subform>', "<Site>Salt Marsh</Site>")
    data = notice_with("/AcroForm<</Fields[]/XFA 6 0 R>>", packet, annotations=widget)
    assert shown(docglean.read(data).blocks()) == ["Please wait", "Salt Marsh"]


def test_a_damaged_form_goes_to_review_and_a_sound_one_is_cleansed(tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "bad.pdf").write_bytes(dynamic(b"<xdp"))
    field = f'<field name="Mail">{caption("Contact")}</field>'
    (folder / "good.pdf").write_bytes(dynamic(xdp(field, "<Mail>ann@example.org</Mail>")))
    collection = docglean.harvest(folder, tmp_path / "c", workers=0)
    record, note = collection.record("bad.pdf"), "its XFA form is damaged, and its answers were not read"
    assert (record.status, record.warnings, record.reasons[-1]) == ("review", [note], note)
    collection.cleanse(tmp_path / "release", workers=0)
    [copy] = (tmp_path / "release").rglob("*.docx")
    text = docglean.read(copy).text()
    assert "Contact" in text
    assert "ann@" not in text
