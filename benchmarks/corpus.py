"""Distinct, made-up documents in any number, for the harvest's benchmarks.

The Word files are built as Word saves them: split runs with revision marks, cell properties, a full set of latent
styles, a theme, numbering and a footer.
"""

import io
import random
import zipfile
from pathlib import Path

NOUNS = (  # noqa: SIM905
    "account action agenda approval asset audit batch budget campaign cargo client contract control course customer "
    "defect delivery design device district dose engine equipment event facility fleet grant harbour hazard incident "
    "inspection invoice journey laboratory lease lesson licence machine material meeting network order parcel patient "
    "permit pipeline policy process product project proposal quality release repair request risk route safety sample "
    "schedule service shift shipment site software station storage study supplier survey system training trial vessel"
).split()
WORDS = (  # noqa: SIM905
    "the the the of of and and to to a in is was for with on by after before during each all new old main further "
    "checked replaced agreed reported measured delayed approved opened closed moved found needs shows remains requires "
    "weekly northern second final early minor urgent usual spare outer"
).split() + NOUNS
FIRST_NAMES = ["Ann", "Bo", "Carla", "Dmitri", "Eve", "Farid", "Grace", "Hugo", "Ines", "Jon", "Kofi", "Lena", "Mei"]
SURNAMES = ["Example", "Sample", "Mockley", "Fable", "Testwood", "Madeup", "Storey", "Nemo", "Figment", "Dummett"]
MONTHS = ["January", "February", "March", "April", "May", "June", "July", "September", "October", "November"]
KINDS = {
    "name": ["owner", "contact", "manager", "reviewer", "lead"],
    "date": ["date", "deadline", "start", "expiry"],
    "code": ["number", "code", "reference"],
    "amount": ["cost", "total", "value"],
    "words": ["title", "location", "category", "status", "type"],
}
SECTIONS = ["summary", "background", "findings", "scope", "notes", "history", "impact", "method", "outlook"]

_W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_FONTS = '<w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:cs="Arial"/>'


def sentence(rng: random.Random, words: int) -> str:
    return " ".join(rng.choices(WORDS, k=words)).capitalize()


def prose(rng: random.Random, sentences: int) -> str:
    return " ".join(f"{sentence(rng, rng.randint(8, 22))}." for _ in range(sentences))


def value(rng: random.Random, kind: str) -> str:
    if kind == "name":
        return f"{rng.choice(FIRST_NAMES)} {rng.choice(SURNAMES)}"
    if kind == "date":
        return f"{rng.randint(1, 28)} {rng.choice(MONTHS)} {rng.randint(2005, 2024)}"
    if kind == "code":
        return f"{rng.choice('ABCDEFG')}{rng.choice('KLMNP')}-{rng.randint(1, 99999):05}"
    return f"{rng.randint(100, 9_000_000) / 100:,.2f}" if kind == "amount" else sentence(rng, rng.randint(2, 5))


class Form:
    """A template: a table of pairs, labelled lines, sections, a list and a table of rows."""

    def __init__(self, number: int, small: bool) -> None:
        rng = random.Random(f"form {number}")
        self.small = small
        self.caption = f"{' '.join(rng.sample(NOUNS, 2))} {rng.choice(['report', 'form', 'record', 'sheet'])}".title()
        nouns = iter(rng.sample(NOUNS, 30))

        def labels(count: int) -> list[tuple[str, str]]:
            kinds = rng.choices(list(KINDS), k=count)
            return [(f"{next(nouns)} {rng.choice(KINDS[kind])}".capitalize(), kind) for kind in kinds]

        self.pairs, self.lines, self.columns = labels(6 if small else 10), labels(2 if small else 3), labels(4)
        self.sections = [f"{next(nouns)} {word}".capitalize() for word in rng.sample(SECTIONS, 1 if small else 5)]
        self.list, self.table = f"{next(nouns)} steps".capitalize(), f"{next(nouns)} log".capitalize()

    def body(self, rng: random.Random) -> str:
        blocks = [_paragraph(rng, self.caption, "Title")]
        blocks.append(_table(rng, [[label, value(rng, kind)] for label, kind in self.pairs], header=False))
        blocks += [_paragraph(rng, value(rng, kind), label=f"{label}: ") for label, kind in self.lines]
        for section in self.sections:
            blocks.append(_paragraph(rng, section, "Heading1"))
            count = 1 if self.small else rng.randint(1, 4)
            blocks += [_paragraph(rng, prose(rng, rng.randint(1, 4))) for _ in range(count)]
        if not self.small:
            blocks.append(_paragraph(rng, self.list, "Heading1"))
            blocks += [_paragraph(rng, prose(rng, 1), "ListParagraph") for _ in range(rng.randint(2, 7))]
            blocks.append(_paragraph(rng, self.table, "Heading1"))
            rows = [[value(rng, kind) for _, kind in self.columns] for _ in range(rng.randint(2, 10))]
            blocks.append(_table(rng, [[label for label, _ in self.columns], *rows], header=True))
        return "".join(blocks)


