"""A series of fictional reports whose bodies label a "Date" and a "Type" that are not the reports' own."""

from pathlib import Path

from tests.builders import notes
from tests.builders.pdf import Pdf

TEMPLATE = """\
name: note
match: {labels: [Client, Date, Type, Status]}
fields: {client: Client, date: {label: Date, type: date}, type: Type, status: Status}
"""


def series(folder: Path) -> Path:
    """The collection of `0.pdf` to `2.pdf`, which are of May 2021."""
    (folder / "in").mkdir()
    for number, thing in enumerate(["Paper Kites", "Silk Sails", "Straw Hats"]):
        pdf = Pdf().text(140, 200, f"Drag of {thing} in Gusty Wind", size=20)
        pdf.text(220, 320, "Ann B. Lee and Ida Okafor", size=13).text(275, 420, "May 2021", size=12).next_page()
        lines = [f"Client: {notes.CUSTOMERS[number]}", f"Date: {number + 3} March 2020", "Type: Nylon", "Status: Done"]
        for at, line in enumerate([*lines, f"Issued on {number + 14} June 2021"]):
            pdf.text(72, 100 + 40 * at, line)
        (folder / f"in/{number}.pdf").write_bytes(pdf.next_page().text(72, 100, "They all flew.").data())
    return notes.gather(folder, TEMPLATE)
