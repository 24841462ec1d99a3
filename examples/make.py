"""Makes the example documents: `python examples/make.py`, with the development dependencies installed.

Everything in them is invented. The Moon has no cheese board, and Dragonmere no town council.
"""

import random
from datetime import date, datetime, timedelta
from pathlib import Path

import docx
from docx.document import Document
from docx.shared import Pt
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

HERE = Path(__file__).parent
NOTICE = "A fictional example. No such people, places or bodies exist."
PEOPLE = [
    "Ada Fictive",
    "Bruno Madeup",
    "Clara Figment",
    "Daniel Nonesuch",
    "Elena Fable",
    "Felix Storybook",
    "Grace Pretend",
    "Hugo Imagined",
    "Irene Mockley",
]

CHANGES = [
    ("Warm the ripening cave", "The lunar night chills the brie.", "Fit heat pipes;Test over one night", 4200),
    ("Tether the cheese wheels", "Wheels drift when a door opens.", "Buy nets;Anchor the shelves;Train staff", 860.5),
    ("Relabel the crater cheddar", "Buyers take the holes for faults.", "Draft a label;Print a trial run", 310),
    ("Add a second airlock", "Deliveries queue for hours.", "Survey the wall;Cut the hatch;Seal and test", 18750),
    ("Milk at Earthrise", "The goats give more when they can see home.", "Move the roster;Open the shutters", 95),
    ("Filter the dust", "Regolith gets into the rind.", "Order filters;Fit them;Taste a batch;Report back", 1275.25),
    ("Retire the wax dipper", "Its drips take a minute to land.", "Choose a wrap;Sell the old machine", 2400),
    ("Ship by slingshot", "Rockets melt the soft cheeses.", "Build a frame;Aim carefully;Warn the Earth", 9900),
]
SITES = ["Sea of Whey", "Curd Crater", "Rennet Ridge", "Mount Gouda", "Bay of Brine"]
MEETINGS = [
    ("Singed thatch", "Four roofs were scorched by sneezes in the spring.", "Roofs on Ember Lane will be slated."),
    ("Hoard tax", "Nobody has volunteered to collect the arrears.", "The bill will be sent by pigeon."),
    ("Landing on the green", "The cricket pitch is badly dented.", "A landing field will be marked by the mill."),
    ("Knight parking", "Visiting horses block the bakery.", "Quests must be booked a week ahead."),
    ("Winter heating", "The dragon has offered to warm the school.", "The offer is accepted for one term."),
    ("The lost egg", "It was found in the library, under Geology.", "The librarian is thanked and may keep the shell."),
]
TASKS = [
    "Get three quotations",
    "Write to the dragon",
    "Put up a notice",
    "Count the buckets",
    "Ask the wizard",
    "Mend the bell",
    "Draw a map",
]
REPORTS = [
    ("Load Tests on a Bridge Made of Rainbows", "March 2021", "Seven spans were loaded with carts until the sun set."),
    (
        "The Migration of Flying Teapots over the Northern Provinces",
        "July 2022",
        "Forty teapots were ringed and followed.",
    ),
    ("Wear and Repair of Seven-League Boots", "November 2023", "Twelve pairs were walked around the world twice."),
    ("A Survey of Invisible Gardens", "February 2024", "No garden was seen, which confirms the earlier findings."),
]


