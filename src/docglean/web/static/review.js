// The review page: moving among the values, correcting them, and accepting the record.

import { correct, offer, reload, seekRule, store } from "./corrections.js";
import { editorOf } from "./entries.js";
import { alone, ask, followedLink, guardTyping, isBusy, leave, load, post, tell } from "./page.js";
import { Cursor, selected } from "./selection.js";

const DOUBLE_CLICK = 300;
const $ = (selector, within = document) => within.querySelector(selector);
const [pane, values, bar, proposal] = ["#document", "#values", "#selection", "#proposal"].map((id) => $(id));
const fields = [...values.querySelectorAll(".field")];
const { record, seen } = values.dataset;
let current = null;
let cursor = null;
let selection = null;

const lightsOf = (field) => [...pane.querySelectorAll(`[data-fields~="${fields.indexOf(field)}"]`)];

function paint() {
  pane.querySelectorAll(".current").forEach((light) => light.classList.remove("current"));
  // An empty value's evidence is its label, which is lit only while the value is the current one.
  for (const field of fields.filter((each) => each.matches(".vacant"))) {
    lightsOf(field).forEach((light) => light.classList.toggle("vacant", !light.dataset.fields.includes(" ")));
  }
  for (const field of fields.filter((each) => each === current || each.matches(".doubtful"))) {
    const marks = ["current", "doubtful"].filter((mark) => field.classList.contains(mark));
    lightsOf(field).forEach((light) => light.classList.add(...marks));
  }
}

/** Make a value the current one, and bring its place in the document into sight. */
async function choose(field, { reveal = !selection } = {}) {
  if (!field) return;
  if (field !== current && isUnsaved()) return alone(async () => reload((await saveTyped()).message, field.dataset.name));
  if (field !== current) $(".typing")?.remove();
  current?.classList.remove("current");
  current = field;
  field.classList.add("current");
  field.scrollIntoView({ block: "nearest" });
  $("select", bar).selectedIndex = fields.indexOf(field);
  paint();
  const sheet = $(`.sheet[data-number="${field.dataset.sheet}"]`);
  if (!reveal || !sheet) return;
  if (!sheet.firstChild) await load(sheet);
  const [light] = lightsOf(field);
  if (!light || field !== current) return;
  const [box, view] = [light.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (box.top < view.top || box.bottom > view.bottom - 80) pane.scrollTop += box.top - view.top - view.height / 3;
  if (box.left < view.left || box.right > view.right) pane.scrollLeft += box.left - view.left - 40;
}

function step(by) {
  choose(fields[fields.indexOf(current) + by]);
  if (!selection) current?.focus({ preventScroll: true });
}

/** Whether something has been typed and not stored. Moving on stores it; only Cancel gives it up. */
const isUnsaved = () => Boolean($(".typing")?.isChanged());

const saveTyped = () => store(current.dataset.name, $(".typing").given());

function type() {
  if (!current || $(".typing")) return;
  const form = editorOf(current);
  $(".content", current).after(form);
  current.scrollIntoView({ block: "nearest" });
  $("textarea", form).focus();
  if (!current.dataset.entries) $("textarea", form).select();
  form.onsubmit = (event) => {
    event.preventDefault();
    alone(async () => reload((await saveTyped()).message, current.dataset.name));
  };
}

function forgetSelection() {
  getSelection().removeAllRanges();
  cursor = selection = null;
  bar.hidden = true;
}

const actions = {
  type,
  offer,
  down: () => step(1),
  up: () => step(-1),
  doubt() {
    const doubtful = fields.filter((field) => field.matches(".doubtful"));
    choose(doubtful.find((field) => fields.indexOf(field) > fields.indexOf(current)) ?? doubtful[0]);
  },
  select() {
    pane.focus({ preventScroll: true });
    cursor = new Cursor(lightsOf(current));
    noteSelection();
    tell("Drag over the right text, or move with the arrows and extend with Shift.");
  },
  use: () => current && alone(() => correct(current.dataset.name, { spans: selection.spans })),
  none: () => alone(() => correct(current.dataset.name, { text: "" })),
  move: () =>
    alone(async () => leave((await post("move", { record, group: $("[data-do=move]").dataset.group })).message)),
  create() {
    if (!selection) return tell("First select the new field's value in the document.");
    const { text, spans } = selection;
    const question = { title: "New field", detail: `Its value here is “${text.slice(0, 200)}”.`, name: "", yes: "Add" };
    ask(question, async (name) => {
      if (isUnsaved()) await saveTyped();
      await correct(name, { spans }, { isNew: true });
    });
  },
  revert: () =>
    alone(async () => {
      const { name: field, version } = current.dataset;
      reload((await post("revert", { record, field, version })).message, field);
    }),
  accept: () =>
    alone(async () => {
      const saved = isUnsaved() ? await saveTyped() : null;
      const { message } = await post("accept", { record, seen: saved?.seen ?? seen, joining: saved?.step });
      leave(saved ? `${saved.message} ${message}` : message, { to: $("#next").href });
    }),
  reject: () =>
    alone(async () => leave((await post("reject", { record })).message, { to: $("#next").href })),
  next: () => $("#next").click(),
  previous: () => $("#previous").click(),
  zoom() {
    const middle = (pane.scrollTop + pane.clientHeight / 2) / pane.scrollHeight;
    pane.classList.toggle("zoomed");
    pane.scrollTop = middle * pane.scrollHeight - pane.clientHeight / 2;
    choose(current);
  },
  help: () => $("#help").showModal(),
  cancel() {
    $(".typing")?.remove();
    forgetSelection();
    current?.focus({ preventScroll: true });
  },
  enter: () => (selection ? actions.use() : type()),
};
const KEYS = {
  arrowdown: "down", j: "down", arrowup: "up", k: "up", d: "doubt", e: "type", s: "select", f: "create", a: "accept",
  x: "reject", n: "next", p: "previous", z: "zoom", "?": "help", enter: "enter", escape: "cancel",
};
const REPEATABLE = ["down", "up"];

addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  if (proposal.open && (key === "y" || key === "o")) proposal.close(key === "y" ? "group" : "");
  if (proposal.open && event.repeat) event.preventDefault();
  if ($("dialog[open]") || key === "y" || key === "o") return;
  const inControl = event.target.closest(key === "enter" ? "input, textarea, a, button" : "input, select, .typing");
  if (inControl && key !== "escape") return;
  if (cursor?.press(event)) noteSelection();
  else if (!KEYS[key]) return;
  else if (!event.repeat || REPEATABLE.includes(KEYS[key])) actions[KEYS[key]]();
  event.preventDefault();
});

