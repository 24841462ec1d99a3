// The editors of a value: a box for a text, and a grid of boxes for a list's items or a table's cells.

const $ = (selector, within = document) => within.querySelector(selector);
const LETTERS_TO_A_LINE = 40;
const MOST_LINES = 12;

/** A box remembers the text that it was given, as a browser changes the line ends in its own copy. */
function box(text, label) {
  const area = Object.assign(document.createElement("textarea"), { defaultValue: text, dir: "auto" });
  area.setAttribute("aria-label", label);
  area.rows = Math.min(MOST_LINES, text.split("\n").length + Math.floor(text.length / LETTERS_TO_A_LINE));
  const shown = area.value;
  area.text = () => (area.value === shown ? text : area.value);
  return area;
}

function rowOf(texts, columns) {
  const row = $("#entry").content.firstElementChild.cloneNode(true);
  for (const [place, name] of columns.entries()) {
    row.insertCell(place).append(box(texts[place] ?? "", name || `Column ${place + 1}`));
  }
  return row;
}

function grid(form, columns, entries) {
  const table = $("table", form);
  const body = table.createTBody();
  if (columns.length > 1) {
    const header = table.createTHead().insertRow();
    header.append(...columns.map((textContent) => Object.assign(document.createElement("th"), { textContent })));
    form.classList.add("cells");
  }
  body.append(...(entries.length ? entries : [[]]).map((texts) => rowOf(texts, columns)));
  form.addEventListener("click", ({ target }) => {
    const [action, row] = [target.dataset.entry, target.closest("tr")];
    if (action === "remove") {
      $("[data-entry=add]", form).focus();
      row.remove();
    } else if (action) {
      $("textarea", body.insertBefore(rowOf([], columns), row)).focus();
    }
  });
  const read = (row) => [...row.querySelectorAll("textarea")].map((area) => area.text());
  return () => ({ entries: [...body.rows].map(read) });
}

/** A form for the value of a field's element. Its `given()` is what it holds, and `isChanged()` whether that is new. */
export function editorOf({ dataset }) {
  const form = $("#typing").content.firstElementChild.cloneNode(true);
  if (dataset.entries) {
    form.given = grid(form, JSON.parse(dataset.columns), JSON.parse(dataset.entries));
  } else {
    const area = box(JSON.parse(dataset.text), "The right value");
    $(".entries", form).replaceWith(area);
    form.given = () => ({ text: area.text() });
  }
  const before = JSON.stringify(form.given());
  form.isChanged = () => JSON.stringify(form.given()) !== before;
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !event.target.matches("textarea")) return;
    event.preventDefault();
    form.requestSubmit();
  });
  return form;
}
