// What the private pages share: edits, messages, questions, and parts that load once they are in sight.

const SECONDS_SHOWN = 8;
const UNDO_DEPTH = 20;
const toast = document.querySelector("#toast");
let toastTimer;

export function tell(message, { failed = false, step } = {}) {
  toast.querySelector("span").textContent = message;
  Object.assign(toast.querySelector("button"), { hidden: !step, onclick: () => reverse("undo", step) });
  toast.classList.toggle("failed", failed);
  toast.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.hidden = true), SECONDS_SHOWN * 1000);
}

export async function post(action, body = {}) {
  const response = await fetch(`/api/${action}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Error("The server does not answer. Is docglean serve still running?");
  });
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Error(answer.error);
  if (answer.step) {
    made = answer.step;
    const own = [...ownSteps(), [made, location.href]];
    sessionStorage.setItem("steps", JSON.stringify([...own].slice(-2 * UNDO_DEPTH)));
  }
  return answer;
}

/** The number of the step that this page has just made. */
let made;
/** The steps that were made in this tab, each with its page, so that an undo can show what it took back. */
const ownSteps = () => new Map(JSON.parse(sessionStorage.getItem("steps")));

let leaving = false;
let destination = null;
const busy = document.body.classList;

/** Whether a change is on its way to the server. */
export const isBusy = () => !leaving && busy.contains("busy");

// Leaving could lose that change. A link waits for it; any other way out asks first.
document.addEventListener("click", (event) => {
  const link = followedLink(event);
  if (!link || !isBusy()) return;
  event.preventDefault();
  destination = link.href;
});
addEventListener("beforeunload", (event) => !leaving && (isBusy() || isUnsaved()) && event.preventDefault());

let isUnsaved = () => false;
/** Name what tells whether this page holds typed text that is not stored. */
export const guardTyping = (test) => (isUnsaved = test);

/** The link by which a click would leave this page, if any. */
export function followedLink({ target, ctrlKey, metaKey, shiftKey }) {
  return ctrlKey || metaKey || shiftKey ? null : target.closest("a[href]:not([target])");
}

/** Run a job unless one is running, so that a key pressed twice acts once. */
export async function alone(job, onError = (error) => tell(error.message, { failed: true })) {
  if (busy.contains("busy")) return;
  busy.add("busy");
  try {
    await job();
  } catch (error) {
    destination = null; // the user stays to see what went wrong
    onError(error);
  } finally {
    if (!leaving) busy.remove("busy");
  }
}

/** Go to an address, or load this page again, and show a message there. */
export function leave(message, { to } = {}) {
  leaving = true;
  to = destination ?? to;
  sessionStorage.setItem("message", JSON.stringify({ message, step: made }));
  if (to && new URL(to, location).pathname !== location.pathname) location.assign(to);
  else location.reload();
}

/** The step that "undo" or "redo" stands for on this page: the tab's own latest, or else anyone's. */
function stepTo(verb) {
  const steps = JSON.parse(document.querySelector(`[data-${verb}]`).dataset[verb]);
  return steps.findLast(([number]) => ownSteps().has(number)) ?? steps.at(-1);
}

async function goBack(verb, step) {
  const { message, groups, gone } = await post(verb, { step });
  const place = new URL(ownSteps().get(step) ?? location);
  // That page's group may have lost its name, or its record been rejected.
  const named = place.pathname.match(/^\/(?:groups|fields|templates)\/(.+)/)?.[1];
  const group = named ? decodeURIComponent(named) : place.searchParams.get("group");
  const isGone = (group && !groups.includes(group)) || gone.some((record) => place.pathname.endsWith(record));
  leave(message, { to: isGone ? "/" : place });
}

/** Undo or redo a step by its number, so that it is never another than the one that the page named. */
export function reverse(verb, step) {
  const [number, what] = step ? [step] : (stepTo(verb) ?? []);
  const title = verb === "undo" ? "Undo" : "Redo";
  if (isUnsaved()) tell("First save what you have typed, or give it up.");
  else if (number === undefined) tell(`There is nothing to ${verb}.`);
  else if (ownSteps().has(number)) alone(() => goBack(verb, number));
  else ask({ title: `${title} ${what}?`, detail: "It was not made in this tab.", yes: title }, () => goBack(verb, number));
}

for (const verb of ["undo", "redo"]) {
  const [button, what] = [document.querySelector(`[data-${verb}]`), stepTo(verb)?.[1]];
  if (!what) continue;
  button.lastChild.textContent = what;
  Object.assign(button, { title: button.textContent, hidden: false, onclick: () => reverse(verb) });
}
addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("input, textarea, select") || document.querySelector("dialog[open]");
  if (event.key?.toLowerCase() !== "u" || isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  reverse(event.shiftKey ? "redo" : "undo");
});

/** Ask for a yes, with a name unless `name` is undefined. The dialog stays open, with the reason, if `act` fails. */
export function ask({ title, detail, name, yes, danger = false }, act) {
  const dialog = document.querySelector("#question");
  const form = dialog.querySelector("form");
  const [input, button, alert] = [form.elements.name, form.elements.yes, form.querySelector("[role=alert]")];
  form.querySelector("h2").textContent = title;
  form.querySelector(".detail").textContent = detail;
  input.value = name ?? "";
  input.disabled = input.parentElement.hidden = name === undefined;
  button.textContent = yes;
  button.classList.toggle("danger", danger);
  alert.hidden = true;
  form.onsubmit = (event) => {
    event.preventDefault();
    const fail = (error) => Object.assign(alert, { textContent: error.message, hidden: false });
    alone(() => act(input.value).then(() => dialog.close()), fail);
  };
  dialog.showModal();
  input.select();
}

/** Fill an element from its `data-load` address. The server has escaped whatever is text in the answer. */
export async function load(element) {
  const address = element.dataset.load;
  if (!address) return element.loading;
  delete element.dataset.load;
  element.loading = fetch(address)
    .then((response) => (response.ok ? response.text() : Promise.reject()))
    .then((html) => {
      element.innerHTML = html;
      element.dispatchEvent(new Event("loaded", { bubbles: true }));
    })
    .catch(() => element.classList.add("lost"));
  return element.loading;
}

// One part loads at a time, so that a page which is only scrolled past is not sent to OCR.
const inSight = new Set();
let loads = Promise.resolve();
const sight = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    inSight[isIntersecting ? "add" : "delete"](target);
    if (isIntersecting) loads = loads.then(() => inSight.has(target) && load(target));
  }
});
document.querySelectorAll("[data-load]").forEach((element) => sight.observe(element));

document.addEventListener("click", ({ target }) => {
  target.closest("[data-close]")?.closest("dialog").close();
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(target) || target.closest("a")) menu.open = false;
  }
});
// A page that comes back from the browser's history would show values as they were before an edit.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

const waiting = JSON.parse(sessionStorage.getItem("message"));
sessionStorage.removeItem("message");
if (waiting) tell(waiting.message, waiting);