def printed(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def new_document(caption: str) -> Document:
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    document.core_properties.modified = datetime(2024, 1, 1)
    document.add_heading(caption, 0)
    footer = document.sections[0].footer.paragraphs[0].add_run(NOTICE)
    footer.font.size = Pt(8)
    return document


def add_table(document: Document, rows: list[list[str]], *, header: bool) -> None:
    table = document.add_table(len(rows), len(rows[0]), "Table Grid")
    for down, row in enumerate(rows):
        for across, text in enumerate(row):
            table.cell(down, across).paragraphs[0].add_run(text).bold = (down if header else across) == 0


def change_request(number: int, rng: random.Random) -> Document:
    title, reason, steps, cost = CHANGES[number]
    document = new_document("Moon Cheese Board: Change Request")
    pairs = [
        ["Request number", f"{17 + 3 * number:04}"],
        ["Title", title],
        ["Requested by", PEOPLE[number]],
        ["Date", printed(date(2024, 1, 9) + timedelta(23 * number))],
        ["Site", SITES[number % len(SITES)]],
        ["Estimated cost", f"{cost:,.2f}"],
        ["Approved by", rng.choice(PEOPLE) if number % 4 else ""],
    ]
    add_table(document, pairs, header=False)
    document.add_heading("Reason", 1)
    document.add_paragraph().add_run("Say in one or two sentences why the change is needed.").italic = True
    document.add_paragraph(reason)
    document.add_heading("Steps", 1)
    for step in steps.split(";"):
        document.add_paragraph(step, "List Number")
    return document


def minutes(number: int, rng: random.Random) -> Document:
    subject, discussion, decision = MEETINGS[number]
    day = date(2024, 2, 13) + timedelta(35 * number)
    people = rng.sample(PEOPLE, rng.randint(3, 5))
    document = new_document("Dragonmere Council Minutes")
    for label, text in (("Subject", subject), ("Date", printed(day)), ("Chair", people[0])):
        paragraph = document.add_paragraph()
        paragraph.add_run(f"{label}: ").bold = True
        paragraph.add_run(text)
    document.add_heading("Present", 1)
    for person in people:
        document.add_paragraph(person, "List Bullet")
    for heading, text in (("Discussion", discussion), ("Decision", decision)):
        document.add_heading(heading, 1)
        document.add_paragraph(text)
    document.add_heading("Actions", 1)
    tasks = rng.sample(TASKS, rng.randint(1, 3))
    actions = [[task, rng.choice(people), printed(day + timedelta(rng.randint(7, 30)))] for task in tasks]
    add_table(document, [["Action", "Owner", "Due"], *actions], header=True)
    return document


def write_report(path: Path, number: int) -> None:
    title, month, finding = REPORTS[number]
    canvas = Canvas(str(path), pagesize=(612, 792), invariant=True)
    y = 700.0
    for font, size, text, gap in (
        ("Helvetica-Bold", 13, "Neverland Institute of Improbable Engineering", 10),
        ("Helvetica", 11, f"Technical Report NIIE-TR-{month[-4:]}-{7 + 4 * number:02}", 110),
        ("Helvetica-Bold", 24, title, 50),
        ("Helvetica", 14, f"by {' and '.join(PEOPLE[2 * number : 2 * number + 2 - number % 2])}", 130),
        ("Helvetica", 13, month, 0),
    ):
        canvas.setFont(font, size)
        for line in simpleSplit(text, font, size, 440):
            canvas.drawCentredString(306, y, line)
            y -= size * 1.25
        y -= gap
    canvas.setFont("Helvetica", 8)
    canvas.drawCentredString(306, 50, NOTICE)
    canvas.showPage()
    page = canvas.beginText(72, 710)
    abstract = f"This report is on {title[0].lower()}{title[1:].lower()}. {finding}"
    for heading, text in (("Abstract", abstract), ("1. Introduction", f"The work ended in {month}.")):
        page.setFont("Times-Bold", 14)
        page.textLine(heading)
        page.setFont("Times-Roman", 11)
        page.textLines([*simpleSplit(text, "Times-Roman", 11, 468), "", ""])
    canvas.drawText(page)
    canvas.save()


def main(folder: Path = HERE) -> None:
    rng = random.Random(1)
    for name in ("change-requests", "minutes", "reports"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for number in range(len(CHANGES)):
        change_request(number, rng).save(str(folder / f"change-requests/request-{number + 1}.docx"))
    for number in range(len(MEETINGS)):
        minutes(number, rng).save(str(folder / f"minutes/meeting-{number + 1}.docx"))
    for number in range(len(REPORTS)):
        write_report(folder / f"reports/report-{number + 1}.pdf", number)


if __name__ == "__main__":
    main()
