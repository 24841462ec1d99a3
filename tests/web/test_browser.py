"""The pages as a person works them, in the system's Chromium, or in the Firefox that TEST_FIREFOX names.

Firefox ESR 153 needs Playwright 1.58, as 1.66 sends it a command that it lacks.
"""

import os

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright

from docglean.store import Store
from tests.builders import notes
from tests.builders.pdf import Pdf
from tests.builders.records import collection as collection_of
from tests.builders.records import process, record
from tests.builders.series import series
from tests.builders.sites import CHROMIUM, CHROMIUM_FLAGS, id_of, serving

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
expect.set_options(timeout=30_000)

# The middle of a text's first character's left half, and of its last's right half.
ENDS = """text => {
  const walker = document.createTreeWalker(document.querySelector("#document"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const [node, range] = [walker.currentNode, new Range()];
    if (!node.data.includes(text)) continue;
    if (node.parentNode.getExtentOfChar) {
      const [word, start] = [node.parentNode, node.data.indexOf(text)];
      const [first, last] = [start, start + text.length - 1].map((at) => word.getExtentOfChar(at));
      const ends = [first.x + 1, last.x + last.width - 1].map((x) => new DOMPoint(x, first.y + first.height / 2));
      return ends.map((end) => end.matrixTransform(word.getScreenCTM())).map(({ x, y }) => [x, y]);
    }
    range.setStart(node, node.data.indexOf(text));
    range.setEnd(node, node.data.indexOf(text) + text.length);
    const box = range.getBoundingClientRect();
    return [[box.left + 1, box.top + box.height / 2], [box.right - 1, box.top + box.height / 2]];
  }
}"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with sync_playwright() as playwright:
        if firefox := os.environ.get("TEST_FIREFOX"):
            saving = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path_factory.mktemp("saved"))}
            browser = playwright.firefox.launch(
                channel="moz-firefox", executable_path=firefox, firefox_user_prefs=saving
            )
        else:
            browser = playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A page on which no script fails and nothing breaks the content security policy."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 800}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    yield page
    page.close()
    assert faults == []


def review(page, server, collection, file, field=""):
    page.goto(f"{server.url}/review/{id_of(collection, file)}#{field}")
    page.wait_for_selector("body[data-ready]")


def drag(page, first, last=""):
    page.mouse.move(*page.evaluate(ENDS, first)[0])
    page.mouse.down()
    page.mouse.move(*page.evaluate(ENDS, last or first)[1], steps=3)
    page.mouse.up()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def told(page, message):
    expect(page.locator("#toast span")).to_have_text(message)
    page.wait_for_load_state()


def test_a_selection_corrects_a_value_the_group_follows_and_the_workbook_shows_it(tmp_path, page):
    collection = notes.notes(tmp_path)
    with serving(collection) as server:
        page.goto(server.url)
        page.get_by_role("link", name="Note", exact=True).click()
        page.get_by_text("Ann Lee (north)").click()
        expect(page.locator("mark.current")).to_have_text("Ann Lee (north)")

        drag(page, "Ann Lee")
        page.get_by_role("button", name="Use as").click()
        expect(page.locator("#proposal tbody ins")).to_have_text(["Bob Ray", "Di Moss"])
        assert notes.column(collection, "driver")[:2] == ["Ann Lee", "Bob Ray (south)"]
        page.get_by_role("button", name="Yes, the others too").click()
        told(page, 'The template has learned "driver", and 2 other records followed.')
        expect(page.locator("mark.current")).to_have_text("Ann Lee")

        drivers = ["Ann Lee", "Bob Ray", "Cy Dunn", "Di Moss"]
        page.get_by_role("link", name="Note", exact=True).click()
        expect(page.locator("td[data-field=driver]")).to_have_text(drivers)
        page.get_by_text("Download", exact=True).click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Excel workbook").click()
        assert download.value.suggested_filename == "note.xlsx"
        (tmp_path / "note.xlsx").write_bytes(page.request.get(download.value.url).body())
    sheets = openpyxl.load_workbook(tmp_path / "note.xlsx")
    columns = [list(column) for sheet in sheets for column in zip(*sheet.values, strict=True)]
    assert ["Driver", *drivers] in columns


def test_words_on_a_page_image_become_a_new_field(tmp_path, page):
    (tmp_path / "in").mkdir()
    for number in range(3):
        pdf = Pdf().text(72, 80, "Delivery Note", size=18).text(72, 130, f"Customer: {notes.CUSTOMERS[number]}")
        pdf.text(72, 170, f"Driver: {notes.DRIVERS[number]}").text(72, 210, "Goods: 2 crates")
        pdf.text(72, 400, f"Left at gate {number + 4} by noon", size=14)
        (tmp_path / f"in/{number}.pdf").write_bytes(pdf.next_page().next_page().text(72, 80, "Overleaf").data())
    collection = notes.gather(tmp_path, notes.TEMPLATE)
    assert notes.column(collection, "title") == [None] * 3
    with serving(collection) as server:
        review(page, server, collection, "0.pdf")
        (left, middle), (right, _) = page.evaluate(ENDS, "Amber")[0], page.evaluate(ENDS, "Mills")[1]
        light = page.locator("rect.current").bounding_box()
        assert (light["x"], light["x"] + light["width"]) == pytest.approx((left, right), abs=6)
        assert light["y"] < middle < light["y"] + light["height"]

        drag(page, "gate", "4")
        press(page, "f")
        page.get_by_label("Name").fill("Left AT")
        press(page, "Enter")
        expect(page.locator("#proposal tbody ins")).to_have_text(["gate 5", "gate 6"])
        press(page, "y")
        told(page, 'The template has learned "left_at", and 2 other records followed.')
        expect(page.locator(".field.current .name")).to_have_text("Left AT")
        last = page.locator(".sheet").last
        expect(last).to_be_empty()
        last.scroll_into_view_if_needed()
        expect(last).to_have_text("Overleaf")
    assert notes.column(collection, "left_at") == ["gate 4", "gate 5", "gate 6"]


def test_the_queue_is_worked_without_a_mouse(tmp_path, page):
    notes.note(tmp_path, 0)
    for number in (1, 2):
        notes.write(tmp_path / f"in/{number}.rtf", "Delivery Note", "Customer: Oak Farm", "Goods: 2 crates", "Driver:")
    collection = notes.gather(tmp_path, notes.TEMPLATE.replace("label: Driver", "{label: Driver, required: true}"))

    def statuses():
        with Store.open(collection) as store:
            return sorted(record.status for record in store.records())

    with serving(collection) as server:
        page.goto(f"{server.url}/review")
        expect(page.locator(".field.current .name")).to_have_text("Driver")
        first = page.locator("#values h1").inner_text()
        press(page, "a")
        told(page, f"Accepted in/{first}.")
        assert (statuses(), page.locator("#values h1").inner_text() == first) == (["ok", "ok", "review"], False)
        press(page, "u")
        told(page, f"Undid the acceptance of in/{first}.")
        assert (statuses(), page.locator("#values h1").inner_text()) == (["ok", "review", "review"], first)

        press(page, "k", "s", "ArrowLeft", "Shift+ArrowRight", "Shift+ArrowLeft")
        expect(page.locator("#selection q")).to_have_text("Oak")
        press(page, "Escape", "d", "e")
        page.keyboard.type("Gus Hale")
        press(page, "Enter")
        expect(page.locator(".field.current .content")).to_have_text("Gus Hale")
        page.wait_for_selector("body[data-ready]")
        press(page, "n")
        expect(page.locator("#values h1")).not_to_have_text(first)
        page.wait_for_selector("body[data-ready]")
        press(page, "a")
        expect(page.locator("h1")).to_have_text("Nothing left to review")
        expect(page.locator("[data-undo]")).to_contain_text("Undo the acceptance of in/")
        press(page, "u")
        expect(page.locator("#values .status").first).to_have_text("To review")
        page.wait_for_selector("body[data-ready]")
        press(page, "Shift+U")
        expect(page.locator("#values .status").first).to_have_text("OK")
    assert statuses() == ["ok", "ok", "ok"]


def test_a_selection_behind_an_emoji_is_exact_and_can_stay_in_its_record(tmp_path, page):
    notes.notes(tmp_path, 2)
    path = notes.write(
        tmp_path / "in/9.rtf", "Delivery Note", "Customer: A", "Driver: EMOJI Gus Hale (west)", "Goods: B"
    )
    path.write_text(path.read_text("ascii").replace("EMOJI", r"\u-10179?\u-8550?"), "ascii")
    collection = notes.gather(tmp_path)
    with serving(collection) as server:
        review(page, server, collection, "9.rtf", "driver")
        drag(page, "(west)")
        press(page, "Enter")
        expect(page.locator("#proposal .own ins")).to_have_text("(west)")
        press(page, "o")
        expect(page.locator("#proposal")).to_be_hidden()
        expect(page.locator(".current #lesson")).to_contain_text("Only this record has changed")
    assert notes.column(collection, "driver") == ["Ann Lee (north)", "Bob Ray (south)", "(west)"]


def test_a_template_is_previewed_as_it_is_typed_and_fields_are_renamed_and_dropped(tmp_path, page):
    collection = notes.notes(tmp_path, 2)
    with serving(collection) as server:
        page.goto(f"{server.url}/templates/note")
        assert page.input_value("#text") == notes.TEMPLATE
        page.fill("#text", notes.TEMPLATE + "  again: {lable: Customer}\n")
        expect(page.locator("#mistake")).to_contain_text('did you mean "label"?')
        page.fill("#text", notes.TEMPLATE.replace("goods:", "load:"))
        expect(page.locator("#effect ins")).to_have_text(["2 crates", "3 crates"])
        assert notes.column(collection, "load") == [None, None]
        press(page, "Control+s")
        told(page, "Saved the template.")

        page.get_by_role("link", name="Fields").click()
        page.wait_for_load_state()
        page.click("[data-field=load] [data-action=rename-field]")
        page.get_by_label("Name", exact=True).fill("driver")
        press(page, "Enter")
        expect(page.locator("#question [role=alert]")).to_contain_text('already has a field "driver"')
        page.get_by_label("Name", exact=True).fill("Cargo")
        press(page, "Enter")
        told(page, '"load" is now "Cargo".')
        page.click("[data-field=driver] [data-action=drop-field]")
        page.get_by_role("button", name="Drop the field").click()
        expect(page.locator("tbody b")).to_have_text(["Customer", "Cargo"])
        page.wait_for_load_state()
        page.click("#toast button")
        expect(page.locator("tbody b")).to_have_text(["Customer", "Driver", "Cargo"])

        page.wait_for_load_state()
        page.click("[data-action=rename-group]")
        page.get_by_label("Name", exact=True).fill("slip")
        press(page, "Enter")
        expect(page.locator("h1")).to_have_text("Slip")
        page.wait_for_load_state()
        page.click("[data-undo]")
        expect(page.locator("h1")).to_have_text("Note")
    assert notes.column(collection, "cargo") == ["2 crates", "3 crates"]


def test_no_page_is_wider_than_a_phone(tmp_path, page):
    notes.note(tmp_path, 0, "x" * 200)
    collection = notes.gather(tmp_path, notes.TEMPLATE)
    record = id_of(collection, "0.rtf")
    page.set_viewport_size({"width": 360, "height": 700})
    with serving(collection) as server:
        for path in ("", "search?q=x*", f"records/{record}", f"review/{record}", "groups/note", "fields/note"):
            page.goto(f"{server.url}/{path}")
            assert page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth") == 0, (
                path
            )


def test_a_correction_is_safe_while_its_rule_is_being_sought(tmp_path, page):
    collection = notes.notes(tmp_path, 3)
    with serving(collection) as server:
        review(page, server, collection, "0.rtf", "customer")
        page.route("**/api/preview", lambda route: None)  # never answered
        press(page, "e")
        page.keyboard.type("Oak Farm")
        press(page, "Enter")
        expect(page.locator("#lesson")).to_contain_text("Saved. Looking for a rule")
        assert notes.column(collection, "customer")[0] == "Oak Farm"
        press(page, "n")
        expect(page.locator("#values h1")).to_have_text("1.rtf")


def test_one_undo_takes_back_a_correction_and_its_rule(tmp_path, page):
    collection = notes.notes(tmp_path, 2)
    with serving(collection) as server:
        review(page, server, collection, "0.rtf", "driver")
        drag(page, "Ann Lee")
        press(page, "Enter")
        page.get_by_role("button", name="Only this record").click()
        page.get_by_role("button", name="Show it").click()
        press(page, "y")
        told(page, 'The template has learned "driver", and 1 other record followed.')
        press(page, "u")
        told(page, 'Undid the correction of "driver" in in/0.rtf.')
    assert notes.column(collection, "driver") == ["Ann Lee (north)", "Bob Ray (south)"]


@pytest.mark.parametrize(
    ("click", "message", "stored"),
    [
        ("[data-do=accept]", 'Corrected "customer". Accepted in/0.rtf.', "Oak Farm"),
        ("#next", 'Corrected "customer".', "Oak Farm"),
        ("[data-name=goods]", 'Corrected "customer".', "Oak Farm"),
        ("[data-do=cancel]", "", "Amber Mills"),
    ],
)
def test_typed_text_is_stored_on_moving_on(tmp_path, page, click, message, stored):
    collection = notes.notes(tmp_path, 2)
    with serving(collection) as server:
        review(page, server, collection, "0.rtf", "customer")
        press(page, "e")
        page.keyboard.type("Oak Farm")
        page.click(click)
        told(page, message)
        expect(page.locator(".typing")).to_have_count(0)
    assert notes.column(collection, "customer")[0] == stored


def test_a_catalogue_field_that_a_report_lacks_can_be_typed(tmp_path, page):
    collection = series(tmp_path)
    with Store.open(collection) as store:
        record = store.find("0.pdf")
        record.dc_fields["publisher"] = "publisher"  # as when the cover model's guess was too weak to keep
        store.write([(record, None)])
    with serving(collection) as server:
        review(page, server, collection, "0.pdf", "publisher")
        expect(page.locator(".field .name").first).to_have_text("Title")
        expect(page.locator(".field[data-name=client] ~ .field[data-name=subjects]")).to_be_visible()
        press(page, "e")
        page.keyboard.type("Gust Office")
        press(page, "Enter")
        expect(page.locator(".field.current .status")).to_have_text("Corrected")
    with Store.open(collection) as store:
        assert store.find("0.pdf").dc["publisher"] == ["Gust Office"]


def test_a_rejected_file_leaves_the_feed_and_the_overview_restores_it(tmp_path, page):
    collection = notes.notes(tmp_path, 3)
    with serving(collection) as server:
        review(page, server, collection, "0.rtf")
        press(page, "x")
        told(page, "Rejected in/0.rtf. The overview can restore it.")
        feed = f"{server.url}/oai?verb=ListIdentifiers&metadataPrefix=oai_dc"
        assert page.request.get(feed).text().count('status="deleted"') == 1
        page.goto(server.url)
        page.get_by_role("button", name="Restore").click()
        told(page, "Restored in/0.rtf.")
        assert 'status="deleted"' not in page.request.get(feed).text()


def test_a_stray_is_given_a_title_or_moved_into_the_group_that_it_is_like(tmp_path, page):
    notes.note(tmp_path, 4, caption="Waybill")
    collection = notes.notes(tmp_path)
    assert 'in/4.rtf is like "note"' in notes.run("harvest", tmp_path / "in", "--into", collection).stderr
    assert 'if it belongs in "note"' in notes.run("correct", collection, "4.rtf", "goods", "6", "--dry-run").stdout
    with serving(collection) as server:
        review(page, server, collection, "4.rtf")
        assert page.locator(".field .name").all_text_contents()[:4] == ["Title", "Authors", "Date", "Customer"]
        page.get_by_text("Move it there").click()
        told(page, 'Moved in/4.rtf into "note".')
    assert notes.groups(collection) == ["note"] * 5


def test_a_value_that_is_truly_missing_is_settled_by_a_click(tmp_path, page):
    collection = notes.notes(tmp_path, 1, notes.TEMPLATE + "  due: {label: Due, required: true}\n")
    with serving(collection) as server:
        review(page, server, collection, "0.rtf", "due")
        page.get_by_text("There is none").click()
        expect(page.locator(".field.current .status")).to_have_text("Corrected")
    with Store.open(collection) as store:
        assert store.find("0.rtf").status == "ok"


def test_cells_and_items_are_edited_one_by_one(tmp_path, page):
    folder = collection_of(tmp_path, [made := process(group=None)])
    with serving(folder) as server:
        review(page, server, folder, "a.docx", "steps")
        press(page, "e")
        page.get_by_label("Due").last.fill("2 July 2021")
        page.get_by_role("button", name="Add a row", exact=True).click()
        page.keyboard.type("3")
        press(page, "Tab")
        page.keyboard.type("Rest")
        press(page, "Enter")
        told(page, 'Corrected "steps".')
        page.click("[data-name=owner] .content")
        press(page, "e")
        page.get_by_label("Remove the row").first.click()
        page.get_by_label("Add a row above").click()
        page.keyboard.type("Cy Dunn")
        press(page, "Enter")
        told(page, 'Corrected "owner".')
    rows = [made.fields["steps"].value.rows[0], [2, "File it", "2021-07-02"], [3, "Rest", None]]
    assert notes.column(folder, "steps", "value")[0].rows == rows
    assert notes.column(folder, "owner", "value") == [["Dunn, Cy", "Roy, Bo"]]


def test_two_tabs_neither_erase_nor_undo_each_others_work(tmp_path, page, browser):
    def correct(tab, text):
        press(tab, "e")
        tab.keyboard.type(text)
        press(tab, "Enter")

    folder, other = notes.notes(tmp_path, 2), browser.new_page()
    with serving(folder) as server:
        for tab in (page, other):
            review(tab, server, folder, "0.rtf", "customer")
        correct(page, "Oak Farm")
        told(page, 'Corrected "customer".')
        correct(other, "Elm Farm")
        expect(other.locator("#toast")).to_contain_text('now holds "Oak Farm"')
        expect(other.get_by_label("The right value")).to_have_value("Elm Farm")
        press(other, "Escape")
        review(other, server, folder, "1.rtf", "goods")
        press(other, "u")
        expect(other.locator("#question h2")).to_have_text('Undo the correction of "customer" in in/0.rtf?')
        other.get_by_role("button", name="Cancel").click()
        correct(other, "Tea")
        told(other, 'Corrected "goods".')
        other.close()
        page.reload()
        page.get_by_role("button", name='Undo the correction of "customer"').click()
        told(page, 'Undid the correction of "customer" in in/0.rtf.')
    assert (notes.column(folder, "customer")[0], notes.column(folder, "goods")[1]) == ("Amber Mills", "Tea")


def test_one_undo_takes_back_a_typed_value_with_its_acceptance(tmp_path, page):
    folder = notes.notes(tmp_path, 2)
    with serving(folder) as server:
        review(page, server, folder, "0.rtf", "customer")
        press(page, "e")
        page.keyboard.type("Oak Farm")
        page.click("[data-do=accept]")
        told(page, 'Corrected "customer". Accepted in/0.rtf.')
        page.click("#toast button")
        told(page, 'Undid the correction of "customer" in in/0.rtf and the acceptance of in/0.rtf.')
    assert (notes.column(folder, "customer")[0], notes.column(folder, "goods", "confidence")[0]) == (
        "Amber Mills",
        0.97,
    )


def test_a_wide_table_keeps_its_place_its_header_and_its_whole_cells(tmp_path, page):
    def wide(row):
        return record(f"in/{row:02}.docx", **{f"c{n}": f"cell {row} " + "long " * 40 * (n == 1) for n in range(126)})

    needle = wide(30)
    needle.fields["c100"].text = needle.fields["c100"].value = "needle"
    with serving(collection_of(tmp_path, [*map(wide, range(30)), needle])) as server:
        page.goto(f"{server.url}/groups/process")
        cut = page.locator("td[data-field=c1] div").first
        assert cut.evaluate("cell => cell.scrollHeight > cell.clientHeight")
        page.get_by_label("Whole cells").check()
        assert cut.evaluate("cell => cell.scrollHeight === cell.clientHeight")
        page.click("th[data-name=c80] a")
        expect(page.locator("th[data-name=c80][aria-sort]")).to_be_in_viewport()
        page.locator("td[data-field=c80]").last.click()
        page.wait_for_selector("body[data-ready]")
        page.go_back()
        expect(page.locator("td[data-field=c80]").last).to_be_in_viewport()
        page.set_viewport_size({"width": 390, "height": 800})
        page.locator("td[data-field=c80]").nth(15).scroll_into_view_if_needed()
        expect(page.locator("th[data-name=c80]")).to_be_in_viewport()
        page.get_by_label("Words").fill("needle")
        press(page, "Enter")
        expect(page.locator("td.match")).to_be_in_viewport()


def test_columns_are_chosen_hidden_moved_and_typed(tmp_path, page):
    with serving(folder := notes.notes(tmp_path, 2)) as server:
        page.goto(f"{server.url}/fields/note")
        page.click("[data-field=goods] [data-action=first]")
        told(page, 'Moved "goods".')
        page.click("[data-field=customer] [data-action=hide]")
        told(page, '"customer" is now hidden.')
        page.get_by_label("Type of goods").select_option("list")
        told(page, '"goods" has the type list.')
        page.get_by_role("link", name="Records").click()
        expect(page.locator("thead th")).to_have_text(["File", "Goods", "Driver"])
        page.click("#columns summary")
        page.get_by_role("checkbox", name="Customer").check()
        page.get_by_role("checkbox", name="Driver").uncheck()
        page.get_by_role("button", name="Show these").click()
        expect(page.locator("thead th")).to_have_text(["File", "Goods", "Customer"])
        page.click("th[data-name=goods] a")
        expect(page.locator("th[aria-sort], th[data-name]")).to_have_text(["Goods", "Customer"])
        page.request.post(f"{server.url}/api/add-column", data={"name": "Due"})
        page.goto(f"{server.url}/fields/note")
        expect(page.locator("[data-field=Due] .row-actions")).to_have_text("Set in domain.yaml")
    assert notes.column(folder, "goods", "value") == [["2 crates"], ["3 crates"]]


def test_a_wanted_column_is_added_and_taught_across_layouts(tmp_path, page):
    notes.write(tmp_path / "in/a.rtf", "Hire of a tent", "Due date: 3 May 2021", "Collected: 9 May 2021")
    notes.write(tmp_path / "in/b.rtf", "Your piano is tuned.", "Due date: 4 June 2021")
    with serving(folder := notes.gather(tmp_path)) as server:
        page.goto(server.url)
        page.get_by_role("button", name="Add a column").click()
        page.get_by_label("Name").fill("Pay BY:date=Due date")
        press(page, "Enter")
        told(page, 'Every document is now searched for "Pay BY".')
        expect(page.locator(".wanted li")).to_have_text("Pay BY 100%", use_inner_text=True)
        assert notes.column(folder, "Pay BY", "value") == ["2021-05-03", "2021-06-04"]
        review(page, server, folder, "a.rtf", "Pay%20BY")
        drag(page, "9 May 2021")
        press(page, "Enter")
        expect(page.locator("#proposal h2")).to_have_text("Seek “Pay BY” by this example?")
        assert notes.column(folder, "Pay BY", "evidence")[0].rule == "corrected here only"
        press(page, "y")
        told(page, '"Pay BY" is now sought by this example too.')
    assert notes.column(folder, "Pay BY", "evidence")[0].rule == "correction"