def _run(rng: random.Random, text: str, bold: bool) -> str:
    properties = f'<w:rPr>{_FONTS}{"<w:b/>" if bold else ""}<w:sz w:val="20"/><w:lang w:val="en-GB"/></w:rPr>'
    return f'<w:r w:rsidR="{rng.getrandbits(24):08X}">{properties}<w:t xml:space="preserve">{text}</w:t></w:r>'


def _paragraph(rng: random.Random, text: str, style: str = "", label: str = "", bold: bool = False) -> str:
    cuts = [0, *sorted(rng.sample(range(1, len(text)), rng.randint(0, len(text) // 40 + (len(text) > 8)))), len(text)]
    runs = [_run(rng, text[cuts[n] : cuts[n + 1]], bold) for n in range(len(cuts) - 1)]
    properties = f'<w:pStyle w:val="{style}"/>' if style else ""
    if style == "ListParagraph":
        properties += '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'
    return (
        f'<w:p w:rsidR="{rng.getrandbits(24):08X}"><w:pPr>{properties}<w:spacing w:after="120"/><w:rPr>{_FONTS}</w:rPr>'
        f"</w:pPr>{_run(rng, label, True) if label else ''}{''.join(runs)}</w:p>"
    )


def _table(rng: random.Random, rows: list[list[str]], header: bool) -> str:
    width = 9000 // len(rows[0])
    xml = '<w:tbl><w:tblPr><w:tblStyle w:val="TableGrid"/><w:tblW w:w="0" w:type="auto"/></w:tblPr><w:tblGrid>'
    xml += f'<w:gridCol w:w="{width}"/>' * len(rows[0]) + "</w:tblGrid>"
    for down, row in enumerate(rows):
        xml += "<w:tr>"
        for across, text in enumerate(row):
            is_label = (down if header else across) == 0
            shade = '<w:shd w:val="clear" w:color="auto" w:fill="D9D9D9"/>' if is_label else ""
            xml += f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{shade}</w:tcPr>'
            xml += f"{_paragraph(rng, text, bold=is_label)}</w:tc>"
        xml += "</w:tr>"
    return xml + "</w:tbl>"


def _styles() -> str:
    latent = "".join(
        f'<w:lsdException w:name="Latent style {n}" w:semiHidden="1" w:uiPriority="{n % 99}"/>' for n in range(376)
    )
    styles = [
        ("Normal", "Normal", "", ""),
        ("Title", "Title", '<w:jc w:val="center"/>', '<w:b/><w:sz w:val="40"/>'),
        ("Heading1", "heading 1", '<w:keepNext/><w:outlineLvl w:val="0"/>', '<w:b/><w:sz w:val="28"/>'),
        ("ListParagraph", "List Paragraph", '<w:ind w:left="720"/>', ""),
        *((f"Unused{n}", f"Unused {n}", '<w:spacing w:after="0"/>', _FONTS) for n in range(20)),
    ]
    defined = "".join(
        f'<w:style w:type="paragraph" w:styleId="{key}"><w:name w:val="{name}"/><w:qFormat/>'
        f"<w:pPr>{paragraph}</w:pPr><w:rPr>{run}</w:rPr></w:style>"
        for key, name, paragraph, run in styles
    )
    grid = '<w:style w:type="table" w:styleId="TableGrid"><w:name w:val="Table Grid"/></w:style>'
    return f"<w:styles {_W}><w:latentStyles>{latent}</w:latentStyles>{defined}{grid}</w:styles>"


def _shell(form: Form) -> bytes:
    """A form's package, but for the body."""
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="bullet"/><w:lvlText w:val="•"/></w:lvl>'
        for n in range(9)
    )
    fonts = "".join(f'<a:font script="S{n}" typeface="Typeface number {n}"/>' for n in range(120))
    parts = {
        "styles": _styles(),
        "numbering": f'<w:numbering {_W}><w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>',
        "settings": f'<w:settings {_W}><w:zoom w:percent="100"/></w:settings>',
        "fontTable": f'<w:fonts {_W}><w:font w:name="Arial"/></w:fonts>',
        "footer": f"<w:ftr {_W}>{_paragraph(random.Random(0), f'{form.caption}, a made-up form')}</w:ftr>",
        "theme": f'<a:theme xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main">{fonts}</a:theme>',
    }
    office = "application/vnd.openxmlformats-officedocument"
    types = {name: f"{office}.wordprocessingml.{name}+xml" for name in parts} | {"theme": f"{office}.theme+xml"}
    types["document"] = f"{office}.wordprocessingml.document.main+xml"
    package = "http://schemas.openxmlformats.org/package/2006"

    def relations(targets: dict[str, str]) -> str:
        links = (f'<Relationship Id="{k}" Type="{_RELATIONS}/{k}" Target="{v}"/>' for k, v in targets.items())
        return f'<Relationships xmlns="{package}/relationships">{"".join(links)}</Relationships>'

    overrides = "".join(f'<Override PartName="/word/{name}.xml" ContentType="{kind}"/>' for name, kind in types.items())
    files = {
        "[Content_Types].xml": f'<Types xmlns="{package}/content-types"><Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{overrides}</Types>',
        "_rels/.rels": relations({"officeDocument": "word/document.xml"}),
        "word/_rels/document.xml.rels": relations({name: f"{name}.xml" for name in parts}),
        **{f"word/{name}.xml": xml for name, xml in parts.items()},
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, xml in files.items():
            archive.writestr(zipfile.ZipInfo(name), _HEAD + xml, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def write_forms(folder: Path, count: int, templates: int, *, small: bool = False) -> None:
    """Write Word files, a folder to each template. A small one is half a page, and the others two or three pages."""
    for number in range(templates):
        form = Form(number, small)
        shell = _shell(form)
        (folder / f"form-{number}").mkdir(parents=True, exist_ok=True)
        for index in range(number, count, templates):
            end = f'<w:sectPr><w:footerReference xmlns:r="{_RELATIONS}" w:type="default" r:id="footer"/></w:sectPr>'
            xml = f"{_HEAD}<w:document {_W}><w:body>{form.body(random.Random(index))}{end}</w:body></w:document>"
            buffer = io.BytesIO(shell)
            with zipfile.ZipFile(buffer, "a") as archive:
                archive.writestr(zipfile.ZipInfo("word/document.xml"), xml, zipfile.ZIP_DEFLATED)
            (folder / f"form-{number}" / f"{index}.docx").write_bytes(buffer.getvalue())


def write_reports(folder: Path, count: int) -> None:
    """Write digital ten-page reports: a cover in one of five designs, and nine pages of text."""
    from reportlab.lib.utils import simpleSplit
    from reportlab.pdfgen.canvas import Canvas

    folder.mkdir(parents=True, exist_ok=True)
    for index in range(count):
        rng, design = random.Random(index), index % 5
        canvas = Canvas(str(folder / f"{index}.pdf"), pagesize=(612, 792), invariant=True)
        cover = [
            (14, f"{NOUNS[design * 7].title()} Research Institute of Exampleland", 70),
            (11, f"Report {value(rng, 'code')}", 70 + 10 * design),
            (20 + design, sentence(rng, rng.randint(5, 12)).title(), 60),
            (13, f"{value(rng, 'name')} and {value(rng, 'name')}", 120),
            (12, f"{rng.choice(MONTHS)} {rng.randint(1995, 2024)}", 0),
        ]
        y = 710
        for size, text, gap in cover:
            font = "Helvetica-Bold" if size > 13 else "Helvetica"
            canvas.setFont(font, size)
            for line in simpleSplit(text, font, size, 440):
                canvas.drawString(86, y, line) if design % 2 else canvas.drawCentredString(306, y, line)
                y -= size * 1.25
            y -= gap
        for page in range(2, 11):
            canvas.showPage()
            text = canvas.beginText(72, 720)
            text.setFont("Times-Bold", 13)
            text.textLine(f"{page - 1}. {sentence(rng, 3)}")
            text.setFont("Times-Roman", 11)
            while text.getY() > 190:
                text.textLines([*simpleSplit(prose(rng, rng.randint(3, 6)), "Times-Roman", 11, 468), ""])
            canvas.drawText(text)
            canvas.drawCentredString(306, 40, str(page))
        canvas.save()