function noteSelection() {
  // Working the bar, a dialog or the list may cost the browser's selection, but the user still means it.
  const found = selected();
  if (!found && !pane.contains(document.activeElement)) return;
  selection = found;
  bar.hidden = !found;
  if (found) $("q", bar).textContent = found.text.slice(0, 200);
}
document.addEventListener("selectionchange", noteSelection);

document.addEventListener("click", (event) => {
  const link = followedLink(event);
  if (!link || !isUnsaved()) return;
  event.preventDefault();
  alone(async () => leave((await saveTyped()).message, { to: link.href }));
});
guardTyping(isUnsaved);

// A click moves the values about, so the second of a double click may land on another.
let isOnContent = false;
document.addEventListener("click", ({ target, detail }) => {
  if (detail > 1 && isOnContent) return type();
  isOnContent = Boolean(target.closest(".content"));
  const field = target.closest(".field");
  if (field && !target.closest(".typing")) choose(field);
  actions[target.closest("[data-do]")?.dataset.do]?.();
});
$("select", bar)?.addEventListener("change", ({ target }) => choose(fields[target.selectedIndex]));

let clickTimer;
pane.addEventListener("mousedown", () => {
  clearTimeout(clickTimer);
  cursor = null;
});
pane.addEventListener("click", ({ clientX, clientY }) => {
  // Of values that overlap, the later is the inner one. The wait tells a click from the start of a double click.
  const light = document.elementsFromPoint(clientX, clientY).find((element) => element.dataset.fields);
  const field = fields[light?.dataset.fields.split(" ").at(-1)];
  clickTimer = setTimeout(() => selection || choose(field, { reveal: false }), DOUBLE_CLICK);
});
pane.addEventListener("loaded", paint);
pane.addEventListener("error", ({ target }) => target.closest(".sheet")?.classList.add("lost"), true);

for (const content of [...values.querySelectorAll(".content")].filter((each) => each.scrollHeight > each.clientHeight)) {
  content.classList.add("clipped");
}
const named = fields.find((field) => `#${encodeURIComponent(field.dataset.name)}` === location.hash);
choose(named ?? $(".field.doubtful") ?? $(".field:not(.vacant)") ?? fields[0]);
seekRule(() => !selection && !isBusy() && !$(".typing, dialog[open]"));
document.body.dataset.ready = "";
