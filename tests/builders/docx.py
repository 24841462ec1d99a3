"""Small Word files from a few lines of XML, and one sample that uses most of the format."""

import io
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    f'xmlns:r="{OFFICE}/relationships" xmlns:m="{OFFICE}/math" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"'
)
_ROOTS = {"header": "hdr", "footer": "ftr"}
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
CHANGE = 'w:id="9" w:author="Ann Example" w:date="2020-01-01T00:00:00Z"'
SAMPLES = Path(__file__).parent / "samples"
"""`sample()` as LibreOffice saves it: soffice --headless --convert-to doc (odt, rtf) sample.docx"""


def run(text: str, properties: str = "") -> str:
    formatting = f"<w:rPr>{properties}</w:rPr>" if properties else ""
    return f'<w:r>{formatting}<w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(*content: str, properties: str = "") -> str:
    """Each piece is XML if it starts with `<`, and otherwise the text of a run."""
    formatting = f"<w:pPr>{properties}</w:pPr>" if properties else ""
    return f"<w:p>{formatting}{''.join(piece if piece[:1] == '<' else run(piece) for piece in content)}</w:p>"


def cell(content: str, properties: str = "") -> str:
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content if content[:1] == '<' else paragraph(content)}</w:tc>"


def row(*cells: str, properties: str = "") -> str:
    inside = "".join(each if each[:1] == "<" else cell(each) for each in cells)
    return f"<w:tr><w:trPr>{properties}</w:trPr>{inside}</w:tr>"


def table(*rows: str, properties: str = "", columns: int = 2) -> str:
    grid = '<w:gridCol w:w="2000"/>' * columns
    return f"<w:tbl><w:tblPr>{properties}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"


def control(content: str, properties: str = "") -> str:
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def deleted(text: str) -> str:
    return f"<w:del {CHANGE}><w:r><w:delText>{text}</w:delText></w:r></w:del>"


def field(code: str, result: str | None = None, form: str = "") -> str:
    data = f"<w:ffData>{form}</w:ffData>" if form else ""
    shown = "" if result is None else f'<w:r><w:fldChar w:fldCharType="separate"/></w:r>{run(result)}'
    return (
        f'<w:r><w:fldChar w:fldCharType="begin">{data}</w:fldChar></w:r><w:r><w:instrText>{code}</w:instrText></w:r>'
        f'{shown}<w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def text_box(content: str) -> str:
    box = f"<v:textbox><w:txbxContent>{content}</w:txbxContent></v:textbox>"
    return f'<w:pict><v:rect style="position:absolute;width:200pt;height:40pt">{box}</v:rect></w:pict>'


def style(name: str, content: str, kind: str = "paragraph") -> str:
    return f'<w:style w:type="{kind}" w:styleId="{name.replace(" ", "")}"><w:name w:val="{name}"/>{content}</w:style>'


def item(text: str, depth: int = 0, number: int = 1) -> str:
    return paragraph(text, properties=f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>')


def numbering(*levels: tuple[str, str]) -> str:
    """List 1, from each level's format and pattern."""
    inside = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (format, text) in enumerate(levels)
    )
    return (
        f'<w:abstractNum w:abstractNumId="0">{inside}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )


def parts(*body: str, **related: str | bytes) -> dict[str, bytes]:
    """A package's parts. A keyword is a part's id and type, such as `styles`; text is the inside of its root."""
    link = f'<Relationship Id="{{0}}" Type="{OFFICE}/relationships/{{0}}" Target="{{1}}"/>'
    links = f'<Relationships xmlns="{_PACKAGE}/relationships">{{}}</Relationships>'
    types = {"document": "document.main"} | {name: name for name in related}
    found: dict[str, str | bytes] = {
        "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        + "".join(f'<Override PartName="/word/{n}.xml" ContentType="{_TYPE}.{t}+xml"/>' for n, t in types.items())
        + "</Types>",
        "_rels/.rels": links.format(link.format("officeDocument", "word/document.xml")),
        "word/_rels/document.xml.rels": links.format("".join(link.format(name, f"{name}.xml") for name in related)),
    }
    for name, inside in {"document": f"<w:body>{''.join(body)}</w:body>", **related}.items():
        root = _ROOTS.get(name, name)
        found[f"word/{name}.xml"] = (
            inside if isinstance(inside, bytes) else f"<w:{root} {NAMESPACES}>{inside}</w:{root}>"
        )
    return {name: part if isinstance(part, bytes) else part.encode() for name, part in found.items()}


def zipped(entries: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, part in entries.items():
            archive.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def docx(*body: str, **related: str | bytes) -> bytes:
    return zipped(parts(*body, **related))


def flat_opc(entries: dict[str, bytes]) -> bytes:
    inside = b"".join(
        b'<pkg:part pkg:name="/%b"><pkg:xmlData>%b</pkg:xmlData></pkg:part>' % (name.encode(), part)
        for name, part in entries.items()
    )
    return b'<pkg:package xmlns:pkg="http://schemas.microsoft.com/office/2006/xmlPackage">%b</pkg:package>' % inside


def sample() -> dict[str, bytes]:
    """The parts of a fictional permit."""
    menu = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Low"/><w:listEntry w:val="High"/></w:ddList>'
    return parts(
        paragraph("Moon garden permit", properties='<w:pStyle w:val="heading1"/>'),
        paragraph(run("Owner: ", "<w:b/>"), "Zoë Example 月", run("secret", "<w:vanish/>")),
        paragraph("Budget: ", deleted("100"), f"<w:ins {CHANGE}>{run('200')}</w:ins>"),
        paragraph("Shown", run("veiled", '<w:rStyle w:val="Veil"/>'), '<w:r><w:footnoteReference w:id="2"/></w:r>'),
        paragraph("Urgent ", field("FORMCHECKBOX", form="<w:checkBox><w:sizeAuto/><w:checked/></w:checkBox>")),
        paragraph("Risk ", field("FORMDROPDOWN", form=menu)),
        paragraph("See ", field('HYPERLINK "https://example.org/"', "the rules")),
        item("Dig"),
        item("Deep", 1),
        item("Plant"),
        table(
            row(cell("Beds", '<w:gridSpan w:val="2"/><w:shd w:val="clear" w:fill="CCCCCC"/>'), "Water"),
            row(cell("North", '<w:vMerge w:val="restart"/>'), "", "Daily"),
            row(cell("", "<w:vMerge/>"), cell(table(row("In", "Out")) + paragraph()), "Never"),
            columns=3,
        ),
        paragraph("End", f"<w:r>{text_box(paragraph('Boxed'))}</w:r>"),
        '<w:sectPr><w:headerReference w:type="default" r:id="header"/></w:sectPr>',
        styles=style("Normal", '<w:rPr><w:sz w:val="22"/></w:rPr>').replace("w:type", 'w:default="1" w:type')
        + style("heading 1", '<w:pPr><w:outlineLvl w:val="0"/></w:pPr><w:rPr><w:b/><w:sz w:val="32"/></w:rPr>')
        + style("Veil", "<w:rPr><w:vanish/></w:rPr>", "character"),
        numbering=numbering(("decimal", "%1."), ("lowerRoman", "%1.%2)")),
        header=paragraph("Crater Council"),
        footnotes=f'<w:footnote w:id="2">{paragraph("A note")}</w:footnote>',
    )
