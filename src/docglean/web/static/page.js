// What the private pages share: edits, messages, questions, and parts that load once they are in sight.

const SECONDS_SHOWN = 8;
const toast = document.querySelector("#toast");
let toastTimer;

export function tell(message, { failed = false, undoable = false } = {}) {
  toast.querySelector("span").textContent = message;
  toast.querySelector("button").hidden = !undoable;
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
  return answer;
}

let leaving = false;
const busy = document.body.classList;

let destination = null;

/** Whether a change has been given, but not stored yet. */
const isPending = () => !leaving && (busy.contains("busy") || Boolean(document.querySelector("#proposal[open]")));

/** After a change that failed or was cancelled, the user stays to see it. */
export const stay = () => (destination = null);

// Leaving would lose a change whose rule is still being sought. A link waits for it; any other way out asks first.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([target])");
  if (!link || !isPending() || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  destination = link.href;
  tell("Saving your change first…");
});
addEventListener("beforeunload", (event) => isPending() && event.preventDefault());

/** Run a job unless one is running, so that a key pressed twice acts once. */
export async function alone(job, onError = (error) => tell(error.message, { failed: true })) {
  if (busy.contains("busy")) return;
  busy.add("busy");
  try {
    await job();
  } catch (error) {
    stay();
    onError(error);
  } finally {
    if (!leaving) busy.remove("busy");
  }
}

/** Go to an address, or load this page again, and show a message there. */
export function leave(message, { to, undoable = false } = {}) {
  leaving = true;
  to = destination ?? to;
  sessionStorage.setItem("message", JSON.stringify({ message, undoable }));
  if (undoable) sessionStorage.setItem("edited", JSON.stringify([...editedPlaces(), location.href].slice(-20)));
  if (to && new URL(to, location).pathname !== location.pathname) location.assign(to);
  else location.reload();
}

/** The pages on which this tab made its edits, so that an undo can show what it took back. */
const editedPlaces = () => JSON.parse(sessionStorage.getItem("edited")) ?? [];

export function undo() {
  alone(async () => {
    const { message } = await post("undo");
    const places = editedPlaces();
    const place = places.pop();
    sessionStorage.setItem("edited", JSON.stringify(places));
    leave(message, { to: place });
  });
}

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
  if (target.closest("[data-undo]")) undo();
  const record = target.closest("[data-restore]")?.dataset.restore;
  if (record) alone(async () => leave((await post("restore", { record })).message));
  target.closest("[data-close]")?.closest("dialog").close();
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(target) || target.closest("a")) menu.open = false;
  }
  const cell = target.closest(".grid td[data-field]");
  if (cell && getSelection().isCollapsed) {
    location.assign(`${cell.parentElement.querySelector("a").href}#${encodeURIComponent(cell.dataset.field)}`);
  }
});
document.querySelector("[data-submits]")?.addEventListener("change", ({ target }) => {
  if (target.matches("select")) target.form.requestSubmit();
});
// A page that comes back from the browser's history would show values as they were before an edit.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

const waiting = JSON.parse(sessionStorage.getItem("message"));
sessionStorage.removeItem("message");
if (waiting) tell(waiting.message, waiting);
