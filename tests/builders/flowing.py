"""Small documents in the flowing formats other than DOCX, and short ways to look at what was read."""

from docglean.document import Block, Paragraph, Table
from docglean.readers import read

_ODF = {"office": "office", "text": "text", "table": "table", "style": "style", "draw": "drawing", "form": "form"}
_ODF |= {"fo": "xsl-fo-compatible"}

WEB_PAGE = b"""<html><head><style>p {color: red}</style></head><body><h1>Beds</h1>
<p><b>Owner:</b>   Ann <span style="display: none">secret</span></p><ol start="3"><li>Dig</li><li>Plant</li></ol>
<table><tr><td rowspan="2">North</td><td>Peas</td></tr><tr><td>Beans</td></tr></table></body></html>"""

WORD_2003 = b"""<w:wordDocument xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml"
 xmlns:aml="http://schemas.microsoft.com/aml/2001/core" xmlns:o="urn:schemas-microsoft-com:office:office">
<o:DocumentProperties><o:Author>Ann Example</o:Author></o:DocumentProperties>
<w:lists><w:listDef w:listDefId="0"><w:lvl w:ilvl="0"><w:start w:val="2"/><w:nfc w:val="1"/><w:lvlText w:val="%1."/>
</w:lvl></w:listDef><w:list w:ilfo="1"><w:ilst w:val="0"/></w:list></w:lists>
<w:body><w:p><w:pPr><w:listPr><w:ilvl w:val="0"/><w:ilfo w:val="1"/></w:listPr></w:pPr><w:r><w:t>Budget </w:t></w:r>
<aml:annotation w:type="Word.Deletion"><aml:content><w:r><w:delText>100</w:delText></w:r></aml:content></aml:annotation>
<aml:annotation w:type="Word.Insertion"><aml:content><w:r><w:t>200</w:t></w:r></aml:content></aml:annotation>
<w:r><aml:annotation w:type="Word.Comment"><aml:content><w:p><w:r><w:t>Why?</w:t></w:r></w:p></aml:content>
</aml:annotation></w:r><w:r><w:footnote><w:p><w:r><w:t>A note</w:t></w:r></w:p></w:footnote></w:r></w:p>
<w:sectPr><w:hdr w:type="odd"><w:p><w:r><w:t>Top</w:t></w:r></w:p></w:hdr></w:sectPr></w:body></w:wordDocument>"""


def fodt(body: str, styles: str = "") -> bytes:
    names = " ".join(
        f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for short, name in _ODF.items()
    )
    return (
        f"<office:document {names}><office:styles>{styles}</office:styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document>"
    ).encode()


def rtf(body: str) -> bytes:
    fonts = r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset204 Arial;}{\f2\fcharset128 Gothic;}{\f3 Wingdings;}}"
    return (r"{\rtf1\ansi\deff0" + fonts + body + "}").encode("latin-1")


def body(data: bytes, hidden: bool = False) -> list[Block]:
    return read(data, hidden=hidden).blocks()


def shown(blocks: list[Block]) -> list:
    """Paragraphs as printed, and tables as rows of cell texts."""
    return [[[cell.text for cell in row] for row in b.rows] if isinstance(b, Table) else b.printed for b in blocks]


def controls(paragraph: Paragraph) -> list[tuple[str, str]]:
    return [(control.name, paragraph.text[control.start : control.end]) for control in paragraph.controls]
