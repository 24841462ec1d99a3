// Correcting a value: it is stored at once, and its rule for the rest of the group is sought and offered afterwards.

import { alone, leave, post, reverse } from "./page.js";

const [values, lesson, proposal] = ["values", "lesson", "proposal"].map((id) => document.getElementById(id));
const { record, seen, at, walk } = values.dataset;

/** Load the page again, at a value and at the same place in the queue. */
export function reload(message, field) {
  const address = new URL(location);
  address.search = walk;
  address.searchParams.set("at", at);
  address.hash = encodeURIComponent(field);
  history.replaceState(null, "", address);
  leave(message);
}

const elementOf = (field) => values.querySelector(`.field[data-name="${CSS.escape(field)}"]`);

/** Store a field's `text`, `entries` or `spans`. The record's next page goes on to seek the rule. */
export async function store(field, given, { isNew = false } = {}) {
  const version = isNew ? null : elementOf(field).dataset.version;
  const answer = await post("correct", { record, field, version, seen, ...given });
  const stored = { record, field: answer.field, version: answer.version, joining: answer.step };
  sessionStorage.setItem("correction", JSON.stringify({ ...stored, ...given }));
  return answer;
}

export async function correct(field, given, options) {
  const answer = await store(field, given, options);
  reload(answer.message, answer.field);
}

export const offer = () => proposal.showModal();

function prepareOffer(correction, answer) {
  const [text, button] = lesson.children;
  text.textContent = answer.note ?? "Only this record has changed, but the others can follow it.";
  button.hidden = !answer.offer;
  if (!answer.offer) return false;
  proposal.querySelector(".body").innerHTML = answer.html;
  proposal.onclose = () => {
    const choice = proposal.returnValue;
    proposal.returnValue = "";
    if (choice === "undo") reverse("undo", correction.joining);
    if (choice !== "group") return;
    alone(async () => {
      const taught = await post("teach", { ...correction, offer: answer.offer });
      if (taught.message) reload(taught.message, correction.field);
      else if (prepareOffer(correction, taught)) offer();
    });
  };
  return true;
}

/** Seek the rule of the correction that led to this page. The offer opens by itself only if `isIdle()`. */
export async function seekRule(isIdle) {
  const correction = JSON.parse(sessionStorage.getItem("correction"));
  sessionStorage.removeItem("correction");
  if (correction?.record !== record || !("teaches" in values.dataset)) return;
  elementOf(correction.field)?.append(lesson);
  lesson.firstChild.textContent = "Saved. Looking for a rule for similar documents…";
  lesson.hidden = false;
  const answer = await post("preview", correction).catch((error) => ({ note: error.message }));
  if (prepareOffer(correction, answer) && isIdle()) offer();
}
